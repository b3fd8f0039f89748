"""Listing and counting the games that reach a position and meet a condition."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext.arrow import table_numbers

from .results import fetch
from .views import query_errors

_COLUMNS = "game_id, ply, white, white_elo, black, black_elo, result, date, event, eco"


def find_games(
    connection: duckdb.DuckDBPyConnection, arrivals: pa.Table | None, where: str | None, limit: int | None
) -> pa.Table:
    return _select(connection, _COLUMNS, arrivals, where, limit)


def select_game_ids(
    connection: duckdb.DuckDBPyConnection, arrivals: pa.Table | None, where: str | None, limit: int | None
) -> NDArray[np.int64]:
    return table_numbers(_select(connection, "game_id", arrivals, where, limit), "game_id")


def count_games(connection: duckdb.DuckDBPyConnection, arrivals: pa.Table | None, where: str | None) -> int:
    with _selected(connection, arrivals, where) as games:
        return int(fetch(connection, f"SELECT count(*) {games}")[0][0].as_py())


def _select(
    connection: duckdb.DuckDBPyConnection, columns: str, arrivals: pa.Table | None, where: str | None, limit: int | None
) -> pa.Table:
    with _selected(connection, arrivals, where) as games:
        query = f"SELECT {columns} {games} ORDER BY game_id" + ("" if limit is None else f" LIMIT {limit:d}")
        return fetch(connection, query)


@contextmanager
def _selected(connection: duckdb.DuckDBPyConnection, arrivals: pa.Table | None, where: str | None) -> Iterator[str]:
    """A FROM clause with the columns of games, and ply."""
    # On a line of its own, the condition is what an error quotes, and may end with a comment.
    condition = f"WHERE (\n{where}\n)" if where else ""
    with query_errors():
        if arrivals is None:
            yield f"FROM (SELECT *, NULL::INTEGER AS ply FROM games) AS games {condition}"
            return
        connection.register("_arrived", arrivals)
        try:
            yield f"FROM games JOIN _arrived USING (game_id) {condition}"
        finally:
            connection.unregister("_arrived")
