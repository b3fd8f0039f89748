"""UTF-16, and any encoding that the user names, turned into the UTF-8 that the tokenizer reads.

UTF-8 and Windows-1252 need nothing here: the core tells them apart value by value.
"""

import codecs
import re

from .streams import CHECKSUM_PASSED, ByteStream, Pieces

# The start of a text, and its encoding. UTF-32's little-endian mark begins with UTF-16's.
_WIDE_STARTS = (
    (rb"\xff\xfe\x00\x00|\x00\x00\xfe\xff", "utf-32"),
    (rb"\xff\xfe|\xfe\xff", "utf-16"),
    (rb"([\t\n\r -~]\x00){4}", "utf-16-le"),
    (rb"(\x00[\t\n\r -~]){4}", "utf-16-be"),
)


def as_utf8(text: ByteStream, encoding: str | None) -> ByteStream:
    """Return the text as UTF-8.

    A UTF-16 or UTF-32 start, or a byte order mark, outranks `encoding`, which may be meant for other sources.
    """
    start = text.peek(8)
    encoding = next((wide for pattern, wide in _WIDE_STARTS if re.match(pattern, start)), encoding)
    if encoding is None or start.startswith(codecs.BOM_UTF8):
        return text
    return ByteStream(_to_utf8(text, encoding))


def _to_utf8(text: ByteStream, encoding: str) -> Pieces:
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    while text.peek(1):
        start = text.position
        data = text.read()
        text.peek(1)  # Reading on makes the decompressor check any checksum that follows this piece.
        checksummed_to = max(text.checksummed_to - start, 0)
        if checksummed_to:
            yield decoder.decode(data[:checksummed_to]).encode()
            yield CHECKSUM_PASSED
        yield decoder.decode(data[checksummed_to:]).encode()
    text.read()  # Raises any damage in the layer below.
    yield decoder.decode(b"", final=True).encode()
