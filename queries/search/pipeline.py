"""One search of one commit. Counting, listing, exploring, ranking and exporting all take their games from here.

    players and conditions -> candidates -> those that reach the position -> those that match the scan -> hits -> order

A step that the plan lacks is skipped. With neither a position nor a scan, the candidates are the answer. Variations
are searched apart from main lines, and their hits join those.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np

from pgnlake.ext import native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import Arrivals
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.forks import cached_property
from pgnlake.store.number_sets import distinct
from pgnlake.store.workers import cluster_client, thread_count

from .candidates import candidates_for, filtered_count, filtered_ids, ids_in_order
from .hits import NO_HITS, Hits, games_in, hits_without_plies, ids_of, joined, sorted_by
from .notes import send_note, undecided_note
from .order import check_order, ordered_hits
from .plan import Plan
from .positions import Candidates, PositionFinder
from .replay.probes import ExactPosition, LineSearch, Probe, Scan
from .replay.replayer import Batches, Replayer, chosen_hits, in_order, with_variations


class Search:
    """Games come in order of id, unless the plan has another. It may be used only while its snapshot is held."""

    def __init__(self, snapshot: Snapshot, plan: Plan) -> None:
        self.snapshot = snapshot
        self.plan = plan
        check_order(snapshot, plan)

    def rows(self, limit: int | None = None) -> Hits:
        """Return the first `limit` hits. If the plan finds only games, their other fields are 0."""
        if self.plan.order_by is None:
            return self._hits(limit)[:limit] if self.plan.has_hits else hits_without_plies(self.game_ids(limit))
        if not (self.plan.has_hits or self.plan.has_players):
            return hits_without_plies(ids_in_order(self.snapshot, self.plan, limit))
        if not self.plan.has_hits:
            return ordered_hits(self.snapshot, self.plan, hits_without_plies(self.game_ids()), limit)
        # With no bound on the distance, the order of all games would have nothing to do with the position.
        is_unbounded = self.plan.is_similar and self.plan.selection.get("max_distance") is None
        return ordered_hits(self.snapshot, self.plan, self._hits(limit if is_unbounded else None), limit)

    def hits_of_games(self, limit: int | None = None) -> Hits:
        """Return all the rows of the first `limit` games."""
        if not self.plan.finds_every:
            return self.rows(limit)
        if self.plan.order_by is None:
            return self._hits(limit)
        hits = self.rows()
        return hits[np.isin(hits["game_id"], games_in(hits)[:limit])]

    def game_ids(self, limit: int | None = None) -> GameIds:
        """Return the first `limit` games, but in order of id."""
        if self.plan.finds_every and self.plan.order_by is None:
            return Search(self.snapshot, self.plan.for_games()).game_ids(limit)
        if limit is None and self.plan.has_hits:
            return distinct(ids_of(self._hits(None)))
        if limit is None or not (self.plan.has_hits or self.plan.order_by is not None):
            return filtered_ids(self.snapshot, self.plan, limit)
        return distinct(ids_of(self.hits_of_games(limit)))

    def ordered_ids(self, limit: int | None = None) -> GameIds:
        """Return the first `limit` games, in the search's order."""
        if self.plan.is_similar or self.plan.order_by is not None:
            return games_in(self.hits_of_games(limit))
        return self.game_ids(limit)

    @cached_property
    def game_ids_unless_all(self) -> GameIds | None:
        """As `game_ids`, but None for a plan that takes every game."""
        return self.game_ids() if self.plan.is_narrowed or self.plan.has_hits else None

    def count(self) -> int:
        if self._ends_at_position:
            finder, candidates = self._position_step
            return finder.count(candidates)
        if self.plan.finds_every:
            return sum(map(len, self._batches(self.plan.line_search, None, by_move=False)))
        return len(self._hits(None)) if self.plan.has_hits else filtered_count(self.snapshot, self.plan)

    def count_undecided(self, name: str) -> int:
        """Return how many games are left out only because their tags cannot decide the filter of this name, if any."""
        if name not in self.plan.filters:
            return 0
        return Search(self.snapshot, self.plan.for_games().undecided(name)).count()

    def tally_moves(self) -> native.MoveTallies:
        """Return the totals of the moves that main lines first play from the position or, with none, from the start."""
        finder, candidates = self._position_of_games()
        return finder.tally_moves(candidates)

    def arrivals(self) -> Iterator[Arrivals]:
        """Yield in batches the first arrivals that `tally_moves` adds up."""
        finder, candidates = self._position_of_games()
        return finder.batches(candidates)

    def next_moves(self) -> Hits:
        """Return a hit for each different move that a game plays from the position, in order of id."""
        return self._search(self.plan.position_search, None, by_move=True)

    def send_notes(self) -> None:
        """Tell the user of an old index, which spellings are taken, and how many games have too vague a date."""
        selection, period = self.plan.selection, self.plan.period
        on_note = selection.get("on_note")
        if self.plan.has_hits and (note := self.snapshot.old_index_note):
            send_note(on_note, note)
        for role, text in (("Player", selection.get("player")), ("Opponent", selection.get("opponent"))):
            if text is not None:
                player = self.snapshot.player(text).to_player()
                send_note(on_note, f"{role}: {player}", is_warning=bool(player.left_out))
        if period and (count := self.count_undecided("period")):
            send_note(on_note, undecided_note(count, period))

    @property
    def _ends_at_position(self) -> bool:
        """Whether the position is the last step, so that its finder can count or tally without listing the hits."""
        plan = self.plan
        return plan.has_position and not (plan.has_scan or plan.is_similar or plan.in_variations or plan.finds_every)

    @cached_property
    def _position_step(self) -> tuple[PositionFinder, Candidates]:
        finder = PositionFinder(self.snapshot.partitions, self.plan.position)
        return finder, candidates_for(self.snapshot, self.plan, finder)

    def _position_of_games(self) -> tuple[PositionFinder, Candidates]:
        """Return a finder of the position, and the games to look for it in."""
        if self._ends_at_position:
            return self._position_step
        return PositionFinder(self.snapshot.partitions, self.plan.position), Candidates(self.game_ids_unless_all)

    @cached_property
    def _filtered_ids(self) -> GameIds | None:
        return filtered_ids(self.snapshot, self.plan) if self.plan.is_narrowed else None

    @cached_property
    def _all_hits(self) -> Hits:
        return self._search(self.plan.line_search, None)

    def _hits(self, limit: int | None) -> Hits:
        """Return the hits of the first `limit` games, before any order of the user's."""
        if self._ends_at_position:
            finder, candidates = self._position_step
            return finder.hits(candidates, limit)
        return self._all_hits if limit is None else self._search(self.plan.line_search, limit)

    def _search(self, search: LineSearch, limit: int | None, *, by_move: bool = False) -> Hits:
        with closing(self._batches(search, limit, by_move)) as batches:
            return in_order(search, batches, limit)

    def _batches(self, search: LineSearch, limit: int | None, by_move: bool) -> Batches:
        """Yield hits in order of id. They take in those of the first `limit` games, and each game is in one batch."""
        if self.plan.scans_by_color:
            yield self._of_both_colors(search, limit, by_move)
            return
        with self._replayer() as replayer:
            among, in_variations = None, NO_HITS
            if search.required:
                among = ids_of(joined(self._in_main_lines(replayer, search.required, None, None)))
            if self.plan.in_variations:
                with closing(replayer.variations(search, self._filtered_ids, limit, by_move)) as batches:
                    in_variations = in_order(search, batches, limit)
            with closing(self._in_main_lines(replayer, search.probe, among, limit)) as batches:
                yield from with_variations(search, batches, in_variations, by_move)

    def _of_both_colors(self, search: LineSearch, limit: int | None, by_move: bool) -> Hits:
        """Search the player's games with each colour, and join the hits. A name may be on both sides of a game."""
        hits = joined(
            Search(self.snapshot, plan)._search(
                plan.position_search if by_move else plan.line_search, limit, by_move=by_move
            )
            for plan in self.plan.by_color()
        )
        return chosen_hits(search, sorted_by(hits, "ply"), by_move)

    def _in_main_lines(self, replayer: Replayer, probe: Probe, among: GameIds | None, limit: int | None) -> Batches:
        """Search some games or, if `among` is None, all that the players and conditions leave."""
        candidates = None if among is None else Candidates(among)
        if isinstance(probe, Scan):
            yield from replayer.scan(probe, candidates or candidates_for(self.snapshot, self.plan))
        elif isinstance(probe, ExactPosition):
            finder, all_candidates = self._position_step
            hits = finder.hits(candidates or all_candidates, limit)  # the index has only each game's first arrival
            yield from replayer.main_lines(LineSearch(probe), ids_of(hits), limit) if probe.every else [hits]
        else:
            yield from replayer.main_lines(LineSearch(probe), self._filtered_ids if among is None else among, limit)

    @contextmanager
    def _replayer(self) -> Iterator[Replayer]:
        selection = self.plan.selection
        with cluster_client(selection.get("scheduler"), selection.get("client")) as client:
            yield Replayer(self.snapshot.partitions, thread_count(selection.get("threads")), client)
