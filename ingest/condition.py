"""An import's SQL condition, decided from a skim of each chunk before any move is replayed."""

import re
import threading
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.duck import connect_bare
from pgnlake.store.errors import QueryError

from .tables import to_batches

_NEED_MOVES = ("game_id", "notation", "ply_count", "ending", "complete", "source_line")
_COLUMNS = [name for name in schemas.GAMES.names if name not in _NEED_MOVES and not name.startswith(("packed", "tag"))]
_QUERY = """SELECT coalesce((
{}
), false)::BOOLEAN::TINYINT FROM (
    SELECT *, (CASE result WHEN '1-0' THEN 1 WHEN '0-1' THEN 0 WHEN '1/2-1/2' THEN 0.5 END)::DOUBLE AS white_score
    FROM skimmed
) AS games"""


class Condition:
    def __init__(self, where: str) -> None:
        self._where = where
        # Each column that DuckDB is handed costs time, for every chunk.
        self._columns = [name for name in _COLUMNS if name == "result" or re.search(rf"(?i)\b{name}\b|\*", where)]
        self._threads = threading.local()
        try:
            self._decide(pa.Table.from_batches([], schemas.GAMES))
        except QueryError as error:
            columns = ", ".join([*_COLUMNS, "white_score"])
            raise QueryError(f"{error}\nAn import's condition may use only what the tags give: {columns}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return Condition, (self._where,)

    def __call__(self, skimmed: native.Batch, source: str) -> bytes:
        games = to_batches(skimmed, source).get("games")
        wanted = self._decide(pa.Table.from_batches([games])) if games else b""
        if len(wanted) != skimmed.games:
            raise QueryError("an import's condition must be true or false for each game alone")
        return wanted

    def _decide(self, games: pa.Table) -> bytes:
        if not hasattr(self._threads, "connection"):
            self._threads.connection = connect_bare(threads=1)
        try:
            # As a stream, it is read without pyarrow's dataset module, which is slow to load and to call.
            self._threads.connection.register("skimmed", arrow.Stream(games.select(self._columns)))
            answers = self._threads.connection.sql(_QUERY.format(self._where)).to_arrow_table()
        except duckdb.Error as error:
            raise QueryError(str(error)) from None
        return arrow.table_numbers(answers.rename_columns(["wanted"]), "wanted").astype(np.uint8).tobytes()
