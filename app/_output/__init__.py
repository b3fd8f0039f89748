"""Checking, opening and writing the files that results go to. The command line uses it; it is not exported.

`--help` imports it, so whatever is slow to load is imported when it is used.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from pgnlake.queries.output.files import descriptor_named_by as descriptor_named_by
from pgnlake.queries.output.files import output_file as output_file
from pgnlake.queries.output.formats import format_for as format_for
from pgnlake.store.conditions import Where

if TYPE_CHECKING:
    import pyarrow as pa


def check_destination(path: Path, folder: Path, where: Where) -> None:
    """Raise OutputError if `path` belongs to the database in `folder`, is a source of it, or is read by `where`."""
    from pgnlake.queries.output import guard

    guard.refuse_database_file(path, folder)
    guard.refuse_file_read_by_conditions(path, where)


def check_query_destination(path: Path, query: str, parameters: Mapping[str, str], descriptor: int | None) -> None:
    """Raise OutputError if the query reads `path`, or was itself read from there through `descriptor`."""
    from pgnlake.queries.output import guard

    if descriptor is not None:
        guard.refuse_query_file(path, descriptor)
    guard.refuse_file_read_by(path, query, parameters)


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
