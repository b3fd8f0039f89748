"""A database's latest commit, and the DuckDB connection that shows it.

Opening a database loads neither pyarrow nor DuckDB, so each part of a snapshot is imported when it is first used.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec.structs import replace

from pgnlake.store.commit.held_folders import HeldFolder, hold_folder
from pgnlake.store.commit.read_lock import ReadLock
from pgnlake.store.commit.retirement import delete_retired, retired_folders, still_on_disk
from pgnlake.store.errors import DatabaseError
from pgnlake.store.forks import after_fork, cached_property
from pgnlake.store.manifest import (
    MANIFEST_NAME,
    Manifest,
    Segment,
    Segments,
    StoredFile,
    empty_manifest,
    read_manifest,
    require_queryable_path,
)

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from pgnlake.queries.players.lookup import Choice
    from pgnlake.queries.players.people import People

    from .openings import Openings
    from .partitions import Partitions

# A writer waits this long for a query to end, and then deletes the retired files itself. So a shorter query need not.
_BRIEF_SECONDS = 0.001
FEW_SEGMENTS = 64
"""DuckDB looks through the footers of so many in less time than it takes to start."""
_MAX_CACHED_SEGMENTS = 1000  # DuckDB keeps a footer in up to half a megabyte

Stamp: TypeAlias = tuple[int, ...] | None


class Snapshot:
    """One commit. What is worked out from it is kept for as long as it is the latest."""

    def __init__(self, folder: Path, stamp: Stamp, manifest: Manifest, engine: _Engine) -> None:
        self.folder = folder
        self.stamp = stamp
        self.manifest = manifest
        self.number = int.from_bytes(os.urandom(7))  # so that SQL cannot guess another database's
        self.retired = still_on_disk(folder, self.manifest.retired)
        self.has_retired_files = bool(self.retired or retired_folders(folder))
        self.held_folders: set[HeldFolder] = set()
        """Every folder that a query of this commit may be reading through, kept open for as long as it lives."""
        self._engine = engine

    @cached_property
    def partitions(self) -> Partitions:
        from .partitions import Partitions

        return Partitions(self.folder, self.manifest)

    @cached_property
    def openings(self) -> Openings:
        from .openings import Openings

        return Openings(self.folder / self.manifest.openings[0].path if self.manifest.openings else None)

    @cached_property
    def people(self) -> People:
        from pgnlake.queries.players.people import People
        from pgnlake.queries.players.spellings import SpellingTable

        from .views import stored_games

        # On a connection of its own, since a SQL function may ask for the people while a query runs.
        names = _file_names(self.manifest).get("games", [])
        held = hold_folder(self.folder, "games", set(names))
        with stored_games([f"{held.path if held else self.folder / 'games'}/{name}" for name in names]) as connection:
            return People(SpellingTable(connection), self.manifest.rulings)

    def player(self, text: str | int) -> Choice:
        """Return the person that a name or FIDE id means. Raises QueryError unless there is just one."""
        return self._choose(str(text))

    @cached_property
    def _choose(self) -> Callable[[str], Choice]:
        from pgnlake.queries.players.lookup import choose

        return lru_cache(partial(choose, self.people))

    @contextmanager
    def connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Lend the connection, with its views on this commit. Other threads wait for it until the block ends."""
        with self._engine.lock:
            yield self._engine.connection_for(self)

    def fetch(self, query: str, parameters: object = None) -> pa.Table:
        from .results import fetch

        with self.connection() as connection:
            return fetch(connection, query, parameters)

    def fetch_stored(self, query: str, parameters: object = None) -> pa.Table:
        """Run a query that reads only the schema `_stored`, without waiting for the other views to be made."""
        from .results import fetch

        with self._engine.lock:
            return fetch(self._engine.stored_connection_for(self), query, parameters)

    @property
    def has_many_segments(self) -> bool:
        """Whether a query of a few games is worth running on `only` their segments."""
        return len(self.manifest.segments) > FEW_SEGMENTS

    @contextmanager
    def only(self, segments: Iterable[Segment]) -> Iterator[Snapshot]:
        """Lend this commit as if it had no other segments. It has its own DuckDB, so no other query is affected."""
        with closing(_Engine()) as engine:
            yield Snapshot(self.folder, self.stamp, replace(self.manifest, segments=Segments(segments)), engine)

    @contextmanager
    def own_connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Lend a new DuckDB with its views on this commit, which the caller may change as it likes."""
        with closing(_Engine()) as engine:
            yield engine.connection_for(self)

    @property
    def old_index_note(self) -> str | None:
        """What to tell a user whose searches are slow because the index has yet to be rebuilt."""
        if not self.manifest.format_1_runs:
            return None
        import shlex

        return (
            "The index is in an older format, so searches replay the games. To make them fast, run this once, where "
            f"the database can be written: pgnlake optimize {shlex.quote(str(self.folder))}"
        )

    def index_error(self) -> DatabaseError:
        return DatabaseError(f"{self.folder} has an index that does not agree with its games; run pgnlake verify")


class _Engine:
    """DuckDB, started when it is first needed. Its views show one commit, and streams may still run on others."""

    def __init__(self) -> None:
        self._reset()
        after_fork(self, _Engine._reset)

    def _reset(self) -> None:
        self.lock = threading.RLock()
        self._connection: duckdb.DuckDBPyConnection | None = None
        self._has_views = False
        self._shown: Snapshot | None = None
        self._folders: dict[str, HeldFolder] = {}

    def connection_for(self, snapshot: Snapshot) -> duckdb.DuckDBPyConnection:
        connection = self.stored_connection_for(snapshot)
        if not self._has_views:
            from . import view_sql, views

            with views.query_errors():
                connection.execute(view_sql.game_views(views.OWN_DB) + view_sql.database_views(views.OWN_DB))
            self._has_views = True
        return connection

    def stored_connection_for(self, snapshot: Snapshot) -> duckdb.DuckDBPyConnection:
        if self._connection is None:
            from pgnlake.store.duck import connect_with_extension

            self._connection, self._has_views = connect_with_extension(), False
        # A folder that has been swapped out may have been deleted since the last query.
        is_in_place = all(held.is_at(f"{snapshot.folder}/{table}") for table, held in self._folders.items())
        if self._shown is not snapshot or not is_in_place:
            self._show(self._connection, snapshot)
        return self._connection

    def close(self) -> None:
        with self.lock:
            if self._connection is not None:
                self._connection.close()
            self._connection = self._shown = None
            self._folders = {}

    def _show(self, connection: duckdb.DuckDBPyConnection, snapshot: Snapshot) -> None:
        from pgnlake.store.schemas import TABLES

        from . import views
        from .players.functions import people_by_function

        self._shown = None  # in case this fails half way
        caches_footers = len(snapshot.manifest.segments) <= _MAX_CACHED_SEGMENTS
        connection.execute(f"SET GLOBAL parquet_metadata_cache = {caches_footers}")
        names = _file_names(snapshot.manifest)
        self._folders = {
            table: held for table in names if (held := hold_folder(snapshot.folder, table, set(names[table])))
        }
        snapshot.held_folders.update(self._folders.values())
        # A segment's files have one name in every table, and a descriptor's number may pass to another table. The
        # dots keep their paths apart, or DuckDB could take the footer that it has kept of one for the other's.
        places = {
            table: self._folders[table].path + "/." * dots if table in self._folders else f"{snapshot.folder}/{table}"
            for dots, table in enumerate(TABLES)
        }

        def locate(file: StoredFile) -> str:
            table, _, name = file.path.partition("/")
            return f"{places[table]}/{name}" if table in places else f"{snapshot.folder}/{file.path}"

        views.show_files(connection, snapshot.manifest, locate)
        with views.query_errors():
            connection.execute(people_by_function(connection, views.OWN_DB, snapshot))
        self._shown = snapshot


def _file_names(manifest: Manifest) -> dict[str, list[str]]:
    """Return the names of the segments' files, by the table whose folder they are in."""
    names: dict[str, list[str]] = {}
    for segment in manifest.segments:
        for file in segment.files:
            table, _, name = file.path.partition("/")
            names.setdefault(table, []).append(name)
    return names


