"""Asking the position index for the games that may be copies of a few others, or their keepers."""

from collections.abc import Hashable, Iterator

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.partitions import map_games
from pgnlake.store.files import as_database_error, map_file
from pgnlake.store.manifest import Manifest, Segment, Segments
from pgnlake.store.matches import match_ids
from pgnlake.store.number_sets import Numbers, distinct
from pgnlake.store.rows import Mask, is_present, row_game_ids

from .copies import Game
from .identity import MAX_DAYS_APART
from .rows import Locate, read_columns

_TELLING_COLUMNS = ["date", "played_at", "white_fide_id", "black_fide_id"]
_QUERY_COLUMNS = ["board", "packed_moves", "ply_count", "result", "year", *_TELLING_COLUMNS]


def similar_games(manifest: Manifest, locate: Locate, game_ids: GameIds) -> Iterator[tuple[Numbers, Numbers]]:
    """Yield pairs of one of these games and another, among which are all that may be one game.

    A match goes by its first board. Every segment must have an index.
    """
    parts = manifest.segments.holding(game_ids)
    games = pa.concat_tables([read_columns(segment, locate, "games", _QUERY_COLUMNS, own) for segment, own in parts])
    games = arrow.rows_where(games, is_present(games, "packed_moves") & (match_ids(games) == row_game_ids(games)))
    if not len(games):
        return
    games = games.combine_chunks()
    own_ids = row_game_ids(games)
    packed_moves = arrow.borrow_strings(arrow.as_one_array(games["packed_moves"]))
    results = np.fromiter(map(native.RESULTS.index, games["result"].to_pylist()), np.int64)
    years = arrow.numbers_or(arrow.as_one_array(games["year"]), 0)
    for segments in manifest.by_run():
        rows, found = _games_along(segments, locate, packed_moves, results, years)
        is_other = own_ids[rows] != found
        rows, found = rows[is_other], found[is_other]
        for segment, ids in Segments(segments).holding(distinct(found)):
            others = read_columns(segment, locate, "games", ["board", *_TELLING_COLUMNS], ids)
            places = np.flatnonzero((ids[0] <= found) & (found <= ids[-1]))
            places = places[_may_be_same(games, rows[places], others, ids.searchsorted(found[places]))]
            yield own_ids[rows[places]], found[places]


def look_up_key(game: Game) -> Hashable:
    """Return a value that has all that `similar_games` goes by. The game's `played_at` is among its unique tags."""
    _, _, result, identity, content = game.boards[0]
    tags = identity.date, identity.year, identity.unique_tags, identity.white.fide_id, identity.black.fide_id
    return content.line, content.match_order, result, tags


def _games_along(
    segments: list[Segment], locate: Locate, packed_moves: native.BorrowedStrings, results: Numbers, years: Numbers
) -> tuple[Numbers, Numbers]:
    """Search one run. Its files are mapped only meanwhile, since every page that is read counts as memory in use."""
    index = segments[0].index
    assert index

    def games_file(part: int) -> memoryview:
        return map_games(locate(segments[part - index.part].games_file))

    path = locate(index.run)
    with as_database_error(path):
        run = native.Run(map_file(path), range(index.part, index.part + len(segments)), is_for_look_ups=True)
        columns = native.games_along(run, games_file, packed_moves, results, years)
    rows, game_ids = (arrow.borrow_numbers(arrow.to_array(column, pa.int64())) for column in columns)
    return rows, game_ids


def _may_be_same(games: pa.Table, rows: Numbers, others: pa.Table, other_rows: Numbers) -> Mask:
    """Rule out, without a Python object for each, most of the thousands of games that continue a short one."""
    may_be: Mask = (match_ids(others) == row_game_ids(others))[other_rows]
    is_long = arrow.table_numbers(games, "ply_count")[rows] >= native.LONG_PLIES
    for name in _TELLING_COLUMNS:
        distances = abs(arrow.table_numbers(games, name)[rows] - arrow.table_numbers(others, name)[other_rows])
        have_both = is_present(games, name)[rows] & is_present(others, name)[other_rows]
        may_be &= ~have_both | (distances <= (MAX_DAYS_APART * is_long if name == "date" else 0))
    return may_be
