"""A DuckDB connection with the views, over a database's files or over batches in memory."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb
import pyarrow as pa

from pgnlake.ext import native
from pgnlake.ext.arrow import Array
from pgnlake.ext.game_summary import Arrivals
from pgnlake.queries.players.functions import create_people_functions
from pgnlake.store import schemas
from pgnlake.store.commit.held_folders import with_real_paths
from pgnlake.store.duck import connect_bare
from pgnlake.store.errors import DatabaseError, QueryError
from pgnlake.store.manifest import Manifest, StoredFile
from pgnlake.store.matches import MATCH_ID_SQL

from .functions import create_functions, create_search_functions, sql_type

if TYPE_CHECKING:
    from pgnlake.queries.players.people import People

VIEWS = ("games", "player_games", "tags", "moves", "positions", "variations", "nags", "comments", "problems")

# The last column that each table had in its first files. Never changed: one that comes after it may be absent.
_LAST_ORIGINAL_COLUMNS = {
    "games": "tag_values",
    "moves": "variant_fen_before",
    "variations": "packed_moves",
    "comments": "text",
    "nags": "nag",
    "problems": "unread",
}

_PYTHON_ERROR = re.compile(r".*Python exception occurred while executing the UDF: \w*Error: ", re.DOTALL)
# Ctrl-C comes back as one of these, by where it lands.
_INTERRUPTION = re.compile(r"Query interrupted|.*(executing the UDF|registered as .* failed): KeyboardInterrupt")


def connect(threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """Return a connection with the views, which have no rows until `show_files` or `show_batches` is called."""
    connection = connect_bare(threads)
    connection.execute("SET GLOBAL parquet_metadata_cache = true")
    connection.execute("CREATE SCHEMA _stored")
    create_functions(connection)
    _show_tables(connection, {}, replayed=True)
    connection.execute(_views_sql())
    return connection


def _views_sql() -> str:
    """Return the SQL that creates the views, with the parts that follow from the core's table of tags."""
    tags, stored = native.TAG_COLUMNS, schemas.GAMES.names
    added = stored[stored.index(_LAST_ORIGINAL_COLUMNS["games"]) + 1 :]
    casts = [f'"{column}"::VARCHAR AS "{tag}"' for tag, (column, _) in tags.items() if column in schemas.TAG_COLUMNS]
    parts = {
        "tag_columns": {"cast_columns": ", ".join(casts)},
        "views/games": {"match_id": MATCH_ID_SQL, "added_columns": "".join(f', "{column}"' for column in added)},
        "views/tags": {"text_by_name": " ".join(f"WHEN '{tag}' THEN \"{tag}\"" for tag in tags)},
    }
    files = ("tag_columns", "players/spellings_as_people", *(f"views/{view}" for view in VIEWS))
    return "\n".join(sql_file(name).format_map(parts[name]) if name in parts else sql_file(name) for name in files)


def add_search(
    connection: duckdb.DuckDBPyConnection,
    arrivals: Callable[[int, str, str], Arrivals],
    openings: Callable[[int, Array], Array],
) -> None:
    """Add the SQL that searches the index. Each callback first gets the number of the query's commit."""
    create_search_functions(connection, arrivals, openings)
    show_commit(connection, 0)
    connection.execute(sql_file("views/games_at") + sql_file("views/game_openings"))


def add_people(connection: duckdb.DuckDBPyConnection, people_of: Callable[[int], "People"]) -> None:
    """Add the SQL about players. Call it after `add_search`; `people_of` gets the same commit number."""
    create_people_functions(connection, people_of)
    connection.execute(f"CREATE VIEW _stored.spellings AS {sql_file('players/spellings')}")
    connection.execute(sql_file("players/players"))


def show_commit(connection: duckdb.DuckDBPyConnection, number: int) -> None:
    """Set the commit number for later queries. It is a macro, so a running query keeps its own, as with the views."""
    connection.execute(f"CREATE OR REPLACE MACRO _commit() AS {number:d}::BIGINT")


