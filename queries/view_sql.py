"""The SQL that makes the views, in a DuckDB database whose quoted name is `db`.

The views that users see never change. They read those of the schema `_stored`, which are made again for each commit.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa

from pgnlake.ext import native
from pgnlake.store import schemas
from pgnlake.store.duck import sql_text
from pgnlake.store.manifest import Manifest, RunPart, Segment, StoredFile
from pgnlake.store.matches import MATCH_ID_SQL
from pgnlake.store.tag_sql import headers_sql, tag_texts

from .functions import function_macros

Locate: TypeAlias = Callable[[StoredFile], Path | str]

VIEWS = (
    *("games", "player_games", "tags", "moves", "move_details", "positions"),
    *("variations", "nags", "comments", "problems"),
)
"""The views that need nothing but the games' own rows."""

# The last column that each table had in its first files. Never changed: one that comes after it may be absent.
_LAST_ORIGINAL_COLUMNS = {
    "games": "tag_values",
    "moves": "variant_fen_before",
    "variations": "packed_moves",
    "comments": "text",
    "nags": "nag",
    "problems": "unread",
    "openings": "fen",
}

_SQL_TYPES: dict[pa.DataType, str] = {
    schemas.TEXT: "VARCHAR",
    schemas.LABEL: "VARCHAR",
    schemas.MOVE_TEXT: "VARCHAR",
    schemas.SOURCE: "VARCHAR",
    schemas.BLOB: "BLOB",
    schemas.WHOLE: "INTEGER",
    schemas.ID: "BIGINT",
    schemas.SECONDS: "DOUBLE",
    pa.bool_(): "BOOLEAN",
    pa.date32(): "DATE",
    pa.timestamp("ms", "UTC"): "TIMESTAMPTZ",
}


def sql_file(name: str) -> str:
    return resources.files(__package__).joinpath(f"sql/{name}.sql").read_text(encoding="utf-8")


def game_views(db: str) -> str:
    """Create VIEWS and the functions. They need `stored_views`, and one of the files `players/people_*`."""
    texts, stored = tag_texts(), schemas.GAMES.names
    added = stored[stored.index(_LAST_ORIGINAL_COLUMNS["games"]) + 1 :]
    for_details = ", packed_moves, white, black, white_elo, black_elo, has_usual_start"
    parts = {
        "db": db,
        "match_id": MATCH_ID_SQL,
        "headers": headers_sql(),
        "added_columns": "".join(f', "{column}"' for column in added),
        "tag_texts": ", ".join(f'{text} AS "{tag}"' for tag, text in texts.items()),
        "text_by_name": " ".join(f"WHEN '{tag}' THEN \"{tag}\"" for tag in texts),
        "symbol_by_nag": " ".join(f"WHEN {nag} THEN '{symbol}'" for nag, symbol in native.GLYPH_SIGNS),
        "replayed_moves": sql_file("replayed_moves").format(db=db, more_columns=for_details),
    }
    files = ("players/person", *(f"views/{view}" for view in VIEWS))
    return function_macros(db) + "".join(sql_file(name).format_map(parts) for name in files)


def database_views(db: str) -> str:
    """Create the views that need a whole database. They come after `game_views` and `commit_views`."""
    spellings = sql_file("players/spellings").replace("_stored.", f"{db}._stored.")
    files = ("views/games_at", "views/search_hits", "views/game_openings", "players/players")
    return "".join(sql_file(name).format(db=db, spellings=spellings, schema="main") for name in files)