def passing_snapshots(folder: Path, segments: Iterable[Segment]) -> Generator[Snapshot, None, None]:
    """Yield a snapshot with no games, and then one of each of these segments, which are in no commit."""
    with closing(_Engine()) as engine:
        yield Snapshot(folder, None, empty_manifest(), engine)
        for number, segment in enumerate(segments, 1):
            yield Snapshot(folder, None, replace(empty_manifest(), compact=True, segments=Segments([segment])), engine)
            if number % FEW_SEGMENTS == 0:
                engine.close()  # DuckDB would keep every file's footer


class DatabaseReader:
    """An open database, which gives a snapshot of whatever commit is the latest."""

    def __init__(self, folder: Path) -> None:
        require_queryable_path(folder)
        self.folder = folder.resolve()
        self._engine = _Engine()
        try:
            self._latest: Snapshot | None = self._read_latest()
        except DatabaseError:
            read_manifest(folder)  # so that the error names the folder as the user did
            raise

    def __reduce__(self) -> tuple[type[DatabaseReader], tuple[Path]]:
        return DatabaseReader, (self._refresh().folder,)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """Lend the latest commit. None of its files is deleted until the block ends."""
        lock, began = ReadLock(self.folder), time.monotonic()
        try:
            snapshot = self._refresh()  # named, to keep it alive for a stream
            yield snapshot
        finally:
            lock.close()
            latest = self._latest
            if latest and (latest.has_retired_files or time.monotonic() - began > _BRIEF_SECONDS):
                self._delete_retired()

    def close(self) -> None:
        self._engine.close()
        self._latest = None

    def _delete_retired(self) -> None:
        with suppress(DatabaseError):
            latest = self._refresh()
            if latest.has_retired_files and delete_retired(self.folder, latest.retired):
                latest.has_retired_files = False

    def _refresh(self) -> Snapshot:
        latest = self._latest
        if latest is None:
            raise DatabaseError(f"{self.folder} has been closed")
        if latest.stamp != _stamp(self.folder):
            latest = self._latest = self._read_latest()
        return latest

    def _read_latest(self) -> Snapshot:
        stamp = _stamp(self.folder)  # first, so that a commit that lands between the two is read twice, and not missed
        return Snapshot(self.folder, stamp, read_manifest(self.folder), self._engine)


def _stamp(folder: Path) -> Stamp:
    """Return a value that changes with each commit, without reading the manifest.

    A writer gives each manifest a later mtime than the last. The ctime tells one that was put back from a copy.
    """
    try:
        # Opened, since NFS may answer a mere stat from its cache for a minute.
        descriptor = os.open(f"{folder}/{MANIFEST_NAME}", os.O_RDONLY)
        try:
            status = os.fstat(descriptor)
        finally:
            os.close(descriptor)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
