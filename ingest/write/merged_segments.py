"""Choosing neighbouring segments that are small enough to be written as one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from pgnlake.store.manifest import ALL_IDS, Segment

from .index_runs import MAX_RUN_IDS
from .segments import SEGMENT_GAMES

MIN_GATHERED = 8
"""Fewer small files than this slow no search, and are left as they are."""

_MERGED_SEGMENT_BYTES = 16 << 20


class _Group:
    """Neighbouring segments that fit in one."""

    def __init__(self, segment_plies: int, *, indexes_all: bool = False) -> None:
        self.segments: list[Segment] = []
        self._room = segment_plies, SEGMENT_GAMES, _MERGED_SEGMENT_BYTES
        self._indexes_all = indexes_all
        self._ids = ALL_IDS.stop, 0
        self._is_indexed: set[bool] = set()

    def add(self, segment: Segment) -> bool:
        """Add a segment, and tell whether the group still fits. If not, it is of no more use."""
        plies, games, size = self._room
        own_size = sum(file.size for file in segment.files_except("moves"))
        self._room = plies - segment.plies, games - segment.games, size - own_size
        if segment.games and not self._indexes_all:
            self._is_indexed.add(segment.index is not None)
        if segment.games:
            self._ids = min(self._ids[0], segment.first_game_id), max(self._ids[1], segment.next_game_id)
        self.segments.append(segment)
        return min(self._room) >= 0 and len(self._is_indexed) <= 1 and self._ids[1] - self._ids[0] < MAX_RUN_IDS


def fullest_groups(segments: Iterable[Segment], segment_plies: int, *, indexes_all: bool) -> Iterator[list[Segment]]:
    """Group all the segments in order, making each group as long as it can be."""
    group = _Group(segment_plies, indexes_all=indexes_all)
    for segment in segments:
        if not group.add(segment) and len(group.segments) > 1:
            yield group.segments[:-1]
            group = _Group(segment_plies, indexes_all=indexes_all)
            group.add(segment)
    yield group.segments


def gathered_group(segments: Sequence[Segment], segment_plies: int) -> list[Segment]:
    """Return the newest group of small segments that is worth merging, which is empty if there is none."""
    for end in range(len(segments), MIN_GATHERED - 1, -1):
        group = _Group(segment_plies)
        fitting = list(takewhile(group.add, (segments[place] for place in reversed(range(end)))))
        if count := count_to_merge(map(_rows_of, fitting)):
            return list(segments[end - count : end])
    return []


def count_to_merge(sizes: Iterable[int]) -> int:
    """Return how many of some files to merge, from the first on: the most of which none is over half their total.

    So a row is rewritten only when its file at least doubles, which is a logarithmic number of times.
    """
    count = total = largest = 0
    for place, size in enumerate(sizes, 1):
        total, largest = total + size, max(largest, size)
        if place >= MIN_GATHERED and 2 * largest <= total:
            count = place
    return count


def _rows_of(segment: Segment) -> int:
    return segment.games + segment.plies + sum(segment.errors.values()) + sum(segment.warnings.values())
