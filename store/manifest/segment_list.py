"""The list of a commit's segments, and the questions that it answers without reading every page."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import astuple

from .pages import Page, PagedList
from .segment import Segment
from .stored_file import StoredFile

if TYPE_CHECKING:
    from pgnlake.ext.arrow import GameIds

ALL_IDS = range(2**62)

_MAX_LISTED_SOURCES = 8


class Counts(Struct, frozen=True, forbid_unknown_fields=True):
    games: int
    plies: int
    indexed_games: int
    errors: int
    warnings: int
    runs: int
    bytes: int


class SegmentPage(Page, frozen=True, forbid_unknown_fields=True):
    first_game_id: int
    next_game_id: int
    counts: Counts
    """Of its segments and their files, leaving aside `shared_runs`."""
    shared_runs: list[StoredFile]
    """The runs of which it has only some parts. No other file of its segments can be named by another page."""
    sources: list[str] | None
    """The sources that its segments name, or None if they are many."""
    has_gameless: bool
    """Whether it has a segment that holds only problems, and so cannot be found by id."""


class Segments(PagedList[Segment, SegmentPage]):
    """They are in order of id. Where a method takes `game_ids`, those must rise."""

    item_type = Segment
    page_items = 400
    newest_items = 32

    def within(self, ids: range) -> Iterator[Segment]:
        """Yield the segments whose ids overlap a range."""

        def overlaps(part: Segment | SegmentPage) -> bool:
            return part.first_game_id < ids.stop and ids.start < part.next_game_id

        return filter(overlaps, self._in_pages(overlaps))

    def holding(self, game_ids: GameIds) -> Iterator[tuple[Segment, GameIds]]:
        """Yield each segment whose range has some of the ids, with those ids."""
        if not len(game_ids):
            return
        least, greatest = int(game_ids[0]), int(game_ids[-1])

        def has_any(part: Segment | SegmentPage) -> bool:
            return part.first_game_id <= greatest and least < part.next_game_id and len(ids_within(part, game_ids)) > 0

        for segment in filter(has_any, self._in_pages(has_any)):
            yield segment, ids_within(segment, game_ids)

    def of_sources(self, sources: Collection[str]) -> Iterator[Segment]:
        """Yield the segments with rows that name any of the sources."""
        names = set(sources)
        found = self._in_pages(lambda page: page.sources is None or not names.isdisjoint(page.sources))
        return (segment for segment in found if not names.isdisjoint(segment.sources)) if names else iter(())

    def replaced(self, changes: Iterable[tuple[Segment, Segment | None]]) -> Segments:
        """Put the second of each pair in the place of the first, which is dropped if the second is None."""
        pairs = list(changes)
        new_by_file = {old.files[0].path: new for old, new in pairs}
        first_ids = sorted(old.first_game_id for old, _ in pairs)

        def is_wanted(page: SegmentPage) -> bool:
            has_id = bisect_left(first_ids, page.first_game_id) < bisect_left(first_ids, page.next_game_id)
            return has_id or (page.has_gameless and first_ids[0] == 0)

        return self.changed(lambda each: new_by_file.get(each.files[0].path, each), is_wanted) if pairs else self

    def counts(self) -> Counts:
        """Return the totals of all the segments, without reading a page."""
        pages = self.pages
        unpaged, shared_runs = _count(list(self._in_pages(lambda page: False)))
        runs = {*shared_runs, *(run for page in pages for run in page.shared_runs)}
        parts = [unpaged, Counts(0, 0, 0, 0, 0, len(runs), sum(run.size for run in runs))]
        parts += [page.counts for page in pages]
        return Counts(*map(sum, zip(*map(astuple, parts), strict=True)))

    def files_not_in(self, other: Segments) -> list[StoredFile]:
        """Return the files of these segments that the others lack. The pages that both lists have are not read."""
        common = {page.file.path for page in self.pages} & {page.file.path for page in other.pages}
        own, theirs = (each._in_pages(lambda page: page.file.path not in common) for each in (self, other))
        known = {file.path for file in files_of(theirs)}
        known.update(run.path for page in other.pages for run in page.shared_runs)
        return [file for file in files_of(own) if file.path not in known]

    def _describe(self, file: StoredFile, items: Sequence[Segment]) -> SegmentPage:
        with_games = [segment for segment in items if segment.games]
        first_id, next_id = (with_games[0].first_game_id, with_games[-1].next_game_id) if with_games else (0, 0)
        names = sorted({name for segment in items for name in segment.sources})
        sources = names if len(names) <= _MAX_LISTED_SOURCES else None
        counts, shared_runs = _count(items)
        has_gameless = len(with_games) < len(items)
        return SegmentPage(file, len(items), first_id, next_id, counts, shared_runs, sources, has_gameless)


def files_of(segments: Iterable[Segment]) -> list[StoredFile]:
    """List the segments' own files, and then each of their runs once."""
    files: list[StoredFile] = []
    runs: dict[str, StoredFile] = {}
    for segment in segments:
        files += segment.files
        if segment.index:
            runs[segment.index.run.path] = segment.index.run
    return [*files, *runs.values()]


def ids_within(part: Segment | SegmentPage, game_ids: GameIds) -> GameIds:
    return game_ids[game_ids.searchsorted(part.first_game_id) : game_ids.searchsorted(part.next_game_id)]


def _count(segments: Sequence[Segment]) -> tuple[Counts, list[StoredFile]]:
    """Return the segments' totals, and apart from those, the runs of which they have only some parts."""
    uses = Counter((each.index.run, each.index.parts) for each in segments if each.index)
    own_runs = [run for (run, parts), count in uses.items() if count == parts]
    counts = Counts(
        games=sum(each.games for each in segments),
        plies=sum(each.plies for each in segments),
        indexed_games=sum(each.games for each in segments if each.index),
        errors=sum(sum(each.errors.values()) for each in segments),
        warnings=sum(sum(each.warnings.values()) for each in segments),
        runs=len(own_runs),
        bytes=sum(file.size for each in segments for file in each.files) + sum(run.size for run in own_runs),
    )
    return counts, [run for (run, parts), count in uses.items() if count != parts]
