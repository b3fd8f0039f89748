"""zstd, gzip, bzip2 and xz: a table of codecs and one loop over their members.

The libraries' file readers hide where a member ends, and that is where its checksum is tested.
Each library is imported on first use, to keep start-up short.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from .damage import DamageError, DamageKind, cut_short
from .streams import VERIFIED, Pieces, Stream

MAGIC_SIZE = 6
# Bounds memory whatever the compression ratio. Larger pieces measure slower: they fall out of the cache.
PIECE_SIZE = 96 * 1024


class Decoder(Protocol):
    """Decodes one member, and keeps any input that `max_length` left it no room for."""

    @property
    def eof(self) -> bool: ...

    @property
    def unused_data(self) -> bytes: ...

    def decompress(self, data: bytes | memoryview, max_length: int, /) -> bytes: ...


DecoderAndError: TypeAlias = tuple[Decoder, type[Exception]]


@dataclass(frozen=True)
class Codec:
    name: str
    new_decoder: Callable[[], DecoderAndError]
    magics: tuple[bytes, ...] = ()


class _Inflater:
    """zlib hands back the input that it had no room for, where the other libraries keep it."""

    def __init__(self, wbits: int) -> None:
        import zlib

        self._zlib = zlib.decompressobj(wbits)

    @property
    def eof(self) -> bool:
        return self._zlib.eof

    @property
    def unused_data(self) -> bytes:
        return self._zlib.unused_data

    def decompress(self, data: bytes | memoryview, max_length: int, /) -> bytes:
        return self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)


def _zstd() -> DecoderAndError:
    from pgnlake.store.zstd import zstd

    # The default refuses windows over 128 MiB, and so the output of `zstd --long=31`.
    window = zstd.DecompressionParameter.window_log_max
    return zstd.ZstdDecompressor(options={window: window.bounds()[1]}), zstd.ZstdError


def _gzip() -> DecoderAndError:
    import zlib

    return _Inflater(16 + zlib.MAX_WBITS), zlib.error


def _deflate() -> DecoderAndError:
    import zlib

    return _Inflater(-zlib.MAX_WBITS), zlib.error


def _bzip2() -> DecoderAndError:
    import bz2

    return bz2.BZ2Decompressor(), OSError


def _xz_or_lzma() -> DecoderAndError:
    import lzma

    return lzma.LZMADecompressor(), lzma.LZMAError


_SKIPPABLE_FRAMES = tuple(bytes([first]) + b"\x2a\x4d\x18" for first in range(0x50, 0x60))

ZSTD = Codec("zstd", _zstd, (b"\x28\xb5\x2f\xfd", *_SKIPPABLE_FRAMES))
GZIP = Codec("gzip", _gzip, (b"\x1f\x8b",))
BZIP2 = Codec("bzip2", _bzip2, tuple(b"BZh%d" % level for level in range(1, 10)))
XZ = Codec("xz", _xz_or_lzma, (b"\xfd7zXZ\x00",))
# These two have no magic number, and are met only inside a zip.
DEFLATE = Codec("deflate", _deflate)
LZMA = Codec("LZMA", _xz_or_lzma)


def find_codec(head: bytes) -> Codec | None:
    return next((codec for codec in (ZSTD, GZIP, BZIP2, XZ) if head.startswith(codec.magics)), None)


def decompressed(raw: Stream) -> Stream:
    """The stream decoded if it starts like compressed data, else the stream itself."""
    codec = find_codec(raw.peek(MAGIC_SIZE))
    return Stream(_decode_members(raw, codec)) if codec else raw


def decode_member(raw: Stream, codec: Codec) -> Generator[bytes, None, bool]:
    """Decode one member and leave `raw` just after it. Returns False if `raw` ran out first."""
    try:
        decoder, bad_data = codec.new_decoder()
    except ImportError as error:
        message = f"this Python cannot read {codec.name} data: {error}"
        raise DamageError(DamageKind.UNREADABLE, message) from error
    try:
        while not decoder.eof:
            if not (data := raw.read()):
                return False
            yield decoder.decompress(data, PIECE_SIZE)
            # Not `needs_input`: bzip2 sets it while it still holds output, which a cut would then lose.
            while not decoder.eof and (piece := decoder.decompress(b"", PIECE_SIZE)):
                yield piece
    except (bad_data, MemoryError) as error:
        raise _decoding_failed(codec, error) from error
    raw.unread(decoder.unused_data)
    return True


def _decode_members(raw: Stream, codec: Codec) -> Pieces:
    while True:
        if not (yield from decode_member(raw, codec)):
            raise cut_short(codec.name)
        yield VERIFIED
        _skip_zero_padding(raw)
        if not (following := raw.peek(MAGIC_SIZE)):
            return
        # A file that ends inside the next magic number was cut, which the next round reports.
        if not any(magic.startswith(following) for magic in codec.magics):
            if not (next_codec := find_codec(following)):
                message = f"the {codec.name} data is followed by other bytes, which were not read"
                raise DamageError(DamageKind.CORRUPT, message)
            codec = next_codec


def _skip_zero_padding(raw: Stream) -> None:
    # Reading at the end, where `peek` gives nothing, raises any damage in the layer below.
    while raw.peek(1) in (b"\0", b"") and (data := raw.read()):
        raw.unread(bytes(data).lstrip(b"\0"))


def _decoding_failed(codec: Codec, error: BaseException) -> DamageError:
    reason = str(error).rpartition(": ")[2]
    # zstd raises the same class of error for a window that it cannot allocate as for bad data.
    if isinstance(error, MemoryError) or "memory" in reason:
        return DamageError(DamageKind.UNREADABLE, f"there is too little memory for the {codec.name} data")
    return DamageError(DamageKind.CORRUPT, f"the {codec.name} data is corrupt ({reason})")
