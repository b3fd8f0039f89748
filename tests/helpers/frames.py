"""zstd files of many frames."""

from pgnlake.store.zstd import zstd


def frames_of(text, size):
    checksummed = {zstd.CompressionParameter.checksum_flag: 1}
    return [zstd.compress(text[start : start + size], options=checksummed) for start in range(0, len(text), size)]


def in_frames(text, size, *, marked=True):
    """If they are `marked`, each comes after a skippable frame that gives its size, as pzstd writes them."""
    return b"".join(
        (b"\x50\x2a\x4d\x18\x04\0\0\0" + len(frame).to_bytes(4, "little")) * marked + frame
        for frame in frames_of(text, size)
    )


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]
