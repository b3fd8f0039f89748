"""Opening an input as sources of PGN text, whatever it is packed in."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import IO, cast

from pgnlake.store.checksums import Hasher
from pgnlake.store.errors import SourceError
from pgnlake.store.workers import Workers

from .decompress import MAGIC_SIZE, Decompressed, MemberStart, find_codec, open_decompressed
from .inputs import Input
from .sample import Sample, take_sample
from .sniff import HEAD_SIZE, is_parquet_file, is_zip_archive
from .streams import BinaryFile, ByteStream, DamageError, DamageKind, FileStream, read_failed
from .transcode import as_utf8


class Source:
    """The decoded bytes of one file or zip member, or a table written as PGN.

    `head` is the first few KiB, which `readinto` still delivers. `damage` is set when reading
    reaches it: at once, if not a byte can be read.
    """

    def __init__(
        self,
        name: str,
        raw: ByteStream,
        encoding: str | None = None,
        *,
        reopen: Callable[[], ByteStream] | None = None,
        input_position: Callable[[], int] | None = None,
        workers: Workers | None = None,
        is_table: bool = False,
    ) -> None:
        self.name = name
        self.is_table = is_table
        self._encoding = encoding
        self._reopen = reopen
        self._input_position = input_position
        self._workers = workers
        self._open(raw)

    def _open(self, raw: ByteStream) -> None:
        self.hasher: Hasher | None = None
        """If it is set, it takes in each byte the first time that it is delivered."""
        self._hashed = 0
        self._sample: Sample | None = None
        self.damage: DamageError | None = None
        self._raw = raw
        self._text = raw if self.is_table else as_utf8(open_decompressed(raw, self._workers), self._encoding)
        self.head = self._text.peek(HEAD_SIZE)
        if not self.head:
            self.readinto(memoryview(bytearray(1)))

    @property
    def input_position(self) -> int:
        """How far into the input's own bytes reading has come."""
        return self._input_position() if self._input_position else self._raw.position

    @property
    def checksummed_to(self) -> int:
        """The offset before which every delivered byte has passed its checksum. It is 0 for a plain file."""
        return self._text.checksummed_to

    @property
    def position(self) -> int:
        return self._text.position

    @property
    def is_plain_file(self) -> bool:
        """Tell whether its text is the input's own bytes, so that a range of it can be read alone."""
        return isinstance(self._text, FileStream) and self._text.is_seekable

    @property
    def is_zstd_file(self) -> bool:
        """Tell whether its text is just what the input's zstd frames hold, so that it can be read from any of them."""
        is_zstd = isinstance(self._text, Decompressed) and self._text.codec == "zstd"
        return is_zstd and isinstance(self._raw, FileStream) and self._raw.is_seekable

    def sample(self) -> Sample:
        """Return the first games and the conventions that they show. The first call must precede any read."""
        self._sample = self._sample or take_sample(self._text.peek, is_table=self.is_table)
        return self._sample

    def checksum(self) -> tuple[int, str]:
        """Return how many bytes the hasher has taken in, and their checksum."""
        return self._hashed, self.hasher.hexdigest() if self.hasher else ""

    def decode_as(self, encoding: str | None) -> None:
        """Start again in another encoding. Not for a pipe."""
        if encoding != self._encoding:
            self._encoding = encoding
            self.rewind()

    def rewind(self) -> None:
        """Go back to the start, and hash afresh. Not for a pipe."""
        if self._reopen:
            self._open(self._reopen())
        self.hasher = Hasher()

    def skip_to(self, offset: int) -> None:
        """Move on to an offset, or to the end if that comes first."""
        self.sample()
        if self.hasher is None and isinstance(self._text, FileStream) and self.is_plain_file:
            self._text.seek(offset)
            return
        buffer = memoryview(bytearray(1 << 18))
        while self.position < offset and self.readinto(buffer[: offset - self.position]):
            pass

    def jump_to(self, member: MemberStart) -> None:
        """Go to the start of one of a zstd file's frames, without reading or hashing what comes before it."""
        assert isinstance(self._raw, FileStream)
        self.sample()
        self._raw.seek(member.in_file)
        codec = find_codec(self._raw.peek(MAGIC_SIZE)) or "zstd"
        self._text = Decompressed(self._raw, codec, self._workers, member.in_text)

    def look_ahead(self, size: int) -> bytes:
        """Return the next bytes and leave them to be delivered. They are hashed, and any damage is noted."""
        buffer = memoryview(bytearray(size))
        data = bytes(buffer[: self.readinto(buffer)])
        self._text.unread(data)
        return data

    def readinto(self, buffer: memoryview) -> int:
        """Fill the buffer, unless the source ends first. Bad data sets `damage` and never raises."""
        filled = 0
        try:
            while filled < len(buffer):
                if not (count := self._text.readinto(buffer[filled:])):
                    break
                filled += count
        except DamageError as error:
            self.damage = error
        if self.hasher and self.position > self._hashed:
            self.hasher.update(buffer[filled - (self.position - self._hashed) : filled])
            self._hashed = self.position
        return filled


