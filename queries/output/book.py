"""A Polyglot opening book from games: count their moves, divide the counts by key, and add up one part at a time."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import RESULTS, UNDECIDED
from pgnlake.queries.partitions import GameFile, read_games
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.search.replay.variations import Variations
from pgnlake.queries.spill import Spill
from pgnlake.store.files import TableFile, as_database_error
from pgnlake.store.number_sets import Numbers
from pgnlake.store.workers import start_workers, thread_count

_COUNTS = pa.schema({"key": pa.int64(), "count": pa.int32()})
_ENTRY_BYTES = 16
_PART_MOVES = 1 << 20
_MAX_THREADS = 4  # one thread writes all that they make, and more would only take memory


def write_book(file: BinaryIO, search: Search, game_ids: GameIds | None, plies: int, min_games: int) -> int:
    """Write the book of some of a search's games, or of all the database's, and return its number of entries."""
    manifest, plan = search.snapshot.manifest, search.plan
    files = list(search.snapshot.partitions.files_with(game_ids))
    games = manifest.games if game_ids is None else len(game_ids)
    moves = min(games * plies, sum(segment.plies for segment in manifest.segments))
    if plan.in_variations:
        moves += plies * sum(each.variations.count_rows() for each, _ in files if each.variations)
    bits = (moves // _PART_MOVES).bit_length()
    threads = min(thread_count(plan.selection.get("threads")), _MAX_THREADS)
    total = 0
    with Spill(1 << bits) as spill, start_workers(threads) as workers:
        for counts in workers.results(_count_moves, ((*each, plies, plan.in_variations) for each in files)):
            spill.add(counts, _first_bits(arrow.table_numbers(counts, "key"), bits))
        for entries in workers.results(_entries, ((rows, bits, min_games) for rows in spill.read_parts() if rows)):
            file.write(entries)
            total += len(entries) // _ENTRY_BYTES
    return total


def _count_moves(file: GameFile, game_ids: GameIds | None, plies: int, in_variations: bool) -> pa.Table:
    counts = [pa.Table.from_batches([], _COUNTS)]
    file = file._replace(table=TableFile(file.table.path))  # or the snapshot would keep every file's footer
    with as_database_error(file.table.path):
        if batches := list(read_games(file.table, ["packed_moves", "result"], game_ids, ["result"])):
            games = pa.Table.from_batches(batches)
            codes, labels = arrow.table_labels(games, "result")
            results = np.array([*map(RESULTS.index, labels)], np.int64)[codes]
            counts.append(_counts(arrow.as_one_array(games["packed_moves"]), results, np.zeros_like(results), plies))
        if in_variations and file.variations:
            variations = Variations(file, game_ids)
            for rows in variations.batches():  # a game's result says nothing of its variations
                results = np.full(len(rows), UNDECIDED)
                counts.append(_counts(variations.lines(rows), results, variations.start_plies[rows], plies))
    return pa.concat_tables(counts)


def _counts(lines: arrow.Array, results: Numbers, first_plies: Numbers, plies: int) -> pa.Table:
    raw = native.book_counts(arrow.borrow_strings(lines), results, first_plies, plies)
    return pa.table(arrow.to_arrays(raw, _COUNTS))


def _first_bits(keys: Numbers, bits: int) -> Numbers:
    return keys >> (64 - bits) & (1 << bits) - 1


def _entries(rows: pa.Table, bits: int, min_games: int) -> memoryview:
    keys, counts = (arrow.raw_values(arrow.as_one_array(column)) for column in rows.columns)
    return memoryview(native.book_entries(keys.view(np.uint64), counts.view(np.uint32), bits, min_games))
