"""The public functions that take PGN. Each imports what it needs when called, to keep start-up short."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pgnlake.ingest.progress import Advance, progress_bar
from pgnlake.ingest.report import IncompleteImportError, Problem, Report
from pgnlake.ingest.sources.inputs import Input, find_inputs
from pgnlake.store.conditions import Where, one_condition
from pgnlake.store.errors import SourceError, UsageError

from ._arguments import PathName, Sources, check_limit, known_parse_options, local_path, source_list

if TYPE_CHECKING:
    import pyarrow as pa

    from pgnlake.ingest.import_options import ImportOptions


def import_pgn(
    db: PathName,
    sources: Sources,
    *,
    compact: bool = False,
    no_index: bool = False,
    threads: int | None = None,
    where: Where = None,
    limit: int | None = None,
    strict: bool = False,
    skip_duplicates: bool = False,
    prune: bool = False,
    reread: bool = False,
    notation: str | None = None,
    encoding: str | None = None,
    scheduler: str | None = None,
    client: Any = None,
    progress: bool = False,
) -> Report:
    """Add games to the database `db`, making it if need be. What an earlier call has read is passed over.

    Of a source that has changed, new games are added, and those that have grown or been corrected are replaced
    under their ids. Games that it no longer has stay, unless `prune` removes them. `reread` reads known
    sources again, and replaces their games, to correct what an earlier version of pgnlake made of them.

    A source is a file, a folder, a glob, or "-" for standard input; plain, or zst, gz, bz2, xz or zip.
    It may be a URL: https://, http://, s3://, gs:// or hf://. It may be a table with the moves in a column
    `movetext` and a tag in each other: a Parquet file, or an Arrow, pandas or Polars table or reader.
    A bad game is kept as far as it is legal and gets a row in `problems`; with `strict` it raises
    SourceError, and nothing is added. A source that is damaged or holds no game raises
    IncompleteImportError once the undamaged games have been added.

    `compact` stores no row for each move, and the views give the same rows by replay. `no_index` leaves
    out the position index, and searches then replay every game. `threads` defaults to all cores.
    `where` is one or more SQL conditions on the columns that tags give. `limit` stops after that many games.
    `skip_duplicates` leaves out what `Database.duplicates` would list. `notation` and `encoding` say what
    is otherwise detected. A Dask `scheduler` or `client` does the work on a cluster that shares the
    sources and `db`. `progress` draws a bar if standard error is a terminal.
    """
    from msgspec.structs import replace

    from pgnlake.ingest.import_options import ImportOptions
    from pgnlake.ingest.importer import import_inputs
    from pgnlake.store.workers import cluster_client, thread_count

    check_limit(limit)
    if limit is not None and (scheduler is not None or client is not None):
        raise UsageError("a limit is for trying a source out on one machine, and does not go with a cluster")
    options = ImportOptions(
        compact=compact,
        index=not no_index,
        threads=thread_count(threads),
        where=one_condition(where),
        limit=limit,
        strict=strict,
        prune=prune,
        reread=reread,
        skip_duplicates=skip_duplicates,
        parse_options=known_parse_options(notation, encoding),
    )
    inputs = find_inputs(source_list(sources))
    with cluster_client(scheduler, client) as cluster, progress_bar(inputs, wanted=progress) as advance:
        run = import_without_duplicates if skip_duplicates else import_inputs
        report = run(local_path(db), inputs, replace(options, client=cluster), advance)
    if report.failures:
        raise IncompleteImportError(report)
    return report


def import_without_duplicates(
    folder: Path, inputs: Sequence[Input], options: ImportOptions, advance: Advance
) -> Report:
    """Import, and search the uncommitted games for duplicates while the writer's lock is still held."""
    from pgnlake.ingest.importer import importing

    with importing(folder, inputs, options, advance) as sink:
        if sink.has_new_games:
            from pgnlake.queries.duplicates.new_games import pairs_of_new_games

            pending = sink.pending
            pairs = pairs_of_new_games(pending.manifest, pending.locate, sink.first_id, options.threads)
            sink.leave_out_duplicates(pairs)
        return sink.finish()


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
    from pgnlake.ingest.checker import check_inputs

    parse_options = known_parse_options(notation, encoding)
    inputs = find_inputs(source_list(sources))
    with progress_bar(inputs, wanted=progress) as advance:
        return check_inputs(inputs, parse_options, threads, on_problem, advance)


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

    from pgnlake.ingest.parse.chunk_parser import ChunkParser, ParsedChunk, SourceEnd, read_sources
    from pgnlake.ingest.parse.tables import to_batches
    from pgnlake.ingest.sources.resume import plan_from_start
    from pgnlake.queries import views
    from pgnlake.queries.results import fetch
    from pgnlake.queries.view_sql import VIEWS
    from pgnlake.store.workers import start_workers, thread_count

    if view not in VIEWS:
        raise UsageError(f"there is no view {view!r}; the views are {', '.join(VIEWS)}")
    check_limit(limit)
    threads = thread_count(threads)
    options = known_parse_options(notation, encoding)
    inputs, parser = find_inputs(source_list(sources)), ChunkParser(True, options.notation)
    connection, query = views.connect(threads), f"FROM {view}"

    def batches() -> Iterator[pa.RecordBatch]:
        with (
            connection,
            start_workers(threads) as workers,
            closing(
                read_sources(plan_from_start(inputs, options.encoding, workers), workers, parser, limit=limit)
            ) as events,
        ):
            for event in events:
                if isinstance(event, ParsedChunk):
                    views.show_batches(connection, to_batches(event.batch, event.record.name))
                    yield from (batch for batch in fetch(connection, query).to_batches() if len(batch))
                elif isinstance(event, SourceEnd) and event.record.failure:
                    raise SourceError(f"{event.record.name}: {event.record.failure}")

    return pa.RecordBatchReader.from_batches(fetch(connection, query).schema, batches())
