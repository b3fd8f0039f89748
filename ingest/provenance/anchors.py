"""Noticing that a source overlaps another, at little cost to an import that has no such source.

A source's anchors are hashes of its first and last games. Another source that has one of those games may be its
relative. The hashes are of players, date and round alone, so they stay the same as a game grows, and a skim can find
them. A game that names no player is too common for that, and counts only if both sources begin with it.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.store.manifest import SourceRecord
from pgnlake.store.number_sets import is_in

from .entries import ROSTER_COLUMNS, Hashes, hash_columns

ANCHOR_COLUMNS = [*ROSTER_COLUMNS, "packed_moves"]

_HASHED_COLUMNS = ("white", "black", "year", "date", "round")
_FILTER_SIZE = 1 << 22
_MAX_SOURCES_AN_ANCHOR = 8  # any more are most likely relatives of these

Games: TypeAlias = pa.RecordBatch | pa.Table


class EndAnchors(NamedTuple):
    """The anchors of the first and last of some games."""

    first: int
    last: int | None

    def followed_by(self, later: "EndAnchors") -> "EndAnchors":
        return EndAnchors(self.first, later.last)

    def as_list(self) -> list[int]:
        return [self.first] if self.last is None else [self.first, self.last]


class Anchors:
    """The anchors of all known sources."""

    def __init__(self, records: Iterable[SourceRecord]) -> None:
        self._sources: dict[int, set[str]] = {}
        self._may_be_known = np.zeros(_FILTER_SIZE, bool)
        for record in records:
            self.add(record)

    def add(self, record: SourceRecord) -> None:
        for anchor in record.anchors:
            if len(sources := self._sources.setdefault(anchor, set())) < _MAX_SOURCES_AN_ANCHOR:
                sources.add(record.name)
            self._may_be_known[anchor % _FILTER_SIZE] = True

    def sources_with(self, anchors: Iterable[int]) -> set[str]:
        return {name for anchor in anchors for name in self._sources.get(anchor, ())}

    def scan(self, games: Games, *, begins_source: bool) -> tuple[set[int], EndAnchors]:
        """Return the known anchors that are among these games, and the games' own anchors."""
        hashes = hash_columns(games, _HASHED_COLUMNS)
        ends = _ends(games, hashes)
        found = hashes[self._may_be_known[hashes & (_FILTER_SIZE - 1)]].tolist()
        return {each for each in (*found, *[ends.first] * begins_source) if each in self._sources}, ends


def anchors_among(games: Games, anchors: Collection[int]) -> set[int]:
    """Return those of the anchors that are among these games, which may come from a skim."""
    hashes = hash_columns(games, _HASHED_COLUMNS)
    return set(hashes[is_in(hashes, anchors)].tolist())


def end_anchors(games: Games) -> EndAnchors:
    return _ends(games, hash_columns(games, _HASHED_COLUMNS))


def _ends(games: Games, hashes: Hashes) -> EndAnchors:
    sides = games["white"], games["black"]
    is_named = (any(not side.null_count or side[row].is_valid for side in sides) for row in (0, -1))
    first, last = (int(hashes[row]) if named else None for row, named in zip((0, -1), is_named, strict=True))
    return EndAnchors(first or int(hash_columns(games.slice(0, 1), ANCHOR_COLUMNS)[0]), last)
