"""Threads that decompress a zstd file's frames give what one decompressor gives, whatever is wrong with the file."""

import gzip
import io
import random
import sys
import threading
import tracemalloc
from pathlib import Path

import pytest
from helpers.frames import flipped, frames_of, in_frames
from helpers.support import contents_of, import_with, numbered_games, write_pgn

import pgnlake
from pgnlake.ingest.sources import decompress, zstd_frames
from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.ingest.sources.source import open_sources
from pgnlake.store.workers import start_workers
from pgnlake.store.zstd import zstd

pytestmark = pytest.mark.usefixtures("in_scratch")

TEXT = numbered_games(0, 600).replace("{c", "{Réti ♞ ").encode()
NOISE = random.Random(1).randbytes(1 << 20).hex().encode()


@pytest.fixture(autouse=True)
def taken_by_threads(monkeypatch):
    """Let threads take the frames of small files, a few at a time. The list has the size of each frame taken."""
    sizes, real = [], zstd_frames._decompress

    def decompress_and_note(packed):
        assert threading.current_thread() is not threading.main_thread()
        frames = real(packed)
        sizes.extend(frame.size for frame in frames)
        return frames

    monkeypatch.setattr(decompress, "_HEAD_START", 0)
    monkeypatch.setattr(zstd_frames, "_TASK_BYTES", 1000)
    monkeypatch.setattr(zstd_frames, "_decompress", decompress_and_note)
    return sizes


def read(data, threads, encoding=None):
    """Return a file's text, how much of it was checksummed after each read, and its damage."""
    text, checksummed, buffer = bytearray(), [], memoryview(bytearray(7001))
    with start_workers(threads) as workers:
        for source in open_sources(*find_inputs([write_pgn(Path("a.zst"), data)]), encoding, workers=workers):
            while count := source.readinto(buffer):
                text += buffer[:count]
                checksummed.append(source.checksummed_to)
    return text, checksummed, source.damage and (source.damage.kind, source.damage.message)


@pytest.mark.parametrize("marked", [True, False], ids=["pzstd", "joined"])
@pytest.mark.parametrize("size", [7, 1001, 20_000])
def test_frames_may_end_anywhere(size, marked, taken_by_threads):
    packed = in_frames(TEXT, size, marked=marked)
    found = read(packed, 3)
    assert (found[0], found[2]) == (TEXT, None)
    assert found == read(packed, 1)
    assert sum(taken_by_threads) > len(packed) / 2


def test_other_members_and_padding_may_come_between_frames(taken_by_threads):
    frames = frames_of(TEXT, 2000)
    frames[5] += bytes(3000)
    frames[9] = gzip.compress(TEXT[18_000:20_000])
    assert read(b"".join(frames), 2)[::2] == (TEXT, None)
    assert len(frames[-1]) in taken_by_threads


def test_characters_of_another_encoding_may_be_split():
    assert read(in_frames(TEXT.decode().encode("utf-16"), 1001), 2)[::2] == (TEXT, None)


def test_damage_is_found_at_the_same_byte():
    packed, rng = in_frames(NOISE, 300_000), random.Random(2)
    places = [*rng.sample(range(len(packed)), 10), packed.rindex(b"\x50\x2a\x4d\x18") + 2, len(packed) - 1]
    for damaged in [*(packed[:at] for at in places), *(flipped(packed, at) for at in places), packed + b"more"]:
        found = read(damaged, 3)
        assert found[2]
        assert found == read(damaged, 1)


def test_bombs_and_huge_frames_are_streamed(monkeypatch):
    monkeypatch.setattr(zstd_frames, "MAX_TASK_TEXT", 2 << 20)
    monkeypatch.setattr(zstd_frames, "_MAX_FRAME_BYTES", 256 << 10)
    small, bomb = zstd.compress(TEXT), zstd.compress(bytes(50 << 20))
    path = write_pgn(Path("a.zst"), (small * 3 + bomb) * 3 + small + zstd.compress(NOISE) * 20)
    tracemalloc.start()
    try:
        with start_workers(2) as workers:
            for source in open_sources(*find_inputs([path]), workers=workers):
                source.skip_to(1 << 40)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (source.position, source.damage) == (10 * len(TEXT) + 3 * (50 << 20) + 20 * len(NOISE), None)
    assert peak < 16 << 20


@pytest.mark.parametrize("where", [None, "white_elo % 7 = 0"])
def test_a_download_that_is_resumed_gives_the_rows_of_one_frame(where, taken_by_threads):
    packed = in_frames(TEXT, 1001)
    for size in (len(packed) // 2, len(packed)):
        report = import_with(Path("db"), [write_pgn(Path("a.zst"), packed[:size])], threads=2, where=where)
        assert len(report.failures) == (size < len(packed))
    assert "is read on from line" in report.notes[0]
    assert taken_by_threads
    import_with(Path("one"), [write_pgn(Path("a.zst"), zstd.compress(TEXT))], where=where)
    assert contents_of("db") == contents_of("one")


def test_a_pipe_is_decompressed_by_threads_too(monkeypatch, taken_by_threads):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(in_frames(TEXT, 1001))))
    assert pgnlake.check("-", threads=2).games == 600
    assert taken_by_threads