def show_files(
    connection: duckdb.DuckDBPyConnection, manifest: Manifest, locate: Callable[[StoredFile], Path | str]
) -> None:
    """Point the views at a manifest's files. Each is named, since a glob could see half of a commit."""
    paths: dict[str, list[str]] = {}
    for segment in manifest.segments:
        for file in segment.files:
            if (table := file.table) in schemas.TABLES:
                paths.setdefault(table, []).append(_path_literal(locate(file)))
    scans = {table: _scan(table, literals) for table, literals in paths.items()}
    with _file_errors():
        _show_tables(connection, scans, replayed=manifest.compact)


@contextmanager
def stored_games(paths: Sequence[Path | str]) -> Iterator[duckdb.DuckDBPyConnection]:
    """Yield a separate connection with only the view `_stored.games`, which a SQL function may use while it runs."""
    literals = list(map(_path_literal, paths))
    rows = _rows("games", _scan("games", literals) if literals else None)
    with connect_bare() as connection:
        with _file_errors():
            connection.execute(f"CREATE SCHEMA _stored; CREATE VIEW _stored.games AS {rows}")
        yield connection


def show_batches(connection: duckdb.DuckDBPyConnection, batches: Mapping[str, pa.RecordBatch]) -> None:
    for table, batch in batches.items():
        connection.register(f"_{table}_batch", pa.Table.from_batches([batch]))
    _show_tables(connection, {table: f"_{table}_batch" for table in batches}, replayed=True)


@contextmanager
def query_errors() -> Iterator[None]:
    """Raise DuckDB's errors as ours. While a result streams, they come as pyarrow's."""
    try:
        yield
    except (duckdb.Error, pa.ArrowException, OSError, RuntimeError) as error:
        if isinstance(error, duckdb.InterruptException) or _INTERRUPTION.match(str(error)):
            raise KeyboardInterrupt from None
        raise QueryError(with_real_paths(_PYTHON_ERROR.sub("", str(error)).strip())) from None


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        cause = with_real_paths(str(error))
        raise DatabaseError(f"a file is missing or damaged, so run pgnlake verify: {cause}") from None


def _scan(table: str, path_literals: list[str]) -> str:
    options = "hive_partitioning = false"
    schema = schemas.TABLES[table]
    if schema.names[-1] != _LAST_ORIGINAL_COLUMNS.get(table):
        # Only where it is needed, since DuckDB then plans without a footer. union_by_name would read every footer.
        columns = (
            f"'{field.name}': {{name: '{field.name}', type: '{sql_type(field.type)}', default_value: NULL}}"
            for field in schema
        )
        options += f", schema = MAP {{{', '.join(columns)}}}"
    return f"read_parquet([{', '.join(path_literals)}], {options})"


def _show_tables(connection: duckdb.DuckDBPyConnection, scans: Mapping[str, str], *, replayed: bool) -> None:
    statements = [
        f"CREATE OR REPLACE VIEW _stored.{table} AS {_rows(table, scans.get(table))};" for table in schemas.TABLES
    ]
    connection.execute("\n".join([*statements, sql_file("plies_replayed" if replayed else "plies_stored")]))


def _rows(table: str, scan: str | None) -> str:
    if scan:
        return f"SELECT * FROM {scan}"
    nulls = ", ".join(f'NULL::{sql_type(field.type)} AS "{field.name}"' for field in schemas.TABLES[table])
    return f"SELECT {nulls} WHERE false"


def sql_file(name: str) -> str:
    return resources.files(__package__).joinpath(f"sql/{name}.sql").read_text(encoding="utf-8")


def _path_literal(path: Path | str) -> str:
    """Return a path as a SQL string. DuckDB takes every path for a glob, so wildcards are put in brackets."""
    return "'" + re.sub(r"[*?\[]", r"[\g<0>]", str(path)).replace("'", "''") + "'"
