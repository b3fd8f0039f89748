"""Reading the main lines and the variations of a file that must have no error, such as a repertoire."""

from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ingest.parse.chunk_parser import ChunkParser, ParsedChunk, SourceEnd, read_sources
from pgnlake.ingest.parse.tables import to_batches
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.resume import plan_from_start
from pgnlake.store.errors import SourceError
from pgnlake.store.number_sets import NO_NUMBERS, Numbers
from pgnlake.store.workers import start_workers

from .report import Problem, Tally

MAX_PLIES = 5_000_000


def read_move_lines(inputs: Sequence[Input], on_warning: Callable[[Problem], object]) -> tuple[arrow.Array, Numbers]:
    """Return the packed moves and the number of plies of each line. Raises SourceError at the first error."""
    lines: list[arrow.Array] = [pa.nulls(0, pa.large_binary())]
    lengths = [NO_NUMBERS]
    with (
        start_workers(1) as workers,
        closing(read_sources(plan_from_start(inputs, None, workers), workers, ChunkParser(True))) as events,
    ):
        for event in events:
            if isinstance(event, SourceEnd) and event.record.failure:
                raise SourceError(f"{event.record.name}: {event.record.failure}")
            if not isinstance(event, ParsedChunk):
                continue
            for problem in Tally().note_problems(event.record.name, event.batch.problems()):
                if problem.severity == "error":  # the moves after it would be missing
                    raise SourceError(str(problem))
                on_warning(problem)
            batches = to_batches(event.batch, event.record.name)
            for rows in (batches[table] for table in ("games", "variations") if table in batches):
                lines.append(rows["packed_moves"])
                lengths.append(arrow.borrow_numbers(rows["ply_count"]))
            if sum(int(each.sum()) for each in lengths) > MAX_PLIES:
                raise SourceError(f"{event.record.name}: it has over {MAX_PLIES:,} plies, too many for a repertoire")
    return pa.concat_arrays(lines), np.concatenate(lengths)
