"""The table of games that `find` gives."""

import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.partitions import Partitions
from pgnlake.store import schemas

from .candidates import ids_where as ids_where
from .finders import ids_of
from .pipeline import Search

_FEW_GAMES = 64

_COLUMNS = ["white", "white_elo", "black", "black_elo", "result", "date", "event", "eco"]
_SCHEMA = pa.schema(
    (field.name, field.type if pa.types.is_primitive(field.type) else pa.string())
    for field in map(schemas.GAMES.field, ["game_id", *_COLUMNS])
)
_TEXT_COLUMNS = tuple(field.name for field in _SCHEMA if field.type == pa.string())


def list_games(search: Search, limit: int | None) -> pa.Table:
    hits = search.hits(limit)
    game_ids = search.game_ids(limit) if hits is None else ids_of(hits)
    read = _read_many if len(game_ids) > _FEW_GAMES else _read_few
    rows = read(search.snapshot.partitions, game_ids)
    if len(rows) != len(game_ids):
        raise search.snapshot.index_error()
    return rows.add_column(
        1, "ply", pa.nulls(len(rows), pa.int32()) if hits is None else arrow.number_array(hits["ply"])
    )


def _read_many(partitions: Partitions, game_ids: GameIds) -> pa.Table:
    batches = partitions.games(_COLUMNS, game_ids)
    return pa.Table.from_batches(
        [pa.RecordBatch.from_arrays(each.columns, schema=_SCHEMA) for each in batches], _SCHEMA
    )


def _read_few(partitions: Partitions, game_ids: GameIds) -> pa.Table:
    """Read text as dictionaries, since decoding a whole row group's would take longer than reading it."""
    batches = list(partitions.games(_COLUMNS, game_ids, _TEXT_COLUMNS))
    columns = [
        arrow.string_array([text.as_py() for batch in batches for text in batch[field.name]])
        if field.name in _TEXT_COLUMNS
        else pa.concat_arrays([pa.nulls(0, field.type), *(batch[field.name] for batch in batches)])
        for field in _SCHEMA
    ]
    return pa.Table.from_arrays(columns, schema=_SCHEMA)
