"""Set operations on arrays of ids or hashes, by sorting. numpy's own use hashing, which is up to ten times as slow."""

from collections.abc import Collection
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.int64]
NO_NUMBERS: Numbers = np.empty(0, np.int64)


def distinct(*parts: Numbers | Collection[int]) -> Numbers:
    """Return the numbers of all the parts, sorted and without repeats."""
    numbers = np.sort(np.concatenate([NO_NUMBERS, *map(_as_array, parts)]))
    is_first = np.ones(len(numbers), bool)
    is_first[1:] = numbers[1:] != numbers[:-1]
    return numbers[is_first]


def is_in(numbers: Numbers, *parts: Numbers | Collection[int]) -> NDArray[np.bool_]:
    """Tell for each number whether it is in any of the parts."""
    wanted = distinct(*parts)
    if not len(wanted):
        return np.zeros(len(numbers), bool)
    found: NDArray[np.bool_] = wanted.take(wanted.searchsorted(numbers), mode="clip") == numbers
    return found


def is_rising(numbers: Numbers) -> bool:
    """Tell whether each number is above the one before."""
    return bool((numbers[1:] > numbers[:-1]).all())


def difference(numbers: Numbers, others: Numbers) -> Numbers:
    return numbers[~is_in(numbers, others)]


def _as_array(part: Numbers | Collection[int]) -> Numbers:
    return part if isinstance(part, np.ndarray) else np.fromiter(part, np.int64, len(part))
