"""Says what a file seems to be when it is not PGN. Each description can follow "it seems to be"."""

import codecs
import re

HEAD_SIZE = 4096

# These are zips too, known by the name of their first member.
_OFFICE_DOCUMENT = rb"PK\x03\x04.{26}(\[Content_Types\]\.xml|_rels/\.rels|mimetypeapplication/vnd\.oasis)"

# Patterns for the first bytes; the first to match wins.
_FOREIGN = (
    (rb".{257}ustar(\x0000|  \x00)", "a tar archive"),
    (rb"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    (rb"Rar!\x1a\x07", "a RAR archive"),
    (rb"\x04\x22\x4d\x18", "an LZ4 file"),
    (rb"LZIP\x01", "an lzip file"),
    (rb"\x1f\x9d", "a Unix compress (.Z) file"),
    (_OFFICE_DOCUMENT, "a Word or other office document"),
    (rb"PK\x07\x08", "one part of a split zip archive"),
    # Sources arrive here unpacked, so these two were packed more often than is undone.
    (rb"PK\x03\x04", "a zip archive inside another archive"),
    (rb"\x1f\x8b\x08|\x28\xb5\x2f\xfd|BZh[1-9]1AY&SY|\xfd7zXZ\x00", "a file that was compressed twice"),
    (rb"Scid\.s[in]\x00", "a Scid database"),
    (rb"\x00\x00[\x24\x2c]\x00\x2e\x01", "a ChessBase file"),
    # A .cbv: its magic, a count of files, and the size of an entry, which is at least 140.
    (rb"\x08\x00.\x00[\x8c-\xff]", "a ChessBase archive"),
    (rb"PAR1\x15", "a Parquet file"),
    (rb"SQLite format 3\x00", "an SQLite database"),
    (rb".{8}DUCK..\x00\x00", "a DuckDB database"),
    (rb"%PDF-\d\.\d", "a PDF document"),
    (rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a Word or other office document"),
    (rb"\{\\rtf1", "an RTF document"),
    (rb"\x89PNG\r\n\x1a\n", "a PNG image"),
    (rb"\xff\xd8\xff", "a JPEG image"),
    (rb"GIF8[79]a", "a GIF image"),
    (rb"RIFF.{4}WEBP", "a WebP image"),
    (rb"\x7fELF", "a program"),
)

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
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06")) and not re.match(_OFFICE_DOCUMENT, head, re.DOTALL)


def describe_foreign(head: bytes) -> str | None:
    """What a source seems to be, if its first decoded bytes show that it is certainly not PGN text."""
    if head.startswith(b'[Event "'):  # which spares a folder of small files the patterns
        return None
    for pattern, description in _FOREIGN:
        if re.match(pattern, head, re.DOTALL):
            return description
    return "binary data" if _is_binary(head) else None


def describe_gameless(head: bytes) -> str:
    """What a source seems to be, given that no game was found in it."""
    if foreign := describe_foreign(head):
        return foreign
    text = head.removeprefix(codecs.BOM_UTF8).strip()
    if not text and len(head) < HEAD_SIZE:
        return "an empty file"
    for pattern, description in _GAMELESS:
        if re.match(pattern, text, re.DOTALL | re.IGNORECASE):
            return description
    return "binary data" if b"\0" in head else "text with no game in it"


def _is_binary(head: bytes) -> bool:
    # One random byte in ten is a control byte.
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return controls >= max(16, (len(head) - head.count(0)) // 20) and not re.search(_TAG_OR_MOVE, head)
