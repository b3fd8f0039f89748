"""The moves table as Parquet, with pages from the core and not from pyarrow. docs/design.md says why."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.errors import DatabaseError
from pgnlake.store.files import TableFile

from .page_file import Codec, ColumnChunk, Page, write_page_file
from .thrift import varint

if TYPE_CHECKING:
    from typing_extensions import Buffer

_GROUP_PLIES = 200_000
_REPLAYED_FROM = ["game_id", "ply_count", "packed_moves", "packed_readings"]
_FEN_PAGE_ROWS = 1 << 13
_COUNTING = ("game_id", "ply", "move_number")
# Compressing these would save too little.
_UNCOMPRESSED = ("san", "uci", "clock_before", "clock", "eval_cp_before", "eval_cp")


def write_moves_of(file: BinaryIO, games: pa.Table, trusted: bool) -> None:
    """Replay the games and write their moves. `trusted` moves have just been parsed, and are not checked again."""
    groups = split_by_plies(games.select(_REPLAYED_FROM), _GROUP_PLIES)
    batches = (batch for group in groups for batch in group.combine_chunks().to_batches())
    write_moves(file, (_replay_moves(batch, trusted=trusted) for batch in batches))


def _replay_moves(games: pa.RecordBatch, *, trusted: bool) -> pa.RecordBatch:
    """Return the games' rows of the moves table."""
    readings = games["packed_readings"]
    packed_moves = arrow.borrow_strings(games["packed_moves"])
    empty = {field.name: field.type for field in schemas.READINGS if readings.null_count == len(readings)}
    if native.are_orthodox(packed_moves):
        empty["variant_fen_before"] = schemas.TEXT
    wanted = [name for name in schemas.MOVES.names if name not in empty]
    sizes, raw = native.replay(packed_moves, arrow.borrow_strings(readings), wanted, trusted=trusted)
    ids = np.repeat(arrow.borrow_numbers(games["game_id"]), arrow.borrow_numbers(arrow.to_array(sizes, pa.int64())))
    columns = arrow.to_arrays(raw, schemas.MOVES) | {"game_id": arrow.number_array(ids)}
    columns |= {name: _nulls(kind, len(ids).bit_length())[: len(ids)] for name, kind in empty.items()}
    return pa.RecordBatch.from_arrays([columns[name] for name in schemas.MOVES.names], schema=schemas.MOVES)


@lru_cache(maxsize=8)
def _nulls(kind: Any, size_bits: int) -> arrow.Array:
    """Return an array of nulls. It is cached, since even nulls have values that must be zeroed."""
    nulls: arrow.Array = pa.nulls(1 << size_bits, kind)
    return nulls


def split_by_plies(games: pa.Table, max_plies: int) -> Iterator[pa.Table]:
    """Yield slices of about equal size, with at most about `max_plies` in each."""
    totals = np.cumsum(arrow.table_numbers(games, "ply_count"))
    parts = max(1, -(-int(totals[-1]) // max_plies))
    start = 0
    for end in [*np.searchsorted(totals, totals[-1] * np.arange(1, parts) // parts).tolist(), len(games)]:
        if end > start:
            yield games.slice(start, end - start)
            start = end


def cuts_between_files(games: pa.Table, paths: Iterable[Path]) -> list[int] | None:
    """Return the row of `games` at which each of its files of moves starts, and then its length.

    Return None if the files cannot be read, or their counts do not fit the games.
    """
    try:
        ends = np.cumsum([0, *(TableFile(path).count_rows() for path in paths)])
    except DatabaseError:
        return None
    totals = np.cumsum(np.append(0, arrow.table_numbers(games, "ply_count")))
    if len(ends) == 1 or ends[-1] != totals[-1]:
        return None
    cuts = totals.searchsorted(ends)
    return [*cuts[:-1].tolist(), len(games)] if (totals[cuts] == ends).all() else None


def have_same_moves(games: pa.Table, others: pa.Table) -> bool:
    """Tell whether two tables of games give the same rows of moves."""
    return bool(games.select(_REPLAYED_FROM).equals(others.select(_REPLAYED_FROM)))


def write_moves(file: BinaryIO, groups: Iterable[pa.RecordBatch]) -> None:
    """Write each batch as a row group. Its games must be in order."""
    write_page_file(file, schemas.MOVES, (_chunks(batch) for batch in groups if len(batch)))


def _chunks(batch: pa.RecordBatch) -> Iterator[ColumnChunk]:
    for field, array in zip(schemas.MOVES, batch.columns, strict=True):
        if array.null_count == len(array):
            yield ColumnChunk(Codec.NONE, None, [_page(Codec.NONE, len(array), _levels(field, array))])
        elif field.type == schemas.TEXT:
            pieces = (array[start : start + _FEN_PAGE_ROWS] for start in range(0, len(array), _FEN_PAGE_ROWS))
            yield ColumnChunk(Codec.SNAPPY, None, [_fen_page(field, piece) for piece in pieces])
        else:
            yield _dictionary_chunk(field, array)


def _fen_page(field: "pa.Field[Any]", fens: arrow.Array) -> Page:
    return Page(len(fens), *native.fen_page(_levels(field, fens), arrow.borrow_strings(fens)))


def _dictionary_chunk(field: "pa.Field[Any]", array: Any) -> ColumnChunk:
    if field.type == schemas.MOVE_TEXT:
        indexes, count = arrow.raw_values(array.indices), len(array.dictionary)
        values = native.plain_page(arrow.borrow_strings(array.dictionary))
    else:
        numbers = arrow.raw_values(array)
        indexes, distinct = _index(numbers[arrow.presence(array)] if array.null_count else numbers, field)
        count, values = len(distinct), distinct.data
    codec, bits = Codec.NONE, count.bit_length()
    if field.name not in _UNCOMPRESSED:
        codec, bits = Codec.ZSTD, -(-bits // 8) * 8  # zstd finds repeats only in whole bytes
    page = _page(codec, len(array), native.index_page(_levels(field, array), indexes, bits))
    bounds = (numbers[0].tobytes(), numbers[-1].tobytes()) if field.name == "game_id" else None  # which rises
    return ColumnChunk(codec, _page(codec, count, values), [page], bounds)


def _index(numbers: NDArray[Any], field: "pa.Field[Any]") -> tuple[NDArray[np.int32], NDArray[Any]]:
    """Return each number's index into a dictionary, and the dictionary. Counters use their range, with no hashing."""
    if field.name in _COUNTING:
        least, greatest = int(numbers.min()), int(numbers.max())
        if greatest - least < len(numbers) // 16:
            return (numbers - least).astype(np.int32, copy=False), np.arange(least, greatest + 1, dtype=numbers.dtype)
    return arrow.dictionary_of(numbers)


def _levels(field: "pa.Field[Any]", array: arrow.Array) -> bytes:
    """Encode the definition levels, which say which rows are not null: as one value repeated, or a bit for each."""
    if not field.nullable:
        return b""
    if array.null_count in (0, len(array)):
        run = varint(len(array) << 1) + bytes([not array.null_count])
    else:
        bits = np.packbits(arrow.presence(array), bitorder="little").tobytes()
        run = varint(len(bits) << 1 | 1) + bits
    return len(run).to_bytes(4, "little") + run


def _page(codec: Codec, values: int, body: "Buffer") -> Page:
    data: Any = body if codec is Codec.NONE else pa.Codec("zstd", 1).compress(pa.py_buffer(body))
    return Page(values, memoryview(body).nbytes, data)
