"""The moves played from a position."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.queries.openings import Name
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import DatabaseError

from .finding import arrivals_of, give_notes, ids_of, narrowed
from .index import Among
from .patterns import ORTHODOX
from .selection import Selection

_NO_NAME: Name = None, None


def explore_position(snapshot: Snapshot, selection: Selection) -> pa.Table:
    if selection.scan:
        among = Among(ids_of(arrivals_of(snapshot, _at_position(selection), None)))
    else:
        among = narrowed(snapshot, selection, selection.position)
    if selection.period or selection.has_players:
        give_notes(snapshot, _at_position(selection))
    return moves_among(snapshot, selection, among)


def _at_position(selection: Selection) -> Selection:
    """With no position, that is the start."""
    return selection if selection.has_position else replace(selection, moves="")


def moves_among(snapshot: Snapshot, selection: Selection, among: Among) -> pa.Table:
    """Games that end in the position have no move, and so no row."""
    position = selection.position
    tallies = snapshot.search.tallies(position, among).by_move()
    tallies.pop(0, None)
    legal = position.moves(any_drop=True)
    if not tallies.keys() <= legal.keys():
        raise DatabaseError(f"{snapshot.folder} has an index that does not agree with its games; run pgnlake verify")
    codes = sorted(tallies, key=lambda code: (-sum(tallies[code][0]), legal[code][0]))
    results = np.array([tallies[code][0] for code in codes], np.int64).reshape(-1, 4)
    ratings, sums, years = np.array([tallies[code][1:4] for code in codes], np.int64).reshape(-1, 3).T
    tops = [[game_id for _, game_id in tallies[code][4]] for code in codes]
    finished = results[:, :3].sum(axis=1)
    has_names = bool(snapshot.manifest.openings) and position.variant in ORTHODOX
    names = [
        snapshot.openings.of_position(native.Position(legal[code][2])) if has_names else _NO_NAME for code in codes
    ]
    columns = {
        "san": arrow.string_array([legal[code][0] for code in codes]),
        "uci": arrow.string_array([legal[code][1] for code in codes]),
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
    eco, name = _name_of(snapshot, selection) if has_names else _NO_NAME
    about = {"fen": position.short_fen or position.fen, "eco": eco or "", "opening": name or ""}
    return pa.Table.from_arrays(list(columns.values()), list(columns), metadata=about)


def _name_of(snapshot: Snapshot, selection: Selection) -> Name:
    """Moves are named as a game is, by their last named position."""
    if selection.fen is None:
        return snapshot.openings.of_line(selection.line)
    return snapshot.openings.of_position(selection.position)
