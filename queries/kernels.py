"""The core's kernels, over Arrow arrays."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import Array
from pgnlake.store import schemas
from pgnlake.store.errors import QueryError

_ARROW_TYPES: dict[str, pa.DataType] = {"BIGINT": pa.int64(), "INTEGER": pa.int32(), "BLOB": schemas.BLOB}


def call(function: str, first: Array, second: Array | None = None) -> Array:
    """Call one of the core's SQL functions on each row."""
    parameters, returns, _ = native.SQL_FUNCTIONS[function]
    borrow = arrow.borrow_numbers if "number" in parameters else arrow.borrow_strings
    with _faults_as_query_errors():
        raw = native.apply(function, arrow.borrow_strings(first), None if second is None else borrow(second))
    return arrow.to_array(raw, _ARROW_TYPES.get(returns, schemas.TEXT))


def pack(moves: str, variant: str | None) -> Array:
    """Parse movetext into an array of one blob."""
    with _faults_as_query_errors():
        raw = native.apply("pack", arrow.borrow_text(moves), arrow.borrow_text(variant or ""))
    return arrow.to_array(raw, schemas.BLOB)


def position(fen: str, variant: str | None) -> native.Position:
    with _faults_as_query_errors():
        return native.Position(fen, variant)


def start_fen(packed_moves: Array) -> str:
    return str(call("fen_at", packed_moves, arrow.number_array(np.zeros(1, np.int64)))[0])


def replay(column: str, packed_moves: Array) -> Array:
    """For each game, a list with the `san`, `uci` or `fen` of each move."""
    with _faults_as_query_errors():
        sizes, raw = native.replay(arrow.borrow_strings(packed_moves), None, [column])
    values = arrow.to_array(raw[column], schemas.MOVES.field(column).type)
    return arrow.list_array(arrow.borrow_numbers(arrow.to_array(sizes, pa.int64())), values)


@contextmanager
def _faults_as_query_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise QueryError(str(error)) from None
