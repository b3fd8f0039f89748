"""The columns of each stored table. docs/storage.md explains them."""

import pyarrow as pa

TEXT = pa.large_string()
BLOB = pa.large_binary()
LABEL = pa.dictionary(pa.int8(), pa.string())  # text from a short list; plain text once in Parquet
SOURCE = pa.dictionary(pa.int32(), pa.string())
MOVE_TEXT = pa.dictionary(pa.int32(), TEXT)
ID = pa.int64()
WHOLE = pa.int32()
SECONDS = pa.float64()


def _schema(*, never_null: tuple[str, ...] = (), **columns: pa.DataType) -> pa.Schema:
    """A column is smaller and faster in Parquet if no value can be null."""
    return pa.schema(pa.field(name, kind, nullable=name not in never_null) for name, kind in columns.items())


def _full_schema(**columns: pa.DataType) -> pa.Schema:
    return _schema(never_null=tuple(columns), **columns)


GAMES = _schema(
    game_id=ID,
    event=TEXT,
    site=TEXT,
    date=pa.date32(),
    year=WHOLE,
    played_at=pa.timestamp("ms", "UTC"),
    round=TEXT,
    white=TEXT,
    black=TEXT,
    result=LABEL,
    white_elo=WHOLE,
    black_elo=WHOLE,
    white_title=TEXT,
    black_title=TEXT,
    white_fide_id=ID,
    black_fide_id=ID,
    eco=TEXT,
    opening=TEXT,
    opening_variation=TEXT,
    time_control=TEXT,
    base_seconds=SECONDS,
    increment_seconds=SECONDS,
    speed=LABEL,
    termination=TEXT,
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
# All that a segment holds but for what is derived.
SEGMENT_TABLES = READ_TABLES | {"edits": EDITS}
# Those that the views are made from.
TABLES = READ_TABLES | {"moves": MOVES, "openings": OPENINGS}
ALL_TABLES = SEGMENT_TABLES | TABLES | {"holdings": HOLDINGS}
