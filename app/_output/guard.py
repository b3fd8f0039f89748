"""The files that output must never overwrite: the database's own, its sources, and what the command is reading.

Files are told apart by device and inode, which sees through links, /dev/stdout and a file system that ignores case.
"""

import io
import os
import re
import stat
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

from pgnlake._arguments import PathName, is_source, local_path
from pgnlake.ingest.sources.inputs import ArrowTable, find_inputs, is_url
from pgnlake.store.commit.read_lock import ReadLock
from pgnlake.store.conditions import Where, condition_list, enclosed
from pgnlake.store.errors import OutputError
from pgnlake.store.manifest import INDEX, MANIFEST_NAME, PAGES, read_manifest

# They are named here, since store/schemas.py would load pyarrow.
_TABLES = ("games", "moves", "variations", "comments", "nags", "problems", "openings", "edits", "holdings")
_FOLDERS = (*_TABLES, INDEX, PAGES)


def check_destination(path: Path, db: PathName | ArrowTable, where: Where, order_by: str | None) -> None:
    """Raise OutputError if `path` belongs to the database `db`, is a source of it, or is read by the SQL."""
    if is_source(db):
        _refuse_source(_status(path), path, db)
    else:
        assert isinstance(db, str | os.PathLike)
        with closing(ReadLock(folder := local_path(db))):
            _refuse_database_file(path, folder)
    # With no bracket there is no subquery, and DuckDB need not be started.
    for condition in condition_list(where):
        if "(" in condition:
            check_query_destination(path, f"SELECT {enclosed(condition)}", {})
    if isinstance(order_by, str) and "(" in order_by:
        check_query_destination(path, f"SELECT 1 ORDER BY {order_by}", {})


def check_open_destination(file: IO[bytes], db: PathName | ArrowTable) -> None:
    """Raise OutputError if an open file, such as standard output, is one that the games are being read from."""
    if is_source(db):
        with suppress(AttributeError, io.UnsupportedOperation):  # a stream in memory has no descriptor
            _refuse_source(_status(file.fileno()), "the output", db)


def check_query_destination(
    path: Path, query: str, parameters: Mapping[str, str], source: IO[bytes] | None = None
) -> None:
    """Raise OutputError if the query names `path` as a file to read, or if it is the query's own `source`."""
    if (written := _regular_file(path)) is None:
        return
    with suppress(io.UnsupportedOperation):  # a stream in memory has no descriptor
        if source and _is_same(written, source.fileno()):
            raise OutputError(f"cannot write {path}: the query is read from it")
    from .files_read import files_read_by  # it loads DuckDB

    if any(_is_same(written, file) for file in files_read_by(query, parameters)):
        raise OutputError(f"cannot write {path}: the query reads it")


def _refuse_source(written: os.stat_result | None, name: object, source: PathName | ArrowTable) -> None:
    """Raise OutputError if a file is being read in the place of a database."""
    if written is None or not stat.S_ISREG(written.st_mode) or not isinstance(source, str | os.PathLike):
        return
    if is_url(os.fspath(source)):
        return
    files = [0] if source == "-" else [each.path for each in find_inputs([source]) if each.path]
    if any(_is_same(written, file) for file in files):
        raise OutputError(f"cannot write {name}: the games are read from it")


def _refuse_database_file(path: Path, folder: Path) -> None:
    """Raise OutputError if `path` is a file of the database or a source of it, or would lie among its files."""
    manifest = read_manifest(folder)
    if _is_reserved(path, folder):
        raise OutputError(f"cannot write {path}: that place belongs to the database {folder}")
    if (written := _regular_file(path)) is None:
        return
    stored = (f"{folder}/{file.path}" for file in manifest.files())
    hidden = map(str, folder.glob(".*"))
    if any(_is_same(written, file) for file in (f"{folder}/{MANIFEST_NAME}", *hidden, *stored)):
        raise OutputError(f"cannot write {path}: it is a file of the database {folder}")
    origins = {source.origin for source in manifest.sources}
    origins |= {copy.origin for source in manifest.sources for copy in source.copies}
    origins |= set(map(_unescape, origins))
    if any(_is_same(written, _file_holding(origin)) for origin in origins if origin):
        raise OutputError(f"cannot write {path}: it is a source of the database {folder}")


def _is_reserved(path: Path, folder: Path) -> bool:
    """Tell whether a path is one that the database keeps for itself. Users may put other files beside the manifest."""
    target = Path(os.path.realpath(path))
    tables = [status for name in _FOLDERS if (status := _status(folder / name))]  # one may be a link
    for place in (target, *target.parents):
        if (parent := _status(place.parent)) is None:
            continue
        name = place.name.lower()
        if (name in (MANIFEST_NAME, *_FOLDERS) or name.startswith(".")) and _is_same(parent, folder):
            return True
        if any(os.path.samestat(parent, table) for table in tables):
            return True
    return False


def _unescape(origin: str) -> str:
    """Return the path of a source's origin, which has escapes for the bytes that are not UTF-8."""
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: chr(0xDC00 + int(byte[1], 16)), origin)


def _file_holding(origin: str) -> Path:
    """Return the file that an origin is or lies in. That of a zip's member starts with the archive's path."""
    path = Path(origin)
    return next((each for each in (path, *path.parents) if _status(each)), path)


def _regular_file(path: Path) -> os.stat_result | None:
    status = _status(path)
    return status if status and stat.S_ISREG(status.st_mode) else None


def _is_same(status: os.stat_result, file: Path | str | int) -> bool:
    other = _status(file)
    return other is not None and os.path.samestat(status, other)


def _status(file: Path | str | int) -> os.stat_result | None:
    with suppress(OSError, ValueError):
        return os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    return None
