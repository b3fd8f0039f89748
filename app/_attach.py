"""A database in the user's own DuckDB."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from ._arguments import PathName
from ._database import Database

if TYPE_CHECKING:
    import duckdb

    from pgnlake.queries.snapshot import Snapshot


def attach(connection: duckdb.DuckDBPyConnection, db: PathName | Database, schema: str | None = None) -> None:
    """Give a DuckDB connection the views and functions of a database's latest commit.

    With a `schema`, the views are called `schema.games` and so on, and several databases can be attached at once. Call
    it again to see a later commit. Raises UsageError unless the connection allows unsigned extensions.
    """
    from pgnlake.queries import attach

    with _latest_commit(db) as snapshot:
        attach.attach(connection, snapshot, schema)


def attach_sql(db: PathName | Database, schema: str | None = None) -> str:
    """Return the SQL that does what `attach` does, for any DuckDB client on this machine."""
    from pgnlake.queries import attach

    with _latest_commit(db) as snapshot:
        return attach.attach_sql(snapshot, schema)


@contextmanager
def _latest_commit(db: PathName | Database) -> Iterator[Snapshot]:
    with nullcontext(db) if isinstance(db, Database) else Database(db) as database, database._snapshot() as snapshot:
        yield snapshot
