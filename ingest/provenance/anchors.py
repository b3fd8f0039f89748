"""Noticing that a source overlaps another, at little cost to an import that has no such source.

A source's anchors are hashes of its first and last games. Another source that has one of those games may be its
relative. The hashes are of players, date and round alone, so they stay the same as a game grows, and a skim can find
them. A game that names no player is too common for that, and counts only if both sources begin with it.
"""

from collections.abc import Collection, Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.store.manifest import SourceRecord
from pgnlake.store.number_sets import is_in
from pgnlake.store.rows import hash_columns

from .entries import ROSTER_COLUMNS, Hashes

ANCHOR_COLUMNS = [*ROSTER_COLUMNS, "packed_moves"]

_HASHED_COLUMNS = ("white", "black", "year", "date", "round")
_FILTER_SIZE = 1 << 22
_MAX_SOURCES_AN_ANCHOR = 8  # any more are most likely relatives of these

Games: TypeAlias = pa.RecordBatch | pa.Table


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

    def scan(self, games: Games, *, begins_source: bool) -> tuple[set[int], list[int]]:
        """Return the known anchors that are among these games, and the games' own `end_anchors`."""
        if not self._sources:
            return set(), joined_ends(end_anchors(games.slice(0, 1)), end_anchors(games.slice(len(games) - 1)))
        hashes = hash_columns(games, _HASHED_COLUMNS)
        ends = _ends(games, hashes)
        found = hashes[self._may_be_known[hashes & (_FILTER_SIZE - 1)]].tolist()
        return {each for each in (*found, *ends[:1] * begins_source) if each in self._sources}, ends


def anchors_among(games: Games, anchors: Collection[int]) -> set[int]:
    """Return those of the anchors that are among these games, which may come from a skim."""
    hashes = hash_columns(games, _HASHED_COLUMNS)
    return set(hashes[is_in(hashes, anchors)].tolist())


def end_anchors(games: Games) -> list[int]:
    """Return the anchor of the first game, and that of the last if it names a player."""
    return _ends(games, hash_columns(games, _HASHED_COLUMNS))


def joined_ends(earlier: list[int], later: list[int]) -> list[int]:
    """Return the end anchors of some games, which may be none, followed by others."""
    return (earlier or later)[:1] + later[1:]


def _ends(games: Games, hashes: Hashes) -> list[int]:
    def is_named(row: int) -> bool:
        return any(not side.null_count or side[row].is_valid for side in (games["white"], games["black"]))

    first = hashes[0] if is_named(0) else hash_columns(games.slice(0, 1), ANCHOR_COLUMNS)[0]
    return [int(first), int(hashes[-1])] if is_named(-1) else [int(first)]
