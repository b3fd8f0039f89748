"""Finding the duplicates of a database: SQL picks the candidates, and `copies` compares them."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext.arrow import number_array, string_array, table_numbers
from pgnlake.queries.players.people import People
from pgnlake.queries.players.spellings import SpellingTable
from pgnlake.queries.results import fetch_with
from pgnlake.queries.view_sql import sql_file
from pgnlake.queries.views import connect, show_files
from pgnlake.store.coverage import read_contents
from pgnlake.store.manifest import Manifest, StoredFile
from pgnlake.store.matches import MATCH_ID_SQL, second_board_id

from .copies import MIN_PREFIX_PLIES, Board, Game, find_copies
from .identity import LONG_PLIES, identity_of

_BATCH_GAMES = 10_000

_COMPARED_COLUMNS = {
    "games": """ply_count, packed_moves, packed_readings, board, result, white, black, white_fide_id, black_fide_id,
        event, site, date, year, round, epoch_ms(played_at) AS played_at, tag_names, tag_values""",
    "comments": "variation, ply, text",
    "nags": "variation, ply, nag",
    "variations": "variation, parent_variation, start_ply, ply_count, packed_moves",
    "problems": "severity, ply, unread",
}
_BOARDS = f"SELECT game_id, batch FROM _stored.games JOIN _wanted ON wanted_id = coalesce({MATCH_ID_SQL}, game_id)"
_ROWS = {
    name: f"SELECT game_id, batch, {columns} FROM _stored.{name} JOIN _wanted USING (game_id) ORDER BY batch"
    for name, columns in _COMPARED_COLUMNS.items()
}


def list_duplicates(connection: duckdb.DuckDBPyConnection, people: People) -> pa.Table:
    return fetch_with(connection, sql_file("duplicates"), {"_pairs": _find_pairs(connection, people)})


def duplicate_pairs(manifest: Manifest, locate: Callable[[StoredFile], Path]) -> pa.Table:
    """Return `game_id` and `duplicate_of`, in order of `game_id`, for a manifest that need not be committed.

    Every `duplicate_of` has all that its copy has and is not listed itself, so the listed games can all be deleted.
    """
    with connect() as connection:
        show_files(connection, manifest, locate)
        return _find_pairs(connection, People(SpellingTable(connection), manifest.rulings))


def _find_pairs(connection: duckdb.DuckDBPyConnection, people: People) -> pa.Table:
    limits = {"cut_plies": MIN_PREFIX_PLIES, "long_plies": LONG_PLIES}
    found = fetch_with(connection, sql_file("duplicate_candidates"), {"_components": _components(people)}, limits)
    game_ids, opening_hashes, same_as = (table_numbers(found, name) for name in ("game_id", "opening_hash", "same_as"))
    is_exact = same_as != 0
    keeper_of: dict[int, int] = {}
    for tables in _batches(connection, game_ids[~is_exact], opening_hashes[~is_exact]):
        for copy, keeper in find_copies(_games(tables, people)):
            keeper_of.update((a.game_id, b.game_id) for a, b in zip(copy.boards, keeper.boards, strict=True))
    copies = np.concatenate([np.fromiter(keeper_of, np.int64), game_ids[is_exact]])
    keepers = np.array([*keeper_of.values(), *(keeper_of.get(first, first) for first in same_as[is_exact].tolist())])
    order = copies.argsort()
    return _number_table(game_id=copies[order], duplicate_of=keepers.astype(np.int64)[order])


def _components(people: People) -> pa.Table:
    related = people.related
    numbers = _number_table(
        fide_id=np.array([fide_id for _, fide_id in related], np.int64),
        component=np.array([each.component for each in related.values()], np.int64),
    )
    return numbers.append_column("name", string_array([name for name, _ in related]))


def _batches(
    connection: duckdb.DuckDBPyConnection, game_ids: NDArray[np.int64], opening_hashes: NDArray[np.int64]
) -> Iterator[dict[str, pa.Table]]:
    """Yield the rows of these games in batches that keep each opening whole, so that few are Python objects at once."""
    if len(game_ids) == 0:
        return
    count = len(game_ids) // _BATCH_GAMES + 1
    matches = _number_table(wanted_id=game_ids, batch=opening_hashes % count)
    wanted = fetch_with(connection, _BOARDS, {"_wanted": matches})
    tables = {name: fetch_with(connection, query, {"_wanted": wanted}) for name, query in _ROWS.items()}
    starts = {name: table_numbers(table, "batch").searchsorted(np.arange(count + 1)) for name, table in tables.items()}
    for batch in range(count):
        yield {name: table[starts[name][batch] : starts[name][batch + 1]] for name, table in tables.items()}


def _games(tables: Mapping[str, pa.Table], people: People) -> Iterator[Game]:
    contents = read_contents(tables, table_numbers(tables["games"], "game_id"))
    boards: dict[str | None, dict[int, Board]] = {None: {}, "A": {}, "B": {}}
    for rows in tables["games"].drop_columns(["packed_moves", "packed_readings"]).to_batches(_BATCH_GAMES):
        for row in rows.to_pylist():
            game_id = row["game_id"]
            board = Board(game_id, row["ply_count"], row["result"], identity_of(row, people), contents[game_id])
            boards[row["board"]][game_id] = board
    yield from (Game((board,)) for board in boards[None].values())
    yield from (Game((a, b)) for a in boards["A"].values() if (b := boards["B"].get(second_board_id(a.game_id))))


def _number_table(**columns: NDArray[np.int64]) -> pa.Table:
    return pa.table({name: number_array(numbers) for name, numbers in columns.items()})
