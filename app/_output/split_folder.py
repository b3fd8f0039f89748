"""A folder of PGN files, with names that are safe on every system."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from pgnlake.store.errors import OutputError

MAX_FILES = 100_000

_BUFFER_BYTES = 32 << 20
_MAX_NAME_BYTES = 100
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)\w)\s*(\.|$)", re.IGNORECASE)


class SplitFolder:
    """Collects the text of numbered files, in a hidden folder. No more than one is ever open."""

    def __init__(self, hidden: Path) -> None:
        self._hidden = hidden
        self._numbers: dict[str | None, int] = {}
        self._buffers: dict[int, bytearray] = {}
        self._buffered_bytes = 0
        self.files = 0

    def number_of(self, value: str | None) -> int:
        """Return the number of the file that is named after a value."""
        self._require_room(len(self._numbers) + (value not in self._numbers))
        return self._numbers.setdefault(value, len(self._numbers))

    def write(self, number: int, text: memoryview) -> None:
        self.files = max(self.files, number + 1)
        self._require_room(self.files)
        self._buffers.setdefault(number, bytearray()).extend(text)
        self._buffered_bytes += len(text)
        if self._buffered_bytes >= _BUFFER_BYTES:
            self._flush()

    def move_to(self, folder: Path) -> None:
        """Give the files their names. Without values those are their numbers, from 1, all of one width."""
        self._flush()
        numbered = [f"{number + 1:0{len(str(self.files))}}" for number in range(self.files)]
        for number, name in enumerate(_distinct_names(list(self._numbers)) or numbered):
            with suppress(FileNotFoundError):  # the value of a match's second board
                (self._hidden / str(number)).rename(folder / f"{name}.pgn")

    def _flush(self) -> None:
        for number, text in self._buffers.items():
            with (self._hidden / str(number)).open("ab") as file:
                file.write(text)
        self._buffers, self._buffered_bytes = {}, 0

    def _require_room(self, files: int) -> None:
        if files > MAX_FILES:
            raise OutputError(f"the split would make more than {MAX_FILES:,} files")


@contextmanager
def split_folder(folder: Path) -> Iterator[SplitFolder]:
    """Write files into a folder that is new or empty. They appear once all are whole, and a failure leaves none."""
    hidden, is_new = folder / f".pgnlake-{os.urandom(8).hex()}.partial", not folder.exists()
    try:
        folder.mkdir(exist_ok=True)
        if any(not path.name.startswith(".") for path in folder.iterdir()):
            raise OutputError(f"cannot write {folder}: the folder is not empty, and old files would mix with the new")
        hidden.mkdir()
        yield (files := SplitFolder(hidden))
        files.move_to(folder)
        is_new = False
    except FileExistsError:
        raise OutputError(f"cannot write {folder}: it is a file, and a split needs a folder") from None
    except OSError as error:
        raise OutputError(f"cannot write {folder}: {error.strerror or error}") from None
    finally:
        shutil.rmtree(hidden, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _distinct_names(values: list[str | None]) -> list[str]:
    """Return a name for each value. They differ even where the file system ignores case."""
    taken: set[str] = set()
    suffixes: dict[str, Iterator[int]] = {}
    names = []
    for stem in map(_safe_name, values):
        name = stem
        while name.casefold() in taken:
            name = f"{stem}_{next(suffixes.setdefault(stem.casefold(), count(2)))}"
        taken.add(name.casefold())
        names.append(name)
    return names


def _safe_name(value: str | None) -> str:
    """Keep letters, digits and plain punctuation, and nothing that could lead elsewhere or pass for an option."""
    letters = unicodedata.normalize("NFC", value or "")
    name = "".join(each if unicodedata.category(each)[0] in "LMN" or each in " ,.-+" else "_" for each in letters)
    name = name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore").strip(" .") or "unknown"
    return f"_{name}" if name[0] in "-+" or _WINDOWS_DEVICE.match(name) else name
