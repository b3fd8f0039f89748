"""Picking, joining and sorting the rows of stored tables in memory, without pyarrow.compute, which is slow to load."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native

from .number_sets import NO_NUMBERS, Numbers, is_in

Tables: TypeAlias = dict[str, pa.Table]
"""By name, each table that has rows."""
Mask: TypeAlias = NDArray[np.bool_]

_TUPLES_AT_ONCE = 1 << 14
_MAX_CUTS = 16


def row_tuples(rows: pa.Table | None, *columns: str) -> Iterator[tuple[Any, ...]]:
    """Yield each row's values in these columns. An absent table has no rows."""
    for batch in rows.select(columns).to_batches(_TUPLES_AT_ONCE) if rows else ():
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def row_game_ids(rows: pa.Table) -> Numbers:
    """Return each row's `game_id`, or 0 for a problem that belongs to no game."""
    return np.concatenate([NO_NUMBERS, *(arrow.numbers_or(chunk, 0) for chunk in rows["game_id"].chunks)])


def is_present(rows: pa.Table, column: str) -> Mask:
    return np.concatenate([np.empty(0, bool), *map(arrow.presence, rows[column].chunks)])


def has_label(rows: pa.Table, column: str, wanted: Collection[str]) -> Mask:
    codes, labels = arrow.table_labels(rows, column)
    is_wanted: Mask = np.array([*(label in wanted for label in labels), False])[codes]
    return is_wanted


def rows_of_games(rows: pa.Table, game_ids: Numbers | Collection[int]) -> pa.Table:
    return arrow.rows_where(rows, is_in(row_game_ids(rows), game_ids))


def hash_columns(rows: pa.Table | pa.RecordBatch, columns: Sequence[str]) -> Numbers:
    """Hash each row. Databases keep these hashes, so they must never change."""
    hashes = np.zeros(len(rows), np.uint64)
    for name in columns:
        column: Any = rows[name]
        start = 0
        for chunk in filter(len, column.chunks if isinstance(rows, pa.Table) else [column]):
            own = hashes[start : start + len(chunk)]
            if pa.types.is_primitive(chunk.type):
                native.hash_numbers(arrow.numbers_or(chunk, -(2**63)), own)
            else:
                native.hash_texts(arrow.borrow_strings(chunk), own, skip_spaces=name in ("text", "unread"))
            start += len(chunk)
    return hashes.view(np.int64)


def without_rows(rows: pa.Table, goes: Mask) -> pa.Table:
    """Drop some rows. If they are few, the others are not copied."""
    places = np.flatnonzero(goes)
    if len(places) > _MAX_CUTS:
        return arrow.rows_where(rows, ~goes)
    return pa.concat_tables([piece for piece in _around(rows, places.tolist()) if len(piece)] or [rows[:0]])


def with_rows_replaced(rows: pa.Table, places: list[int], new_rows: pa.Table) -> pa.Table:
    """Put a new row at each of the places, which rise. If they are few, the other rows are not copied."""
    if len(places) > _MAX_CUTS:
        order = np.arange(len(rows))
        order[places] = len(rows) + np.arange(len(places))
        return pa.concat_tables([rows, new_rows]).take(arrow.number_array(order))
    pieces = (each for row, kept in enumerate(_around(rows, places)) for each in (kept, new_rows[row : row + 1]))
    return pa.concat_tables(list(filter(len, pieces)))


def _around(rows: pa.Table, places: list[int]) -> list[pa.Table]:
    """Return the rows before, between and after the places."""
    return [rows[before + 1 : after] for before, after in pairwise([-1, *places, len(rows)])]


def concat_tables(parts: Iterable[Tables]) -> Tables:
    pieces: dict[str, list[pa.Table]] = {}
    for part in parts:
        for name, rows in part.items():
            if len(rows):
                pieces.setdefault(name, []).append(rows)
    return {name: pa.concat_tables(each) for name, each in pieces.items()}


def sorted_by_game(rows: pa.Table) -> pa.Table:
    """Sort by game, stably. A problem that belongs to no game stays behind the rows that it follows."""
    ids = row_game_ids(rows)
    order = np.argsort(np.where(ids, ids, np.maximum.accumulate(ids)), kind="stable")
    return rows if (np.diff(order) > 0).all() else rows.take(arrow.number_array(order))
