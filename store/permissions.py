"""Making files and folders that are as private, or as shared, as their database, whatever the writer's umask."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from .manifest import MANIFEST_NAME


def create_file(folder: Path, path: str | Path, flags: int) -> int:
    """Open a new file of the database in `folder`, with the manifest's permissions. An `opener`, but for `folder`."""
    try:
        model = (folder / MANIFEST_NAME).stat()
    except FileNotFoundError:
        return os.open(path, flags, 0o666)
    mode = model.st_mode & 0o666
    # Until it has the right group, it is the owner's alone.
    descriptor = os.open(path, flags, mode & 0o600)
    _imitate(descriptor, model, mode)
    return descriptor


def make_folder(path: Path, *, like: Path) -> None:
    """Make it, unless it is there, with the permissions of the folder `like`."""
    model = like.stat()
    with suppress(FileExistsError):
        # On Windows, 0o700 would cut the folder off from the permissions that it inherits.
        path.mkdir(0o777 if sys.platform == "win32" else 0o700)
        _imitate(path, model, stat.S_IMODE(model.st_mode) | 0o700)


def lock_mode(folder: Path) -> int:
    """The mode for a lock file, which its owner must be able to open for writing."""
    try:
        return (folder / MANIFEST_NAME).stat().st_mode & 0o666 | 0o600
    except FileNotFoundError:
        return 0o600


def adopt_lock(path: Path) -> None:
    """Make sure that a lock file is there, and that it has the permissions of the manifest beside it."""
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600)
    try:
        _imitate(descriptor, path.with_name(MANIFEST_NAME).stat(), lock_mode(path.parent))
    finally:
        os.close(descriptor)


def _imitate(target: int | Path, model: os.stat_result, mode: int) -> None:
    """Only root may give a file away, and some file systems have neither owners nor modes."""
    if sys.platform == "win32":
        return
    for owner in (model.st_uid, -1):
        with suppress(OSError):
            os.chown(target, owner, model.st_gid)
            break
    if os.stat(target).st_gid != model.st_gid:  # noqa: PTH116 (it may be a descriptor)
        mode &= ~0o070 | (mode & 0o007) << 3  # another group gets no more than everyone does
    with suppress(OSError):
        os.chmod(target, mode)  # noqa: PTH101
