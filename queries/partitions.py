"""A commit's games as ranges of ids, each with its files and perhaps an index run, and reading them by id."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.store.files import TableFile, as_database_error, map_file
from pgnlake.store.manifest import Manifest, Segment

# Of runs, and again of files of games. Linux allows a process 65,530 mappings.
_MAX_MAPPED_FILES = 10_000


class GameFile(NamedTuple):
    """A segment's games, with the run that indexes them, if any, and their part of it."""

    first_game_id: int
    next_game_id: int
    table: TableFile
    variations: TableFile | None
    run_path: Path | None
    part: int


class _MappedFiles:
    """Keeps the files that were last looked in mapped into memory."""

    def __init__(self) -> None:
        self.run = lru_cache(_MAX_MAPPED_FILES)(_map_run)
        self.games = lru_cache(_MAX_MAPPED_FILES)(map_games)


class Partition:
    """The games of consecutive parts of one index run, or of segments that have none."""

    def __init__(self, files: list[GameFile], mapped: _MappedFiles) -> None:
        self.files = files
        self.is_indexed = files[0].run_path is not None
        self.run_path = files[0].run_path or Path()
        self._parts = range(files[0].part, files[-1].part + 1)
        self._mapped = mapped

    @property
    def run(self) -> native.Run:
        return self._mapped.run(self.run_path, self._parts)

    def look_up(self, position: native.Position) -> native.RunHits:
        return self.run.look_up(position, self._games_of_part)

    def earlier_games(self, game_ids: GameIds, last_days: NDArray[np.int64]) -> native.EarlierGames:
        with as_database_error(self.run_path):
            return native.EarlierGames(self.run, self._games_of_part, game_ids, last_days)

    def packed_moves(self, file: GameFile, game_ids: GameIds) -> arrow.Array:
        """Return the moves of some games of one file. A run knows where each one's lie."""
        if not self.is_indexed:
            return read_packed_moves(file.table, game_ids)
        with as_database_error(self.run_path):
            return arrow.to_array(self.run.packed_moves(self._games_of_part(file.part), game_ids), pa.large_binary())

    def files_with(self, game_ids: GameIds | None) -> Iterator[tuple[GameFile, GameIds | None]]:
        """Yield each file that holds some of the games, with their ids."""
        for file in self.files:
            own = None if game_ids is None else _ids_in(game_ids, file, file)
            if own is None or len(own):
                yield file, own

    def _games_of_part(self, part: int) -> memoryview:
        return self._mapped.games(self.files[part - self._parts.start].table.path)


class Partitions(list[Partition]):
    """They are in order of id. Where a method takes `game_ids`, those must rise, and None stands for every game."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        mapped = _MappedFiles()
        for segments in manifest.by_run():
            self.append(Partition([_game_file(folder, segment) for segment in segments], mapped))
        self.is_indexed = all(partition.is_indexed for partition in self)

    def holding(self, game_ids: GameIds | None) -> Iterator[tuple[Partition, GameIds | None]]:
        """Yield each partition that holds some of the games, with their ids."""
        for partition in self:
            own = None if game_ids is None else _ids_in(game_ids, partition.files[0], partition.files[-1])
            if own is None or len(own):
                yield partition, own

    def files_with(self, game_ids: GameIds | None) -> Iterator[tuple[GameFile, GameIds | None]]:
        for partition, own in self.holding(game_ids):
            yield from partition.files_with(own)

    def games(
        self, columns: Sequence[str], game_ids: GameIds | None, labels: Sequence[str] = ()
    ) -> Iterator[pa.RecordBatch]:
        """Yield the games' rows, as `read_games` does for one file."""
        for file, own in self.files_with(game_ids):
            yield from read_games(file.table, columns, own, labels)

    def games_of(self, player_keys: list[int], color: str) -> GameIds:
        """Return the games with positions in which that side has one of the keys. All must be indexed."""
        found = [np.empty(0, np.int64)]
        for partition, key in product(self, player_keys):
            with as_database_error(partition.run_path):
                column = partition.run.games_of(color == "black", key)
                found.append(arrow.borrow_numbers(arrow.to_array(column, pa.int64())))
        return np.unique(np.concatenate(found))


def read_games(
    file: TableFile, columns: Sequence[str], game_ids: GameIds | None, labels: Sequence[str] = ()
) -> Iterator[pa.RecordBatch]:
    """Yield `game_id` and some columns, straight from the row groups. Those among `labels` come as dictionaries."""
    for rows in file.groups(["game_id", *columns], game_ids, labels=labels):
        if game_ids is not None:
            present = arrow.borrow_numbers(arrow.as_one_array(rows.column(0)))
            wanted = game_ids[game_ids.searchsorted(present[0]) : game_ids.searchsorted(present[-1], "right")]
            places = present[:-1].searchsorted(wanted)
            rows = arrow.rows_at(rows, places[present[places] == wanted])
            if not labels:  # a few rows come as a batch each, but joining dictionaries would cost more than it saves
                rows = rows.combine_chunks()
        yield from rows.to_batches()


def read_packed_moves(file: TableFile, game_ids: GameIds) -> arrow.Array:
    batches = read_games(file, ["packed_moves"], game_ids)
    return pa.concat_arrays([pa.nulls(0, pa.binary()), *(games["packed_moves"] for games in batches)])


def _ids_in(game_ids: GameIds, first: GameFile, last: GameFile) -> GameIds:
    return game_ids[game_ids.searchsorted(first.first_game_id) : game_ids.searchsorted(last.next_game_id)]


def _game_file(folder: Path, segment: Segment) -> GameFile:
    run_path, part = (folder / segment.index.run.path, segment.index.part) if segment.index else (None, 0)
    table = TableFile(folder / segment.games_file.path)
    variations = next((TableFile(folder / file.path) for file in segment.files_of("variations")), None)
    return GameFile(segment.first_game_id, segment.next_game_id, table, variations, run_path, part)


def _map_run(path: Path, parts: range) -> native.Run:
    return native.Run(map_file(path), parts, is_for_look_ups=True)


def map_games(path: Path) -> memoryview:
    data = map_file(path)
    native.expect_look_ups(data)
    return data
