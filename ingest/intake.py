"""Turning the events of reading into segments and commits."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import Mark
from pgnlake.store.transaction import Transaction
from pgnlake.store.workers import Workers

from .draft import Draft
from .history import ChangedSourceError, History, Skip, Start
from .import_options import ImportOptions
from .progress import Advance
from .reading import Event, Rows, SourceEnd
from .removal import listed_games, rest_of_sources
from .report import Report, first_error
from .segments import SegmentWriter
from .tables import damage_as_problem, to_batches

if TYPE_CHECKING:
    from .cluster import PartWritten


def take_in(
    events: Iterable[Event | PartWritten],
    transaction: Transaction,
    workers: Workers,
    history: History,
    options: ImportOptions,
    advance: Advance,
) -> Report:
    """The report has no time yet."""
    base = replace(transaction.base, compact=options.compact)
    writer = SegmentWriter(transaction.staging, workers, compact=options.compact)
    draft = Draft(transaction, writer, base, index=options.index, segment_plies=options.segment_plies)
    intake = _Intake(draft, history, options, advance)
    try:
        intake.take_all(events)
    except ChangedSourceError:
        if not intake.is_one_transaction:
            draft.finish()  # so that the sources before it need not be read again
        raise
    duplicates = _drop_duplicates(draft, transaction, options, intake.first_game_id or base.next_game_id)
    draft.finish()
    return Report(
        games=max(draft.added.games, 0),
        plies=max(draft.added.plies, 0),
        errors=dict(+draft.added.errors),
        warnings=dict(+draft.added.warnings),
        failures=intake.failures,
        seconds=0,
        duplicates=duplicates,
        filtered=intake.filtered,
        notes=intake.notes + transaction.end(),
    )


def _drop_duplicates(draft: Draft, transaction: Transaction, options: ImportOptions, first_game_id: int) -> int:
    if options.find_duplicates is None:
        return 0
    manifest = draft.settled()
    games = draft.added.games
    if games:
        found = options.find_duplicates(manifest, transaction.staging.locate)
        draft.take_out(listed_games(found[found >= first_game_id]), is_own=True)
    return games - draft.added.games


class _Intake:
    def __init__(self, draft: Draft, history: History, options: ImportOptions, advance: Advance) -> None:
        self.failures: list[str] = []
        self.notes: list[str] = []
        self.filtered = 0
        self.first_game_id: int | None = None
        self._draft = draft
        self._history = history
        self._options = options
        self._advance = advance
        self._games = 0
        self._follows_pipe = False
        self.is_one_transaction = options.strict or options.find_duplicates is not None

    def take_all(self, events: Iterable[Event | PartWritten]) -> None:
        for event in events:
            if isinstance(event, Start):
                self._start(event)
            elif isinstance(event, Skip):
                self._skip(event)
            elif isinstance(event, SourceEnd):
                self._end(event)
            elif isinstance(event, Rows):
                self._refuse(first_error(event.batch, event.record.name) if self._options.strict else None)
                self._count(event.record.reached, event.batch.ids, event.batch.games, event.input_bytes)
                self._draft.add(to_batches(event.batch, event.record.name), event.record)
                self._draft.commit_if_due()
            else:
                self._refuse(event.first_error)
                self._count(event.record.reached, event.ids, event.games, event.input_bytes)
                for written in event.segments:
                    self._draft.add(written, event.record)
                self._draft.add({}, event.record)
                self._draft.commit_if_due(with_gathered=True)

    def _start(self, start: Start) -> None:
        self.notes += [start.note] if start.note else []
        # What cannot be read twice cannot be resumed, so none of it may be left behind by a kill.
        holds_back = self.is_one_transaction or not start.record.origin
        if self._follows_pipe and not holds_back:
            self._draft.settled()
        self._follows_pipe = not start.record.origin
        self._draft.commit_seconds = None if holds_back else self._options.commit_seconds
        if start.reopens_end:
            self._draft.take_out(rest_of_sources({start.record.name}, start.record.reached), is_own=False)
            self._draft.note(start.record)

    def _skip(self, skip: Skip) -> None:
        self.notes.append(skip.note)
        self._draft.note(skip.record)
        if skip.record.failure:
            self._fail(f"{skip.record.name}: {skip.record.failure}")

    def _end(self, end: SourceEnd) -> None:
        record = end.record
        twin = None if record.origin or record.failure else self._history.twin_of(record)
        if record.failure:
            self._fail(f"{record.name}: {record.failure}")
        if twin:
            self.notes.append(f"the games of {record.name} are already imported, as {twin.name}")
        is_kept = end.has_games and not twin
        if twin or end.takes_back:
            self._draft.take_out(rest_of_sources({record.name}, record.verified if is_kept else Mark()), is_own=True)
        self._draft.add(damage_as_problem(end), record, is_kept=is_kept)
        if is_kept:
            self._history.remember(record)
        self._draft.commit_if_due(with_gathered=self._options.client is not None)

    def _count(self, reached: Mark, ids: int, games: int, input_bytes: int) -> None:
        if self.first_game_id is None:
            self.first_game_id = reached.game_id - ids
        self._games += games
        self.filtered += ids - games
        self._advance(input_bytes, self._games)

    def _fail(self, failure: str) -> None:
        self._refuse(failure if self._options.strict else None)
        self.failures.append(failure)

    def _refuse(self, error: str | None) -> None:
        if error:
            raise SourceError(f"{error}\nnothing was imported, because the import is strict")
