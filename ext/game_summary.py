"""What the index keeps of each game beside its positions, and the form in which searches give games back."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from . import native
from .arrow import Array, borrow_numbers, borrow_strings, numbers_or

SUMMARY_COLUMNS = list(native.SUMMARY_FIELDS)
PLAYER_COLUMNS = ["white", "black", "white_fide_id", "black_fide_id"]
MAX_SUMMARY_VALUE = 2 ** len(native.SUMMARY_FIELDS["white_elo"]) - 1
RESULTS = native.RESULTS
UNDECIDED = RESULTS.index("*")
"""It has all the bits of a summary's result."""

ARRIVAL = np.asarray(native.blank_arrivals()).dtype
Arrivals: TypeAlias = NDArray[np.void]


class Bounds(NamedTuple):
    """A condition that the index can decide alone. Ranges take in both ends, and 0 stands for NULL."""

    white_elo: tuple[int, int] = (0, MAX_SUMMARY_VALUE)
    black_elo: tuple[int, int] = (0, MAX_SUMMARY_VALUE)
    year: tuple[int, int] = (0, MAX_SUMMARY_VALUE)
    results: int = 0b1111
    """A bit for each of RESULTS."""


def game_summaries(games: pa.RecordBatch) -> NDArray[np.int64]:
    """Pack each game's result, ratings and year into one word. `result` must be a dictionary array."""
    result: Any = games["result"]
    codes = np.array([RESULTS.index(label) for label in result.dictionary.to_pylist()], np.int64)
    summaries: NDArray[np.int64] = codes[borrow_numbers(result.indices)]
    for name in SUMMARY_COLUMNS[1:]:
        summaries |= numbers_or(games[name], 0) << native.SUMMARY_FIELDS[name].start
    return summaries


def rating_sums(arrivals: Arrivals) -> NDArray[np.int64]:
    summaries: NDArray[np.int64] = arrivals["summary"].astype(np.int64)
    white, black = (summaries >> native.SUMMARY_FIELDS[name].start for name in ("white_elo", "black_elo"))
    sums: NDArray[np.int64] = (white & MAX_SUMMARY_VALUE) + (black & MAX_SUMMARY_VALUE)
    return sums


def years_of(arrivals: Arrivals) -> NDArray[np.int64]:
    """Return each game's year, or 0."""
    years: NDArray[np.int64] = arrivals["summary"].astype(np.int64) >> native.SUMMARY_FIELDS["year"].start
    return years


def player_keys(names: Array, fide_ids: Array) -> NDArray[np.uint32]:
    keys = np.empty(len(names), np.uint32)
    native.player_keys(borrow_strings(names), numbers_or(fide_ids, 0), keys)
    return keys


def as_arrivals(raw: Any) -> Arrivals:
    return np.frombuffer(raw, ARRIVAL)
