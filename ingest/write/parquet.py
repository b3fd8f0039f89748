"""The Parquet settings of each table. The moves table has a writer of its own, in moves_file.py."""

from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from pgnlake.store import schemas
from pgnlake.store.files import TableFile, as_database_error


class _Layout(Struct, frozen=True):
    group_rows: int
    delta: tuple[str, ...] = ("game_id",)
    """Columns that are stored as differences."""
    plain: tuple[str, ...] = ()
    """Columns for which a dictionary would only cost time."""
    uncompressed: tuple[str, ...] = ()
    """Columns for which compression would save too little."""
    with_statistics: tuple[str, ...] = ("game_id",)
    """Columns that are worth a minimum and maximum, with which a filter skips row groups."""


_LAYOUTS = {
    # Small groups, because a search fetches a few games from here and there.
    "games": _Layout(
        group_rows=1 << 12,
        delta=("game_id", "source_line", "white_elo", "black_elo", "ply_count", "white_fide_id", "black_fide_id"),
        plain=("packed_moves", "packed_readings", "played_at", "site", "round", "date", "year"),
        uncompressed=(
            *("packed_moves", "packed_readings", "game_id", "source_line", "white_elo", "black_elo", "ply_count"),
            *("white_fide_id", "black_fide_id", "result", "white_title", "black_title", "base_seconds"),
            *("increment_seconds", "speed", "termination", "variant", "notation", "ending", "complete", "board"),
        ),
        with_statistics=("game_id", "date", "year", "played_at", "white_elo", "black_elo", "complete"),
    ),
    "variations": _Layout(
        group_rows=1 << 14,
        delta=("game_id", "start_ply", "ply_count"),
        plain=("variation", "parent_variation", "packed_moves"),
    ),
    "comments": _Layout(group_rows=1 << 17, delta=("game_id", "ply"), plain=("variation", "seq", "text")),
    "nags": _Layout(group_rows=1 << 17, delta=("game_id", "ply"), plain=("variation", "seq")),
    "problems": _Layout(group_rows=1 << 17, plain=("unread",)),
    "edits": _Layout(group_rows=1 << 17),
    "holdings": _Layout(
        group_rows=1 << 17,
        delta=("game_id", "line"),
        plain=("fingerprint", "roster", "moves", "link", "start"),
        with_statistics=(),
    ),
    "openings": _Layout(group_rows=1 << 17, delta=(), plain=("fen",), with_statistics=()),
}


def write_parquet(file: BinaryIO, table: str, rows: pa.Table) -> None:
    layout = _LAYOUTS[table]
    schema = schemas.ALL_TABLES[table]
    codecs = dict.fromkeys(schema.names, "zstd") | dict.fromkeys(layout.uncompressed, "none")
    options: dict[str, Any] = {
        "compression": codecs,
        "compression_level": {name: 1 for name, codec in codecs.items() if codec == "zstd"},
        "use_dictionary": [name for name in schema.names if name not in layout.delta + layout.plain],
        "column_encoding": dict.fromkeys(layout.delta, "DELTA_BINARY_PACKED"),
        "write_statistics": list(layout.with_statistics),
        "write_batch_size": 1 << 13,
        # A larger page's buffer would be copied as it grew.
        "data_page_size": 1 << 18,
        "max_rows_per_page": layout.group_rows,
        # With Arrow's schema in the file, Polars and pandas would see labels as categoricals.
        "store_schema": False,
    }
    groups = -(-len(rows) // layout.group_rows)
    with pq.ParquetWriter(file, schema, **options) as writer:
        if groups:
            writer.write_table(rows, row_group_size=-(-len(rows) // groups))


def read_parquet(path: Path, table: str) -> pa.Table:
    with as_database_error(path):
        return TableFile(path).read().cast(schemas.ALL_TABLES[table])
