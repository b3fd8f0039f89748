"""Gathering rows into segments, and writing each segment's files on the worker threads."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.manifest import INDEX, Segment, StoredFile
from pgnlake.store.transaction import Transaction

from .parquet import read_parquet, write_parquet
from .tables import Batches, replay_moves, split_by_plies
from .workers import Workers

# Sorting a segment's index takes 16 bytes a ply, on each thread that is doing so.
SEGMENT_PLIES = 4 << 20
_SEGMENT_BYTES = 64 << 20
_SEGMENT_BATCHES = 2000  # tiny files cost memory beyond their rows
_MOVES_FILE_PLIES = 1 << 20  # several files a segment, so that the threads share its largest job
_MOVES_GROUP_PLIES = 200_000


@dataclass
class _Unfinished:
    segment: Segment
    files: "list[Future[StoredFile]]"

    def wait(self) -> Segment:
        return replace(self.segment, files=[file.result() for file in self.files])


class SegmentWriter:
    def __init__(
        self, transaction: Transaction, workers: Workers, *, compact: bool, index: bool, segment_plies: int
    ) -> None:
        self.next_number = transaction.base.next_segment
        self._transaction = transaction
        self._workers = workers
        self._compact = compact
        self._index = index
        self._segment_plies = segment_plies
        self._first_game_id = transaction.base.next_game_id
        self._gathered: dict[str, list[pa.RecordBatch]] = {}
        self._plies = self._bytes = self._batches = 0
        self._segments: list[_Unfinished] = []
        self._running: deque[Future[StoredFile]] = deque()
        self._idle_run_writers: deque[native.RunWriter] = deque()

    def add(self, batches: Batches) -> None:
        self._gather(batches)
        if self._plies >= self._segment_plies or self._bytes >= _SEGMENT_BYTES or self._batches >= _SEGMENT_BATCHES:
            self._write_segment()

    def take_back(self, game_id: int, problems: int) -> None:
        """Forget the games from `game_id` on, with all that belongs to them, and the last `problems` problems."""
        self._write_segment()
        while self._first_game_id > game_id or problems:
            segment = self._segments.pop().wait()
            self._first_game_id = segment.first_game_id
            own_problems = sum(segment.errors.values()) + sum(segment.warnings.values())
            if segment.first_game_id <= game_id and own_problems >= problems:
                self._gather_again(segment, game_id, own_problems - problems)
            problems = max(0, problems - own_problems)
            for file in segment.files:
                self._transaction.staged_path(file.path).unlink()

    def finish(self) -> list[Segment]:
        self._write_segment()
        return [segment.wait() for segment in self._segments]

    def _gather(self, batches: Batches) -> None:
        for table, batch in batches.items():
            if len(batch):
                self._gathered.setdefault(table, []).append(batch)
                self._bytes += batch.get_total_buffer_size()
        if "games" in batches:
            self._plies += int(arrow.borrow_numbers(batches["games"]["ply_count"]).sum())
        self._batches += 1

    def _gather_again(self, segment: Segment, game_id: int, problems: int) -> None:
        """The start of a written segment: its games before `game_id`, and its first problems."""
        for table in schemas.READ_TABLES:
            for path in segment.paths(table):
                rows = read_parquet(self._transaction.staged_path(path), table)
                kept = problems if table == "problems" else int((arrow.table_numbers(rows, "game_id") < game_id).sum())
                for batch in rows.slice(0, kept).to_batches():
                    self._gather({table: batch})

    def _write_segment(self) -> None:
        if not self._gathered:
            return
        tables = {table: pa.Table.from_batches(batches) for table, batches in self._gathered.items()}
        errors, warnings = _count_codes(tables.get("problems"))
        games = len(tables.get("games", ()))
        segment = Segment(self._first_game_id, games, self._plies, errors, warnings, files=[])
        jobs = self._plan_files(tables, f"{self.next_number:08}")
        self._segments.append(_Unfinished(segment, [self._submit(path, job) for path, job in jobs.items()]))
        self.next_number += 1
        self._first_game_id += games
        self._gathered = {}
        self._plies = self._bytes = self._batches = 0

    def _plan_files(self, tables: dict[str, pa.Table], stem: str) -> dict[str, Callable[[Path], None]]:
        """The longest jobs first, so that the threads finish together."""
        jobs: dict[str, Callable[[Path], None]] = {}
        games = tables.get("games")
        if games and not self._compact:
            for part, slice_ in enumerate(split_by_plies(games, _MOVES_FILE_PLIES)):
                jobs[f"moves/{stem}-{part:03}.parquet"] = partial(_write_moves, games=slice_)
        if games and self._index:
            jobs[f"{INDEX}/{stem}.run"] = partial(self._write_run, games=games)
        for table, rows in tables.items():
            jobs[f"{table}/{stem}.parquet"] = partial(write_parquet, table=table, parts=[rows])
        return jobs

    def _submit(self, path: str, write: Callable[[Path], None]) -> "Future[StoredFile]":
        def write_and_seal() -> StoredFile:
            write(self._transaction.staged_path(path))
            return self._transaction.seal(path)

        while len(self._running) > self._workers.backlog:
            self._running.popleft().result()
        self._running.append(self._workers.executor.submit(write_and_seal))
        return self._running[-1]

    def _write_run(self, path: Path, games: pa.Table) -> None:
        try:
            writer = self._idle_run_writers.pop()
        except IndexError:
            writer = native.RunWriter()
        for batch in games.to_batches():
            writer.add(
                arrow.borrow_numbers(batch["game_id"]),
                arrow.borrow_strings(batch["packed_moves"]),
                trusted=True,
            )
        with path.open("wb") as file:
            writer.finish(file.write)
        self._idle_run_writers.append(writer)


def _write_moves(path: Path, games: pa.Table) -> None:
    def row_groups() -> Iterable[pa.Table]:
        for group in split_by_plies(games, _MOVES_GROUP_PLIES):
            yield pa.Table.from_batches(map(replay_moves, group.to_batches()), schemas.MOVES)

    write_parquet(path, "moves", row_groups())


def _count_codes(problems: pa.Table | None) -> tuple[dict[str, int], dict[str, int]]:
    """The errors and the warnings."""
    pairs = zip(problems["severity"].to_pylist(), problems["code"].to_pylist(), strict=True) if problems else ()
    counts = Counter(pairs)
    errors = {str(code): count for (severity, code), count in counts.items() if severity == "error"}
    return errors, {str(code): count for (severity, code), count in counts.items() if severity != "error"}
