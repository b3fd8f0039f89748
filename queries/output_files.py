"""The files that results are written to."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from pgnlake.store.errors import OutputError

COMPRESSION_SUFFIXES = (".zst", ".gz", ".bz2", ".xz", ".zip")


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """Compresses if the name says so. A failure leaves no file that looks whole, and spares the old one."""
    try:
        with _replacing(path) as file, _compressing(file, path) as compressed:
            yield compressed
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    partial = target.with_name(f".pgnlake-{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as file:
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _compressing(file: BinaryIO, path: Path) -> Iterator[BinaryIO]:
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
            member = path.stem if Path(path.stem).suffix else f"{path.stem}.pgn"
            packed = opened.enter_context(archive.open(member, "w", force_zip64=True))
        yield cast(BinaryIO, packed)
