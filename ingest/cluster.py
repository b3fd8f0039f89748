"""Parsing on a Dask cluster, over a shared folder, with the result that one machine would give.

A part is a source, or a range of a large file that is plain or has many zstd frames. A quick pass skims each part on
the guess that a game starts at its first byte, which fixes ids, lines and boundaries. A second pass writes each part's
segments into the staging folder, under names of its own, so that a part can be done twice. Only the coordinator
commits.
"""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pgnlake.ingest.parse.chunk_parser import (
    ChunkParser,
    Event,
    NextId,
    ParsedChunk,
    SourceEnd,
    read_sources,
    with_failure,
)
from pgnlake.ingest.parse.chunks import last_game_start
from pgnlake.ingest.sources.decompress import MemberStart
from pgnlake.ingest.sources.resume import Plan, SourceSkip, SourceStart, plan_again
from pgnlake.ingest.sources.sniff import describe_foreign
from pgnlake.ingest.sources.source import Source, open_source
from pgnlake.ingest.sources.streams import DownloadError
from pgnlake.ingest.write.segments import SegmentBuffer, SegmentWriter
from pgnlake.store.checksums import Hasher
from pgnlake.store.commit.transaction import Staging
from pgnlake.store.errors import SourceError, UsageError
from pgnlake.store.manifest import Checkpoint, SourceRecord
from pgnlake.store.workers import cluster_results, start_workers

from .committer import NewRows, rows_of_chunk
from .frame_survey import FrameSurvey, survey_frames
from .import_options import ImportOptions

_WINDOW_BYTES = 1 << 20
_USUAL_RATIO = 8  # a zstd file that is this much smaller than a part is not worth dividing

_Events: TypeAlias = Generator[Event | NewRows, None, None]


class _Part(Struct, frozen=True):
    start: SourceStart
    first: Checkpoint
    stop: int | None
    """None for a source's last part."""
    is_range: bool
    frame: MemberStart | None = None
    """Where decompression begins, for a range of a zstd file."""
    may_have_frames: bool = False

    @property
    def opens_source(self) -> bool:
        return self.first.offset == self.start.record.read_to.offset


def parse_on_cluster(
    plan: Plan, parser: ChunkParser, first_id: int, staging: Staging, options: ImportOptions
) -> _Events:
    """Yield the events of `read_sources`, but with one NewRows for each part in place of its chunks."""
    guesses: list[_Part] = []
    with closing(plan):
        for step in plan:
            if isinstance(step, SourceSkip):
                yield step
            else:
                guesses += _guess_parts(*step, options.part_bytes)
    guesses, surveys = _divide_by_frames(options.client, guesses, options.part_bytes)
    parts = _fix_boundaries(options.client, guesses, parser, first_id)
    yield from _write_parts(parts, surveys, parser, Staging(staging.folder.resolve()), options)


def _guess_parts(start: SourceStart, source: Source, part_bytes: int) -> list[_Part]:
    if not start.input.origin:
        kind = "a pipe" if start.input.table is None else "in this process's memory"
        raise UsageError(f"{start.input.name} is {kind}, which a cluster's workers cannot read")
    start = replace(start, input=start.input.for_other_machines())
    first, size = start.record.read_to, start.input.size or 0
    cuts = []
    with suppress(DownloadError), start.input.open() as file:  # The part that reads the rest will report it.
        for offset in range(first.offset + part_bytes, size if source.is_plain_file else 0, part_bytes):
            window = file.seek(offset - min(part_bytes, _WINDOW_BYTES))
            if found := last_game_start(file.read(offset - window), offset - window):
                cuts.append(window + found)
    is_large = size * _USUAL_RATIO > part_bytes
    if is_large and source.is_zstd_file and not describe_foreign(source.head):
        return [_Part(start, first, None, False, may_have_frames=True)]
    firsts = [first, *map(Checkpoint, cuts)]
    return [_Part(start, each, stop, bool(cuts)) for each, stop in zip(firsts, [*cuts, None], strict=True)]


def _divide_by_frames(client: Any, guesses: list[_Part], part_bytes: int) -> tuple[list[_Part], dict[str, FrameSurvey]]:
    """Return the parts with each zstd file of many frames as ranges, and by source what was learnt of those files."""
    files = [guess.start for guess in guesses if guess.may_have_frames]
    found = cluster_results(client, survey_frames, [(file.input, part_bytes) for file in files])
    surveys = {file.record.name: survey for file, survey in zip(files, found, strict=True) if survey.cuts}
    parts = []
    for guess in guesses:
        parts.append(guess)
        for cut in surveys.get(guess.start.record.name, FrameSurvey()).cuts:
            if cut.offset <= guess.first.offset:  # an earlier import has read this far
                parts[-1] = replace(guess, is_range=True, frame=cut.frame)
            else:
                parts[-1] = replace(parts[-1], is_range=True, stop=cut.offset)
                parts.append(_Part(guess.start, Checkpoint(cut.offset), None, True, cut.frame))
    return parts, surveys


