"""The core's kernels, over Arrow arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import Array
from pgnlake.queries.search.patterns import Scan, parse_pattern
from pgnlake.store import schemas
from pgnlake.store.errors import QueryError

FUNCTION_TYPES: dict[str, pa.DataType] = {
    "position_key": pa.int64(),
    "variant_number": pa.int64(),
    "epd": schemas.TEXT,
    "fen_before": schemas.TEXT,
    "material": schemas.TEXT,
    "square_number": pa.int64(),
    "piece_at": schemas.TEXT,
    "legal_moves": schemas.TEXT,
    "pack": schemas.BLOB,
    "fen_at": schemas.TEXT,
    "last_fen": schemas.TEXT,
    "movetext": schemas.TEXT,
}

_ONLY_STORED = ("game_id", "ply", "details", "variant_fen_before")

REPLAYED_TYPES: dict[str, pa.DataType] = {
    **{field.name: field.type for field in schemas.MOVES if field.name not in _ONLY_STORED},
    "color": schemas.LABEL,
    "captured": schemas.LABEL,
    "is_en_passant": pa.bool_(),
    "wins_without_check": pa.bool_(),
    "match_ply": schemas.WHOLE,
    "fen_before": schemas.TEXT,
    "position_fen": schemas.TEXT,
    "material": schemas.TEXT,
}


def call(function: str, texts: Array, numbers: Array | None = None) -> Array:
    """One value a row. `numbers` must have no nulls."""
    with _faults_as_query_errors():
        raw = native.apply(
            function, arrow.borrow_strings(texts), None if numbers is None else arrow.borrow_numbers(numbers)
        )
    return arrow.to_array(raw, FUNCTION_TYPES[function])


def pack(moves: str, variant: str | None) -> Array:
    """Movetext as an array of one blob."""
    numbers = None if variant is None else np.array([native.VARIANTS.index(variant)], np.int64)
    with _faults_as_query_errors():
        return arrow.to_array(native.apply("pack", arrow.borrow_text(moves), numbers), schemas.BLOB)


def pattern_ply(packed_moves: Array, patterns: Array) -> Array:
    encoded: Any = patterns.dictionary_encode()
    numbers = arrow.borrow_numbers(encoded.indices)
    plies = np.empty(len(patterns), np.int32)
    for number, text in enumerate(encoded.dictionary.to_pylist()):
        scan = Scan(((parse_pattern(text),),), 1, native.VARIANTS, is_only_material=False)
        rows = np.flatnonzero(numbers == number)
        games = packed_moves if len(rows) == len(plies) else packed_moves.take(arrow.number_array(rows))
        with _faults_as_query_errors():
            plies[rows] = scan.first_plies(games, trusted=False)
    return arrow.number_array(plies, plies >= 0)


def position(fen: str, variant: str | None) -> native.Position:
    with _faults_as_query_errors():
        return native.Position(fen, variant)


def replay(column: str, packed_moves: Array, packed_readings: Array | None = None) -> Array:
    """For each game, a list with a value for each of its moves or positions."""
    readings = None if packed_readings is None else arrow.borrow_strings(packed_readings)
    with _faults_as_query_errors():
        sizes, raw = native.replay(arrow.borrow_strings(packed_moves), readings, [column])
    values = arrow.to_array(raw[column], REPLAYED_TYPES[column])
    return arrow.list_array(arrow.borrow_numbers(arrow.to_array(sizes, pa.int64())), values)


@contextmanager
def _faults_as_query_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise QueryError(str(error)) from None
