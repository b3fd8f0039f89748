"""Giving up what a database has lost, so that it can be changed again and the lost games can be imported again."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from pgnlake.ext import arrow
from pgnlake.ingest.provenance.entries import REMOVED, has_flag
from pgnlake.ingest.provenance.ownership import Ledger
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.write.index_runs import build_run
from pgnlake.store.manifest import Segment

# Without one of these a game is not whole. Its edits are in its row as well.
_GAME_TABLES = ("games", "variations", "comments", "nags", "problems")


@dataclass(frozen=True)
class Loss:
    games: int
    sources: list[str]
    notes: list[str]


def give_up(pending: PendingCommit, damaged: Collection[str]) -> Loss:
    """Take these files out of the pending commit, with every game of a segment that has lost a table."""
    before = pending.manifest
    lost = [each for each in before.segments if any(f.path in damaged and f.table in _GAME_TABLES for f in each.files)]
    segments = [
        replace(segment, files=[file for file in segment.files if file.table != "edits" or file.path not in damaged])
        for segment in before.segments
        if segment not in lost
    ]
    writer = pending.writer
    runs = [
        build_run(writer.staging, writer.workers, covered) if any(map(run.covers, lost)) else run
        for run, covered in replace(before, segments=segments).by_run()
        if run
    ]
    openings = [file for file in before.openings if file.path not in damaged]
    pending.manifest = replace(before, segments=segments, runs=runs, openings=openings)

    forgetful = pending.holdings.give_up(damaged)
    sources = {*forgetful, *(_holders_of(pending, lost) if before.is_traced else _short_of_games(pending, lost))}
    sources &= pending.records.keys()
    sources |= {record.name for record in pending.records.values() if record.copy_of in sources}
    Ledger(pending).part_from_copies(sources)
    other_files: list[str] = []
    for name in sources:
        record = pending.records[name]
        pending.records[name] = replace(record.unread(), copies=[replace(copy, stamp="") for copy in record.copies])
        other_files += [record.origin, *(copy.origin for copy in record.copies)] if record.copies else []

    notes = [f"which games of {name} were removed or left out is no longer known" for name in forgetful]
    if any(path.startswith("edits/") for path in damaged):
        notes.append("some edits are no longer on record: they stay until a later version replaces their game")
    notes += ["the names of openings are lost; load them again"] * (openings != before.openings)
    return Loss(sum(segment.games for segment in lost), sorted({*sources, *filter(None, other_files)}), notes)


def _holders_of(pending: PendingCommit, lost: list[Segment]) -> set[str]:
    """The sources that held these segments' games, and that now cease to."""
    sources = {name for segment in lost for name in segment.sources}
    for name, entries in pending.holdings.items():
        game_ids = entries["game_id"]
        is_lost = np.zeros(len(entries), bool)
        for segment in lost:
            is_lost |= (segment.first_game_id <= game_ids) & (game_ids < segment.next_game_id)
        is_lost &= ~has_flag(entries, REMOVED)
        if is_lost.any():
            pending.holdings[name] = entries[~is_lost]
            sources.add(name)
    return sources


def _short_of_games(pending: PendingCommit, lost: list[Segment]) -> set[str]:
    """Format 1 does not list a segment's sources. They are among those whose ids reach it and that lack games."""
    counts: Counter[str] = Counter()
    for segment in pending.manifest.segments:
        codes, names = arrow.table_labels(pending.stored.columns(segment, "games", ["source"]), "source")
        counts.update(dict(zip(names, np.bincount(codes, minlength=len(names)).tolist(), strict=True)))
    return {
        record.name
        for record in pending.records.values()
        for segment in lost
        if counts[record.name] < record.reached.games or "skip-duplicates" in record.options
        if segment.first_game_id < record.reached.game_id
        and (record.verified.offset or record.verified.game_id < segment.next_game_id)
    }
