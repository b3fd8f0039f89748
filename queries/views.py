"""pgnlake's own DuckDB connections, with the views over a database's files or over batches in memory."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext.arrow import ArrowStream, number_array
from pgnlake.store.commit.held_folders import with_real_paths
from pgnlake.store.duck import connect_bare, connect_with_extension
from pgnlake.store.errors import DatabaseError, QueryError
from pgnlake.store.manifest import Manifest

from . import view_sql
from .view_sql import Locate, sql_file

OWN_DB = "memory"
"""DuckDB's name for the database of a connection that has no file."""

# What DuckDB puts before a message of ours.
_PREFIX = re.compile(r"\A(.*executing the UDF: \w*Error|Invalid Input Error(?=: (bad |the blob))): ", re.DOTALL)
# Ctrl-C comes back as one of these, by where it lands.
_INTERRUPTION = re.compile(r"Query interrupted|.*(executing the UDF|registered as .* failed): KeyboardInterrupt")


def connect(threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """Return a connection with `view_sql.VIEWS`, which have no rows until `show_files` or `show_batches` is called."""
    connection = connect_with_extension(threads)
    connection.execute(
        view_sql.stored_views(OWN_DB, {}, is_compact=True)
        + sql_file("players/people_as_spellings").format(db=OWN_DB)
        + view_sql.game_views(OWN_DB)
    )
    return connection


def show_files(connection: duckdb.DuckDBPyConnection, manifest: Manifest, locate: Locate) -> None:
    with file_errors():
        connection.execute(view_sql.commit_views(OWN_DB, manifest, locate))


def keep_only(connection: duckdb.DuckDBPyConnection, hits: NDArray[np.void], *, has_plies: bool) -> None:
    """Narrow a connection's views to the games of a search's hits, for good. Who is who still goes by all games."""
    fields = ("game_id", "ply", "variation")
    rows = pa.table({field: number_array(hits[field].astype(np.int64)) for field in fields})
    connection.register("_hits", ArrowStream(rows))
    with file_errors():
        connection.execute(view_sql.narrowed_views(OWN_DB, "_hits", has_plies=has_plies))
    connection.unregister("_hits")


@contextmanager
def stored_games(paths: Sequence[Path | str]) -> Iterator[duckdb.DuckDBPyConnection]:
    """Yield a separate connection with only the view `_stored.games`, which a SQL function may use while it runs."""
    rows = view_sql.table_rows("games", view_sql.parquet_scan("games", paths) if paths else None)
    with connect_bare() as connection:
        with file_errors():
            connection.execute(f"CREATE SCHEMA _stored; CREATE VIEW _stored.games AS {rows}")
        yield connection


def show_batches(connection: duckdb.DuckDBPyConnection, batches: Mapping[str, pa.RecordBatch]) -> None:
    for table, batch in batches.items():
        connection.register(f"_{table}_batch", pa.Table.from_batches([batch]))
    scans = {table: f"_{table}_batch" for table in batches}
    connection.execute(view_sql.stored_views(OWN_DB, scans, is_compact=True))


@contextmanager
def query_errors() -> Iterator[None]:
    """Raise DuckDB's errors as ours. While a result streams, they come as pyarrow's."""
    try:
        yield
    except (duckdb.Error, pa.ArrowException, OSError, RuntimeError) as error:
        if isinstance(error, duckdb.InterruptException) or _INTERRUPTION.match(str(error)):
            raise KeyboardInterrupt from None
        raise QueryError(with_real_paths(_PREFIX.sub("", str(error)).strip())) from None


@contextmanager
def file_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        cause = with_real_paths(str(error))
        raise DatabaseError(f"a file is missing or damaged, so run pgnlake verify: {cause}") from None
