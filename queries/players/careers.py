"""Whether the years and ratings of two spellings can be one person's."""

from collections.abc import Iterable
from itertools import chain, product
from typing import NamedTuple

# How far one person's ratings may differ at one time, between rating lists and time controls; and their yearly fall.
_FULL_NAME_LIMITS = 400, 20
_SHORT_NAME_LIMITS = 250, 12
_MAX_GAP_YEARS = 60
_DOUBTFUL_GAP_YEARS = 45
_MAX_CAREER_YEARS = 85
_YEARLY_RISE = 150
_UNDATED_YEARS_APART = 3
_YEARLY_DRIFT = 15
_MAX_DRIFT = 75
_CLOSE_RATINGS = 150
_CLEAR_LEAD = 200
_MASTER_RATING = 2300
_GENERATION_YEARS = 20


class Career(NamedTuple):
    first_year: int
    """0 if no game has a year."""
    last_year: int
    last_unrated_year: int
    """The last year in which they had no rating, though their opponents had one."""
    ratings: tuple[tuple[int, int], ...]
    """Pairs of a year, which is 0 for undated games, and the average rating in it."""


def merge_careers(parts: Iterable[Career]) -> Career:
    first_years, last_years, unrated_years, ratings = zip(*parts, strict=True)
    first_year = min(filter(None, first_years), default=0)
    return Career(first_year, max(last_years), max(unrated_years), tuple(sorted(set(chain(*ratings)))))


def careers_conflict(one: Career, other: Career, *, is_name_full: bool) -> bool:
    """Tell whether two careers cannot be one person's. The limits are tighter for a shortened name."""
    spread, yearly_fall = _FULL_NAME_LIMITS if is_name_full else _SHORT_NAME_LIMITS
    if gap := _gap_years(one, other):
        lengths = [each.last_year - each.first_year for each in (one, other)]
        # A career that is too long by itself has a wrong date, so its length says nothing.
        if gap > _MAX_GAP_YEARS or max(lengths) <= _MAX_CAREER_YEARS < gap + sum(lengths):
            return True
    nearest = _nearest_ratings(one, other)
    is_possible = (-spread - yearly_fall * years <= rise <= spread + _YEARLY_RISE * years for years, rise in nearest)
    return bool(nearest) and not any(is_possible)


def is_unlikely_same(one: Career, other: Career) -> bool:
    """Tell whether two careers are one person's only about half the time, too seldom to join a shortened name."""
    return (
        _gap_years(one, other) > _DOUBTFUL_GAP_YEARS or _was_unrated_after(one, other) or _was_unrated_after(other, one)
    )


def is_same_master(one: Career, other: Career) -> bool:
    """Tell whether both have nearly the same rating, at a level that few players reach, within one generation."""
    distance = _distance(one, other)
    if any(years > _GENERATION_YEARS for years, _ in _nearest_ratings(one, other)):
        return False
    best = min(max((rating for _, rating in each.ratings), default=0) for each in (one, other))
    return distance is not None and distance <= _CLOSE_RATINGS and best >= _MASTER_RATING


def is_clearly_nearer(own: Career, one: Career, rival: Career) -> bool:
    """Tell whether the ratings of `own` are close to those of `one`, and not to the rival's."""
    distance, rival_distance = _distance(own, one), _distance(own, rival)
    if distance is None or rival_distance is None:
        return is_same_master(own, one)
    return distance <= _CLOSE_RATINGS and rival_distance >= distance + _CLEAR_LEAD


def _gap_years(one: Career, other: Career) -> int:
    """Return the years from the end of one career to the start of the other: 0 if they overlap or one is undated."""
    if not (one.first_year and other.first_year):
        return 0
    return max(0, one.first_year - other.last_year, other.first_year - one.last_year)


def _nearest_ratings(one: Career, other: Career) -> list[tuple[int, int]]:
    """Return the years between and the rise, for each pair of their ratings that are nearest in time."""
    steps = [
        (late_year - early_year, late - early) if early_year else (_UNDATED_YEARS_APART, abs(late - early))
        for (early_year, early), (late_year, late) in map(sorted, product(one.ratings, other.ratings))
    ]
    fewest_years = min((years for years, _ in steps), default=0)
    return [step for step in steps if step[0] == fewest_years]


def _was_unrated_after(one: Career, other: Career) -> bool:
    return not one.ratings and any(0 < year < one.last_unrated_year for year, _ in other.ratings)


def _distance(one: Career, other: Career) -> int | None:
    """Return how many rating points apart they are, or None if one has no rating."""
    steps = _nearest_ratings(one, other)
    return min((abs(rise) + min(_YEARLY_DRIFT * years, _MAX_DRIFT) for years, rise in steps), default=None)
