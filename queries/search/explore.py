"""The table of the moves that are played from a position."""

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import SUMMARY_COLUMNS, UNDECIDED, game_summaries
from pgnlake.queries.openings import NO_NAME, OpeningName
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import UsageError
from pgnlake.store.number_sets import distinct

from .hits import Hits, arrivals_of, ids_of, sorted_by
from .pipeline import Search
from .replay.probes import ORTHODOX

SIMILAR_GAMES = 100


def list_moves(search: Search) -> pa.Table:
    """Return a row for each move, the most played first. Games that end in the position are in no row."""
    snapshot, position = search.snapshot, search.plan.position
    legal = position.moves(any_drop=True)
    tallies = _tally_moves(search).by_move()
    tallies.pop(0, None)  # the games that end here
    if search.plan.is_similar:
        tallies = {code: totals for code, totals in tallies.items() if code in legal}
    elif not tallies.keys() <= legal.keys():
        raise snapshot.index_error()
    codes = sorted(tallies, key=lambda code: (-sum(tallies[code][0]), legal[code][0]))
    moves, totals = [legal[code] for code in codes], [tallies[code] for code in codes]
    results = np.array([by_result for by_result, *_ in totals], np.int64).reshape(-1, 4)
    ratings, sums, years = np.array([total[1:4] for total in totals], np.int64).reshape(-1, 3).T
    tops = [[game_id for _, game_id in top] for *_, top in totals]
    finished = results[:, :3].sum(axis=1)
    has_names = bool(snapshot.manifest.openings) and position.variant in ORTHODOX
    names = [snapshot.openings.of_position(native.Position(fen)) if has_names else NO_NAME for _, _, fen in moves]
    columns = {
        "san": arrow.string_array([san for san, _, _ in moves]),
        "uci": arrow.string_array([uci for _, uci, _ in moves]),
        "games": arrow.number_array(results.sum(axis=1)),
        "white_wins": arrow.number_array(results[:, 0]),
        "draws": arrow.number_array(results[:, 2]),
        "black_wins": arrow.number_array(results[:, 1]),
        "white_score": arrow.number_array((results[:, 0] + results[:, 2] / 2) / np.maximum(finished, 1), finished > 0),
        "average_elo": arrow.number_array(
            ((2 * sums + ratings) // np.maximum(2 * ratings, 1)).astype(np.int32), ratings > 0
        ),
        "last_year": arrow.number_array(years.astype(np.int32), years > 0),
        "top_games": arrow.list_array(
            np.array([len(top) for top in tops], np.int64),
            arrow.number_array(np.array([game_id for top in tops for game_id in top], np.int64)),
        ),
        "eco": arrow.string_array([eco for eco, _ in names]),
        "opening": arrow.string_array([name for _, name in names]),
    }
    eco, name = _opening_name(search) if has_names else NO_NAME
    metadata = {"fen": position.short_fen or position.fen, "eco": eco or "", "opening": name or ""}
    return pa.Table.from_arrays(list(columns.values()), list(columns), metadata=metadata)


def _tally_moves(search: Search) -> native.MoveTallies:
    plan = search.plan
    if plan.is_similar:
        if plan.selection.get("either_color") or plan.selection.get("mirror"):
            raise UsageError("the moves of similar games cannot be counted with the colours or the wings swapped")
        return _tally_hits(search.snapshot, sorted_by(search.rows(SIMILAR_GAMES), "game_id"))
    if plan.in_variations or plan.finds_every:
        return _tally_hits(search.snapshot, search.next_moves())
    return search.tally_moves()


def _tally_hits(snapshot: Snapshot, hits: Hits) -> native.MoveTallies:
    """Add up hits, which are in order of id. A game's result says nothing of its variations, so those have none."""
    tallies = native.MoveTallies()
    game_ids = ids_of(hits)
    for games in filter(len, snapshot.partitions.games(SUMMARY_COLUMNS, distinct(game_ids), ["result"])):
        ids = arrow.borrow_numbers(games["game_id"])
        own = hits[game_ids.searchsorted(ids[0]) : game_ids.searchsorted(ids[-1], "right")]
        summaries = game_summaries(games)[ids.searchsorted(own["game_id"])]
        arrivals = arrivals_of(own, np.where(own["variation"] > 0, summaries | UNDECIDED, summaries))
        tallies.add(arrivals.view(np.uint8).data)
    return tallies


def _opening_name(search: Search) -> OpeningName:
    """Name a FEN by itself, and moves as a game is named: by their last position that has a name."""
    openings, plan = search.snapshot.openings, search.plan
    is_fen = plan.selection.get("fen") is not None
    return openings.of_position(plan.position) if is_fen else openings.of_line(plan.packed_moves)
