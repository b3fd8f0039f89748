"""Reading on a Dask cluster, over a shared folder, with the result that one machine would give.

A source, or a range of a large plain file, is a part. A quick pass skims each part on the guess that a game starts
at its first byte, which fixes ids, lines and boundaries. A second writes each part's segments into the staging
folder, under names of its own, so that a part can be done twice. Only the coordinator commits.
"""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from pgnlake.ingest.parse.chunk_parser import Event, NextId, Reading, Rows, SourceEnd, read_sources
from pgnlake.ingest.parse.chunks import last_game_start
from pgnlake.ingest.parse.tables import to_batches
from pgnlake.ingest.sources.resume import Plan, Skip, Start
from pgnlake.ingest.sources.source import Source, open_source
from pgnlake.ingest.write.segments import Gatherer, SegmentWriter, Written
from pgnlake.store.checksums import Hasher
from pgnlake.store.commit.transaction import Staging
from pgnlake.store.errors import SourceError, UsageError
from pgnlake.store.manifest import Mark, SourceRecord
from pgnlake.store.workers import cluster_results, start_workers

from .report import first_error

_WINDOW_BYTES = 1 << 20


@dataclass(frozen=True)
class Job:
    reading: Reading
    staging: Staging
    compact: bool
    index: bool
    segment_plies: int
    strict: bool


@dataclass(frozen=True)
class PartWritten:
    record: SourceRecord
    segments: list[Written]
    ids: int
    games: int
    input_bytes: int
    first_error: str | None
    anchors: set[int]
    legacy_line: int


@dataclass(frozen=True)
class _Part:
    start: Start
    first: Mark
    stop: int | None
    """None for a source's last part."""
    is_range: bool

    @property
    def opens_source(self) -> bool:
        return self.first.offset == self.start.record.reached.offset


def read_on_cluster(
    client: Any, plan: Plan, job: Job, first_game_id: int, part_bytes: int
) -> Generator[Event | PartWritten, None, None]:
    job = replace(job, staging=Staging(job.staging.folder.resolve()))
    guesses: list[_Part] = []
    with closing(plan):
        for step in plan:
            if isinstance(step, Skip):
                yield step
            else:
                guesses += _guess_parts(*step, part_bytes)
    yield from _write_parts(client, _fix_boundaries(client, guesses, job, first_game_id), job)


def _guess_parts(start: Start, source: Source, part_bytes: int) -> list[_Part]:
    if start.input.path is None or start.input.size is None:
        raise UsageError(f"{start.input.name} is a pipe, which a cluster's workers cannot read")
    path = start.input.path.resolve()
    first = start.record.reached
    cuts = []
    with path.open("rb") as file:
        for offset in range(first.offset + part_bytes, start.input.size if source.is_plain_file else 0, part_bytes):
            window = file.seek(offset - min(part_bytes, _WINDOW_BYTES))
            if found := last_game_start(file.read(offset - window), offset - window):
                cuts.append(window + found)
    start = replace(start, input=replace(start.input, path=path))
    marks = [first, *(Mark(offset) for offset in cuts)]
    return [_Part(start, mark, stop, bool(cuts)) for mark, stop in zip(marks, [*cuts, None], strict=True)]


def _fix_boundaries(client: Any, guesses: list[_Part], job: Job, next_id: int) -> list[_Part]:
    """The last part need not be counted, since nothing comes after it."""
    skim = replace(job.reading, keep_games=False, skim=True, condition=None)
    counts = cluster_results(client, _count_part, [(guess, skim) for guess in guesses[:-1]])
    parts = []
    at = Mark(game_id=next_id)
    for number, guess in enumerate(guesses, 1):
        if guess.opens_source:
            at = replace(guess.first, game_id=at.game_id)
        parts.append(replace(guess, first=at))
        if number == len(guesses):
            break
        counted = next(counts)
        if (at.offset, at.column) != (guess.first.offset, guess.first.column):
            [counted] = cluster_results(client, _count_part, [(parts[-1], skim)])
        at = Mark(counted.offset, at.lines + counted.lines, counted.column, 0, at.game_id + counted.game_id)
    return parts


