"""The one way to remove, replace or alter games. Segments never change, so those that are touched are written anew."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ingest.report import Totals
from pgnlake.ingest.write.segments import NewSegment, SegmentWriter, describe_segment
from pgnlake.store import schemas
from pgnlake.store.manifest import ALL_IDS, Checkpoint, Manifest, Segment, Segments, ids_within
from pgnlake.store.number_sets import NO_NUMBERS, Numbers, distinct, is_in
from pgnlake.store.rows import Mask, Tables, concat_tables, row_game_ids, sorted_by_game, without_rows

from .stored_games import StoredGames, edits_by_game, with_numbers
from .tags import with_tags

_PLACED_TABLES = ("games", "problems")


class Places(NamedTuple):
    """The `source` and `source_line` that some games are to have."""

    source: str
    game_ids: GameIds
    lines: Numbers


class Revision(Struct, frozen=True):
    """Changes to games, by the ids that they have before it. Each list of ids has both boards of a match."""

    removed: GameIds = NO_NUMBERS
    replaced: Mapping[int, int] = {}
    """For a game, the one whose rows it takes."""
    edited: GameIds = NO_NUMBERS
    tags_for: Callable[[int], Mapping[str, str]] | None = None
    """Returns the tags to set in an `edited` game."""
    places: Sequence[Places] = ()
    cleared: Mapping[str, Checkpoint] = {}
    """For a source, the place from which its problems that belong to no game are removed."""
    renamed: Mapping[str, str] = {}
    """New names for sources whose rows are all provisional."""
    provisional_from: int | None = None
    """The ids from here on have never been committed, so they close up where games are removed."""
    index: bool = False
    """Whether the segments of those ids get an index."""

    def new_ids(self, game_ids: Numbers) -> Numbers:
        """Return the ids that these games have after the revision."""
        if self.provisional_from is None:
            return game_ids
        return game_ids - self.removed[self.removed.searchsorted(self.provisional_from) :].searchsorted(game_ids)

    def new_id(self, game_id: int) -> int:
        return int(self.new_ids(np.array([game_id]))[0])


class Reviser:
    """Applies one revision. `removed_totals` counts the rows that it removes, except games before `counted_from`."""

    def __init__(self, stored: StoredGames, writer: SegmentWriter, revision: Revision, counted_from: int) -> None:
        self.removed_totals = Totals()
        self._stored = stored
        self._writer = writer
        self._revision = revision
        self._counted_from = counted_from
        self._replaced = distinct(revision.replaced)

    def revise(self, manifest: Manifest) -> Manifest:
        started: list[tuple[Segment, NewSegment | None]] = []
        for segment in self._touched(manifest):
            before = self._stored.read(segment.files)
            if not (tables := self._revised_tables(segment, before, manifest.segments)):
                started.append((segment, None))
            elif self._is_provisional(segment):
                started.append((segment, self._writer.start(tables, index=self._revision.index)))
            else:
                started.append((segment, self._writer.rewrite(segment, before, tables)))
        segments = manifest.segments.replaced((old, new.wait().segment if new else None) for old, new in started)
        return replace(manifest, segments=segments, next_game_id=self._revision.new_id(manifest.next_game_id))

    def _touched(self, manifest: Manifest) -> list[Segment]:
        """List the segments that the revision may change, without looking at the others."""
        revision, segments = self._revision, manifest.segments
        placed = (places.game_ids for places in revision.places)
        game_ids = distinct(revision.removed, self._replaced, revision.edited, *placed)
        found = [segment for segment, _ in segments.holding(game_ids)]
        if revision.provisional_from is not None:
            found += segments.within(ALL_IDS[revision.provisional_from :])
        found += segments.of_sources(revision.renamed)
        found += filter(self._loses_problems, segments.of_sources(revision.cleared))
        return sorted({each.files[0]: each for each in found}.values(), key=lambda each: each.first_game_id)

    def _is_provisional(self, segment: Segment) -> bool:
        return self._revision.provisional_from is not None and segment.next_game_id > self._revision.provisional_from

    def _has_other_places(self, segment: Segment) -> bool:
        return not self._revision.renamed.keys().isdisjoint(segment.sources) or any(
            len(ids_within(segment, places.game_ids)) for places in self._revision.places
        )

    def _loses_problems(self, segment: Segment) -> bool:
        if not segment.files_of("problems"):
            return False
        rows = self._stored.columns(segment, "problems", ["game_id", "source", "source_line", "source_column"])
        return bool(self._is_cleared(rows).any())

    def _is_cleared(self, problems: pa.Table) -> Mask:
        codes, sources = arrow.table_labels(problems, "source")
        lines, columns = (arrow.table_numbers(problems, name) - 1 for name in ("source_line", "source_column"))
        starts = [self._revision.cleared.get(source, Checkpoint(lines=2**62)) for source in sources]
        start_lines, start_columns = np.array([(start.lines, start.column) for start in starts])[codes].T
        is_later = (lines > start_lines) | (lines == start_lines) & (columns >= start_columns)
        is_cleared: Mask = is_later & (row_game_ids(problems) == 0)
        return is_cleared

    def _revised_tables(self, segment: Segment, before: Tables, segments: Segments) -> Tables:
        revision = self._revision
        removed, replaced = ids_within(segment, revision.removed), ids_within(segment, self._replaced)
        tables = self._without_removed(before, removed, replaced)
        if len(replaced):
            origin_of = {game_id: revision.replaced[game_id] for game_id in replaced.tolist()}
            replacements = self._stored.rows_in_place_of(segments, origin_of)
            if "problems" in replacements:  # they were counted as removed with their provisional games
                self.removed_totals.subtract(describe_segment({"problems": replacements["problems"]}))
            tables = {name: sorted_by_game(rows) for name, rows in concat_tables([tables, replacements]).items()}
        if revision.tags_for and len(edited := ids_within(segment, revision.edited)):
            tables = _apply_edits(tables, {game_id: revision.tags_for(game_id) for game_id in edited.tolist()})
        for name in tables.keys() & _PLACED_TABLES if revision.renamed else ():
            tables[name] = _rename_sources(tables[name], revision.renamed)
        if "games" in tables and self._has_other_places(segment):
            tables = _apply_places(tables, revision.places)
        if self._is_provisional(segment):
            for name, rows in tables.items():
                tables[name] = with_numbers(rows, "game_id", revision.new_ids(row_game_ids(rows)))
        return tables

    def _without_removed(self, tables: Tables, removed: GameIds, replaced: GameIds) -> Tables:
        kept, counted = {}, {}
        for name, rows in tables.items():
            ids = row_game_ids(rows)
            goes = is_in(ids, removed)
            if name == "problems":
                goes |= self._is_cleared(rows)
            is_counted = goes & ((ids == 0) | (ids >= self._counted_from))
            if name in _PLACED_TABLES and is_counted.any():
                columns = ["game_id", "ply_count"] if name == "games" else ["severity", "code"]
                counted[name] = arrow.rows_where(rows.select(columns), is_counted)
            goes |= is_in(ids, replaced)
            if not goes.all():
                kept[name] = without_rows(rows, goes)
        self.removed_totals.add(describe_segment(counted))
        return kept


def _apply_edits(tables: Tables, changes: Mapping[int, Mapping[str, str]]) -> Tables:
    """Set the tags, and record them in `edits`, to be set again in any version that replaces the game."""
    edits = edits_by_game(tables.get("edits"))
    for game_id, tags in changes.items():
        names = {name.lower() for name in tags}
        earlier = edits.get(game_id, {})
        edits[game_id] = {name: value for name, value in earlier.items() if name.lower() not in names} | dict(tags)
    rows = [(game_id, name, value) for game_id in sorted(edits) for name, value in edits[game_id].items()]
    table = pa.table(dict(zip(schemas.EDITS.names, zip(*rows, strict=True), strict=True)), schemas.EDITS)
    return with_tags(tables, changes) | {"edits": table}


def _rename_sources(rows: pa.Table, names: Mapping[str, str]) -> pa.Table:
    codes, sources = arrow.table_labels(rows, "source")
    renamed, new_codes = np.unique(np.array([names.get(each, each) for each in sources], object), return_inverse=True)
    return _with_places(rows, new_codes[codes], renamed.tolist(), arrow.table_numbers(rows, "source_line"))


def _apply_places(tables: Tables, places: Sequence[Places]) -> Tables:
    """Give games their new source and line, and move their problems with them."""
    games = tables["games"]
    ids, old_lines = row_game_ids(games), arrow.table_numbers(games, "source_line")
    codes, sources = arrow.table_labels(games, "source")
    lines = old_lines.copy()
    for source, game_ids, new_lines in places:
        own = slice(game_ids.searchsorted(ids[0]), game_ids.searchsorted(ids[-1], "right"))
        rows = ids.searchsorted(game_ids[own])
        is_there = ids[rows] == game_ids[own]
        if is_there.any():
            sources += [] if source in sources else [source]
            codes[rows[is_there]], lines[rows[is_there]] = sources.index(source), new_lines[own][is_there]
    placed = tables | {"games": _with_places(games, codes, sources, lines)}
    if problems := tables.get("problems"):
        own_codes, own_sources = arrow.table_labels(problems, "source")
        sources += [source for source in own_sources if source not in sources]
        own_codes = np.array([sources.index(source) for source in own_sources])[own_codes]
        has_game, rows = row_game_ids(problems) > 0, ids.searchsorted(row_game_ids(problems))
        own_lines = arrow.table_numbers(problems, "source_line") + has_game * (lines - old_lines)[rows]
        placed["problems"] = _with_places(problems, np.where(has_game, codes[rows], own_codes), sources, own_lines)
    return placed


def _with_places(rows: pa.Table, codes: Numbers, sources: list[str], lines: Numbers) -> pa.Table:
    column = rows.schema.get_field_index("source")
    rows = rows.set_column(column, rows.schema.field(column), arrow.label_array(codes, sources))
    return with_numbers(rows, "source_line", lines)
