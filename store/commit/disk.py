"""Syncing and renaming, as each operating system needs them done."""

import errno
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_RENAME_PAUSES = (0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 1, 2)
_UNSUPPORTED = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOTTY, errno.ENOSYS)
_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


def sync(path: Path) -> None:
    """Make a file, or a folder's list of names, outlast a loss of power."""
    is_windows = sys.platform == "win32"  # which cannot open a folder, and syncs only what is open for writing
    if is_windows and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if is_windows else os.O_RDONLY)
    try:
        if not _flush_drive(descriptor):
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_file(new: Path, old: Path) -> None:
    """Rename `new` over `old`. Windows refuses while a reader or a virus scanner has either open, so there it waits."""
    for pause in _RENAME_PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            new.replace(old)
            return
        time.sleep(pause)
    new.replace(old)


def exchange(one: Path, other: Path) -> None:
    """Swap two folders in one step. Only Linux can, and not on every file system; elsewhere it raises OSError."""
    import ctypes

    rename = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None) if sys.platform == "linux" else None
    if rename is None:
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
    if rename(_AT_FDCWD, os.fsencode(one), _AT_FDCWD, os.fsencode(other), _RENAME_EXCHANGE):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _flush_drive(descriptor: int) -> bool:
    """Flush the drive's own cache, which fsync on macOS does not. Return False if that cannot be done."""
    if sys.platform != "darwin":
        return False
    try:
        fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
        return False
    return True
