"""Turning candidates into hits, from the index or by replay. Only `Finder.__init__` chooses between the two.

A hit is a game's first arrival at the target, which is a position or a scan. Hits come in order of game id.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from pgnlake.ext import native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import ARRIVAL, Arrivals, Bounds, as_arrivals
from pgnlake.queries.partitions import Partitions
from pgnlake.store.files import as_database_error
from pgnlake.store.workers import cluster_results, start_workers

from .confirm import confirm_position, confirm_scan
from .patterns import Scan

_BATCH_ENTRIES = 1 << 18


class Candidates(NamedTuple):
    """The games to look at: those with these ids, or all. Only a finder that `is_indexed` may be given bounds."""

    game_ids: GameIds | None = None
    bounds: Bounds | None = None


ALL_GAMES = Candidates()


class Finder:
    """Finds one target in a whole database. A scan is replayed on `threads` threads, or by a Dask `client`."""

    def __init__(
        self, partitions: Partitions, target: native.Position | Scan, threads: int = 1, client: Any = None
    ) -> None:
        lookup: _Method | None
        replay: _Method
        if isinstance(target, Scan):
            lookup = _MaterialLookup(target) if target.is_in_material_log else None
            replay = _ScanReplay(target, threads, client)
        else:
            keys = target.keys
            lookup = None if target.ignores_pockets_and_checks else _KeyLookup(keys)
            replay = _PositionReplay(keys)
        self.is_indexed = lookup is not None and partitions.is_indexed
        """Whether every game is looked up in a run, which can also decide bounds and players."""
        self._steps: list[tuple[_Method, Partitions]] = (
            [(lookup if group.is_indexed else replay, group) for group in partitions.groups]
            if lookup
            else [(replay, partitions)]
        )

    def hits(self, candidates: Candidates, limit: int | None = None) -> Arrivals:
        with closing(self.batches(candidates, limit)) as batches:
            return _concatenate(batches, limit)

    def batches(self, candidates: Candidates, limit: int | None = None) -> Generator[Arrivals, None, None]:
        """Yield the hits in batches of bounded size. Those past `limit` may or may not come."""
        for method, partitions in self._steps:
            yield from method.batches(partitions, candidates, limit)

    def count(self, candidates: Candidates) -> int:
        return sum([method.count(partitions, candidates) for method, partitions in self._steps])

    def tally_moves(self, candidates: Candidates) -> native.MoveTallies:
        """Return the totals of the moves that are played from the target, which must be a position."""
        tallies = native.MoveTallies()
        for method, partitions in self._steps:
            method.tally_moves(partitions, candidates, tallies)
        return tallies


def ids_of(hits: Arrivals) -> GameIds:
    return np.ascontiguousarray(hits["game_id"])


class _Method(ABC):
    """One way to find a target. It need only yield hits, but may know a shorter way to count or tally them."""

    @abstractmethod
    def batches(self, partitions: Partitions, candidates: Candidates, limit: int | None) -> Iterator[Arrivals]: ...

    def count(self, partitions: Partitions, candidates: Candidates) -> int:
        return sum(map(len, self.batches(partitions, candidates, None)))

    def tally_moves(self, partitions: Partitions, candidates: Candidates, tallies: native.MoveTallies) -> None:
        for hits in self.batches(partitions, candidates, None):
            tallies.add(hits.view(np.uint8).data)


class _PositionReplay(_Method):
    def __init__(self, keys: list[int]) -> None:
        self._keys = keys

    def batches(self, partitions: Partitions, candidates: Candidates, limit: int | None) -> Iterator[Arrivals]:
        for file, game_ids in partitions.files_with(candidates.game_ids):
            yield from confirm_position(self._keys, file, game_ids)


class _ScanReplay(_Method):
    def __init__(self, scan: Scan, threads: int, client: Any) -> None:
        self._scan = scan
        self._threads = threads
        self._client = client

    def batches(self, partitions: Partitions, candidates: Candidates, limit: int | None) -> Iterator[Arrivals]:
        tasks = [(self._scan, file, game_ids) for file, game_ids in partitions.files_with(candidates.game_ids)]
        if self._client:
            yield from cluster_results(self._client, confirm_scan, tasks)
        else:
            with start_workers(self._threads if len(tasks) > 1 else 1) as workers:
                yield from workers.results(confirm_scan, tasks)


class _MaterialLookup(_Method):
    def __init__(self, scan: Scan) -> None:
        self._scan = scan

    def batches(self, partitions: Partitions, candidates: Candidates, limit: int | None) -> Iterator[Arrivals]:
        for partition, game_ids in partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                yield _merge(self._scan.logged_arrivals(partition.run, game_ids, candidates.bounds))


class _KeyLookup(_Method):
    """A run stores the count and the tallies of a key. They are the answer where it has only one of the keys."""

    def __init__(self, keys: list[int]) -> None:
        self._keys = keys

    def batches(self, partitions: Partitions, candidates: Candidates, limit: int | None) -> Iterator[Arrivals]:
        bounds = candidates.bounds
        for partition, game_ids in partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                run, keys = partition.run, self._keys_in(partition.run)
                if len(keys) > 1 or limit is not None:
                    yield _merge([as_arrivals(run.arrivals(key, game_ids, bounds, limit)) for key in keys])
                elif keys:
                    for first in range(0, run.count(keys[0]), _BATCH_ENTRIES):
                        entries = range(first, first + _BATCH_ENTRIES)
                        yield as_arrivals(run.arrivals(keys[0], game_ids, bounds, part=entries))

    def count(self, partitions: Partitions, candidates: Candidates) -> int:
        if candidates is not ALL_GAMES:
            return super().count(partitions, candidates)
        total = 0
        for partition in partitions:
            with as_database_error(partition.run_path):
                keys = self._keys_in(partition.run)
                if len(keys) == 1:
                    total += partition.run.count(keys[0])
                elif keys:
                    total += super().count(Partitions([partition]), candidates)
        return total

    def tally_moves(self, partitions: Partitions, candidates: Candidates, tallies: native.MoveTallies) -> None:
        for partition, game_ids in partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                keys = self._keys_in(partition.run)
                if len(keys) == 1:
                    partition.run.tally(tallies, keys[0], game_ids, candidates.bounds)
                elif keys:
                    super().tally_moves(Partitions([partition]), candidates, tallies)

    def _keys_in(self, run: native.Run) -> list[int]:
        """Return the keys to look up. A short FEN has many, of which a run seldom holds more than one."""
        return self._keys if len(self._keys) == 1 else [key for key in self._keys if run.count(key)]


def _merge(lists: list[Arrivals]) -> Arrivals:
    """Return each game once, in order of id, with the least ply that any of the lists has for it."""
    if len(lists) == 1:
        return lists[0]
    hits = _concatenate(lists, None)
    # Each list is in order already, so a stable sort has only to merge them. A ply has 16 bits.
    order = np.argsort(hits["game_id"] << 16 | hits["ply"], kind="stable")
    return hits.take(order[np.diff(hits["game_id"][order], prepend=0) > 0])


def _concatenate(batches: Iterable[Arrivals], limit: int | None) -> Arrivals:
    """Return the first `limit` hits, and take no batch that is not needed for them."""
    buffers = []
    count = 0
    for batch in batches:
        if len(batch):
            buffers.append(batch.data)
            count += len(batch)
        if limit is not None and count >= limit:
            break
    # Far faster than numpy's concatenation of arrays that have fields.
    return np.frombuffer(b"".join(buffers), ARRIVAL)[:limit]
