"""Taking an import's rows, from threads or from a cluster, and committing them a segment at a time."""

import time
from collections import deque

from msgspec import Struct
from msgspec.structs import replace

from pgnlake.ingest.parse.chunk_parser import ParsedChunk
from pgnlake.ingest.parse.tables import Batches, to_batches
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.revise.revision import Revision
from pgnlake.ingest.write.segments import NewSegment, SegmentBuffer
from pgnlake.store.manifest import Checkpoint, SourceRecord

from .import_options import ImportOptions
from .report import Totals, first_error

# A commit waits for the disk and compares every source's record, so slow ones are spaced out.
_MAX_TIME_COMMITTING = 1 / 50


class NewRows(Struct):
    """The next rows of a source, with their final ids: in memory, or written to the staging folder already."""

    record: SourceRecord
    """The source's record as it stands after them."""
    rows: Batches | list[NewSegment]
    ids: int
    """How many games were read. Those that the condition left out use up an id too."""
    games: int
    input_bytes: int
    first_error: str | None
    """Looked for only if the import is strict."""
    anchors: set[int]
    """The anchors of known sources that the condition saw."""
    non_utf8_line: int
    """The first line that was not UTF-8, or 0."""


def rows_of_chunk(chunk: ParsedChunk, *, strict: bool) -> NewRows:
    batch, name = chunk.batch, chunk.record.name
    error = first_error(batch, name) if strict else None  # before `to_batches` takes the batch's memory
    return NewRows(
        record=chunk.record,
        rows=to_batches(batch, name),
        ids=batch.ids,
        games=batch.games,
        input_bytes=chunk.input_bytes,
        first_error=error,
        anchors=chunk.anchors,
        non_utf8_line=batch.legacy_line,
    )


class _Step(Struct, frozen=True):
    """Segments, and how far the sources have been read once they are in the database."""

    segments: list[NewSegment]
    records: dict[str, SourceRecord | None]


class Committer:
    """Commits rows together with the records of exactly the text that they came from, so that an import can resume."""

    def __init__(self, pending: PendingCommit, options: ImportOptions, added: Totals) -> None:
        self._added = added
        self._pending = pending
        self._options = options
        self.is_provisional = False
        self._buffer = SegmentBuffer(options.segment_plies)
        self._buffered_records: dict[str, SourceRecord | None] = {}
        self._cleared: dict[str, Checkpoint] = {}
        self._steps: deque[_Step] = deque()
        self._next_commit = time.monotonic() + options.commit_seconds

    def add(self, rows: Batches | list[NewSegment], record: SourceRecord) -> None:
        """Add a source's next rows, with its record as it stands after them."""
        if isinstance(rows, list):
            self._write_buffer()
            self._steps.append(_Step(rows, {record.name: record}))
            return
        self._buffer.add(rows)
        self.set_record(record.name, record)
        if self._buffer.is_full:
            self._write_buffer()

    def set_record(self, name: str, record: SourceRecord | None) -> None:
        """Set a source's record, or with None remove it, in the commit that has the rows added so far."""
        self._buffered_records[name] = record

    def clear_problems(self, name: str, start: Checkpoint) -> None:
        """Drop a source's problems outside games from `start` on, since its next rows report them again."""
        self._cleared[name] = start

    @property
    def is_commit_due(self) -> bool:
        return time.monotonic() >= self._next_commit

    def commit(self) -> None:
        """Commit the segments that have been written, if there are any."""
        if self._apply_steps(wait=False):
            started = time.monotonic()
            self._pending.commit()
            self.schedule_next_commit(started)

    def schedule_next_commit(self, last_started: float) -> None:
        now, least = time.monotonic(), self._options.commit_seconds
        pause = min((now - last_started) / _MAX_TIME_COMMITTING, 60) if least else 0
        self._next_commit = now + max(pause, least)

    def flush(self) -> None:
        """Write every row so far into the pending commit."""
        self._write_buffer()
        self._apply_steps(wait=True)

    def begin_provisional_rows(self) -> None:
        """Derive no moves and no index from the next rows, since a comparison will revise them."""
        self._write_buffer()
        self.is_provisional = True

    def _write_buffer(self) -> None:
        tables = self._buffer.take()
        if tables or self._buffered_records:
            is_final = not self.is_provisional
            index, start = self._options.index and is_final, self._pending.writer.start
            segments = [start(tables, index=index, moves=is_final, is_parsed=True)] if tables else []
            self._steps.append(_Step(segments, self._buffered_records))
            self._buffered_records = {}

    def _apply_steps(self, *, wait: bool) -> bool:
        """Move the steps whose files are written into the pending commit, and tell whether there were any."""
        count = len(self._steps)
        pending = self._pending
        if self._cleared:  # for all such sources at once, and before any of their new rows are among the old
            pending.revise(Revision(cleared=self._cleared))
            self._cleared = {}
        while self._steps and (wait or all(each.is_done for each in self._steps[0].segments)):
            step, manifest = self._steps.popleft(), pending.manifest
            next_game_id, written = manifest.next_game_id, [each.wait().segment for each in step.segments]
            for segment in written:
                self._added.add(segment)
            for name, record in step.records.items():
                if record:
                    pending.records[name] = record
                    next_game_id = max(next_game_id, record.read_to.game_id)
                else:
                    pending.records.pop(name, None)
            pending.manifest = replace(
                manifest, next_game_id=next_game_id, segments=manifest.segments.appended(written)
            )
        return len(self._steps) < count
