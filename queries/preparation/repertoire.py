"""Where each game leaves a repertoire, which is a set of positions with the moves that it has from each."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.queries.search.hits import hits_without_plies
from pgnlake.queries.search.notes import send_note
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.search.replay.texts import moves_from
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import QueryError, UsageError
from pgnlake.store.number_sets import NO_NUMBERS, Numbers, distinct

from .move_rows import bare_san, main_lines, move_rows, text_codes

_PLY_BITS = 32
_FOLLOWED, _ENDED, _UNRELATED = -1, -2, -3
_WHY_NOT_LEFT = {
    _FOLLOWED: "followed the file to the end of a line (--ends shows what came next)",
    _ENDED: "ended while still in the file",
    _UNRELATED: "had no position in common with the file",
}


class Repertoire:
    """Raises QueryError if its lines are of a variant, or have too many positions."""

    def __init__(self, lines: arrow.Array, lengths: Numbers, *, counts_ends: bool = False) -> None:
        """Each line has its packed moves and its number of plies. With `counts_ends`, a game can leave at its end."""
        borrowed = arrow.borrow_strings(lines)
        if not native.are_orthodox(borrowed):
            raise QueryError("a repertoire can hold only standard chess and Chess960")
        if not lengths.any():
            raise QueryError("the repertoire has no moves")
        rows = np.repeat(np.arange(len(lines)), lengths + 1)
        plies = np.arange(len(rows)) - (np.cumsum(lengths + 1) - lengths - 1)[rows]
        fens, moves = (
            arrow.to_array(native.texts_at(borrowed, rows, plies, next_moves=n), pa.large_string()) for n in (None, 1)
        )
        positions, distinct_fens = text_codes(pc.replace_substring_regex(fens, r" \d+ \d+$", ""))
        codes, sans = text_codes(bare_san(moves))
        try:
            self._table = native.OpeningTable(distinct_fens)
        except ValueError:
            raise QueryError(f"the repertoire has {len(distinct_fens):,} positions, which is too many") from None
        # Each position's moves keep the order of the file.
        steps = np.sort(np.unique(positions * len(sans) + codes, return_index=True)[1])
        steps = steps[plies[steps] < lengths[rows[steps]]]
        steps = steps[positions[steps].argsort(kind="stable")]
        sizes = np.bincount(positions[steps], minlength=len(distinct_fens))
        self._can_leave = (sizes > 0) | counts_ends
        self._is_whites_turn = np.array([" w " in fen for fen in distinct_fens])
        self._expected = arrow.list_array(sizes, arrow.string_array(sans).take(arrow.number_array(codes[steps])))

    def exits(self, lines: arrow.Array, lengths: Numbers) -> tuple[Numbers, Numbers]:
        """Return the ply of the move by which each game last left, and the number of the position that it left.

        A game that did not leave has, for its ply, one of `_WHY_NOT_LEFT`.
        """
        deepest = arrow.numbers_or(arrow.to_array(self._table.deepest(arrow.borrow_strings(lines)), pa.int64()), -1)
        plies, positions = (deepest >> _PLY_BITS) + 1, np.maximum(deepest, 0) % (1 << _PLY_BITS)
        reasons = [deepest < 0, plies > lengths, ~self._can_leave[positions]]
        return np.select(reasons, [_UNRELATED, _ENDED, _FOLLOWED], plies), positions

    def are_left_by(self, color: str | None, plies: Numbers, positions: Numbers) -> NDArray[np.bool_]:
        """Tell which of the `exits` are moves of this colour, or of either."""
        is_own: NDArray[np.bool_] = self._is_whites_turn[positions] == (color == "white")
        return (plies > 0) & (is_own | (color is None))

    def expected(self, positions: Numbers, is_present: Any = None) -> arrow.Array:
        return self._expected.take(arrow.number_array(positions, is_present))


def list_exits(search: Search, repertoire: Repertoire, left_by: str | None, limit: int | None) -> pa.Table:
    """Return a row for each of the first `limit` games, or of those that one colour left."""
    game_ids = search.ordered_ids(None if left_by else limit)
    rising = distinct(game_ids)
    plies, positions = (each[rising.searchsorted(game_ids)] for each in _exits(search.snapshot, repertoire, rising))
    if left_by:
        kept = np.flatnonzero(repertoire.are_left_by(left_by, plies, positions))[:limit]
        game_ids, plies, positions = game_ids[kept], plies[kept], positions[kept]
    rows = move_rows(search.snapshot, game_ids, np.maximum(plies, 0))
    return rows.append_column("expected", repertoire.expected(positions, plies > 0))


def summarize_exits(search: Search, repertoire: Repertoire, left_by: str | None, limit: int | None) -> pa.Table:
    """Return a row for each position that games leave, the most frequent first."""
    from pgnlake.queries.results import fetch_with  # it loads DuckDB
    from pgnlake.queries.view_sql import sql_file

    if search.plan.order_by is not None:
        raise UsageError("a summary lists positions, the most frequent first, so it takes no order-by")
    snapshot, game_ids = search.snapshot, search.game_ids()
    plies, positions = _exits(snapshot, repertoire, game_ids)
    kept = repertoire.are_left_by(left_by, plies, positions)
    if not kept.all():
        send_note(search.plan.selection.get("on_note"), _note_of_games_in_no_row(plies[~kept], len(plies)))
    game_ids, positions, plies = game_ids[kept], positions[kept], plies[kept]
    exits = move_rows(snapshot, game_ids, plies).append_column("position", arrow.number_array(positions))
    with snapshot.connection() as connection:
        rows = fetch_with(connection, sql_file("repertoire_summary"), {"_exits": exits}).slice(0, limit)
    rows = rows.append_column("expected", repertoire.expected(arrow.table_numbers(rows, "position")))
    return rows.append_column("line", _lines_to(snapshot, rows)).drop_columns("position")


def _note_of_games_in_no_row(plies: Numbers, all_games: int) -> str:
    counts = {reason: np.count_nonzero(plies == mark) for mark, reason in _WHY_NOT_LEFT.items()}
    counts["left by a move of the other side"] = np.count_nonzero(plies > 0)
    parts = [f"{count:,} {reason}" for reason, count in counts.items() if count]
    return f"The rows leave out {len(plies):,} of the {all_games:,} games: {'; '.join(parts)}"


def _exits(snapshot: Snapshot, repertoire: Repertoire, game_ids: Numbers) -> tuple[Numbers, Numbers]:
    found = [(NO_NUMBERS, NO_NUMBERS), *(repertoire.exits(*each[1:]) for each in main_lines(snapshot, game_ids))]
    plies, positions = map(np.concatenate, zip(*found, strict=True))
    return plies, positions


def _lines_to(snapshot: Snapshot, rows: pa.Table) -> arrow.Array:
    """Return the moves by which each row's first game reached its position."""
    starts, plies = hits_without_plies(arrow.table_numbers(rows, "first_game")), arrow.table_numbers(rows, "ply") - 1
    lines: list[arrow.Array] = [pa.nulls(0, pa.string())]
    for count in distinct(plies).tolist():
        lines += moves_from(snapshot.partitions, starts[plies == count], count, "san").chunks
    return pa.concat_arrays(lines).take(arrow.number_array(plies.argsort(kind="stable").argsort()))
