"""Cutting sources into chunks, at places where a game probably starts."""

from collections.abc import Iterator

from msgspec import Struct

from pgnlake.ext import native
from pgnlake.ingest.sources.sample import Conventions
from pgnlake.ingest.sources.sniff import describe_foreign
from pgnlake.ingest.sources.source import Source
from pgnlake.ingest.sources.streams import DamageError, DamageKind

CHUNK_BYTES = 4 << 20

# What comes before a game and what it begins with, surest first. The parser confirms each guess.
_GAME_STARTS = (
    (b"\n\n", b"["),
    (b"\n\r\n", b"["),
    (b"\r\r", b"["),
    (b"\n", b"[Event "),
    (b"\r", b"[Event "),
    (b"\n", b"1."),
)
_NEAR_BYTES = 1 << 16


class Chunk(Struct, frozen=True):
    text: memoryview
    """Runs on past `stop`, into the next chunk, to give the parser something to look ahead at."""
    offset: int
    """Where the text starts in the source."""
    stop: int
    """Where in the text the next chunk starts."""
    may_start_game: bool
    is_last: bool
    head: bytes
    damage: DamageError | None
    checksummed_to: int
    input_bytes: int
    """How much of the input, as it is on disk, has been read."""
    checksum: tuple[int, str]
    """The size and checksum of the source up to the text's end, or further."""
    conventions: Conventions
    is_table: bool = False


class Chunker:
    def __init__(self, chunk_bytes: int, max_spare: int) -> None:
        self._max_spare = max_spare
        self._capacity = chunk_bytes + native.LOOKAHEAD_BYTES
        self._spare: list[bytearray] = []

    def recycle(self, chunk: Chunk) -> None:
        """Take back a chunk's memory: touching fresh pages would cost more than reading into them."""
        if isinstance(chunk.text.obj, bytearray) and len(self._spare) < self._max_spare:
            self._spare.append(chunk.text.obj)

    def cut(self, source: Source) -> Iterator[Chunk]:
        """Yield the chunks from the source's position on; always at least one."""
        if not source.is_table and (foreign := describe_foreign(source.head)):
            damage = DamageError(DamageKind.UNREADABLE, f"this is not PGN: it seems to be {foreign}")
            yield Chunk(memoryview(b""), 0, 0, True, True, source.head, damage, 0, 0, (0, ""), Conventions())
            return
        conventions = source.sample().conventions
        last_start = _last_row_start if source.is_table else last_game_start
        carried = b""
        offset = source.position
        may_start_game = True
        while True:
            buffer = self._spare.pop() if self._spare else bytearray(self._capacity)
            text = memoryview(buffer)
            text[: len(carried)] = carried
            size = len(carried) + source.readinto(text[len(carried) :])
            is_last = size < self._capacity
            stop = size if is_last else last_start(buffer, size - native.LOOKAHEAD_BYTES) or size
            carried = bytes(text[stop:size])
            yield Chunk(
                text=text[:size],
                offset=offset,
                stop=stop,
                may_start_game=may_start_game,
                is_last=is_last,
                head=source.head,
                damage=source.damage if is_last else None,
                checksummed_to=source.checksummed_to,
                input_bytes=source.input_position,
                checksum=source.checksum(),
                conventions=conventions,
                is_table=source.is_table,
            )
            if is_last:
                return
            offset += stop
            may_start_game = bool(carried)


def _last_row_start(text: bytes | bytearray, end: int) -> int | None:
    return text.rfind(native.ROW_END_BYTE, 0, end) + 1


def last_game_start(text: bytes | bytearray, end: int) -> int | None:
    """Guess where the last game before `end` starts."""
    # The near search spares a file with one kind of line end a search of the whole chunk for the others.
    for start in (max(0, end - _NEAR_BYTES), 0):
        for before, beginning in _GAME_STARTS[: None if start == 0 else -1]:
            found = text.rfind(before + beginning, start, end)
            if found >= 0:
                return found + len(before)
    return None
