"""Stored games as PGN text."""

from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.queries.search.hits import NO_HITS, Hits, hits_without_plies, ids_of, sorted_by
from pgnlake.queries.snapshot import FEW_SEGMENTS, Snapshot
from pgnlake.store.errors import DatabaseError
from pgnlake.store.matches import MATCH_ID_SQL, in_matches_of
from pgnlake.store.number_sets import Numbers, is_in

from .export_options import ExportOptions
from .stored_notes import ids_between, read_notes

if TYPE_CHECKING:
    from pgnlake.ext.portable import StoredColumns

_BATCH_GAMES = 2048
_ALL_PLIES = 1 << 40

_GAMES = f"""
SELECT * EXCLUDE (complete, unread), CASE WHEN NOT complete THEN unread END AS unread,
    coalesce({MATCH_ID_SQL}, game_id) AS match_id
FROM (FROM _stored.tag_columns WHERE {{ids}}) LEFT JOIN (
    SELECT
        game_id,
        -- The error that ends a game is its last.
        arg_max_null(unread, (source_line, source_column)) FILTER (severity = 'error') AS unread,
        min(token) FILTER (code = 'result_conflict' AND starts_with(message, 'the Result tag says')) AS marker
    FROM _stored.problems WHERE {{ids}} GROUP BY game_id
) USING (game_id)
ORDER BY game_id
"""


class PgnBatch(NamedTuple):
    """The PGN of some games. The text of a match is all its first board's."""

    text: memoryview
    ends: Numbers
    rows: Numbers
    """Each one's place among the games that were asked for. A board that comes with another has the place of that."""


class Wanted(NamedTuple):
    """The games to write, in order of id. With `starts`, each begins at its hit, and a game may come several times."""

    game_ids: arrow.GameIds
    starts: Hits | None = None
    marks: Hits = NO_HITS


class _Marks:
    """The places that get a comment."""

    def __init__(self, hits: Hits) -> None:
        hits = sorted_by(hits, "game_id", "owner", "ply")
        self._game_ids = ids_of(hits)
        self._places = hits["owner"].astype(np.int64) << 32 | hits["ply"]

    def columns(self, game_ids: arrow.GameIds) -> "StoredColumns":
        first, end = (self._game_ids.searchsorted(game_ids, side) for side in ("left", "right"))
        return {"marks": self._places, "first_mark": first, "end_mark": end}


def pgn_batches(snapshot: Snapshot, wanted: Wanted, options: ExportOptions) -> Iterator[PgnBatch]:
    """Yield the PGN in batches, with one segment's rows in memory at a time. A board of bughouse brings the other."""
    # Each query looks through the footers of all the files that it is shown.
    segments, marks = snapshot.manifest.segments.holding(wanted.game_ids), _Marks(wanted.marks)
    while group := list(islice(segments, FEW_SEGMENTS)):
        with snapshot.only(each for each, _ in group) if snapshot.has_many_segments else nullcontext(snapshot) as part:
            for _, game_ids in group:
                yield from _batches_of_segment(part, game_ids, wanted, marks, options)


def _batches_of_segment(
    snapshot: Snapshot, game_ids: arrow.GameIds, wanted: Wanted, marks: _Marks, options: ExportOptions
) -> Iterator[PgnBatch]:
    # One more game at each end, which may be the other board.
    games = snapshot.fetch(_GAMES.format(ids=ids_between(game_ids[0] - 1, game_ids[-1] + 1)))
    games = arrow.rows_where(games, in_matches_of(games, game_ids))
    if not len(games):
        return
    if options.no_comments:
        place = games.column_names.index("packed_readings")
        games = games.set_column(place, "packed_readings", pa.nulls(len(games), pa.large_binary()))
    ids, matches = arrow.table_numbers(games, "game_id"), arrow.table_numbers(games, "match_id")
    notes = [read_notes(snapshot, name, ids, options) for name in ("comments", "nags", "variations")]
    if wanted.starts is None:
        ordinals = np.arange(len(ids))
        rows = wanted.game_ids.searchsorted(np.where(is_in(ids, game_ids), ids, matches))
        cuts = matches.searchsorted(matches[::_BATCH_GAMES]).tolist()
    else:
        ordinals, rows = (
            ids.searchsorted(game_ids),
            wanted.game_ids.searchsorted(game_ids[0]) + np.arange(len(game_ids)),
        )
        cuts = list(range(0, len(rows), _BATCH_GAMES))
    for first, end in pairwise([*cuts, len(rows)]):
        own = ordinals[first:end]
        starts = hits_without_plies(own) if wanted.starts is None else wanted.starts[rows[first:end]]
        table = games.slice(first, end - first) if wanted.starts is None else games.take(arrow.number_array(own))
        columns = _borrow(table) | marks.columns(ids[own]) | _excerpts(starts, options.plies) | {"ordinal": own}
        try:
            text, ends = native.write_pgn(columns, notes[0], notes[1], notes[2], options.notation)
        except ValueError as error:
            raise DatabaseError(str(error)) from None
        yield PgnBatch(memoryview(text), arrow.borrow_numbers(arrow.to_array(ends, pa.int64())), rows[first:end])


def _excerpts(starts: Hits, plies: int | None) -> "StoredColumns":
    first_plies = starts["ply"].astype(np.int64)
    last_plies = first_plies + (_ALL_PLIES if plies is None else min(plies, _ALL_PLIES))
    return {"first_line": starts["owner"].astype(np.int64), "first_ply": first_plies, "last_ply": last_plies}


def _borrow(table: pa.Table) -> "StoredColumns":
    columns: StoredColumns = {}
    for name, chunks in zip(table.column_names, table.columns, strict=True):
        array = arrow.as_one_array(chunks)
        columns[name] = arrow.borrow_numbers(array) if pa.types.is_integer(array.type) else arrow.borrow_strings(array)
    return columns
