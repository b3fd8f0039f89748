"""A database's latest commit, with the connection and the index that show it."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pgnlake.store.errors import DatabaseError
from pgnlake.store.manifest import MANIFEST_NAME, read_manifest, require_queryable_path
from pgnlake.store.retirement import FolderLock, lingering, sweep

if TYPE_CHECKING:
    import duckdb

    from .openings import Openings
    from .players import Roster
    from .search import Search


class Snapshot:
    """One commit. What is worked out from it is kept for as long as it is the latest."""

    def __init__(self, folder: Path, engine: _Engine) -> None:
        # Stamped first: a commit that lands before the read is then merely read twice.
        self.stamp = _stamp(folder)
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.retired = lingering(folder, self.manifest.retired)
        self._engine = engine
        self._roster: Roster | None = None

    @cached_property
    def search(self) -> Search:
        from .search import Search

        return Search(self.folder, self.manifest)

    @cached_property
    def openings(self) -> Openings:
        from .openings import Openings

        return Openings(self.folder / self.manifest.openings[0].path if self.manifest.openings else None)

    def roster(self) -> Roster:
        from .players import Roster

        with self.connection() as connection:
            self._roster = self._roster or Roster(connection)
            return self._roster

    @contextmanager
    def connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Holds the connection against other threads."""
        with self._engine.turn:
            yield self._engine.showing(self)


class _Engine:
    """DuckDB, started when it is first needed."""

    def __init__(self) -> None:
        self.turn = threading.RLock()
        self._connection: duckdb.DuckDBPyConnection | None = None
        self._shown: Snapshot | None = None

    def showing(self, snapshot: Snapshot) -> duckdb.DuckDBPyConnection:
        from . import views
        from .selection import Selection

        if self._connection is None:
            self._connection = views.connect()
            # DuckDB keeps these functions, so with a strong reference nothing would ever be collected.
            engine = weakref.proxy(self)
            views.add_search(
                self._connection,
                lambda fen, variant: engine._shown.search.arrivals(
                    Selection(fen=fen, variant=variant or None).position
                ),
                lambda packed_moves: engine._shown.openings.of_games(packed_moves),
            )
        if self._shown is not snapshot:
            views.show_files(self._connection, snapshot.manifest, lambda file: snapshot.folder / file.path)
            self._shown = snapshot
        return self._connection

    def close(self) -> None:
        with self.turn:
            if self._connection is not None:
                self._connection.close()
            self._connection = self._shown = None


class Reader:
    def __init__(self, folder: Path) -> None:
        require_queryable_path(folder)
        self.folder = folder.resolve()
        self._engine = _Engine()
        try:
            self._latest: Snapshot | None = Snapshot(self.folder, self._engine)
        except DatabaseError:
            read_manifest(folder)  # so that the error names the folder as the user did
            raise

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """No file of it is deleted until the block ends."""
        lock = FolderLock(self.folder)
        try:
            yield self._refreshed()
        finally:
            lock.close()
            with suppress(DatabaseError):
                latest = self._refreshed()
                if latest.retired and sweep(self.folder, latest.retired):
                    latest.retired = []

    def close(self) -> None:
        self._engine.close()
        self._latest = None

    def _refreshed(self) -> Snapshot:
        latest = self._latest
        if latest is None:
            raise DatabaseError(f"{self.folder} has been closed")
        if latest.stamp != _stamp(self.folder):
            latest = self._latest = Snapshot(self.folder, self._engine)
        return latest


def _stamp(folder: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = os.stat(f"{folder}/{MANIFEST_NAME}")  # noqa: PTH116 (a Path would cost as much as a search)
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None
