"""Noticing that a source overlaps another, at little cost to an import that has no such source.

A source's anchors are hashes of its first and last games, and any source that has one of those games is its relative.
A game with few tags may stand in two files by chance, so it makes them relatives only if both begin with it.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.store.manifest import SourceRecord

from .entries import IDENTIFYING_COLUMNS, ROSTER_COLUMNS, Hashes, hashed, mixed

ANCHOR_COLUMNS = [*ROSTER_COLUMNS, "packed_moves", "result"]

_FILTER_SIZE = 1 << 22
_MOST_SOURCES_AN_ANCHOR = 8  # later ones are in the family of these
_DISTINCTIVE_COLUMNS = ("white", "black", "year")

Games: TypeAlias = pa.RecordBatch | pa.Table


class Ends(NamedTuple):
    """The anchors of the first and last of some games."""

    first: int
    last: int | None

    def followed_by(self, later: "Ends") -> "Ends":
        return Ends(self.first, later.last)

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
            if len(sources := self._sources.setdefault(anchor, set())) < _MOST_SOURCES_AN_ANCHOR:
                sources.add(record.name)
            self._may_be_known[anchor % _FILTER_SIZE] = True

    def scan(self, games: Games, *, begins_source: bool) -> tuple[set[str], Ends]:
        """The sources that have one of these games as an anchor; and the games' own anchors."""
        if not self._sources:
            return set(), ends_of(games.slice(0, 1)).followed_by(ends_of(games.slice(len(games) - 1)))
        rosters, versions = _hashes(games)
        ends = _ends(games, rosters, versions)
        hashes = np.concatenate([rosters, versions])
        found = {*hashes[self._may_be_known[hashes & (_FILTER_SIZE - 1)]].tolist(), *[ends.first] * begins_source}
        return {name for anchor in found for name in self._sources.get(anchor, ())}, ends


def ends_of(games: Games) -> Ends:
    return _ends(games, *_hashes(games))


def _hashes(games: Games) -> tuple[Hashes, Hashes]:
    """For each game one of who played it where, and one of that and its moves."""
    rosters = hashed(games, ROSTER_COLUMNS)
    return rosters, mixed(rosters, hashed(games, ["packed_moves"]))


def _ends(games: Games, rosters: Hashes, versions: Hashes) -> Ends:
    may_be_null = {name: column for name in IDENTIFYING_COLUMNS if (column := games[name]).null_count}
    results = games["result"]

    def has_all(names: tuple[str, ...], row: int) -> bool:
        return all(may_be_null[name][row].is_valid for name in names if name in may_be_null)

    def anchor(row: int) -> int | None:
        if not has_all(_DISTINCTIVE_COLUMNS, row):
            return None
        # A game in progress is known by its tags alone, if they are enough to tell it from others.
        may_grow = results[row].as_py() == "*" and has_all(IDENTIFYING_COLUMNS, row)
        return int(rosters[row] if may_grow else versions[row])

    return Ends(anchor(0) or ~int(versions[0]), anchor(len(games) - 1))
