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
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pgnlake.store.checksums import HashingFile, find_damage
from pgnlake.store.errors import DatabaseError
from pgnlake.store.manifest import (
    MANIFEST_NAME,
    PAGES,
    Manifest,
    StoredFile,
    empty_manifest,
    read_manifest,
    require_queryable_path,
)

from .disk import replace_file, sync
from .permissions import adopt_lock, create_file, lock_mode, make_folder
from .read_lock import READ_LOCK_NAME
from .retirement import delete_retired, finish_retired_folders, hiding_retired, still_on_disk

STAGING_NAME = ".staging"
LOCK_NAME = ".writer.lock"

_PATIENCE_SECONDS = 2.0
_MAX_RETIRED_LISTED = 500  # whoever opens the database looks for each
_CLOCK_STEPS_NS = (10**3, 10**7, 10**9, 2 * 10**9)  # each is the finest that some file system keeps

WriteContent: TypeAlias = Callable[[BinaryIO], None]
"""Writes a file's content."""


class Staging(Struct, frozen=True):
    """Where new files wait for a commit. It is all that a worker on another machine needs."""

    folder: Path

    def write(self, path: str, write_content: WriteContent) -> StoredFile:
        """Write a new file. Pass the result to `make_durable` before it is committed."""
        staged = self.folder / STAGING_NAME / path
        make_folder(staged.parent, like=self.folder)
        with HashingFile(staged, partial(create_file, self.folder)) as file:
            write_content(file)
            return StoredFile(path, file.tell(), file.hasher.hexdigest())

    def make_durable(self, file: StoredFile) -> StoredFile:
        """Sync a staged file. Writers call this as they finish, so that a commit need not wait."""
        sync(self.folder / STAGING_NAME / file.path)
        return file

    def locate(self, file: StoredFile) -> Path:
        """Return where a file is now, whether it is staged or committed."""
        staged = self.folder / STAGING_NAME / file.path
        return staged if staged.exists() else self.folder / file.path

    def locate_undamaged(self, file: StoredFile) -> Path:
        """Check a file that is to be copied into a new one, whose fresh checksum would hide any damage."""
        path = self.locate(file)
        if fault := find_damage(file, path):
            raise DatabaseError(f"{path} is missing or damaged: {fault}; run pgnlake verify")
        return path


def new_stem(first_game_id: int) -> str:
    """Return a unique name for a segment's files. Names sort by game, so that other engines read rows in order."""
    return f"{first_game_id:012}-{os.urandom(5).hex()}"


class Transaction:
    """One writer's commits to a database. `base` is the manifest of the latest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.staging = Staging(folder)
        self.base = read_manifest(folder) if (folder / MANIFEST_NAME).exists() else empty_manifest()
        self.has_committed = False
        self._staged = folder / STAGING_NAME

    def begin(self) -> None:
        """Clean up after a writer that died, and give a new database its first manifest."""
        self.roll_back()
        retired = still_on_disk(self.folder, self.base.retired)
        finish_retired_folders(self.folder)
        if not delete_retired(self.folder, retired):
            with hiding_retired(self.folder, retired, {}):
                pass  # the last writer may have died just after its commit
        make_folder(self._staged, like=self.folder)
        if not (self.folder / MANIFEST_NAME).exists():
            self.commit(self.base)
        for name in (LOCK_NAME, READ_LOCK_NAME):
            adopt_lock(self.folder / name)

    def commit(self, manifest: Manifest) -> None:
        manifest = manifest.with_pages_saved(self.folder, self._write_page)
        replaced = [file.path for file in self.base.files_not_in(manifest)]
        manifest = replace(manifest, retired=still_on_disk(self.folder, self.base.retired) + replaced)
        journal = self._write_journal(manifest)
        added = manifest.files_not_in(self.base)
        arriving = {file.path: self._staged / file.path for file in added}
        tables = {self.folder / file.table for file in added}
        for table in tables:
            make_folder(table, like=self.folder)
        sync(self.folder)
        try:
            # While this block runs, a glob sees both the new files and those that they replace.
            with hiding_retired(self.folder, manifest.retired, arriving):
                for path, staged in arriving.items():
                    replace_file(staged, self.folder / path)
                for table in tables:
                    sync(table)
                replace_file(journal, self.folder / MANIFEST_NAME)
                sync(self.folder)
                self.base, self.has_committed = manifest, True
        finally:
            delete_retired(self.folder, self.base.retired)

    def end(self) -> list[str]:
        """Delete the retired files, waiting briefly for queries to end, and return notes for the user."""
        retired = still_on_disk(self.folder, self.base.retired)
        # Files that no glob can see cost only space, and a long query deletes them itself as it ends.
        are_seen = any(path.endswith(".parquet") for path in retired)
        delete_retired(self.folder, retired, _PATIENCE_SECONDS if are_seen else _PATIENCE_SECONDS / 20)
        if any(path.endswith(".parquet") for path in still_on_disk(self.folder, self.base.retired)):
            return ["a query still reads the old files; until it ends, other engines see their rows as well"]
        if len(self.base.retired) > _MAX_RETIRED_LISTED and not still_on_disk(self.folder, self.base.retired):
            with suppress(OSError):
                self.commit(self.base)
        if self.base.compact:
            with suppress(OSError):
                (self.folder / "moves").rmdir()
        return []

    def abandon_commit(self) -> None:
        """Go on from the commit that is on disk, after one has failed at any step."""
        self.roll_back()
        self.base = read_manifest(self.folder)

    def roll_back(self) -> None:
        """Remove whatever this writer, or one that died, left uncommitted."""
        # A journal that cannot be read was never finished, so no file has moved.
        with suppress(DatabaseError):
            journal = read_manifest(self._staged)
            # Read afresh: an interrupt may have come between the commit and `self.base`.
            committed = Transaction(self.folder).base
            # The journal's pages go back first, so that they outlast the files which only they name.
            for file in set(journal.page_files()) - set(committed.page_files()):
                with suppress(FileNotFoundError):
                    make_folder(self._staged / PAGES, like=self.folder)
                    replace_file(self.folder / file.path, self._staged / file.path)
            for file in journal.files_not_in(committed):
                (self.folder / file.path).unlink(missing_ok=True)
        shutil.rmtree(self._staged, ignore_errors=True)  # a lost worker may still be writing there

    def _write_page(self, text: bytes) -> StoredFile:
        def write(file: BinaryIO) -> None:
            file.write(text)

        return self.staging.make_durable(self.staging.write(f"{PAGES}/{new_stem(0)}.json", write))

    def _write_journal(self, manifest: Manifest) -> Path:
        journal = self._staged / MANIFEST_NAME
        with open(journal, "wb", opener=partial(create_file, self.folder)) as file:
            file.write(manifest.to_json())
        # Readers tell commits apart by time, since sizes and inodes come round again. So no two may share a tick.
        with suppress(FileNotFoundError, PermissionError):
            last = (self.folder / MANIFEST_NAME).stat().st_mtime_ns
            for step in _CLOCK_STEPS_NS:
                if journal.stat().st_mtime_ns <= last:
                    os.utime(journal, ns=(last + step, last + step))
        sync(journal)
        sync(self._staged)
        return journal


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
        with filelock.FileLock(folder / LOCK_NAME, blocking=False, mode=lock_mode(folder)):
            transaction, writer = Transaction(folder), os.getpid()
            try:
                transaction.begin()
                yield transaction
            finally:
                if os.getpid() == writer:  # a forked child may leave by this way too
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
