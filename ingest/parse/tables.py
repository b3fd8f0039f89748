"""Turning the core's columns into Arrow batches in the stored schemas."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ingest.sources.streams import DamageKind
from pgnlake.store import schemas

from .chunk_parser import SourceEnd

Batches: TypeAlias = dict[str, pa.RecordBatch]
"""By table, for each table that has rows."""


def to_batches(batch: native.Batch, source: str) -> Batches:
    """Wrap a parsed batch as Arrow batches. They take over its memory, so no data is copied."""
    batches = {}
    for table, raw in batch.export().items():
        schema = schemas.READ_TABLES[table]
        if count := raw["game_id"][0]:
            columns = arrow.to_arrays(raw, schema)
            if "source" in schema.names:
                same = arrow.number_array(np.zeros(count, np.int32))
                columns["source"] = pa.DictionaryArray.from_arrays(same, arrow.text_array(source), safe=False)
            batches[table] = _record_batch(columns, schema)
    return batches


def source_names(tables: Mapping[str, pa.Table]) -> list[str]:
    """List the values of the tables' `source` columns, sorted."""
    names: set[str] = set()
    chunks: list[Any] = [
        chunk for name in ("games", "problems") if name in tables for chunk in tables[name]["source"].chunks
    ]
    for chunk in filter(len, chunks):
        labels = chunk.dictionary.to_pylist()
        names.update(
            labels if len(labels) == 1 else (labels[code] for code in np.unique(arrow.raw_values(chunk.indices)))
        )
    return sorted(names)


def damage_as_problem(end: SourceEnd) -> Batches:
    """Return a source's damage as a row of `problems`, to show that the database has only a part of it."""
    if end.damage is None or not end.has_games:
        return {}
    problem = {
        "source": end.record.name,
        "source_line": end.record.read_to.lines + 1,
        "source_column": end.record.read_to.column + 1,
        "severity": "error",
        "code": "truncated" if end.damage.kind is DamageKind.CUT else "unreadable",
        "token": "",
        "message": end.damage.message,
    }
    return {"problems": pa.RecordBatch.from_pylist([problem], schemas.PROBLEMS)}


def replay_moves(games: pa.RecordBatch, *, trusted: bool) -> pa.RecordBatch:
    """Return the games' rows of the moves table."""
    readings = games["packed_readings"]
    packed_moves = arrow.borrow_strings(games["packed_moves"])
    empty = {field.name: field.type for field in schemas.READINGS if readings.null_count == len(readings)}
    if native.are_orthodox(packed_moves):
        empty["variant_fen_before"] = schemas.TEXT
    wanted = [name for name in schemas.MOVES.names if name not in empty]
    sizes, raw = native.replay(packed_moves, arrow.borrow_strings(readings), wanted, trusted=trusted)
    ids = np.repeat(arrow.borrow_numbers(games["game_id"]), arrow.borrow_numbers(arrow.to_array(sizes, pa.int64())))
    columns = arrow.to_arrays(raw, schemas.MOVES) | {"game_id": arrow.number_array(ids)}
    columns |= {name: _nulls(kind, len(ids).bit_length())[: len(ids)] for name, kind in empty.items()}
    return _record_batch(columns, schemas.MOVES)


@lru_cache(maxsize=8)
def _nulls(kind: Any, size_bits: int) -> arrow.Array:
    """Return an array of nulls. It is cached, since even nulls have values that must be zeroed."""
    nulls: arrow.Array = pa.nulls(1 << size_bits, kind)
    return nulls


def split_by_plies(games: pa.Table, max_plies: int) -> Iterator[pa.Table]:
    """Yield slices of about equal size, with at most about `max_plies` in each."""
    totals = np.cumsum(arrow.table_numbers(games, "ply_count"))
    parts = max(1, -(-int(totals[-1]) // max_plies))
    start = 0
    for end in [*np.searchsorted(totals, totals[-1] * np.arange(1, parts) // parts).tolist(), len(games)]:
        if end > start:
            yield games.slice(start, end - start)
            start = end


def _record_batch(columns: dict[str, arrow.Array], schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays([columns[name] for name in schema.names], schema=schema)
