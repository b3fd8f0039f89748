"""Searching a whole database, in bounded memory: `lines` picks the candidates, and `copies` compares them."""

from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np
import pyarrow as pa

from pgnlake.ext.arrow import GameIds, table_numbers
from pgnlake.queries.snapshot import Snapshot
from pgnlake.queries.spill import Spill
from pgnlake.store import schemas
from pgnlake.store.files import TableFile, as_database_error
from pgnlake.store.manifest import Manifest
from pgnlake.store.matches import match_ids
from pgnlake.store.number_sets import NO_NUMBERS, Numbers, difference, distinct
from pgnlake.store.rows import Tables, row_game_ids, rows_of_games
from pgnlake.store.workers import Workers, start_workers, thread_count

from .identity import Relatives
from .lines import LINE_COLUMNS, LineMaker, shared_lines
from .pairs import Pairs, pair_table, pairs_among, people_of
from .rows import TABLES, Locate, compared_rows, exact_copies

_LISTED_COLUMNS = ["white", "black", "date", "event", "ply_count"]
_PART_GAMES = 1 << 16
_BATCH_GAMES = 20_000
_MAX_THREADS = 4  # one thread writes all that they make, and more would only take memory


def list_duplicates(snapshot: Snapshot) -> pa.Table:
    from pgnlake.queries.results import fetch_with
    from pgnlake.queries.view_sql import sql_file

    pairs = _find_pairs(snapshot.manifest, lambda file: snapshot.folder / file.path, snapshot.people.related, None)
    # Read by id, since DuckDB's join with every game takes memory in proportion to the database.
    game_ids = distinct(table_numbers(pairs, "game_id"), table_numbers(pairs, "duplicate_of"))
    batches = list(snapshot.partitions.games(_LISTED_COLUMNS, game_ids))
    games = pa.Table.from_batches(batches, None if batches else schemas.GAMES).select(["game_id", *_LISTED_COLUMNS])
    with snapshot.connection() as connection:
        return fetch_with(connection, sql_file("duplicates"), {"_pairs": pairs, "_games": games})


def duplicate_pairs(manifest: Manifest, locate: Locate, threads: int | None = None) -> pa.Table:
    """Return `game_id` and `duplicate_of`, in order of `game_id`, for a manifest that need not be committed.

    Every `duplicate_of` has all that its copy has and is not listed itself, so the listed games can all be deleted.
    """
    return _find_pairs(manifest, locate, people_of(manifest, locate).related, threads)


def _find_pairs(manifest: Manifest, locate: Locate, relatives: Relatives, threads: int | None) -> pa.Table:
    maker = LineMaker(relatives)
    with start_workers(min(thread_count(threads), _MAX_THREADS)) as workers:
        game_ids, openings = _candidates(manifest, locate, maker, workers)
        batches = _batches(manifest, locate, game_ids, openings, workers)
        return pair_table([_pairs_in(tables, maker, relatives) for tables in batches])


def _candidates(manifest: Manifest, locate: Locate, maker: LineMaker, workers: Workers) -> tuple[GameIds, Numbers]:
    """Return the games that may repeat another or be repeated, and a hash of each one's opening."""

    def lines_in(file: TableFile) -> pa.Table:
        with as_database_error(file.path):
            return maker.lines(file.read(LINE_COLUMNS))

    def shared_in(lines: pa.Table | None) -> tuple[Numbers, Numbers]:
        return shared_lines(lines) if lines else (NO_NUMBERS, NO_NUMBERS)

    files = ((TableFile(locate(file)),) for segment in manifest.segments for file in segment.files_of("games"))
    with Spill(manifest.games // _PART_GAMES + 1) as spill:
        for lines in workers.results(lines_in, files):
            spill.add(lines, table_numbers(lines, "bucket") % spill.parts)
        found = workers.results(shared_in, zip(spill.read_parts()))
        game_ids, openings = map(np.concatenate, zip(*found, strict=True))
    game_ids, firsts = np.unique(game_ids, return_index=True)
    return game_ids, openings[firsts]


def _batches(
    manifest: Manifest, locate: Locate, game_ids: GameIds, openings: Numbers, workers: Workers
) -> Iterator[Tables]:
    """Yield the rows of these games in batches that keep each opening whole."""
    count = len(game_ids) // _BATCH_GAMES + 1
    wanted = ((segment, locate, own) for segment, own in manifest.segments.holding(game_ids))
    with ExitStack() as held:
        spills = {name: held.enter_context(Spill(count)) for name in TABLES}
        for tables in workers.results(compared_rows, wanted):
            boards = row_game_ids(tables["games"])
            batches = openings[game_ids.searchsorted(match_ids(tables["games"]))] % count
            for name, rows in tables.items():
                spills[name].add(rows, batches[boards.searchsorted(row_game_ids(rows))])
        for batch in zip(*(spill.read_parts() for spill in spills.values()), strict=True):
            if tables := {name: own for name, own in zip(spills, batch, strict=True) if own}:
                yield tables


def _pairs_in(tables: Tables, maker: LineMaker, relatives: Relatives) -> Pairs:
    exact = exact_copies(tables)
    # Most games that have an exact copy have no other, and need no closer look.
    others = rows_of_games(tables["games"], difference(row_game_ids(tables["games"]), exact[0]))
    candidates, _ = shared_lines(maker.lines(others))
    return pairs_among(tables, candidates, exact, relatives)
