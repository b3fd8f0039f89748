"""Games as PGN in any order. If that is not by id, they pass through a temporary file."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow
from pgnlake.queries.snapshot import Snapshot
from pgnlake.queries.spill import Spill
from pgnlake.store.number_sets import Numbers, is_rising

from .export import PgnBatch, Wanted, pgn_batches
from .export_options import ExportOptions

_PART_GAMES = 1 << 13

Watch: TypeAlias = Callable[[Iterator[PgnBatch]], Iterator[PgnBatch]]


def ordered_batches(
    snapshot: Snapshot, wanted: Wanted, options: ExportOptions, watch: Watch = iter
) -> Iterator[PgnBatch]:
    """Do as `pgn_batches`, for games in any order. A match stands where the first of its boards is listed.

    The batches pass through `watch` as they are made, before any waits in a file.
    """
    if is_rising(wanted.game_ids):
        return watch(pgn_batches(snapshot, wanted, options))
    order = wanted.game_ids.argsort(kind="stable")
    rising = Wanted(wanted.game_ids[order], None if wanted.starts is None else wanted.starts[order], wanted.marks)
    return _reordered(watch(pgn_batches(snapshot, rising, options)), order)


def _reordered(batches: Iterable[PgnBatch], places: Numbers) -> Iterator[PgnBatch]:
    with Spill(len(places) // _PART_GAMES + 1) as spill:
        for batch in batches:
            own = _lowest_in_match(batch, places[batch.rows])
            spill.add(pa.table({"place": arrow.number_array(own), "text": texts_of(batch)}), own // _PART_GAMES)
        for part in filter(None, spill.read_parts()):
            games = part.take(arrow.number_array(arrow.table_numbers(part, "place").argsort(kind="stable")))
            offsets, text = arrow.text_parts(arrow.as_one_array(games["text"]))
            yield PgnBatch(text[: offsets[-1]], offsets[1:], arrow.table_numbers(games, "place"))


def _lowest_in_match(batch: PgnBatch, places: Numbers) -> Numbers:
    second = np.flatnonzero(~starts_text(batch))
    places[second] = places[second - 1] = np.minimum(places[second], places[second - 1])
    return places


def starts_text(batch: PgnBatch) -> NDArray[np.bool_]:
    """Tell for each game whether it has text of its own, as all do but a match's second board."""
    return np.diff(batch.ends, prepend=0) > 0


def texts_of(batch: PgnBatch) -> arrow.Array:
    buffers: list[Any] = [None, pa.py_buffer(np.append(0, batch.ends).data), pa.py_buffer(batch.text)]
    return pa.Array.from_buffers(pa.large_binary(), len(batch.ends), buffers)
