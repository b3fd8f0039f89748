"""Starting DuckDB, in memory, the same way everywhere."""

import tempfile
import uuid
from pathlib import Path

import duckdb

from .forks import after_fork, never_free


def connect_bare(threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """Open a connection that has none of pgnlake's views or functions."""
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            # The default is to spill into the working folder.
            "temp_directory": str(Path(tempfile.gettempdir(), f"pgnlake-{uuid.uuid4().hex}")),
            **({"threads": threads} if threads else {}),
        }
    )
    after_fork(connection, never_free)
    connection.execute("SET GLOBAL TimeZone = 'UTC'")
    return connection
