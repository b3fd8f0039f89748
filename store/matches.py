"""How the two boards of a bughouse match are paired.

A match is two games with consecutive ids: board A, then board B. Its id is that of board A. The functions here treat
any other game as a match of one board.
"""

from typing import TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds

from .number_sets import is_in

MATCH_ID_SQL = "game_id - (board = 'B')::INTEGER"
"""The column `match_id` of the view `games`. It is NULL for a game that is in no match."""

Ids = TypeVar("Ids", int, NDArray[np.int64])


def match_id(game_id: int, board: str | None) -> int:
    return game_id - (board == "B")


def second_board_id(first_board_id: Ids) -> Ids:
    return first_board_id + 1


def match_ids(games: pa.Table) -> NDArray[np.int64]:
    """Return the match id of each row of a table with the columns `game_id` and `board`."""
    ids = arrow.table_numbers(games, "game_id")
    if games["board"].null_count == len(games):
        return ids
    return np.fromiter(map(match_id, ids.tolist(), games["board"].to_pylist()), np.int64, len(ids))


def in_matches_of(games: pa.Table, game_ids: GameIds) -> NDArray[np.bool_]:
    """Tell for each row whether it is one of these games, or the other board of one."""
    matches = match_ids(games)
    return is_in(matches, matches[is_in(arrow.table_numbers(games, "game_id"), game_ids)])
