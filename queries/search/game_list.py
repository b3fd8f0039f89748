"""A search's games as rows, in the search's order."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store import schemas
from pgnlake.store.number_sets import distinct, is_rising

from .hits import ids_of
from .pipeline import Search
from .replay.texts import fens_at

_FEW_GAMES = 64
_COLUMNS = ("white", "white_elo", "black", "black_elo", "result", "date", "event", "eco")
_TEXT_COLUMNS = {field.name for field in schemas.GAMES if not pa.types.is_primitive(field.type)}
_SCHEMA = pa.schema(
    (name, pa.string() if name in _TEXT_COLUMNS else schemas.GAMES.field(name).type) for name in ("game_id", *_COLUMNS)
)


def list_games(search: Search, limit: int | None) -> pa.Table:
    plan, hits = search.plan, search.rows(limit)
    rows = game_rows(search.snapshot, ids_of(hits))
    if not plan.has_hits:
        rows = rows.add_column(1, "ply", pa.nulls(len(rows), pa.int32()))
        return rows.append_column("fen", pa.nulls(len(rows), pa.string()))
    rows = rows.add_column(1, "ply", arrow.number_array(hits["ply"]))
    rows = rows.append_column("fen", fens_at(search.snapshot.partitions, hits))
    for field in plan.hit_columns[1:]:
        rows = rows.append_column(field, arrow.number_array(hits[field].astype(np.int32)))
    return rows


def game_rows(snapshot: Snapshot, game_ids: GameIds) -> pa.Table:
    """Return the id and the main tags of these games, which may come in any order, and more than once."""
    if is_rising(game_ids):
        return _read_games(snapshot, game_ids)
    rising = distinct(game_ids)
    return _read_games(snapshot, rising).take(arrow.number_array(rising.searchsorted(game_ids)))


def _read_games(snapshot: Snapshot, game_ids: GameIds) -> pa.Table:
    batches = read_batches(snapshot, _COLUMNS, game_ids)
    if len(game_ids) > _FEW_GAMES:
        batches = [pa.RecordBatch.from_arrays(each.columns, schema=_SCHEMA) for each in batches]
        return pa.Table.from_batches(batches, _SCHEMA)
    columns = [
        arrow.string_array([text.as_py() for batch in batches for text in batch[field.name]])
        if field.type == pa.string()
        else pa.concat_arrays([pa.nulls(0, field.type), *(batch[field.name] for batch in batches)])
        for field in _SCHEMA
    ]
    return pa.Table.from_arrays(columns, schema=_SCHEMA)


def read_batches(snapshot: Snapshot, columns: Sequence[str], game_ids: GameIds) -> list[pa.RecordBatch]:
    """Return `game_id` and some columns of the games that a search has found.

    For a few games, text comes as dictionaries, since decoding a whole row group's would take longer than reading it.
    """
    texts = tuple(name for name in columns if name in _TEXT_COLUMNS) if len(game_ids) <= _FEW_GAMES else ()
    batches = list(snapshot.partitions.games(columns, game_ids, texts))
    if sum(map(len, batches)) != len(game_ids):
        raise snapshot.index_error()
    return batches
