"""Running SQL, for a whole table or for a stream of batches."""

import os
import re
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from types import FrameType

import duckdb
import pyarrow as pa

from pgnlake.ext.arrow import ArrowStream
from pgnlake.store.errors import QueryError
from pgnlake.store.forks import after_fork, never_free

from .views import query_errors

_BATCH_ROWS = 1 << 16


def fetch(connection: duckdb.DuckDBPyConnection, query: str, parameters: object = None) -> pa.Table:
    with query_errors(), _interruptible(connection):
        rows = _run(connection, query, parameters)
        return pa.table({}) if rows is None else rows.to_arrow_table()


def fetch_with(
    connection: duckdb.DuckDBPyConnection, query: str, tables: Mapping[str, pa.Table], parameters: object = None
) -> pa.Table:
    """Run a query that also reads these tables, by their names."""
    try:
        for name, table in tables.items():
            connection.register(name, ArrowStream(table))
        return fetch(connection, query, parameters)
    finally:
        for name in tables:
            connection.unregister(name)


def stream(
    connection: duckdb.DuckDBPyConnection, query: str, parameters: object, held: ExitStack
) -> pa.RecordBatchReader:
    """Return a reader of the rows. It takes over `held`, and closes that when the rows end or it is dropped."""
    # A connection has one result at a time, so a stream gets its own.
    with query_errors(), _interruptible(cursor := connection.cursor()):
        rows = _run(cursor, query, parameters)
        reader = pa.table({}).to_reader() if rows is None else rows.to_arrow_reader(_BATCH_ROWS)

    def next_batch() -> pa.RecordBatch | None:
        with _interruptible(cursor):
            return next(reader, None)

    def batches() -> Iterator[pa.RecordBatch]:
        with release, cursor, query_errors():
            while (batch := next_batch()) is not None:
                yield batch

    release = held.pop_all()
    source = batches()
    after_fork(source, never_free)
    return pa.RecordBatchReader.from_batches(reader.schema, _refuse_after_fork(os.getpid(), source))


@contextmanager
def _interruptible(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Make Ctrl-C stop the connection's query. By itself, DuckDB first waits for its threads to finish their tasks."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def on_press(number: int, frame: FrameType | None) -> None:
        try:
            usual(number, frame)
        except BaseException:
            connection.interrupt()
            raise

    signal.signal(signal.SIGINT, on_press)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _refuse_after_fork(process: int, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    while os.getpid() == process:
        if (batch := next(batches, None)) is None:
            return
        yield batch
    raise QueryError("this stream was begun before a fork, and only the parent can read it; begin another")


def _run(connection: duckdb.DuckDBPyConnection, query: str, parameters: object) -> duckdb.DuckDBPyRelation | None:
    """Return None for a statement that gives no rows, such as COPY."""
    if re.search("[\ud800-\udfff]", query):
        raise QueryError("the query is not UTF-8 text")
    if not connection.extract_statements(query):
        raise QueryError("the query is empty")
    return connection.sql(query, params=parameters)
