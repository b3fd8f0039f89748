"""Naming the format of a file that is not PGN. Each description can follow "it seems to be"."""

import codecs
import re
from contextlib import suppress

from .decompress import find_codec

HEAD_SIZE = 4096

_PARQUET_START = b"PAR1\x15"
# These are zips too, known by the name of their first member.
_OFFICE_DOCUMENT = rb"PK\x03\x04.{26}(\[Content_Types\]\.xml|_rels/\.rels|mimetypeapplication/vnd\.oasis)"

# The formats that puremagic lacks, or cannot tell from PGN or from one another. The first pattern to match wins.
_SIGNATURES = (
    (rb"Scid\.s[in]\x00", "a Scid database"),
    (rb"\x00\x00[\x24\x2c]\x00\x2e\x01", "a ChessBase file"),
    # A .cbv: its magic, a count of files, and the size of an entry, which is at least 140.
    (rb"\x08\x00.\x00[\x8c-\xff]", "a ChessBase archive"),
    (_PARQUET_START, "a Parquet file, which must be unpacked first"),
    (rb"ARROW1\x00\x00", "an Arrow or Feather file; save it as Parquet, or pass its table in Python"),
    (
        rb'(?i)([\w "]*[,;\t])*"?movetext"?([,;\t][\w "]*)*\r?\n',
        "a CSV table of games; save it as Parquet, or pass its table in Python",
    ),
    (rb".{8}DUCK..\x00\x00", "a DuckDB database"),
    (rb"%PDF-\d\.\d", "a PDF document"),
    (rb"\{\\rtf1", "an RTF document"),
    (_OFFICE_DOCUMENT, "a Word or other office document"),
    (rb"PK\x03\x04|PK\x07\x08", "a zip archive inside another archive"),  # a source has been unpacked once already
)
# A file of these types is not PGN even if a tag or a move shows in it.
_CONTAINERS = {".tar", ".7z", ".rar", ".lz4", ".lz", ".doc", ".db"}
_MIN_SIGNATURE_BYTES = 3  # shorter ones match by chance

# Patterns for the start of the text, in any case.
_GAMELESS = (
    (rb"version https://git-lfs\.github\.com/spec/", "a Git LFS pointer"),
    (rb"(?=<).*<(!doctype html|html|head|body)\b", "an HTML page"),
    (rb"<\?xml", "an XML document"),
    (rb'\{\s*("[^"]*"\s*:|\}\s*\Z)|\[\s*([{"]|\]\s*\Z)', "JSON"),
    (rb"([1-8pnbrqk]{1,8}/){7}[1-8pnbrqk]{1,8} [wb]\b", "a list of FEN or EPD positions"),
)

_TAG_OR_MOVE = rb'\[\s*\w+\s*"[^"\n]*"\s*\]|\d\.\s*([a-h][1-8]|[KQRBN]x?[a-h][1-8])'
# NUL is counted apart: a crash or an unfinished download leaves long runs of it in real PGN.
_CONTROL_BYTES = bytes(set(range(1, 32)) - set(b"\t\n\v\f\r\x1a\x1b"))


def is_zip_archive(head: bytes) -> bool:
    is_zip = head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"))
    return is_zip and not re.match(_OFFICE_DOCUMENT, head, re.DOTALL)


def is_parquet_file(head: bytes) -> bool:
    return head.startswith(_PARQUET_START)


def describe_foreign(head: bytes) -> str | None:
    """Say what a source seems to be, if its first decoded bytes show that it is certainly not PGN."""
    if head.startswith(b'[Event "'):  # which spares a folder of small files the patterns
        return None
    for pattern, description in _SIGNATURES:
        if re.match(pattern, head, re.DOTALL):
            return description
    controls, nuls = len(head) - len(head.translate(None, _CONTROL_BYTES)), head.count(0)
    if not controls and not nuls:
        return None
    if find_codec(head):
        return "a file that was compressed twice"
    shows_pgn = re.search(_TAG_OR_MOVE, head)
    if (extension := _usual_extension(head)) and (extension in _CONTAINERS or not shows_pgn):
        return f"a {extension} file"
    # One random byte in ten is a control byte.
    return "binary data" if controls >= max(16, (len(head) - nuls) // 20) and not shows_pgn else None


def describe_gameless(head: bytes) -> str:
    """Say what a source seems to be, given that no game was found in it."""
    if foreign := describe_foreign(head):
        return foreign
    text = head.removeprefix(codecs.BOM_UTF8).strip()
    if not text and len(head) < HEAD_SIZE:
        return "an empty file"
    for pattern, description in _GAMELESS:
        if re.match(pattern, text, re.DOTALL | re.IGNORECASE):
            return description
    return "binary data" if b"\0" in head else "text with no game in it"


def _usual_extension(head: bytes) -> str | None:
    import puremagic

    with suppress(puremagic.PureError):
        for match in puremagic.magic_string(head):
            # A negative offset is from the end of the file, which the head is not.
            if match.offset >= 0 and len(match.byte_match.strip(b"\0")) >= _MIN_SIGNATURE_BYTES:
                return str(match.extension) or None
    return None
