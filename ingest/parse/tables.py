"""Turning the core's columns into Arrow batches in the stored schemas."""

from collections.abc import Mapping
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
            batches[table] = pa.RecordBatch.from_arrays([columns[name] for name in schema.names], schema=schema)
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
