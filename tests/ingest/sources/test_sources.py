"""Packed, cut and corrupt files give the right bytes, and say which of them can be trusted."""

import bz2
import errno
import gzip
import io
import lzma
import os
import random
import struct
import subprocess
import sys
import threading
import tracemalloc
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.ingest.sources.sniff import HEAD_SIZE
from pgnlake.ingest.sources.source import Source, open_sources
from pgnlake.ingest.sources.streams import DamageKind

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile

CUT, CORRUPT, UNREADABLE = DamageKind.CUT, DamageKind.CORRUPT, DamageKind.UNREADABLE


def games(count: int, seed: int) -> bytes:
    rng = random.Random(seed)
    return "".join(f'[White "Réti {rng.random()}"]\n\n1. Nf3 d5 2. c4 *\n\n' for _ in range(count)).encode()


A, B, C = games(100, 1), games(20, 2), games(30, 3)
LARGE = games(12_000, 4)

PACK: dict[str, Callable[[bytes], bytes]] = {
    "zstd": lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
    "gzip": lambda data: gzip.compress(data, 1, mtime=0),
    "bzip2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
}
OPEN: dict[str, Any] = {"zstd": zstd.open, "gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
ZIP_METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD]

every_codec = pytest.mark.parametrize("codec", PACK)


@dataclass
class Outcome:
    name: str
    data: bytes
    kind: DamageKind | None
    message: str
    checksummed_to: int

    @property
    def trusted(self) -> bytes:
        return self.data[: self.checksummed_to] if self.kind is CORRUPT else self.data


def drain(source: Source, buffer_size: int) -> Outcome:
    """Read to the end, holding the source to its guarantees on the way."""
    buffer, data, checksummed_to = memoryview(bytearray(buffer_size)), bytearray(), 0
    while True:
        count = source.readinto(buffer)
        data += buffer[:count]
        assert checksummed_to <= source.checksummed_to <= len(data)
        checksummed_to = source.checksummed_to
        if count < buffer_size:
            break
        assert source.damage is None
    assert source.readinto(buffer) == 0
    assert source.head == data[:HEAD_SIZE]
    kind, message = (source.damage.kind, source.damage.message) if source.damage else (None, "")
    return Outcome(source.name, bytes(data), kind, message, checksummed_to)


def read_input(name: str, buffer_size: int = 50_000) -> list[Outcome]:
    return [drain(source, buffer_size) for source in open_sources(find_inputs([name])[0])]


def read_all(content: bytes, buffer_size: int = 50_000) -> list[Outcome]:
    path = Path("f")
    path.write_bytes(content)
    try:
        return read_input("f", buffer_size)
    finally:
        path.unlink()


def read(content: bytes, buffer_size: int = 50_000) -> Outcome:
    (outcome,) = read_all(content, buffer_size)
    return outcome


def flipped(data: bytes, offset: int, bits: int = 0x10) -> bytes:
    changed = bytearray(data)
    changed[offset] ^= bits
    return bytes(changed)


class Unseekable(io.BytesIO):
    def seek(self, *_: int) -> int:
        raise OSError


def zipped(
    members: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED, streamed: bool = False, zip64: bool = False
) -> bytes:
    file = Unseekable() if streamed else io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(data)
    return file.getvalue()


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("content", [b"", b"*", b"\xef\xbb\xbf" + A, b"R\xe9ti\0", LARGE], ids=len)
@pytest.mark.parametrize("buffer_size", [7, 4096, 1 << 20])
def test_plain_bytes_pass_untouched(content: bytes, buffer_size: int) -> None:
    assert read(content, buffer_size) == Outcome("f", content, None, "", 0)


@every_codec
@pytest.mark.parametrize("buffer_size", [1, 7, len(A), 1 << 20])
def test_concatenated_members(codec: str, buffer_size: int) -> None:
    outcome = read(b"".join(map(PACK[codec], [A, b"", B, C])), buffer_size)
    assert outcome == Outcome("f", A + B + C, None, "", len(A + B + C))


def test_members_of_different_codecs() -> None:
    assert read(b"".join(pack(LARGE) for pack in PACK.values())).data == LARGE * 4


