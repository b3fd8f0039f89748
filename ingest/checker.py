"""Validating games without storing them. Nothing here loads numpy or pyarrow."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing

from pgnlake.ingest.parse.chunk_parser import ChunkParser, ParsedChunk, SourceEnd, read_sources
from pgnlake.ingest.parse.parse_options import ParseOptions
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.resume import plan_from_start
from pgnlake.store.workers import start_workers

from .progress import Advance
from .report import Problem, Report, non_utf8_notes

# With no columns to hand over a chunk costs little, and one this small is still in the cache when it is read.
_CHUNK_BYTES = 1 << 20


def check_inputs(
    inputs: Sequence[Input],
    *,
    parse_options: ParseOptions,
    threads: int | None,
    on_problem: Callable[[Problem], object] | None,
    advance: Advance,
) -> Report:
    started = time.perf_counter()
    games = plies = 0
    codes: dict[str, Counter[str]] = {"error": Counter(), "warning": Counter()}
    failures = []
    non_utf8_lines: dict[str, int] = {}
    parser = ChunkParser(False, parse_options.notation, chunk_bytes=_CHUNK_BYTES)
    with (
        start_workers(threads) as workers,
        closing(read_sources(plan_from_start(inputs, parse_options.encoding), workers, parser)) as events,
    ):
        for event in events:
            if isinstance(event, SourceEnd) and event.record.failure:
                failures.append(f"{event.record.name}: {event.record.failure}")
            if not isinstance(event, ParsedChunk):
                continue
            games += event.batch.games
            plies += event.batch.plies
            if line := event.batch.legacy_line:
                non_utf8_lines.setdefault(event.record.name, line)
            for fields in event.batch.problems():
                problem = Problem(event.record.name, *fields)
                codes[problem.severity][problem.code] += 1
                if on_problem:
                    on_problem(problem)
            advance(event.input_bytes, games)
    seconds = time.perf_counter() - started
    errors, warnings = dict(codes["error"]), dict(codes["warning"])
    return Report(games, plies, errors, warnings, failures, seconds, notes=non_utf8_notes(non_utf8_lines))
