"""zstd, gzip, bzip2 and xz: one loop over the members of any of them.

The libraries' file readers hide where a member ends, and that is where its checksum is tested.
Each library but zlib is imported on first use, to keep start-up short.
"""

import zlib
from collections.abc import Generator, Iterable, Iterator
from typing import Any, NamedTuple

from pgnlake.store.workers import Workers

from .streams import (
    CHECKSUM_PASSED,
    READ_SIZE,
    ZSTD_MAGICS,
    ByteStream,
    DamageError,
    DamageKind,
    Pieces,
    cut_short,
    decoding_failed,
)

MAGIC_SIZE = 6
# Bounds memory whatever the compression ratio. Larger pieces measure slower: they fall out of the cache.
PIECE_SIZE = 96 * 1024
# Threads work ahead only past this much text, so that a look at a source's start costs little.
_HEAD_START = 2 << 20
_PADDING_STEP = 1024

_MAGICS = {
    "zstd": ZSTD_MAGICS,
    "gzip": (b"\x1f\x8b",),
    "bzip2": tuple(b"BZh%d" % level for level in range(1, 10)),
    "xz": (b"\xfd7zXZ\x00",),
}


def find_codec(head: bytes) -> str | None:
    return next((codec for codec, magics in _MAGICS.items() if head.startswith(magics)), None)


class MemberStart(NamedTuple):
    """Where a member, or a zstd frame, starts. Decompression can begin there."""

    in_file: int = 0
    in_text: int = 0


class Decompressed(ByteStream):
    """The text of the members from the one at which `raw` stands, which starts at `position` in the whole text."""

    def __init__(self, raw: ByteStream, codec: str, workers: Workers | None = None, position: int = 0) -> None:
        self.codec = codec
        """That of the first member."""
        self._members = _Members(raw, workers, position)
        super().__init__(self._members.pieces(codec))
        self.position = position

    @property
    def member_start(self) -> MemberStart:
        """Of the last member that has been read from, or looked at."""
        return self._members.start


def open_decompressed(raw: ByteStream, workers: Workers | None = None) -> ByteStream:
    """Return the stream decompressed if it starts like compressed data, and otherwise as it is."""
    codec = find_codec(raw.peek(MAGIC_SIZE))
    return Decompressed(raw, codec, workers) if codec else raw


class _Members:
    def __init__(self, raw: ByteStream, workers: Workers | None, position: int) -> None:
        self.start = MemberStart(raw.position, position)
        self._raw = raw
        self._workers = workers

    def pieces(self, codec: str | None) -> Pieces:
        last_size = 0  # of the last member that had text
        while codec:
            size = yield from _counted(_decode_member(self._raw, codec))
            self.start = MemberStart(self._raw.position, self.start.in_text + size)
            last_size = size or last_size
            if codec == "zstd" and self.start.in_text > _HEAD_START:
                yield from self._frames_ahead(last_size)
            _skip_zero_padding(self._raw)
            codec = _next_codec(self._raw, codec)
            self.start = MemberStart(self._raw.position, self.start.in_text)

    def _frames_ahead(self, last_size: int) -> Pieces:
        from .zstd_frames import MAX_TASK_TEXT, frames_ahead

        # After a huge frame the next is likely to be huge too, and the work on it would be lost.
        if self._workers is None or self._workers.count == 1 or last_size > MAX_TASK_TEXT:
            return
        for frame in frames_ahead(self._raw, self._workers):
            size = yield from _counted(frame.pieces)
            self.start = MemberStart(self.start.in_file + frame.size, self.start.in_text + size)


def _counted(member: Iterable[bytes]) -> Generator[bytes | None, None, int]:
    """Pass on the pieces of a member, and then mark its end. Return its size."""
    size = 0
    for piece in member:
        size += len(piece)
        yield piece
    yield CHECKSUM_PASSED
    return size


def _next_codec(raw: ByteStream, codec: str) -> str | None:
    """Return the codec of the member that follows one in `codec`, or None at the end."""
    if not (following := raw.peek(MAGIC_SIZE)):
        return None
    # A file that ends inside the next magic number was cut, which decoding it reports.
    if any(magic.startswith(following) for magic in _MAGICS[codec]):
        return codec
    if next_codec := find_codec(following):
        return next_codec
    raise DamageError(DamageKind.CORRUPT, f"the {codec} data is followed by other bytes, which were not read")


def _new_decoder(codec: str) -> tuple[Any, type[Exception]]:
    """Return a library's decompressor for one member, and the error that it raises for bad data."""
    if codec == "gzip":
        return zlib.decompressobj(16 + zlib.MAX_WBITS), zlib.error
    if codec == "bzip2":
        import bz2

        return bz2.BZ2Decompressor(), OSError
    if codec == "xz":
        import lzma

        return lzma.LZMADecompressor(), lzma.LZMAError
    from pgnlake.store.zstd import new_decompressor, zstd

    return new_decompressor(), zstd.ZstdError


def _decode_member(raw: ByteStream, codec: str) -> Iterator[bytes]:
    """Decode one member and leave `raw` just after it."""
    try:
        decoder, bad_data = _new_decoder(codec)
    except ImportError as error:
        raise DamageError(DamageKind.UNREADABLE, f"this Python cannot read {codec} data: {error}") from error
    try:
        while not decoder.eof:
            # What a bad member gives before its error depends on the steps, so they end at fixed places in the file.
            if not (data := raw.view(READ_SIZE - raw.position % READ_SIZE)):
                raw.read()  # Raises any damage in the layer below.
                raise cut_short(codec)
            yield decoder.decompress(data, PIECE_SIZE)
            # Not `needs_input`: bzip2 sets it while it still holds output, which a cut would then lose.
            while not decoder.eof and (piece := decoder.decompress(_unconsumed(decoder), PIECE_SIZE)):
                yield piece
            raw.read(len(data) - len(decoder.unused_data))
    except (bad_data, MemoryError) as error:
        raise decoding_failed(codec, error) from error


def _unconsumed(decoder: Any) -> bytes:
    """Return the input that zlib had no room for. The other libraries keep theirs."""
    return getattr(decoder, "unconsumed_tail", b"")


def _skip_zero_padding(raw: ByteStream) -> None:
    while raw.peek(1) == b"\0":
        data = raw.peek(_PADDING_STEP)
        raw.read(len(data) - len(data.lstrip(b"\0")))
    if not raw.peek(1):
        raw.read()  # Raises any damage in the layer below.
