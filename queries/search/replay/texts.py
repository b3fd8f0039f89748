"""The position at each hit, with its game's own move counters; and the moves that follow it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.queries.partitions import GameFile, Partitions
from pgnlake.queries.search.hits import Hits, ids_of
from pgnlake.store.files import as_database_error
from pgnlake.store.number_sets import Numbers, distinct, is_rising

from .variations import Variations

if TYPE_CHECKING:
    from pgnlake.ext.portable import RawColumn

_BATCH_LINES = 4096

Texts: TypeAlias = "pa.ChunkedArray[pa.StringScalar]"
_Kernel: TypeAlias = Callable[[native.BorrowedStrings, Numbers, Numbers], "RawColumn"]


def fens_at(partitions: Partitions, hits: Hits) -> Texts:
    """Return a FEN for each hit, or NULL if its line has no such ply."""
    return _texts_at(partitions, hits, native.texts_at)


def moves_from(partitions: Partitions, hits: Hits, plies: int, notation: str) -> Texts:
    """Return so many of the moves that follow each hit, with their numbers."""
    return _texts_at(partitions, hits, partial(native.texts_at, next_moves=plies, notation=notation))


def _texts_at(partitions: Partitions, hits: Hits, kernel: _Kernel) -> Texts:
    """Go through the main lines in order of id, and then the variations. Return the texts in the hits' own order."""
    in_variation = hits["variation"] > 0
    order = np.lexsort([hits["ply"], hits["variation"], hits["game_id"], in_variation])
    main, others = np.split(hits[order], [len(hits) - np.count_nonzero(in_variation)])
    chunks = [*_in_main_lines(partitions, main, kernel), *_in_variations(partitions, others, kernel)]
    texts = pa.chunked_array(chunks, pa.string())
    return texts if is_rising(order) else texts.take(arrow.number_array(order.argsort()))


def _in_main_lines(partitions: Partitions, hits: Hits, kernel: _Kernel) -> Iterator[arrow.Array]:
    game_ids = ids_of(hits)
    for partition, own in partitions.holding(distinct(game_ids)):
        for file, ids in partition.files_with(own):
            assert ids is not None
            in_file = _hits_of_file(hits, game_ids, file)
            yield _run(kernel, file, partition.packed_moves(file, ids), ids.searchsorted(in_file["game_id"]), in_file)


def _in_variations(partitions: Partitions, hits: Hits, kernel: _Kernel) -> Iterator[arrow.Array]:
    game_ids = ids_of(hits)
    for file, ids in partitions.files_with(distinct(game_ids)):
        variations, in_file = Variations(file, ids), _hits_of_file(hits, game_ids, file)
        for first in range(0, len(in_file), _BATCH_LINES):
            batch = in_file[first : first + _BATCH_LINES]
            rows, places = np.unique(variations.rows_of(batch["game_id"], batch["variation"]), return_inverse=True)
            yield _run(kernel, file, variations.lines(rows), places, batch)


def _hits_of_file(hits: Hits, game_ids: Numbers, file: GameFile) -> Hits:
    return hits[game_ids.searchsorted(file.first_game_id) : game_ids.searchsorted(file.next_game_id)]


def _run(kernel: _Kernel, file: GameFile, lines: arrow.Array, rows: Numbers, hits: Hits) -> arrow.Array:
    with as_database_error(file.table.path):
        return arrow.to_string_array(kernel(arrow.borrow_strings(lines), rows, hits["ply"].astype(np.int64)))
