"""One search of one commit. Counting, listing, exploring, ranking and exporting all take their games from here.

    players and conditions -> candidates -> those that reach the position -> those that match the scan -> hits

A step that the plan lacks is skipped. With neither a position nor a scan, the candidates are the answer.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import Arrivals, rating_sums
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.forks import cached_property
from pgnlake.store.workers import cluster_client, thread_count

from .candidates import candidates_for, filtered_count, filtered_ids
from .finders import Candidates, PositionFinder, ScanFinder, ids_of
from .plan import Plan


class RatedGames(NamedTuple):
    """Some games, a column at a time."""

    rating_sums: NDArray[np.int64]
    game_ids: GameIds
    plies: NDArray[np.int32]


class Search:
    """Each game comes once, in order of id. It may be used only while its snapshot is held."""

    def __init__(self, snapshot: Snapshot, plan: Plan) -> None:
        self.snapshot = snapshot
        self.plan = plan

    def hits(self, limit: int | None = None) -> Arrivals | None:
        """Return where each game first matches the scan or else the position; None if the plan has neither."""
        if self.plan.has_scan:
            return self._all_scan_hits if limit is None else self._scan_hits(limit)
        if self.plan.has_position:
            finder, candidates = self._position_step
            return finder.hits(candidates, limit)
        return None

    def game_ids(self, limit: int | None = None) -> GameIds:
        hits = self.hits(limit)
        return filtered_ids(self.snapshot, self.plan, limit) if hits is None else ids_of(hits)

    @cached_property
    def game_ids_unless_all(self) -> GameIds | None:
        """As `game_ids`, but None for a plan that takes every game."""
        plan = self.plan
        return self.game_ids() if plan.is_narrowed or plan.has_position or plan.has_scan else None

    def count(self) -> int:
        if self._ends_at_position:
            finder, candidates = self._position_step
            return finder.count(candidates)
        hits = self.hits()
        return filtered_count(self.snapshot, self.plan) if hits is None else len(hits)

    def count_undecided(self, name: str) -> int:
        """Return how many games are left out only because their tags cannot decide the filter of this name, if any."""
        return Search(self.snapshot, self.plan.undecided(name)).count() if name in self.plan.filters else 0

    def tally_moves(self) -> native.MoveTallies:
        """Return the totals of the moves that the games play from the position or, with none, from the start."""
        if self._ends_at_position:
            finder, candidates = self._position_step
            return finder.tally_moves(candidates)
        finder = PositionFinder(self.snapshot.partitions, self.plan.position)
        return finder.tally_moves(Candidates(self.game_ids_unless_all))

    def rated_games(self) -> Iterator[RatedGames]:
        """Yield the games with the sums of their ratings, in batches of bounded size. With no hits, plies are 0."""
        if self._ends_at_position:
            finder, candidates = self._position_step
            for batch in finder.batches(candidates):
                yield RatedGames(rating_sums(batch), batch["game_id"], batch["ply"])
            return
        hits, done = self.hits(), 0
        for games in self.snapshot.partitions.games(["white_elo", "black_elo"], self.game_ids_unless_all):
            plies = np.zeros(len(games), np.int32) if hits is None else hits["ply"][done : done + len(games)]
            done += len(games)
            ratings = arrow.numbers_or(games["white_elo"], 0) + arrow.numbers_or(games["black_elo"], 0)
            yield RatedGames(ratings, arrow.borrow_numbers(games["game_id"]), plies)

    def send_notes(self) -> None:
        """Tell the user of an old index, which spellings are taken, and how many games have too vague a date."""
        selection, period = self.plan.selection, self.plan.period
        if (self.plan.has_position or self.plan.has_scan) and (note := self.snapshot.old_index_note):
            self._send_note(note)
        for role, text in (("Player", selection.get("player")), ("Opponent", selection.get("opponent"))):
            if text is not None:
                player = self.snapshot.player(text).to_player()
                self._send_note(f"{role}: {player}", is_warning=bool(player.left_out))
        if period and (count := self.count_undecided("period")):
            games = "1 game" if count == 1 else f"{count:,} games"
            self._send_note(f"Left out {games} as undecidable: the date is missing, or too vague for {period}")

    def _send_note(self, text: str, *, is_warning: bool = True) -> None:
        if on_note := self.plan.selection.get("on_note"):
            on_note(text)
        else:
            import logging  # the command line, which always takes its notes, starts faster without it

            logging.getLogger("pgnlake").log(logging.WARNING if is_warning else logging.INFO, "%s", text)

    @property
    def _ends_at_position(self) -> bool:
        """Whether the position is the last step, so that its finder can count or tally without listing the hits."""
        return self.plan.has_position and not self.plan.has_scan

    @cached_property
    def _position_step(self) -> tuple[PositionFinder, Candidates]:
        finder = PositionFinder(self.snapshot.partitions, self.plan.position)
        return finder, candidates_for(self.snapshot, self.plan, finder)

    @cached_property
    def _all_scan_hits(self) -> Arrivals:
        return self._scan_hits(None)

    def _scan_hits(self, limit: int | None) -> Arrivals:
        scan, selection = self.plan.scan, self.plan.selection
        assert scan
        with cluster_client(selection.get("scheduler"), selection.get("client")) as client:
            finder = ScanFinder(self.snapshot.partitions, scan, thread_count(selection.get("threads")), client)
            if not self.plan.has_position:
                return finder.hits(candidates_for(self.snapshot, self.plan, finder), limit)
            position_finder, candidates = self._position_step
            return finder.hits(Candidates(ids_of(position_finder.hits(candidates))), limit)
