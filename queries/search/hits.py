"""What a search finds: for each match, a game and the place in it. ext/search/plies.pxi describes the fields."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pgnlake.ext import native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import ARRIVAL, Arrivals

HIT = np.asarray(native.blank_hits()).dtype
Hits: TypeAlias = NDArray[np.void]
NO_HITS = np.empty(0, HIT)


def as_hits(raw: Any) -> Hits:
    return np.frombuffer(raw, HIT)


def hits_of(arrivals: Arrivals) -> Hits:
    hits = np.zeros(len(arrivals), HIT)
    for field in ("game_id", "ply", "move"):
        hits[field] = arrivals[field]
    return hits


def arrivals_of(hits: Hits, summaries: NDArray[np.int64]) -> Arrivals:
    """`summaries` has that of each hit's game."""
    arrivals = np.zeros(len(hits), ARRIVAL)
    arrivals["summary"] = summaries
    for field in ("game_id", "ply", "move"):
        arrivals[field] = hits[field]
    return arrivals


def ids_of(hits: Hits | Arrivals) -> GameIds:
    return np.ascontiguousarray(hits["game_id"])


def joined(batches: Iterable[Hits]) -> Hits:
    # Far faster than numpy's concatenation of arrays that have fields.
    return as_hits(bytearray().join(np.ascontiguousarray(batch).data for batch in batches))


def first_of_each(hits: Hits, *fields: str) -> Hits:
    """Keep the first of each run of hits that agree in these fields."""
    is_new = np.zeros(len(hits), bool)
    is_new[:1] = True
    for field in fields:
        is_new[1:] |= hits[field][1:] != hits[field][:-1]
    return hits if is_new.all() else hits[is_new]


def sorted_by(hits: Hits, *fields: str) -> Hits:
    return hits[np.lexsort([hits[field] for field in reversed(fields)])]


def first_games(batches: Iterable[Hits], limit: int | None) -> Hits:
    """Return the hits of the first `limit` games, and take no batch that is not needed. Each game is in one batch."""
    if limit is None:
        return joined(batches)
    taken = []
    for batch in batches:
        ids = batch["game_id"]
        ends = np.flatnonzero(ids[1:] != ids[:-1]) + 1  # of every game but the last
        taken.append(batch if limit > len(ends) else batch[: ends[limit - 1] if limit else 0])
        limit -= len(ends) + bool(len(batch))
        if limit <= 0:
            break
    return joined(taken)


def nearest_games(hits: Hits, limit: int | None) -> Hits:
    """Order hits by distance, and then by id. Each game has one."""
    if limit is not None and limit < len(hits):
        hits = hits[hits["distance"] <= np.partition(hits["distance"], limit)[limit]]
    return sorted_by(hits, "distance", "game_id")[:limit]


def games_in(hits: Hits) -> GameIds:
    """Return each game once, in the order of its first hit."""
    ids = ids_of(hits)
    return ids[np.sort(np.unique(ids, return_index=True)[1])]


def hits_without_plies(game_ids: GameIds) -> Hits:
    hits = np.zeros(len(game_ids), HIT)
    hits["game_id"] = game_ids
    return hits
