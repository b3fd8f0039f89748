"""The lock by which a query keeps the files of its commit from being deleted.

It is on a file, since NFS does not share the lock of a folder. Writers make that file, and readers never write. Where
it is missing, as in a database that only the first release has written, a query locks the folder.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

READ_LOCK_NAME = ".readers.lock"

# Keyed by id: keeping a weak reference to each lock would add a tenth to the time of a search.
_held: dict[int, int] = {}
"""The descriptor of each of this process's locks, by the lock's id."""


class ReadLock:
    """A shared lock, which needs no permission to write. It does nothing on a system that has no locks."""

    def __init__(self, folder: Path) -> None:
        if sys.platform == "win32":
            return
        try:
            try:
                descriptor = os.open(f"{folder}/{READ_LOCK_NAME}", os.O_RDONLY)
            except OSError:
                descriptor = os.open(folder, os.O_RDONLY)
            _held[id(self)] = descriptor
            fcntl.flock(descriptor, fcntl.LOCK_SH)
        except OSError:
            self.close()

    def close(self) -> None:
        if (descriptor := _held.pop(id(self), None)) is not None:
            _release(descriptor)

    __del__ = close


def is_being_read(folder: Path) -> bool:
    """Tell whether any query, in any process, is under way."""
    return _is_locked(folder / READ_LOCK_NAME) or _is_locked(folder)


def _is_locked(path: Path) -> bool:
    if sys.platform == "win32":
        return False
    # NFS gives an exclusive lock only on a file that is open for writing.
    for flags in (os.O_RDWR, os.O_RDONLY):
        try:
            descriptor = os.open(path, flags)
        except OSError:
            continue
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except OSError:
            # Either there are no locks here, or this user may not ask, and so must not delete.
            return flags == os.O_RDONLY and path.is_file()
        finally:
            _release(descriptor)
        break
    return False


def _release(descriptor: int) -> None:
    # Closing is not enough while a child that has just been forked still has the descriptor.
    if sys.platform != "win32":
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)
    os.close(descriptor)


def _disown_locks() -> None:
    """Close without unlocking, so that a child neither keeps its parent's locks alive nor ends them."""
    while _held:
        os.close(_held.popitem()[1])


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_locks)
