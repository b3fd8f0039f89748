"""Files that are not PGN are named, and PGN is never mistaken for one of them."""

import gzip
import io
import random
import tarfile
import zipfile

import pytest

from pgnlake.ingest.sources.sniff import HEAD_SIZE, describe_foreign, describe_gameless

GAME = b'[Event "?"]\n\n1. e4 e5 *\n\n'
NOISE = random.Random(0).randbytes(HEAD_SIZE)


def tarred(format: int) -> bytes:
    file, entry = io.BytesIO(), tarfile.TarInfo("games.pgn")
    entry.size = len(GAME)
    with tarfile.open(fileobj=file, mode="w", format=format) as archive:
        archive.addfile(entry, io.BytesIO(GAME))
    return file.getvalue()


def zipped(name: str) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, GAME)
    return file.getvalue()


FOREIGN = [
    (tarred(tarfile.GNU_FORMAT), "a .tar file"),
    (tarred(tarfile.PAX_FORMAT), "a .tar file"),
    (zipped("[Content_Types].xml"), "a Word or other office document"),
    (zipped("games.pgn"), "a zip archive inside another archive"),
    (gzip.compress(GAME), "a file that was compressed twice"),
    (b"%PDF-1.7\n" + GAME, "a PDF document"),
    (b"7z\xbc\xaf\x27\x1c\x00\x04", "a .7z file"),
    (b"Rar!\x1a\x07\x01\x00", "a .rar file"),
    (b"\x04\x22\x4d\x18\x64\x40\xa7\x1a\x00\x00\x80" + GAME, "a .lz4 file"),
    (b"\x89PNG\r\n\x1a\n" + NOISE[:100], "a .png file"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500) + GAME, "a .doc file"),
    (b"SQLite format 3\0" + GAME, "a .db file"),
    (b"{\\rtf1\\ansi " + GAME, "an RTF document"),
    (bytes.fromhex("00002c002e0100000002"), "a ChessBase file"),
    (b"Scid.si\x00\x01\x90", "a Scid database"),
    (b"\x7fELF\x02\x01\x01" + NOISE, "binary data"),
    (NOISE, "binary data"),
]


@pytest.mark.parametrize(("head", "description"), FOREIGN, ids=[description for _, description in FOREIGN])
def test_another_format_is_named(head: bytes, description: str) -> None:
    assert describe_foreign(head[:HEAD_SIZE]) == describe_gameless(head[:HEAD_SIZE]) == description


@pytest.mark.parametrize(
    "head",
    [
        GAME,
        b"\x00\x01\x02e4 e5\x1a",
        bytes(HEAD_SIZE),
        NOISE[:2000] + GAME,
        bytes(100) + GAME,
        b"BM's games\n" + bytes(100) + GAME,
        b"From the club\n" + GAME + bytes(100),
        b"\xef\xbb\xbf" + bytes(HEAD_SIZE),
        b"%PDF-export of the club's games\n" + GAME,
        b"{" + b"x" * 256 + b"ustar}" + GAME,
        ("{" + "Ход конём. " * 400).encode("cp1251"),
        ("{" + "王 a " * 400).encode("iso2022_jp"),
    ],
    ids=len,
)
def test_what_may_be_pgn_is_not_foreign(head: bytes) -> None:
    assert describe_foreign(head[:HEAD_SIZE]) is None


@pytest.mark.parametrize(
    ("head", "description"),
    [
        (b"", "an empty file"),
        (b"\xef\xbb\xbf\r\n", "an empty file"),
        (b"\n<!DOCTYPE html>\n<title>404</title>", "an HTML page"),
        (b'<?xml version="1.0"?><Error/>', "an XML document"),
        (b'{"error": "Not found"}', "JSON"),
        (b'[\n {"id": 1}]', "JSON"),
        (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        (b"8/8/8/4k3/8/8/4P3/4K3 w - - bm Kd2;", "a list of FEN or EPD positions"),
        (bytes(20), "binary data"),
        (b"{A comment}", "text with no game in it"),
    ],
)
def test_text_with_no_game_is_described(head: bytes, description: str) -> None:
    assert describe_foreign(head) is None
    assert describe_gameless(head) == description
