"""An open database. DuckDB and pyarrow are imported when first needed, to keep start-up short."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Self

from ._arguments import PathName, check_limit, known_notation
from .store.errors import UsageError

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa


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


def open(db: PathName) -> Database:
    """Open a database for reading. Raises DatabaseError if `db` is not one."""
    return Database(db)


class Database:
    """Each call sees the latest whole import. Threads may share one, and take turns with `sql` and `find`."""

    def __init__(self, db: PathName) -> None:
        from .queries.reader import Reader

        self._reader = Reader(Path(db).expanduser())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"pgnlake.open({str(self._reader.folder)!r})"

    def close(self) -> None:
        self._reader.close()

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """DuckDB, in memory, with the views and functions. Tables made in it are gone on closing."""
        with self._reader.connection() as connection:
            return connection

    def sql(self, query: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> pa.Table:
        """Run a query, with `parameters` for its ? or $name marks. Raises QueryError."""
        from .queries.results import fetch

        with self._reader.connection() as connection:
            return fetch(connection, query, parameters)

    def stream(
        self, query: str, parameters: Sequence[object] | Mapping[str, object] | None = None
    ) -> pa.RecordBatchReader:
        """As `sql`, a batch at a time. It runs beside other queries, so it does not see temporary tables."""
        from .queries.results import stream

        with self._reader.connection() as connection:
            return stream(connection, query, parameters)

    def find(
        self,
        fen: str | None = None,
        *,
        moves: str | None = None,
        where: str | None = None,
        limit: int | None = None,
    ) -> pa.Table:
        """The games that reach a position by any order of moves, in order of `game_id`.

        The position is `fen`, or the one after `moves`; with neither, every game is taken. `where` is a SQL
        condition on the columns of `games`. A game comes once, and `ply` is its first arrival.
        """
        from .queries.selection import find_games

        check_limit(limit)
        position = _position(fen, moves)
        arrivals = None if position is None else self._reader.search().arrivals(position, None if where else limit)
        with self._reader.connection() as connection:
            return find_games(connection, arrivals, where, limit)

    def count(
        self,
        fen: str | None = None,
        *,
        moves: str | None = None,
        where: str | None = None,
        limit: int | None = None,
    ) -> int:
        """How many rows `find` would give."""
        check_limit(limit)
        position = _position(fen, moves)
        if position is not None and not where:
            count = self._reader.search().count(position)
        else:
            from .queries.selection import count_games

            arrivals = None if position is None else self._reader.search().arrivals(position)
            with self._reader.connection() as connection:
                count = count_games(connection, arrivals, where)
        return count if limit is None else min(count, limit)

    def export(
        self,
        output: PathName | BinaryIO,
        *,
        fen: str | None = None,
        moves: str | None = None,
        where: str | None = None,
        limit: int | None = None,
        notation: str = "san",
    ) -> int:
        """Write the games that `find` would give as UTF-8 PGN, and return how many there were.

        A file whose name ends in .zst, .gz, .bz2, .xz or .zip is compressed. It appears only once it is whole.
        """
        from .queries.export import pgn_pieces
        from .queries.output_files import output_file
        from .queries.selection import select_game_ids

        check_limit(limit)
        notation = known_notation(notation)
        position = _position(fen, moves)
        arrivals = None if position is None else self._reader.search().arrivals(position)
        opened = (
            output_file(Path(output).expanduser()) if isinstance(output, str | os.PathLike) else nullcontext(output)
        )
        with self._reader.connection() as connection:
            game_ids = select_game_ids(connection, arrivals, where, limit)
            with opened as file:
                total = 0
                for games, piece in pgn_pieces(connection, self._reader.manifest(), game_ids, notation):
                    file.write(piece)
                    total += games
        return total

    def info(self) -> Info:
        """What the database holds, from its manifest alone."""
        from .store.manifest import FORMAT_VERSION, INDEX

        manifest = self._reader.manifest()
        segments = manifest.segments
        return Info(
            format_version=FORMAT_VERSION,
            layout="compact" if manifest.compact else "default",
            games=sum(segment.games for segment in segments),
            plies=sum(segment.plies for segment in segments),
            indexed_games=sum(segment.games for segment in segments if segment.paths(INDEX)),
            errors=sum(sum(segment.errors.values()) for segment in segments),
            warnings=sum(sum(segment.warnings.values()) for segment in segments),
            sources=len(manifest.sources),
            segments=len(segments),
            bytes=sum(file.size for file in manifest.files()),
        )


def _position(fen: str | None, moves: str | None) -> str | None:
    if moves is None:
        return fen
    if fen is not None:
        raise UsageError("give a position as a FEN or as moves, not both")
    from .queries.kernels import fen_after

    return fen_after(moves, None)
