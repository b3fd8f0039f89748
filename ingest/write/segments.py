"""Writing a segment's files, on the worker threads."""

import os
from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from itertools import pairwise
from pathlib import Path
from threading import Semaphore
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from pgnlake.ext import arrow, native
from pgnlake.ingest.parse.tables import Batches, source_names
from pgnlake.store.commit.transaction import Staging, WriteContent, new_stem
from pgnlake.store.manifest import INDEX, RunPart, Segment, StoredFile
from pgnlake.store.rows import Tables, row_game_ids, row_tuples
from pgnlake.store.workers import Workers

from .index_runs import write_run_of_rows
from .moves_file import cuts_between_files, have_same_moves, split_by_plies, write_moves_of
from .parquet import read_parquet, write_parquet

SEGMENT_GAMES = 1 << 17
_SEGMENT_BYTES = 64 << 20
_SEGMENT_BATCHES = 2000  # tiny files cost memory beyond their rows
_MOVES_FILE_PLIES = 1 << 20  # several files a segment, so that the threads share its largest job


class SegmentBuffer:
    """Collects batches until there are enough for a segment."""

    def __init__(self, segment_plies: int) -> None:
        self._segment_plies = segment_plies
        self._batches: dict[str, list[pa.RecordBatch]] = {}
        self._games = self._plies = self._bytes = self._additions = 0

    @property
    def is_full(self) -> bool:
        return (
            self._plies >= self._segment_plies
            or self._games >= SEGMENT_GAMES
            or self._bytes >= _SEGMENT_BYTES
            or self._additions >= _SEGMENT_BATCHES
        )

    def add(self, batches: Batches) -> None:
        for table, batch in batches.items():
            self._batches.setdefault(table, []).append(batch)
            self._bytes += batch.get_total_buffer_size()
        if "games" in batches:
            self._games += len(batches["games"])
            self._plies += int(arrow.borrow_numbers(batches["games"]["ply_count"]).sum())
        self._additions += 1

    def take(self) -> Tables:
        tables = {table: pa.Table.from_batches(batches) for table, batches in self._batches.items()}
        self._batches = {}
        self._games = self._plies = self._bytes = self._additions = 0
        return tables


class NewSegment(Struct, frozen=True):
    """A segment that does not yet list the files that are among `writes`, which may include a run of its own."""

    segment: Segment
    writes: "Sequence[Future[StoredFile]]" = ()

    @property
    def is_done(self) -> bool:
        return all(write.done() for write in self.writes)

    def wait(self) -> "NewSegment":
        """Wait for the writes, and return the segment with all of its files."""
        files = [*self.segment.files, *(write.result() for write in self.writes)]
        files.sort(key=lambda file: file.path if file.table == "moves" else "")  # which puts moves in order of game
        index = next((RunPart(file, 0, 1) for file in files if file.table == INDEX), self.segment.index)
        return NewSegment(replace(self.segment, files=[file for file in files if file.table != INDEX], index=index))


