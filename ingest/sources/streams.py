"""Byte streams that stack: a file, a zip member, a decompressor and a transcoder each read the one below.

A layer is a generator of `Pieces`, and raises `DamageError` where its data goes wrong.
"""

import errno
import select
from collections.abc import Iterable, Iterator
from enum import Enum
from io import BufferedIOBase, RawIOBase
from typing import Final, TypeAlias

READ_SIZE = 64 * 1024

# That of a frame, and those of skippable frames.
ZSTD_MAGICS = (b"\x28\xb5\x2f\xfd", *(bytes([first]) + b"\x2a\x4d\x18" for first in range(0x50, 0x60)))

CHECKSUM_PASSED: Final = None
"""A layer yields this between pieces where every byte so far has passed its checksum."""

Pieces: TypeAlias = Iterator[bytes | None]
BinaryFile: TypeAlias = RawIOBase | BufferedIOBase


class DamageKind(Enum):
    CUT = "cut"
    """The data ends early. Everything that could be decoded has been delivered."""
    CORRUPT = "corrupt"
    """A bad checksum or bad data. Bytes from `Source.checksummed_to` on are not to be trusted."""
    UNREADABLE = "unreadable"
    """A read error, encryption or an unsupported method. The bytes delivered are good."""


class DamageError(Exception):
    """Why a source ended early. The message does not name the source.

    It is raised through the layers of decoding, up to `Source`, which keeps it as its `damage`.
    """

    def __init__(self, kind: DamageKind, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message


class DownloadError(OSError):
    """Why a URL cannot be read. The message has nothing of the URL, nor of a library's text, which may quote it."""

    def __init__(self, message: str, *, may_pass: bool = False, retry_after: float = 0) -> None:
        super().__init__(errno.EIO, message)
        self.may_pass = may_pass
        self.retry_after = retry_after


def cut_short(format_name: str) -> DamageError:
    return DamageError(DamageKind.CUT, f"the {format_name} data ends early: the file was cut short")


def read_failed(error: OSError) -> DamageError:
    return DamageError(DamageKind.UNREADABLE, f"the file cannot be read: {error.strerror or error}")


def decoding_failed(format_name: str, error: BaseException) -> DamageError:
    reason = str(error).rpartition(": ")[2]
    # zstd raises the same class of error for a window that it cannot allocate as for bad data.
    if isinstance(error, MemoryError) or "memory" in reason:
        return DamageError(DamageKind.UNREADABLE, f"there is too little memory for the {format_name} data")
    return DamageError(DamageKind.CORRUPT, f"the {format_name} data is corrupt ({reason})")


class ByteStream:
    """Reads a layer's pieces with look-ahead. Damage is raised only once every byte before it has been read."""

    def __init__(self, pieces: Iterable[bytes | None] = (), error: DamageError | None = None) -> None:
        self.position = 0
        self._pieces = iter(pieces)
        self._held = memoryview(b"")
        self._checksummed_to = 0
        self._error = error

    @property
    def checksummed_to(self) -> int:
        """How many of the bytes read have passed their checksums."""
        return min(self._checksummed_to, self.position)

    def peek(self, size: int) -> bytes:
        """Return the next `size` bytes and leave them unread; fewer only at the end. Never raises."""
        return bytes(self.view(size))

    def view(self, size: int) -> memoryview:
        """Like `peek`, without a copy of bytes that are held already."""
        pieces: list[bytes | memoryview] = [self._held] if self._held else []
        held_size = len(self._held)
        while held_size < size and (piece := self._next_piece(held_size)):
            pieces.append(piece)
            held_size += len(piece)
        if held_size > len(self._held):
            self._held = memoryview(b"".join(pieces))
        return self._held[:size]

    def read(self, limit: int | None = None) -> memoryview:
        """Return some of the next bytes, without a copy; none only at the end."""
        if not self._held:
            self._held = memoryview(self._next_piece(0))
            if not self._held and self._error:
                raise self._error
        piece = self._held[:limit]
        self._held = self._held[len(piece) :]
        self.position += len(piece)
        return piece

    def readinto(self, buffer: memoryview) -> int:
        """Like `read`, into a buffer that is not empty."""
        piece = self.read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)

    def unread(self, data: bytes) -> None:
        """Put back the end of what was just read."""
        self._held = memoryview(data + self._held)
        self.position -= len(data)

    def _next_piece(self, held_size: int) -> bytes:
        try:
            for piece in self._pieces:
                if piece is CHECKSUM_PASSED:
                    self._checksummed_to = self.position + held_size
                elif piece:
                    return piece
        except DamageError as error:
            self._error = error
        return b""


class FileStream(ByteStream):
    """An open file or pipe. Past any look-ahead, `readinto` goes straight from the OS into the buffer."""

    def __init__(self, file: BinaryFile) -> None:
        super().__init__(self._blocks())
        self._file = file
        # A buffered `readinto` waits until it is full, and may not notice Ctrl-C meanwhile.
        self._read_some = file.readinto1 if isinstance(file, BufferedIOBase) else file.readinto
        self._ended = False

    def readinto(self, buffer: memoryview) -> int:
        if self._held or self._error:
            return super().readinto(buffer)
        count = self._read_file(buffer)
        self.position += count
        return count

    @property
    def is_seekable(self) -> bool:
        return isinstance(self._file, RawIOBase) and self._file.seekable()

    def seek(self, offset: int) -> None:
        self.position = self._file.seek(offset)
        self._held = memoryview(b"")
        self._ended = False
        self._pieces = self._blocks()

    def _blocks(self) -> Pieces:
        block = memoryview(bytearray(READ_SIZE))
        while count := self._read_file(block):
            yield bytes(block[:count])

    def _read_file(self, buffer: memoryview) -> int:
        if self._ended:  # A terminal would wait for a second end of file.
            return 0
        try:
            # A parent process may have left its pipe non-blocking.
            while (count := self._read_some(buffer)) is None:
                select.select([self._file], [], [])
        except OSError as error:
            self._error = read_failed(error)
            raise self._error from error
        self._ended = count == 0
        return count
