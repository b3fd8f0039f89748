"""Checking a database against its manifest, rebuilding the files that are derived, and giving up the others."""

import dataclasses
import io
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pgnlake.ext import native
from pgnlake.ingest.provenance.entries import Flag, has_flag
from pgnlake.ingest.provenance.ownership import Ownership
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.report import Verification
from pgnlake.ingest.write.index_runs import write_run_of_files
from pgnlake.ingest.write.merged_runs import migrate_index, rebuild_runs
from pgnlake.ingest.write.segments import SegmentWriter, describe_segment
from pgnlake.store.checksums import find_damage
from pgnlake.store.commit.read_lock import ReadLock
from pgnlake.store.commit.transaction import writing
from pgnlake.store.errors import DatabaseError
from pgnlake.store.files import TableFile, as_database_error, map_file
from pgnlake.store.manifest import INDEX, Manifest, RunPart, Segment, StoredFile, read_manifest
from pgnlake.store.rows import row_tuples
from pgnlake.store.workers import Workers, start_workers

_COUNTED_COLUMNS = {"games": ["game_id", "ply_count"], "problems": ["severity", "code"]}
# Without one of these a game is not whole. Its edits are in its row as well.
_GAME_TABLES = ("games", "variations", "comments", "nags", "problems")
_DAMAGED_PAGE_NOTE = "a page is part of the manifest, so nothing else was tested; restore it from a backup"


def verify_database(folder: Path, threads: int | None, *, repair: bool = False) -> Verification:
    with start_workers(threads) as workers:
        with closing(ReadLock(folder)):
            manifest = read_manifest(folder)
            if faults := _damage_in(folder, manifest.page_files(), workers):
                return Verification(len(manifest.page_files()), manifest.games, faults, {}, [_DAMAGED_PAGE_NOTE])
            faults = _find_faults(folder, manifest, workers)
            found = Verification(len(manifest.files()), manifest.games, faults, {}, [])
        if repair and not all(map(_is_derived, found.damaged)):
            found = _repair(folder, found, workers)
        try:
            return _rebuild(folder, found, workers) if any(map(_is_derived, found.damaged)) else found
        except DatabaseError as error:
            return dataclasses.replace(found, notes=[f"nothing was rebuilt: {error}", *found.notes])


def _is_derived(path: str) -> bool:
    return path.startswith((INDEX, "moves"))


def _faults_in(manifest: Manifest, faults: dict[str, str]) -> dict[str, str]:
    paths = {file.path for file in manifest.files()}
    return {path: fault for path, fault in faults.items() if path in paths}


def _repair(folder: Path, found: Verification, workers: Workers) -> Verification:
    """Give up the damaged files that cannot be rebuilt."""
    given_up = {path: fault for path, fault in found.damaged.items() if not _is_derived(path)}
    with writing(folder) as transaction:
        games_before, pending = transaction.base.games, PendingCommit(transaction, workers)
        sources, notes = _drop_damaged(pending, given_up)
        pending.commit()
        transaction.end()
        files = len(transaction.base.files())
        lost, damaged = games_before - transaction.base.games, _faults_in(transaction.base, found.damaged)
    return Verification(files, found.games - lost, damaged, {}, notes, given_up, lost, sources)


def _damage_in(folder: Path, files: list[StoredFile], workers: Workers) -> dict[str, str]:
    found = workers.results(find_damage, ((file, folder / file.path) for file in files))
    return {file.path: fault for file, fault in zip(files, found, strict=True) if fault}


def _find_faults(folder: Path, manifest: Manifest, workers: Workers) -> dict[str, str]:
    faults = _damage_in(folder, manifest.files(), workers)
    for segment in manifest.segments:
        if _is_undamaged(segment, faults):
            faults |= _miscounts(folder, segment, faults)
    for covered in manifest.by_run():
        first = covered[0].index
        can_compare = first and first.run.path not in faults and all(_is_undamaged(each, faults) for each in covered)
        if first and can_compare and not _agrees_with_games(folder, first, covered, workers):
            faults[first.run.path] = "it does not agree with the games"
    return faults


