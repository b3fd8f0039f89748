"""The events that an import commits. Threads on this machine and a Dask cluster yield the same ones."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from pgnlake.ingest.parse.chunk_parser import ChunkParser, NextId, ParsedChunk, SourceEnd, read_sources
from pgnlake.ingest.sources.resume import Plan, SourceSkip, SourceStart
from pgnlake.store.manifest import SourceRecord
from pgnlake.store.workers import Workers

from .import_options import ImportOptions
from .report import first_error

if TYPE_CHECKING:
    from pgnlake.ingest.parse.tables import Batches
    from pgnlake.ingest.write.segments import NewSegment

# About as many as a thread parses while numpy and pyarrow load.
_HEAD_START_CHUNKS = 12


class NewRows(Struct, frozen=True):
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


ImportEvent: TypeAlias = SourceStart | SourceSkip | NewRows | SourceEnd
ImportEvents: TypeAlias = Generator[ImportEvent, None, None]


def parse_locally(
    plan: Plan, parser: ChunkParser, next_id: NextId, workers: Workers, options: ImportOptions
) -> ImportEvents:
    head_start = _HEAD_START_CHUNKS if workers.count > 1 and options.where is None and options.limit is None else 0
    events = read_sources(plan, workers, parser, next_id=next_id, limit=options.limit, head_start=head_start)
    with closing(events):
        for event in events:
            yield rows_of_chunk(event, strict=options.strict) if isinstance(event, ParsedChunk) else event


def rows_of_chunk(chunk: ParsedChunk, *, strict: bool) -> NewRows:
    from pgnlake.ingest.parse.tables import to_batches  # pyarrow loads once the threads are parsing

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
