"""Giving the views and functions to a DuckDB that is not pgnlake's own.

They go into a database in memory, which is attached under the schema's name. So nothing of the user's is replaced, and
their file is left with no view that would fail without the extension.
"""

import re
import threading
import weakref
from contextlib import suppress
from pathlib import Path

import duckdb

from pgnlake.store.duck import load_extension_sql, sql_name, sql_text
from pgnlake.store.errors import UsageError

from . import view_sql, views
from .functions import function_macros
from .players.functions import people_by_function, people_by_table
from .snapshot import Snapshot

DEFAULT_SCHEMA = "pgnlake"

_RESERVED = ("main", "memory", "system", "temp", "information_schema", "pg_catalog", "_stored")

# The user's own tables stay first, so no name of theirs changes its meaning.
_EXTEND_SEARCH_PATH = f"""SET search_path = concat(
    coalesce(nullif(current_setting('search_path'), ''), '"' || replace(current_database(), '"', '""') || '".main'),
    if(contains(',' || current_setting('search_path') || ',', ',{DEFAULT_SCHEMA}.main,'), '', ',{DEFAULT_SCHEMA}.main')
);
"""

# It fails before anything is written, if the name is that of a database or schema which pgnlake did not make.
_REQUIRE_FREE_NAME = """SET VARIABLE _pgnlake = (
    SELECT error('the connection has a database or schema of its own called ' || {name} || '; use another name')
    FROM duckdb_schemas() WHERE lower({name}) IN (lower(database_name), lower(schema_name))
    HAVING count(*) > 0 AND NOT bool_or(schema_name = '_stored')
);
RESET VARIABLE _pgnlake;
"""

# The functions about people need a commit for as long as a connection shows it. The one that was passed in may have
# been a cursor, so the last commit that was attached of each database is kept as well.
_shown: weakref.WeakKeyDictionary[duckdb.DuckDBPyConnection, dict[str, Snapshot]] = weakref.WeakKeyDictionary()
_last_attached: dict[Path, Snapshot] = {}
_lock = threading.Lock()


def attach_sql(snapshot: Snapshot, schema: str | None) -> str:
    """Return a script that does the same as `attach` in any client."""
    name = _checked_name(schema)
    return (
        "-- Run this where unsigned extensions are allowed, as in: duckdb -unsigned -init FILE\n"
        + _require_free_names_sql(name)
        + load_extension_sql()
        + _databases_sql(name)
        + _views_sql(snapshot, name, people_by_table(sql_name(name), snapshot.people))
        + _EXTEND_SEARCH_PATH
    )


def attach(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot, schema: str | None) -> None:
    name = _checked_name(schema)
    # A cursor has its own search path, so it works even if the user has detached the schema.
    with _lock, views.query_errors(), connection.cursor() as cursor:
        _require_no_transaction(connection)
        try:
            cursor.execute(_require_free_names_sql(name))
        except duckdb.InvalidInputException as error:
            raise UsageError(str(error).partition(": ")[2]) from None
        _load_extension(cursor)
        cursor.execute(_databases_sql(name))
        last = _last_attached.get(snapshot.folder)
        snapshot = last if last and last.stamp == snapshot.stamp else snapshot
        people = people_by_function(cursor, sql_name(name), snapshot)
        with views.file_errors():
            cursor.execute(_views_sql(snapshot, name, people))
        _shown.setdefault(connection, {})[name.lower()] = _last_attached[snapshot.folder] = snapshot
        connection.execute(_EXTEND_SEARCH_PATH)


def _require_no_transaction(connection: duckdb.DuckDBPyConnection) -> None:
    """One that is open would not see the new functions."""
    with suppress(duckdb.CatalogException, duckdb.BinderException):  # the search path has a detached database
        first, second = (connection.execute("SELECT txid_current()").fetchall() for _ in range(2))
        if first == second:
            raise UsageError("the connection is in a transaction; attach before it begins, or after it ends")


def _require_free_names_sql(name: str) -> str:
    return "".join(_REQUIRE_FREE_NAME.format(name=sql_text(each)) for each in dict.fromkeys([DEFAULT_SCHEMA, name]))


def _checked_name(schema: str | None) -> str:
    if schema is None:
        return DEFAULT_SCHEMA
    if not isinstance(schema, str) or not re.fullmatch("[^\0\ud800-\udfff]+", schema) or schema.lower() in _RESERVED:
        raise UsageError(f"{schema!a} cannot be the schema; choose a name that is not one of {', '.join(_RESERVED)}")
    return schema


def _load_extension(connection: duckdb.DuckDBPyConnection) -> None:
    if connection.execute("FROM duckdb_functions() WHERE function_name = '_stored_fen_before'").fetchall():
        return
    for setting in ("enable_external_access", "allow_unsigned_extensions"):
        if not connection.execute(f"SELECT current_setting('{setting}')").fetchall()[0][0]:
            raise UsageError(
                f"the connection does not allow pgnlake's extension; make it with the setting {setting}, "
                f'as in duckdb.connect(config={{"{setting}": True}})'
            )
    connection.execute(load_extension_sql())


def _databases_sql(name: str) -> str:
    """Attach the schema's database. The default one always has the functions, so that they need no prefix."""
    return "".join(
        f"ATTACH IF NOT EXISTS ':memory:' AS {db} (READ_WRITE);\n"
        f"CREATE SCHEMA IF NOT EXISTS {db}._stored;\n{function_macros(db) if db != sql_name(name) else ''}"
        for db in map(sql_name, dict.fromkeys([DEFAULT_SCHEMA, name]))
    )


def _views_sql(snapshot: Snapshot, name: str, people: str) -> str:
    db = sql_name(name)
    stored = view_sql.commit_views(db, snapshot.manifest, lambda file: snapshot.folder / file.path)
    return stored + people + view_sql.game_views(db) + view_sql.database_views(db)
