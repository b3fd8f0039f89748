"""The standard library's zstd, which came with Python 3.14."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["new_decompressor", "zstd"]


def new_decompressor() -> zstd.ZstdDecompressor:
    """Return a decompressor for one frame. The default one refuses windows over 128 MiB, as of `zstd --long=31`."""
    window = zstd.DecompressionParameter.window_log_max
    return zstd.ZstdDecompressor(options={window: window.bounds()[1]})
