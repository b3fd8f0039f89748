"""Games that repeat other games."""

from collections.abc import Callable
from pathlib import Path

import duckdb
import pyarrow as pa

from pgnlake.ext.arrow import GameIds, table_numbers
from pgnlake.store.manifest import Manifest, StoredFile

from .results import fetch
from .views import connect, show_files, sql_file


def list_duplicates(connection: duckdb.DuckDBPyConnection) -> pa.Table:
    connection.execute(sql_file("likeness"))
    return fetch(connection, sql_file("duplicates"))


def duplicate_ids(manifest: Manifest, locate: Callable[[StoredFile], Path]) -> GameIds:
    """For a manifest that has not been committed."""
    with connect() as connection:
        show_files(connection, manifest, locate)
        return table_numbers(list_duplicates(connection), "game_id")