@every_codec
def test_cut_at_every_offset(codec: str) -> None:
    first, second = PACK[codec](B), PACK[codec](C)
    for length in range(6, len(first + second)):
        outcome = read((first + second)[:length])
        assert outcome.kind is (None if length == len(first) else CUT)
        assert (B + C).startswith(outcome.data)
        assert outcome.checksummed_to == (len(B) if length >= len(first) else 0)
    assert outcome.message == f"the {codec} data ends early: the file was cut short"


@every_codec
@pytest.mark.parametrize("fraction", [0.4, 0.7, 0.99999])
def test_cut_keeps_at_least_what_the_library_can_read(codec: str, fraction: float) -> None:
    packed = PACK[codec](LARGE)
    packed = packed[: int(len(packed) * fraction)]
    readable = 0
    with OPEN[codec](io.BytesIO(packed)) as file, pytest.raises(EOFError):  # noqa: PT012
        while True:
            readable += len(file.read1(4096))
    outcome = read(packed)
    assert LARGE.startswith(outcome.data)
    assert len(outcome.data) >= readable > 0


@pytest.mark.parametrize(("codec", "checksum_at"), [("zstd", -1), ("gzip", -8), ("bzip2", -2), ("xz", -28)])
@pytest.mark.parametrize("buffer_size", [13, 1 << 20])
def test_bad_checksum_in_second_of_three_members(codec: str, checksum_at: int, buffer_size: int) -> None:
    pack = PACK[codec]
    outcome = read(pack(B) + flipped(pack(LARGE), checksum_at) + pack(C), buffer_size)
    assert (outcome.kind, outcome.trusted) == (CORRUPT, B)
    assert outcome.message.startswith(f"the {codec} data is corrupt")


@every_codec
def test_zero_padding_is_fine_and_other_trailing_bytes_are_not(codec: str) -> None:
    packed = PACK[codec](A)
    assert read(packed + bytes(4) + packed + bytes(200_000)) == Outcome("f", A + A, None, "", 2 * len(A))
    for trailer in (b"\n", b"<html>", bytes(200_000) + b"x"):
        outcome = read(packed + trailer)
        assert (outcome.kind, outcome.trusted) == (CORRUPT, A)
        assert "followed by other bytes" in outcome.message


def test_zstd_skippable_frames() -> None:
    skippable = b"\x5e\x2a\x4d\x18" + len(LARGE).to_bytes(4, "little") + LARGE
    outcome = read(skippable + PACK["zstd"](A) + skippable + PACK["zstd"](B) + skippable)
    assert (outcome.data, outcome.kind) == (A + B, None)


def test_zstd_long_window() -> None:
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    packed = compressor.compress(A) + compressor.flush()
    with pytest.raises(zstd.ZstdError, match="too much memory"):
        zstd.decompress(packed)
    assert read(packed).data == A


@pytest.mark.parametrize("codec", [*PACK, "zip"])
def test_memory_does_not_grow_with_the_compression_ratio(codec: str) -> None:
    blank = b" " * (16 << 20)
    Path("f").write_bytes(zipped({"a": blank}, zipfile.ZIP_BZIP2) if codec == "zip" else PACK[codec](blank))
    buffer, total = memoryview(bytearray(1 << 20)), 0
    tracemalloc.start()
    try:
        for source in open_sources(find_inputs(["f"])[0]):
            while count := source.readinto(buffer):
                total += count
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert total == len(blank)
    assert peak < 4 << 20


@pytest.mark.parametrize("pack", [bytes, PACK["gzip"], lambda data: zipped({"a.pgn": data})])
def test_input_position_follows_the_raw_bytes(pack: Callable[[bytes], bytes]) -> None:
    size = Path("f").write_bytes(pack(LARGE))
    buffer, positions = memoryview(bytearray(50_000)), []
    for source in open_sources(find_inputs(["f"])[0]):
        while source.readinto(buffer):
            positions.append(source.input_position)
    assert positions == sorted(positions)
    assert positions[0] < size - 100 < positions[-1] <= size


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, PACK["zstd"], lambda data: zipped({"a.pgn": data})])
def test_utf16_becomes_utf8(encoding: str, pack: Callable[[bytes], bytes]) -> None:
    text = "♞😀" * 40_000
    assert read(pack(("\ufeff" + text).encode(encoding)), 999).data == text.encode()


def test_utf16_checksummed_to_counts_delivered_bytes() -> None:
    first, second = PACK["gzip"](B.decode().encode("utf-16")), PACK["gzip"](LARGE)
    for rest in (flipped(second, -8), b"junk"):
        outcome = read(first + rest)
        assert (outcome.kind, outcome.trusted) == (CORRUPT, B)


