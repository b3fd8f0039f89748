"""An open database. DuckDB and pyarrow are imported when first needed, to keep start-up short."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Self, Unpack

from pgnlake.ingest.report import Problem
from pgnlake.queries.players.player import Player
from pgnlake.queries.search.notes import send_note
from pgnlake.queries.search.selection import Selection
from pgnlake.store.errors import UsageError

from ._arguments import Destination, Parameters, PathName, check_limit, known_notation, local_path
from ._game import Game, fetch_game
from ._sql import needs_own_connection, own_connection, query_to_run, warn_of_old_index
from ._tensors import BATCH_SIZE, Tensors, open_tensors

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from pgnlake.ingest.sources.inputs import ArrowTable
    from pgnlake.queries.search.pipeline import Search
    from pgnlake.queries.search.plan import Plan
    from pgnlake.queries.search.replay.presets import Preset
    from pgnlake.queries.snapshot import Snapshot

BOOK_PLIES = 30
PORT = 8064


@dataclass(frozen=True)
class Info:
    format_version: int
    layout: str
    """`default` or `compact`."""
    games: int
    plies: int
    indexed_games: int
    errors: int
    warnings: int
    sources: int
    segments: int
    bytes: int


def recipes() -> dict[str, str]:
    """Return the SQL of each ready-made query, by name. Its first line says what it answers."""
    from pgnlake.queries.cookbook import recipe_texts

    return recipe_texts()


def presets() -> dict[str, Preset]:
    """Return the structures and endings that a search's `preset` can name."""
    from pgnlake.queries.search.replay.presets import load_presets

    return dict(load_presets())


