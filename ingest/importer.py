"""An import: read what is new in the inputs, write it as segments, and commit as it goes."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from pgnlake.ext.arrow import GameIds
from pgnlake.store.errors import DatabaseError, SourceError
from pgnlake.store.manifest import Manifest, Mark, StoredFile
from pgnlake.store.transaction import Transaction, writing
from pgnlake.store.workers import start_workers

from .chunks import CHUNK_BYTES
from .cluster import PART_BYTES, Job, PartWritten, read_on_cluster
from .dialect import DETECTED, Dialect
from .draft import Draft
from .history import ChangedSourceError, History, Skip, Start
from .inputs import Input
from .progress import Advance
from .reading import Event, Reading, Rows, SourceEnd, read_sources
from .removal import listed_games, rest_of_sources
from .report import Report, first_error
from .segments import SEGMENT_PLIES, SegmentWriter
from .tables import damage_as_problem, to_batches

FindDuplicates: TypeAlias = Callable[[Manifest, Callable[[StoredFile], Path]], GameIds]


@dataclass(frozen=True)
class ImportOptions:
    compact: bool = False
    index: bool = True
    threads: int = 1
    where: str | None = None
    limit: int | None = None
    strict: bool = False
    find_duplicates: FindDuplicates | None = None
    dialect: Dialect = DETECTED
    client: Any = None
    chunk_bytes: int = CHUNK_BYTES
    segment_plies: int = SEGMENT_PLIES
    part_bytes: int = PART_BYTES
    commit_seconds: float = 1.0

    def recorded(self) -> dict[str, str]:
        """Those that decide which rows a source gives, by the names of their flags."""
        flags = vars(self.dialect) | {"where": self.where, "skip-duplicates": "" if self.find_duplicates else None}
        return {name: value for name, value in flags.items() if value is not None}


def import_inputs(folder: Path, inputs: Sequence[Input], options: ImportOptions, advance: Advance) -> Report:
    started = time.perf_counter()
    reading = _reading_for(options)
    with writing(folder, create=True) as transaction, start_workers(options.threads) as workers:
        base = replace(transaction.base, compact=_layout_is_compact(transaction, options))
        writer = SegmentWriter(transaction.staging, workers, compact=base.compact)
        draft = Draft(transaction, writer, base, index=options.index, segment_plies=options.segment_plies)
        history = History(base.sources, options.recorded())
        plan = history.plan(inputs)
        events: Generator[Event | PartWritten, None, None]
        if options.client is None:
            events = read_sources(plan, workers, reading, first_game_id=base.next_game_id, limit=options.limit)
        else:
            job = Job(reading, transaction.staging, base.compact, options.index, options.segment_plies, options.strict)
            events = read_on_cluster(options.client, plan, job, base.next_game_id, options.part_bytes)
        progress = _Import(draft, history, options, advance)
        try:
            with closing(events):
                progress.take_all(events)
        except ChangedSourceError:
            if not progress.is_one_transaction:
                draft.finish()  # so that the sources before it need not be read again
            raise
        duplicates = _drop_duplicates(draft, transaction, options, progress.first_game_id or base.next_game_id)
        draft.finish()
        notes = progress.notes + transaction.end()
    added = draft.added
    return Report(
        games=max(added.games, 0),
        plies=max(added.plies, 0),
        errors=dict(+added.errors),
        warnings=dict(+added.warnings),
        failures=progress.failures,
        seconds=time.perf_counter() - started,
        duplicates=duplicates,
        filtered=progress.filtered,
        notes=notes,
    )


def _reading_for(options: ImportOptions) -> Reading:
    if options.where is None:
        return Reading(True, options.dialect.notation, chunk_bytes=options.chunk_bytes)
    from .condition import Condition

    # A query costs as much as skimming a megabyte or two, so each is given more.
    return Reading(
        True, options.dialect.notation, condition=Condition(options.where), chunk_bytes=3 * options.chunk_bytes
    )


def _layout_is_compact(transaction: Transaction, options: ImportOptions) -> bool:
    """A database keeps the layout of its first import."""
    if not transaction.base.segments:
        return options.compact
    if options.compact and not transaction.base.compact:
        raise DatabaseError(
            f"{transaction.folder} has the default layout, so compact games cannot be added to it; "
            "pgnlake optimize --compact converts it"
        )
    return transaction.base.compact


def _drop_duplicates(draft: Draft, transaction: Transaction, options: ImportOptions, first_game_id: int) -> int:
    if options.find_duplicates is None:
        return 0
    manifest = draft.settled()
    games = draft.added.games
    if games:
        found = options.find_duplicates(manifest, transaction.staging.locate)
        draft.take_out(listed_games(found[found >= first_game_id]), is_own=True)
    return games - draft.added.games


class _Import:
    """Turns the events of reading into changes to the draft."""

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

    def take_all(self, events: Generator[Event | PartWritten, None, None]) -> None:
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
