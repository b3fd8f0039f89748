"""Giving neighbouring segments one index run, so that a search has fewer to look in."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from msgspec.structs import replace

from pgnlake.ext import native
from pgnlake.store.commit.transaction import Transaction
from pgnlake.store.manifest import SEGMENT_PLIES, Manifest, Segment

from .index_runs import index_together

# Building a run holds its games' moves in memory, and takes another pass over them for each PASS_POSITIONS.
RUN_PLIES = 33 * SEGMENT_PLIES

Part = TypeVar("Part")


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
        logging.getLogger("pgnlake").warning("Rebuilding the index of %s in its new format", transaction.folder)
        rebuild_runs(transaction, lambda segment: segment.index is None and manifest.has_format_1_run(segment))


def group_neighbours(parts: Sequence[Part], fits: Callable[[Sequence[Part]], bool]) -> list[list[Part]]:
    """Group consecutive parts, making each group as long as `fits` allows."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and fits([*groups[-1], part]):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups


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
    def fits(group: Sequence[list[Segment]]) -> bool:
        segments = list(chain(*group))
        return (
            is_wanted(segments[0])
            and all(map(is_wanted, group[-1]))
            and sum(segment.plies for segment in segments) <= RUN_PLIES
            and sum(segment.games for segment in segments) <= native.MAX_GAMES_IN_RUN
            and segments[-1].next_game_id - segments[0].first_game_id < 2**32
        )

    return [list(chain(*group)) for group in group_neighbours(list(units), fits) if is_wanted(group[0][0])]


def _commit_run(transaction: Transaction, covered: Sequence[Segment]) -> None:
    indexed = {segment.first_game_id: segment for segment in index_together(transaction.staging, covered)}
    segments = [indexed.get(segment.first_game_id, segment) for segment in transaction.base.segments]
    waiting = [segment for segment in segments if segment.games and segment.index is None]
    old_runs = [run for run in transaction.base.format_1_runs if any(map(run.covers, waiting))]
    transaction.commit(replace(transaction.base, segments=segments, format_1_runs=old_runs))
