"""Taking an import's events: tracking each source, comparing it if need be, and passing its rows to the committer."""

import shlex
import time
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from pgnlake.ext import arrow
from pgnlake.ingest.change.merging import merge_gathered, rebuild_old_index
from pgnlake.ingest.compare.comparison import Comparison
from pgnlake.ingest.compare.earlier_editions import notes_on_earlier_editions
from pgnlake.ingest.compare.source_pairing import ImportedSource
from pgnlake.ingest.parse.chunk_parser import Event, NextId, ParsedChunk, SourceEnd
from pgnlake.ingest.parse.tables import damage_as_problem
from pgnlake.ingest.provenance.anchors import ANCHOR_COLUMNS, Anchors, Games, joined_ends
from pgnlake.ingest.provenance.entries import board_ids
from pgnlake.ingest.provenance.ownership import Ownership
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.sources.resume import SourceSkip, SourceStart, with_location_of
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import READER_VERSION, Checkpoint, SourceRecord
from pgnlake.store.number_sets import difference

from .committer import Committer, NewRows, rows_of_chunk
from .import_options import ImportOptions
from .progress import Advance
from .report import Report, Tally


class EventSink:
    """Takes an import's events in order. A source that is known, or overlaps a known one, is compared with it."""

    def __init__(
        self, pending: PendingCommit, options: ImportOptions, next_id: NextId, advance: Advance, tally: Tally
    ) -> None:
        self.pending = pending
        self._options = options
        self._next_id = next_id
        self._advance = advance
        self._tally = tally
        self._committer = Committer(pending, options, tally)
        self._ownership = Ownership(pending)
        self._anchors = Anchors(pending.records.values())
        self.first_id = pending.manifest.next_game_id
        """The games from this id on are new."""
        self._names: list[str] = []
        self._known_names: set[str] = set()
        """Those of the names whose games, or some of them, an earlier import stored."""
        self._games_read = 0
        self._is_one_transaction = options.strict or options.skip_duplicates
        self._uncompared: list[ImportedSource] = []
        self._follows_pipe = False
        # These two are about the source that is being read.
        self._source: ImportedSource
        self._ends: list[int] = []

    def take_all(self, events: Iterable[Event | NewRows]) -> None:
        """Take every event, and leave all the rows either committed or in the pending commit."""
        for event in events:
            if isinstance(event, SourceStart):
                self._start(event)
            elif isinstance(event, SourceSkip):
                self._skip(event.record)
            elif isinstance(event, ParsedChunk):
                self._add_rows(rows_of_chunk(event, strict=self._options.strict))
            elif isinstance(event, NewRows):
                self._add_rows(event)
            else:
                self._end(event)
        self._compare()
        self._committer.flush()
        self._prune_or_count_missing()

    @property
    def has_new_games(self) -> bool:
        return self.pending.manifest.next_game_id != self.first_id

    def leave_out_duplicates(self, pairs: pa.Table) -> None:
        """Remove the new games that a table of `game_id` and `duplicate_of` lists.

        Listed games that were there before stay, but a richer new copy takes the place of the first of them.
        """
        copies, originals = (arrow.table_numbers(pairs, name) for name in ("game_id", "duplicate_of"))
        is_new = copies >= self.first_id
        poorer = np.flatnonzero(~is_new & (originals >= self.first_id))
        poorer = poorer[np.unique(originals[poorer], return_index=True)[1]]
        kept_for, replaced = (
            dict(zip(copies[rows].tolist(), originals[rows].tolist(), strict=True)) for rows in (is_new, poorer)
        )
        if kept_for or replaced:
            self._tally.subtract(self.pending.revise(self._ownership.merge(kept_for, replaced)))
            self._tally.replaced += len(replaced)
        self._tally.duplicates = len(kept_for)

    def finish(self) -> Report:
        """Make the last commit, and report on the whole import."""
        names = set(self._names) - (set() if self._options.prune else self._known_names)
        self._tally.notes += notes_on_earlier_editions(self.pending, names)
        self.pending.commit()
        transaction = self.pending.transaction
        self._tally.notes += rebuild_old_index(transaction)
        if self._options.merges and transaction.has_committed:
            self._tally.notes += merge_gathered(transaction, self.pending.writer, self._options.segment_plies)
        self._tally.notes[:0] = transaction.end()
        if self._options.skip_duplicates:
            self._tally.duplicates += self._tally.overlapping
            self._tally.notes += self._unchecked_notes()
        return self._tally.report(self._stale_notes())

    def _start(self, start: SourceStart) -> None:
        name = start.record.name
        if self._follows_pipe and start.record.origin:
            self._committer.flush()  # so that no commit has just a part of the pipe
        self._follows_pipe = not start.record.origin
        if name in self.pending.records:
            self._known_names.add(name)
            self._ownership.detach_copies([name])
            self._committer.clear_problems(name, start.record.read_to)
        previous = self.pending.records.get(name)
        self._source = ImportedSource(start, previous, 0, set(start.alike) - {name})
        self._ends = []
        self._names.append(name)
        if kept := start.record.options.keys() - self._options.recorded().keys() - {"where", "skip-duplicates"}:
            flags = " ".join(f"--{option} {start.record.options[option]}" for option in sorted(kept))
            self._tally.routine_notes.append(f"{name} is read with {flags}, as before")
        if previous and start.is_resumed:
            line = start.record.read_to.lines + 1
            self._tally.routine_notes.append(f"{name} is read on from line {line:,}, where the last import ended")
            self._source.first_id = 0 if previous.family else previous.uncompared_from
        has_only_new_games = not previous or (
            start.is_resumed and not (previous.family or previous.unseen or previous.ends_in_open_game)
        )
        if not has_only_new_games or self._source.related:
            self._queue_for_comparison()

    def _skip(self, record: SourceRecord) -> None:
        """Record a skipped source's present path and stamp, or record it as a new copy of a known one."""
        records = self.pending.records
        if record.name in records:
            records[record.name] = with_location_of(records[record.name], record)
        else:
            self._ownership.add_copy(record)
        self._tally.routine_notes.append(
            f"the games of {record.name} are already imported, as {record.copy_of}"
            if record.copy_of
            else f"{record.name} is already imported"
        )
        self._names.append(record.name)
        self._known_names.add(record.name)
        if record.failure:
            self._fail(f"{record.name}: {record.failure}")

    def _add_rows(self, new: NewRows) -> None:
        self._stop_if_strict(new.first_error)
        self._source.first_id = self._source.first_id or new.record.read_to.game_id - new.ids
        self._games_read += new.games
        self._tally.filtered += new.ids - new.games
        self._advance(new.input_bytes, self._games_read)
        self._tally.note_non_utf8(new.record.name, new.non_utf8_line)
        self._note_anchors(new.anchors)
        if isinstance(new.rows, list):
            for segment in (each.segment for each in new.rows if each.segment.games):
                self._scan_for_anchors(self.pending.stored.columns(segment, "games", ANCHOR_COLUMNS))
        elif "games" in new.rows:
            self._scan_for_anchors(new.rows["games"])
        self._committer.add(new.rows, self._with_provenance(new.record))
        self._commit_if_due()

    def _end(self, end: SourceEnd) -> None:
        source, name = self._source, end.record.name
        source.first_id = source.first_id or end.record.read_to.game_id
        if end.record.failure:
            self._fail(f"{name}: {end.record.failure}")
        if end.failed_checksum:
            self._remove_unchecked_games(name, end.record.checksummed_to)
        record = self._with_provenance(end.record)
        self._committer.add(damage_as_problem(end), record)
        if end.has_games:
            self._anchors.add(record)
        else:
            self._committer.set_record(name, source.previous and source.previous.reset())
        # A comparison closes up the ids, and a cluster has given out the later ones already. So there it waits.
        if self._uncompared and self._committer.is_commit_due and self._options.client is None:
            started = time.monotonic()
            self._compare()
            if not self._is_one_transaction:
                self.pending.commit()
            self._committer.schedule_next_commit(started)
        self._commit_if_due()

    def _scan_for_anchors(self, games: Games) -> None:
        """Look for the games with which other sources begin or end, and keep this source's own."""
        begins_source = not self._ends and not self._source.start.is_resumed
        anchors, ends = self._anchors.scan(games, begins_source=begins_source)
        self._ends = joined_ends(self._ends, ends)
        self._note_anchors(anchors)

    def _note_anchors(self, anchors: set[int]) -> None:
        self._source.anchors_seen |= anchors
        if related := self._anchors.sources_with(anchors) - {self._source.name}:
            self._source.related |= related
            self._queue_for_comparison()

    def _with_provenance(self, record: SourceRecord) -> SourceRecord:
        """Return the parser's record with the source's anchors and its ties to other sources."""
        previous, anchors = self._source.previous, self._ends
        if previous:  # The games with which it first began and ended are still there.
            latest = anchors[1:] if self._source.start.is_resumed else anchors
            anchors = list(dict.fromkeys((previous.anchors[:3] if latest else previous.anchors) + latest))
        return replace(
            record,
            anchors=anchors,
            family=previous.family if previous else "",
            copy_of="",
            uncompared_from=0 if record.is_finished else self._source.first_id,
        )

    def _queue_for_comparison(self) -> None:
        if not self._uncompared:
            self._committer.begin_provisional_rows()
        if not self._uncompared or self._uncompared[-1] is not self._source:
            self._uncompared.append(self._source)

    def _compare(self) -> None:
        if self._uncompared:
            self._committer.flush()
            Comparison(self._ownership, self._tally).run(self._uncompared, index=self._options.index)
            self._uncompared = []
            self._committer.is_provisional = False
            self._next_id.value = self.pending.manifest.next_game_id

    def _remove_unchecked_games(self, name: str, checksummed_to: Checkpoint) -> None:
        """Remove the rows from the text that has failed its checksum."""
        self._committer.flush()
        game_ids = self.pending.stored.games_from(self.pending.manifest.segments.of_sources([name]), [name])
        # A game with a stored entry came from an earlier import, whatever its id.
        game_ids = difference(game_ids[game_ids >= checksummed_to.game_id], board_ids(self.pending.holdings[name]))
        revision = self._ownership.release([name], game_ids)
        self._tally.subtract(self.pending.revise(replace(revision, cleared={name: checksummed_to})))

    def _prune_or_count_missing(self) -> None:
        """Deal with the games that their sources have lost. It comes last, since a game may have changed source."""
        records, tally = self.pending.records, self._tally
        names = [name for name in self._names if name in records and records[name].missing]
        if self._options.prune:
            cut = {name for name in names if records[name].resume_at != records[name].read_to}
            tally.notes += [
                f"{name} is not pruned, since it may be cut: it does not end with a result" for name in sorted(cut)
            ]
            revision = self._ownership.prune([name for name in names if name not in cut])
            tally.notes += self._ownership.mark_for_reread(revision)
            self.pending.revise(revision)
            tally.pruned = len(revision.removed)
        tally.missing = sum(records[name].missing for name in names)

    def _unchecked_notes(self) -> list[str]:
        """If there was no new source to check, keep 0 skipped duplicates from passing for a database that has none."""
        count = len(self._known_names) if self._known_names.issuperset(self._names) else 0
        sources = "1 source" if count == 1 else f"{count:,} sources"
        cure = f"to remove any: pgnlake duplicates {shlex.quote(str(self.pending.transaction.folder))} --remove"
        return [f"the games already imported from {sources} were not checked for duplicates; {cure}"] if count else []

    def _stale_notes(self) -> list[str]:
        records = (self.pending.records.get(name) for name in self._names)
        stale = [each.name for each in records if each and each.reader_version < READER_VERSION and not each.copy_of]
        more = f" and {len(stale) - 1:,} more" if len(stale) > 1 else ""
        cure = "--reread corrects the clocks, evaluations and other values that it got wrong"
        return [f"an earlier pgnlake read {stale[0]}{more}: {cure}"] if stale else []

    def _commit_if_due(self) -> None:
        # A pipe cannot be resumed, so a kill must not leave a part of it committed.
        if self._committer.is_commit_due and not (self._is_one_transaction or self._follows_pipe or self._uncompared):
            self._committer.commit()

    def _fail(self, failure: str) -> None:
        self._stop_if_strict(failure)
        self._tally.failures.append(failure)

    def _stop_if_strict(self, error: str | None) -> None:
        if error and self._options.strict:
            raise SourceError(f"{error}\nnothing was imported, because the import is strict")
