"""Giving the views and functions to a DuckDB that is not pgnlake's own.

They go into a database in memory, which is attached under the schema's name. So nothing of the user's is replaced, and
their file is left with no view that would fail without the extension.
"""

import re
import weakref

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

_IS_TAKEN = """
SELECT count(*) > 0 AND NOT bool_or(lower(database_name) = lower($name) AND schema_name = '_stored')
FROM duckdb_schemas() WHERE lower($name) IN (lower(database_name), lower(schema_name))
"""

# The functions about people need a commit for as long as a connection shows it.
_shown: weakref.WeakKeyDictionary[duckdb.DuckDBPyConnection, dict[str, Snapshot]] = weakref.WeakKeyDictionary()


def attach_sql(snapshot: Snapshot, schema: str | None) -> str:
    """Return a script that does the same as `attach` in any client."""
    name = _checked_name(schema)
    script = _databases_sql(name) + _views_sql(snapshot, name, people_by_table(sql_name(name), snapshot.people))
    heading = "-- Run this where unsigned extensions are allowed, as in: duckdb -unsigned -init FILE\n"
    return heading + load_extension_sql() + script


def attach(connection: duckdb.DuckDBPyConnection, snapshot: Snapshot, schema: str | None) -> None:
    name = _checked_name(schema)
    with views.query_errors():
        for each in {name, DEFAULT_SCHEMA}:
            if connection.execute(_IS_TAKEN.replace("$name", sql_text(each))).fetchall()[0][0]:
                raise UsageError(f"the connection has a database or schema of its own called {each!r}; rename that")
        _load_extension(connection)
        connection.execute(_databases_sql(name))
        people = people_by_function(connection, sql_name(name), snapshot)
    with views.file_errors():
        connection.execute(_views_sql(snapshot, name, people))
    _shown.setdefault(connection, {})[name.lower()] = snapshot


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
    return stored + people + view_sql.game_views(db) + view_sql.database_views(db) + _EXTEND_SEARCH_PATH
