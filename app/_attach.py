"""A database in the user's own DuckDB."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ._arguments import PathName

if TYPE_CHECKING:
    import duckdb


def attach(connection: duckdb.DuckDBPyConnection, db: PathName, schema: str | None = None) -> None:
    """Give a DuckDB connection the views and functions of a database's latest commit.

    With a `schema`, the views are called `schema.games` and so on, and several databases can be attached at once. Call
    it again to see a later commit. Raises UsageError unless the connection allows unsigned extensions.
    """
    from pgnlake.queries import attach
    from pgnlake.queries.snapshot import DatabaseReader

    with closing(DatabaseReader(Path(db).expanduser())) as reader, reader.snapshot() as snapshot:
        attach.attach(connection, snapshot, schema)


def attach_sql(db: PathName, schema: str | None = None) -> str:
    """Return the SQL that does what `attach` does, for any DuckDB client on this machine."""
    from pgnlake.queries import attach
    from pgnlake.queries.snapshot import DatabaseReader

    with closing(DatabaseReader(Path(db).expanduser())) as reader, reader.snapshot() as snapshot:
        return attach.attach_sql(snapshot, schema)
