"""An import: read the inputs, write segments, and commit them all at once."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pgnlake.store.errors import DatabaseError, SourceError
from pgnlake.store.manifest import Manifest, Segment
from pgnlake.store.transaction import Transaction, writing

from .chunks import CHUNK_BYTES
from .dialect import DETECTED, Dialect
from .inputs import Input
from .progress import Advance
from .reading import Rows, SourceEnd, read_inputs
from .report import Problem, Report
from .segments import SEGMENT_PLIES, SegmentWriter
from .tables import damage_as_problem, to_batches
from .workers import Workers, start_workers


@dataclass(frozen=True)
class ImportOptions:
    compact: bool = False
    index: bool = True
    threads: int = 1
    limit: int | None = None
    strict: bool = False
    dialect: Dialect = DETECTED
    chunk_bytes: int = CHUNK_BYTES
    segment_plies: int = SEGMENT_PLIES


def import_inputs(folder: Path, inputs: Sequence[Input], options: ImportOptions, advance: Advance) -> Report:
    started = time.perf_counter()
    with writing(folder) as transaction, start_workers(options.threads) as workers:
        base = transaction.base
        compact = _layout_is_compact(transaction, options)
        writer = SegmentWriter(
            transaction, workers, compact=compact, index=options.index, segment_plies=options.segment_plies
        )
        ends = _read_into(writer, inputs, workers, base.next_game_id, options, advance)
        segments = writer.finish()
        if segments:
            transaction.commit(
                Manifest(
                    compact=compact,
                    next_game_id=segments[-1].first_game_id + segments[-1].games,
                    next_segment=writer.next_number,
                    segments=base.segments + segments,
                    sources=base.sources + [end.record for end in ends if end.record.games],
                )
            )
    return _report(segments, ends, time.perf_counter() - started)


def _layout_is_compact(transaction: Transaction, options: ImportOptions) -> bool:
    """A database keeps the layout of its first import."""
    if not transaction.base.segments:
        return options.compact
    if options.compact and not transaction.base.compact:
        raise DatabaseError(f"{transaction.folder} has the default layout, so compact games cannot be added to it")
    return transaction.base.compact


def _read_into(
    writer: SegmentWriter,
    inputs: Sequence[Input],
    workers: Workers,
    first_game_id: int,
    options: ImportOptions,
    advance: Advance,
) -> list[SourceEnd]:
    ends = []
    games = 0
    events = read_inputs(
        inputs,
        workers,
        keep_games=True,
        dialect=options.dialect,
        first_game_id=first_game_id,
        limit=options.limit,
        chunk_bytes=options.chunk_bytes,
    )
    with closing(events):
        for event in events:
            if options.strict and (error := _first_error(event)):
                raise SourceError(f"{error}\nnothing was imported, because the import is strict")
            if isinstance(event, Rows):
                games += event.batch.games
                writer.add(to_batches(event))
                advance(event.input_bytes, games)
                continue
            if event.games_taken_back or event.problems_taken_back:
                writer.take_back(event.record.first_game_id + event.record.games, event.problems_taken_back)
            writer.add(damage_as_problem(event))
            ends.append(event)
    return ends


def _first_error(event: Rows | SourceEnd) -> str | None:
    if isinstance(event, SourceEnd):
        return event.failure
    problems = (Problem(event.source, *fields) for fields in event.batch.problems())
    return next((str(problem) for problem in problems if problem.severity == "error"), None)


def _report(segments: list[Segment], ends: list[SourceEnd], seconds: float) -> Report:
    return Report(
        games=sum(segment.games for segment in segments),
        plies=sum(segment.plies for segment in segments),
        errors=dict(sum((Counter(segment.errors) for segment in segments), Counter[str]())),
        warnings=dict(sum((Counter(segment.warnings) for segment in segments), Counter[str]())),
        failures=[end.failure for end in ends if end.failure],
        seconds=seconds,
    )
