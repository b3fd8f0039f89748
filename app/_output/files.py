"""Opening the files that results are written to."""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import sys
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, BinaryIO

from pgnlake.store.commit.permissions import copy_access
from pgnlake.store.errors import OutputError

_MAX_LINKS = 40


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file to write, compressed if its name says so. A failure keeps the old file, and leaves no partial one."""
    try:
        with _open(path) as file, _open_compressor(file, path) as compressed:
            yield compressed
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from None


def descriptor_named_by(path: Path) -> int | None:
    """Return 1 for /dev/stdout and N for /dev/fd/N, also through links. Raises OutputError if that is not open."""
    place = path
    for _ in range(_MAX_LINKS):
        folder = os.path.realpath(place.parent)
        if re.fullmatch(rf"(/dev|/proc/{os.getpid()}(/task/[0-9]+)?)/fd/[0-9]+", f"{folder}/{place.name}"):
            if not os.path.lexists(place):
                raise OutputError(f"cannot write {path}: it is not open")
            return int(place.name)
        try:
            place = Path(folder, place.readlink())
        except OSError:
            break
    return None


class _UnseekableFile(io.FileIO):
    """A file that may be open for appending, where a zip could not go back to fill in a header."""

    def seekable(self) -> bool:
        return False


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    if (descriptor := descriptor_named_by(path)) is not None:
        # To open it by name would lose the offset that the shell gave it, and empty the file.
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        return io.BufferedWriter(_UnseekableFile(descriptor, "wb", closefd=False))
    try:
        old = path.stat()
    except FileNotFoundError:
        return _open_replacement(path.resolve(), None)
    if not stat.S_ISREG(old.st_mode):  # a pipe or a device
        return path.open("wb")
    return _open_replacement(path.resolve(), old)


@contextmanager
def _open_replacement(target: Path, old: os.stat_result | None) -> Iterator[BinaryIO]:
    partial = target.with_name(f".pgnlake-{os.urandom(8).hex()}.partial")
    # Whoever opens a file keeps their access, so it starts as its owner's alone.
    mode = 0o666 if old is None else old.st_mode & 0o600
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            if old is not None:
                file.flush()
                copy_access(file.fileno(), target, old, stat.S_IMODE(old.st_mode))
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _open_compressor(file: BinaryIO, path: Path) -> AbstractContextManager[Any]:
    match path.suffix.lower():
        case ".zst":
            from pgnlake.store.zstd import zstd

            return zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1})
        case ".gz":
            return gzip.GzipFile(path.stem, "wb", 6, file, mtime=0)
        case ".bz2":
            return bz2.BZ2File(file, "wb")
        case ".xz":
            return lzma.LZMAFile(file, "wb")
        case ".zip":
            return _open_zip_member(file, path)
    return nullcontext(file)


@contextmanager
def _open_zip_member(file: BinaryIO, path: Path) -> Iterator[IO[bytes]]:
    stem = os.fsencode(path.stem).decode(errors="replace")  # a zip's names are UTF-8, and a file's need not be
    name = stem if Path(stem).suffix else f"{stem}.pgn"
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open(name, "w", force_zip64=True) as member,
    ):
        yield member
