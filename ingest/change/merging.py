"""Upkeep that follows a command's own commit: merging the small files that gather, and replacing an old index."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from msgspec.structs import replace

from pgnlake.ingest.provenance.holdings import Holdings
from pgnlake.ingest.revise.stored_games import StoredGames
from pgnlake.ingest.write.merged_runs import migrate_index
from pgnlake.ingest.write.merged_segments import count_to_merge, gathered_group
from pgnlake.ingest.write.segments import SegmentWriter
from pgnlake.store.commit.transaction import Transaction
from pgnlake.store.errors import DatabaseError
from pgnlake.store.manifest import HoldingsFile, Segment, Segments
from pgnlake.store.rows import concat_tables

_MERGED_HOLDINGS_ENTRIES = 1 << 16


def rebuild_old_index(transaction: Transaction) -> list[str]:
    """Replace any runs of format 1, after the command's own commit. A failure is only a note, which is returned."""
    try:
        migrate_index(transaction)
    except (OSError, DatabaseError) as error:
        transaction.abandon_commit()
        return [f"the index was not rebuilt, and the next command that writes will try again: {error}"]
    return []


def merge_gathered(transaction: Transaction, writer: SegmentWriter, segment_plies: int | None = None) -> list[str]:
    """Merge at most one group of small holdings files and, given their limit, one of segments, in another commit.

    The command's own work has been committed by now, so a failure is only a note, which is returned.
    """
    base = transaction.base
    if base.format_1_runs:  # whose ranges of ids say which segments are to be indexed
        return []
    group = gathered_group(base.segments.newest, segment_plies) if segment_plies else []
    try:
        segments = with_merged(base.segments, group, writer) if group else base.segments
        holdings = _merged_holdings(transaction)
        if group or holdings != base.holdings:
            transaction.commit(replace(base, segments=segments, holdings=holdings))
    except (OSError, DatabaseError) as error:
        transaction.abandon_commit()
        return [f"small files were not merged, and a later import will try again: {error}"]
    return []


def with_merged(segments: Segments, group: Sequence[Segment], writer: SegmentWriter) -> Segments:
    """Write neighbouring segments as one, and return the list with that one in their place."""
    stored = StoredGames(writer.staging)
    tables = concat_tables(stored.read(segment.files) for segment in group)
    merged = writer.start(tables, index=any(segment.index for segment in group)).wait().segment
    return segments.replaced([(group[0], merged), *((segment, None) for segment in group[1:])])


def _merged_holdings(transaction: Transaction) -> list[HoldingsFile]:
    files = sorted(transaction.base.holdings, key=lambda file: file.entries)
    totals = accumulate(file.entries for file in files)
    fitting = files[: len(list(takewhile(lambda total: total <= _MERGED_HOLDINGS_ENTRIES, totals)))]
    holdings = Holdings(transaction.staging, transaction.base.holdings)
    for file in fitting[: count_to_merge(file.entries for file in fitting)]:
        holdings.changed.update(file.sources)
    return holdings.save()
