"""``ACTION SOURCE [TARGET [MEGABYTES]]``: unpack, pack with zstd, copy, repeat, split or decompress a file."""

import bz2
import gzip
import lzma
import shutil
import sys
import zipfile
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from itertools import pairwise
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
    """Write the plain text of any input, whose format is told by its content. A plain file is linked, not copied."""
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


def copy(source: Path, target: Path) -> None:
    shutil.copyfile(source, target)


def repeat(source: Path, target: Path, megabytes: Path) -> None:
    text = source.read_bytes() + b"\n\n"
    with target.open("wb") as file:
        while file.tell() < int(megabytes.name) * 1_000_000:
            file.write(text)


def split(source: Path, target: Path) -> None:
    """Split the games into as many files as the target folder's name says."""
    text, count = source.read_bytes(), int(target.name)
    found = (text.find(b"[Event ", len(text) * part // count) for part in range(1, count))
    cuts = sorted({0, *(cut for cut in found if cut > 0), len(text)})
    target.mkdir()
    for number, (start, end) in enumerate(pairwise(cuts)):
        (target / f"{number:06}.pgn").write_bytes(text[start:end])


def decompress(source: Path) -> None:
    """Decompress a zstd file, and keep nothing."""
    with zstd.ZstdFile(source) as packed:
        while packed.read1(1 << 17):
            pass


if __name__ == "__main__":
    actions: list[Callable[..., None]] = [pack, unpack, copy, repeat, split, decompress]
    {action.__name__: action for action in actions}[sys.argv[1]](*map(Path, sys.argv[2:]))
