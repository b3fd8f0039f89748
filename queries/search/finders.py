"""Turning candidates into hits: from the index where it can answer, and otherwise confirmed by replay.

A hit is a game's first arrival at a position, or its first match of a scan. Hits come in order of game id.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import ARRIVAL, SUMMARY_COLUMNS, Arrivals, Bounds, as_arrivals, game_summaries
from pgnlake.queries.partitions import Partition, Partitions, read_games
from pgnlake.store.files import TableFile, as_database_error
from pgnlake.store.workers import cluster_results, start_workers

from .patterns import Scan

_BATCH_ENTRIES = 1 << 15  # few enough that ranking a batch stays in the processor's cache


class Candidates(NamedTuple):
    """The games to look at: those with these ids, or all. Only a finder that `is_indexed` may be given bounds."""

    game_ids: GameIds | None = None
    bounds: Bounds | None = None


ALL_GAMES = Candidates()


class Finder(ABC):
    def __init__(self, partitions: Partitions, *, can_use_index: bool) -> None:
        self._partitions = partitions
        self._can_use_index = can_use_index
        self.is_indexed = can_use_index and partitions.is_indexed
        """Whether every game is looked up in a run, which can also decide bounds and players."""

    @abstractmethod
    def batches(self, candidates: Candidates, limit: int | None = None) -> Generator[Arrivals, None, None]:
        """Yield the hits in batches of bounded size. Those past `limit` may or may not come."""

    def hits(self, candidates: Candidates, limit: int | None = None) -> Arrivals:
        with closing(self.batches(candidates, limit)) as batches:
            return _concatenate(batches, limit)


class PositionFinder(Finder):
    """Finds a position in the index. A run stores each key's count and move tallies, so one key needs no more work."""

    def __init__(self, partitions: Partitions, position: native.Position) -> None:
        super().__init__(partitions, can_use_index=not position.ignores_pockets_and_checks)
        self._keys = position.keys

    def batches(self, candidates: Candidates, limit: int | None = None) -> Generator[Arrivals, None, None]:
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                keys = self._keys_in(partition)
                yield from self._hits_in(partition, keys, Candidates(game_ids, candidates.bounds), limit)

    def count(self, candidates: Candidates) -> int:
        total = 0
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                keys = self._keys_in(partition)
                if keys and len(keys) == 1 and candidates is ALL_GAMES:
                    total += partition.run.count(keys[0])
                else:
                    total += sum(map(len, self._hits_in(partition, keys, Candidates(game_ids, candidates.bounds))))
        return total

    def tally_moves(self, candidates: Candidates) -> native.MoveTallies:
        """Return the totals of the moves that are played from the position."""
        tallies = native.MoveTallies()
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                keys = self._keys_in(partition)
                if keys and len(keys) == 1:
                    partition.run.tally(tallies, keys[0], game_ids, candidates.bounds)
                else:
                    for hits in self._hits_in(partition, keys, Candidates(game_ids, candidates.bounds)):
                        tallies.add(hits.view(np.uint8).data)
        return tallies

    def _keys_in(self, partition: Partition) -> list[int] | None:
        """Return the keys to look up, or None to replay. A FEN with fields left off stands for several keys."""
        if not (self._can_use_index and partition.is_indexed):
            return None
        return self._keys if len(self._keys) == 1 else [key for key in self._keys if partition.run.count(key)]

    def _hits_in(
        self, partition: Partition, keys: list[int] | None, candidates: Candidates, limit: int | None = None
    ) -> Iterator[Arrivals]:
        ids, bounds = candidates
        if keys is None:
            for file, own in partition.files_with(ids):
                yield from _confirm_position(self._keys, file, own)
        elif len(keys) > 1 or limit is not None or ids is not None:  # each batch would go through all the ids again
            yield _merge([as_arrivals(partition.run.arrivals(key, ids, bounds, limit)) for key in keys])
        elif keys:
            for first in range(0, partition.run.count(keys[0]), _BATCH_ENTRIES):
                entries = range(first, first + _BATCH_ENTRIES)
                yield as_arrivals(partition.run.arrivals(keys[0], None, bounds, part=entries))


class ScanFinder(Finder):
    """What a run's material log cannot answer is replayed on `threads` threads, or by a Dask `client`."""

    def __init__(self, partitions: Partitions, scan: Scan, threads: int, client: Any) -> None:
        super().__init__(partitions, can_use_index=scan.is_in_material_log)
        self._scan = scan
        self._threads = threads
        self._client = client

    def batches(self, candidates: Candidates, limit: int | None = None) -> Generator[Arrivals, None, None]:
        if not self._can_use_index:
            yield from self._replay(self._partitions.files_with(candidates.game_ids))
            return
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            if partition.is_indexed:
                with as_database_error(partition.run_path):
                    yield _merge(self._scan.logged_arrivals(partition.run, game_ids, candidates.bounds))
            else:
                yield from self._replay(partition.files_with(game_ids))

    def _replay(self, files: Iterable[tuple[TableFile, GameIds | None]]) -> Iterator[Arrivals]:
        tasks = [(self._scan, file, game_ids) for file, game_ids in files]
        if self._client:
            yield from cluster_results(self._client, _confirm_scan, tasks)
        else:
            with start_workers(self._threads if len(tasks) > 1 else 1) as workers:
                yield from workers.results(_confirm_scan, tasks)


def ids_of(hits: Arrivals) -> GameIds:
    return np.ascontiguousarray(hits["game_id"])


def _confirm_position(keys: list[int], file: TableFile, game_ids: GameIds | None) -> Iterator[Arrivals]:
    """Yield each game's first arrival at any of a position's keys, a row group at a time."""
    for games in read_games(file, ["packed_moves", *SUMMARY_COLUMNS], game_ids, ["result"]):
        ids, packed_moves = arrow.borrow_numbers(games["game_id"]), arrow.borrow_strings(games["packed_moves"])
        with as_database_error(file.path):
            hits = native.replay_arrivals(ids, packed_moves, game_summaries(games), *keys)
        yield as_arrivals(hits)


def _confirm_scan(scan: Scan, file: TableFile, game_ids: GameIds | None) -> Arrivals:
    """Return each game's first match, with only `game_id` and `ply` filled in. It is a task for a thread or Dask."""
    batches = [np.empty(0, ARRIVAL)]
    with as_database_error(file.path):
        for games in read_games(file, ["packed_moves"], game_ids):
            plies = scan.first_plies(games["packed_moves"], trusted=True)
            hits = np.zeros(np.count_nonzero(plies >= 0), ARRIVAL)
            hits["game_id"] = arrow.borrow_numbers(games["game_id"])[plies >= 0]
            hits["ply"] = plies[plies >= 0]
            batches.append(hits)
    return np.concatenate(batches)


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
