"""The next manifest of an import, as it grows, and its commits along the way."""

import time
from collections import Counter, deque
from dataclasses import dataclass, field, replace

from pgnlake.store.manifest import Manifest, SourceRecord
from pgnlake.store.transaction import Transaction

from .removal import Doomed, without
from .segments import Gatherer, SegmentWriter, Unfinished, Written
from .tables import Batches

# Each commit writes the whole manifest, so commits are spaced out as it grows.
_MOST_TIME_COMMITTING = 1 / 50


@dataclass(frozen=True)
class _Step:
    """Rows, and how far the sources have been read once they are in."""

    rows: Unfinished | Written | None
    records: dict[str, SourceRecord | None]
    next_game_id: int


@dataclass
class Totals:
    games: int = 0
    plies: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)

    def add(self, manifest: Manifest, sign: int) -> None:
        for segment in manifest.segments:
            self.games += sign * segment.games
            self.plies += sign * segment.plies
            self.errors.update({code: sign * count for code, count in segment.errors.items()})
            self.warnings.update({code: sign * count for code, count in segment.warnings.items()})


class Draft:
    """A commit holds rows together with the records of just the text that they came from."""

    def __init__(
        self, transaction: Transaction, writer: SegmentWriter, start: Manifest, *, index: bool, segment_plies: int
    ) -> None:
        self.commit_seconds: float | None = None
        """The least time between commits, or None to wait for the last."""
        self.added = Totals()
        self._transaction = transaction
        self._writer = writer
        self._index = index
        self._manifest = replace(start, segments=list(start.segments), runs=list(start.runs))
        self._records = {record.name: record for record in start.sources}
        self._next_game_id = start.next_game_id
        self._gatherer = Gatherer(segment_plies)
        self._gathered_records: dict[str, SourceRecord | None] = {}
        self._steps: deque[_Step] = deque()
        self._next_commit = 0.0
        self._last_commit = time.monotonic()

    def add(self, rows: Batches | Written, record: SourceRecord, *, is_kept: bool = True) -> None:
        """A source whose record `is_kept` is known to later imports."""
        if isinstance(rows, Written):
            self._start_gathered()
            self._steps.append(_Step(rows, {}, max(self._next_game_id, record.reached.game_id)))
        else:
            self._gatherer.add(rows)
        self._next_game_id = max(self._next_game_id, record.reached.game_id)
        self.note(record, is_kept=is_kept)
        if self._gatherer.is_full:
            self._start_gathered()

    def note(self, record: SourceRecord, *, is_kept: bool = True) -> None:
        self._gathered_records[record.name] = record if is_kept else None

    def commit_if_due(self, *, with_gathered: bool = False) -> None:
        if self.commit_seconds is None:
            return
        if time.monotonic() < max(self._next_commit, self._last_commit + self.commit_seconds):
            return
        if with_gathered:
            self._start_gathered()
        if self._absorb(waits=False):
            started = time.monotonic()
            self._commit()
            self._last_commit = time.monotonic()
            self._next_commit = started + (self._last_commit - started) / _MOST_TIME_COMMITTING * bool(
                self.commit_seconds
            )

    def settled(self) -> Manifest:
        """With every row so far written."""
        self._start_gathered()
        self._absorb(waits=True)
        return replace(self._manifest, sources=list(self._records.values()))

    def take_out(self, doomed: Doomed, *, is_own: bool) -> None:
        """Rows that are not this import's own do not count against what it added."""
        before = self.settled()
        self._manifest = without(before, self._writer, doomed)
        if is_own:
            self.added.add(before, -1)
            self.added.add(self._manifest, 1)

    def finish(self) -> None:
        if self.settled() != replace(self._transaction.base, retired=self._manifest.retired):
            self._commit()

    def _start_gathered(self) -> None:
        tables = self._gatherer.take()
        if tables or self._gathered_records:
            rows = self._writer.start(tables, index=self._index) if tables else None
            self._steps.append(_Step(rows, self._gathered_records, self._next_game_id))
            self._gathered_records = {}

    def _absorb(self, *, waits: bool) -> bool:
        """Whether there was anything."""
        count = len(self._steps)
        while self._steps and (waits or not isinstance(rows := self._steps[0].rows, Unfinished) or rows.is_done):
            step = self._steps.popleft()
            if written := step.rows.wait() if isinstance(step.rows, Unfinished) else step.rows:
                self._manifest.segments.append(written.segment)
                self._manifest.runs.extend(written.runs)
                self.added.add(Manifest(segments=[written.segment]), 1)
            for name, record in step.records.items():
                if record:
                    self._records[name] = record
                else:
                    self._records.pop(name, None)
            self._manifest = replace(self._manifest, next_game_id=step.next_game_id)
        return len(self._steps) < count

    def _commit(self) -> None:
        manifest = self._manifest
        sources = list(self._records.values())
        self._transaction.commit(
            replace(manifest, segments=manifest.segments[:], runs=manifest.runs[:], sources=sources)
        )
