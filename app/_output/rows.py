"""Rows as CSV, JSON lines, Parquet or the cells of a table. DuckDB turns values into text, a batch at a time.

Its COPY would need a path, where these write to any stream, such as a compressor or a terminal's filter.
"""

from collections.abc import Iterable
from itertools import chain, count
from typing import BinaryIO

import duckdb
import pyarrow as pa

from pgnlake.ext.arrow import joined_bytes, string_array
from pgnlake.queries.results import fetch, fetch_with
from pgnlake.store.duck import connect_bare
from pgnlake.store.errors import OutputError

# What a spreadsheet takes for a formula. A signed number, such as a rating change of +7, is safe as it is.
_FORMULA = r"\s*[=+\-@].*|[\t\r].*"
_NUMBER = r"[+\-]\d+(\.\d+)?"


def write_rows(file: BinaryIO, format_: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch], raw: bool) -> None:
    """Write `csv`, `jsonl` or `parquet`. Unless `raw`, CSV has ' before text that a spreadsheet would evaluate."""
    if format_ == "csv":
        _write_csv(file, schema, batches, raw=raw)
    else:
        (_write_jsonl if format_ == "jsonl" else _write_parquet)(file, schema, batches)


def _write_csv(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch], *, raw: bool) -> None:
    fields = (_csv_field(f"c{index}", arrow_type, raw) for index, arrow_type in enumerate(schema.types))
    line = "concat(" + ", ',', ".join(fields) + ", chr(10))"
    with connect_bare() as connection:
        names = _select(connection, pa.table({"name": string_array(schema.names)}), _csv_field("c0", pa.string(), raw))
        file.write(",".join(map(str, names.column(0).to_pylist())).encode() + b"\n")
        for batch in batches:
            _write_lines(file, _select(connection, pa.Table.from_batches([batch]), line))


def _write_jsonl(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    """Write an object on each line. Infinity and NaN, which JSON lacks, become null."""
    fields = []
    for index, (name, arrow_type) in enumerate(zip(_distinct_names(schema.names), schema.types, strict=True)):
        value = f"CASE WHEN isfinite(c{index}) THEN c{index} END" if pa.types.is_floating(arrow_type) else f"c{index}"
        key = name.replace("'", "''")
        fields.append(f"'{key}', {value}")
    line = f"json_object({', '.join(fields)})::VARCHAR || chr(10)"
    with connect_bare() as connection:
        for batch in batches:
            _write_lines(file, _select(connection, pa.Table.from_batches([batch]), line))


def _write_parquet(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    import pyarrow.parquet as pq  # slow to load, and the other formats do without

    names = _distinct_names(schema.names)
    try:
        writer = pq.ParquetWriter(file, schema.empty_table().rename_columns(names).schema, compression="zstd")
    except pa.ArrowNotImplementedError as error:
        raise OutputError(f"a column has a type that Parquet lacks, so cast it: {error}") from None
    with writer:
        for batch in batches:
            writer.write_batch(batch.rename_columns(names))


def cast_to_text(rows: pa.Table) -> pa.Table:
    """Return each value as DuckDB would print it, but a blob as its size."""
    texts = (
        f"'(' || octet_length(c{index}) || ' bytes)'" if pa.types.is_binary(arrow_type) else f"c{index}::VARCHAR"
        for index, arrow_type in enumerate(rows.schema.types)
    )
    with connect_bare() as connection:
        return _select(connection, rows, ", ".join(texts))


def evaluate(rows: pa.Table, expressions: str) -> pa.Table:
    """Return the values of our own SQL expressions, which may use `percent` and the columns' names."""
    with connect_bare() as connection:
        connection.execute("CREATE MACRO percent(share) AS printf('%5.1f%%', 100 * share)")
        return fetch_with(connection, f"SELECT {expressions} FROM _rows", {"_rows": rows})


def _select(connection: duckdb.DuckDBPyConnection, rows: pa.Table, expressions: str) -> pa.Table:
    """Evaluate expressions that call the columns c0, c1 and so on, since their own names may not be safe in SQL."""
    connection.register("_rows", rows.rename_columns([f"c{index}" for index in range(rows.num_columns)]))
    return fetch(connection, f"SELECT {expressions} FROM _rows")


def _distinct_names(names: list[str]) -> list[str]:
    """Add _1, _2 and so on to a name that comes again, as DuckDB does."""
    taken: list[str] = []
    for name in names:
        taken.append(next(each for each in chain([name], (f"{name}_{n}" for n in count(1))) if each not in taken))
    return taken


def _csv_field(column: str, arrow_type: pa.DataType, raw: bool) -> str:
    text = f"{column}::VARCHAR"
    if pa.types.is_primitive(arrow_type) or pa.types.is_decimal(arrow_type):
        return text
    if not raw:
        is_formula = f"regexp_full_match({text}, '{_FORMULA}', 's') AND NOT regexp_full_match({text}, '{_NUMBER}')"
        text = f"CASE WHEN ({text} < 'A' AND {is_formula}) THEN '''' || {text} ELSE {text} END"
    # Empty text is quoted to tell it from NULL. Semicolons and tabs are quoted since some spreadsheets split at them.
    needs_quotes = f"""{column}::VARCHAR = '' OR regexp_matches({column}::VARCHAR, '[",;\\t\\r\\n]')"""
    return f"""CASE WHEN {needs_quotes} THEN '"' || replace({text}, '"', '""') || '"' ELSE {text} END"""


def _write_lines(file: BinaryIO, lines: pa.Table) -> None:
    for chunk in lines.column(0).chunks:
        file.write(joined_bytes(chunk))
