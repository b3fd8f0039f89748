"""Turning the files, folders and globs that a user names into a list of files to read."""

import glob
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pgnlake.store.errors import SourceError

from .remote.urls import is_url as is_url
from .remote.urls import shown_name as shown_name

_PGN_NAME = re.compile(r"\.b?pgn(\.(zstd?|gz|bz2|xz))?\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Input:
    name: str
    """The path as the user would recognise it. Always encodable as UTF-8."""
    path: Path | None
    """None for standard input."""
    size: int | None
    """None for standard input and for pipes."""

    @cached_property
    def origin(self) -> str:
        """The real path, by which later imports know the file. It is empty for a pipe."""
        return _printable(self.path.resolve()) if self.path and self.size is not None else ""

    def stamp(self) -> str:
        """Return a text that changes whenever the file is written."""
        with suppress(OSError):
            if self.path and self.size is not None:
                status = self.path.stat()
                return f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
        return ""


def find_inputs(sources: Iterable[str | os.PathLike[str]]) -> list[Input]:
    """List the files that `sources` name, in the order given, each once. Nothing is read from them.

    Raises `SourceError` for a source that is missing, unreadable or yields no file.
    """
    inputs: dict[object, Input] = {}
    for given in sources:
        source = os.fspath(given)
        if source == "-":
            if sys.stdin is None:
                raise SourceError("standard input is closed")
            inputs.setdefault("-", Input("<stdin>", None, None))
            continue
        try:
            for path in _expand(source):
                status = _readable_status(path)
                size = status.st_size if stat.S_ISREG(status.st_mode) else None
                inputs.setdefault(_identity(path, status), Input(_printable(path), path, size))
        except OSError as error:
            culprit = _printable(error.filename or source)
            raise SourceError(f"{culprit}: cannot be read: {error.strerror}") from error
    return list(inputs.values())


def origin_exists(origin: str) -> bool:
    """Tell whether a source's file still exists. A zip member's origin is the archive's, followed by its name."""
    return any(map(os.path.isfile, (Path(origin), *Path(origin).parents)))


def is_named_like_pgn(name: str) -> bool:
    """Tell whether a name ends in .pgn or .bpgn, with or without a compression suffix."""
    return _PGN_NAME.search(name) is not None


def _expand(source: str) -> list[Path]:
    if not source or "\0" in source:  # As a path, "" would mean the whole working folder.
        raise SourceError(f"{source!r} is not a file name")
    # Path.expanduser would raise for a name such as "~games.pgn".
    literal = source if os.path.lexists(source) else os.path.expanduser(source)  # noqa: PTH111
    if os.path.lexists(literal) or not re.search(r"[*?[]", source):
        matches = [Path(literal)]
    else:
        matches = sorted(map(Path, glob.glob(literal, recursive=True)))  # noqa: PTH207
        if not matches:
            raise SourceError(f"{_printable(source)}: no file matches")
    visited: set[object] = set()
    files = [file for match in matches for file in (_walk(match, visited) if match.is_dir() else [match])]
    if not files:
        raise SourceError(
            f"{_printable(source)}: no PGN files in the folder"
            " (looked for .pgn and .bpgn, plain or with .zst, .gz, .bz2 or .xz, and for .zip)"
        )
    return files


def _walk(folder: Path, visited: set[object]) -> Iterator[Path]:
    identity = _identity(folder, folder.stat())
    if identity in visited:  # Links can lead in a circle.
        return
    visited.add(identity)
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _walk(path, visited)
        elif is_named_like_pgn(path.name) or path.suffix.lower() == ".zip":
            yield path


def _readable_status(path: Path) -> os.stat_result:
    try:
        status = path.stat()
    except FileNotFoundError:
        reason = "the link leads nowhere" if path.is_symlink() else "no such file or folder"
        raise SourceError(f"{_printable(path)}: {reason}") from None
    if stat.S_ISREG(status.st_mode):
        path.open("rb").close()
    elif not os.access(path, os.R_OK):  # Opening a FIFO would block, and closing it would end its writer.
        raise SourceError(f"{_printable(path)}: cannot be read: Permission denied")
    return status


def _identity(path: Path, status: os.stat_result) -> object:
    # Some network file systems give every file the inode number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _printable(path: str | Path) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace")
