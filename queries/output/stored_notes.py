"""Reading games' comments, glyphs or variations in the order in which they were written.

One game may have tens of millions. So they are streamed into plain arrays, which take far less memory than
sorting them in SQL does.
"""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.queries.results import stream
from pgnlake.queries.snapshot import Snapshot

from .export_options import ExportOptions

if TYPE_CHECKING:
    from pgnlake.ext.portable import StoredColumns

_COLUMNS = {
    "comments": "seq, variation AS line, ply, coalesce(after_variation, 0) AS number, text",
    "nags": "seq, variation AS line, ply, nag AS number",
    "variations": (
        "variation AS seq, parent_variation AS line, start_ply + 1 AS ply, variation AS number, packed_moves AS text"
    ),
}
_NUMBERS = ("line", "ply", "number")
_SEQ_BITS = 32


def ids_between(first: int, last: int) -> str:
    """Return a condition with no parameters, since DuckDB would load pandas, if it is there, to look at those."""
    return f"game_id BETWEEN {first:d} AND {last:d}"


def read_notes(snapshot: Snapshot, table: str, game_ids: arrow.GameIds, options: ExportOptions) -> "StoredColumns":
    """Return the rows that a table has for some games and that the options keep, as `native.write_pgn` takes them."""
    notes = _Notes()
    is_left_out = {"comments": options.no_comments, "nags": options.no_nags, "variations": options.no_variations}
    if is_left_out[table]:
        return notes.in_order()
    query = f"SELECT game_id, {_COLUMNS[table]} FROM _stored.{table} WHERE {ids_between(game_ids[0], game_ids[-1])}"
    query += " AND variation = 0" * options.no_variations
    with snapshot.connection() as connection:
        for batch in stream(connection, query, None, ExitStack()):
            notes.add(batch, game_ids)
    return notes.in_order()


class _Notes:
    """Columns that grow in place."""

    def __init__(self) -> None:
        self._keys = bytearray()  # a game's place among the wanted ones, and below that the note's within the game
        self._numbers = {name: bytearray() for name in _NUMBERS}
        self._text_offsets = bytearray(8)
        self._text = bytearray()

    def add(self, batch: pa.RecordBatch, game_ids: arrow.GameIds) -> None:
        ids = arrow.borrow_numbers(batch["game_id"])
        places = game_ids.searchsorted(ids)
        is_wanted = game_ids[places] == ids
        self._keys += (places << _SEQ_BITS | arrow.raw_values(batch["seq"]).astype(np.uint32))[is_wanted].data
        for name, column in self._numbers.items():
            column += arrow.raw_values(batch[name])[is_wanted].astype(np.int32, copy=False).data
        if "text" in batch.schema.names and is_wanted.any():
            texts = batch["text"]
            if not is_wanted.all():
                texts = texts.take(arrow.number_array(np.flatnonzero(is_wanted)))
            offsets, data = arrow.text_parts(texts)
            self._text_offsets += (offsets[1:] - offsets[0] + len(self._text)).data
            self._text += data[offsets[0] : offsets[-1]]

    def in_order(self) -> "StoredColumns":
        keys = np.frombuffer(self._keys, np.int64)
        numbers = {name: np.frombuffer(column, np.int32) for name, column in self._numbers.items()}
        texts = None
        if len(self._text_offsets) > 8:
            buffers: list[Any] = [None, pa.py_buffer(self._text_offsets), pa.py_buffer(self._text)]
            texts = pa.Array.from_buffers(pa.large_binary(), len(keys), buffers)
        if (keys[1:] < keys[:-1]).any():  # a variation is stored when it closes, and so after those inside it
            order = keys.argsort(kind="stable")
            keys.sort()
            for column in numbers.values():
                column[:] = column[order]
            texts = None if texts is None else texts.take(arrow.number_array(order))
        keys >>= _SEQ_BITS
        columns: StoredColumns = {"game": keys, **numbers}
        if texts is not None:
            columns["text"] = arrow.borrow_strings(texts)
        return columns
