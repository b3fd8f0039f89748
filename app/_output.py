"""Checking, opening and writing the files that results go to. The command line uses it; it is not exported."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from pgnlake.queries.output.files import descriptor_named_by as descriptor_named_by
from pgnlake.queries.output.files import output_file as output_file
from pgnlake.queries.output.formats import format_for as format_for
from pgnlake.queries.output.guard import refuse_database_file, refuse_file_read_by_conditions
from pgnlake.queries.output.guard import refuse_file_read_by as refuse_file_read_by
from pgnlake.queries.output.guard import refuse_query_file as refuse_query_file
from pgnlake.store.conditions import Where
from pgnlake.store.manifest import read_manifest

if TYPE_CHECKING:
    import pyarrow as pa


def check_destination(path: Path, folder: Path, where: Where) -> None:
    """Raise OutputError if `path` belongs to the database in `folder`, is a source of it, or is read by `where`."""
    refuse_database_file(path, folder, read_manifest(folder))
    refuse_file_read_by_conditions(path, where)


def write_rows(
    file: BinaryIO, format_: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch], *, raw: bool
) -> None:
    """Write `csv`, `jsonl` or `parquet`. Unless `raw`, CSV has ' before text that a spreadsheet would evaluate."""
    from pgnlake.queries.output import rows

    if format_ == "csv":
        rows.write_csv(file, schema, batches, raw=raw)
    else:
        (rows.write_jsonl if format_ == "jsonl" else rows.write_parquet)(file, schema, batches)


def cast_to_text(table: pa.Table) -> pa.Table:
    from pgnlake.queries.output import rows

    return rows.cast_to_text(table)
