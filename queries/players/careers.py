"""What the years and ratings of two spellings say about their being one person."""

from collections.abc import Iterable
from itertools import chain, product
from typing import NamedTuple


class _Limits(NamedTuple):
    spread: int
    """By so much one person's ratings may differ at one time, between lists and speeds."""
    yearly_fall: int


_WHOLE_NAME = _Limits(spread=400, yearly_fall=20)
_CUT_NAME = _Limits(spread=250, yearly_fall=12)
_LONGEST_PAUSE = 60
"""In years with no game."""
_DOUBTFUL_PAUSE = 45
_LONGEST_CAREER = 85
_YEARLY_RISE = 150
_UNDATED_YEARS_APART = 3
_YEARLY_DRIFT = 15
_MAX_DRIFT = 75
_CLOSE_RATINGS = 150
_CLEAR_LEAD = 200
_MASTER = 2300
_GENERATION = 20


class Career(NamedTuple):
    first_year: int
    """0 if no game has a year."""
    last_year: int
    last_unrated_year: int
    """In which they had no rating, though their opponents had."""
    ratings: tuple[tuple[int, int], ...]
    """Each year, or 0, with the average rating in it."""


def whole_career(parts: Iterable[Career]) -> Career:
    first_years, last_years, unrated_years, ratings = zip(*parts, strict=True)
    first_year = min(filter(None, first_years), default=0)
    return Career(first_year, max(last_years), max(unrated_years), tuple(sorted(set(chain(*ratings)))))


def cannot_be_one(one: Career, other: Career, *, is_name_whole: bool) -> bool:
    """It takes less to part a name from its initials than from itself."""
    limits = _WHOLE_NAME if is_name_whole else _CUT_NAME
    if pause := _pause(one, other):
        lengths = [each.last_year - each.first_year for each in (one, other)]
        # One that is too long by itself has a wrong date, and so its length says nothing.
        if pause > _LONGEST_PAUSE or max(lengths) <= _LONGEST_CAREER < pause + sum(lengths):
            return True
    nearest = _nearest_ratings(one, other)
    return bool(nearest) and not any(
        -limits.spread - limits.yearly_fall * years <= rise <= limits.spread + _YEARLY_RISE * years
        for years, rise in nearest
    )


def is_unlikely_one(one: Career, other: Career) -> bool:
    """Such careers are one person's about as often as not, which is too seldom to join a shortened name."""
    return _pause(one, other) > _DOUBTFUL_PAUSE or _was_unrated_after(one, other) or _was_unrated_after(other, one)


def is_one_master(one: Career, other: Career) -> bool:
    """Tell whether they have much the same rating, and one that few players have, in one generation."""
    distance = _distance(one, other)
    if any(years > _GENERATION for years, _ in _nearest_ratings(one, other)):
        return False
    best = min(max((rating for _, rating in each.ratings), default=0) for each in (one, other))
    return distance is not None and distance <= _CLOSE_RATINGS and best >= _MASTER


def is_clearly_nearer(own: Career, one: Career, rival: Career) -> bool:
    """Tell whether the ratings of `own` are those of `one`, and not the rival's."""
    distance, rival_distance = _distance(own, one), _distance(own, rival)
    if distance is None or rival_distance is None:
        return is_one_master(own, one)
    return distance <= _CLOSE_RATINGS and rival_distance >= distance + _CLEAR_LEAD


def _pause(one: Career, other: Career) -> int:
    """In years from the end of one to the start of the other. 0 if they overlap, or one has no dates."""
    if not (one.first_year and other.first_year):
        return 0
    return max(0, one.first_year - other.last_year, other.first_year - one.last_year)


def _nearest_ratings(one: Career, other: Career) -> list[tuple[int, int]]:
    """Give the years from one rating to the other and the rise, for those of the two that are nearest in time."""
    steps = [
        (late_year - early_year, late - early) if early_year else (_UNDATED_YEARS_APART, abs(late - early))
        for (early_year, early), (late_year, late) in map(sorted, product(one.ratings, other.ratings))
    ]
    fewest_years = min((years for years, _ in steps), default=0)
    return [step for step in steps if step[0] == fewest_years]


def _was_unrated_after(one: Career, other: Career) -> bool:
    return not one.ratings and any(0 < year < one.last_unrated_year for year, _ in other.ratings)


def _distance(one: Career, other: Career) -> int | None:
    """In rating points. None if one has no rating."""
    steps = _nearest_ratings(one, other)
    return min((abs(rise) + min(_YEARLY_DRIFT * years, _MAX_DRIFT) for years, rise in steps), default=None)
