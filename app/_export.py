"""Writing the games of searches: as PGN, to a file or a folder; as a list of positions; or as a sheet of diagrams."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np

from pgnlake.ext import arrow
from pgnlake.queries.output.export import PgnBatch, Wanted
from pgnlake.queries.output.export_options import ExportOptions
from pgnlake.queries.output.game_order import ordered_batches, starts_text, texts_of
from pgnlake.queries.output.places import PlaceChooser
from pgnlake.queries.search.hits import NO_HITS, games_in, ids_of
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.search.plan import Plan
from pgnlake.store.errors import UsageError
from pgnlake.store.number_sets import Numbers, distinct

from ._output.split_folder import SplitFolder


class Export:
    """It takes one search of a database, or one for each part of a stream, until `limit` games are written."""

    def __init__(self, plan: Plan, options: ExportOptions, limit: int | None) -> None:
        self.written = 0
        """The number of games, or of positions."""
        self._chooser = PlaceChooser(options)
        self._unsolved = 0
        self._plan = plan
        self._options = options
        self._left = limit

    def write(self, searches: Iterable[Search], output: BinaryIO | SplitFolder) -> None:
        searches = self._until_limit(searches)
        if isinstance(output, SplitFolder):
            self._write_split(searches, output)
        elif self._options.format == "html":
            self._write_sheet(searches, output)
        else:
            for search in searches:
                for text in self._texts(search):
                    output.write(text)

    def notes(self) -> list[str]:
        """Say what was left out, or is likely not what was meant."""
        unsolved = f'No move follows {self._unsolved:,} of the diagrams; to show a mate in one, search for "move:#"'
        notes, options = self._chooser.notes() + [unsolved] * bool(self._unsolved), self._options
        if options.is_at_ply and (self._plan.has_scan if options.format == "pgn" else self._plan.has_hits):
            advice = "add --from-match to count from there" if options.format == "pgn" else "leave it out to get that"
            notes.append(f"--plies counts from each game's start, and not from the position that matches; {advice}")
        return notes

    def _until_limit(self, searches: Iterable[Search]) -> Iterator[Search]:
        for search in searches:
            yield search
            if self._left == 0:
                return

    def _texts(self, search: Search) -> Iterator[memoryview]:
        if self._options.format == "pgn":
            return (batch.text for batch in self._batches(search, self._wanted(search)))
        from pgnlake.queries.output.position_lists import position_lines

        places = self._take(self._chooser.places(search, self._left))
        self.written += len(places)
        return position_lines(search.snapshot, places, self._options.format)

    def _write_sheet(self, searches: Iterable[Search], file: BinaryIO) -> None:
        from pgnlake.queries.output.position_lists import diagram_rows
        from pgnlake.queries.output.sheet_defaults import sheet_title, solution_plies

        from ._output.sheet import MAX_DIAGRAMS, sheet

        options = self._options
        plies = solution_plies(self._plan, options)
        self._left = MAX_DIAGRAMS + 1 if self._left is None else min(self._left, MAX_DIAGRAMS + 1)
        rows: list[dict[str, Any]] = []
        for search in searches:
            places = self._take(self._chooser.places(search, self._left))
            if len(rows) + len(places) > MAX_DIAGRAMS:
                raise UsageError(f"a sheet has at most {MAX_DIAGRAMS:,} diagrams; narrow the search, or give a limit")
            rows += diagram_rows(search.snapshot, places, plies or 1, options.notation).to_pylist()
        title = sheet_title(self._plan) if options.title is None else options.title
        file.write(sheet(rows, title, with_solutions=plies > 0).encode(errors="replace"))
        self.written, unsolved = len(rows), sum(not row["moves"] for row in rows)
        self._unsolved = unsolved if plies or (unsolved == len(rows) and options.plies is None) else 0

    def _write_split(self, searches: Iterable[Search], folder: SplitFolder) -> None:
        texts = 0  # a match is one
        for search in searches:
            wanted = self._wanted(search)
            by_value = None if self._options.split_by is None else self._files_by_value(search, wanted, folder)
            for batch in self._batches(search, wanted):
                numbers = texts + starts_text(batch).cumsum()
                texts = int(numbers[-1])
                files = (numbers - 1) // (self._options.split_every or 1) if by_value is None else by_value[batch.rows]
                _write_to_files(batch, files, folder)

    def _files_by_value(self, search: Search, wanted: Wanted, folder: SplitFolder) -> Numbers:
        """Return the number of each wanted game's file."""
        from pgnlake.queries.output.split_keys import split_keys

        assert self._options.split_by is not None
        game_ids = distinct(wanted.game_ids)
        batches = split_keys(search.snapshot, self._options.split_by, game_ids)
        files = np.concatenate([np.array([*map(folder.number_of, values)], np.int64)[rows] for values, rows in batches])
        return files[game_ids.searchsorted(wanted.game_ids)]

    def _wanted(self, search: Search) -> Wanted:
        options, plan = self._options, search.plan
        if options.from_match or options.unique:
            limit = self._left if options.from_match or not plan.finds_every else None
            places = self._chooser.places(search, limit)
            marks = search.hits_of_games() if options.mark else NO_HITS
            if options.from_match:
                return Wanted(ids_of(self._take(places)), places, marks)
            return Wanted(self._take(games_in(places)[: self._left]), marks=marks)
        if not options.mark:
            return Wanted(self._take(search.ordered_ids(self._left)))
        hits = search.hits_of_games(self._left)
        return Wanted(self._take(games_in(hits)), marks=hits)

    def _batches(self, search: Search, wanted: Wanted) -> Iterator[PgnBatch]:
        for batch in ordered_batches(search.snapshot, wanted, self._options):
            self.written += len(batch.ends)
            yield batch

    def _take(self, rows: Any) -> Any:
        """Count these against the limit, and return them."""
        if self._left is not None:
            self._left -= len(rows)
        return rows


def _write_to_files(batch: PgnBatch, files: Numbers, folder: SplitFolder) -> None:
    order = files.argsort(kind="stable")
    offsets, text = arrow.text_parts(texts_of(batch).take(arrow.number_array(order)))
    numbers, firsts = np.unique(files[order], return_index=True)
    for number, (start, end) in zip(numbers.tolist(), pairwise([*offsets[firsts].tolist(), offsets[-1]]), strict=True):
        if start < end:
            folder.write(number, text[start:end])
