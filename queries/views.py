"""A DuckDB connection with the views, over a database's files or over batches in memory."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import resources
from pathlib import Path

import duckdb
import pyarrow as pa

from pgnlake.ext.arrow import Array
from pgnlake.ext.facts import Arrivals
from pgnlake.store import schemas
from pgnlake.store.duck import connect_bare
from pgnlake.store.errors import DatabaseError, QueryError
from pgnlake.store.manifest import Manifest, StoredFile

from .functions import create_functions, create_search_functions, sql_type

VIEWS = ("games", "player_games", "tags", "moves", "positions", "variations", "nags", "comments", "problems")

_PYTHON_ERROR = re.compile(r".*Python exception occurred while executing the UDF: \w*Error: ", re.DOTALL)
# Ctrl-C comes back as one of these, by where it lands.
_INTERRUPTION = re.compile(r"Query interrupted|.*(executing the UDF|registered as .* failed): KeyboardInterrupt")


def connect(threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """Its views have no rows until `show_files` or `show_batches` is called."""
    connection = connect_bare(threads)
    connection.execute("SET GLOBAL parquet_metadata_cache = true")
    connection.execute("CREATE SCHEMA _stored")
    create_functions(connection)
    _show_tables(connection, {}, replayed=True)
    connection.execute("\n".join(map(sql_file, ("functions", "tag_columns", *VIEWS))))
    return connection


def add_search(
    connection: duckdb.DuckDBPyConnection, arrivals: Callable[[str, str], Arrivals], openings: Callable[[Array], Array]
) -> None:
    create_search_functions(connection, arrivals, openings)
    connection.execute(sql_file("games_at") + sql_file("game_openings"))


def show_files(connection: duckdb.DuckDBPyConnection, manifest: Manifest, locate: Callable[[StoredFile], Path]) -> None:
    """The files are named one by one, since a glob could see half of a commit."""
    paths: dict[str, list[str]] = {}
    for segment in manifest.segments:
        for file in segment.files:
            paths.setdefault(file.table, []).append(_path_literal(locate(file)))
    scans = {table: f"read_parquet([{', '.join(names)}], hive_partitioning = false)" for table, names in paths.items()}
    try:
        _show_tables(connection, scans, replayed=manifest.compact)
    except duckdb.Error as error:
        raise DatabaseError(f"a file is missing or damaged, so run pgnlake verify: {error}") from None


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
        raise QueryError(_PYTHON_ERROR.sub("", str(error)).strip()) from None


def _show_tables(connection: duckdb.DuckDBPyConnection, scans: Mapping[str, str], *, replayed: bool) -> None:
    statements = []
    for table, schema in schemas.TABLES.items():
        if table in scans:
            rows = f"SELECT * FROM {scans[table]}"
        else:
            nulls = ", ".join(f'NULL::{sql_type(field.type)} AS "{field.name}"' for field in schema)
            rows = f"SELECT {nulls} WHERE false"
        statements.append(f"CREATE OR REPLACE VIEW _stored.{table} AS {rows};")
    connection.execute("\n".join([*statements, sql_file("plies_replayed" if replayed else "plies_stored")]))


def sql_file(name: str) -> str:
    return resources.files(__package__).joinpath("sql", f"{name}.sql").read_text(encoding="utf-8")


def _path_literal(path: Path) -> str:
    """DuckDB takes every path for a glob, in which brackets make a character plain."""
    return "'" + re.sub(r"[*?\[]", r"[\g<0>]", str(path)).replace("'", "''") + "'"
