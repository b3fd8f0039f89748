"""Reading chunks on many threads, with the result that one pass over the input would give.

Each chunk is read at once, on the guess that a game starts at its first byte. The results are then
taken in order. Where the chunk before did not end at that very byte, as when a comment quotes a tag,
the guess was wrong, and the chunk is read again from the right place.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from pgnlake.ext import native
from pgnlake.ingest.sources.resume import Plan, Skip, Start
from pgnlake.ingest.sources.sniff import describe_gameless
from pgnlake.ingest.sources.source import Damage, DamageKind
from pgnlake.store.manifest import Mark, SourceRecord
from pgnlake.store.workers import Workers

from .chunks import CHUNK_BYTES, Chunk, Chunker

# Text before a source's first game is held back, so that a file with no game adds no rows at all.
_MAX_HELD_BYTES = 16 << 20


@dataclass(frozen=True)
class Rows:
    """The next games and problems, with their final ids and line numbers."""

    record: SourceRecord
    """As it stands after them."""
    batch: native.Batch
    input_bytes: int
    anchors: set[int]
    """Those that the condition met."""


@dataclass(frozen=True)
class SourceEnd:
    record: SourceRecord
    damage: Damage | None
    has_games: bool
    """Sound ones, whether or not they passed the condition."""
    takes_back: bool
    """What came from after `record.verified` has failed its checksum."""


Event: TypeAlias = Start | Skip | Rows | SourceEnd
_ChunkRead: TypeAlias = tuple[native.Batch, set[int]]


@dataclass
class NextId:
    """The id of the next source's first game. Whoever takes the events may lower it between sources."""

    value: int = 1


@dataclass(frozen=True)
class Reading:
    """What to make of the text."""

    keep_games: bool
    notation: str | None = None
    """For a source whose record names none."""
    skim: bool = False
    condition: Callable[[native.Batch, str], tuple[bytes, set[int]]] | None = None
    """Given a skim and its source's name, a byte for each game: whether it is wanted. And the anchors it met."""
    chunk_bytes: int = CHUNK_BYTES

    def read(
        self, source: SourceRecord, chunk: Chunk, text: memoryview, stop: int, column: int, max_games: int | None
    ) -> _ChunkRead:
        read = partial(
            native.Batch,
            text,
            stop=stop,
            end="more" if not chunk.is_last else "cut" if chunk.damage else "end",
            column=column,
            keep_games=self.keep_games,
            notation=source.options.get("notation", self.notation),
            habits=chunk.habits,
        )
        if self.condition is None:
            return read(max_games=max_games, skim=self.skim), set()
        skimmed = read(skim=True)
        wanted, anchors = self.condition(skimmed, source.name)
        return read(max_games=max_games, skimmed=skimmed, wanted=wanted), anchors


def read_sources(
    plan: Plan,
    workers: Workers,
    reading: Reading,
    *,
    next_id: NextId | None = None,
    limit: int | None = None,
    stop: int | None = None,
    head_start: int = 0,
) -> Generator[Event, None, None]:
    """`limit` counts what earlier imports took from these sources too. No game is read that starts from `stop` on.

    `head_start` chunks are given to the workers before the first event.
    """
    chunker = Chunker(reading.chunk_bytes, max_spare=workers.backlog + 1)
    next_id = next_id or NextId()
    with closing(plan):
        for step in _running_ahead(_guesses(plan, chunker, workers, reading), workers.backlog, head_start):
            if isinstance(step, Skip):
                yield step
                limit = None if limit is None else limit - step.record.reached.games
            elif isinstance(step, Start):
                if limit is not None and limit <= step.record.reached.games:
                    return
                yield step
                source = _SourceReader(step, next_id.value, limit, stop, reading)
                continue
            else:
                chunk, guess = step
                yield from source.take(chunk, guess.result() if guess else None)
                chunker.recycle(chunk)
                if not chunk.is_last and not source.is_stopped:
                    continue
                end = source.finish(chunk)
                next_id.value = end.record.reached.game_id
                yield end
                limit = None if limit is None else limit - end.record.reached.games
            if stop is not None or (limit is not None and limit <= 0):
                return


_Step: TypeAlias = "Start | Skip | tuple[Chunk, Future[_ChunkRead] | None]"


def _guesses(plan: Plan, chunker: Chunker, workers: Workers, reading: Reading) -> Iterator[_Step]:
    for step in plan:
        if not isinstance(step, tuple):
            yield step
            continue
        start, source = step
        yield start
        for chunk in chunker.cut(source):
            task = partial(reading.read, start.record, chunk, chunk.text, chunk.stop, 0, None)
            yield chunk, workers.executor.submit(task) if chunk.may_start_game else None


