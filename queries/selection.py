"""Listing and counting the games that reach a position and meet a condition."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import pyarrow as pa

from .results import fetch
from .views import query_errors

_COLUMNS = "game_id, ply, white, white_elo, black, black_elo, result, date, event, eco"


def find_games(
    connection: duckdb.DuckDBPyConnection, arrivals: pa.Table | None, where: str | None, limit: int | None
) -> pa.Table:
    with _selected(connection, arrivals, where) as games:
        query = f"SELECT {_COLUMNS} {games} ORDER BY game_id" + ("" if limit is None else f" LIMIT {limit:d}")
        return fetch(connection, query)


def count_games(connection: duckdb.DuckDBPyConnection, arrivals: pa.Table | None, where: str | None) -> int:
    with _selected(connection, arrivals, where) as games:
        return int(fetch(connection, f"SELECT count(*) {games}")[0][0].as_py())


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
