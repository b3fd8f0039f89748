"""Merging small segments and index runs, and changing a database's layout."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from pgnlake.ext import native
from pgnlake.ingest.report import Change
from pgnlake.ingest.revise.stored_games import StoredGames
from pgnlake.ingest.write.index_runs import build_run, merge_runs
from pgnlake.ingest.write.segments import SEGMENT_GAMES, SegmentWriter
from pgnlake.store.commit.transaction import Transaction, writing
from pgnlake.store.manifest import SEGMENT_PLIES, IndexRun, Segment
from pgnlake.store.rows import concat_tables
from pgnlake.store.workers import start_workers

# A merge holds about 40 bytes for each game of the run that it writes.
_RUN_PLIES = 300_000_000
_RUN_GAMES = 5_000_000
_MERGED_SEGMENT_BYTES = 16 << 20

Part = TypeVar("Part")


def optimize_database(
    folder: Path, *, compact: bool | None, index: bool | None, threads: int | None, segment_plies: int = SEGMENT_PLIES
) -> Change:
    """Optimize in steps that are each a commit, so that the disk need hold only one step's files twice."""
    with writing(folder) as transaction, start_workers(threads) as workers:
        before = transaction.base
        writer = SegmentWriter(transaction.staging, workers, compact=bool(compact or before.compact))
        if compact and not before.compact:
            segments = [replace(each, files=each.files_except("moves")) for each in before.segments]
            transaction.commit(replace(before, compact=True, segments=segments))
        if index is False and before.runs:
            transaction.commit(replace(transaction.base, runs=[]))
        _merge_runs(transaction, writer, builds_missing=bool(index))
        _merge_segments(transaction, writer, segment_plies)
        if compact is False and before.compact:
            started = [writer.rewrite_moves(each) for each in transaction.base.segments]
            segments = [each.wait().segment for each in started]
            transaction.commit(replace(transaction.base, compact=False, segments=segments))
        return Change(0, len(transaction.base.segments), len(transaction.base.runs), transaction.end())


def _merge_runs(transaction: Transaction, writer: SegmentWriter, *, builds_missing: bool) -> None:
    def fits(group: Sequence[tuple[IndexRun | None, list[Segment]]]) -> bool:
        segments = [segment for _, covered in group for segment in covered]
        return (
            len(group) <= native.MAX_MERGED_RUNS
            and all(run or builds_missing for run, _ in group)
            and sum(segment.plies for segment in segments) <= _RUN_PLIES
            and sum(segment.games for segment in segments) <= _RUN_GAMES
            and segments[-1].next_game_id - segments[0].first_game_id < 2**32
        )

    while True:
        parts = [
            part
            for run, covered in transaction.base.by_run()
            for part in ([(run, covered)] if run else [(None, [segment]) for segment in covered])
        ]
        groups = _group_neighbours(parts, fits)
        due = [group for group in groups if len(group) > 1 or (builds_missing and not group[0][0])]
        if not due:
            return
        for group in due:
            runs = [run or build_run(writer.staging, writer.workers, covered) for run, covered in group]
            merged = merge_runs(writer.staging, runs) if len(runs) > 1 else runs[0]
            after = [merged, *(run for run in transaction.base.runs if run not in runs)]
            transaction.commit(replace(transaction.base, runs=sorted(after, key=lambda run: run.first_game_id)))


def _merge_segments(transaction: Transaction, writer: SegmentWriter, segment_plies: int) -> None:
    run_of = {segment.first_game_id: run for run, covered in transaction.base.by_run() for segment in covered}

    def fits(group: Sequence[Segment]) -> bool:
        return (
            sum(segment.plies for segment in group) <= segment_plies
            and sum(segment.games for segment in group) <= SEGMENT_GAMES
            and sum(file.size for each in group for file in each.files_except("moves")) <= _MERGED_SEGMENT_BYTES
            and len({run_of[segment.first_game_id] for segment in group if segment.games}) <= 1
        )

    for group in _group_neighbours(transaction.base.segments, fits):
        if len(group) == 1:
            continue
        tables = concat_tables(StoredGames(writer.staging).read(segment.files) for segment in group)
        segments = transaction.base.segments[:]
        first = segments.index(group[0])
        segments[first : first + len(group)] = [writer.start(tables).wait().segment]
        transaction.commit(replace(transaction.base, segments=segments))


def _group_neighbours(parts: Sequence[Part], fits: Callable[[Sequence[Part]], bool]) -> list[list[Part]]:
    """Group consecutive parts, making each group as long as `fits` allows."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and fits([*groups[-1], part]):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups
