"""The changes to a database that are not imports: removing games, and optimizing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from pgnlake.ext import native
from pgnlake.ext.arrow import GameIds
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import IndexRun, Manifest, Mark, Segment
from pgnlake.store.transaction import Transaction, new_stem, writing
from pgnlake.store.workers import start_workers

from .import_options import SEGMENT_PLIES
from .inputs import Input
from .removal import listed_games, read_segment, rest_of_sources, without
from .report import Change
from .runs import build_run, merge_runs
from .segments import SEGMENT_GAMES, SegmentWriter

# A merge holds about 40 bytes for each game of the run that it writes.
RUN_PLIES = 300_000_000
_RUN_GAMES = 5_000_000
_MERGED_SEGMENT_BYTES = 16 << 20

Part = TypeVar("Part")


def remove_games(
    folder: Path, source: str | None, select: Callable[[set[str] | None], GameIds] | None, threads: int
) -> Change:
    """`select` is given the names of the sources to keep to, and is called once no other writer can come between."""
    with _changing(folder, threads) as (transaction, writer):
        before = transaction.base
        names = None if source is None else _source_names(before, source)
        if select:
            after = without(before, writer, listed_games(select(names)))
        else:
            after = without(before, writer, rest_of_sources(names or set(), Mark()))
            after = replace(after, sources=[record for record in after.sources if record.name not in (names or ())])
        if after != before:
            transaction.commit(after)
        return _change(before, transaction)


def optimize_database(
    folder: Path, *, compact: bool | None, index: bool | None, threads: int, segment_plies: int = SEGMENT_PLIES
) -> Change:
    """Each step is a commit of its own, so that the disk need hold only one step's files twice."""
    with _changing(folder, threads) as (transaction, writer):
        before = transaction.base
        if compact and not before.compact:
            transaction.commit(_with_layout(transaction.base, writer, compact=True))
        if index is False and before.runs:
            transaction.commit(replace(transaction.base, runs=[]))
        _merge_runs(transaction, writer, builds_missing=bool(index))
        _merge_segments(
            transaction, SegmentWriter(writer.staging, writer.workers, compact=transaction.base.compact), segment_plies
        )
        if compact is False and before.compact:
            transaction.commit(_with_layout(transaction.base, writer, compact=False))
        return _change(before, transaction)


@contextmanager
def _changing(folder: Path, threads: int) -> Iterator[tuple[Transaction, SegmentWriter]]:
    with writing(folder) as transaction, start_workers(threads) as workers:
        yield transaction, SegmentWriter(transaction.staging, workers, compact=transaction.base.compact)


def _change(before: Manifest, transaction: Transaction) -> Change:
    after = transaction.base
    removed = sum(segment.games for segment in before.segments) - sum(segment.games for segment in after.segments)
    return Change(removed, len(after.segments), len(after.runs), transaction.end())


def _source_names(manifest: Manifest, source: str) -> set[str]:
    """By its name in the database, else by its path. That of a zip or a folder stands for all that is in it."""
    for spelling, wanted in (("name", source), ("origin", Input(source, Path(source).expanduser(), 0).origin)):
        inside = wanted.rstrip("/") + "/"
        found = {each.name for each in manifest.sources if (getattr(each, spelling) + "/").startswith(inside)}
        if found and source.strip("/"):
            return found
    for record in manifest.sources:
        if any(copy.origin == wanted for copy in record.copies):
            return {record.name}
    known = ", ".join(record.name for record in manifest.sources[:10]) + (", ..." if manifest.sources[10:] else "")
    raise SourceError(f"no source is named {source}; there are: {known or 'none'}")


def _with_layout(manifest: Manifest, writer: SegmentWriter, *, compact: bool) -> Manifest:
    bare = [replace(each, files=[file for file in each.files if file.table != "moves"]) for each in manifest.segments]
    if compact:
        return replace(manifest, compact=True, segments=bare)
    moves = [
        writer.start_moves(read_segment(writer.staging, each)["games"], new_stem(each.first_game_id))
        if each.games
        else []
        for each in bare
    ]
    segments = [
        replace(each, files=[file.result() for file in files] + each.files)
        for each, files in zip(bare, moves, strict=True)
    ]
    return replace(manifest, compact=False, segments=segments)


def _merge_runs(transaction: Transaction, writer: SegmentWriter, *, builds_missing: bool) -> None:
    def fits(group: Sequence[tuple[IndexRun | None, list[Segment]]]) -> bool:
        segments = [segment for _, covered in group for segment in covered]
        return (
            len(group) <= native.MOST_MERGED_RUNS
            and all(run or builds_missing for run, _ in group)
            and sum(segment.plies for segment in segments) <= RUN_PLIES
            and sum(segment.games for segment in segments) <= _RUN_GAMES
            and segments[-1].next_game_id - segments[0].first_game_id < 2**32
        )

    while True:
        parts = [
            part
            for run, covered in transaction.base.by_run()
            for part in ([(run, covered)] if run else [(None, [segment]) for segment in covered])
        ]
        due = [group for group in _packed(parts, fits) if len(group) > 1 or (builds_missing and not group[0][0])]
        if not due:
            return
        for group in due:
            runs = [run or build_run(writer.staging, writer.workers, covered) for run, covered in group]
            merged = merge_runs(writer.staging, runs) if len(runs) > 1 else runs[0]
            kept = [run for run in transaction.base.runs if run not in runs]
            transaction.commit(
                replace(transaction.base, runs=sorted([*kept, merged], key=lambda run: run.first_game_id))
            )


def _merge_segments(transaction: Transaction, writer: SegmentWriter, segment_plies: int) -> None:
    run_of = {segment.first_game_id: run for run, covered in transaction.base.by_run() for segment in covered}

    def fits(group: Sequence[Segment]) -> bool:
        return (
            sum(segment.plies for segment in group) <= segment_plies
            and sum(segment.games for segment in group) <= SEGMENT_GAMES
            and sum(file.size for each in group for file in each.files if file.table != "moves")
            <= _MERGED_SEGMENT_BYTES
            and len({run_of[segment.first_game_id] for segment in group if segment.games}) <= 1
        )

    for group in _packed(transaction.base.segments, fits):
        if len(group) == 1:
            continue
        parts = [read_segment(writer.staging, segment) for segment in group]
        names = dict.fromkeys(name for part in parts for name in part)
        tables = {name: pa.concat_tables(part[name] for part in parts if name in part) for name in names}
        segments = transaction.base.segments[:]
        first = segments.index(group[0])
        segments[first : first + len(group)] = [writer.start(tables).wait().segment]
        transaction.commit(replace(transaction.base, segments=segments))


def _packed(parts: Sequence[Part], fits: Callable[[Sequence[Part]], bool]) -> list[list[Part]]:
    """Neighbours together, for as long as they fit."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and fits([*groups[-1], part]):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups
