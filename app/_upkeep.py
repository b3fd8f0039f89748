"""The public functions that look after a database. Each is as safe against a kill as an import is."""

from __future__ import annotations

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ._arguments import PathName
from .ingest.report import Change, Verification
from .store.errors import UsageError

if TYPE_CHECKING:
    from .ext.arrow import GameIds


def verify(db: PathName, *, threads: int | None = None) -> Verification:
    """Test each file's checksum and counts, and the index against the games. Damaged derived files are rebuilt."""
    from .ingest.verification import verify_database
    from .store.workers import thread_count

    return verify_database(Path(db).expanduser(), thread_count(threads))


def optimize(
    db: PathName, *, compact: bool | None = None, index: bool | None = None, threads: int | None = None
) -> Change:
    """Merge small segments, and index runs. No view's rows change.

    `compact` converts to that layout or, if false, to the default. `index` builds the index where it is missing or,
    if false, drops it.
    """
    from .ingest.optimizing import optimize_database
    from .store.workers import thread_count

    return optimize_database(Path(db).expanduser(), compact=compact, index=index, threads=thread_count(threads))


def remove(
    db: PathName, *, source: PathName | None = None, where: str | None = None, threads: int | None = None
) -> Change:
    """Remove the games of a source, those that meet a SQL condition on `games`, or those that do both.

    A source that is removed whole is forgotten, and can be imported again. No id is used again.
    """
    from .ingest.upkeep import remove_games
    from .store.workers import thread_count

    folder = Path(db).expanduser()

    def select(sources: set[str] | None) -> GameIds:
        from .queries.finding import ids_from_sources
        from .queries.reader import Reader

        with closing(Reader(folder)) as reader, reader.snapshot() as snapshot:
            return ids_from_sources(snapshot, str(where), sources)

    if source is None and where is None:
        raise UsageError("say what to remove: a source, a condition, or both")
    name = None if source is None else os.fspath(source)
    return remove_games(folder, name, None if where is None else select, thread_count(threads))


def openings(db: PathName, file: PathName) -> int:
    """Load a table of named openings for `game_openings` and `explore`, and return how many positions it names.

    It is a TSV with the columns eco, name and pgn, or an eco.pgn. It replaces any earlier table.
    """
    from .ingest.inputs import find_inputs
    from .ingest.openings import store_openings

    inputs = find_inputs([file])
    if len(inputs) > 1:
        raise UsageError("a table of openings is one file; join several into one first")
    return store_openings(Path(db).expanduser(), inputs[0])
