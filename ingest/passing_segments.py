"""Reading sources into one segment at a time, for a job that goes through the games once and keeps none."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from pgnlake.ext import arrow
from pgnlake.ingest.parse.chunk_parser import ChunkParser, ParsedChunk, SourceEnd, read_sources
from pgnlake.ingest.parse.tables import Batches, to_batches
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.resume import plan_from_start
from pgnlake.ingest.write.parquet import write_parquet
from pgnlake.ingest.write.segments import SegmentBuffer, describe_segment
from pgnlake.store.commit.transaction import new_stem
from pgnlake.store.errors import QueryError, SourceError
from pgnlake.store.manifest import Segment, StoredFile
from pgnlake.store.matches import in_matches_of
from pgnlake.store.number_sets import Numbers, is_in
from pgnlake.store.rows import Tables, row_game_ids
from pgnlake.store.workers import start_workers

from .import_options import ImportOptions
from .report import Tally

Sift: TypeAlias = Callable[[arrow.Array], Numbers]
"""Takes the moves of some games, and returns the rows of those that may be wanted."""

_FIRST_BYTES = 1 << 20
_MAX_BYTES = 128 << 20  # a condition may let few games through, and those should not wait for long


def passing_segments(
    folder: Path, inputs: Sequence[Input], options: ImportOptions, sift: Sift | None, tally: Tally
) -> Generator[Segment, None, None]:
    """Yield segments with no index, whose files are in `folder` until the next is asked for.

    The first is small, so that it comes soon. `options.where` spares games from being played, where it can be tested
    on their tags, and `sift` spares them from being written. A damaged source raises SourceError, after the games
    before the damage.
    """
    parser = ChunkParser(True, chunk_bytes=options.chunk_bytes)
    if options.where is not None:
        from .condition import Condition

        with suppress(QueryError):
            parser = replace(parser, condition=Condition(options.where))
    buffer, text_bytes, enough_bytes = SegmentBuffer(options.segment_plies), 0, _FIRST_BYTES
    with start_workers(options.threads) as workers:
        plan = plan_from_start(inputs, options.parse_options.encoding, workers)
        with closing(read_sources(plan, workers, parser)) as events:
            for event in events:
                if isinstance(event, ParsedChunk):
                    tally.note_non_utf8(event.record.name, event.batch.legacy_line)
                    text_bytes += event.batch.consumed
                    tally.note_problems(event.record.name, event.batch.problems())
                    batches = to_batches(event.batch, event.record.name)
                    buffer.add(_sifted(batches, sift) if sift and "games" in batches else batches)
                elif isinstance(event, SourceEnd) and event.record.failure:
                    if not event.failed_checksum:
                        yield from _written(folder, buffer.take())
                    raise SourceError(f"{event.record.name}: {event.record.failure}")
                if buffer.is_full or text_bytes >= enough_bytes:
                    yield from _written(folder, buffer.take())
                    text_bytes, enough_bytes = 0, _MAX_BYTES
    yield from _written(folder, buffer.take())


def _sifted(batches: Batches, sift: Sift) -> Batches:
    games = pa.Table.from_batches([batches["games"]])
    ids = row_game_ids(games)
    kept = ids[in_matches_of(games, ids[sift(batches["games"]["packed_moves"])])]
    places = {
        table: np.flatnonzero(is_in(arrow.numbers_or(rows["game_id"], 0), kept)) for table, rows in batches.items()
    }
    # They are copied, since a slice would keep the whole chunk in memory.
    return {table: batches[table].take(arrow.number_array(rows)) for table, rows in places.items() if len(rows)}


def _written(folder: Path, tables: Tables) -> Generator[Segment, None, None]:
    segment = describe_segment(tables)
    if not segment.games:
        return
    stem, files = new_stem(segment.first_game_id), []
    for table, rows in tables.items():
        (folder / table).mkdir(exist_ok=True)
        with (folder / (path := f"{table}/{stem}.parquet")).open("wb") as file:
            write_parquet(file, table, rows)
            files.append(StoredFile(path, file.tell(), checksum=""))
    yield replace(segment, files=files)
    for each in files:
        (folder / each.path).unlink()
