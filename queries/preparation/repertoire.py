"""Where each game leaves a repertoire, which is a set of positions with the moves that it has from each."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pgnlake.ext import arrow, native
from pgnlake.queries.search.hits import hits_without_plies
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.search.replay.texts import moves_from
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import QueryError, UsageError
from pgnlake.store.number_sets import NO_NUMBERS, Numbers, distinct

from .move_rows import bare_san, main_lines, move_rows, text_codes

_PLY_BITS = 32


class Repertoire:
    """Raises QueryError if its lines are of a variant, or have too many positions."""

    def __init__(self, lines: arrow.Array, lengths: Numbers) -> None:
        """Each line has its packed moves and its number of plies."""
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
        self._sizes = np.bincount(positions[steps], minlength=len(distinct_fens))
        self._expected = arrow.list_array(self._sizes, arrow.string_array(sans).take(arrow.number_array(codes[steps])))

    def exits(self, lines: arrow.Array, lengths: Numbers) -> tuple[Numbers, Numbers]:
        """Return the ply of the move by which each game last left, and the number of the position that it left.

        The ply is 0 if the game ends there, if the repertoire does, or if the two have no position in common.
        """
        deepest = arrow.numbers_or(arrow.to_array(self._table.deepest(arrow.borrow_strings(lines)), pa.int64()), -1)
        plies, positions = (deepest >> _PLY_BITS) + 1, np.maximum(deepest, 0) % (1 << _PLY_BITS)
        return np.where((plies <= lengths) & (self._sizes[positions] > 0), plies, 0), positions

    def expected(self, positions: Numbers, is_present: Any = None) -> arrow.Array:
        return self._expected.take(arrow.number_array(positions, is_present))


def list_exits(search: Search, repertoire: Repertoire, limit: int | None) -> pa.Table:
    """Return a row for each of the first `limit` games."""
    game_ids = search.ordered_ids(limit)
    rising = distinct(game_ids)
    plies, positions = (each[rising.searchsorted(game_ids)] for each in _exits(search.snapshot, repertoire, rising))
    return move_rows(search.snapshot, game_ids, plies).append_column(
        "expected", repertoire.expected(positions, plies > 0)
    )


def summarize_exits(search: Search, repertoire: Repertoire, limit: int | None) -> pa.Table:
    """Return a row for each position that games leave, the most frequent first."""
    from pgnlake.queries.results import fetch_with  # it loads DuckDB
    from pgnlake.queries.view_sql import sql_file

    if search.plan.order_by is not None:
        raise UsageError("a summary lists positions, the most frequent first, so it takes no order-by")
    snapshot, game_ids = search.snapshot, search.game_ids()
    plies, positions = _exits(snapshot, repertoire, game_ids)
    game_ids, positions, plies = game_ids[plies > 0], positions[plies > 0], plies[plies > 0]
    exits = move_rows(snapshot, game_ids, plies).append_column("position", arrow.number_array(positions))
    with snapshot.connection() as connection:
        rows = fetch_with(connection, sql_file("repertoire_summary"), {"_exits": exits}).slice(0, limit)
    rows = rows.append_column("expected", repertoire.expected(arrow.table_numbers(rows, "position")))
    return rows.append_column("line", _lines_to(snapshot, rows)).drop_columns("position")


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
