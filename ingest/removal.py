"""Taking games and problems out. Segments never change, so those that lose a row are written anew."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.store import schemas
from pgnlake.store.checksums import require_sound
from pgnlake.store.files import TableFile
from pgnlake.store.manifest import Manifest, Mark, Segment
from pgnlake.store.transaction import Staging

from .parquet import read_parquet
from .runs import build_run
from .segments import SegmentWriter, Unfinished
from .tables import Tables

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Doomed:
    """Which rows go, beside all that belongs to a game that goes."""

    games: Callable[[Segment, TableFile], GameIds]
    loose_problems: Callable[[pa.Table], Mask] | None = None
    """Among those that belong to no game."""


def listed_games(game_ids: GameIds) -> Doomed:
    def games(segment: Segment, file: TableFile) -> GameIds:
        first, end = np.searchsorted(game_ids, [segment.first_game_id, segment.next_game_id])
        if first == end:
            return game_ids[:0]
        rows = file.read(["game_id", "board"], labels=["board"])
        ids = arrow.table_numbers(rows, "game_id")
        matches = ids - _has_label(rows, "board", {"B"})
        return ids[np.isin(matches, matches[np.isin(ids, game_ids[first:end])])]

    return Doomed(games)


def rest_of_sources(names: set[str], mark: Mark) -> Doomed:
    """All that came from after the mark."""

    def games(segment: Segment, file: TableFile) -> GameIds:
        if segment.next_game_id <= mark.game_id:
            return np.empty(0, np.int64)
        rows = file.read(["game_id", "source"], labels=["source"])
        ids = arrow.table_numbers(rows, "game_id")
        return ids[_has_label(rows, "source", names) & (ids >= mark.game_id)]

    def loose_problems(rows: pa.Table) -> Mask:
        lines, columns = (arrow.table_numbers(rows, name) - 1 for name in ("source_line", "source_column"))
        is_later = (lines > mark.lines) | (lines == mark.lines) & (columns >= mark.column)
        goes: Mask = _has_label(rows, "source", names) & is_later
        return goes

    return Doomed(games, loose_problems)


def without(manifest: Manifest, writer: SegmentWriter, doomed: Doomed) -> Manifest:
    rewritten: list[Segment | Unfinished] = []
    stale_ids = []
    for segment in manifest.segments:
        games = [doomed.games(segment, TableFile(writer.staging.locate(file))) for file in segment.files_of("games")]
        ids = games[0] if games else np.empty(0, np.int64)
        if len(ids):
            stale_ids.append(segment.first_game_id)
        elif not _loses_problems(writer.staging, segment, doomed):
            rewritten.append(segment)
            continue
        if tables := _survivors(read_segment(writer.staging, segment), ids, doomed):
            rewritten.append(writer.start(tables))
    segments = [each.wait().segment if isinstance(each, Unfinished) else each for each in rewritten]
    runs = []
    for run, covered in replace(manifest, segments=segments).by_run():
        if run and any(run.first_game_id <= stale < run.next_game_id for stale in stale_ids):
            runs.append(build_run(writer.staging, writer.workers, covered))
        elif run:
            runs.append(run)
    return replace(manifest, segments=segments, runs=runs)


def read_segment(staging: Staging, segment: Segment) -> Tables:
    """All but what is derived from the games."""
    tables = {}
    for file in segment.files:
        if file.table in schemas.READ_TABLES:
            require_sound(file, staging.locate(file))
            tables[file.table] = read_parquet(staging.locate(file), file.table)
    return tables


def _loses_problems(staging: Staging, segment: Segment, doomed: Doomed) -> bool:
    if doomed.loose_problems is None:
        return False
    columns = ["game_id", "source", "source_line", "source_column"]
    files = (TableFile(staging.locate(file)) for file in segment.files_of("problems"))
    tables = (file.read(columns, labels=["source"]) for file in files)
    return any((_is_loose(rows) & doomed.loose_problems(rows)).any() for rows in tables)


def _survivors(tables: Tables, game_ids: GameIds, doomed: Doomed) -> Tables:
    kept = {}
    for table, rows in tables.items():
        goes = np.isin(arrow.table_numbers(rows, "game_id"), game_ids)
        if table == "problems":
            goes = np.where(_is_loose(rows), doomed.loose_problems(rows) if doomed.loose_problems else False, goes)
        if not goes.all():
            kept[table] = arrow.rows_where(rows, ~goes)
    return kept


def _is_loose(problems: pa.Table) -> Mask:
    return ~arrow.presence(arrow.as_one_array(problems["game_id"]))


def _has_label(rows: pa.Table, column: str, labels: set[str]) -> Mask:
    chunks: list[Any] = rows[column].chunks
    masks = [np.empty(0, bool)]
    for chunk in chunks:
        is_wanted = np.array([False, *(label in labels for label in chunk.dictionary.to_pylist())])
        masks.append(is_wanted[arrow.numbers_or(chunk.indices, -1) + 1])
    return np.concatenate(masks)
