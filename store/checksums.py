"""Checksums of stored files, and of sources as far as they were read."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xxhash import xxh3_64 as Hasher

from .commit.retirement import open_stored
from .manifest import StoredFile

__all__ = ["Hasher", "HashingFile", "file_checksum", "find_damage"]

_BLOCK_BYTES = 1 << 18


class HashingFile(io.BufferedWriter):
    """A new file that is hashed as it is written."""

    def __init__(self, path: Path, opener: Callable[[str, int], int]) -> None:
        super().__init__(io.FileIO(path, "w", opener=opener), _BLOCK_BYTES)
        self.hasher = Hasher()

    def write(self, data: Any) -> int:
        self.hasher.update(data)
        return super().write(data)


def file_checksum(path: Path) -> str:
    import hashlib  # which loads OpenSSL, and so would slow every start

    with open_stored(path, io.FileIO) as file:
        return hashlib.file_digest(file, Hasher).hexdigest()


def find_damage(file: StoredFile, path: Path) -> str | None:
    """Return what is wrong with a stored file, or None if its size and checksum are right."""
    try:
        size = open_stored(path, os.stat).st_size
        if size != file.size:
            return f"it has {size:,} bytes, and should have {file.size:,}"
        return None if file_checksum(path) == file.checksum else "its checksum is wrong"
    except OSError as error:
        return str(error.strerror).lower()
