"""The public functions that take PGN. Each imports what it needs when called, to keep start-up short."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ._arguments import PathName, Sources, check_limit, known_dialect, source_list
from .ingest.dialect import Dialect
from .ingest.inputs import Input, find_inputs
from .ingest.report import IncompleteImportError, Problem, Report
from .store.errors import SourceError, UsageError

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa


def import_pgn(
    db: PathName,
    sources: Sources,
    *,
    compact: bool = False,
    no_index: bool = False,
    threads: int | None = None,
    limit: int | None = None,
    strict: bool = False,
    notation: str | None = None,
    encoding: str | None = None,
    progress: bool = False,
) -> Report:
    """Add games to the database `db`, making it if need be. All are added at once, or none.

    A source is a file, a folder, a glob, or "-" for standard input; plain, or zst, gz, bz2, xz or zip.
    A bad game is kept as far as it is legal and gets a row in `problems`; with `strict` it raises
    SourceError, and nothing is added. A source that is damaged or holds no game raises
    IncompleteImportError once the sound games have been added.

    `compact` stores no row for each move, and the views give the same rows by replay. `no_index` leaves
    out the position index, and searches then replay every game. `threads` defaults to all cores.
    `limit` stops after that many games. `notation` and `encoding` say what is otherwise detected.
    `progress` draws a bar if standard error is a terminal.
    """
    from .ingest.importer import ImportOptions, import_inputs
    from .ingest.progress import progress_bar
    from .ingest.workers import thread_count

    check_limit(limit)
    options = ImportOptions(
        compact=compact,
        index=not no_index,
        threads=thread_count(threads),
        limit=limit,
        strict=strict,
        dialect=known_dialect(notation, encoding),
    )
    inputs = find_inputs(source_list(sources))
    with progress_bar(inputs, wanted=progress) as advance:
        report = import_inputs(Path(db).expanduser(), inputs, options, advance)
    if report.failures:
        raise IncompleteImportError(report)
    return report


def check(
    sources: Sources,
    *,
    threads: int | None = None,
    notation: str | None = None,
    encoding: str | None = None,
    on_problem: Callable[[Problem], object] | None = None,
    progress: bool = False,
) -> Report:
    """Replay every game and store nothing. `on_problem` is called with each problem, in input order.

    Only a source that cannot be found raises; all else is in the report.
    """
    from .ingest.checker import check_inputs
    from .ingest.progress import progress_bar
    from .ingest.workers import thread_count

    dialect = known_dialect(notation, encoding)
    inputs = find_inputs(source_list(sources))
    with progress_bar(inputs, wanted=progress) as advance:
        return check_inputs(
            inputs, dialect=dialect, threads=thread_count(threads), on_problem=on_problem, advance=advance
        )


def read(
    sources: Sources,
    view: str = "games",
    *,
    threads: int | None = None,
    limit: int | None = None,
    notation: str | None = None,
    encoding: str | None = None,
) -> pa.RecordBatchReader:
    """Stream the rows that `view` would have after an import, in bounded memory and with no database.

    A source that is damaged or holds no game raises SourceError when its end is reached.
    """
    import pyarrow as pa

    from .ingest.workers import thread_count
    from .queries import views
    from .queries.results import fetch

    if view not in views.VIEWS:
        raise UsageError(f"there is no view {view!r}; the views are {', '.join(views.VIEWS)}")
    check_limit(limit)
    count = thread_count(threads)
    dialect = known_dialect(notation, encoding)
    inputs = find_inputs(source_list(sources))
    connection = views.connect(count)
    query = f"FROM {view}"
    schema = fetch(connection, query).schema
    return pa.RecordBatchReader.from_batches(
        schema, _query_each_batch(connection, query, inputs, dialect, count, limit)
    )


def _query_each_batch(
    connection: duckdb.DuckDBPyConnection,
    query: str,
    inputs: Sequence[Input],
    dialect: Dialect,
    threads: int,
    limit: int | None,
) -> Iterator[pa.RecordBatch]:
    from .ingest.reading import Rows, read_inputs
    from .ingest.tables import to_batches
    from .ingest.workers import start_workers
    from .queries import views
    from .queries.results import fetch

    with (
        connection,
        start_workers(threads) as workers,
        closing(read_inputs(inputs, workers, keep_games=True, dialect=dialect, limit=limit)) as events,
    ):
        for event in events:
            if isinstance(event, Rows):
                views.show_batches(connection, to_batches(event))
                yield from (batch for batch in fetch(connection, query).to_batches() if len(batch))
            elif event.failure:
                raise SourceError(event.failure)
