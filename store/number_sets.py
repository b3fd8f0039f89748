"""Sets of ids or hashes, by sorting. numpy's own functions hash their values, which is up to ten times as slow."""

from collections.abc import Collection
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.int64]


def distinct(*parts: Numbers | Collection[int]) -> Numbers:
    """The numbers of all the parts, rising, with none twice."""
    numbers = np.sort(np.concatenate([np.empty(0, np.int64), *map(_as_array, parts)]))
    is_first = np.ones(len(numbers), bool)
    is_first[1:] = numbers[1:] != numbers[:-1]
    return numbers[is_first]


def is_among(numbers: Numbers, *parts: Numbers | Collection[int]) -> NDArray[np.bool_]:
    """Which of the numbers are in any of the parts."""
    wanted = distinct(*parts)
    if not len(wanted):
        return np.zeros(len(numbers), bool)
    found: NDArray[np.bool_] = wanted.take(wanted.searchsorted(numbers), mode="clip") == numbers
    return found


def without(numbers: Numbers, others: Numbers) -> Numbers:
    return numbers[~is_among(numbers, others)]


def _as_array(part: Numbers | Collection[int]) -> Numbers:
    return part if isinstance(part, np.ndarray) else np.fromiter(part, np.int64, len(part))
