"""A commit's games as ranges of ids, each with its files and perhaps an index run, and reading them by id."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.store.files import TableFile, as_database_error, map_file
from pgnlake.store.forks import cached_property
from pgnlake.store.manifest import Manifest


class _GameFile(NamedTuple):
    first_game_id: int
    next_game_id: int
    table: TableFile


class Partition:
    """The games of one index run, or of segments that have none."""

    def __init__(self, run_path: Path | None, files: list[_GameFile]) -> None:
        self.is_indexed = run_path is not None
        self.run_path = run_path or Path()
        self.files = files

    @cached_property
    def run(self) -> native.Run:
        return native.Run(map_file(self.run_path), is_mapped_for_search=True)

    def files_with(self, game_ids: GameIds | None) -> Iterator[tuple[TableFile, GameIds | None]]:
        """Yield each file that holds some of the games, with their ids."""
        for file in self.files:
            own = None if game_ids is None else _ids_in(game_ids, file, file)
            if own is None or len(own):
                yield file.table, own


class Partitions(list[Partition]):
    """They are in order of id. Where a method takes `game_ids`, those must rise, and None stands for every game."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        for run, segments in manifest.by_run():
            files = [
                _GameFile(segment.first_game_id, segment.next_game_id, TableFile(folder / file.path))
                for segment in segments
                for file in segment.files_of("games")
            ]
            self.append(Partition(folder / run.file.path if run else None, files))
        self.is_indexed = all(partition.is_indexed for partition in self)

    def holding(self, game_ids: GameIds | None) -> Iterator[tuple[Partition, GameIds | None]]:
        """Yield each partition that holds some of the games, with their ids."""
        for partition in self:
            own = None if game_ids is None else _ids_in(game_ids, partition.files[0], partition.files[-1])
            if own is None or len(own):
                yield partition, own

    def files_with(self, game_ids: GameIds | None) -> Iterator[tuple[TableFile, GameIds | None]]:
        for partition, own in self.holding(game_ids):
            yield from partition.files_with(own)

    def games(
        self, columns: Sequence[str], game_ids: GameIds | None, labels: Sequence[str] = ()
    ) -> Iterator[pa.RecordBatch]:
        """Yield the games' rows, as `read_games` does for one file."""
        for file, own in self.files_with(game_ids):
            yield from read_games(file, columns, own, labels)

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
            places = present.searchsorted(wanted)
            rows = arrow.rows_at(rows, places[present[places] == wanted])
        yield from rows.to_batches()


def _ids_in(game_ids: GameIds, first: _GameFile, last: _GameFile) -> GameIds:
    return game_ids[game_ids.searchsorted(first.first_game_id) : game_ids.searchsorted(last.next_game_id)]
