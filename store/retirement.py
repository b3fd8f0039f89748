"""Deleting the files that a commit has replaced, but never under a reader.

A query holds a shared lock on the database's folder, which needs no permission to write. Whoever gets that lock
alone knows that no query is under way, and deletes the files that the manifest lists as retired. That is usually
the writer; if a query outlasts its patience, it is the last reader out, or the next to come.
"""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl


class FolderLock:
    """Shared unless `alone`, which raises BlockingIOError if it must wait. Where locks are lacking it does nothing."""

    def __init__(self, folder: Path, *, alone: bool = False) -> None:
        self._descriptor: int | None = None
        if sys.platform == "win32":
            return
        try:
            self._descriptor = os.open(folder, os.O_RDONLY)
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
        except BlockingIOError:
            self.close()
            raise
        except OSError:
            self.close()

    def close(self) -> None:
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            os.close(descriptor)

    __del__ = close


def lingering(folder: Path, retired: Sequence[str]) -> list[str]:
    return [path for path in retired if (folder / path).exists()]


def sweep(folder: Path, retired: Sequence[str], patience_seconds: float = 0) -> bool:
    """Whether it was done, as far as this process is allowed to."""
    deadline = time.monotonic() + patience_seconds
    while retired:
        try:
            lock = FolderLock(folder, alone=True)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.005)
            continue
        lock.close()  # Any query that starts from now on reads the new manifest.
        for path in retired:
            with suppress(OSError):
                (folder / path).unlink()
        break
    return True
