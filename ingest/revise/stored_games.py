"""Reading back the rows of segments, committed or staged, in order to change them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.parse.tables import Tables
from pgnlake.ingest.write.parquet import read_parquet
from pgnlake.store import schemas
from pgnlake.store.checksums import require_undamaged
from pgnlake.store.commit.transaction import Staging
from pgnlake.store.files import TableFile
from pgnlake.store.manifest import Segment, StoredFile
from pgnlake.store.matches import in_matches_of
from pgnlake.store.number_sets import is_in

from .tags import with_tags

NO_IDS: GameIds = np.empty(0, np.int64)

_CACHED_SEGMENTS = 3


class StoredGames:
    def __init__(self, staging: Staging) -> None:
        self._staging = staging
        self._read_files = lru_cache(_CACHED_SEGMENTS)(self._read_uncached)

    def read(self, files: Iterable[StoredFile]) -> Tables:
        """Read a segment's tables, except those that are derived from the games."""
        return dict(self._read_files(tuple(file for file in files if file.table in schemas.SEGMENT_TABLES)))

    def columns(self, segment: Segment, table: str, names: list[str]) -> pa.Table:
        """Read a few columns of a table. `source` and `board` come as dictionary arrays."""
        for file in segment.files_of(table):
            labels = [name for name in names if name in ("source", "board")]
            return TableFile(self._staging.locate(file)).read(names, labels=labels)
        return pa.Table.from_batches([], schemas.SEGMENT_TABLES[table]).select(names)

    def games_from(self, segments: Iterable[Segment], sources: Collection[str]) -> GameIds:
        """Return the ids of the games whose `source` is one of these."""
        found = [NO_IDS]
        for segment in segments:
            if any(name in sources for name in segment.sources):
                rows = self.columns(segment, "games", ["game_id", "source"])
                found.append(row_game_ids(rows)[has_label(rows, "source", sources)])
        return np.concatenate(found)

    def whole_matches(self, segments: Iterable[Segment], game_ids: GameIds) -> GameIds:
        """Return those of the games that exist, with the other board of each that is in a match."""
        found = [NO_IDS]
        for segment, own in by_segment(segments, game_ids):
            rows = self.columns(segment, "games", ["game_id", "board"])
            found.append(row_game_ids(rows)[in_matches_of(rows, own)])
        return np.concatenate(found)

    def rows(self, segments: Iterable[Segment], game_ids: GameIds) -> Tables:
        parts = by_segment(segments, game_ids)
        return concat_tables(rows_of_games(self.read(segment.files), own) for segment, own in parts)

    def rows_in_place_of(self, segments: list[Segment], moves: Mapping[int, int]) -> Tables:
        """Return for each key the rows of the game that it maps to, with the key's id and edits."""
        targets = np.array(sorted(moves, key=moves.__getitem__), np.int64)
        origins = np.array(sorted(moves.values()), np.int64)
        tables = {
            name: with_numbers(rows, "game_id", targets[origins.searchsorted(row_game_ids(rows))])
            for name, rows in self.rows(segments, origins).items()
            if name != "edits"
        }
        edited = [segment for segment in segments if segment.files_of("edits")]
        if edits := self.rows(edited, np.sort(targets)).get("edits"):
            return with_tags(sorted_by_game(tables), edits_by_game(edits)) | {"edits": edits}
        return sorted_by_game(tables)

    def _read_uncached(self, files: tuple[StoredFile, ...]) -> Tables:
        tables = {}
        for file in files:
            require_undamaged(file, self._staging.locate(file))
            tables[file.table] = read_parquet(self._staging.locate(file), file.table)
        return tables


def by_segment(segments: Iterable[Segment], game_ids: GameIds) -> Iterator[tuple[Segment, GameIds]]:
    for segment in segments:
        if len(own := ids_within(segment, game_ids)):
            yield segment, own


def ids_within(segment: Segment, game_ids: GameIds) -> GameIds:
    return game_ids[game_ids.searchsorted(segment.first_game_id) : game_ids.searchsorted(segment.next_game_id)]


def row_game_ids(rows: pa.Table) -> NDArray[np.int64]:
    """Return each row's `game_id`, or 0 for a problem that belongs to no game."""
    return np.concatenate([NO_IDS, *(arrow.numbers_or(chunk, 0) for chunk in rows["game_id"].chunks)])


def has_label(rows: pa.Table, column: str, wanted: Collection[str]) -> NDArray[np.bool_]:
    codes, labels = arrow.table_labels(rows, column)
    is_wanted: NDArray[np.bool_] = np.array([*(label in wanted for label in labels), False])[codes]
    return is_wanted


def with_numbers(rows: pa.Table, column: str, numbers: NDArray[np.int64]) -> pa.Table:
    """Replace a column of ids or lines. These count from 1, and 0 stands for NULL."""
    array = arrow.number_array(numbers, None if numbers.all() else numbers != 0)
    return rows.set_column(rows.schema.get_field_index(column), rows.schema.field(column), array)


def rows_of_games(tables: Tables, game_ids: GameIds) -> Tables:
    chosen = {name: arrow.rows_where(rows, is_in(row_game_ids(rows), game_ids)) for name, rows in tables.items()}
    return {name: rows for name, rows in chosen.items() if len(rows)}


def concat_tables(parts: Iterable[Tables]) -> Tables:
    pieces: dict[str, list[pa.Table]] = {}
    for part in parts:
        for name, rows in part.items():
            pieces.setdefault(name, []).append(rows)
    return {name: pa.concat_tables(each) for name, each in pieces.items()}


def sorted_by_game(tables: Tables) -> Tables:
    """Sort each table by game. A problem that belongs to no game stays behind the rows that it follows."""
    ordered = {}
    for name, rows in tables.items():
        ids = row_game_ids(rows)
        order = np.argsort(np.where(ids, ids, np.maximum.accumulate(ids)), kind="stable")
        ordered[name] = rows if (np.diff(order) > 0).all() else rows.take(arrow.number_array(order))
    return ordered


def edits_by_game(edits: pa.Table | None) -> dict[int, dict[str, str]]:
    changes: dict[int, dict[str, str]] = {}
    for edit in edits.to_pylist() if edits else ():
        changes.setdefault(edit["game_id"], {})[edit["name"]] = edit["value"]
    return changes