@contextmanager
def open_source(input: Input, number: int, encoding: str | None) -> Iterator[Source]:
    """Open one of an input's sources, by its number."""
    with closing(open_sources(input, encoding, number)) as sources:
        source = next(sources, None)
        if source is None:
            raise SourceError(f"{input.name} changed while it was being read")
        yield source


def open_sources(
    input: Input, encoding: str | None = None, first: int = 0, workers: Workers | None = None
) -> Generator[Source, None, None]:
    """Yield one source for a file or a table, or one for each member of a zip; always at least one.

    Damage that belongs to no member comes as an empty source with the input's name. Sources can be read until the
    generator ends or is closed. `workers` share the decompression of a file that has many zstd frames.
    """
    if input.table is not None:
        from .tables.readers import stream_text  # which loads pyarrow

        yield Source(input.name, stream_text(input.table), is_table=True)
        return
    with ExitStack() as opened:
        try:
            file = opened.enter_context(input.open()) if input.path or input.remote else sys.stdin.buffer
            raw = _bytes_of(file)
            head = raw.peek(HEAD_SIZE)
            if is_zip_archive(head):
                from .zip_archive import zip_members  # which loads every decompressor

                archive = file if _can_seek(input, raw) else _spool(raw, opened, "zip archive")
                for name, reopen in zip_members(archive)[first:]:
                    yield Source(f"{input.name}/{name}", reopen(), encoding, reopen=reopen, input_position=archive.tell)
            elif is_parquet_file(head):
                from .tables.readers import ParquetText

                table = ParquetText(file if _can_seek(input, raw) else _spool(raw, opened, "Parquet file"))
                yield Source(input.name, table.open(), reopen=table.open, input_position=table.tell, is_table=True)
            else:
                yield Source(input.name, raw, encoding, reopen=partial(_from_start, file), workers=workers)
        except OSError as error:
            yield Source(input.name, ByteStream(error=read_failed(error)))
        except DamageError as error:
            yield Source(input.name, ByteStream(error=error))


def _bytes_of(file: IO[bytes]) -> ByteStream:
    """Return a file's own bytes, without any compression that a server has added for the transfer."""
    raw = FileStream(cast(BinaryFile, file))
    raw.peek(1)  # a server tells of that only once it is asked for some
    return open_decompressed(raw) if getattr(file, "has_content_encoding", False) else raw


def _from_start(file: IO[bytes]) -> ByteStream:
    file.seek(0)
    return _bytes_of(file)


def _can_seek(input: Input, raw: ByteStream) -> bool:
    return isinstance(raw, FileStream) and raw.is_seekable if input.remote else input.size is not None


def _spool(stream: ByteStream, opened: ExitStack, format_name: str) -> IO[bytes]:
    """Copy a stream to a temporary file, for a format whose directory is at its end."""
    import tempfile

    try:
        # Unbuffered, so that a full disk fails here and not again on closing.
        file = opened.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        while data := stream.read():
            while data:
                data = data[file.write(data) :]
    except OSError as error:
        message = f"the {format_name} cannot be copied to a temporary file: {error.strerror or error}"
        raise DamageError(DamageKind.UNREADABLE, message) from error
    return file
