"""Turning the files, folders, globs, URLs and tables that a user gives into a list of inputs to read."""

from __future__ import annotations

import glob
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Protocol, cast, runtime_checkable

from pgnlake.store.errors import SourceError

from .remote.urls import is_url as is_url
from .remote.urls import shown_name as shown_name
from .streams import DownloadError

if TYPE_CHECKING:
    from .remote.download import Remote

_PGN_NAME = re.compile(r"\.b?pgn(\.(zstd?|gz|bz2|xz))?\Z", re.IGNORECASE)
_LOOKED_FOR = (
    "looked for .pgn and .bpgn, plain or with .zst, .gz, .bz2 or .xz, for .zip, and for .parquet with a movetext column"
)


@runtime_checkable
class ArrowTable(Protocol):
    """A table or a reader of pyarrow, pandas, Polars, DuckDB or any other library with Arrow's stream interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


@dataclass(frozen=True)
class Input:
    name: str
    """The path as the user would recognise it. Always encodable as UTF-8."""
    path: Path | None
    """None for standard input, a URL or a table in memory."""
    size: int | None
    """None for standard input, pipes and tables in memory, and where a server does not tell."""
    remote: Remote | None = None
    table: ArrowTable | None = field(default=None, compare=False, repr=False)

    @cached_property
    def origin(self) -> str:
        """The real path or the URL, by which later imports know the file. It is empty for a pipe or a table."""
        if self.remote:
            return self.name
        return _printable(self.path.resolve()) if self.path and self.size is not None else ""

    def stamp(self) -> str:
        """Return a text that changes whenever the file is written; empty if there is no telling."""
        if self.remote:
            return self.remote.version.stamp
        with suppress(OSError):
            if self.path and self.size is not None:
                status = self.path.stat()
                return f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
        return ""

    def open(self) -> IO[bytes]:
        """Open a path or a URL, unbuffered."""
        if self.remote:
            return cast(IO[bytes], self.remote.open())
        assert self.path
        return self.path.open("rb", buffering=0)

    def for_other_machines(self) -> Input:
        """Return an input that leads every worker of a cluster to the same file."""
        if self.remote:
            return replace(self, remote=replace(self.remote, is_pinned=True))
        return replace(self, path=self.path and self.path.resolve())


def find_inputs(sources: Iterable[str | os.PathLike[str] | ArrowTable]) -> list[Input]:
    """List the files that `sources` name, in the order given, each once. No game is read from them.

    Raises `SourceError` for a source that is missing, unreadable or yields no file.
    """
    inputs: dict[object, Input] = {}
    tables = 0
    for given in sources:
        if isinstance(given, ArrowTable):
            if id(given) not in inputs:
                tables += 1
                inputs[id(given)] = Input("<table>" + f" ({tables})" * (tables > 1), None, None, table=given)
            continue
        source = os.fspath(given)
        if is_url(source):
            for input in _remote_inputs(source):
                inputs.setdefault(input.remote and input.remote.url, input)
            continue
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
    return is_url(origin) or any(map(os.path.isfile, (Path(origin), *Path(origin).parents)))


def is_named_like_pgn(name: str) -> bool:
    """Tell whether a name ends in .pgn or .bpgn, with or without a compression suffix."""
    return _PGN_NAME.search(name) is not None


def _remote_inputs(url: str) -> list[Input]:
    from .remote.download import find_remotes

    inputs = []
    try:
        for is_folder, remotes in find_remotes(url):
            files = [Input(shown_name(each.url), None, each.version.size, each) for each in remotes]
            inputs += _without_other_tables([f for f in files if _may_hold_games(f.name)]) if is_folder else files
    except DownloadError as error:
        raise SourceError(f"{shown_name(url)}: {error.strerror}") from None
    if not inputs:
        raise SourceError(f"{shown_name(url)}: no PGN files in the folder ({_LOOKED_FOR})")
    return inputs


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
    files = [file for match in matches for file in (_files_in(match, visited) if match.is_dir() else [match])]
    if not files:
        raise SourceError(f"{_printable(source)}: no PGN files in the folder ({_LOOKED_FOR})")
    return files


def _files_in(folder: Path, visited: set[object]) -> list[Path]:
    found = (Input(str(path), path, None) for path in _walk(folder, visited))
    return [input.path for input in _without_other_tables(list(found)) if input.path]


def _may_hold_games(name: str) -> bool:
    return is_named_like_pgn(name) or name.lower().endswith((".zip", ".parquet"))


def _without_other_tables(files: list[Input]) -> list[Input]:
    """Leave out a folder's Parquet files that hold no games, such as results or those of a database.

    One that cannot be read is kept, and so reported, unless the folder's games are all in PGN.
    """
    tables = [each for each in files if each.name.lower().endswith(".parquet")]
    if not tables:
        return files
    from .tables.readers import has_movetext

    has_games = {each: has_movetext(each.open) for each in tables}
    keeps_unreadable = len(tables) == len(files) or any(has_games.values())
    return [each for each in files if has_games.get(each, True) or (has_games[each] is None and keeps_unreadable)]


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
        elif _may_hold_games(path.name):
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