class SegmentWriter:
    def __init__(self, staging: Staging, workers: Workers, *, compact: bool) -> None:
        self.staging = staging
        self.workers = workers
        self._compact = compact
        self._running: deque[NewSegment] = deque()
        self._idle_run_writers: deque[native.RunWriter] = deque()
        # Indexing takes the most memory and a quarter of the time, so only half the threads may do it at once.
        self._indexing = Semaphore((workers.count + 1) // 2)

    def start(self, tables: Tables, *, index: bool, moves: bool = True, is_parsed: bool = False) -> NewSegment:
        """Start writing a segment's files.

        Pass `is_parsed` only for games that have just been parsed: their moves are replayed without being checked.
        """
        segment = replace(describe_segment(tables), sources=source_names(tables))
        stem = new_stem(segment.first_game_id)
        games, files = tables.get("games"), self._start_tables(tables, stem, index=index)
        if games and moves and not self._compact:
            files += self._start_moves(games, stem, trusted=is_parsed)
        return self._started(NewSegment(segment, files))

    def rewrite(self, segment: Segment, before: Tables, after: Tables) -> NewSegment:
        """Start writing those of a segment's files whose rows differ. Its games may go or change, but none is added."""
        changed = {name: rows for name, rows in after.items() if name not in before or not rows.equals(before[name])}
        described = replace(describe_segment(after), sources=source_names(after))
        writes = self._start_tables(changed, new_stem(described.first_game_id), index=segment.index is not None)
        kept = [file for file in segment.files if file.table in after.keys() - changed.keys()]
        if "games" in after and not self._compact:
            kept_moves, moves = self._rewrite_changed_moves(segment, before["games"], after["games"])
            kept, writes = kept + kept_moves, writes + moves
        index = segment.index if "games" in after.keys() - changed.keys() else None
        return self._started(NewSegment(replace(described, files=kept, index=index), writes))

    def rewrite_moves(self, segment: Segment) -> NewSegment:
        """Derive a segment's files of moves afresh from its games."""
        if not segment.games:
            return NewSegment(segment)
        games = read_parquet(self.staging.locate_undamaged(segment.games_file), "games")
        writes = self._start_moves(games, new_stem(segment.first_game_id))
        return self._started(NewSegment(replace(segment, files=segment.files_except("moves")), writes))

    def _started(self, segment: NewSegment) -> NewSegment:
        """Wait for earlier segments, if more than one for each thread have their rows in memory."""
        self._running.append(segment)
        while len(self._running) > self.workers.count:
            self._running.popleft().wait()
        return segment

    def _start_tables(self, tables: Tables, stem: str, *, index: bool) -> "list[Future[StoredFile]]":
        files: list[Future[StoredFile]] = []
        for table, rows in tables.items():
            if table == "games" and rows and index:
                files += self._start_indexed_games(rows, stem)
            else:
                files.append(self._submit(f"{table}/{stem}.parquet", partial(write_parquet, table=table, rows=rows)))
        return files

    def _start_indexed_games(self, games: pa.Table, stem: str) -> "list[Future[StoredFile]]":
        """Write the games and then their run, which points into their file, as one task."""

        def write_both() -> tuple[StoredFile, StoredFile]:
            file = self.staging.write(f"games/{stem}.parquet", partial(write_parquet, table="games", rows=games))
            write_run = partial(self._write_run, games=games, path=self.staging.locate(file))
            return file, self.staging.write(f"{INDEX}/{stem}.run", write_run)

        both = self.workers.executor.submit(write_both)
        return [self.workers.disk.submit(lambda n: self.staging.make_durable(both.result()[n]), n) for n in range(2)]

    def _rewrite_changed_moves(
        self, segment: Segment, before: pa.Table, after: pa.Table
    ) -> "tuple[list[StoredFile], list[Future[StoredFile]]]":
        """Return the files of moves that stay, and the writes of those that replace the others."""
        files, ids = segment.files_of("moves"), row_game_ids(after)
        cuts = cuts_between_files(before, map(self.staging.locate, files))
        if cuts is None:
            return [], self._start_moves(after, new_stem(int(ids[0])))
        new_cuts = ids.searchsorted(np.append(row_game_ids(before), segment.next_game_id)[cuts]).tolist()
        kept, writes = [], []
        for file, old_rows, new_rows in zip(files, pairwise(cuts), pairwise(new_cuts), strict=True):
            games = after[slice(*new_rows)]
            if have_same_moves(before[slice(*old_rows)], games):
                kept.append(file)
            elif len(games):
                writes.append(self._submit(_successor_of(file), partial(write_moves_of, games=games, trusted=False)))
        return kept, writes

    def _start_moves(self, games: pa.Table, stem: str, *, trusted: bool = False) -> "list[Future[StoredFile]]":
        return [
            self._submit(f"moves/{stem}-{part:03}.parquet", partial(write_moves_of, games=slice_, trusted=trusted))
            for part, slice_ in enumerate(split_by_plies(games, _MOVES_FILE_PLIES))
        ]

    def _submit(self, path: str, write_content: WriteContent) -> "Future[StoredFile]":
        written = self.workers.executor.submit(self.staging.write, path, write_content)
        return self.workers.disk.submit(lambda: self.staging.make_durable(written.result()))

    def _write_run(self, file: BinaryIO, games: pa.Table, path: Path) -> None:
        with self._indexing:
            try:
                writer = self._idle_run_writers.pop()
            except IndexError:
                writer = native.RunWriter()
            write_run_of_rows(file, writer, games, path)
            self._idle_run_writers.append(writer)


def _successor_of(moves: StoredFile) -> str:
    """Return a new name for a file of moves, which sorts where the old one did among its segment's."""
    place = moves.path.removesuffix(".parquet").split("-")[:3]
    return f"{'-'.join(place)}-{os.urandom(5).hex()}.parquet"


def describe_segment(tables: Tables) -> Segment:
    """Return the ids and counts of a segment with these tables, without its files and sources."""
    counts = Counter(row_tuples(tables.get("problems"), "severity", "code"))
    errors = {code: count for (severity, code), count in counts.items() if severity == "error"}
    warnings = {code: count for (severity, code), count in counts.items() if severity != "error"}
    games = tables.get("games")
    if not games:
        return Segment(0, 0, 0, 0, errors, warnings, [])
    ids = arrow.table_numbers(games, "game_id")
    plies = int(arrow.table_numbers(games, "ply_count").sum())
    return Segment(int(ids[0]), int(ids[-1]) + 1, len(ids), plies, errors, warnings, [])
