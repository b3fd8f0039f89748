"""The table of the moves that are played from a position."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import SUMMARY_COLUMNS, UNDECIDED, Arrivals, game_summaries, years_of
from pgnlake.queries.openings import NO_NAME, OpeningName
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import UsageError
from pgnlake.store.number_sets import Numbers, distinct

from .hits import Hits, arrivals_of, ids_of, sorted_by
from .pipeline import Search
from .replay.probes import ORTHODOX

SIMILAR_GAMES = 100

_MAX_RATING_GAP = 800  # as FIDE has it for a whole score
_MOVE_BITS = 16


class _Side(NamedTuple):
    """A column for each field of the core's SideTally, with a row for each move."""

    games: Numbers
    rating_sum: Numbers
    finished: Numbers
    finished_rating_sum: Numbers
    half_points_lost: Numbers

    @classmethod
    def of(cls, tallies: list[dict[str, int]]) -> "_Side":
        return cls(*(np.array([each[name] for each in tallies], np.int64) for name in cls._fields))


def list_moves(search: Search, color: str | None = None) -> pa.Table:
    """Return a row for each move, the most played first. Games that end in the position are in no row.

    With a `color`, the columns that are about the mover are about that side instead.
    """
    snapshot, position = search.snapshot, search.plan.position
    tallies = _tally_moves(search).by_move()
    legal = _legal_moves(search, tallies.keys())
    codes = sorted(legal, key=lambda code: (-sum(tallies[code][0]), legal[code][0]))
    moves, totals = [legal[code] for code in codes], [tallies[code] for code in codes]
    results = np.array([by_result for by_result, *_ in totals], np.int64).reshape(-1, 4)
    years = np.array([year for _, _, year, _ in totals], np.int32)
    white, black = (_Side.of([sides[color] for _, sides, *_ in totals]) for color in (0, 1))
    tops = [[game_id for _, game_id in top] for *_, top in totals]
    finished = results[:, :3].sum(axis=1)
    white_scores = (results[:, 0] + results[:, 2] / 2) / np.maximum(finished, 1)
    us = int((color or position.fen.split()[1]).startswith("b"))
    mover, opponent = (black, white) if us else (white, black)
    scores = (results[:, us] + results[:, 2] / 2) / np.maximum(finished, 1)
    has_names = bool(snapshot.manifest.openings) and position.variant in ORTHODOX
    names = [snapshot.openings.of_position(native.Position(fen)) if has_names else NO_NAME for _, _, fen in moves]
    columns = {
        "san": arrow.string_array([san for san, _, _ in moves]),
        "uci": arrow.string_array([uci for _, uci, _ in moves]),
        "games": arrow.number_array(results.sum(axis=1)),
        "white_wins": arrow.number_array(results[:, 0]),
        "draws": arrow.number_array(results[:, 2]),
        "black_wins": arrow.number_array(results[:, 1]),
        "white_score": arrow.number_array(white_scores, finished > 0),
        "average_elo": _rounded(white.rating_sum + black.rating_sum, white.games + black.games),
        "last_year": arrow.number_array(years, years > 0),
        "top_games": arrow.list_array(
            np.array([len(top) for top in tops], np.int64),
            arrow.number_array(np.array([game_id for top in tops for game_id in top], np.int64)),
        ),
        "eco": arrow.string_array([eco for eco, _ in names]),
        "opening": arrow.string_array([name for _, name in names]),
        "mover_elo": _rounded(mover.rating_sum, mover.games),
        "performance": _performance_against(opponent),
        "score": arrow.number_array(scores, finished > 0),
    }
    eco, name = _opening_name(search) if has_names else NO_NAME
    metadata = {"fen": position.short_fen or position.fen, "eco": eco or "", "opening": name or ""}
    return pa.Table.from_arrays(list(columns.values()), list(columns), metadata=metadata)


