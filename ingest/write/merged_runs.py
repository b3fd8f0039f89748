"""Giving neighbouring segments one index run, so that a search has fewer to look in."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse

from msgspec.structs import replace

from pgnlake.ext import native
from pgnlake.store.commit.transaction import Transaction
from pgnlake.store.manifest import SEGMENT_PLIES, Format1Run, Manifest, Segment

from .index_runs import MAX_RUN_IDS, index_together

# Building a run holds its games' moves in memory, and takes another pass over them for each PASS_POSITIONS.
RUN_PLIES = 33 * SEGMENT_PLIES
_RUN_PARTS = 1000  # each is a file that is mapped into memory


def merge_runs(transaction: Transaction, is_wanted: Callable[[Segment], bool]) -> None:
    """Index the wanted segments in as few runs as their limits allow, with a commit for each run that is built."""
    for segments in _group_for_runs(_units(transaction.base), is_wanted):
        if not _is_whole_run(segments):
            _commit_run(transaction, segments)


def rebuild_runs(transaction: Transaction, is_wanted: Callable[[Segment], bool]) -> None:
    """Do as `merge_runs`, but keep no run that the wanted segments have."""
    for segments in _group_for_runs(([each] for each in transaction.base.segments if each.games), is_wanted):
        _commit_run(transaction, segments)


def migrate_index(transaction: Transaction) -> None:
    """Replace the runs of format 1, if there are any. If this is stopped, the next writer goes on with it."""
    manifest = transaction.base
    if manifest.format_1_runs:
        logging.getLogger("pgnlake").warning("Rebuilding the index of %s, which pgnlake 0.1.0 made", transaction.folder)
        waiting = {each.first_game_id for run in manifest.format_1_runs for each in _unindexed(manifest, run)}
        rebuild_runs(transaction, lambda segment: segment.first_game_id in waiting)
        if transaction.base.format_1_runs:  # none of whose games is left
            transaction.commit(replace(transaction.base, format_1_runs=[]))


def _unindexed(manifest: Manifest, run: Format1Run) -> Iterator[Segment]:
    return (each for each in manifest.segments.within(run.ids) if each.index is None and run.covers(each))


def _units(manifest: Manifest) -> Iterator[list[Segment]]:
    """Yield what is merged as one. A run that is all in use is never split, or a change would shift every later run."""
    for segments in manifest.by_run():
        yield from [segments] if _is_whole_run(segments) else ([segment] for segment in segments)


def _is_whole_run(segments: Sequence[Segment]) -> bool:
    first = segments[0].index
    if first is None or first.parts != len(segments):
        return False
    return all(segment.index and segment.index.run == first.run for segment in segments)


def _group_for_runs(units: Iterable[list[Segment]], is_wanted: Callable[[Segment], bool]) -> list[list[Segment]]:
    """Join neighbouring units that are wanted, making each group as long as a run's limits allow."""
    groups: list[list[Segment]] = []
    group: list[Segment] = []
    plies = games = 0
    for unit in units:
        if not all(map(is_wanted, unit)):
            group = []
            continue
        own_plies, own_games = sum(each.plies for each in unit), sum(each.games for each in unit)
        plies, games = plies + own_plies, games + own_games
        fits = plies <= RUN_PLIES and games <= native.MAX_GAMES_IN_RUN and len(group) + len(unit) <= _RUN_PARTS
        if not (group and fits and unit[-1].next_game_id - group[0].first_game_id < MAX_RUN_IDS):
            group, plies, games = [], own_plies, own_games
            groups.append(group)
        group += unit
    return groups


def _commit_run(transaction: Transaction, covered: Sequence[Segment]) -> None:
    indexed = zip(covered, index_together(transaction.staging, covered), strict=True)
    manifest = replace(transaction.base, segments=transaction.base.segments.replaced(indexed))

    def is_replaced(run: Format1Run) -> bool:
        overlaps = run.first_game_id < covered[-1].next_game_id and covered[0].first_game_id < run.next_game_id
        return overlaps and not any(_unindexed(manifest, run))

    transaction.commit(replace(manifest, format_1_runs=list(filterfalse(is_replaced, manifest.format_1_runs))))
