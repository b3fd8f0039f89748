"""Turning candidates into hits: through the index where there is one, and otherwise by replaying every game.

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
from pgnlake.queries.partitions import GameFile, Partition, Partitions, read_games
from pgnlake.store.files import TableFile, as_database_error, map_file
from pgnlake.store.workers import cluster_results, start_workers

from .patterns import Scan

HIT = np.asarray(native.blank_hits()).dtype
_BATCH_HITS = 1 << 15  # few enough that ranking a batch stays in the processor's cache


class Candidates(NamedTuple):
    """The games to look at: those with these ids, or all. Only a finder that `is_indexed` may be given bounds."""

    game_ids: GameIds | None = None
    bounds: Bounds | None = None


ALL_GAMES = Candidates()


class Finder(ABC):
    def __init__(self, partitions: Partitions) -> None:
        self._partitions = partitions
        self.is_indexed = partitions.is_indexed
        """Whether every game is in a run, which can also decide bounds and players."""

    @abstractmethod
    def batches(self, candidates: Candidates, limit: int | None = None) -> Generator[Arrivals, None, None]:
        """Yield the hits in batches of bounded size. Those past `limit` may or may not come."""

    def hits(self, candidates: Candidates, limit: int | None = None) -> Arrivals:
        with closing(self.batches(candidates, limit)) as batches:
            return _concatenate(batches, limit)


class PositionFinder(Finder):
    """Finds a position in the index. A run stores the count and the move tallies of a popular one."""

    def __init__(self, partitions: Partitions, position: native.Position) -> None:
        super().__init__(partitions)
        self._position = position

    def batches(self, candidates: Candidates, limit: int | None = None) -> Generator[Arrivals, None, None]:
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                yield from self._hits_in(partition, Candidates(game_ids, candidates.bounds), limit)

    def count(self, candidates: Candidates) -> int:
        total = 0
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                if partition.is_indexed and candidates is ALL_GAMES:
                    total += len(partition.look_up(self._position))
                else:
                    total += sum(map(len, self._hits_in(partition, Candidates(game_ids, candidates.bounds))))
        return total

    def tally_moves(self, candidates: Candidates) -> native.MoveTallies:
        """Return the totals of the moves that are played from the position."""
        tallies = native.MoveTallies()
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            with as_database_error(partition.run_path):
                if partition.is_indexed:
                    partition.look_up(self._position).tally(tallies, game_ids, candidates.bounds)
                else:
                    for hits in self._hits_in(partition, Candidates(game_ids)):
                        tallies.add(hits.view(np.uint8).data)
        return tallies

    def _hits_in(self, partition: Partition, candidates: Candidates, limit: int | None = None) -> Iterator[Arrivals]:
        ids, bounds = candidates
        if not partition.is_indexed:
            for file, own in partition.files_with(ids):
                yield from _replay_to_position(self._position, file.table, own)
            return
        hits = partition.look_up(self._position)
        if limit is not None or ids is not None:  # each batch would go through all the ids again
            yield as_arrivals(hits.arrivals(ids, bounds, limit))
        else:
            for first in range(0, len(hits), _BATCH_HITS):
                yield as_arrivals(hits.arrivals(None, bounds, ranks=range(first, first + _BATCH_HITS)))


class ScanFinder(Finder):
    """What a run's material log cannot answer is replayed on `threads` threads, or by a Dask `client`."""

    def __init__(self, partitions: Partitions, scan: Scan, threads: int, client: Any) -> None:
        super().__init__(partitions)
        self._scan = scan
        self._threads = threads
        self._client = client

    def batches(self, candidates: Candidates, limit: int | None = None) -> Generator[Arrivals, None, None]:
        matcher = self._scan.matcher()
        if not matcher.is_in_log:
            yield from self._replay(self._partitions.files_with(candidates.game_ids), candidates.bounds)
            return
        for partition, game_ids in self._partitions.holding(candidates.game_ids):
            if partition.is_indexed:
                with as_database_error(partition.run_path):
                    yield as_arrivals(partition.run.scan(matcher, None, game_ids, candidates.bounds))
            else:
                yield from self._replay(partition.files_with(game_ids), None)

    def _replay(self, files: Iterable[tuple[GameFile, GameIds | None]], bounds: Bounds | None) -> Iterator[Arrivals]:
        tasks = [(self._scan, file, Candidates(game_ids, bounds)) for file, game_ids in files]
        if self._client:
            yield from cluster_results(self._client, _scan_file, tasks)
        else:
            with start_workers(self._threads if len(tasks) > 1 else 1) as workers:
                yield from workers.results(_scan_file, tasks)


def ids_of(hits: Arrivals) -> GameIds:
    return np.ascontiguousarray(hits["game_id"])


def _replay_to_position(position: native.Position, file: TableFile, game_ids: GameIds | None) -> Iterator[Arrivals]:
    """Yield each game's first arrival, a row group at a time."""
    for games in read_games(file, ["packed_moves", *SUMMARY_COLUMNS], game_ids, ["result"]):
        ids, packed_moves = arrow.borrow_numbers(games["game_id"]), arrow.borrow_strings(games["packed_moves"])
        with as_database_error(file.path):
            hits = native.replay_arrivals(ids, packed_moves, game_summaries(games), position)
        yield as_arrivals(hits)


def _scan_file(scan: Scan, file: GameFile, candidates: Candidates) -> Arrivals:
    """Return each game's first match, of which only `game_id` and `ply` count. It is a task for a thread or Dask."""
    matcher = scan.matcher()
    if file.run_path:
        # Mapped for this task alone, so that a scan's memory does not grow with the database.
        with as_database_error(file.run_path):
            run = native.Run(map_file(file.run_path), range(file.part, file.part + 1))
            return as_arrivals(run.scan(matcher, map_file(file.table.path), *candidates))
    batches = [np.empty(0, ARRIVAL)]
    with as_database_error(file.table.path):
        for games in read_games(file.table, ["packed_moves"], candidates.game_ids):
            found = np.frombuffer(matcher.hits(arrow.borrow_strings(games["packed_moves"])), HIT)
            hits = np.zeros(len(found), ARRIVAL)
            hits["game_id"], hits["ply"] = arrow.borrow_numbers(games["game_id"])[found["game_id"]], found["ply"]
            batches.append(hits)
    return np.concatenate(batches)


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
