"""The moves played from a position."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.facts import rating_sums
from pgnlake.store.errors import DatabaseError

from .finding import arrivals_of, give_notes, ids_of, list_games, narrowed, select_ids
from .openings import Name
from .reader import Snapshot
from .scans import ORTHODOX
from .search import ALL, Among
from .selection import Selection

_NO_NAME: Name = None, None
_MOST_RANKED = 2_000_000


class Overview(NamedTuple):
    moves: pa.Table
    total: int
    first: int
    games: pa.Table
    """From the `first` on, counting from the highest rated."""


def explore_position(snapshot: Snapshot, selection: Selection) -> pa.Table:
    if selection.scan:
        among = Among(ids_of(arrivals_of(snapshot, _at_position(selection), None)))
    else:
        among = narrowed(snapshot, selection, selection.position)
    if selection.period or selection.has_players:
        give_notes(snapshot, _at_position(selection))
    return _moves_among(snapshot, selection, among)


def overview(snapshot: Snapshot, selection: Selection, page: int, page_games: int) -> Overview:
    """The moves and a page of the games, from one search. A page past the end is the last."""
    search, position = snapshot.search, selection.position
    if selection.has_position and not selection.scan:
        among = narrowed(snapshot, selection, position)
        found = search.arrivals(position, among, _MOST_RANKED)
        total = len(found)
        if total == _MOST_RANKED:
            total = search.count(position) if among is ALL else len(search.arrivals(position, among))
        game_ids, plies, ratings = found["game_id"], found["ply"], rating_sums(found)
    else:
        matches = arrivals_of(snapshot, selection, None) if selection.scan else None
        game_ids = select_ids(snapshot, selection, None) if matches is None else ids_of(matches)
        plies = np.zeros(len(game_ids), np.int32) if matches is None else matches["ply"]
        among, total, ratings = Among(game_ids), len(game_ids), _rating_sums_of(snapshot, game_ids[:_MOST_RANKED])
    first = min(page, max(len(ratings) - 1, 0) // page_games) * page_games
    shown = _highest(ratings, first + page_games)[first:]
    rows = list_games(snapshot, game_ids[np.sort(shown)]).take(arrow.number_array(shown.argsort().argsort()))
    games = rows.add_column(1, "ply", arrow.number_array(plies[shown]))
    return Overview(_moves_among(snapshot, selection, among), total, first, games)


def _highest(ratings: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """Their places, falling. Of equals, the earlier comes first."""
    ranks = -ratings * _MOST_RANKED + np.arange(len(ratings))
    best = np.argpartition(ranks, count)[:count] if count < len(ranks) else np.arange(len(ranks))
    return best[np.argsort(ranks[best])]


def _rating_sums_of(snapshot: Snapshot, game_ids: GameIds) -> NDArray[np.int64]:
    batches = snapshot.search.games(["white_elo", "black_elo"], game_ids)
    sums = (arrow.numbers_or(games["white_elo"], 0) + arrow.numbers_or(games["black_elo"], 0) for games in batches)
    return np.concatenate([np.empty(0, np.int64), *sums])


def _at_position(selection: Selection) -> Selection:
    """With no position, that is the start."""
    return selection if selection.has_position else replace(selection, moves="")


def _moves_among(snapshot: Snapshot, selection: Selection, among: Among) -> pa.Table:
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
