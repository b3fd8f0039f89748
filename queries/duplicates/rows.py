"""The stored rows by which games are compared, and the `Game` objects that are made from them."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import PLAYER_COLUMNS
from pgnlake.store.coverage import read_contents
from pgnlake.store.files import TableFile
from pgnlake.store.manifest import Segment, StoredFile
from pgnlake.store.matches import match_ids, second_board_id
from pgnlake.store.number_sets import Numbers, distinct, is_in
from pgnlake.store.rows import Tables, hash_columns, is_present, row_game_ids, rows_of_games

from .copies import Board, Game
from .identity import Relatives, identity_of

Locate = Callable[[StoredFile], Path]

_OWN_COLUMNS = [
    *("packed_moves", "packed_readings", "result", *PLAYER_COLUMNS),
    *("event", "site", "date", "year", "round", "played_at", "tag_names", "tag_values"),
]
_NOTE_COLUMNS = {
    "comments": ["variation", "ply", "text"],
    "nags": ["variation", "ply", "nag"],
    "variations": ["variation", "parent_variation", "start_ply", "ply_count", "packed_moves"],
    "problems": ["severity", "ply", "unread"],
}
TABLES = ("games", *_NOTE_COLUMNS)
_ROWS_AT_ONCE = 10_000


def read_columns(segment: Segment, locate: Locate, table: str, columns: list[str], game_ids: GameIds) -> pa.Table:
    """Return `game_id` and these columns from the games' rows in a table that the segment has."""
    [file] = segment.files_of(table)
    # Only in `games` does a row group's first id tell which games it has.
    groups = TableFile(locate(file)).groups(["game_id", *columns], game_ids if table == "games" else None)
    return pa.concat_tables([rows_of_games(rows, game_ids) for rows in groups])


def compared_rows(segment: Segment, locate: Locate, first_boards: GameIds) -> Tables:
    """Return the rows of these games of a segment, with the second board of each that is a match."""
    wanted = distinct(first_boards, second_board_id(first_boards))
    games = read_columns(segment, locate, "games", ["ply_count", "board", *_OWN_COLUMNS], wanted)
    games = arrow.rows_where(games, is_in(match_ids(games), first_boards))
    tables = {"games": games}
    for name, columns in _NOTE_COLUMNS.items():
        if segment.files_of(name):
            tables[name] = read_columns(segment, locate, name, columns, row_game_ids(games))
    return {name: rows for name, rows in tables.items() if len(rows)}


def exact_copies(tables: Tables) -> tuple[Numbers, Numbers]:
    """Return the games that are just like an earlier one, and for each the first. None has notes, or is in a match.

    They are found without a Python object for each, since a whole collection may have been imported twice.
    """
    annotated = [row_game_ids(tables[name]) for name in ("comments", "nags", "variations") if name in tables]
    if problems := tables.get("problems"):
        annotated.append(row_game_ids(problems)[is_present(problems, "unread")])
    games = tables["games"]
    games = arrow.rows_where(games, ~is_in(row_game_ids(games), *annotated) & ~is_present(games, "board"))
    _, first_rows, kinds = np.unique(hash_columns(games, _OWN_COLUMNS), return_index=True, return_inverse=True)
    copies = np.flatnonzero(first_rows[kinds] != np.arange(len(games)))
    firsts, own = first_rows[kinds[copies]], games.select(_OWN_COLUMNS)
    # If two hashes have collided, all are left to the comparison that takes any games.
    if len(copies) and not own.take(arrow.number_array(copies)).equals(own.take(arrow.number_array(firsts))):
        copies, firsts = copies[:0], firsts[:0]
    return row_game_ids(games)[copies], row_game_ids(games)[firsts]


def games_of(tables: Tables, first_boards: Numbers, relatives: Relatives) -> Iterator[Game]:
    """Yield these games, each with all of its boards."""
    games = arrow.rows_where(tables["games"], is_in(match_ids(tables["games"]), first_boards))
    contents = read_contents(tables, row_game_ids(games))
    boards: dict[str | None, dict[int, Board]] = {None: {}, "A": {}, "B": {}}
    for rows in games.drop_columns(["packed_moves", "packed_readings"]).to_batches(_ROWS_AT_ONCE):
        milliseconds = rows["played_at"].view(pa.int64())
        for row in rows.drop_columns(["played_at"]).append_column("played_at", milliseconds).to_pylist():
            game_id = row["game_id"]
            board = Board(game_id, row["ply_count"], row["result"], identity_of(row, relatives), contents[game_id])
            boards[row["board"]][game_id] = board
    yield from (Game((board,)) for board in boards[None].values())
    yield from (Game((a, b)) for a in boards["A"].values() if (b := boards["B"].get(second_board_id(a.game_id))))
