"""Decompressing the frames of a zstd file on several threads, ahead of its reader.

Only frames that are whole, sound and small are taken here. Any other is left to the loop in decompress.py, so that
damage is found and reported in one way, and a huge frame is streamed.
"""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

from pgnlake.store.workers import Workers
from pgnlake.store.zstd import new_decompressor, zstd

from .streams import ZSTD_MAGICS, ByteStream

# pzstd's frames hold 8 MiB of text at its default level, and 32 MiB at level 19.
MAX_TASK_TEXT = 40 << 20
_MAX_FRAME_BYTES = 16 << 20
_TASK_BYTES = 256 << 10  # smaller frames go to a thread together
# Each piece needs the GIL once, and is copied once more, which is quick while it is in the cache.
_PIECE_SIZE = 1 << 20


class Frame(NamedTuple):
    size: int
    """In the file."""
    pieces: list[bytes]


def frames_ahead(raw: ByteStream, workers: Workers) -> Iterator[Frame]:
    """Yield the next frames, whose checksums have passed. Leave `raw` at the first that is not taken."""
    tasks: deque[tuple[list[memoryview], Future[deque[Frame]]]] = deque()
    try:
        while True:
            while len(tasks) <= workers.count and (packed := _read_frames(raw)):
                tasks.append((packed, workers.executor.submit(_decompress, packed)))
            if not tasks:
                return
            packed, task = tasks[0]
            frames = task.result()
            del packed[: len(frames)]
            while frames:
                yield frames.popleft()
            if packed:
                raw.unread(b"".join(frame for packed, _ in tasks for frame in packed))
                return
            tasks.popleft()
    finally:
        for _, task in tasks:
            task.cancel()


def _read_frames(raw: ByteStream) -> list[memoryview]:
    """Read a task's worth of whole frames; none if no frame comes next."""
    frames: list[memoryview] = []
    end = raw.position + _TASK_BYTES
    while raw.position < end and (size := _frame_size(raw)):
        frames.append(raw.read(size))
    return frames


def _frame_size(raw: ByteStream) -> int | None:
    """Return the size of the next frame, all of which `raw` then holds; or None if it is not whole, or too large."""
    if not raw.peek(4).startswith(ZSTD_MAGICS):
        return None
    size = 4 << 10
    while True:
        data = raw.view(size)
        try:
            return zstd.get_frame_size(data)
        except zstd.ZstdError:
            if len(data) < size or size >= _MAX_FRAME_BYTES:
                return None
        size *= 2


def _decompress(packed: list[memoryview]) -> deque[Frame]:
    """Decompress frames, up to the first that is bad or would give too much text."""
    frames: deque[Frame] = deque()
    room = MAX_TASK_TEXT
    with suppress(zstd.ZstdError, MemoryError):
        for frame in packed:
            decoder, data, pieces = new_decompressor(), frame, []
            while not decoder.eof:
                pieces.append(decoder.decompress(data, _PIECE_SIZE))
                data, room = data[:0], room - len(pieces[-1])
                if room < 0 or not (pieces[-1] or decoder.eof):
                    return frames
            frames.append(Frame(len(frame), pieces))
    return frames
