"""Starting DuckDB, in memory, the same way everywhere."""

import tempfile
import uuid
from pathlib import Path

import duckdb

from pgnlake.ext import DUCKDB_EXTENSION

from .forks import after_fork, never_free


def connect_bare(threads: int | None = None, **settings: bool) -> duckdb.DuckDBPyConnection:
    """Open a connection that has none of pgnlake's views or functions."""
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            # The default is to spill into the working folder.
            "temp_directory": str(Path(tempfile.gettempdir(), f"pgnlake-{uuid.uuid4().hex}")),
            **({"threads": threads} if threads else {}),
            **settings,
        }
    )
    after_fork(connection, never_free)
    # Where Python has no script, as under -c, DuckDB would draw its progress bar on standard output.
    connection.execute("SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false")
    return connection


def connect_with_extension(threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """Open a connection that has pgnlake's native functions, and can load no other unsigned extension."""
    connection = connect_bare(threads, allow_unsigned_extensions=True)
    connection.execute(f"{load_extension_sql()}SET allow_unsigned_extensions = false")
    return connection


def load_extension_sql() -> str:
    return f"LOAD {sql_text(DUCKDB_EXTENSION)};\n"


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
