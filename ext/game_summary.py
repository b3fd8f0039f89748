"""What the index keeps of each game beside its positions, and the form in which searches give games back."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from . import native
from .arrow import Array, borrow_numbers, borrow_strings, numbers_or

SUMMARY_COLUMNS = ["result", "white_elo", "black_elo", "year"]
PLAYER_COLUMNS = ["white", "black", "white_fide_id", "black_fide_id"]
MAX_SUMMARY_VALUE = 2**17 - 1
RESULTS = ("1-0", "0-1", "1/2-1/2", "*")

ARRIVAL = np.dtype([("game_id", "i8"), ("summary", "u8"), ("ply", "i4"), ("move", "u4")])
Arrivals: TypeAlias = NDArray[np.void]


class Bounds(NamedTuple):
    """A condition that the index can decide alone. Ranges take in both ends, and 0 stands for NULL."""

    white_elo: tuple[int, int] = (0, MAX_SUMMARY_VALUE)
    black_elo: tuple[int, int] = (0, MAX_SUMMARY_VALUE)
    year: tuple[int, int] = (0, MAX_SUMMARY_VALUE)
    results: int = 0b1111
    """A bit for each of RESULTS."""


def game_summaries(games: pa.RecordBatch) -> NDArray[np.int64]:
    """A word for each game, as index/format.pxi lays it out. `result` must be a dictionary array."""
    result: Any = games["result"]
    codes = np.array([RESULTS.index(label) for label in result.dictionary.to_pylist()], np.int64)
    white, black, year = (numbers_or(games[name], 0) for name in SUMMARY_COLUMNS[1:])
    facts: NDArray[np.int64] = codes[borrow_numbers(result.indices)] | white << 2 | black << 19 | year << 36
    return facts


def rating_sums(arrivals: Arrivals) -> NDArray[np.int64]:
    facts: NDArray[np.int64] = arrivals["summary"].astype(np.int64)
    return (facts >> 2 & MAX_SUMMARY_VALUE) + (facts >> 19 & MAX_SUMMARY_VALUE)


def player_keys(names: Array, fide_ids: Array) -> NDArray[np.uint32]:
    keys = np.empty(len(names), np.uint32)
    native.player_keys(borrow_strings(names), numbers_or(fide_ids, 0), keys)
    return keys


def as_arrivals(raw: Any) -> Arrivals:
    return np.frombuffer(raw, ARRIVAL)
