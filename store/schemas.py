"""The columns of each stored table. docs/storage.md explains them."""

import pyarrow as pa

from pgnlake.ext import native

TEXT = pa.large_string()
BLOB = pa.large_binary()
LABEL = pa.dictionary(pa.int8(), pa.string())  # text from a short list; plain text once in Parquet
SOURCE = pa.dictionary(pa.int32(), pa.string())
MOVE_TEXT = pa.dictionary(pa.int32(), TEXT)
ID = pa.int64()
WHOLE = pa.int32()
SECONDS = pa.float64()

_TAG_TYPES: dict[str, pa.DataType] = {"text": TEXT, "rating": WHOLE, "id": ID}
# The columns that hold one tag's value and nothing else. ext/pgn/lex/tag_table.pxi declares them.
TAG_COLUMNS = {column: _TAG_TYPES[parser] for column, parser in native.TAG_COLUMNS.values() if parser != "own rule"}


def _schema(*, never_null: tuple[str, ...] = (), **columns: pa.DataType) -> pa.Schema:
    """Return a schema of these columns. One that is never null is smaller and faster in Parquet."""
    return pa.schema(pa.field(name, kind, nullable=name not in never_null) for name, kind in columns.items())


def _full_schema(**columns: pa.DataType) -> pa.Schema:
    return _schema(never_null=tuple(columns), **columns)


def _tag_columns(*names: str) -> dict[str, pa.DataType]:
    return {name: TAG_COLUMNS[name] for name in names}


# A column never moves, so the tag columns that are not placed here come last. Place them before adding any other.
_PLACED_GAME_COLUMNS: dict[str, pa.DataType] = dict(
    game_id=ID,
    **_tag_columns("event", "site"),
    date=pa.date32(),
    year=WHOLE,
    played_at=pa.timestamp("ms", "UTC"),
    **_tag_columns("round", "white", "black"),
    result=LABEL,
    **_tag_columns("white_elo", "black_elo", "white_title", "black_title", "white_fide_id", "black_fide_id"),
    **_tag_columns("eco", "opening", "opening_variation", "time_control"),
    base_seconds=SECONDS,
    increment_seconds=SECONDS,
    speed=LABEL,
    **_tag_columns("termination"),
    variant=TEXT,
    notation=LABEL,
    start_fen=TEXT,
    ply_count=WHOLE,
    ending=LABEL,
    complete=pa.bool_(),
    board=LABEL,
    source=SOURCE,
    source_line=pa.int64(),
    packed_moves=BLOB,
    packed_readings=BLOB,
    tag_names=TEXT,
    tag_values=TEXT,
)
GAMES = pa.schema(_PLACED_GAME_COLUMNS | TAG_COLUMNS)

READINGS = _schema(
    clock_before=SECONDS,
    clock=SECONDS,
    elapsed=SECONDS,
    eval_cp_before=WHOLE,
    eval_cp=WHOLE,
    eval_mate_before=WHOLE,
    eval_mate=WHOLE,
    eval_depth=WHOLE,
)

MOVES = _schema(
    never_null=("game_id", "ply", "move_number", "san", "uci", "fen", "details"),
    game_id=ID,
    ply=WHOLE,
    move_number=WHOLE,
    san=MOVE_TEXT,
    uci=MOVE_TEXT,
    fen=TEXT,
    **dict(zip(READINGS.names, READINGS.types, strict=True)),
    details=pa.int64(),
    variant_fen_before=TEXT,
)

VARIATIONS = _full_schema(
    game_id=ID, variation=WHOLE, parent_variation=WHOLE, start_ply=WHOLE, ply_count=WHOLE, packed_moves=BLOB
)

COMMENTS = _full_schema(game_id=ID, variation=WHOLE, ply=WHOLE, seq=WHOLE, text=TEXT).append(
    pa.field("after_variation", WHOLE)
)

NAGS = _full_schema(game_id=ID, variation=WHOLE, ply=WHOLE, seq=WHOLE, nag=WHOLE)

PROBLEMS = _schema(
    source=SOURCE,
    source_line=pa.int64(),
    source_column=pa.int64(),
    game_id=ID,
    ply=WHOLE,
    severity=LABEL,
    code=LABEL,
    token=TEXT,
    message=TEXT,
    unread=TEXT,
)

OPENINGS = _schema(eco=TEXT, name=TEXT, fen=TEXT)

EDITS = _full_schema(game_id=ID, name=TEXT, value=TEXT)

HOLDINGS = _full_schema(
    source=SOURCE, game_id=ID, line=ID, fingerprint=ID, roster=ID, moves=ID, link=ID, start=ID, plies=ID, flags=ID
)

# The tables that reading PGN fills. The moves and the index are derived from the games.
READ_TABLES = {
    "games": GAMES,
    "variations": VARIATIONS,
    "comments": COMMENTS,
    "nags": NAGS,
    "problems": PROBLEMS,
}
# The tables of a segment that cannot be derived from others.
SEGMENT_TABLES = READ_TABLES | {"edits": EDITS}
# The tables that the views are made from.
TABLES = READ_TABLES | {"moves": MOVES, "openings": OPENINGS}
ALL_TABLES = SEGMENT_TABLES | TABLES | {"holdings": HOLDINGS}
