"""The period that `since` and `until` give, as filters on `games` that make use of partial dates."""

import re
from calendar import monthrange
from datetime import date
from numbers import Integral
from typing import NamedTuple

from pgnlake.store.errors import UsageError

from .bounds import IS_NULL, Filter, range_filter
from .selection import Moment

_FIRST_DAY = date(1000, 1, 1)  # a stored year has four digits
_LAST_DAY = date(9999, 12, 31)
_MOMENT = re.compile(r"(\d{4})(?:[-./](\d{1,2})(?:[-./](?:(\d{1,2})|\?\?))?|(?:[-./]\?\?){0,2})", re.ASCII)


class Period(NamedTuple):
    """A range of days, which includes both ends."""

    first: date
    last: date

    def __str__(self) -> str:
        if self.last == _LAST_DAY:
            return f"the period from {self.first}"
        return f"the period up to {self.last}" if self.first == _FIRST_DAY else f"{self.first} to {self.last}"

    def filter(self) -> Filter:
        """Keep a game if every day that its date could be is in the period. A run can decide that for whole years."""
        years = range_filter(["year"], self.first.year, self.last.year)
        if not self._partial_years():
            return years
        partial = self._partial_dates(f"first_day >= '{self.first}' AND last_day <= '{self.last}'")
        whole = f"date BETWEEN '{self.first}' AND '{self.last}'"
        return Filter(f"{years.sql} AND (year NOT IN ({self._partial_years()}) OR {whole} OR {partial})")

    def undecided(self) -> Filter:
        """Keep a game if its date could be in the period, and could be outside it."""
        if not self._partial_years():
            return Filter("year IS NULL", [("year", IS_NULL, None)])
        overlaps = f"last_day >= '{self.first}' AND first_day <= '{self.last}'"
        sticks_out = f"first_day < '{self.first}' OR last_day > '{self.last}'"
        return Filter(f"year IS NULL OR {self._partial_dates(f'{overlaps} AND ({sticks_out})')}")

    def _partial_years(self) -> str:
        """Return the years of which the period has only a part, as a SQL list."""
        ends = ((self.first, (1, 1)), (self.last, (12, 31)))
        return ", ".join(str(day.year) for day, edge in ends if (day.month, day.day) != edge)

    def _partial_dates(self, condition: str) -> str:
        from pgnlake.queries.view_sql import sql_file  # it loads DuckDB, which whole years do without

        spans = f"(\n{sql_file('partial_dates')})"
        return f"game_id IN (SELECT game_id FROM {spans} WHERE year IN ({self._partial_years()}) AND {condition})"


def period_between(since: Moment | None, until: Moment | None) -> Period | None:
    if since is None and until is None:
        return None
    first = _FIRST_DAY if since is None else _days_of(since, "since").first
    last = _LAST_DAY if until is None else _days_of(until, "until").last
    if first > last:
        raise UsageError(f"since is {since}, which is after until, {until}")
    return Period(first, last)


def _days_of(moment: object, name: str) -> Period:
    text = moment.isoformat()[:10] if isinstance(moment, date) else str(moment).strip()
    parts = _MOMENT.fullmatch(text) if isinstance(moment, str | Integral | date) else None
    if not parts or int(parts[1]) < _FIRST_DAY.year:
        forms = "a year, a month or a day, as in 1985, 1985-10 or 1985-10-15"
        raise UsageError(f"{name} must be {forms}; it is {moment!r}")
    year, month, day = int(parts[1]), parts[2], parts[3]
    try:
        first = date(year, int(month or 1), int(day or 1))
    except ValueError:
        raise UsageError(f"{name} is {text}, and there is no such {'day' if day else 'month'}") from None
    last_month = int(month or 12)
    return Period(first, first if day else date(year, last_month, monthrange(year, last_month)[1]))
