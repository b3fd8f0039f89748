"""A database's latest commit, with the connection and the index that show it."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pgnlake.store.errors import DatabaseError
from pgnlake.store.manifest import MANIFEST_NAME, Manifest, read_manifest, require_queryable_path

if TYPE_CHECKING:
    import duckdb

    from .search import PositionSearch


class _Commit:
    def __init__(self, folder: Path) -> None:
        # Stamped first: a commit that lands before the read is then merely read twice.
        self.stamp = _stamp(folder)
        self.folder = folder
        self.manifest = read_manifest(folder)
        self._search: PositionSearch | None = None

    def search(self) -> PositionSearch:
        if self._search is None:
            from .search import PositionSearch

            self._search = PositionSearch(self.folder, self.manifest)
        return self._search


class Reader:
    """Needs no lock on the folder, since a commit's files never change and are never removed."""

    def __init__(self, folder: Path) -> None:
        read_manifest(folder)  # so that an error names the folder as the user did
        require_queryable_path(folder)
        self.folder = folder.resolve()
        self._commit: _Commit | None = _Commit(self.folder)
        self._connection: duckdb.DuckDBPyConnection | None = None
        self._shown: list[_Commit] = []  # the one commit that the connection's views show
        self._turn = threading.RLock()

    def manifest(self) -> Manifest:
        return self._latest().manifest

    def search(self) -> PositionSearch:
        return self._latest().search()

    @contextmanager
    def connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Holds the connection against other threads."""
        from . import views

        with self._turn:
            commit = self._latest()
            shown = self._shown
            if self._connection is None:
                self._connection = views.connect()
                # DuckDB keeps this function, so a reference to `self` would never be collected.
                views.add_position_search(self._connection, lambda fen: shown[0].search().arrivals(fen))
            if shown != [commit]:
                views.show_files(self._connection, self.folder, commit.manifest)
                shown[:] = [commit]
            yield self._connection

    def close(self) -> None:
        with self._turn:
            if self._connection is not None:
                self._connection.close()
            self._connection = self._commit = None
            self._shown = []

    def _latest(self) -> _Commit:
        commit = self._commit
        if commit is None:
            raise DatabaseError(f"{self.folder} has been closed")
        if commit.stamp != _stamp(self.folder):
            commit = self._commit = _Commit(self.folder)
        return commit


def _stamp(folder: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = (folder / MANIFEST_NAME).stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None
