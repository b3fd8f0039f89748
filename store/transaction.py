"""Changing a database all at once or not at all.

New files are written under .staging, out of sight of a glob such as games/*.parquet. A commit first
puts the next manifest there, as its journal; then moves the files in; then renames the journal over
manifest.json. Only that rename changes what pgnlake's readers see. If a writer dies before it, the
next one finds the journal and takes out the files that were already moved.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, TypeAlias

from .checksums import HashingFile
from .errors import DatabaseError
from .manifest import MANIFEST_NAME, Manifest, StoredFile, read_manifest, require_queryable_path
from .retirement import lingering, sweep

STAGING_NAME = ".staging"
LOCK_NAME = ".writer.lock"

_PATIENCE_SECONDS = 2.0

Fill: TypeAlias = Callable[[BinaryIO], None]
"""Writes a file's content."""


@dataclass(frozen=True)
class Staging:
    """Where new files wait for a commit. It is all that a worker on another machine needs."""

    folder: Path

    def write(self, path: str, fill: Fill) -> StoredFile:
        """It must be sealed before it is committed."""
        staged = self.folder / STAGING_NAME / path
        staged.parent.mkdir(exist_ok=True)
        with HashingFile(staged) as file:
            fill(file)
            return StoredFile(path, file.tell(), file.hasher.hexdigest())

    def seal(self, file: StoredFile) -> StoredFile:
        """Make it durable. Writers call this as they finish, so that a commit need not wait."""
        _sync(self.folder / STAGING_NAME / file.path)
        return file

    def locate(self, file: StoredFile) -> Path:
        """Whether it has been committed or not."""
        staged = self.folder / STAGING_NAME / file.path
        return staged if staged.exists() else self.folder / file.path


def new_stem(first_game_id: int) -> str:
    """Names sort by game, so that other engines read rows in order; and no two writers need agree on one."""
    return f"{first_game_id:012}-{os.urandom(5).hex()}"


class Transaction:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.staging = Staging(folder)
        self.base = read_manifest(folder) if (folder / MANIFEST_NAME).exists() else Manifest()
        self._staged = folder / STAGING_NAME

    def begin(self) -> None:
        self.roll_back()
        sweep(self.folder, lingering(self.folder, self.base.retired))
        self._staged.mkdir(exist_ok=True)
        if not (self.folder / MANIFEST_NAME).exists():
            self.commit(self.base)

    def commit(self, manifest: Manifest) -> None:
        replaced = [file.path for file in _added_files(manifest, self.base)]
        manifest = replace(manifest, retired=lingering(self.folder, self.base.retired) + replaced)
        journal = self._staged / MANIFEST_NAME
        journal.write_text(manifest.to_json(), encoding="utf-8")
        _sync(journal)
        _sync(self._staged)
        added = _added_files(self.base, manifest)
        tables = {self.folder / file.table for file in added}
        for table in tables:
            table.mkdir(exist_ok=True)
        for file in added:
            (self._staged / file.path).replace(self.folder / file.path)
        for table in (*tables, self.folder):
            _sync(table)
        journal.replace(self.folder / MANIFEST_NAME)
        _sync(self.folder)
        self.base = manifest
        sweep(self.folder, manifest.retired)

    def end(self) -> list[str]:
        """Notes for the user."""
        if not sweep(self.folder, lingering(self.folder, self.base.retired), _PATIENCE_SECONDS):
            return ["a query still reads the old files; until it ends, other engines see their rows as well"]
        if self.base.compact:
            with suppress(OSError):
                (self.folder / "moves").rmdir()
        return []

    def roll_back(self) -> None:
        """Remove whatever this writer, or one that died, left uncommitted."""
        # A journal that cannot be read was never finished, so no file has moved.
        with suppress(DatabaseError):
            journal = read_manifest(self._staged)
            # Read afresh: an interrupt may have come between the commit and `self.base`.
            committed = Transaction(self.folder).base
            for file in _added_files(committed, journal):
                (self.folder / file.path).unlink(missing_ok=True)
        shutil.rmtree(self._staged, ignore_errors=True)  # a lost worker may still be writing there


@contextmanager
def writing(folder: Path, *, create: bool = False) -> Iterator[Transaction]:
    """Become the one writer of a database. With `create`, make it if the folder is missing or empty."""
    import filelock

    if not create:
        read_manifest(folder)
    try:
        require_queryable_path(folder)
        _require_database_or_empty(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / LOCK_NAME, blocking=False):
            transaction = Transaction(folder)
            try:
                transaction.begin()
                yield transaction
            finally:
                transaction.roll_back()
    except filelock.Timeout:
        raise DatabaseError(f"{folder} is being written by another process; try again when it is done") from None
    except OSError as error:
        raise DatabaseError(f"cannot write {folder}: {error.strerror or error}") from error


def _require_database_or_empty(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise DatabaseError(f"{folder} is a file, and a database is a folder; name the database before the sources")
    names = {entry.name for entry in folder.iterdir()}
    if MANIFEST_NAME in names:
        read_manifest(folder)
    elif names and not (LOCK_NAME in names and names <= {LOCK_NAME, STAGING_NAME}):
        raise DatabaseError(f"{folder} is not a pgnlake database, and is not empty: name a new or empty folder")


def _added_files(before: Manifest, after: Manifest) -> list[StoredFile]:
    known = {file.path for file in before.files()}
    return [file for file in after.files() if file.path not in known]


def _sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
