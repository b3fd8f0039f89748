"""Running users' SQL."""

import re
from collections.abc import Iterator
from contextlib import ExitStack

import duckdb
import pyarrow as pa

from pgnlake.store.errors import QueryError

from .views import query_errors

_BATCH_ROWS = 1 << 16


def fetch(connection: duckdb.DuckDBPyConnection, query: str, parameters: object = None) -> pa.Table:
    with query_errors():
        rows = _run(connection, query, parameters)
        return pa.table({}) if rows is None else rows.to_arrow_table()


def stream(
    connection: duckdb.DuckDBPyConnection, query: str, parameters: object, held: ExitStack
) -> pa.RecordBatchReader:
    """`held` is let go when the rows end, or when the reader is dropped."""
    # A connection has one result at a time, so a stream gets its own.
    with query_errors():
        cursor = connection.cursor()
        rows = _run(cursor, query, parameters)
        reader = pa.table({}).to_reader() if rows is None else rows.to_arrow_reader(_BATCH_ROWS)

    def batches() -> Iterator[pa.RecordBatch]:
        with release, cursor, query_errors():
            yield from reader

    release = held.pop_all()
    return pa.RecordBatchReader.from_batches(reader.schema, batches())


def _run(connection: duckdb.DuckDBPyConnection, query: str, parameters: object) -> duckdb.DuckDBPyRelation | None:
    """None for a statement, such as COPY, that gives no rows."""
    if re.search("[\ud800-\udfff]", query):
        raise QueryError("the query is not UTF-8 text")
    if not connection.extract_statements(query):
        raise QueryError("the query is empty")
    return connection.sql(query, params=parameters)
