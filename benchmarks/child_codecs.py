"""``unpack SOURCE TARGET`` gives any input as plain text; ``pack SOURCE TARGET`` makes a zstd copy."""

import bz2
import gzip
import lzma
import shutil
import sys
import zipfile
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import IO

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Archives made with ``zstd --long`` need a larger window than the decoder allows by default.
LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}

OPENERS: dict[bytes, Callable[[Path], BufferedIOBase]] = {
    b"\x28\xb5\x2f\xfd": lambda path: zstd.ZstdFile(path, options=LONG_WINDOW),
    # A file made by pzstd starts with a skippable frame.
    b"\x50\x2a\x4d\x18": lambda path: zstd.ZstdFile(path, options=LONG_WINDOW),
    b"\x1f\x8b": gzip.GzipFile,
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ\x00": lzma.LZMAFile,
}
ZIP_MAGIC = b"PK\x03\x04"


def zipped_pgn_files(path: Path) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.lower().endswith(".pgn") and not name.startswith("__MACOSX/"):
                with archive.open(name) as member:
                    yield member


def unpack(source: Path, target: Path) -> None:
    """Tell the format by content. A file that is already plain is linked, not copied."""
    with source.open("rb") as file:
        head = file.read(8)
    opener = next((opener for magic, opener in OPENERS.items() if head.startswith(magic)), None)
    if opener:
        with opener(source) as packed, target.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    elif head.startswith(ZIP_MAGIC):
        with target.open("wb") as plain:
            for member in zipped_pgn_files(source):
                shutil.copyfileobj(member, plain)
                plain.write(b"\n\n")
    else:
        target.symlink_to(source)


def pack(source: Path, target: Path) -> None:
    with source.open("rb") as plain, zstd.ZstdFile(target, "wb") as packed:
        shutil.copyfileobj(plain, packed)


if __name__ == "__main__":
    action, source, target = sys.argv[1:]
    {"pack": pack, "unpack": unpack}[action](Path(source), Path(target))
