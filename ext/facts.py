"""What the index keeps of each game beside its positions, and the form in which searches give games back."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .arrow import borrow_numbers, numbers_or

FACT_COLUMNS = ["result", "white_elo", "black_elo", "year"]
RESULTS = ("1-0", "0-1", "1/2-1/2", "*")

ARRIVAL = np.dtype([("game_id", "i8"), ("facts", "u8"), ("ply", "i4"), ("move", "u4")])
Arrivals: TypeAlias = NDArray[np.void]


def game_facts(games: pa.RecordBatch) -> NDArray[np.int64]:
    """A word for each game, as index/format.pxi lays it out. `result` must be a dictionary array."""
    result: Any = games["result"]
    codes = np.array([RESULTS.index(label) for label in result.dictionary.to_pylist()], np.int64)
    white, black, year = (numbers_or(games[name], 0) for name in FACT_COLUMNS[1:])
    ratings = np.sign(white) + np.sign(black)
    facts: NDArray[np.int64] = codes[borrow_numbers(result.indices)] | ratings << 2 | (white + black) << 4 | year << 22
    return facts


def rating_sums(arrivals: Arrivals) -> NDArray[np.int64]:
    return (arrivals["facts"] >> 4 & 2**18 - 1).astype(np.int64)


def as_arrivals(raw: Any) -> Arrivals:
    return np.frombuffer(raw, ARRIVAL)
