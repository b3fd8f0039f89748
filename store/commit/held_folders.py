"""Paths for DuckDB that stay valid when retirement.py swaps a table's folder for another.

DuckDB opens each file late, by its path. On Linux a path can go through an open descriptor of the folder, which
follows the folder wherever it is moved. That takes one descriptor a table, and no permission to write.
"""

import os
import re
import weakref
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

from .retirement import DESCRIPTORS, retired_folders

_HELD_PATH = re.compile(rf"{DESCRIPTORS}/\d+(/\.)*(?=/)")


class HeldFolder:
    """A folder that stays open for as long as anything refers to this object."""

    def __init__(self, path: Path) -> None:
        descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, descriptor).atexit = False
        self.path = f"{DESCRIPTORS}/{descriptor}"
        self.identity = _identity(descriptor)

    def is_at(self, path: str) -> bool:
        with suppress(OSError):
            return _identity(path) == self.identity
        return False


# A folder keeps its descriptor from commit to commit, since DuckDB keeps each file's footer under its path.
_held: "weakref.WeakValueDictionary[tuple[int, int], HeldFolder]" = weakref.WeakValueDictionary()


def hold_folder(folder: Path, table: str, names: Set[str]) -> HeldFolder | None:
    """Open the table's folder that has all these files, or return None if no path can go through one."""
    # The retired folders are listed only after the table's own has failed, since by then it has moved into one.
    return _hold(folder / table, names) or next(
        filter(None, (_hold(each / table, names) for each in retired_folders(folder))), None
    )


def with_real_paths(message: str) -> str:
    return _HELD_PATH.sub(lambda found: os.path.realpath(found[0]), message)


def _hold(path: Path, names: Set[str]) -> HeldFolder | None:
    with suppress(OSError):
        held = HeldFolder(path)
        if held.is_at(held.path) and names <= set(os.listdir(held.path)):  # noqa: PTH208 (there may be thousands)
            return _held.setdefault(held.identity, held)
    return None


def _identity(path: str | int) -> tuple[int, int]:
    status = os.stat(path)  # noqa: PTH116 (it may be a descriptor)
    return status.st_dev, status.st_ino
