"""Opening the files that results are written to."""

import io
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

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
    return (
        _open_replacement(path.resolve(), old) if stat.S_ISREG(old.st_mode) else path.open("wb")
    )  # a pipe or a device


@contextmanager
def _open_replacement(target: Path, old: os.stat_result | None) -> Iterator[BinaryIO]:
    from pgnlake.store.commit.permissions import copy_access  # slow to load, and `--help` imports this module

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


@contextmanager
def _open_compressor(file: BinaryIO, path: Path) -> Iterator[BinaryIO]:
    suffix = path.suffix.lower()
    with ExitStack() as opened:
        packed: object = file
        if suffix == ".zst":
            from pgnlake.store.zstd import zstd

            options: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}
            packed = opened.enter_context(zstd.ZstdFile(file, "wb", options=options))
        elif suffix == ".gz":
            import gzip

            packed = opened.enter_context(gzip.GzipFile(path.stem, "wb", 6, file, mtime=0))
        elif suffix == ".bz2":
            import bz2

            packed = opened.enter_context(bz2.BZ2File(file, "wb"))
        elif suffix == ".xz":
            import lzma

            packed = opened.enter_context(lzma.LZMAFile(file, "wb"))
        elif suffix == ".zip":
            import zipfile

            archive = opened.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
            stem = os.fsencode(path.stem).decode(errors="replace")  # a zip's names are UTF-8, and a file's need not be
            member = stem if Path(stem).suffix else f"{stem}.pgn"
            packed = opened.enter_context(archive.open(member, "w", force_zip64=True))
        yield cast(BinaryIO, packed)
