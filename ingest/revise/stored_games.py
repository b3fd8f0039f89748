"""Reading back the rows of segments, committed or staged, in order to change them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.write.parquet import read_parquet
from pgnlake.store import schemas
from pgnlake.store.commit.transaction import Staging
from pgnlake.store.files import TableFile
from pgnlake.store.manifest import Segment, StoredFile
from pgnlake.store.matches import in_matches_of
from pgnlake.store.number_sets import NO_NUMBERS, Numbers
from pgnlake.store.rows import Tables, concat_tables, has_label, row_game_ids, row_tuples, rows_of_games, sorted_by_game

from .tags import with_tags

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
        found = [NO_NUMBERS]
        for segment in segments:
            if any(name in sources for name in segment.sources):
                rows = self.columns(segment, "games", ["game_id", "source"])
                found.append(row_game_ids(rows)[has_label(rows, "source", sources)])
        return np.concatenate(found)

    def whole_matches(self, segments: Iterable[Segment], game_ids: GameIds) -> GameIds:
        """Return those of the games that exist, with the other board of each that is in a match."""
        found = [NO_NUMBERS]
        for segment, own in by_segment(segments, game_ids):
            rows = self.columns(segment, "games", ["game_id", "board"])
            found.append(row_game_ids(rows)[in_matches_of(rows, own)])
        return np.concatenate(found)

    def rows(self, segments: Iterable[Segment], game_ids: GameIds) -> Tables:
        return concat_tables(
            {name: rows_of_games(rows, own) for name, rows in self.read(segment.files).items()}
            for segment, own in by_segment(segments, game_ids)
        )

    def rows_in_place_of(self, segments: list[Segment], origin_of: Mapping[int, int]) -> Tables:
        """Return for each key the rows of the game that it maps to, with the key's id and edits."""
        targets = np.array(sorted(origin_of, key=origin_of.__getitem__), np.int64)
        origins = np.array(sorted(origin_of.values()), np.int64)
        tables = {
            name: sorted_by_game(with_numbers(rows, "game_id", targets[origins.searchsorted(row_game_ids(rows))]))
            for name, rows in self.rows(segments, origins).items()
            if name != "edits"
        }
        edited = [segment for segment in segments if segment.files_of("edits")]
        if edits := self.rows(edited, np.sort(targets)).get("edits"):
            return with_tags(tables, edits_by_game(edits)) | {"edits": edits}
        return tables

    def _read_uncached(self, files: tuple[StoredFile, ...]) -> Tables:
        return {file.table: read_parquet(self._staging.locate_undamaged(file), file.table) for file in files}


def by_segment(segments: Iterable[Segment], game_ids: GameIds) -> Iterator[tuple[Segment, GameIds]]:
    for segment in segments:
        if len(own := ids_within(segment, game_ids)):
            yield segment, own


def ids_within(segment: Segment, game_ids: GameIds) -> GameIds:
    return game_ids[game_ids.searchsorted(segment.first_game_id) : game_ids.searchsorted(segment.next_game_id)]


def with_numbers(rows: pa.Table, column: str, numbers: Numbers) -> pa.Table:
    """Replace a column of ids or lines. These count from 1, and 0 stands for NULL."""
    array = arrow.number_array(numbers, None if numbers.all() else numbers != 0)
    return rows.set_column(rows.schema.get_field_index(column), rows.schema.field(column), array)


def edits_by_game(edits: pa.Table | None) -> dict[int, dict[str, str]]:
    changes: dict[int, dict[str, str]] = {}
    for game_id, name, value in row_tuples(edits, "game_id", "name", "value"):
        changes.setdefault(game_id, {})[name] = value
    return changes
