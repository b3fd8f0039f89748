"""Stored games as PGN text."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.queries.search.hits import NO_HITS, Hits, ids_of, sorted_by
from pgnlake.queries.snapshot import FEW_SEGMENTS, Snapshot
from pgnlake.store.errors import DatabaseError
from pgnlake.store.matches import MATCH_ID_SQL, in_matches_of
from pgnlake.store.number_sets import Numbers

from .stored_notes import read_notes

if TYPE_CHECKING:
    from pgnlake.ext.portable import StoredColumns

_BATCH_GAMES = 2048

_IN_RANGE = "game_id BETWEEN $first AND $last"
_GAMES = f"""
SELECT * EXCLUDE (complete, unread), CASE WHEN NOT complete THEN unread END AS unread,
    coalesce({MATCH_ID_SQL}, game_id) AS match_id
FROM (FROM _stored.tag_columns WHERE {_IN_RANGE}) LEFT JOIN (
    SELECT
        game_id,
        -- The error that ends a game is its last.
        arg_max_null(unread, (source_line, source_column)) FILTER (severity = 'error') AS unread,
        min(token) FILTER (code = 'result_conflict' AND starts_with(message, 'the Result tag says')) AS marker
    FROM _stored.problems WHERE {_IN_RANGE} GROUP BY game_id
) USING (game_id)
ORDER BY game_id
"""


class PgnBatch(NamedTuple):
    """The PGN of some games. The text of a match is all its first board's."""

    text: memoryview
    game_ids: arrow.GameIds
    match_ids: Numbers
    ends: Numbers


class _Marks:
    """The places that get a comment."""

    def __init__(self, hits: Hits) -> None:
        hits = sorted_by(hits, "game_id", "owner", "ply")
        self._game_ids = ids_of(hits)
        self._places = hits["owner"].astype(np.int64) << 32 | hits["ply"]

    def columns(self, game_ids: arrow.GameIds) -> "StoredColumns":
        first, end = (self._game_ids.searchsorted(game_ids, side) for side in ("left", "right"))
        return {"marks": self._places, "first_mark": first, "end_mark": end}


def pgn_batches(
    snapshot: Snapshot, game_ids: arrow.GameIds, notation: str, marked: Hits = NO_HITS
) -> Iterator[PgnBatch]:
    """Yield the PGN in batches. A board of bughouse brings the other with it.

    `game_ids` must rise. One segment's rows are in memory at a time.
    """
    # Each query looks through the footers of all the files that it is shown.
    segments, marks = snapshot.manifest.segments.holding(game_ids), _Marks(marked)
    while group := list(islice(segments, FEW_SEGMENTS)):
        with snapshot.only(each for each, _ in group) if snapshot.has_many_segments else nullcontext(snapshot) as part:
            yield from _batches_of(part, (wanted for _, wanted in group), notation, marks)


def _batches_of(
    snapshot: Snapshot, by_segment: Iterable[arrow.GameIds], notation: str, marks: _Marks
) -> Iterator[PgnBatch]:
    for wanted in by_segment:
        # One more game at each end, which may be the other board.
        id_range = {"first": int(wanted[0]) - 1, "last": int(wanted[-1]) + 1}
        games = snapshot.fetch(_GAMES, id_range)
        games = arrow.rows_where(games, in_matches_of(games, wanted))
        if not len(games):
            continue
        games = games.append_column("ordinal", arrow.number_array(np.arange(len(games), dtype=np.int64)))
        ids = arrow.table_numbers(games, "game_id")
        comments, nags, variations = (read_notes(snapshot, name, ids) for name in ("comments", "nags", "variations"))
        matches = arrow.table_numbers(games, "match_id")
        starts = np.searchsorted(matches, matches[::_BATCH_GAMES]).tolist()
        for first, end in pairwise([*starts, len(games)]):
            columns = _borrow(games.slice(first, end - first)) | marks.columns(ids[first:end])
            try:
                text, ends = native.write_pgn(columns, comments, nags, variations, notation)
            except ValueError as error:
                raise DatabaseError(str(error)) from None
            text_ends = arrow.borrow_numbers(arrow.to_array(ends, pa.int64()))
            yield PgnBatch(memoryview(text), ids[first:end], matches[first:end], text_ends)


def _borrow(table: pa.Table) -> "StoredColumns":
    columns: StoredColumns = {}
    for name, chunks in zip(table.column_names, table.columns, strict=True):
        array = arrow.as_one_array(chunks)
        columns[name] = arrow.borrow_numbers(array) if pa.types.is_integer(array.type) else arrow.borrow_strings(array)
    return columns