def _is_undamaged(segment: Segment, faults: dict[str, str]) -> bool:
    """Tell whether a segment is undamaged, leaving aside the files that can be rebuilt."""
    return not any(file.path in faults for file in segment.files_except("moves"))


def _miscounts(folder: Path, segment: Segment, faults: dict[str, str]) -> dict[str, str]:
    counted = [file for file in segment.files if file.table in _COUNTED_COLUMNS]
    tables = {file.table: TableFile(folder / file.path).read(_COUNTED_COLUMNS[file.table]) for file in counted}
    if describe_segment(tables) != replace(segment, files=[], sources=[], index=None):
        return {file.path: "its counts are not the manifest's" for file in counted}
    moves = [file.path for file in segment.files_of("moves")]
    if moves and faults.keys().isdisjoint(moves):
        rows = sum(len(group) for path in moves for group in TableFile(folder / path).groups(columns=[]))
        if rows != segment.plies:
            return dict.fromkeys(moves, f"the segment has {rows:,} moves, and its games {segment.plies:,}")
    return {}


def _agrees_with_games(folder: Path, first: RunPart, segments: list[Segment], workers: Workers) -> bool:
    def digest(segment: Segment) -> int:
        fresh = io.BytesIO()
        write_run_of_files(fresh, [folder / segment.games_file.path], checks_moves=True)
        return native.Run(fresh.getbuffer(), range(1)).digest()

    expected = sum(workers.executor.map(digest, segments)) % 2**64
    try:
        with as_database_error(folder / first.run.path):
            parts = range(first.part, first.part + len(segments))
            return native.Run(map_file(folder / first.run.path), parts).digest() == expected
    except DatabaseError:
        return False


def _rebuild(folder: Path, found: Verification, workers: Workers) -> Verification:
    """Make the damaged index runs and files of moves again, where their games are undamaged."""
    faults = found.damaged

    def with_undamaged_moves(segment: Segment) -> Segment:
        is_due = _is_undamaged(segment, faults) and any(file.path in faults for file in segment.files)
        return writer.rewrite_moves(segment).wait().segment if is_due else segment

    def needs_run(segment: Segment) -> bool:
        return segment.index is not None and segment.index.run.path in faults and _is_undamaged(segment, faults)

    with writing(folder) as transaction:
        writer, base = SegmentWriter(transaction.staging, workers, compact=False), transaction.base
        transaction.commit(replace(base, segments=base.segments.changed(with_undamaged_moves)))
        rebuild_runs(transaction, needs_run)
        if any(run.file.path in faults for run in base.format_1_runs):
            migrate_index(transaction)
        transaction.end()
        damaged = _faults_in(transaction.base, faults)
    rebuilt = {path: fault for path, fault in faults.items() if path not in damaged}
    return dataclasses.replace(found, damaged=damaged, rebuilt=rebuilt)


def _drop_damaged(pending: PendingCommit, damaged: Collection[str]) -> tuple[list[str], list[str]]:
    """Take these files out of the pending commit, with every game of a segment that has lost a table.

    Return the sources that must be imported again to bring the games back, and notes on what else was lost.
    """
    before = pending.manifest
    lost = [each for each in before.segments if any(f.path in damaged and f.table in _GAME_TABLES for f in each.files)]

    def without_damaged_edits(segment: Segment) -> Segment:
        return replace(
            segment, files=[each for each in segment.files if each.table != "edits" or each.path not in damaged]
        )

    segments = before.segments.replaced((segment, None) for segment in lost).changed(without_damaged_edits)
    runs = [run for run in before.format_1_runs if any(map(run.covers, segments.within(run.ids)))]
    openings = [file for file in before.openings if file.path not in damaged]
    pending.manifest = replace(before, segments=segments, format_1_runs=runs, openings=openings)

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
