"""An import's rows on their way into the next commit, and its commits along the way."""

import time
from collections import deque
from dataclasses import dataclass, replace

from pgnlake.ingest.parse.tables import Batches
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.revise.revision import Revision
from pgnlake.ingest.write.segments import Gatherer, Unfinished, Written
from pgnlake.store.manifest import Mark, SourceRecord

from .report import Totals

# Each commit writes the whole manifest, so commits are spaced out as it grows.
_MAX_TIME_COMMITTING = 1 / 50


@dataclass(frozen=True)
class _Step:
    """Rows, and how far the sources have been read once they are in."""

    rows: Unfinished | Written | None
    records: dict[str, SourceRecord | None]
    next_game_id: int


class Draft:
    """A commit holds rows together with the records of just the text that they came from."""

    def __init__(self, pending: PendingCommit, *, index: bool, segment_plies: int, commit_seconds: float) -> None:
        self.added = Totals()
        self._is_provisional = False
        self._pending = pending
        self._index = index
        self._commit_seconds = commit_seconds
        self._next_game_id = 0
        self._gatherer = Gatherer(segment_plies)
        self._gathered_records: dict[str, SourceRecord | None] = {}
        self._cleared: dict[str, Mark] = {}
        self._steps: deque[_Step] = deque()
        self._next_commit = time.monotonic() + commit_seconds

    def add(self, rows: Batches | Written, record: SourceRecord) -> None:
        if isinstance(rows, Written):
            self._start_gathered()
            self._steps.append(_Step(rows, {}, record.reached.game_id))
        else:
            self._gatherer.add(rows)
        self._next_game_id = record.reached.game_id
        self.note(record.name, record)
        if self._gatherer.is_full:
            self._start_gathered()

    def note(self, name: str, record: SourceRecord | None) -> None:
        """With None, later imports will not know the source."""
        self._gathered_records[name] = record

    def clear_problems(self, name: str, mark: Mark) -> None:
        """Drop a source's problems outside games from the mark on, since its next rows report them afresh."""
        self._cleared[name] = mark

    @property
    def is_commit_due(self) -> bool:
        return time.monotonic() >= self._next_commit

    def commit(self, *, with_gathered: bool = False) -> None:
        """Commit the segments that have been written, if there are any."""
        if with_gathered:
            self._start_gathered()
        if self._absorb(waits=False):
            started = time.monotonic()
            self._pending.commit()
            self.put_off_commit(started)

    def put_off_commit(self, started: float) -> None:
        """`started` is when the work of the last commit began."""
        now = time.monotonic()
        pause = min((now - started) / _MAX_TIME_COMMITTING, 60) if self._commit_seconds else 0
        self._next_commit = now + max(pause, self._commit_seconds)

    def settle(self) -> None:
        """Write every row so far into the pending commit."""
        self._start_gathered()
        self._absorb(waits=True)
        self._next_game_id = 0

    def begin_provisional_rows(self) -> None:
        """The next rows will be revised, so no moves and no index are derived from them yet."""
        self._start_gathered()
        self._is_provisional = True

    def end_provisional_rows(self) -> None:
        self._is_provisional = False

    def _start_gathered(self) -> None:
        tables = self._gatherer.take()
        if tables or self._gathered_records:
            is_final = not self._is_provisional
            rows = (
                self._pending.writer.start(tables, index=self._index and is_final, moves=is_final) if tables else None
            )
            self._steps.append(_Step(rows, self._gathered_records, self._next_game_id))
            self._gathered_records = {}

    def _absorb(self, *, waits: bool) -> bool:
        """Whether there was anything."""
        count = len(self._steps)
        pending = self._pending
        if self._cleared:  # for all such sources at once, and before any of their new rows are among the old
            pending.revise(Revision(cleared=self._cleared))
            self._cleared = {}
        while self._steps and (waits or not isinstance(rows := self._steps[0].rows, Unfinished) or rows.is_done):
            step = self._steps.popleft()
            manifest = replace(pending.manifest, next_game_id=max(pending.manifest.next_game_id, step.next_game_id))
            if written := step.rows.wait() if isinstance(step.rows, Unfinished) else step.rows:
                manifest = replace(
                    manifest, segments=[*manifest.segments, written.segment], runs=manifest.runs + written.runs
                )
                self.added.add(written.segment)
            pending.manifest = manifest
            for name, record in step.records.items():
                if record:
                    pending.records[name] = record
                else:
                    pending.records.pop(name, None)
        return len(self._steps) < count
