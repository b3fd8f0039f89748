"""Hiding the files that a commit has replaced from other engines, and deleting them once no query needs them.

A query may open its files at any time until it ends, while a glob such as games/*.parquet must lose them at once.
So a table's folder is swapped for a copy, made of hard links, that lacks them. The old folder goes whole into a
retired folder, `.retired-TIME/`, where queries go on reading it: see held_folders.py. Where folders cannot be swapped,
the files stay in place. The copy costs a link for each of the table's files, so if no query is under way, a few files
are just deleted.

Whoever then finds that no query is under way deletes the retired folders and the manifest's `retired` files.
That is usually the writer. If a query outlasts the writer's wait, the last query to end does it, or else the next one.
"""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from . import disk
from .permissions import create_file, make_folder
from .read_lock import is_being_read

DESCRIPTORS = "/proc/self/fd"

_FOLDER_PREFIX = ".retired-"
# Until a retired folder has this file, it may hold a folder that is about to be swapped in, and must not be deleted.
_FINISHED_NAME = "finished"
# Deleting more would take so long that a glob would be likely to see some of them beside their replacements.
_MAX_DELETED_IN_PLACE = 100

Opened = TypeVar("Opened")


def still_on_disk(folder: Path, retired: Sequence[str]) -> list[str]:
    return [path for path in retired if os.path.lexists(f"{folder}/{path}")]


def retired_folders(folder: Path) -> list[Path]:
    """List the retired folders, the newest first."""
    try:
        names = os.listdir(folder)  # noqa: PTH208 (a Path for each would be a tenth of opening a database)
    except OSError:
        return []
    return [folder / name for name in sorted(names, reverse=True) if name.startswith(_FOLDER_PREFIX)]


def open_stored(path: Path, open_file: Callable[[Path], Opened]) -> Opened:
    """Open a table's file, in its place or, if a commit has replaced it, in a retired folder."""
    try:
        return open_file(path)
    except FileNotFoundError:
        for retired_folder in retired_folders(path.parent.parent):
            with suppress(FileNotFoundError):
                return open_file(_retired_path(retired_folder, path))
        raise


@contextmanager
def hiding_retired(folder: Path, retired: Sequence[str], arriving: Mapping[str, Path]) -> Iterator[None]:
    """Take retired Parquet files out of their folders when the block ends. The slow part is done before it starts.

    `arriving` has the files that the block moves in: the path of each in the database, and where it is now.
    """
    leaving = {path for path in retired if path.endswith(".parquet")}
    if not leaving or not Path(DESCRIPTORS).is_dir():
        yield
    elif len(leaving) > _MAX_DELETED_IN_PLACE or is_being_read(folder):
        with _swapping_folders(folder, leaving, arriving):
            yield
    else:
        yield
        # The block has committed, so a query that starts after this look at the lock needs none of the files.
        if is_being_read(folder):
            with _swapping_folders(folder, leaving, {}):
                pass
        else:
            _delete_in_place(folder, leaving)


def _delete_in_place(folder: Path, leaving: set[str]) -> None:
    for path in leaving:
        with suppress(OSError):
            (folder / path).unlink()
    for table in _tables_of(leaving):
        with suppress(FileNotFoundError):
            disk.sync(folder / table)


def _tables_of(paths: set[str]) -> list[str]:
    return sorted({path.partition("/")[0] for path in paths})


@contextmanager
def _swapping_folders(folder: Path, leaving: set[str], arriving: Mapping[str, Path]) -> Iterator[None]:
    retired_folder = folder / f"{_FOLDER_PREFIX}{time.time_ns():020}"
    try:
        tables = _tables_of(leaving)
        tables = [table for table in tables if _link_folder(folder / table, retired_folder, leaving, arriving)]
        for table in tables:
            disk.sync(retired_folder / table)
        yield
        for table in tables:
            with suppress(OSError):
                disk.exchange(retired_folder / table, folder / table)
        disk.sync(folder)
    finally:
        finish_retired_folders(folder)


def finish_retired_folders(folder: Path) -> None:
    """Mark the retired folders as safe to delete, a dead writer's too. Only the writer may call this."""
    for retired_folder in retired_folders(folder):
        with suppress(OSError):
            open(retired_folder / _FINISHED_NAME, "xb", opener=partial(create_file, folder)).close()


def delete_retired(folder: Path, retired: Sequence[str], patience_seconds: float = 0) -> bool:
    """Delete what no query can need. Return False if something must be left for later."""
    # Listed first: a query that starts after the look at the lock needs none of these.
    every = retired_folders(folder)
    finished = [retired_folder for retired_folder in every if os.path.lexists(retired_folder / _FINISHED_NAME)]
    deadline = time.monotonic() + patience_seconds
    while (retired or finished) and is_being_read(folder):
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.005)
    for path in retired:
        with suppress(OSError):
            (folder / path).unlink()
    for retired_folder in finished:
        import shutil  # which loads three compressors, and so would slow every start

        shutil.rmtree(retired_folder, ignore_errors=True)
    return finished == every


def _link_folder(table: Path, retired_folder: Path, leaving: set[str], arriving: Mapping[str, Path]) -> bool:
    """Build from hard links the folder that `table` should become, and tell whether it can be swapped in."""
    copy, trial = retired_folder / table.name, retired_folder / "trial"
    try:
        make_folder(retired_folder, like=table.parent)
        for each in (copy, trial):
            make_folder(each, like=table)
        # Tried first, since links are slow on just those file systems that cannot swap.
        disk.exchange(copy, trial)
        trial.rmdir()
        for name in os.listdir(table):  # noqa: PTH208 (for thousands of files, Paths cost as much as the links)
            is_leaving = f"{table.name}/{name}" in leaving
            link = _retired_path(retired_folder, table / name) if is_leaving else f"{copy}/{name}"
            os.link(f"{table}/{name}", link, follow_symlinks=False)
        for name, path in arriving.items():
            if name.startswith(f"{table.name}/"):
                os.link(path, retired_folder / name)
    except OSError:
        return False
    return not table.is_symlink()


def _retired_path(retired_folder: Path, path: Path) -> Path:
    """Return where a replaced file is kept. It is renamed, so a search for a missing live file cannot find it."""
    return retired_folder / f"{path.parent.name}-{path.name}"
