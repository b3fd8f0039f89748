"""Opens an input as sources of PGN text, whatever it is packed in."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from typing import IO, cast

from pgnlake.ingest.damage import Damage, DamageError, DamageKind, read_failed
from pgnlake.ingest.decompress import decompressed
from pgnlake.ingest.inputs import Input
from pgnlake.ingest.sniff import HEAD_SIZE, is_zip_archive
from pgnlake.ingest.streams import BinaryFile, FileStream, Stream, failed_stream
from pgnlake.ingest.transcode import transcoded

__all__ = ["Damage", "DamageKind", "Source", "open_sources"]


class Source:
    """The decoded bytes of one file or zip member.

    `head` is the first few KiB, which `readinto` still delivers. `damage` is set when reading
    reaches it: at once, if not a byte can be read.
    """

    def __init__(self, name: str, raw: Stream, input_position: Callable[[], int], encoding: str | None = None) -> None:
        self.name = name
        self.damage: Damage | None = None
        self._input_position = input_position
        self._text = transcoded(decompressed(raw), encoding)
        self.head = self._text.peek(HEAD_SIZE)
        if not self.head:
            self.readinto(memoryview(bytearray(1)))

    @property
    def input_position(self) -> int:
        """How far into the input's own bytes reading has come."""
        return self._input_position()

    @property
    def member_start(self) -> int:
        """Every delivered byte before this offset has passed its checksum. Stays 0 for a plain file."""
        return self._text.verified

    def readinto(self, buffer: memoryview) -> int:
        """Fill the buffer, unless the source ends first. Bad data sets `damage` and never raises."""
        filled = 0
        try:
            while filled < len(buffer) and not self.damage:
                if not (count := self._text.readinto(buffer[filled:])):
                    break
                filled += count
        except DamageError as error:
            self.damage = error.damage
        return filled


def open_sources(input: Input, encoding: str | None = None) -> Generator[Source, None, None]:
    """One source for a file, or one for each member of a zip; always at least one.

    Damage that belongs to no member comes as an empty source with the input's name. Sources can be
    read until the generator ends or is closed.
    """
    with ExitStack() as opened:
        try:
            file = opened.enter_context(input.path.open("rb", buffering=0)) if input.path else sys.stdin.buffer
            raw = FileStream(cast(BinaryFile, file))
            if is_zip_archive(raw.peek(HEAD_SIZE)):
                seekable = file if input.size is not None else _spool(raw, opened)
                yield from _zip_sources(input.name, seekable, encoding)
            else:
                yield Source(input.name, raw, lambda: raw.position, encoding)
        except OSError as error:
            yield Source(input.name, failed_stream(read_failed(error)), lambda: 0)
        except DamageError as error:
            yield Source(input.name, failed_stream(error), lambda: 0)


def _zip_sources(name: str, file: IO[bytes], encoding: str | None) -> Iterator[Source]:
    from pgnlake.ingest.zip_members import ZipArchive

    archive = ZipArchive(file)
    for member in archive.members:
        yield Source(f"{name}/{member.name}", archive.open(member), lambda: archive.position, encoding)
    if archive.error:
        yield Source(name, failed_stream(archive.error), lambda: archive.position)


def _spool(pipe: Stream, opened: ExitStack) -> IO[bytes]:
    """Copy a pipe to a temporary file, because a zip's directory is at its end."""
    import tempfile

    try:
        # Unbuffered, so that a full disk fails here and not again on closing.
        file = opened.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        while data := pipe.read():
            while data:
                data = data[file.write(data) :]
    except OSError as error:
        message = f"the zip archive cannot be copied to a temporary file: {error.strerror or error}"
        raise DamageError(DamageKind.UNREADABLE, message) from error
    return file
