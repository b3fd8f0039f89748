"""The table of the moves that are played from a position."""

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.queries.openings import NO_NAME, OpeningName

from .patterns import ORTHODOX
from .pipeline import Search


def list_moves(search: Search) -> pa.Table:
    """Return a row for each move, the most played first. Games that end in the position are in no row."""
    snapshot, position = search.snapshot, search.plan.position
    tallies = search.tally_moves().by_move()
    tallies.pop(0, None)  # the games that end here
    legal = position.moves(any_drop=True)
    if not tallies.keys() <= legal.keys():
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


def _opening_name(search: Search) -> OpeningName:
    """Name a FEN by itself, and moves as a game is named: by their last position that has a name."""
    openings, plan = search.snapshot.openings, search.plan
    is_fen = plan.selection.get("fen") is not None
    return openings.of_position(plan.position) if is_fen else openings.of_line(plan.packed_moves)