def test_utf16_that_ends_inside_a_character() -> None:
    assert read("1. e4".encode("utf-16")[:-1]).data == "1. e\ufffd".encode()


@pytest.mark.parametrize("method", ZIP_METHODS)
@pytest.mark.parametrize("streamed", [False, True])
def test_zip_members_in_archive_order(method: int, streamed: bool) -> None:
    others = dict.fromkeys(["readme.txt", "__MACOSX/z.pgn", "d/.x.pgn", ".d/x.pgn"], C)
    members = {"z.pgn": LARGE, "d/": b"", **others, "d/Réti.PGN.gz": PACK["gzip"](B), "./e.bpgn": b""}
    assert read_all(zipped(members, method, streamed)) == [
        Outcome("f/z.pgn", LARGE, None, "", len(LARGE)),
        Outcome("f/d/Réti.PGN.gz", B, None, "", len(B)),
        Outcome("f/./e.bpgn", b"", None, "", 0),
    ]


def test_zip_without_pgn_names_gives_every_file() -> None:
    outcomes = read_all(zipped({"a.txt": A, "d/": b"", ".DS_Store": C, "b": B}))
    assert [(outcome.name, outcome.data) for outcome in outcomes] == [("f/a.txt", A), ("f/b", B)]


def test_empty_zip() -> None:
    assert read(zipped({})) == Outcome("f", b"", UNREADABLE, "the zip archive has no files in it", 0)


def test_word_document_is_not_opened_as_a_zip() -> None:
    document = zipped({"[Content_Types].xml": b"<?xml", "word/document.xml": b"<?xml"})
    assert read(document).data == document


@pytest.mark.parametrize(
    ("field_at", "kind", "message"),
    [(8, UNREADABLE, "encrypted"), (10, UNREADABLE, "Deflate64"), (16, CORRUPT, "checksum")],
)
def test_bad_zip_member_spares_the_others(field_at: int, kind: DamageKind, message: str) -> None:
    archive = zipped({"a.pgn": A, "b.pgn": B})
    archive = flipped(archive, field_at - 2, 1)  # the member's own header has the directory's fields, two bytes earlier
    bad, good = read_all(flipped(archive, archive.index(b"PK\x01\x02") + field_at, 1))
    assert (bad.kind, bad.trusted, good.kind, good.data) == (kind, b"", None, B)
    assert message in bad.message


@pytest.mark.parametrize(("streamed", "zip64"), [(False, False), (False, True), (True, False), (True, True)])
def test_cut_zip_says_that_it_was_cut(streamed: bool, zip64: bool) -> None:
    archive = zipped({"b.pgn": B, "readme": b"hello", "c.pgn": C}, streamed=streamed, zip64=zip64)
    assert [outcome.data for outcome in read_all(archive)] == [B, C]
    for length in range(4, len(archive), 3):
        outcome = read(archive[:length])
        assert (outcome.data, outcome.kind) == (b"", CUT)
        assert "cut short" in outcome.message


def test_joined_zips_do_not_lose_members_silently() -> None:
    outcome = read(zipped({"a.pgn": A}) + zipped({"b.pgn": B}))
    assert (outcome.data, outcome.kind) == (b"", CUT)
    assert "joined to another" in outcome.message


def test_split_zip_is_read_only_if_it_has_one_part() -> None:
    file = io.BytesIO()
    file.write(b"PK\x07\x08")  # as `zip -s` begins
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.pgn", A)
    assert read(file.getvalue()) == Outcome("f/a.pgn", A, None, "", len(A))
    assert "one part of a split archive" in read(file.getvalue()[:1000]).message


@pytest.mark.parametrize("method", ZIP_METHODS)
def test_no_flipped_bit_in_a_zip_raises_or_passes_wrong_bytes(method: int) -> None:
    text = games(3, 5)
    archive = zipped({"a.pgn": text}, method)
    for offset in range(4, len(archive)):
        for bits in (0x01, 0x80):
            for outcome in read_all(flipped(archive, offset, bits)):
                assert outcome.kind or outcome.data == text


def with_entry(archive: bytes, *, method: int, crc: int, size: int) -> bytes:
    """Change what the directory says of the only member."""
    changed, entry = bytearray(archive), archive.rindex(b"PK\x01\x02")
    for offset, layout, value in ((10, "<H", method), (16, "<I", crc), (24, "<I", size)):
        struct.pack_into(layout, changed, entry + offset, value)
    return bytes(changed)


