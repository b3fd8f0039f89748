"""UTF-16, as Windows programs write it, turned into the UTF-8 that the tokenizer reads."""

import codecs

from pgnlake.ingest.streams import VERIFIED, Pieces, Stream


def transcoded(text: Stream) -> Stream:
    """The stream as UTF-8 if it starts with a UTF-16 byte-order mark, else the stream itself."""
    start = text.peek(4)
    # UTF-32's little-endian mark begins with UTF-16's.
    if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) and start != codecs.BOM_UTF32_LE:
        return Stream(_utf16_to_utf8(text))
    return text


def _utf16_to_utf8(text: Stream) -> Pieces:
    decoder = codecs.getincrementaldecoder("utf-16")(errors="replace")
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
