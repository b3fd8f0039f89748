"""Merging small segments and index runs, and changing a database's layout."""

from pathlib import Path

from msgspec.structs import replace

from pgnlake.ingest.report import Change
from pgnlake.ingest.write.merged_runs import merge_runs, migrate_index
from pgnlake.ingest.write.merged_segments import fullest_groups
from pgnlake.ingest.write.segments import SegmentWriter
from pgnlake.store.commit.transaction import writing
from pgnlake.store.manifest import SEGMENT_PLIES, Segments
from pgnlake.store.workers import start_workers

from .merging import with_merged


def optimize_database(
    folder: Path, *, compact: bool | None, index: bool | None, threads: int | None, segment_plies: int = SEGMENT_PLIES
) -> Change:
    """Optimize in steps that are each a commit, so that the disk need hold only one step's files twice."""
    with writing(folder) as transaction, start_workers(threads) as workers:
        before = transaction.base
        writer = SegmentWriter(transaction.staging, workers, compact=bool(compact or before.compact))
        if compact and not before.compact:
            segments = before.segments.changed(lambda each: replace(each, files=each.files_except("moves")))
            transaction.commit(replace(before, compact=True, segments=segments))
        if index is False and (before.counts().runs or before.format_1_runs):
            segments = transaction.base.segments.changed(lambda each: replace(each, index=None))
            transaction.commit(replace(transaction.base, segments=segments, format_1_runs=[]))
        migrate_index(transaction)
        for group in list(fullest_groups(transaction.base.segments, segment_plies, indexes_all=bool(index))):
            if len(group) > 1:
                segments = with_merged(transaction.base.segments, group, writer)
                transaction.commit(replace(transaction.base, segments=segments))
        merge_runs(transaction, lambda segment: bool(index or segment.index))
        if compact is False and before.compact:
            started = [writer.rewrite_moves(each) for each in transaction.base.segments]
            segments = Segments(each.wait().segment for each in started)
            transaction.commit(replace(transaction.base, compact=False, segments=segments))
        return Change(0, len(transaction.base.segments), transaction.base.counts().runs, transaction.end())
