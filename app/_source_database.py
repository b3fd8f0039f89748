"""`open`, and the database that it makes of a PGN file or a pipe."""

from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from pgnlake.ingest.report import Report, Tally
from pgnlake.ingest.sources.inputs import ArrowTable, find_inputs, shown_name
from pgnlake.queries.search.notes import OnNote, send_note, undecided_note
from pgnlake.queries.search.selection import Selection
from pgnlake.store.conditions import one_condition
from pgnlake.store.errors import DatabaseError, SourceError, UsageError

from ._arguments import PathName, is_source, known_parse_options, source_list
from ._database import Database
from ._upkeep import optimize

if TYPE_CHECKING:
    import pyarrow as pa

    from pgnlake.queries.search.pipeline import Search
    from pgnlake.queries.search.plan import Plan
    from pgnlake.queries.snapshot import DatabaseReader, Snapshot


def open(
    db: PathName | ArrowTable, *, encoding: str | None = None, threads: int | None = None, on_note: OnNote = None
) -> Database:
    """Open a database for reading. Raises DatabaseError for a folder that is not one, or a name that is nothing.

    It may also be a source: a PGN file, a glob, a URL, a table, or "-" for standard input. That is read into a
    temporary database when it is first needed, in `encoding` and on `threads` threads. `on_note` is told of any errors
    in its games, and SourceError is raised if it is missing or damaged.
    """
    if is_source(db):
        return SourceDatabase(db, encoding, threads, on_note)
    if encoding is not None:
        raise UsageError(f"an encoding is for reading a PGN file, and {db} is a database")
    assert isinstance(db, str | os.PathLike)
    return Database(db)


class SourceDatabase(Database):
    """An export that can go through the games once does so as they are read, and stores none for long."""

    def __init__(
        self, source: PathName | ArrowTable, encoding: str | None, threads: int | None, on_note: OnNote
    ) -> None:
        import tempfile
        import threading

        from pgnlake.ingest.import_options import ImportOptions
        from pgnlake.store.workers import thread_count

        self._source, self._on_note = source, on_note
        self._inputs = find_inputs(source_list([source]))
        self._name = shown_name(os.fspath(source)) if isinstance(source, str | os.PathLike) else self._inputs[0].name
        self._options = ImportOptions(
            compact=True,
            index=False,  # it would take longer to build than a search takes without it
            merges=False,
            threads=thread_count(threads),
            parse_options=known_parse_options(None, encoding),
        )
        self._folder = Path(tempfile.mkdtemp(prefix="pgnlake-")).resolve()
        self._remove_folder = weakref.finalize(self, _remove_own, self._folder, os.getpid())
        self._lock = threading.Lock()
        self._imported: DatabaseReader | None = None
        self._has_been_read = False

    def __repr__(self) -> str:
        return f"pgnlake.open({self._name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Database, (self._reader.folder,)

    def close(self) -> None:
        if self._imported:
            self._imported.close()
        self._remove_folder()

    def novelties(self, *, limit: int | None = None, **selection: Unpack[Selection]) -> pa.Table:
        if not self.info().indexed_games:
            optimize(self._reader.folder, index=True, threads=self._options.threads)  # only this needs it
        return super().novelties(limit=limit, **selection)

    @property
    def _place(self) -> PathName | ArrowTable:
        return self._source

    @property
    def _reader(self) -> DatabaseReader:  # type: ignore[override]
        from pgnlake.ingest.importer import import_inputs
        from pgnlake.queries.snapshot import DatabaseReader

        with self._lock:
            if self._imported is None:
                self._begin_reading()
                report = import_inputs(self._folder / "db", self._inputs, self._options, lambda size, games: None)
                if report.failures:  # an answer from a part of the games would pass for a whole one
                    raise SourceError("\n".join(report.failures))
                self._tell_of(report)
                self._imported = DatabaseReader(self._folder / "db")
            return self._imported

    @contextmanager
    def _searches(self, plan: Plan, split_by: str | None) -> Iterator[Iterable[Search]]:
        import tempfile

        from msgspec.structs import replace

        from pgnlake.ingest.passing_segments import passing_segments
        from pgnlake.queries.search.one_pass import rows_that_match, tag_conditions
        from pgnlake.queries.snapshot import passing_snapshots

        if self._imported or (conditions := tag_conditions(plan, split_by)) is None:
            with super()._searches(plan, split_by) as searches:
                yield searches
            return
        self._begin_reading()
        tally, options = Tally(), replace(self._options, where=one_condition(conditions))
        with (
            tempfile.TemporaryDirectory(dir=self._folder) as folder,
            closing(passing_segments(Path(folder), self._inputs, options, rows_that_match(plan), tally)) as segments,
            closing(passing_snapshots(Path(folder), segments)) as snapshots,
            closing(_each_searched(snapshots, plan)) as searches,
        ):
            yield searches
        self._tell_of(tally.report())

    def _begin_reading(self) -> None:
        if not self._remove_folder.alive:
            raise DatabaseError(f"{self._name} has been closed")
        if self._has_been_read and not all(each.origin for each in self._inputs):
            raise UsageError(f"{self._name} has been read already, and a pipe or a table can be read only once")
        self._has_been_read = True
        if self._name == "-" and not cast(BufferedReader, sys.stdin.buffer).peek(1):
            self._inputs = []  # the filter before this one in a pipe has matched nothing

    def _tell_of(self, report: Report) -> None:
        for note in report.notes:
            send_note(self._on_note, note)
        if errors := sum(report.errors.values()):
            count = "1 error" if errors == 1 else f"{errors:,} errors"
            send_note(
                self._on_note, f"The games have {count}; a game is kept up to its error. pgnlake check lists them"
            )
        if report.warnings.get("stray_text"):
            send_note(self._on_note, "Some of the text is in no game, and was passed over. pgnlake check shows where")


def _each_searched(snapshots: Iterable[Snapshot], plan: Plan) -> Generator[Search, None, None]:
    """Yield a search of each snapshot, and then send one note for them all."""
    from pgnlake.queries.search.pipeline import Search

    undecided = 0
    try:
        for snapshot in snapshots:
            search = Search(snapshot, plan)
            undecided += search.count_undecided("period")
            yield search
    finally:
        if undecided:
            send_note(plan.selection.get("on_note"), undecided_note(undecided, plan.period))


def _remove_own(folder: Path, process: int) -> None:
    """Remove a temporary folder, unless this is a child of the process that made it."""
    import shutil

    if os.getpid() == process:
        shutil.rmtree(folder, ignore_errors=True)
