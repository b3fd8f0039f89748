"""Finding each game's first arrival at a position: in the index where there is one, and otherwise by replay."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import SUMMARY_COLUMNS, Arrivals, Bounds, as_arrivals, game_summaries
from pgnlake.queries.partitions import Partition, Partitions, read_games
from pgnlake.store.files import TableFile, as_database_error

from .hits import Hits, arrivals_of, as_hits, first_games, hits_of

_BATCH_HITS = 1 << 15  # few enough that ranking a batch stays in the processor's cache


class Candidates(NamedTuple):
    """The games to look at: those with these ids, or all. Bounds need every game to be in the index."""

    game_ids: GameIds | None = None
    bounds: Bounds | None = None


ALL_GAMES = Candidates()


class PositionFinder:
    """Games come in order of id. A run stores the count and the move tallies of a popular position."""

    def __init__(self, partitions: Partitions, position: native.Position) -> None:
        self._partitions = partitions
        self._position = position

    def hits(self, candidates: Candidates, limit: int | None = None) -> Hits:
        with closing(self.batches(candidates, limit)) as batches:
            return first_games(map(hits_of, filter(len, batches)), limit)

    def batches(self, candidates: Candidates, limit: int | None = None) -> Generator[Arrivals, None, None]:
        """Yield the arrivals in batches of bounded size. Those past `limit` may or may not come."""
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


def _replay_to_position(position: native.Position, file: TableFile, game_ids: GameIds | None) -> Iterator[Arrivals]:
    """Yield each game's first arrival, a row group at a time."""
    for games in read_games(file, ["packed_moves", *SUMMARY_COLUMNS], game_ids, ["result"]):
        with as_database_error(file.path):
            hits = as_hits(native.position_hits(arrow.borrow_strings(games["packed_moves"]), position, every=False))
            arrivals = arrivals_of(hits, game_summaries(games)[hits["game_id"]])
        arrivals["game_id"] = arrow.borrow_numbers(games["game_id"])[hits["game_id"]]
        yield arrivals