def _write_parts(client: Any, parts: list[_Part], job: Job) -> Iterator[Event | PartWritten]:
    """A range is read without the bytes before it, so one more task hashes the file up to each range's end."""
    results = cluster_results(client, _write_part, [(part, job) for part in parts])
    games = 0
    checksums: dict[int, str] = {}
    with closing(results):
        for number, (part, (written, end)) in enumerate(zip(parts, results, strict=True)):
            if part.opens_source:
                yield part.start
                games = part.start.record.reached.games
            record = _counted_from(end.record, games)
            games = record.reached.games
            later = parts[number + 1 : number + 2]
            if later and later[0].first.game_id < record.reached.game_id:
                raise SourceError(f"{record.name} changed while it was being read")
            if part.is_range:
                if record.reached.offset not in checksums or part.opens_source:
                    ends = [each.first.offset for each in parts[number + 1 :] if each.start is part.start]
                    offsets = [record.reached.offset, *ends, part.start.input.size or 0]
                    [checksums] = cluster_results(client, _checksums_at, [(part.start, offsets)])
                record = replace(record, checked_bytes=record.reached.offset, checksum=checksums[record.reached.offset])
            yield replace(written, record=replace(record, is_finished=False))
            if part.stop is None:
                yield replace(end, record=record)


def _counted_from(record: SourceRecord, games: int) -> SourceRecord:
    marks = {name: getattr(record, name) for name in ("reached", "settled", "verified")}
    return replace(record, **{name: replace(mark, games=games + mark.games) for name, mark in marks.items()})


# The rest runs on the workers.


def _read_part(part: _Part, reading: Reading, *, hashed: bool) -> Iterator[Event]:
    def plan() -> Plan:
        with open_source(part.start.input, part.start.number, record.options.get("encoding")) as source:
            source.hasher = Hasher() if hashed else None
            source.skip_to(part.first.offset)
            yield replace(part.start, record=record), source

    record = part.start.record
    verified = replace(record.verified, games=record.verified.games - record.reached.games)
    record = replace(record, reached=replace(part.first, games=0), verified=verified)
    with start_workers(1) as workers:
        yield from read_sources(plan(), workers, reading, next_id=NextId(part.first.game_id), stop=part.stop)


def _count_part(part: _Part, skim: Reading) -> Mark:
    """Where it ends, with lines and ids counted from its start."""
    part = replace(part, first=replace(part.first, lines=0, game_id=0))
    [end] = (event for event in _read_part(part, skim, hashed=False) if isinstance(event, SourceEnd))
    return end.record.reached


def _write_part(part: _Part, job: Job) -> tuple[PartWritten, SourceEnd]:
    gatherer = Gatherer(job.segment_plies)
    segments = []
    error = None
    anchors: set[int] = set()
    ids = games = input_bytes = legacy_line = 0
    with start_workers(1) as workers:
        writer = SegmentWriter(job.staging, workers, compact=job.compact)
        for event in _read_part(part, job.reading, hashed=not part.is_range):
            if isinstance(event, Rows):
                error = error or (first_error(event.batch, event.record.name) if job.strict else None)
                ids, games, input_bytes = ids + event.batch.ids, games + event.batch.games, event.input_bytes
                anchors |= event.anchors
                legacy_line = legacy_line or event.batch.legacy_line
                gatherer.add(to_batches(event.batch, event.record.name))
            if (gatherer.is_full or isinstance(event, SourceEnd)) and (tables := gatherer.take()):
                segments.append(writer.start(tables, index=job.index).wait())
    assert isinstance(event, SourceEnd)
    return PartWritten(event.record, segments, ids, games, input_bytes, error, anchors, legacy_line), event


def _checksums_at(start: Start, offsets: list[int]) -> dict[int, str]:
    checksums = {}
    with open_source(start.input, start.number, None) as source:
        source.hasher = Hasher()
        for offset in sorted(offsets):
            source.skip_to(offset)
            checksums[offset] = source.checksum()[1]
    return checksums
