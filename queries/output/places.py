"""Choosing the places that an export writes: the positions of a list, or those at which its games start."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.queries.search.hits import Hits, games_in, hits_without_plies, joined
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.search.plan import Plan
from pgnlake.queries.search.replay.texts import fens_at
from pgnlake.store.errors import UsageError

from .export_options import ExportOptions

_BATCH_HITS = 1 << 18
_PAST_ANY_GAME = 1 << 30
_USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def check_export(plan: Plan, options: ExportOptions) -> None:
    """Raise UsageError if the options need something that the search does not give."""
    for flag, is_given in (("mark", options.mark), ("from-match", options.from_match)):
        if is_given and not plan.has_hits:
            raise UsageError(f"{flag} needs the place where a position or a pattern matches, so give one")
    if options.from_match and options.format == "pgn" and plan.position.variant == "bughouse":
        raise UsageError("a bughouse match cannot start from a position, so it does not go with from-match")
    if options.from_match and options.no_variations and plan.in_variations and options.format == "pgn":
        raise UsageError("a match may lie in a variation, so from-match cannot have both variations and no-variations")
    if options.unique and options.format == "pgn" and not plan.has_hits and options.plies is None:
        raise UsageError("unique compares the positions at plies or at a match; for repeated games, see duplicates")


class PlaceChooser:
    """It may be given several searches in turn, and a position that is unique is so among them all."""

    def __init__(self, options: ExportOptions) -> None:
        self._options = options
        self._seen = np.empty(0, np.uint64)  # the sorted hashes of the positions so far
        self._left_out = 0

    def places(self, search: Search, limit: int | None) -> Hits:
        """Return the first `limit` places, in the search's order."""
        options, plan = self._options, search.plan
        lacks_some = options.is_at_ply or not plan.has_hits
        if not (lacks_some or options.unique):
            return search.rows(limit)
        # Nearness orders every game, and what is sorted after that would have nothing to do with the position.
        hits = search.rows(limit if plan.is_similar and plan.order_by is not None else None)
        if options.is_at_ply:
            hits = hits_without_plies(games_in(hits))
            hits["ply"] = min(options.plies or 0, _PAST_ANY_GAME)
        kept: list[Hits] = []
        for first in range(0, len(hits), _BATCH_HITS):
            if limit is not None and sum(map(len, kept)) >= limit:
                break
            kept.append(self._kept(search, hits[first : first + _BATCH_HITS]))
        return joined(kept)[:limit]

    def note(self) -> str | None:
        """Say how many games had no position to give, if any did."""
        games = "1 game" if self._left_out == 1 else f"{self._left_out:,} games"
        if not self._left_out:
            return None
        if self._options.is_at_ply:
            return f"Left out {games} with no position at ply {self._options.plies}"
        return f"Left out {games} with no set-up position; choose positions with --plies, --pattern or --motif"

    def _kept(self, search: Search, hits: Hits) -> Hits:
        import pyarrow.compute as pc  # slow to load

        fens = arrow.as_one_array(fens_at(search.snapshot.partitions, hits))
        is_kept = arrow.presence(fens)
        if not (self._options.is_at_ply or search.plan.has_hits):
            is_kept &= arrow.numbers_or(pc.not_equal(fens, pa.scalar(_USUAL_START)).cast(pa.int8()), 0) > 0
        self._left_out += len(hits) - int(is_kept.sum())
        rows = np.flatnonzero(is_kept)
        if self._options.unique:
            hashes = np.zeros(len(hits), np.uint64)
            native.hash_texts(arrow.borrow_strings(pc.replace_substring_regex(fens, r" \d+ \d+$", "")), hashes)
            rows = rows[self._first_seen(hashes[rows])]
        return hits[rows]

    def _first_seen(self, hashes: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Return the rows whose hash has not come before, and remember those."""
        hashes, rows = np.unique(hashes, return_index=True)
        places = self._seen.searchsorted(hashes)
        is_new = places == self._seen.searchsorted(hashes, "right")
        self._seen = np.insert(self._seen, places[is_new], hashes[is_new])
        return np.sort(rows[is_new])
