"""The position at each hit, with its game's own move counters."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.queries.partitions import GameFile, Partitions
from pgnlake.queries.search.hits import Hits, ids_of
from pgnlake.store.files import as_database_error
from pgnlake.store.number_sets import Numbers, distinct

from .variations import Variations

_BATCH_LINES = 4096


def fens_at(partitions: Partitions, hits: Hits) -> "pa.ChunkedArray[pa.StringScalar]":
    """Return a FEN for each hit. They must be in order of id, and a game's in order of variation."""
    game_ids = ids_of(hits)
    chunks = []
    for partition, own in partitions.holding(distinct(game_ids)):
        for file, ids in partition.files_with(own):
            assert ids is not None
            in_file = hits[game_ids.searchsorted(ids[0]) : game_ids.searchsorted(ids[-1], "right")]
            chunks.append(_fens_in(file, partition.packed_moves(file, ids), ids, in_file))
    return pa.chunked_array(chunks, pa.string())


def _fens_in(file: GameFile, main_lines: arrow.Array, game_ids: Numbers, hits: Hits) -> arrow.Array:
    is_main = hits["variation"] == 0
    main, others = hits[is_main], hits[~is_main]
    with as_database_error(file.table.path):
        fens = _fens_of(main_lines, game_ids.searchsorted(main["game_id"]), main)
        if not len(others):
            return fens
        fens = pa.concat_arrays([fens, *_fens_in_variations(file, others)])
    return fens.take(arrow.number_array((~is_main).argsort(kind="stable").argsort()))


def _fens_in_variations(file: GameFile, hits: Hits) -> Iterator[arrow.Array]:
    variations = Variations(file, distinct(ids_of(hits)))
    for first in range(0, len(hits), _BATCH_LINES):
        batch = hits[first : first + _BATCH_LINES]
        rows, places = np.unique(variations.rows_of(batch["game_id"], batch["variation"]), return_inverse=True)
        yield _fens_of(variations.lines(rows), places, batch)


def _fens_of(lines: arrow.Array, rows: Numbers, hits: Hits) -> arrow.Array:
    return arrow.to_string_array(native.fens_at(arrow.borrow_strings(lines), rows, hits["ply"].astype(np.int64)))
