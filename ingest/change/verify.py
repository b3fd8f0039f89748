"""Checking a database against its manifest, and rebuilding the files that are derived from the games."""

import dataclasses
import io
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from pgnlake.ext import native
from pgnlake.ingest.provenance.pending_commit import PendingCommit
from pgnlake.ingest.report import Verification
from pgnlake.ingest.write.index_runs import index_games
from pgnlake.ingest.write.segments import SegmentWriter, describe_segment
from pgnlake.store.checksums import find_damage
from pgnlake.store.commit.read_lock import ReadLock
from pgnlake.store.commit.transaction import writing
from pgnlake.store.errors import DatabaseError
from pgnlake.store.files import TableFile, as_database_error, map_file
from pgnlake.store.manifest import INDEX, IndexRun, Manifest, Segment, read_manifest
from pgnlake.store.workers import Workers, start_workers

from .repair import drop_damaged

_COUNTED_COLUMNS = {"games": ["game_id", "ply_count"], "problems": ["severity", "code"]}


def verify_database(folder: Path, threads: int | None, *, repair: bool = False) -> Verification:
    with start_workers(threads) as workers:
        with closing(ReadLock(folder)):
            manifest = read_manifest(folder)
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
        sources, notes = drop_damaged(pending, given_up)
        pending.commit()
        transaction.end()
    lost, damaged = games_before - transaction.base.games, _faults_in(transaction.base, found.damaged)
    return Verification(found.files, found.games - lost, damaged, {}, notes, given_up, lost, sources)


def _find_faults(folder: Path, manifest: Manifest, workers: Workers) -> dict[str, str]:
    files = manifest.files()
    found = workers.executor.map(lambda file: find_damage(file, folder / file.path), files)
    faults = {file.path: fault for file, fault in zip(files, found, strict=True) if fault}
    for segment in manifest.segments:
        if _is_undamaged(segment, faults):
            faults |= _miscounts(folder, segment, faults)
    for run, covered in manifest.by_run():
        can_compare = run and run.file.path not in faults and all(_is_undamaged(each, faults) for each in covered)
        if run and can_compare and not _agrees_with_games(folder, run, covered, workers):
            faults[run.file.path] = "it does not agree with the games"
    return faults


def _is_undamaged(segment: Segment, faults: dict[str, str]) -> bool:
    """Tell whether a segment is undamaged, leaving aside the files that can be rebuilt."""
    return not any(file.path in faults for file in segment.files_except("moves"))


def _miscounts(folder: Path, segment: Segment, faults: dict[str, str]) -> dict[str, str]:
    counted = [file for file in segment.files if file.table in _COUNTED_COLUMNS]
    tables = {file.table: TableFile(folder / file.path).read(_COUNTED_COLUMNS[file.table]) for file in counted}
    if describe_segment(tables) != replace(segment, files=[], sources=[]):
        return {file.path: "its counts are not the manifest's" for file in counted}
    moves = [file.path for file in segment.files_of("moves")]
    if moves and faults.keys().isdisjoint(moves):
        rows = sum(len(group) for path in moves for group in TableFile(folder / path).groups(columns=[]))
        if rows != segment.plies:
            return dict.fromkeys(moves, f"the segment has {rows:,} moves, and its games {segment.plies:,}")
    return {}


def _agrees_with_games(folder: Path, run: IndexRun, segments: list[Segment], workers: Workers) -> bool:
    def digest(segment: Segment) -> int:
        fresh = io.BytesIO()
        index_games(folder / segment.files_of("games")[0].path, fresh)
        return native.Run(fresh.getbuffer()).digest()

    expected = sum(workers.executor.map(digest, segments)) % 2**64
    try:
        with as_database_error(folder / run.file.path):
            return native.Run(map_file(folder / run.file.path)).digest() == expected
    except DatabaseError:
        return False


def _rebuild(folder: Path, found: Verification, workers: Workers) -> Verification:
    """Make the damaged index runs and files of moves again, where their games are undamaged."""
    faults = found.damaged

    def can_rebuild(run: IndexRun, covered: list[Segment]) -> bool:
        return run.file.path in faults and all(_is_undamaged(each, faults) for each in covered)

    def with_undamaged_moves(segment: Segment) -> Segment:
        is_due = _is_undamaged(segment, faults) and any(file.path in faults for file in segment.files)
        return writer.rewrite_moves(segment).wait().segment if is_due else segment

    with writing(folder) as transaction:
        writer, base = SegmentWriter(transaction.staging, workers, compact=False), transaction.base
        runs = writer.rebuild_runs(base, can_rebuild)
        transaction.commit(replace(base, runs=runs, segments=list(map(with_undamaged_moves, base.segments))))
        transaction.end()
    damaged = _faults_in(transaction.base, faults)
    rebuilt = {path: fault for path, fault in faults.items() if path not in damaged}
    return dataclasses.replace(found, damaged=damaged, rebuilt=rebuilt)