def _running_ahead(steps: Iterator[_Step], distance: int, first_distance: int) -> Iterator[_Step]:
    """The same steps, each asked for `distance` before it is given out. At an error they catch up."""
    waiting: deque[_Step] = deque()
    try:
        for step in steps:
            waiting.append(step)
            while len(waiting) > max(distance, first_distance):
                first_distance -= 1
                yield waiting.popleft()
    except Exception:
        yield from waiting
        raise
    yield from waiting


class _SourceReader:
    """Takes one source's chunks in order, and knows where the next game really starts."""

    def __init__(self, start: Start, first_id: int, limit: int | None, stop: int | None, reading: Reading) -> None:
        self._start = start
        self._limit = limit
        self._stop = stop
        self._reading = reading
        self._first = self._at = self._settled = replace(start.record.reached, game_id=first_id)
        self._verified = start.record.verified if self._at.offset else self._at
        self._checksum = start.record.checked_bytes, start.record.checksum
        self._unread = bytearray()  # from `_at` to the next chunk
        self._retry_size = 0
        self._held: list[Rows] = []

    @property
    def is_stopped(self) -> bool:
        is_at_limit = self._limit is not None and self._at.games >= self._limit  # a match is taken whole
        return is_at_limit or (self._stop is not None and self._at.offset >= self._stop)

    def take(self, chunk: Chunk, guess: _ChunkRead | None) -> Iterator[Rows]:
        at = self._at
        text = chunk.text[max(0, at.offset - chunk.offset) :]
        stop = max(0, chunk.offset + chunk.stop - at.offset)
        if self._unread:
            # Doubling what is held between tries keeps the time for one huge game linear.
            if not chunk.is_last and stop < self._retry_size:
                self._unread += chunk.text[: chunk.stop]
                return
            text = memoryview(self._unread + text)

        max_games = None if self._limit is None else self._limit - at.games
        own_stop = stop if self._stop is None else max(0, min(stop, self._stop - at.offset))
        is_right = at.offset == chunk.offset and at.column == 0 and own_stop == stop
        if guess and is_right and (max_games is None or guess[0].games < max_games):
            batch, anchors = guess
        else:
            batch, anchors = self._reading.read(self._start.record, chunk, text, own_stop, at.column, max_games)
        batch.renumber(at.game_id, 1 + at.lines)

        if chunk.member_start > at.offset:
            self._verified = _moved(at, *batch.progress_by(text, chunk.member_start - at.offset, at.column))
        self._at = self._settled = _moved(at, batch.consumed, batch.lines, batch.column, batch.ids, batch.games)
        if chunk.is_last and batch.open_start is not None:
            self._settled = _moved(at, *batch.progress_by(text, batch.open_start, at.column))
        self._checksum = chunk.checksum
        self._unread = bytearray(text[batch.consumed : stop])
        self._retry_size = 2 * len(self._unread)

        self._held.append(Rows(self._record(), batch, self._start.input_bytes + chunk.input_bytes, anchors))
        if self._has_games(self._at) or self._at.offset > _MAX_HELD_BYTES:
            yield from self._held
            self._held.clear()

    def finish(self, last: Chunk) -> SourceEnd:
        damage = last.damage
        is_corrupt = damage is not None and damage.kind is DamageKind.CORRUPT
        is_at_end = last.is_last and self._at.offset == last.offset + last.stop
        if self.is_stopped and not is_corrupt and (damage or not is_at_end):
            return SourceEnd(replace(self._record(), settled=self._at), None, self._has_games(self._at), False)
        record = replace(self._record(), is_finished=True)
        if is_corrupt:  # With no checksum, a mended file is read from its start even if its text is the same.
            end = replace(self._at, offset=record.checked_bytes, games=self._verified.games)
            record = replace(record, checksum="", reached=end, settled=end)
        has_games = self._has_games(self._verified if is_corrupt else self._at)
        if not damage and not has_games:
            damage = Damage(DamageKind.UNREADABLE, f"no game found: it seems to be {describe_gameless(last.head)}")
        if damage:
            kept = f"; only its first {record.reached.games:,} games are sound" if has_games else ""
            record = replace(record, failure=damage.message + kept)
        return SourceEnd(record, damage, has_games, is_corrupt)

    def _has_games(self, mark: Mark) -> bool:
        """Before the mark. A source that is read on had some, or it would have left no record."""
        return mark.game_id > self._first.game_id or (mark.offset > 0 and self._first.offset > 0)

    def _record(self) -> SourceRecord:
        checked_bytes, checksum = self._checksum
        return replace(
            self._start.record,
            checked_bytes=checked_bytes,
            checksum=checksum,
            reached=self._at,
            settled=self._settled,
            verified=self._verified,
        )


def _moved(mark: Mark, offset: int, lines: int, column: int, ids: int, games: int) -> Mark:
    return Mark(mark.offset + offset, mark.lines + lines, column, mark.games + games, mark.game_id + ids)
