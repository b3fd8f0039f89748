"""An import's SQL condition, decided from a skim of each chunk before any move is replayed."""

import os
import re
import threading
from collections.abc import Collection
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ingest.parse.tables import to_batches
from pgnlake.ingest.provenance.anchors import anchors_among
from pgnlake.store import schemas
from pgnlake.store.conditions import Node, enclosed, nodes_in, one_condition, require_boolean, syntax_tree
from pgnlake.store.duck import connect_bare, connect_with_extension
from pgnlake.store.errors import QueryError
from pgnlake.store.tag_sql import headers_sql

_NEED_MOVES = ("game_id", "notation", "ply_count", "ending", "complete", "source_line")
_COLUMNS = [name for name in schemas.GAMES.names if name not in _NEED_MOVES and not name.startswith(("packed", "tag"))]
_WHITE_SCORE = "(CASE result WHEN '1-0' THEN 1 WHEN '0-1' THEN 0 WHEN '1/2-1/2' THEN 0.5 END)::DOUBLE AS white_score"
# No condition can name these, and so none can see a chunk's other games, or where in the chunk a game stands.
_CHUNK, _ID = (f"{name}_{os.urandom(8).hex()}" for name in ("chunk", "id"))
_TAGS = ["tag_names", "tag_values"]


class Condition:
    """A callable that picks the wanted games of a skimmed chunk.

    Raises QueryError unless `where` is one BOOLEAN expression that needs only the game that it is asked about.
    """

    def __init__(self, where: str, anchors: Collection[int] = ()) -> None:
        self.anchors = anchors
        """The anchors of known sources. A game that is left out still shows that its source overlaps one of them."""
        self._where = where
        self._threads = threading.local()
        term = enclosed(where)
        # Tags cost time to hand over and the extension to load, so they are left out unless `headers` is named.
        self._uses_headers = _is_named("headers", where)
        all_columns = _COLUMNS + _TAGS * self._uses_headers
        derived = _WHITE_SCORE + f", {headers_sql()} AS headers" * self._uses_headers
        hidden = f"EXCLUDE ({', '.join(_TAGS)})" * self._uses_headers
        games = f"(SELECT * {hidden}, {derived} FROM {_CHUNK}) AS games"
        try:
            one_condition(where)
            connection = self._connection_showing(pa.Table.from_batches([], schemas.GAMES).select(all_columns))
            # In a WHERE clause, DuckDB itself refuses windows and aggregates over the games.
            connection.sql(f"SELECT 1 FROM {games} WHERE {term}").fetchall()
            require_boolean(connection, where, games)
            takes_whole_row = any(map(_may_take_whole_row, nodes_in(syntax_tree(connection, f"SELECT {term}"))))
        except (duckdb.Error, QueryError) as error:
            raise QueryError(_explanation(error)) from None
        if takes_whole_row:
            # Slower, but the id is no part of the row.
            self._columns = all_columns
            row = f"(SELECT {', '.join(_COLUMNS)}, {derived}) AS games"
            self._query = f"SELECT {_ID} FROM {_CHUNK} WHERE EXISTS (FROM {row} WHERE {term})"
        else:
            # Each column that DuckDB is handed costs time, for every chunk.
            self._columns = [
                name for name in all_columns if self._uses_headers or name == "result" or _is_named(name, where)
            ]
            # With a bare IN (SELECT ...), DuckDB might hash the chunk and not the list.
            self._query = f"SELECT {_ID} FROM {games} WHERE coalesce({term}, false)"

    def __reduce__(self) -> tuple[Any, ...]:
        return Condition, (self._where, self.anchors)

    def __call__(self, skimmed: native.Batch, source: str) -> tuple[bytes, set[int]]:
        """Return a byte for each game, 1 if it is wanted, and the known anchors that are among the games."""
        wanted = np.zeros(skimmed.games, np.uint8)
        anchors: set[int] = set()
        if batch := to_batches(skimmed, source).get("games"):
            anchors = anchors_among(batch, self.anchors) if self.anchors else anchors
            # A subquery is run as a join, which keeps no order, so the answer is the ids of the games that pass.
            ids = arrow.number_array(np.arange(len(batch), dtype=np.int64))
            games = pa.Table.from_batches([batch]).select(self._columns).append_column(_ID, ids)
            try:
                passed = self._connection_showing(games).sql(self._query).to_arrow_table()
            except duckdb.Error as error:
                raise QueryError(str(error)) from None
            wanted[arrow.table_numbers(passed, _ID)] = 1
        return wanted.tobytes(), anchors

    def _connection_showing(self, games: pa.Table) -> duckdb.DuckDBPyConnection:
        if not hasattr(self._threads, "connection"):
            self._threads.connection = (connect_with_extension if self._uses_headers else connect_bare)(threads=1)
            # Or `FROM games` would find a Python variable of that name.
            self._threads.connection.execute("SET python_enable_replacements = false")
        connection: duckdb.DuckDBPyConnection = self._threads.connection
        # As a stream, it is read without pyarrow's dataset module, which is slow to load and to call.
        connection.register(_CHUNK, arrow.ArrowStream(games))
        return connection


def _is_named(column: str, where: str) -> bool:
    return re.search(rf"(?i)\b{column}\b", where) is not None


def _may_take_whole_row(node: Node) -> bool:
    """Tell whether a node is COLUMNS(...), games.*, #1 or games. A subquery's plain * is of its own tables."""
    if node.get("class") == "STAR":
        return bool(node["columns"] or node["relation_name"])
    is_row = node.get("class") == "COLUMN_REF" and node["column_names"][-1].lower() == "games"
    return is_row or node.get("class") == "POSITIONAL_REFERENCE"


def _explanation(error: Exception) -> str:
    cause = str(error)
    if isinstance(error, duckdb.CatalogException):
        cause = cause.partition("\nDid you mean")[0]  # it might offer the chunk
    return (
        f"{cause}\nAn import's condition sees one game at a time, so it can have no window, aggregate or subquery"
        f" over the games. It may use only what the tags give: {', '.join([*_COLUMNS, 'white_score', 'headers'])}"
    )
