"""Replaying the candidates in one file of games, to confirm which reach a position or match a scan."""

from collections.abc import Iterator

import numpy as np

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import ARRIVAL, SUMMARY_COLUMNS, Arrivals, as_arrivals, game_summaries
from pgnlake.queries.partitions import read_games
from pgnlake.store.files import TableFile, as_database_error

from .patterns import Scan


def confirm_position(keys: list[int], file: TableFile, game_ids: GameIds | None) -> Iterator[Arrivals]:
    """Yield each game's first arrival at any of a position's keys, a row group at a time."""
    for games in read_games(file, ["packed_moves", *SUMMARY_COLUMNS], game_ids, ["result"]):
        ids, packed_moves = arrow.borrow_numbers(games["game_id"]), arrow.borrow_strings(games["packed_moves"])
        with as_database_error(file.path):
            hits = native.replay_arrivals(ids, packed_moves, game_summaries(games), *keys)
        yield as_arrivals(hits)


def confirm_scan(scan: Scan, file: TableFile, game_ids: GameIds | None) -> Arrivals:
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
