"""Running users' SQL."""

from collections.abc import Iterator

import duckdb
import pyarrow as pa

from pgnlake.store.errors import QueryError

from .views import query_errors

_BATCH_ROWS = 1 << 16


def fetch(connection: duckdb.DuckDBPyConnection, query: str, parameters: object) -> pa.Table:
    with query_errors():
        return _execute(connection, query, parameters).to_arrow_table()


def stream(connection: duckdb.DuckDBPyConnection, query: str, parameters: object) -> pa.RecordBatchReader:
    # A connection has one result at a time, so a stream gets its own.
    with query_errors():
        cursor = connection.cursor()
        reader = _execute(cursor, query, parameters).to_arrow_reader(_BATCH_ROWS)

    def batches() -> Iterator[pa.RecordBatch]:
        with cursor, query_errors():
            yield from reader

    return pa.RecordBatchReader.from_batches(reader.schema, batches())


def _execute(connection: duckdb.DuckDBPyConnection, query: str, parameters: object) -> duckdb.DuckDBPyConnection:
    if not connection.extract_statements(query):
        raise QueryError("the query is empty")
    return connection.execute(query, parameters)
