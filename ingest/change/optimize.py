"""Merging small segments and index runs, and changing a database's layout."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from pgnlake.ingest.report import Change
from pgnlake.ingest.revise.stored_games import StoredGames
from pgnlake.ingest.write.merged_runs import group_neighbours, merge_runs, migrate_index
from pgnlake.ingest.write.segments import SEGMENT_GAMES, SegmentWriter
from pgnlake.store.commit.transaction import Transaction, writing
from pgnlake.store.manifest import SEGMENT_PLIES, Segment
from pgnlake.store.rows import concat_tables
from pgnlake.store.workers import start_workers

_MERGED_SEGMENT_BYTES = 16 << 20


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
        if index is False and (before.runs() or before.format_1_runs):
            segments = [replace(each, index=None) for each in transaction.base.segments]
            transaction.commit(replace(transaction.base, segments=segments, format_1_runs=[]))
        migrate_index(transaction)
        _merge_segments(transaction, writer, segment_plies, indexes_all=bool(index))
        merge_runs(transaction, lambda segment: bool(index or segment.index))
        if compact is False and before.compact:
            started = [writer.rewrite_moves(each) for each in transaction.base.segments]
            segments = [each.wait().segment for each in started]
            transaction.commit(replace(transaction.base, compact=False, segments=segments))
        return Change(0, len(transaction.base.segments), len(transaction.base.runs()), transaction.end())


def _merge_segments(transaction: Transaction, writer: SegmentWriter, segment_plies: int, *, indexes_all: bool) -> None:
    def fits(group: Sequence[Segment]) -> bool:
        return (
            sum(segment.plies for segment in group) <= segment_plies
            and sum(segment.games for segment in group) <= SEGMENT_GAMES
            and sum(file.size for each in group for file in each.files_except("moves")) <= _MERGED_SEGMENT_BYTES
            and (indexes_all or len({segment.index is None for segment in group if segment.games}) <= 1)
        )

    for group in group_neighbours(transaction.base.segments, fits):
        if len(group) == 1:
            continue
        tables = concat_tables(StoredGames(writer.staging).read(segment.files) for segment in group)
        merged = writer.start(tables, index=any(segment.index for segment in group)).wait().segment
        segments = transaction.base.segments[:]
        first = segments.index(group[0])
        segments[first : first + len(group)] = [merged]
        transaction.commit(replace(transaction.base, segments=segments))
