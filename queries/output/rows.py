"""Rows as CSV, JSON lines or Parquet. DuckDB turns values into text, so no row passes through Python."""

from collections.abc import Iterable
from itertools import chain, count
from typing import BinaryIO

import duckdb
import pyarrow as pa

from pgnlake.ext.arrow import joined_bytes, string_array
from pgnlake.queries.results import fetch
from pgnlake.store.duck import connect_bare
from pgnlake.store.errors import OutputError

# What a spreadsheet takes for a formula. A signed number, such as a rating change of +7, is safe as it is.
_FORMULA = r"\s*[=+\-@].*|[\t\r].*"
_NUMBER = r"[+\-]\d+(\.\d+)?"


def select(connection: duckdb.DuckDBPyConnection, rows: pa.Table, expressions: str) -> pa.Table:
    connection.register("_rows", rows)
    return fetch(connection, f"SELECT {expressions} FROM _rows")


def numbered(rows: pa.Table) -> pa.Table:
    """With columns c0, c1 and so on, whose names are safe to put in SQL."""
    return rows.rename_columns([f"c{index}" for index in range(rows.num_columns)])


def write_csv(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch], *, raw: bool) -> None:
    header = pa.Table.from_arrays([string_array([name]) for name in schema.names], schema.names)
    with connect_bare() as connection:
        _write_csv_rows(file, connection, header, raw)
        for batch in batches:
            _write_csv_rows(file, connection, pa.Table.from_batches([batch]), raw)


def write_jsonl(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    """JSON has no infinity or NaN, so they are null."""
    fields = []
    for index, (name, arrow_type) in enumerate(zip(_distinct(schema.names), schema.types, strict=True)):
        value = f"CASE WHEN isfinite(c{index}) THEN c{index} END" if pa.types.is_floating(arrow_type) else f"c{index}"
        key = name.replace("'", "''")
        fields.append(f"'{key}', {value}")
    line = f"json_object({', '.join(fields)})::VARCHAR || chr(10)"
    with connect_bare() as connection:
        for batch in batches:
            _write_lines(file, select(connection, numbered(pa.Table.from_batches([batch])), line))


def write_parquet(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    import pyarrow.parquet as pq

    names = _distinct(schema.names)
    try:
        writer = pq.ParquetWriter(file, schema.empty_table().rename_columns(names).schema, compression="zstd")
    except pa.ArrowNotImplementedError as error:
        raise OutputError(f"a column has a type that Parquet lacks, so cast it: {error}") from None
    with writer:
        for batch in batches:
            writer.write_batch(batch.rename_columns(names))


def _distinct(names: list[str]) -> list[str]:
    """A name that comes again gets _1, _2 and so on, as in DuckDB."""
    taken: list[str] = []
    for name in names:
        taken.append(next(each for each in chain([name], (f"{name}_{n}" for n in count(1))) if each not in taken))
    return taken


def _write_csv_rows(file: BinaryIO, connection: duckdb.DuckDBPyConnection, rows: pa.Table, raw: bool) -> None:
    rows = numbered(rows)
    fields = ", ',', ".join(_csv_field(field.name, field.type, raw) for field in rows.schema)
    _write_lines(file, select(connection, rows, f"concat({fields}, chr(10))"))


def _csv_field(column: str, arrow_type: pa.DataType, raw: bool) -> str:
    text = f"{column}::VARCHAR"
    if pa.types.is_primitive(arrow_type) or pa.types.is_decimal(arrow_type):
        return text
    if not raw:
        is_formula = f"regexp_full_match({text}, '{_FORMULA}', 's') AND NOT regexp_full_match({text}, '{_NUMBER}')"
        text = f"CASE WHEN ({text} < 'A' AND {is_formula}) THEN '''' || {text} ELSE {text} END"
    # Empty text is quoted to tell it from NULL; ; and tabs, because some spreadsheets split at them.
    needs_quotes = f"""{column}::VARCHAR = '' OR regexp_matches({column}::VARCHAR, '[",;\\t\\r\\n]')"""
    return f"""CASE WHEN {needs_quotes} THEN '"' || replace({text}, '"', '""') || '"' ELSE {text} END"""


def _write_lines(file: BinaryIO, lines: pa.Table) -> None:
    for chunk in lines.column(0).chunks:
        file.write(joined_bytes(chunk))
