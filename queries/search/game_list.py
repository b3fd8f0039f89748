"""The table of games that `find` gives."""

from collections.abc import Sequence

import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store import schemas

from .finders import ids_of
from .pipeline import Search

_FEW_GAMES = 64
_COLUMNS = ("white", "white_elo", "black", "black_elo", "result", "date", "event", "eco")
_TEXT_COLUMNS = {field.name for field in schemas.GAMES if not pa.types.is_primitive(field.type)}
_SCHEMA = pa.schema(
    (name, pa.string() if name in _TEXT_COLUMNS else schemas.GAMES.field(name).type) for name in ("game_id", *_COLUMNS)
)


def list_games(search: Search, limit: int | None) -> pa.Table:
    hits = search.hits(limit)
    game_ids = search.game_ids(limit) if hits is None else ids_of(hits)
    batches = read_batches(search.snapshot, _COLUMNS, game_ids)
    if len(game_ids) > _FEW_GAMES:
        rows = pa.Table.from_batches(
            [pa.RecordBatch.from_arrays(each.columns, schema=_SCHEMA) for each in batches], _SCHEMA
        )
    else:
        columns = [
            arrow.string_array([text.as_py() for batch in batches for text in batch[field.name]])
            if field.type == pa.string()
            else pa.concat_arrays([pa.nulls(0, field.type), *(batch[field.name] for batch in batches)])
            for field in _SCHEMA
        ]
        rows = pa.Table.from_arrays(columns, schema=_SCHEMA)
    plies = pa.nulls(len(rows), pa.int32()) if hits is None else arrow.number_array(hits["ply"])
    return rows.add_column(1, "ply", plies)


def read_batches(snapshot: Snapshot, columns: Sequence[str], game_ids: GameIds) -> list[pa.RecordBatch]:
    """Return `game_id` and some columns of the games that a search has found.

    For a few games, text comes as dictionaries, since decoding a whole row group's would take longer than reading it.
    """
    texts = tuple(name for name in columns if name in _TEXT_COLUMNS) if len(game_ids) <= _FEW_GAMES else ()
    batches = list(snapshot.partitions.games(columns, game_ids, texts))
    if sum(map(len, batches)) != len(game_ids):
        raise snapshot.index_error()
    return batches
