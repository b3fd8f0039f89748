"""Choosing the places that an export writes: the positions of a list, or those at which its games start."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.queries.search.hits import Hits, games_in, hits_without_plies, ids_of, joined
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.search.plan import Plan
from pgnlake.queries.search.replay.probes import ORTHODOX
from pgnlake.queries.search.replay.texts import fens_at
from pgnlake.store.errors import UsageError
from pgnlake.store.number_sets import distinct
from pgnlake.store.rows import has_label, is_present

from .export_options import ExportOptions

_BATCH_HITS = 1 << 18
_PAST_ANY_GAME = 1 << 30
_COLUMNS = ["variant", "start_fen", "ply_count", "packed_moves"]


def options_for(plan: Plan, options: ExportOptions) -> ExportOptions:
    """Return the options as they are meant for a search. Raises UsageError if they need what it does not give."""
    if options.format == "html" and plan.has_hits:
        options = replace(options, from_match=True)  # so `plies` is the length of a solution
    _check_export(plan, options)
    return options


def _check_export(plan: Plan, options: ExportOptions) -> None:
    has_before = options.before is not None
    for flag, is_given in (("mark", options.mark), ("from-match", options.from_match), ("before", has_before)):
        if is_given and not plan.has_hits:
            raise UsageError(f"{flag} needs the place where a position or a pattern matches, so give one")
    if plan.finds_every and options.is_at_ply and options.format != "pgn":
        raise UsageError("plies takes one position of each game, so it does not go with every")
    # After a position alone, it is how to make a suite of one opening's lines.
    if options.is_at_ply and options.format != "pgn" and (plan.has_scan or plan.is_similar or has_before):
        raise UsageError(
            f"plies would take the position after {options.plies} plies of each game, and not the one that matches; "
            "leave it out, or use before for an earlier position"
        )
    if has_before and plan.in_variations and options.format == "pgn":
        raise UsageError("a game cannot start before a match in a variation, so before does not go with variations")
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
        self._left_out: Counter[str] = Counter()

    def places(self, search: Search, limit: int | None) -> Hits:
        """Return the first `limit` places, in the search's order."""
        options, plan = self._options, search.plan
        lacks_some = options.is_at_ply or not plan.has_hits
        if not (lacks_some or options.unique):
            return self._moved_back(search.rows(limit))
        # Nearness orders every game, and what is sorted after that would have nothing to do with the position.
        hits = self._moved_back(search.rows(limit if plan.is_similar and plan.order_by is not None else None))
        if options.is_at_ply:
            hits = hits_without_plies(games_in(hits))
            hits["ply"] = min(options.plies or 0, _PAST_ANY_GAME)
        kept: list[Hits] = []
        for first in range(0, len(hits), _BATCH_HITS):
            if limit is not None and sum(map(len, kept)) >= limit:
                break
            kept.append(self._kept(search, hits[first : first + _BATCH_HITS]))
        return joined(kept)[:limit]

    def notes(self) -> list[str]:
        """Say how many games had no position to give, and why."""
        return [
            f"Left out {'1 game' if count == 1 else f'{count:,} games'} {reason}"
            for reason, count in self._left_out.items()
            if count
        ]

    def _moved_back(self, hits: Hits) -> Hits:
        if self._options.before:
            hits = hits.copy()  # the search keeps them, for the marks
            hits["ply"] = np.maximum(hits["ply"].astype(np.int64) - min(self._options.before, _PAST_ANY_GAME), 0)
        return hits

    def _kept(self, search: Search, hits: Hits) -> Hits:
        if self._options.is_at_ply or not search.plan.has_hits:
            hits = self._with_position(search, hits)
        if not self._options.unique:
            return hits
        import pyarrow.compute as pc  # slow to load

        fens = arrow.as_one_array(fens_at(search.snapshot.partitions, hits))
        hashes = np.zeros(len(hits), np.uint64)
        native.hash_texts(arrow.borrow_strings(pc.replace_substring_regex(fens, r" \d+ \d+$", "")), hashes)
        return hits[self._first_seen(hashes)]

    def _with_position(self, search: Search, hits: Hits) -> Hits:
        """Keep the hits, one for each game, that have the ply. As PGN, a shorter game counts by its last position."""
        options, game_ids = self._options, distinct(ids_of(hits))
        games = pa.Table.from_batches(search.snapshot.partitions.games(_COLUMNS, game_ids, ["variant"]))
        games = games.take(arrow.number_array(game_ids.searchsorted(hits["game_id"])))
        lengths, tests = arrow.table_numbers(games, "ply_count"), {}
        if options.format == "pgn":
            hits["ply"] = np.minimum(hits["ply"], lengths)
        elif not search.plan.has_hits and search.plan.selection.get("variant") is None:
            tests["of other variants; name one with --variant"] = has_label(games, "variant", ORTHODOX)
        if options.is_at_ply:
            tests[f"with no position at ply {options.plies}"] = is_present(games, "packed_moves") & (
                hits["ply"] <= lengths
            )
        else:
            reason = "with no set-up position; choose positions with --plies, --pattern or --motif"
            tests[reason] = is_present(games, "packed_moves") & is_present(games, "start_fen")
        is_kept = np.ones(len(hits), bool)
        for reason, passes in tests.items():
            self._left_out[reason] += int((is_kept & ~passes).sum())
            is_kept &= passes
        return hits[is_kept]

    def _first_seen(self, hashes: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Return the rows whose hash has not come before, and remember those."""
        hashes, rows = np.unique(hashes, return_index=True)
        places = self._seen.searchsorted(hashes)
        is_new = places == self._seen.searchsorted(hashes, "right")
        self._seen = np.insert(self._seen, places[is_new], hashes[is_new])
        return np.sort(rows[is_new])