def list_history(search: Search) -> pa.Table:
    """Return a row for each year and each move played in it, the latest first. Games with no year are in none."""
    counts: Counter[int] = Counter()
    for arrivals in _arrivals_by_replay(search) or search.arrivals():
        keys, games = np.unique(years_of(arrivals) << _MOVE_BITS | arrivals["move"], return_counts=True)
        counts.update(dict(zip(keys.tolist(), games.tolist(), strict=True)))
    found = [(*divmod(key, 1 << _MOVE_BITS), games) for key, games in counts.items()]
    legal = _legal_moves(search, (code for _, code, _ in found))
    rows = sorted((-year, -games, *legal[code][:2]) for year, code, games in found if year and code in legal)
    years, games = np.array([(-year, -games) for year, games, *_ in rows], np.int64).reshape(-1, 2).T
    return pa.table(
        {
            "year": arrow.number_array(years.astype(np.int32)),
            "san": arrow.string_array([san for _, _, san, _ in rows]),
            "uci": arrow.string_array([uci for _, _, _, uci in rows]),
            "games": arrow.number_array(games),
            "share": arrow.number_array(games / np.bincount(years, games)[years]),
        }
    )


def _legal_moves(search: Search, codes: Iterable[int]) -> dict[int, tuple[str, str, str]]:
    """Return the SAN, the UCI and the next FEN of these moves. Similar games may play others, which are left out."""
    legal, played = search.plan.position.moves(any_drop=True), set(codes) - {0}  # 0 is a game's end
    if not (search.plan.is_similar or played <= legal.keys()):
        raise search.snapshot.index_error()
    return {code: legal[code] for code in played & legal.keys()}


def _rounded(sums: NDArray[Any], counts: NDArray[np.int64]) -> arrow.Array:
    """Return each mean, or NULL where there is none."""
    return arrow.number_array(((2 * sums + counts) // np.maximum(2 * counts, 1)).astype(np.int32), counts > 0)


def _performance_against(opponent: _Side) -> arrow.Array:
    """Return the rating at which a player would be expected to make this score against these opponents."""
    scores = opponent.half_points_lost / np.maximum(2 * opponent.finished, 1)
    with np.errstate(divide="ignore"):
        leads = np.clip(400 * np.log10(scores / (1 - scores)), -_MAX_RATING_GAP, _MAX_RATING_GAP)
    return _rounded(np.maximum(opponent.finished_rating_sum + opponent.finished * leads, 0), opponent.finished)


def _tally_moves(search: Search) -> native.MoveTallies:
    if (batches := _arrivals_by_replay(search)) is None:
        return search.tally_moves()
    tallies = native.MoveTallies()
    for arrivals in batches:
        tallies.add(arrivals.view(np.uint8).data)
    return tallies


def _arrivals_by_replay(search: Search) -> Iterator[Arrivals] | None:
    """Return the arrivals that count, unless those are just the main lines' first ones, which the index has."""
    plan = search.plan
    if plan.is_similar:
        if not plan.can_count_moves:
            raise UsageError("the moves of similar games cannot be counted with the colours or the wings swapped")
        return _with_summaries(search.snapshot, sorted_by(search.rows(SIMILAR_GAMES), "game_id"))
    return _with_summaries(search.snapshot, search.next_moves()) if plan.in_variations or plan.finds_every else None


def _with_summaries(snapshot: Snapshot, hits: Hits) -> Iterator[Arrivals]:
    """The hits are in order of id. A game's result says nothing of its variations, so those have none."""
    game_ids = ids_of(hits)
    for games in filter(len, snapshot.partitions.games(SUMMARY_COLUMNS, distinct(game_ids), ["result"])):
        ids = arrow.borrow_numbers(games["game_id"])
        own = hits[game_ids.searchsorted(ids[0]) : game_ids.searchsorted(ids[-1], "right")]
        summaries = game_summaries(games)[ids.searchsorted(own["game_id"])]
        yield arrivals_of(own, np.where(own["variation"] > 0, summaries | UNDECIDED, summaries))


def _opening_name(search: Search) -> OpeningName:
    """Name a FEN by itself, and moves as a game is named: by their last position that has a name."""
    openings, plan = search.snapshot.openings, search.plan
    is_fen = plan.selection.get("fen") is not None
    return openings.of_position(plan.position) if is_fen else openings.of_line(plan.packed_moves)
