"""A search's games as PGN, in its order. If that is not by id, they pass through a temporary file."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.search.hits import NO_HITS, games_in, ids_of
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.spill import Spill
from pgnlake.store.errors import UsageError

from .export import PgnBatch, pgn_batches

_PART_GAMES = 1 << 13


def export_search(search: Search, limit: int | None, notation: str, mark: bool) -> Iterator[tuple[int, memoryview]]:
    """Search now, and return the text of the first `limit` games as `texts_in_order` yields it."""
    if mark and not search.plan.has_hits:
        raise UsageError("mark shows where a position or a pattern matches, so give one")
    if mark or search.plan.is_similar or search.plan.order_by is not None:
        hits = search.hits_of_games(limit)
        game_ids = games_in(hits) if search.plan.finds_every else ids_of(hits)
    else:
        hits, game_ids = NO_HITS, search.game_ids(limit)
    batches = pgn_batches(search.snapshot, np.sort(game_ids, kind="stable"), notation, hits if mark else NO_HITS)
    return texts_in_order(batches, game_ids)


def texts_in_order(batches: Iterable[PgnBatch], game_ids: GameIds) -> Iterator[tuple[int, memoryview]]:
    """Yield the games of these batches in the order of `game_ids`, some at a time, with their number.

    A match stands where the first of its boards is listed.
    """
    if (game_ids[1:] > game_ids[:-1]).all():
        yield from ((len(batch.game_ids), batch.text) for batch in batches)
        return
    by_id = game_ids.argsort()
    rising = game_ids[by_id]
    with Spill(len(game_ids) // _PART_GAMES + 1) as spill:
        for batch in batches:
            rows = np.minimum(rising.searchsorted(batch.game_ids), len(rising) - 1)
            places = np.where(rising[rows] == batch.game_ids, by_id[rows], len(game_ids))
            _, firsts, matches = np.unique(batch.match_ids, return_index=True, return_inverse=True)
            places = np.minimum.reduceat(places, firsts)[matches]
            spill.add(pa.table({"place": arrow.number_array(places), "text": _texts_of(batch)}), places // _PART_GAMES)
        for part in filter(None, spill.read_parts()):
            order = arrow.table_numbers(part, "place").argsort()
            yield len(part), arrow.joined_bytes(arrow.as_one_array(part["text"]).take(arrow.number_array(order)))


def _texts_of(batch: PgnBatch) -> arrow.Array:
    buffers: list[Any] = [None, pa.py_buffer(np.append(0, batch.ends).data), pa.py_buffer(batch.text)]
    return pa.Array.from_buffers(pa.large_binary(), len(batch.ends), buffers)
