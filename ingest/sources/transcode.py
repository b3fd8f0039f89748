"""UTF-16, and any encoding that the user names, turned into the UTF-8 that the tokenizer reads.

UTF-8 and Windows-1252 need nothing here: the reader tells them apart value by value.
"""

import codecs
import re

from .streams import VERIFIED, Pieces, Stream

# The start of a text, and its encoding. UTF-32's little-endian mark begins with UTF-16's.
_WIDE_STARTS = (
    (rb"\xff\xfe\x00\x00|\x00\x00\xfe\xff", "utf-32"),
    (rb"\xff\xfe|\xfe\xff", "utf-16"),
    (rb"([\t\n\r -~]\x00){4}", "utf-16-le"),
    (rb"(\x00[\t\n\r -~]){4}", "utf-16-be"),
)


def transcoded(text: Stream, encoding: str | None) -> Stream:
    """A wide encoding that the text itself shows outranks `encoding`, which may be meant for other sources."""
    start = text.peek(8)
    encoding = next((wide for pattern, wide in _WIDE_STARTS if re.match(pattern, start)), encoding)
    if encoding is None or start.startswith(codecs.BOM_UTF8):
        return text
    return Stream(_to_utf8(text, encoding))


def _to_utf8(text: Stream, encoding: str) -> Pieces:
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    while text.peek(1):
        start = text.position
        data = text.read()
        text.peek(1)  # Shows whether a member ends with this piece.
        verified = max(text.verified - start, 0)
        if verified:
            yield decoder.decode(data[:verified]).encode()
            yield VERIFIED
        yield decoder.decode(data[verified:]).encode()
    text.read()  # Raises any damage in the layer below.
    yield decoder.decode(b"", final=True).encode()
