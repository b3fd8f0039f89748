"""The core's kernels, over Arrow arrays."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import Array
from pgnlake.store import schemas
from pgnlake.store.errors import QueryError

FUNCTION_TYPES: dict[str, pa.DataType] = {
    "position_key": pa.int64(),
    "search_key": pa.int64(),
    "epd": schemas.TEXT,
    "fen_before": schemas.TEXT,
    "fen_after": schemas.TEXT,
    "fen_at": schemas.TEXT,
    "first_arrival": schemas.WHOLE,
    "movetext": schemas.TEXT,
}

REPLAYED_TYPES: dict[str, pa.DataType] = {
    **{field.name: field.type for field in schemas.MOVES if field.name not in ("game_id", "ply", "undo")},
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


def call_once(function: str, text: str) -> object:
    data = text.encode(errors="replace")
    texts = native.BorrowedStrings(1, 0, None, np.array([0, len(data)], np.int64).data, data)
    with _faults_as_query_errors():
        return arrow.to_array(native.apply(function, texts), FUNCTION_TYPES[function])[0].as_py()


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
