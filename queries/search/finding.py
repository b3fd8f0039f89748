"""The table of games that `find` gives."""

from functools import cache

import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store import schemas

from .candidates import ids_where as ids_where
from .finders import ids_of
from .pipeline import Search

_FEW_GAMES = 64
_COLUMNS = ("white", "white_elo", "black", "black_elo", "result", "date", "event", "eco")


def list_games(search: Search, limit: int | None) -> pa.Table:
    hits = search.hits(limit)
    rows = read_rows(search.snapshot, _COLUMNS, search.game_ids(limit) if hits is None else ids_of(hits))
    plies = pa.nulls(len(rows), pa.int32()) if hits is None else arrow.number_array(hits["ply"])
    return rows.add_column(1, "ply", plies)


def read_rows(snapshot: Snapshot, columns: tuple[str, ...], game_ids: GameIds) -> pa.Table:
    """Return `game_id` and some columns of numbers, dates or text, for games that a search has found."""
    schema, texts = _schema_of(columns)
    if len(game_ids) > _FEW_GAMES:
        batches = list(snapshot.partitions.games(columns, game_ids))
        rows = pa.Table.from_batches(
            [pa.RecordBatch.from_arrays(each.columns, schema=schema) for each in batches], schema
        )
    else:
        # Text is read as dictionaries, since decoding a whole row group's would take longer than reading it.
        batches = list(snapshot.partitions.games(columns, game_ids, texts))
        arrays = [
            arrow.string_array([text.as_py() for batch in batches for text in batch[field.name]])
            if field.name in texts
            else pa.concat_arrays([pa.nulls(0, field.type), *(batch[field.name] for batch in batches)])
            for field in schema
        ]
        rows = pa.Table.from_arrays(arrays, schema=schema)
    if len(rows) != len(game_ids):
        raise snapshot.index_error()
    return rows


@cache
def _schema_of(columns: tuple[str, ...]) -> tuple[pa.Schema, tuple[str, ...]]:
    """Return the schema of the rows, and the names of its text columns."""
    fields = [schemas.GAMES.field(name) for name in ("game_id", *columns)]
    texts = tuple(field.name for field in fields if not pa.types.is_primitive(field.type))
    return pa.schema((field.name, pa.string() if field.name in texts else field.type) for field in fields), texts
