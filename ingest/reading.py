"""Reading chunks on many threads, with the result that one pass over the input would give.

Each chunk is read at once, on the guess that a game starts at its first byte. The results are then
taken in order. Where the chunk before did not end at that very byte, as when a comment quotes a tag,
the guess was wrong, and the chunk is read again from the right place.
"""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass

from pgnlake.ext import native
from pgnlake.store.manifest import SourceRecord

from .chunks import CHUNK_BYTES, Chunk, Chunker
from .dialect import DETECTED, Dialect
from .inputs import Input
from .sniff import describe_gameless
from .sources import Damage, DamageKind
from .workers import Workers, running_ahead

# Text before a source's first game is held back, so that a file with no game adds no rows at all.
_MOST_HELD_BYTES = 16 << 20


@dataclass(frozen=True)
class Rows:
    """The next games and problems, with their final ids and line numbers."""

    source: str
    batch: native.Batch
    input_bytes: int


@dataclass(frozen=True)
class SourceEnd:
    record: SourceRecord
    damage: Damage | None
    games_taken_back: int
    """How many of the last games given out failed their checksum. Their ids are used again."""
    problems_taken_back: int

    @property
    def failure(self) -> str | None:
        if self.damage is None:
            return None
        kept = f"; only its first {self.record.games:,} games are sound" if self.record.games else ""
        return f"{self.record.name}: {self.damage.message}{kept}"


def read_inputs(
    inputs: Sequence[Input],
    workers: Workers,
    *,
    keep_games: bool,
    dialect: Dialect = DETECTED,
    first_game_id: int = 1,
    limit: int | None = None,
    chunk_bytes: int = CHUNK_BYTES,
) -> Generator[Rows | SourceEnd, None, None]:
    chunker = Chunker(chunk_bytes)
    reading = _Reading(keep_games, dialect.notation)

    def start(chunk: Chunk) -> "tuple[Chunk, Future[native.Batch] | None]":
        if not chunk.may_start_game:
            return chunk, None
        return chunk, workers.executor.submit(reading.read, chunk, chunk.text, chunk.stop, 0, None)

    source = _SourceReader(first_game_id, limit, reading)
    with closing(chunker.chunks(inputs, dialect.encoding)) as chunks:
        for chunk, guess in running_ahead(map(start, chunks), workers.backlog):
            yield from source.take(chunk, guess.result() if guess else None)
            chunker.recycle(chunk)
            if chunk.is_last or source.is_at_limit:
                end = source.finish(chunk)
                yield end
                if source.is_at_limit:
                    return
                limit = None if limit is None else limit - end.record.games
                source = _SourceReader(end.record.first_game_id + end.record.games, limit, reading)


@dataclass(frozen=True)
class _Reading:
    keep_games: bool
    notation: str | None

    def read(self, chunk: Chunk, text: memoryview, stop: int, column: int, most_games: int | None) -> native.Batch:
        return native.Batch(
            text,
            stop=stop,
            end="more" if not chunk.is_last else "cut" if chunk.damage else "end",
            column=column,
            keep_games=self.keep_games,
            notation=self.notation,
            most_games=most_games,
        )


class _SourceReader:
    """Takes one source's chunks in order, and knows where the next game really starts."""

    def __init__(self, first_game_id: int, limit: int | None, reading: _Reading) -> None:
        self._first_game_id = first_game_id
        self._limit = limit
        self._reading = reading
        self._games = self._problems = 0
        self._checksummed_games = self._checksummed_problems = 0
        self._offset = 0
        self._lines = 0
        self._column = 0
        self._unread = bytearray()  # from `_offset` to the next chunk
        self._retry_size = 0
        self._held: list[Rows] = []

    @property
    def is_at_limit(self) -> bool:
        return self._limit is not None and self._games >= self._limit  # a match is taken whole

    def take(self, chunk: Chunk, guess: native.Batch | None) -> Iterator[Rows]:
        text = chunk.text[max(0, self._offset - chunk.offset) :]
        stop = max(0, chunk.offset + chunk.stop - self._offset)
        if self._unread:
            # Doubling what is held between tries keeps the time for one huge game linear.
            if not chunk.is_last and stop < self._retry_size:
                self._unread += chunk.text[: chunk.stop]
                return
            text = memoryview(self._unread + text)

        most_games = None if self._limit is None else self._limit - self._games
        is_right = self._offset == chunk.offset and self._column == 0
        if guess and is_right and (most_games is None or guess.games < most_games):
            batch = guess
        else:
            batch = self._reading.read(chunk, text, stop, self._column, most_games)
        batch.renumber(self._first_game_id + self._games, 1 + self._lines)

        if chunk.member_start > self._offset:
            games, problems = batch.rows_ending_by(chunk.member_start - self._offset)
            self._checksummed_games = self._games + games
            self._checksummed_problems = self._problems + problems
        self._games += batch.games
        self._problems += batch.rows_ending_by(batch.consumed)[1]
        self._offset += batch.consumed
        self._lines += batch.lines
        self._column = batch.column
        self._unread = bytearray(text[batch.consumed : stop])
        self._retry_size = 2 * len(self._unread)

        self._held.append(Rows(chunk.source, batch, chunk.input_bytes))
        if self._games or self._offset > _MOST_HELD_BYTES:
            yield from self._held
            self._held.clear()

    def finish(self, last: Chunk) -> SourceEnd:
        damage = last.damage
        if self.is_at_limit and not (damage and damage.kind is DamageKind.CORRUPT):
            damage = None
        elif not damage and not self._games:
            damage = Damage(DamageKind.UNREADABLE, f"no game found: it seems to be {describe_gameless(last.head)}")
        is_corrupt = damage is not None and damage.kind is DamageKind.CORRUPT
        games = self._checksummed_games if is_corrupt else self._games
        bad_problems = self._problems - self._checksummed_problems if is_corrupt and not self._held else 0
        is_whole = not damage and last.is_last and self._offset == last.offset + last.stop
        record = SourceRecord(last.source, self._first_game_id, games, self._offset, self._lines, is_whole)
        return SourceEnd(record, damage, self._games - games, bad_problems)
