"""Dropping a database's damaged files, so that it can be changed again and the lost games can be imported again."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from pgnlake.ingest.provenance.entries import Flag, has_flag
from pgnlake.ingest.provenance.ownership import Ownership
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.store.manifest import Segment
from pgnlake.store.rows import row_tuples

# Without one of these a game is not whole. Its edits are in its row as well.
_GAME_TABLES = ("games", "variations", "comments", "nags", "problems")


def drop_damaged(pending: PendingCommit, damaged: Collection[str]) -> tuple[list[str], list[str]]:
    """Take these files out of the pending commit, with every game of a segment that has lost a table.

    Return the sources that must be imported again to bring the games back, and notes on what else was lost.
    """
    before = pending.manifest
    lost = [each for each in before.segments if any(f.path in damaged and f.table in _GAME_TABLES for f in each.files)]
    segments = [
        replace(segment, files=[file for file in segment.files if file.table != "edits" or file.path not in damaged])
        for segment in before.segments
        if segment not in lost
    ]
    runs = pending.writer.rebuild_runs(replace(before, segments=segments), lambda run, _: any(map(run.covers, lost)))
    openings = [file for file in before.openings if file.path not in damaged]
    pending.manifest = replace(before, segments=segments, runs=runs, openings=openings)

    lost_holdings = pending.holdings.drop_files(damaged)
    sources = {
        *lost_holdings,
        *(_drop_entries_of(pending, lost) if before.is_migrated else _sources_short_of_games(pending, lost)),
    }
    sources &= pending.records.keys()
    sources |= {record.name for record in pending.records.values() if record.copy_of in sources}
    Ownership(pending).detach_copies(sources)
    other_files: list[str] = []
    for name in sources:
        record = pending.records[name]
        pending.records[name] = replace(record.reset(), copies=[replace(copy, stamp="") for copy in record.copies])
        other_files += [record.origin, *(copy.origin for copy in record.copies)] if record.copies else []

    notes = [f"which games of {name} were removed or left out is no longer known" for name in lost_holdings]
    if any(path.startswith("edits/") for path in damaged):
        notes.append("some edits are no longer on record: they stay until a later version replaces their game")
    notes += ["the names of openings are lost; load them again"] * (openings != before.openings)
    return sorted({*sources, *filter(None, other_files)}), notes


def _drop_entries_of(pending: PendingCommit, lost: list[Segment]) -> set[str]:
    """Drop the entries of these segments' games, and return the sources that held them."""
    sources = {name for segment in lost for name in segment.sources}
    for name, entries in pending.holdings.items():
        game_ids = entries["game_id"]
        is_lost = np.zeros(len(entries), bool)
        for segment in lost:
            is_lost |= (segment.first_game_id <= game_ids) & (game_ids < segment.next_game_id)
        is_lost &= ~has_flag(entries, Flag.REMOVED)
        if is_lost.any():
            pending.holdings[name] = entries[~is_lost]
            sources.add(name)
    return sources


def _sources_short_of_games(pending: PendingCommit, lost: list[Segment]) -> set[str]:
    """Work out the sources of lost segments in format 1, which does not list them.

    They are among those whose ids reach such a segment, and that now have fewer games than they gave.
    """
    tables = (pending.stored.columns(segment, "games", ["source"]) for segment in pending.manifest.segments)
    counts = Counter(name for games in tables for (name,) in row_tuples(games, "source"))
    return {
        record.name
        for record in pending.records.values()
        for segment in lost
        if counts[record.name] < record.read_to.games or "skip-duplicates" in record.options
        if segment.first_game_id < record.read_to.game_id
        and (record.checksummed_to.offset or record.checksummed_to.game_id < segment.next_game_id)
    }