class Database:
    """Each call sees one whole commit, the latest. Threads may share it, and take turns where SQL is run."""

    def __init__(self, db: PathName) -> None:
        from pgnlake.queries.snapshot import DatabaseReader

        self._reader = DatabaseReader(local_path(db))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"pgnlake.open({str(self._place)!r})"

    def _repr_html_(self) -> str:
        from html import escape

        items = asdict(self.info()).items()
        rows = (f"<tr><th>{name}</th><td>{value:{',' * isinstance(value, int)}}</td></tr>" for name, value in items)
        return f"<table><caption>{escape(repr(self))}</caption>{''.join(rows)}</table>"

    def close(self) -> None:
        self._reader.close()

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """DuckDB, in memory, with the views and functions. Tables made in it are gone on closing.

        It shows the commit that was the latest when it was last asked for, so ask again after anything that writes.
        """
        with self._snapshot() as snapshot, snapshot.connection() as connection:
            return connection

    def sql(
        self,
        query: str | None = None,
        parameters: Parameters = None,
        *,
        recipe: str | None = None,
        **selection: Unpack[Selection],
    ) -> pa.Table:
        """Run a query or a named recipe, with `parameters` for its ? or $name marks. Raises QueryError.

        With a selection, every view has only the games that `find` would give, and the query has a DuckDB of its own.
        """
        from pgnlake.queries.results import fetch

        with self._snapshot() as snapshot:
            to_run = query_to_run(snapshot, query, parameters, recipe, selection)
            is_own = needs_own_connection(selection)
            with own_connection(snapshot, selection) if is_own else snapshot.connection() as connection:
                return fetch(connection, *to_run)

    def stream(
        self,
        query: str | None = None,
        parameters: Parameters = None,
        *,
        recipe: str | None = None,
        **selection: Unpack[Selection],
    ) -> pa.RecordBatchReader:
        """Run a query as `sql` does, and return a reader of its rows, a batch at a time.

        It runs beside other queries, so it does not see temporary tables. It can be read to its end even after the
        database is closed.
        """
        from pgnlake.queries.results import stream

        with ExitStack() as held:
            snapshot = held.enter_context(self._snapshot())
            to_run = query_to_run(snapshot, query, parameters, recipe, selection)
            if needs_own_connection(selection):
                return stream(held.enter_context(own_connection(snapshot, selection)), *to_run, held)
            with snapshot.connection() as connection:
                return stream(connection, *to_run, held)

    def find(self, fen: str | None = None, /, *, limit: int | None = None, **selection: Unpack[Selection]) -> pa.Table:
        """Return the games that meet all that is given, by default in order of id. `Selection` has the keywords.

        A game comes once, unless `every` is set. `ply` is where it first matches the last pattern or the material, else
        the position, and `fen` is the position there. `variations` adds the column `variation`, and `similar` adds
        `distance`.
        """
        from pgnlake.queries.search.game_list import list_games

        check_limit(limit)
        with self._snapshot() as snapshot:
            return list_games(_search(snapshot, selection, fen), limit)

    def count(self, fen: str | None = None, /, *, limit: int | None = None, **selection: Unpack[Selection]) -> int:
        """Return how many rows `find` would give."""
        check_limit(limit)
        with self._snapshot() as snapshot:
            count = _search(snapshot, selection, fen).count()
        return count if limit is None else min(count, limit)

    def explore(
        self,
        fen: str | None = None,
        /,
        *,
        limit: int | None = None,
        history: bool = False,
        **selection: Unpack[Selection],
    ) -> pa.Table:
        """Return a row for each move played from a position, by default the start, in the games that `find` would give.

        The most played comes first. The schema's metadata has the position's own `fen`, `eco` and `opening`.
        With `history`, there is a row for each year and move instead, with its `share` of that year's games.
        """
        from pgnlake.queries.search.explore import list_history, list_moves

        check_limit(limit)
        if selection.get("order_by") is not None:
            raise UsageError("explore lists moves, the most played first, so it takes no order_by")
        if fen is None and selection.get("fen") is None and selection.get("moves") is None:
            selection["moves"] = ""
        with self._snapshot() as snapshot:
            return (list_history if history else list_moves)(_search(snapshot, selection, fen)).slice(0, limit)

    def novelties(self, *, limit: int | None = None, **selection: Unpack[Selection]) -> pa.Table:
        """Return each game's first move to a position that no game of an earlier date reached, and the usual move.

        The selection chooses the games that are listed. The earlier ones are always those of the whole database.
        """
        from pgnlake.queries.preparation.novelties import list_novelties

        check_limit(limit)
        with self._snapshot() as snapshot:
            return list_novelties(_search(snapshot, selection), limit)

    def repertoire(
        self,
        file: PathName,
        *,
        summary: bool = False,
        left_by: str | None = None,
        ends: bool = False,
        limit: int | None = None,
        **selection: Unpack[Selection],
    ) -> pa.Table:
        """Return for each game the move by which it last left the positions of a PGN file, and the file's own moves.

        With `summary`, there is a row for each position that is left instead, the most frequent first. `left_by` takes
        only the games that "white" or "black" left. With `ends`, a move counts also where the file has run out.
        Raises SourceError if the file has an error.
        """
        from pgnlake.ingest.move_lines import read_move_lines
        from pgnlake.ingest.sources.inputs import find_inputs
        from pgnlake.queries.preparation.repertoire import Repertoire, list_exits, summarize_exits

        check_limit(limit)
        if left_by not in (None, "white", "black"):
            raise UsageError(f"left_by must be white or black; it is {left_by!r}")
        warnings: list[Problem] = []
        repertoire = Repertoire(*read_move_lines(find_inputs([file]), warnings.append), counts_ends=ends)
        if warnings:  # a bracket in the wrong place moves whole lines
            others = f"; pgnlake check lists all {len(warnings):,} warnings" * (len(warnings) > 1)
            send_note(selection.get("on_note"), f"{warnings[0]}{others}")
        with self._snapshot() as snapshot:
            search = _search(snapshot, selection)
            return (summarize_exits if summary else list_exits)(search, repertoire, left_by, limit)

    def export(
        self,
        output: Destination,
        *,
        limit: int | None = None,
        format: str | None = None,
        notation: str = "san",
        no_comments: bool = False,
        no_variations: bool = False,
        no_nags: bool = False,
        plies: int | None = None,
        from_match: bool = False,
        mark: bool = False,
        unique: bool = False,
        split_every: int | None = None,
        split_by: str | None = None,
        before: int | None = None,
        title: str | None = None,
        **selection: Unpack[Selection],
    ) -> int:
        """Write the games that `find` would give as UTF-8 PGN, or their positions, and return how many there were.

        `plies` ends each game after so many, and `from_match` starts it where it matches. With `mark`, the comment
        {match} stands there. `split_every` so many games, or `split_by` a SQL value, fills the folder `output`.

        The `format`, by default the file's suffix, may be "epd", "fen", or "html" for a sheet of diagrams. Those have
        the position of each match or, with nothing to match, the one after `plies`. `unique` takes each such position
        once, and `before` goes back so many plies from a match. A sheet of matches has solutions of `plies`, and the
        search names a sheet that has no `title`.

        A file whose name ends in .zst, .gz, .bz2, .xz or .zip is compressed. It appears only once it is whole.
        Raises OutputError for a file of the database or a source of it, and UsageError for a suffix such as .csv.
        """
        from pgnlake.queries.output.export_options import EXPORT_FORMATS, ExportOptions
        from pgnlake.queries.output.places import options_for
        from pgnlake.queries.search.plan import Plan

        from ._export import Export
        from ._output.target import Target

        for name, number in (("limit", limit), ("plies", plies), ("split_every", split_every), ("before", before)):
            check_limit(number, name)
        limit, plies, split_every = (None if each is None else int(each) for each in (limit, plies, split_every))
        target = Target(output, self._place, selection)
        is_split = split_every is not None or split_by is not None
        options = ExportOptions(
            format=(format or "pgn") if is_split else target.format_among(EXPORT_FORMATS, format),
            notation=known_notation(notation),
            no_comments=no_comments,
            no_variations=no_variations,
            no_nags=no_nags,
            plies=plies,
            from_match=from_match,
            mark=mark,
            unique=unique,
            split_every=split_every,
            split_by=split_by,
            before=None if before is None else int(before),
            title=title,
        )
        plan = Plan(selection)
        export = Export(plan, options_for(plan, options), limit)
        destination = target.as_folder() if is_split else target.as_file()
        with self._searches(plan, split_by) as searches, destination as opened:
            export.write(searches, opened)
        for note in export.notes():
            send_note(selection.get("on_note"), note)
        return export.written

    def book(
        self,
        output: Destination,
        *,
        limit: int | None = None,
        plies: int = BOOK_PLIES,
        min_games: int = 1,
        **selection: Unpack[Selection],
    ) -> int:
        """Write a Polyglot book of the games that `find` would give, and return how many entries it has.

        It has each move that was played within the first `plies` of at least `min_games` games. `output` is as for
        `export`.
        """
        from pgnlake.queries.output.book import write_book
        from pgnlake.queries.search.plan import Plan
        from pgnlake.queries.search.replay.probes import ORTHODOX

        from ._output.target import Target

        for name, number in (("limit", limit), ("plies", plies), ("min_games", min_games)):
            check_limit(number, name)
        if Plan(selection).position.variant not in ORTHODOX:
            raise UsageError("a Polyglot book can hold only standard chess and Chess960")
        target = Target(output, self._place, selection)
        target.format_among(["book"])
        with self._snapshot() as snapshot:
            search = _search(snapshot, selection)
            game_ids = search.game_ids_unless_all if limit is None else search.game_ids(limit)
            with target.as_file() as file:
                return write_book(file, search, game_ids, plies, min_games)

    def tensors(
        self,
        *,
        batch_size: int = BATCH_SIZE,
        shuffle: int | None = None,
        shard: tuple[int, int] | None = None,
        unique: bool = False,
        legal: bool = True,
        drop_last: bool = False,
        limit: int | None = None,
        **selection: Unpack[Selection],
    ) -> Tensors:
        """Return an iterator of dictionaries of numpy arrays, for the games that `find` would give.

        A row is a main-line position and the `move` played from it, as an index into `pgnlake.MOVES`. `game_id` and
        `ply` are those of the view `moves`. With `every`, only the positions that match are given.

        `shuffle` is a seed. `shard=(i, n)` gives the i-th of n disjoint parts, from 0. `unique` gives each position
        once. `legal=False` leaves out the mask of legal moves. `drop_last` gives only full batches and, without
        `unique`, as many in each shard. Without `unique`, `len` of the result is the number of batches.
        """
        return open_tensors(self, selection, batch_size, shuffle, shard, unique, legal, drop_last, limit)

    def player(self, name: str | int) -> Player:
        """Return whom a search would take this name or FIDE id for. Raises QueryError if it fits nobody, or several."""
        with self._snapshot() as snapshot:
            return snapshot.player(name).to_player()

    def players(self, text: str | int | None = None, *, limit: int | None = None) -> pa.Table:
        """Return the rows of the view `players` that come near `text`, the nearest first; or all, by their games."""
        from pgnlake.queries.players.lookup import people_table

        check_limit(limit)
        if text is None:
            return self.sql("FROM players ORDER BY games DESC, name, fide_id LIMIT ?", [limit])
        with self._snapshot() as snapshot:
            return people_table(snapshot.people, str(text), limit)

    def duplicates(self) -> pa.Table:
        """Return each game that repeats another, with the best copy as `duplicate_of`."""
        from pgnlake.queries.duplicates.finder import list_duplicates

        with self._snapshot() as snapshot:
            return list_duplicates(snapshot)

    def show(self, game_id: int, ply: int | None = None) -> Game:
        """Return a game with its board at `ply`, by default the last. It prints as text, and draws in a notebook."""
        check_limit(ply, "ply")
        with self._snapshot() as snapshot:
            return fetch_game(snapshot, game_id, ply)

    def serve(
        self,
        *,
        host: str = "127.0.0.1",
        port: int = PORT,
        allow_origin: str | Iterable[str] | None = None,
        on_ready: Callable[[str], object] = print,
    ) -> None:
        """Serve the explorer, and Lichess's opening explorer API, until interrupted. Needs the extra `web`.

        `allow_origin` names the sites, such as "https://example.org", whose pages may call that API. `on_ready` is
        given the server's address.
        """
        try:
            from pgnlake.web.server import listen
        except ImportError as error:
            raise UsageError(f'the explorer needs {error.name}: pip install "pgnlake[web]"') from None
        with self._snapshot() as snapshot:
            warn_of_old_index(snapshot)
        listen(self, host, port, [allow_origin] if isinstance(allow_origin, str) else allow_origin or [], on_ready)

    def info(self) -> Info:
        """Return what the database holds, from its manifest alone."""
        with self._snapshot() as snapshot:
            manifest = snapshot.manifest
        counts = manifest.counts()
        return Info(
            format_version=manifest.version,
            layout="compact" if manifest.compact else "default",
            games=counts.games,
            plies=counts.plies,
            indexed_games=counts.indexed_games,
            errors=counts.errors,
            warnings=counts.warnings,
            sources=len(manifest.sources),
            segments=len(manifest.segments),
            bytes=counts.bytes,
        )

    def sources(self) -> pa.Table:
        """Return each source, the oldest first, with how many games it holds and their first and last dates."""
        from ._source_list import list_sources

        with self._snapshot() as snapshot:
            return list_sources(snapshot)

    def _snapshot(self) -> AbstractContextManager[Snapshot]:
        return self._reader.snapshot()

    @property
    def _place(self) -> PathName | ArrowTable:
        """Where the games are, which no output may overwrite."""
        return self._reader.folder

    @contextmanager
    def _searches(self, plan: Plan, split_by: str | None) -> Iterator[Iterable[Search]]:
        """Lend searches that together have the plan's games, for an export that is split by this SQL, if any."""
        with self._snapshot() as snapshot:
            yield [_search(snapshot, plan.selection)]


def _search(snapshot: Snapshot, selection: Selection, fen: str | None = None) -> Search:
    """Check the selection, and send its notes."""
    from pgnlake.queries.search.pipeline import Search
    from pgnlake.queries.search.plan import Plan

    if fen is not None:
        if "fen" in selection:
            raise TypeError("got multiple values for argument 'fen'")
        selection["fen"] = fen
    search = Search(snapshot, Plan(selection))
    search.send_notes()
    return search
