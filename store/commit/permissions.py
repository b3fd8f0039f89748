"""Making files and folders that are as private, or as shared, as their database, whatever the writer's umask."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from pgnlake.store.manifest import MANIFEST_NAME

# The second is the one that a folder hands down to what is made in it.
_ACCESS_LISTS = ("system.posix_acl_access", "system.posix_acl_default")


def create_file(folder: Path, path: str | Path, flags: int) -> int:
    """Create a file with the permissions of the manifest in `folder`, and return its descriptor."""
    manifest = folder / MANIFEST_NAME
    try:
        status = manifest.stat()
    except FileNotFoundError:
        return os.open(path, flags, 0o666)
    mode = status.st_mode & 0o666
    # Until it has the right group, it is the owner's alone.
    descriptor = os.open(path, flags, mode & 0o600)
    copy_access(descriptor, manifest, status, mode)
    return descriptor


def make_folder(path: Path, *, like: Path) -> None:
    """Make a folder, unless it exists, with the permissions of the folder `like`."""
    status = like.stat()
    with suppress(FileExistsError):
        # On Windows, 0o700 would cut the folder off from the permissions that it inherits.
        path.mkdir(0o777 if sys.platform == "win32" else 0o700)
        copy_access(path, like, status, stat.S_IMODE(status.st_mode) | 0o700)


def lock_mode(folder: Path) -> int:
    """Return the mode for a lock file, which its owner must be able to open for writing."""
    try:
        return (folder / MANIFEST_NAME).stat().st_mode & 0o666 | 0o600
    except FileNotFoundError:
        return 0o600


def adopt_lock(path: Path) -> None:
    """Make sure that a lock file is there, and that it has the permissions of the manifest beside it."""
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600)
    try:
        manifest = path.with_name(MANIFEST_NAME)
        copy_access(descriptor, manifest, manifest.stat(), lock_mode(path.parent))
    finally:
        os.close(descriptor)


def copy_access(target: int | Path, model: Path, status: os.stat_result, mode: int) -> None:
    """Give `target` this mode, and the owner, group and access lists of `model`, whose status is given.

    It does what it can: only root may give a file away, and some file systems have neither owners nor modes.
    """
    if sys.platform == "win32":
        return
    for owner in (status.st_uid, -1):
        with suppress(OSError):
            os.chown(target, owner, status.st_gid)
            break
    if sys.platform == "linux":
        # Where there is a list, the mode's group bits are its mask. Without it they would let the whole group in.
        for name in _ACCESS_LISTS:
            with suppress(OSError):
                os.removexattr(target, name)  # one that the folder handed down
            with suppress(OSError):
                os.setxattr(target, name, os.getxattr(model, name))
    if os.stat(target).st_gid != status.st_gid:  # noqa: PTH116 (it may be a descriptor)
        mode &= ~0o070 | (mode & 0o007) << 3  # another group gets no more than everyone does
    with suppress(OSError):
        os.chmod(target, mode)  # noqa: PTH101
