"""Validating games without storing them. Nothing here loads numpy or pyarrow."""

from collections.abc import Callable, Sequence
from contextlib import closing

from pgnlake.ingest.parse.chunk_parser import ChunkParser, ParsedChunk, SourceEnd, read_sources
from pgnlake.ingest.parse.parse_options import ParseOptions
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.resume import plan_from_start
from pgnlake.store.workers import start_workers

from .progress import Advance
from .report import Problem, Report, Tally

# With no columns to hand over a chunk costs little, and one this small is still in the cache when it is read.
_CHUNK_BYTES = 1 << 20

OnProblem = Callable[[Problem], object] | None


def check_inputs(
    inputs: Sequence[Input], options: ParseOptions, threads: int | None, on_problem: OnProblem, advance: Advance
) -> Report:
    tally = Tally()
    parser = ChunkParser(False, options.notation, chunk_bytes=_CHUNK_BYTES)
    with (
        start_workers(threads) as workers,
        closing(read_sources(plan_from_start(inputs, options.encoding, workers), workers, parser)) as events,
    ):
        for event in events:
            if isinstance(event, SourceEnd) and event.record.failure:
                tally.failures.append(f"{event.record.name}: {event.record.failure}")
            if not isinstance(event, ParsedChunk):
                continue
            tally.games += event.batch.games
            tally.plies += event.batch.plies
            tally.note_non_utf8(event.record.name, event.batch.legacy_line)
            for problem in tally.note_problems(event.record.name, event.batch.problems()):
                if on_problem:
                    on_problem(problem)
            advance(event.input_bytes, tally.games)
    return tally.report()
