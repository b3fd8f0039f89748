"""Starting an import: take the writer's lock, plan what to read, and feed the events to the sink.

numpy and pyarrow are slow to load, so whatever needs them is imported only after the threads have begun to parse.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pgnlake.ingest.parse.chunk_parser import ChunkParser, Event, NextId, read_sources
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.resume import ResumePlanner
from pgnlake.store.commit.transaction import Transaction, writing
from pgnlake.store.errors import DatabaseError
from pgnlake.store.workers import Workers, start_workers

from .import_options import ImportOptions
from .progress import Advance
from .report import Report, Tally

if TYPE_CHECKING:
    from pgnlake.ingest.provenance.pending_commit import PendingCommit

    from .committer import NewRows
    from .event_sink import EventSink

# About as many as a thread parses while numpy and pyarrow load.
_HEAD_START_CHUNKS = 20


def import_inputs(folder: Path, inputs: Sequence[Input], options: ImportOptions, advance: Advance) -> Report:
    with importing(folder, inputs, options, advance) as sink:
        return sink.finish()


@contextmanager
def importing(folder: Path, inputs: Sequence[Input], options: ImportOptions, advance: Advance) -> Iterator[EventSink]:
    """Import the inputs up to the last commit, and keep the writer's lock while the block runs.

    The block may query the sink's pending commit and leave games out of it. It must end by calling `finish`.
    """
    tally = Tally()
    condition = None
    if options.where is not None:
        from .condition import Condition

        condition = Condition(options.where)
    # A condition's query costs as much as skimming a megabyte or two, so it is given larger chunks.
    parser = ChunkParser(True, condition=condition, chunk_bytes=options.chunk_bytes * (3 if condition else 1))
    with writing(folder, create=True) as transaction, start_workers(options.threads) as workers:
        options = replace(options, compact=_layout_is_compact(transaction, options))
        # The records of format 1 must be migrated before a plan can be made from them.
        pending = None if transaction.base.is_migrated else _pending_commit(transaction, workers, options)
        records = pending.records.values() if pending else transaction.base.sources
        plan = ResumePlanner(folder, records, options.recorded(), reread=options.reread).plan(inputs, workers)
        if condition:
            condition.anchors = {anchor for record in records for anchor in record.anchors}
        next_id = NextId(transaction.base.next_game_id)
        events: Generator[Event | NewRows, None, None]
        if options.client is None:
            head_start = _HEAD_START_CHUNKS if workers.count > 1 and not condition and options.limit is None else 0
            events = read_sources(plan, workers, parser, next_id=next_id, limit=options.limit, head_start=head_start)
        else:
            from .cluster import parse_on_cluster

            events = parse_on_cluster(plan, parser, next_id.value, transaction.staging, options)
        with closing(events):
            first = list(islice(events, 1))  # which sets the threads parsing
            from .event_sink import EventSink

            pending = pending or _pending_commit(transaction, workers, options)
            sink = EventSink(pending, options, next_id, advance, tally)
            sink.take_all(chain(first, events))
        yield sink


def _pending_commit(transaction: Transaction, workers: Workers, options: ImportOptions) -> PendingCommit:
    from pgnlake.ingest.provenance.migration import migrate_sources
    from pgnlake.ingest.provenance.pending_commit import PendingCommit

    pending = PendingCommit(transaction, workers, compact=options.compact)
    migrate_sources(pending)
    return pending


def _layout_is_compact(transaction: Transaction, options: ImportOptions) -> bool:
    """Tell which layout to write. A database keeps the layout of its first import."""
    if not transaction.base.segments:
        return options.compact
    if options.compact and not transaction.base.compact:
        raise DatabaseError(
            f"{transaction.folder} has the default layout, so compact games cannot be added to it; "
            "pgnlake optimize --compact converts it"
        )
    return transaction.base.compact
