"""zstd, gzip, bzip2 and xz: one loop over the members of any of them.

The libraries' file readers hide where a member ends, and that is where its checksum is tested.
Each library but zlib is imported on first use, to keep start-up short.
"""

import zlib
from typing import Any

from .streams import CHECKSUM_PASSED, ByteStream, DamageError, DamageKind, Pieces, cut_short, decoding_failed

MAGIC_SIZE = 6
# Bounds memory whatever the compression ratio. Larger pieces measure slower: they fall out of the cache.
PIECE_SIZE = 96 * 1024

_SKIPPABLE_FRAMES = tuple(bytes([first]) + b"\x2a\x4d\x18" for first in range(0x50, 0x60))
_MAGICS = {
    "zstd": (b"\x28\xb5\x2f\xfd", *_SKIPPABLE_FRAMES),
    "gzip": (b"\x1f\x8b",),
    "bzip2": tuple(b"BZh%d" % level for level in range(1, 10)),
    "xz": (b"\xfd7zXZ\x00",),
}


def find_codec(head: bytes) -> str | None:
    return next((codec for codec, magics in _MAGICS.items() if head.startswith(magics)), None)


def open_decompressed(raw: ByteStream) -> ByteStream:
    """Return the stream decompressed if it starts like compressed data, and otherwise as it is."""
    codec = find_codec(raw.peek(MAGIC_SIZE))
    return ByteStream(_decode_members(raw, codec)) if codec else raw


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
    from pgnlake.store.zstd import zstd

    # The default refuses windows over 128 MiB, and so the output of `zstd --long=31`.
    window = zstd.DecompressionParameter.window_log_max
    return zstd.ZstdDecompressor(options={window: window.bounds()[1]}), zstd.ZstdError


def _decode_member(raw: ByteStream, codec: str) -> Pieces:
    """Decode one member and leave `raw` just after it."""
    try:
        decoder, bad_data = _new_decoder(codec)
    except ImportError as error:
        raise DamageError(DamageKind.UNREADABLE, f"this Python cannot read {codec} data: {error}") from error
    try:
        while not decoder.eof:
            if not (data := raw.read()):
                raise cut_short(codec)
            yield decoder.decompress(data, PIECE_SIZE)
            # Not `needs_input`: bzip2 sets it while it still holds output, which a cut would then lose.
            while not decoder.eof and (piece := decoder.decompress(_unconsumed(decoder), PIECE_SIZE)):
                yield piece
    except (bad_data, MemoryError) as error:
        raise decoding_failed(codec, error) from error
    raw.unread(decoder.unused_data)


def _unconsumed(decoder: Any) -> bytes:
    """Return the input that zlib had no room for. The other libraries keep theirs."""
    return getattr(decoder, "unconsumed_tail", b"")


def _decode_members(raw: ByteStream, codec: str) -> Pieces:
    while True:
        yield from _decode_member(raw, codec)
        yield CHECKSUM_PASSED
        _skip_zero_padding(raw)
        if not (following := raw.peek(MAGIC_SIZE)):
            return
        # A file that ends inside the next magic number was cut, which the next round reports.
        if not any(magic.startswith(following) for magic in _MAGICS[codec]):
            if not (next_codec := find_codec(following)):
                message = f"the {codec} data is followed by other bytes, which were not read"
                raise DamageError(DamageKind.CORRUPT, message)
            codec = next_codec


def _skip_zero_padding(raw: ByteStream) -> None:
    # Reading at the end, where `peek` gives nothing, raises any damage in the layer below.
    while raw.peek(1) in (b"\0", b"") and (data := raw.read()):
        raw.unread(bytes(data).lstrip(b"\0"))
