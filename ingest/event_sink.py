"""Turning the events of reading into segments and commits."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pgnlake.ext import arrow
from pgnlake.ingest.compare.imported_source import Outcome, SourceRead
from pgnlake.ingest.parse.chunk_parser import Event, NextId, Rows, SourceEnd
from pgnlake.ingest.parse.legacy_text import LegacyText
from pgnlake.ingest.parse.tables import damage_as_problem, to_batches
from pgnlake.ingest.provenance.anchors import ANCHOR_COLUMNS, Anchors, Ends, Games
from pgnlake.ingest.provenance.entries import board_ids
from pgnlake.ingest.provenance.ownership import Ledger
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.sources.resume import Skip, Start, placed_as
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import READER_VERSION, Mark, SourceRecord
from pgnlake.store.number_sets import without

from .committer import Draft
from .import_options import ImportOptions
from .progress import Advance
from .report import Report, first_error

if TYPE_CHECKING:
    from .cluster import PartWritten


class Intake:
    def __init__(self, pending: PendingCommit, options: ImportOptions, next_id: NextId, advance: Advance) -> None:
        self._pending = pending
        self._options = options
        self._next_id = next_id
        self._advance = advance
        self._draft = Draft(
            pending, index=options.index, segment_plies=options.segment_plies, commit_seconds=options.commit_seconds
        )
        self._ledger = Ledger(pending)
        self._anchors = Anchors(pending.records.values())
        self._outcome = Outcome()
        self._first_id = pending.manifest.next_game_id
        self._names: list[str] = []
        self._failures: list[str] = []
        self._legacy_text = LegacyText()
        self._games = self._filtered = 0
        self._is_one_transaction = options.strict or options.find_duplicates is not None
        self._uncompared: list[SourceRead] = []
        self._follows_pipe = False
        # Of the source that is being read:
        self._read: SourceRead
        self._ends: Ends | None = None

    def take_all(self, events: Iterable[Event | PartWritten]) -> Report:
        """The report has no time yet."""
        for event in events:
            if isinstance(event, Start):
                self._start(event)
            elif isinstance(event, Skip):
                self._skip(event.record)
            elif isinstance(event, SourceEnd):
                self._end(event)
            elif isinstance(event, Rows):
                self._take_rows(event)
            else:
                self._take_part(event)
        self._compare()
        self._draft.settle()
        self._count_missing()
        duplicates = self._leave_out_duplicates()
        self._pending.commit()
        added, outcome = self._draft.added, self._outcome
        added.subtract(outcome.taken_out)
        notes = self._stale_notes() + self._legacy_text.notes() + self._pending.transaction.end()
        return Report(
            games=added.games,
            plies=added.plies,
            errors=dict(+added.errors),
            warnings=dict(+added.warnings),
            failures=self._failures,
            seconds=0,
            duplicates=duplicates + outcome.overlapping * (self._options.find_duplicates is not None),
            filtered=self._filtered,
            notes=notes + outcome.notes + outcome.routine_notes,
            replaced=outcome.replaced,
            missing=outcome.missing,
            pruned=outcome.pruned,
        )

    def _start(self, start: Start) -> None:
        name = start.record.name
        if self._follows_pipe and start.record.origin:
            self._draft.settle()  # so that no commit has just a part of it
        self._follows_pipe = not start.record.origin
        if name in self._pending.records:
            self._ledger.part_from_copies([name])
            self._draft.clear_problems(name, start.record.reached)
        previous = self._pending.records.get(name)
        self._read = SourceRead(start, previous, 0, set(start.alike) - {name})
        self._ends = None
        self._names.append(name)
        if kept := start.record.options.keys() - self._options.recorded().keys() - {"where", "skip-duplicates"}:
            flags = " ".join(f"--{option} {start.record.options[option]}" for option in sorted(kept))
            self._outcome.routine_notes.append(f"{name} is read with {flags}, as before")
        if previous and start.is_resumed:
            line = start.record.reached.lines + 1
            self._outcome.routine_notes.append(f"{name} is read on from line {line:,}, where the last import ended")
            self._read.first_id = 0 if previous.family else previous.uncompared_from
        has_history = previous and (
            not start.is_resumed or previous.family or previous.unseen or previous.ends_in_open_game
        )
        if has_history or self._read.related:
            self._wait_for_comparison()

    def _skip(self, record: SourceRecord) -> None:
        """Only the file's path and stamp can be news, unless it is a new copy."""
        records = self._pending.records
        if record.name in records:
            records[record.name] = placed_as(records[record.name], record)
        else:
            self._ledger.add_copy(record)
        self._outcome.routine_notes.append(
            f"the games of {record.name} are already imported, as {record.copy_of}"
            if record.copy_of
            else f"{record.name} is already imported"
        )
        self._names.append(record.name)
        if record.failure:
            self._fail(f"{record.name}: {record.failure}")

    def _take_rows(self, rows: Rows) -> None:
        self._refuse(first_error(rows.batch, rows.record.name) if self._options.strict else None)
        self._count(rows.record.reached, rows.batch.ids, rows.batch.games, rows.input_bytes)
        self._meet(rows.anchors)
        self._legacy_text.add(rows.record.name, rows.batch.legacy_line)
        batches = to_batches(rows.batch, rows.record.name)
        if "games" in batches:
            self._watch(batches["games"])
        self._draft.add(batches, self._with_history(rows.record))
        self._commit_if_due()

    def _take_part(self, part: PartWritten) -> None:
        self._refuse(part.first_error)
        self._count(part.record.reached, part.ids, part.games, part.input_bytes)
        self._meet(part.anchors)
        self._legacy_text.add(part.record.name, part.legacy_line)
        for written in part.segments:
            if written.segment.games:
                self._watch(self._pending.stored.columns(written.segment, "games", ANCHOR_COLUMNS))
        record = self._with_history(part.record)
        for written in part.segments:
            self._draft.add(written, record)
        self._draft.add({}, record)
        self._commit_if_due()

    def _end(self, end: SourceEnd) -> None:
        read, name = self._read, end.record.name
        read.first_id = read.first_id or end.record.reached.game_id
        if end.record.failure:
            self._fail(f"{name}: {end.record.failure}")
        if end.takes_back:
            self._take_back(name, end.record.verified)
        record = self._with_history(end.record)
        self._draft.add(damage_as_problem(end), record)
        if end.has_games:
            self._anchors.add(record)
        else:
            self._draft.note(name, read.previous and read.previous.unread())
        # A cluster has given out its ids already, so they cannot close up before the end.
        if self._uncompared and self._draft.is_commit_due and self._options.client is None:
            started = time.monotonic()
            self._compare()
            if not self._is_one_transaction:
                self._pending.commit()
            self._draft.put_off_commit(started)
        self._commit_if_due()

    def _watch(self, games: Games) -> None:
        """Look out for the games with which other sources begin or end."""
        begins_source = self._ends is None and not self._read.start.is_resumed
        anchors, ends = self._anchors.scan(games, begins_source=begins_source)
        self._ends = (self._ends or ends).followed_by(ends)
        self._meet(anchors)

    def _meet(self, anchors: set[int]) -> None:
        self._read.anchors_met |= anchors
        if related := self._anchors.sources_with(anchors) - {self._read.name}:
            self._read.related |= related
            self._wait_for_comparison()

    def _with_history(self, record: SourceRecord) -> SourceRecord:
        """A record as reading left it, with what is known of the source's games."""
        previous = self._read.previous
        anchors = self._ends.as_list() if self._ends else []
        if previous:  # The games with which it first began and ended are still there.
            latest = anchors[1:] if self._read.start.is_resumed else anchors
            anchors = list(dict.fromkeys((previous.anchors[:3] if latest else previous.anchors) + latest))
        return replace(
            record,
            anchors=anchors,
            family=previous.family if previous else "",
            copy_of="",
            uncompared_from=0 if record.is_finished else self._read.first_id,
        )

    def _wait_for_comparison(self) -> None:
        if not self._uncompared:
            self._draft.begin_provisional_rows()
        if not self._uncompared or self._uncompared[-1] is not self._read:
            self._uncompared.append(self._read)

    def _compare(self) -> None:
        if self._uncompared:
            from pgnlake.ingest.compare.comparison import Comparison  # which a first import does without

            self._draft.settle()
            Comparison(self._ledger, self._outcome).run(self._uncompared, index=self._options.index)
            self._uncompared = []
            self._draft.end_provisional_rows()
            self._next_id.value = self._pending.manifest.next_game_id

    def _take_back(self, name: str, verified: Mark) -> None:
        self._draft.settle()
        game_ids = self._pending.stored.named_by(self._pending.manifest.segments, [name])
        # A game with a stored entry was settled by an earlier import, whatever its id.
        game_ids = without(game_ids[game_ids >= verified.game_id], board_ids(self._pending.holdings[name]))
        revision = self._ledger.heirs_for([name], game_ids)
        self._outcome.taken_out.add(self._pending.revise(replace(revision, cleared={name: verified})))

    def _count_missing(self) -> None:
        """Pruning comes last, since a game may have gone from one source to another."""
        records, outcome = self._pending.records, self._outcome
        names = [name for name in self._names if name in records and records[name].missing]
        if self._options.prune:
            cut = {name for name in names if records[name].settled != records[name].reached}
            outcome.notes += [
                f"{name} is not pruned, since it may be cut: it does not end with a result" for name in sorted(cut)
            ]
            revision = self._ledger.prune([name for name in names if name not in cut])
            outcome.notes += self._ledger.doubt_inherited(revision)
            self._pending.revise(revision)
            outcome.pruned = len(revision.removed)
            outcome.notes += self._ledger.doubt_untraced_duplicates() if outcome.pruned else []
        outcome.missing = sum(records[name].missing for name in names)

    def _leave_out_duplicates(self) -> int:
        """Listed games that were there before stay, but a richer new copy takes the place of the first of them."""
        pending = self._pending
        if self._options.find_duplicates is None or pending.manifest.next_game_id == self._first_id:
            return 0
        pairs = self._options.find_duplicates(pending.manifest, pending.transaction.staging.locate)
        copies, originals = (arrow.table_numbers(pairs, name) for name in ("game_id", "duplicate_of"))
        is_new = copies >= self._first_id
        bare = np.flatnonzero(~is_new & (originals >= self._first_id))
        bare = bare[np.unique(originals[bare], return_index=True)[1]]
        kept_for, replaced = (
            dict(zip(copies[rows].tolist(), originals[rows].tolist(), strict=True)) for rows in (is_new, bare)
        )
        if kept_for or replaced:
            self._outcome.taken_out.add(pending.revise(self._ledger.merge(kept_for, replaced)))
            self._outcome.replaced += len(replaced)
        return len(kept_for)

    def _stale_notes(self) -> list[str]:
        records = (self._pending.records.get(name) for name in self._names)
        stale = [each.name for each in records if each and each.reader_version < READER_VERSION and not each.copy_of]
        more = f" and {len(stale) - 1:,} more" if len(stale) > 1 else ""
        cure = "--reread corrects the clocks, evaluations and other values that it got wrong"
        return [f"an earlier pgnlake read {stale[0]}{more}: {cure}"] if stale else []

    def _commit_if_due(self) -> None:
        # What cannot be read twice cannot be resumed, so none of a pipe may be left behind by a kill.
        if self._draft.is_commit_due and not (self._is_one_transaction or self._follows_pipe or self._uncompared):
            self._draft.commit(with_gathered=self._options.client is not None)

    def _count(self, reached: Mark, ids: int, games: int, input_bytes: int) -> None:
        self._read.first_id = self._read.first_id or reached.game_id - ids
        self._games += games
        self._filtered += ids - games
        self._advance(input_bytes, self._games)

    def _fail(self, failure: str) -> None:
        self._refuse(failure if self._options.strict else None)
        self._failures.append(failure)

    def _refuse(self, error: str | None) -> None:
        if error:
            raise SourceError(f"{error}\nnothing was imported, because the import is strict")
