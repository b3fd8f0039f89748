"""Telling the simple conditions on ratings, year and result, which the index decides far faster than DuckDB can."""

import re

from pgnlake.ext.facts import MOST_FACT, RESULTS, Bounds

_NUMBER = r"([0-9]{1,5})(?![\w.])"
_TERM = re.compile(
    rf"\s*(?:(white_elo|black_elo|year)(?:\s*(>=|<=|[=<>])\s*{_NUMBER}|\s+between\s+{_NUMBER}\s+and\s+{_NUMBER})"
    r"|result\s*=\s*'([^']*)')(?:\s+and\s(?!\s*\Z)|\s*\Z)",
    re.IGNORECASE | re.ASCII,
)


def bounds_in(where: str) -> Bounds | None:
    """None unless the whole condition is such terms, joined by AND."""
    ranges: dict[str, tuple[int, int]] = {}
    results = Bounds().results
    place = 0
    while term := _TERM.match(where, place):
        column, comparison, number, first, last, result = term.groups()
        if column:
            least, most = _range(comparison, int(number)) if comparison else (int(first), int(last))
            known = ranges.get(column.lower(), (1, MOST_FACT))  # NULL meets no comparison
            ranges[column.lower()] = max(least, known[0]), min(most, known[1])
        else:
            results &= 1 << RESULTS.index(result) if result in RESULTS else 0
        place = term.end()
    return Bounds(**ranges, results=results) if place == len(where) > 0 else None


def _range(comparison: str, number: int) -> tuple[int, int]:
    least = number + (comparison == ">") if comparison in (">", ">=", "=") else 0
    return least, number - (comparison == "<") if comparison in ("<", "<=", "=") else MOST_FACT
