"""An import: read what is new in the inputs, write it as segments, and commit as it goes."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from pgnlake.ingest.parse.chunk_parser import Event, NextId, Reading, read_sources
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.resume import History, Plan
from pgnlake.store.commit.transaction import Transaction, writing
from pgnlake.store.errors import DatabaseError
from pgnlake.store.workers import Workers, start_workers

from .import_options import ImportOptions
from .progress import Advance
from .report import Report

if TYPE_CHECKING:
    from pgnlake.ingest.provenance.pending_commit import PendingCommit

    from .cluster import PartWritten
    from .condition import Condition

# About as many as a thread reads while numpy and pyarrow load.
_HEAD_START_CHUNKS = 12


def import_inputs(folder: Path, inputs: Sequence[Input], options: ImportOptions, advance: Advance) -> Report:
    started = time.perf_counter()
    condition = _condition_of(options)
    # A query costs as much as skimming a megabyte or two, so each is given more.
    reading = Reading(True, condition=condition, chunk_bytes=options.chunk_bytes * (3 if condition else 1))
    with writing(folder, create=True) as transaction, start_workers(options.threads) as workers:
        options = replace(options, compact=_layout_is_compact(transaction, options))
        # Only a database of format 1 needs numpy and pyarrow before the threads are set reading.
        pending = None if transaction.base.is_traced else _pending_commit(transaction, workers, options)
        records = pending.records.values() if pending else transaction.base.sources
        plan = History(folder, records, options.recorded(), reread=options.reread).plan(inputs)
        if condition:
            condition.anchors = {anchor for record in records for anchor in record.anchors}
        next_id = NextId(transaction.base.next_game_id)
        with closing(_events(plan, reading, next_id, transaction, workers, options)) as events:
            first = list(islice(events, 1))  # which sets the threads reading
            from .event_sink import Intake

            intake = Intake(pending or _pending_commit(transaction, workers, options), options, next_id, advance)
            report = intake.take_all(chain(first, events))
    return replace(report, seconds=time.perf_counter() - started)


def _pending_commit(transaction: Transaction, workers: Workers, options: ImportOptions) -> "PendingCommit":
    from pgnlake.ingest.provenance.migration import trace_sources
    from pgnlake.ingest.provenance.pending_commit import PendingCommit
    from pgnlake.ingest.write.segments import SegmentWriter

    pending = PendingCommit(transaction, SegmentWriter(transaction.staging, workers, compact=options.compact))
    pending.manifest = replace(pending.manifest, compact=options.compact)
    trace_sources(pending)
    return pending


def _events(
    plan: Plan, reading: Reading, next_id: NextId, transaction: Transaction, workers: Workers, options: ImportOptions
) -> "Generator[Event | PartWritten, None, None]":
    if options.client is None:
        head_start = _HEAD_START_CHUNKS if workers.count > 1 and options.where is None and options.limit is None else 0
        return read_sources(plan, workers, reading, next_id=next_id, limit=options.limit, head_start=head_start)
    from .cluster import Job, read_on_cluster

    job = Job(reading, transaction.staging, options.compact, options.index, options.segment_plies, options.strict)
    return read_on_cluster(options.client, plan, job, next_id.value, options.part_bytes)


def _condition_of(options: ImportOptions) -> "Condition | None":
    if options.where is None:
        return None
    from .condition import Condition

    return Condition(options.where)


def _layout_is_compact(transaction: Transaction, options: ImportOptions) -> bool:
    """A database keeps the layout of its first import."""
    if not transaction.base.segments:
        return options.compact
    if options.compact and not transaction.base.compact:
        raise DatabaseError(
            f"{transaction.folder} has the default layout, so compact games cannot be added to it; "
            "pgnlake optimize --compact converts it"
        )
    return transaction.base.compact