def _fix_boundaries(client: Any, guesses: list[_Part], parser: ChunkParser, next_id: int) -> list[_Part]:
    """Return the parts with their true first offsets, lines and ids. The last one need not be skimmed."""
    skim = replace(parser, keep_games=False, skim=True, condition=None)
    counts = cluster_results(client, _count_part, [(guess, skim) for guess in guesses[:-1]])
    parts = []
    at = Checkpoint(game_id=next_id)
    for number, guess in enumerate(guesses, 1):
        if guess.opens_source:
            at = replace(guess.first, game_id=at.game_id)
        parts.append(replace(guess, first=at))
        if number == len(guesses):
            break
        counted = next(counts)
        if (at.offset, at.column) != (guess.first.offset, guess.first.column):
            [counted] = cluster_results(client, _count_part, [(parts[-1], skim)])
        at = Checkpoint(counted.offset, at.lines + counted.lines, counted.column, 0, at.game_id + counted.game_id)
    return parts


def _write_parts(
    parts: list[_Part], surveys: dict[str, FrameSurvey], parser: ChunkParser, staging: Staging, options: ImportOptions
) -> _Events:
    write = partial(_write_part, parser, staging, replace(options, client=None))
    checksums: dict[int, str] = {}
    with closing(cluster_results(options.client, write, [(part,) for part in parts])) as results:
        for number, (part, (rows, end)) in enumerate(zip(parts, results, strict=True)):
            if part.opens_source:
                yield part.start
                record = part.start.record
            if end.damage and part.stop is not None:  # The next part would hide the gap.
                raise SourceError(f"{record.name}: {end.damage.message}")
            record = _joined(record, part, end)
            offset = record.read_to.offset
            later = parts[number + 1 : number + 2]
            if (later and later[0].first.game_id < record.read_to.game_id) or (part.is_range and end.failed_checksum):
                raise _changed(record)
            if survey := surveys.get(record.name):
                size, checksum = survey.checksum_from(offset)
                if size < offset or (part.stop is None and size > offset):
                    raise _changed(record)
                record = replace(record, checked_bytes=size, checksum=checksum)
            elif part.is_range:
                # A range is read without the bytes before it, so one more task hashes the file up to each range's end.
                if offset not in checksums or part.opens_source:
                    ends = [each.first.offset for each in parts[number + 1 :] if each.start is part.start]
                    offsets = [offset, *ends, part.start.input.size or 0]
                    [checksums] = cluster_results(options.client, _checksums_at, [(part.start, offsets)])
                record = replace(record, checked_bytes=offset, checksum=checksums[offset])
            yield replace(rows, record=replace(record, is_finished=False))
            if part.stop is None:
                yield replace(end, record=record)


def _changed(record: SourceRecord) -> SourceError:
    return SourceError(f"{record.name} changed while it was being read")


def _joined(earlier: SourceRecord, part: _Part, end: SourceEnd) -> SourceRecord:
    """Return a source's record after a part, given the one before it."""
    record = _with_earlier_games(end.record, earlier.read_to.games)
    if not part.opens_source and record.checksummed_to.offset < part.first.offset:  # no frame ended in the part
        record = replace(record, checksummed_to=earlier.checksummed_to)
    return with_failure(record, end.damage, has_games=end.has_games) if end.damage else record


def _with_earlier_games(record: SourceRecord, games: int) -> SourceRecord:
    """Add the source's earlier games to a part's record, which counts from the start of the part."""
    return record.with_checkpoints(lambda each: replace(each, games=games + each.games))


# The rest runs on the workers.


def _read_part(part: _Part, parser: ChunkParser, *, with_checksum: bool) -> Iterator[Event]:
    record = _with_earlier_games(part.start.record, -part.start.record.read_to.games)
    plan = plan_again(
        replace(part.start, record=record), replace(part.first, games=0), with_checksum=with_checksum, frame=part.frame
    )
    with start_workers(1) as workers:
        yield from read_sources(plan, workers, parser, next_id=NextId(part.first.game_id), stop=part.stop)


def _count_part(part: _Part, skim: ChunkParser) -> Checkpoint:
    """Return where a part ends, with lines and ids counted from its start."""
    part = replace(part, first=replace(part.first, lines=0, game_id=0))
    [end] = (event for event in _read_part(part, skim, with_checksum=False) if isinstance(event, SourceEnd))
    return end.record.read_to


def _write_part(
    parser: ChunkParser, staging: Staging, options: ImportOptions, part: _Part
) -> tuple[NewRows, SourceEnd]:
    """Write a part's segments. Return them as one event that sums up its chunks, and its end."""
    buffer = SegmentBuffer(options.segment_plies)
    segments = []
    total = NewRows(part.start.record, {}, 0, 0, 0, None, set(), 0)
    with start_workers(1) as workers:
        writer = SegmentWriter(staging, workers, compact=options.compact)
        for event in _read_part(part, parser, with_checksum=not part.is_range):
            if isinstance(event, ParsedChunk):
                new = rows_of_chunk(event, strict=options.strict)
                assert isinstance(new.rows, dict)
                buffer.add(new.rows)
                total.ids += new.ids
                total.games += new.games
                total.input_bytes = new.input_bytes
                total.first_error = total.first_error or new.first_error
                total.anchors |= new.anchors
                total.non_utf8_line = total.non_utf8_line or new.non_utf8_line
            if (buffer.is_full or isinstance(event, SourceEnd)) and (tables := buffer.take()):
                segments.append(writer.start(tables, index=options.index, is_parsed=True).wait())
    assert isinstance(event, SourceEnd)
    return replace(total, rows=segments), event


def _checksums_at(start: SourceStart, offsets: list[int]) -> dict[int, str]:
    checksums = {}
    with open_source(start.input, start.number, None) as source:
        source.hasher = Hasher()
        for offset in sorted(offsets):
            source.skip_to(offset)
            checksums[offset] = source.checksum()[1]
    return checksums
