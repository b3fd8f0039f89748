"""Reading back the rows of segments, committed or staged, in order to change them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.write.parquet import read_parquet
from pgnlake.store import schemas
from pgnlake.store.commit.transaction import Staging
from pgnlake.store.files import TableFile, as_database_error
from pgnlake.store.manifest import Segment, Segments, StoredFile
from pgnlake.store.matches import in_matches_of
from pgnlake.store.number_sets import NO_NUMBERS, Numbers
from pgnlake.store.rows import Tables, concat_tables, has_label, row_game_ids, row_tuples, rows_of_games, sorted_by_game

from .tags import with_tags

_CACHED_SEGMENTS = 3
# Reading a segment's games a few at a time pays only while they are a small share, and it is not done over and over.
_FEW_GAMES_SHARE = 1 / 8
_MAX_PARTIAL_READS = 8


class StoredGames:
    def __init__(self, staging: Staging) -> None:
        self._staging = staging
        self._read_files = lru_cache(_CACHED_SEGMENTS)(self._read_uncached)
        self._checked: set[StoredFile] = set()
        self._partial_reads: Counter[StoredFile] = Counter()

    def read(self, files: Iterable[StoredFile]) -> Tables:
        """Read a segment's tables, except those that are derived from the games."""
        return dict(self._read_files(tuple(file for file in files if file.table in schemas.SEGMENT_TABLES)))

    def should_read_whole(self, segment: Segment, game_ids: GameIds) -> bool:
        """Tell whether reading all of a segment is the cheaper way to these of its games."""
        is_few = len(game_ids) <= segment.games * _FEW_GAMES_SHARE
        return not is_few or self._partial_reads[segment.games_file] >= _MAX_PARTIAL_READS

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

    def whole_matches(self, segments: Segments, game_ids: GameIds) -> GameIds:
        """Return those of the games that exist, with the other board of each that is in a match."""
        found = [NO_NUMBERS]
        for segment, own in segments.holding(game_ids):
            rows = self.columns(segment, "games", ["game_id", "board"])
            found.append(row_game_ids(rows)[in_matches_of(rows, own)])
        return np.concatenate(found)

    def rows(self, segments: Segments, game_ids: GameIds) -> Tables:
        return concat_tables(self.rows_in(segment, own) for segment, own in segments.holding(game_ids))

    def rows_in(self, segment: Segment, game_ids: GameIds) -> Tables:
        """Return the rows of some of a segment's games. For a few, only the row groups that have them are read."""
        if self.should_read_whole(segment, game_ids):
            tables = self.read(segment.files)
            return concat_tables([{name: rows_of_games(rows, game_ids) for name, rows in tables.items()}])
        self._partial_reads[segment.games_file] += 1
        return concat_tables(self._rows_in_file(file, game_ids) for file in segment.files_except("moves"))

    def edits(self, segments: Segments, game_ids: GameIds) -> pa.Table | None:
        files = ((file, own) for segment, own in segments.holding(game_ids) for file in segment.files_of("edits"))
        return concat_tables(self._rows_in_file(file, own) for file, own in files).get("edits")

    def rows_in_place_of(self, segments: Segments, origin_of: Mapping[int, int]) -> Tables:
        """Return for each key the rows of the game that it maps to, with the key's id and edits."""
        targets = np.array(sorted(origin_of, key=origin_of.__getitem__), np.int64)
        origins = np.array(sorted(origin_of.values()), np.int64)
        tables = {
            name: sorted_by_game(with_numbers(rows, "game_id", targets[origins.searchsorted(row_game_ids(rows))]))
            for name, rows in self.rows(segments, origins).items()
            if name != "edits"
        }
        if edits := self.edits(segments, np.sort(targets)):
            return with_tags(tables, edits_by_game(edits)) | {"edits": edits}
        return tables

    def _read_uncached(self, files: tuple[StoredFile, ...]) -> Tables:
        return {file.table: read_parquet(self._locate_undamaged(file), file.table) for file in files}

    def _rows_in_file(self, file: StoredFile, game_ids: GameIds) -> Tables:
        path, schema = self._locate_undamaged(file), schemas.SEGMENT_TABLES[file.table]
        # A problem may belong to no game, so a group of problems may have no first id to be found by.
        groups = TableFile(path).groups(game_ids=None if file.table == "problems" else game_ids)
        with as_database_error(path):
            return concat_tables({file.table: rows_of_games(rows, game_ids).cast(schema)} for rows in groups)

    def _locate_undamaged(self, file: StoredFile) -> Path:
        path = self._staging.locate(file) if file in self._checked else self._staging.locate_undamaged(file)
        self._checked.add(file)
        return path


def with_numbers(rows: pa.Table, column: str, numbers: Numbers) -> pa.Table:
    """Replace a column of ids or lines. These count from 1, and 0 stands for NULL."""
    array = arrow.number_array(numbers, None if numbers.all() else numbers != 0)
    return rows.set_column(rows.schema.get_field_index(column), rows.schema.field(column), array)


def edits_by_game(edits: pa.Table | None) -> dict[int, dict[str, str]]:
    changes: dict[int, dict[str, str]] = {}
    for game_id, name, value in row_tuples(edits, "game_id", "name", "value"):
        changes.setdefault(game_id, {})[name] = value
    return changes
