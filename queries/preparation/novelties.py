"""Each game's first position that no game of an earlier date reached, found in the index."""

from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.partitions import Partition
from pgnlake.queries.search.notes import send_note
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.snapshot import Snapshot
from pgnlake.queries.view_sql import sql_file
from pgnlake.store import schemas
from pgnlake.store.errors import QueryError
from pgnlake.store.files import as_database_error
from pgnlake.store.number_sets import NO_NUMBERS, Numbers, distinct, is_in

from .move_rows import main_lines, move_rows, text_codes

_COUNT_TYPES: dict[str, pa.DataType] = {"row": pa.int64(), "san": schemas.TEXT, "games": pa.int64()}
_COUNTS = pa.schema(_COUNT_TYPES)
_DAYS = """
SELECT game_id, year::BIGINT AS year, dayofyear(first_day) AS first_day, dayofyear(last_day) AS last_day
FROM (
    SELECT game_id, year, date AS first_day, date AS last_day FROM _stored.games WHERE date IS NOT NULL
    UNION ALL (\n{partial})
)
WHERE year IN ({years})
"""

_Finders: TypeAlias = list[tuple[Partition, native.EarlierGames]]


class _Calendar(NamedTuple):
    """The games of some years, with the first and the last day of the year on which each could have been played."""

    game_ids: GameIds
    years: Numbers
    first_days: Numbers
    last_days: Numbers


def list_novelties(search: Search, limit: int | None) -> pa.Table:
    """Return a row for each of the first `limit` games. All the games count as earlier ones."""
    snapshot = search.snapshot
    if not snapshot.partitions.is_indexed:
        raise QueryError("novelties need the position index, which these games lack; run pgnlake optimize --index")
    game_ids = search.ordered_ids(limit)
    rising = distinct(game_ids)
    calendar = _calendar(snapshot, rising)
    if undated := int((~is_in(rising, calendar.game_ids)).sum()):
        games = "1 of these games has" if undated == 1 else f"{undated:,} of these games have"
        send_note(search.plan.selection.get("on_note"), f"{games} no year, and so no novelty")
    finders = [(each, each.earlier_games(calendar.game_ids, calendar.last_days)) for each in snapshot.partitions]
    plies, usual = [NO_NUMBERS], [_usual_moves([], 0)]
    for ids, lines, lengths in main_lines(snapshot, rising):
        days, is_dated = np.zeros((len(ids), 2), np.int64), is_in(ids, calendar.game_ids)
        rows = calendar.game_ids.searchsorted(ids[is_dated])
        days[is_dated] = np.column_stack([calendar.years[rows], calendar.first_days[rows]])
        plies.append(own := _new_plies(finders, lines, lengths * is_dated, days))
        usual.append(_usual_moves(_earlier_moves(finders, lines, days, own), len(ids)))
    order = rising.searchsorted(game_ids)
    table, usual_rows = move_rows(snapshot, game_ids, np.concatenate(plies)[order]), pa.concat_tables(usual)
    for name in usual_rows.column_names:
        table = table.append_column(name, usual_rows[name].take(arrow.number_array(order)))
    return table


def _calendar(snapshot: Snapshot, game_ids: GameIds) -> _Calendar:
    years = distinct(*(arrow.numbers_or(games["year"], 0) for games in snapshot.partitions.games(["year"], game_ids)))
    query = _DAYS.format(partial=sql_file("partial_dates"), years=", ".join(map(str, years[years > 0])) or "NULL")
    rows = snapshot.fetch_stored(query)
    order = arrow.table_numbers(rows, "game_id").argsort(kind="stable")  # quick, since they are nearly in order
    return _Calendar(*(arrow.table_numbers(rows, name)[order] for name in rows.column_names))


def _new_plies(finders: _Finders, lines: arrow.Array, lengths: Numbers, days: Numbers) -> Numbers:
    """Return each line's first new ply, or 0 if it has none. A ply is new once no run can move the line on from it."""
    borrowed = arrow.borrow_strings(lines)
    plies = np.ones(len(lines), np.int64)
    tried_at = np.zeros((len(finders), len(lines)), np.int64)
    is_moving = True
    while is_moving:
        is_moving = False
        for (partition, finder), tried in zip(finders, tried_at, strict=True):
            if len(rows := np.flatnonzero((plies != tried) & (plies <= lengths))):
                with as_database_error(partition.run_path):
                    finder.skip_known_plies(borrowed, days, rows, plies)
                tried[:], is_moving = plies, True
    return np.where(plies <= lengths, plies, 0)


def _earlier_moves(finders: _Finders, lines: arrow.Array, days: Numbers, plies: Numbers) -> list[pa.Table]:
    """Return each run's counts of the moves that earlier games played in the place of each novelty."""
    counts = []
    for partition, finder in finders:
        with as_database_error(partition.run_path):
            raw = finder.count_moves(arrow.borrow_strings(lines), days, np.flatnonzero(plies), plies - 1)
        counts.append(pa.table(arrow.to_arrays(raw, _COUNTS)))
    return counts


def _usual_moves(counts: list[pa.Table], lines: int) -> pa.Table:
    """Return each line's most played move, and its games; of two as common, the first by the alphabet."""
    found = pa.concat_tables([pa.Table.from_batches([], _COUNTS), *counts])
    codes, sans = text_codes(found["san"])
    pairs, places = np.unique(arrow.table_numbers(found, "row") * len(sans) + codes, return_inverse=True)
    totals = np.bincount(places, arrow.table_numbers(found, "games")).astype(np.int64)
    rows, codes = np.divmod(pairs, max(len(sans), 1))
    order = np.lexsort([np.argsort(np.argsort(sans))[codes], -totals, rows])
    best = order[np.unique(rows[order], return_index=True)[1]]
    moves, games = np.zeros((2, lines), np.int64)
    moves[rows[best]], games[rows[best]] = codes[best], totals[best]
    usual_sans = arrow.string_array(sans).take(arrow.number_array(moves, games > 0))
    return pa.table({"usual_san": usual_sans, "usual_games": arrow.number_array(games, games > 0)})