def test_zip_member_packed_with_xz() -> None:
    stored = zipped({"a.pgn": lzma.compress(LARGE, check=lzma.CHECK_NONE, preset=0)}, zipfile.ZIP_STORED)
    archive = with_entry(stored, method=95, crc=zlib.crc32(LARGE), size=len(LARGE))
    assert read(archive) == Outcome("f/a.pgn", LARGE, None, "", len(LARGE))
    wrong = read(with_entry(stored, method=95, crc=0, size=len(LARGE)))
    assert (wrong.kind, wrong.trusted) == (CORRUPT, b"")


def test_zip_member_is_read_past_a_size_that_has_wrapped_round() -> None:
    """macOS writes no zip64, and so records the size of a large member modulo 4 GiB."""
    archive = with_entry(zipped({"a.pgn": LARGE}), method=zipfile.ZIP_DEFLATED, crc=zlib.crc32(LARGE), size=1000)
    assert read(archive) == Outcome("f/a.pgn", LARGE, None, "", len(LARGE))


def test_zip_member_may_have_another_name_in_its_own_header() -> None:
    archive = zipped({"d/a.pgn": A}).replace(b"d/a.pgn", b"d\\a.pgn", 1)
    assert read(archive) == Outcome("f/d/a.pgn", A, None, "", len(A))


def test_zip_name_in_utf8_without_the_flag() -> None:
    archive = zipped({"R__ti.pgn": A})
    assert read(archive.replace(b"R__ti", "Réti".encode())).name == "f/Réti.pgn"
    assert read(archive.replace(b"R__ti", "d\\Rét".encode("cp437"))).name == "f/d/Rét.pgn"


@pytest.mark.parametrize("pack", [bytes, PACK["zstd"], lambda data: zipped({"a.pgn": data})])
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
@pytest.mark.parametrize("pipe", ["stdin", "non-blocking stdin", "fifo"])
def test_pipes(pack: Callable[[bytes], bytes], pipe: str, monkeypatch: pytest.MonkeyPatch) -> None:
    def write(target: int | str) -> None:
        with open(target, "wb", buffering=0) as file:  # noqa: PTH123
            packed = pack(LARGE)
            for piece in (packed[:1], packed[1:3], packed[3:]):
                file.write(piece)

    if pipe == "fifo":
        os.mkfifo("fifo")
        threading.Thread(target=write, args=["fifo"], daemon=True).start()
        (outcome,) = read_input("fifo")
    else:
        read_end, write_end = os.pipe()
        os.set_blocking(read_end, pipe == "stdin")
        threading.Thread(target=write, args=[write_end], daemon=True).start()
        with os.fdopen(read_end) as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            (outcome,) = read_input("-")
            assert not stdin.closed
    assert (outcome.data, outcome.kind) == (LARGE, None)


@pytest.mark.parametrize("packed", [False, True])
def test_read_error_keeps_the_bytes_before_it(packed: bool, monkeypatch: pytest.MonkeyPatch) -> None:
    class FailingDisk(io.BytesIO):
        def readinto1(self, buffer: Any) -> int:
            if count := self.readinto(buffer):
                return count
            raise OSError(errno.EIO, "Input/output error")

    content = PACK["gzip"](LARGE)[:80_000] if packed else LARGE
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(FailingDisk(content)))
    (outcome,) = read_input("-")
    assert outcome.data == (zlib.decompressobj(31).decompress(content) if packed else LARGE)
    assert (outcome.kind, outcome.message) == (UNREADABLE, "the file cannot be read: Input/output error")


def test_file_that_vanishes_after_it_was_listed() -> None:
    Path("f").write_bytes(A)
    (input,) = find_inputs(["f"])
    Path("f").unlink()
    assert [source.damage and source.damage.kind for source in open_sources(input)] == [UNREADABLE]


def test_plain_file_loads_no_heavy_module() -> None:
    Path("f").write_bytes(A)
    program = """
import sys
before = set(sys.modules)
from pgnlake.ingest.sources import inputs, source
list(source.open_sources(inputs.find_inputs(["f"])[0]))
print(*sys.modules.keys() - before)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "pyarrow", "puremagic", "zipfile", "backports.zstd", "compression.zstd"} & set(loaded)