def narrowed_views(db: str, hits: str, *, has_plies: bool) -> str:
    """Leave in the views only the games of the table `hits`. It is done beneath them, so no others are replayed."""
    only = f"SEMI JOIN {db}._stored.hits USING (game_id)"
    tables = [name for name, schema in schemas.TABLES.items() if "game_id" in schema.names]
    return (
        f"CREATE TABLE {db}._stored.hits AS "
        f"SELECT game_id, ply::INTEGER AS ply, variation::INTEGER AS variation FROM {hits};\n"
        f"CREATE OR REPLACE MACRO {db}.main.search_hits() AS TABLE FROM {db}._stored.hits WHERE {has_plies};\n"
        + "".join(f"ALTER VIEW {db}._stored.{table} RENAME TO all_{table};\n" for table in tables)
        + _replace_views(db, {table: f"FROM {db}._stored.all_{table} {only}" for table in tables})
        + sql_file("views/games_at").format(db=db, schema="_stored")
        + f"CREATE OR REPLACE MACRO {db}.main.games_at(fen, variant := '') AS TABLE "
        f"FROM {db}._stored.games_at(fen, variant := variant) {only};\n"
    )


def stored_views(db: str, scans: Mapping[str, str], *, is_compact: bool) -> str:
    """Point a view at each table's rows. A table that is not in `scans` has none."""
    queries = {table: table_rows(table, scans.get(table)) for table in schemas.TABLES}
    queries["plies"] = sql_file("replayed_moves" if is_compact else "stored_moves").format(db=db, more_columns="")
    return f"CREATE SCHEMA IF NOT EXISTS {db}._stored;\n{_replace_views(db, queries)}"


def commit_views(db: str, manifest: Manifest, locate: Locate) -> str:
    """Point the views at a manifest's files. Each is named, since a glob could see half of a commit."""
    paths: dict[str, list[Path | str]] = {}
    for file in manifest.files():
        if file.table in schemas.TABLES:
            paths.setdefault(file.table, []).append(locate(file))
    scans = {table: parquet_scan(table, each) for table, each in paths.items()}

    def run_row(segments: list[Segment], first: RunPart) -> str:
        games = ", ".join(sql_text(str(locate(segment.games_file))) for segment in segments)
        return f"({sql_text(str(locate(first.run)))}, {first.part:d}, [{games}])"

    # With no run there is still a row, so that games_at checks its FEN.
    runs = [run_row(each, each[0].index) for each in manifest.by_run() if each[0].index] or ["('', 0, []::VARCHAR[])"]
    unindexed = [locate(segment.games_file) for segment in manifest.segments if segment.games and not segment.index]
    unindexed_rows = table_rows("games", parquet_scan("games", unindexed) if unindexed else None)
    for_search = {
        "runs": f"FROM (VALUES {', '.join(runs)}) AS runs(_path, _first_part, _games)",
        "unindexed_games": f"SELECT game_id AS _id, packed_moves AS _moves FROM ({unindexed_rows})",
    }
    return stored_views(db, scans, is_compact=manifest.compact) + _replace_views(db, for_search)


def parquet_scan(table: str, paths: Sequence[Path | str]) -> str:
    options = "hive_partitioning = false"
    schema = schemas.TABLES[table]
    if schema.names[-1] != _LAST_ORIGINAL_COLUMNS.get(table):
        # Only where it is needed, since DuckDB then plans without a footer. union_by_name would read every footer.
        columns = (
            f"'{field.name}': {{name: '{field.name}', type: '{_SQL_TYPES[field.type]}', default_value: NULL}}"
            for field in schema
        )
        options += f", schema = MAP {{{', '.join(columns)}}}"
    # DuckDB takes every path for a glob, so wildcards are put in brackets.
    literals = (sql_text(re.sub(r"[*?\[]", r"[\g<0>]", str(path))) for path in paths)
    return f"read_parquet([{', '.join(literals)}], {options})"


def table_rows(table: str, scan: str | None) -> str:
    if scan:
        return f"SELECT * FROM {scan}"
    nulls = ", ".join(f'NULL::{_SQL_TYPES[field.type]} AS "{field.name}"' for field in schemas.TABLES[table])
    return f"SELECT {nulls} WHERE false"


def _replace_views(db: str, queries: Mapping[str, str]) -> str:
    return "".join(f"CREATE OR REPLACE VIEW {db}._stored.{name} AS\n{query};\n" for name, query in queries.items())
