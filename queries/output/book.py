"""A Polyglot opening book from games."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import SUMMARY_COLUMNS, game_summaries
from pgnlake.queries.snapshot import Snapshot
from pgnlake.queries.view_sql import sql_file
from pgnlake.queries.views import query_errors
from pgnlake.store.duck import connect_bare

_MOVES = pa.schema({"key": pa.uint64(), "move": pa.int32(), "points": pa.int32()})
_ENTRY = np.dtype([("key", ">u8"), ("move", ">u2"), ("weight", ">u2"), ("learn", ">u4")])


def write_book(file: BinaryIO, snapshot: Snapshot, game_ids: GameIds, plies: int, min_games: int) -> int:
    """Write the book, and return its number of entries."""

    def moves() -> Iterator[pa.RecordBatch]:
        for games in snapshot.partitions.games(["packed_moves", *SUMMARY_COLUMNS], game_ids, ("result",)):
            raw = native.book_moves(arrow.borrow_strings(games["packed_moves"]), game_summaries(games), plies)
            yield pa.RecordBatch.from_arrays(list(arrow.to_arrays(raw, _MOVES).values()), schema=_MOVES)

    total = 0
    with connect_bare() as connection:
        with query_errors():
            connection.register("played", pa.RecordBatchReader.from_batches(_MOVES, moves()))
            rows = connection.sql(sql_file("book"), params={"min_games": min_games}).to_arrow_reader()
        for batch in rows:
            entries = np.zeros(len(batch), _ENTRY)
            for name in batch.schema.names:
                entries[name] = arrow.borrow_numbers(batch[name])
            file.write(entries.tobytes())
            total += len(entries)
    return total
