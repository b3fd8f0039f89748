"""A Polyglot opening book from games: count their moves, divide the counts by key, and add up one part at a time."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.partitions import read_games
from pgnlake.queries.snapshot import Snapshot
from pgnlake.queries.spill import Spill
from pgnlake.store.files import TableFile, as_database_error
from pgnlake.store.number_sets import Numbers
from pgnlake.store.workers import start_workers, thread_count

_COUNTS = pa.schema({"key": pa.int64(), "count": pa.int32()})
_ENTRY_BYTES = 16
_PART_MOVES = 1 << 20
_MAX_THREADS = 4  # one thread writes all that they make, and more would only take memory


def write_book(
    file: BinaryIO, snapshot: Snapshot, game_ids: GameIds | None, plies: int, min_games: int, threads: int | None
) -> int:
    """Write the book of these games, or of all, and return its number of entries."""
    games = snapshot.manifest.games if game_ids is None else len(game_ids)
    moves = min(games * plies, sum(segment.plies for segment in snapshot.manifest.segments))
    bits = (moves // _PART_MOVES).bit_length()
    total = 0
    with Spill(1 << bits) as spill, start_workers(min(thread_count(threads), _MAX_THREADS)) as workers:
        files = snapshot.partitions.files_with(game_ids)
        for counts in workers.results(_count_moves, ((each.table, own, plies) for each, own in files)):
            spill.add(counts, _first_bits(arrow.table_numbers(counts, "key"), bits))
        for entries in workers.results(_entries, ((rows, bits, min_games) for rows in spill.read_parts() if rows)):
            file.write(entries)
            total += len(entries) // _ENTRY_BYTES
    return total


def _count_moves(file: TableFile, game_ids: GameIds | None, plies: int) -> pa.Table:
    batches = list(read_games(file, ["packed_moves", "result"], game_ids, ["result"]))
    if not batches:
        return pa.Table.from_batches([], _COUNTS)
    games = pa.Table.from_batches(batches)
    codes, labels = arrow.table_labels(games, "result")
    with as_database_error(file.path):
        results = np.array([*map(native.RESULTS.index, labels)], np.int64)[codes]
        lines = arrow.borrow_strings(arrow.as_one_array(games["packed_moves"]))
        raw = native.book_counts(lines, results, np.zeros(len(games), np.int64), plies)
    return pa.table(arrow.to_arrays(raw, _COUNTS))


def _first_bits(keys: Numbers, bits: int) -> Numbers:
    return keys >> (64 - bits) & (1 << bits) - 1


def _entries(rows: pa.Table, bits: int, min_games: int) -> memoryview:
    keys, counts = (arrow.raw_values(arrow.as_one_array(column)) for column in rows.columns)
    return memoryview(native.book_entries(keys.view(np.uint64), counts.view(np.uint32), bits, min_games))
