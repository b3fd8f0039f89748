"""Taking the files that a commit has replaced out of other engines' sight, and deleting them, but never under a query.

A query may open its files at any time until it ends, while a glob such as games/*.parquet must lose them at once.
So a table's folder is swapped for a copy, made of hard links, that lacks them. The old folder goes whole into an
attic, `.retired-TIME/`, where queries go on reading it: see held_folders.py. Where folders cannot be swapped, the
files stay in place.

Whoever then finds that no query is under way deletes the attics, and the files that the manifest lists as retired.
That is usually the writer; if a query outlasts its patience, it is the last reader out, or the next to come.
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

_ATTIC_PREFIX = ".retired-"
# Until an attic has this file, it may hold a folder that is about to be swapped in, and must not be deleted.
_FINISHED_NAME = "finished"

Opened = TypeVar("Opened")


def lingering(folder: Path, retired: Sequence[str]) -> list[str]:
    return [path for path in retired if (folder / path).exists()]


def attics(folder: Path) -> list[Path]:
    """The newest comes first."""
    try:
        names = os.listdir(folder)  # noqa: PTH208 (a Path for each would be a tenth of opening a database)
    except OSError:
        return []
    return [folder / name for name in sorted(names, reverse=True) if name.startswith(_ATTIC_PREFIX)]


def open_stored(path: Path, open_file: Callable[[Path], Opened]) -> Opened:
    """Open a table's file, in its place or, if a commit has replaced it, in an attic."""
    try:
        return open_file(path)
    except FileNotFoundError:
        for attic in attics(path.parent.parent):
            with suppress(FileNotFoundError):
                return open_file(_name_in_attic(attic, path))
        raise


@contextmanager
def withdrawing(folder: Path, retired: Sequence[str], arriving: Mapping[str, Path]) -> Iterator[None]:
    """Take retired Parquet files out of their folders when the block ends. The slow part is done before it starts.

    `arriving` has the files that the block moves in: the path of each in the database, and where it is now.
    """
    leaving = {path for path in retired if path.endswith(".parquet")}
    if not leaving or not Path(DESCRIPTORS).is_dir():
        yield
        return
    attic = folder / f"{_ATTIC_PREFIX}{time.time_ns():020}"
    try:
        tables = sorted({path.partition("/")[0] for path in leaving})
        tables = [table for table in tables if _link_folder(folder / table, attic, leaving, arriving)]
        for table in tables:
            disk.sync(attic / table)
        yield
        for table in tables:
            with suppress(OSError):
                disk.exchange(attic / table, folder / table)
        disk.sync(folder)
    finally:
        finish_attics(folder)


def finish_attics(folder: Path) -> None:
    """Let them be deleted, a dead writer's too. Only the writer may say so."""
    for attic in attics(folder):
        with suppress(OSError):
            open(attic / _FINISHED_NAME, "xb", opener=partial(create_file, folder)).close()


def sweep(folder: Path, retired: Sequence[str], patience_seconds: float = 0) -> bool:
    """Delete what no query can need. Tell whether that was all, as far as this process is allowed to delete."""
    # Listed first: a query that starts after the look at the lock needs none of these.
    every = attics(folder)
    finished = [attic for attic in every if os.path.lexists(attic / _FINISHED_NAME)]
    deadline = time.monotonic() + patience_seconds
    while (retired or finished) and is_being_read(folder):
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.005)
    for path in retired:
        with suppress(OSError):
            (folder / path).unlink()
    for attic in finished:
        import shutil  # which loads three compressors, and so would slow every start

        shutil.rmtree(attic, ignore_errors=True)
    return finished == every


def _link_folder(table: Path, attic: Path, leaving: set[str], arriving: Mapping[str, Path]) -> bool:
    """Make in the attic the folder that `table` should become. Tell whether it can be swapped in."""
    copy, trial = attic / table.name, attic / "trial"
    try:
        make_folder(attic, like=table.parent)
        for each in (copy, trial):
            make_folder(each, like=table)
        # Tried first, since links are slow on just those file systems that cannot swap.
        disk.exchange(copy, trial)
        trial.rmdir()
        for name in os.listdir(table):  # noqa: PTH208 (for thousands of files, Paths cost as much as the links)
            is_leaving = f"{table.name}/{name}" in leaving
            link = _name_in_attic(attic, table / name) if is_leaving else f"{copy}/{name}"
            os.link(f"{table}/{name}", link, follow_symlinks=False)
        for name, path in arriving.items():
            if name.startswith(f"{table.name}/"):
                os.link(path, attic / name)
    except OSError:
        return False
    return not table.is_symlink()


def _name_in_attic(attic: Path, path: Path) -> Path:
    """A replaced file has a name of its own, so that a live file that is lost is never taken for one."""
    return attic / f"{path.parent.name}-{path.name}"
