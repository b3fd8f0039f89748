"""Parsing chunks on many threads, with the result that one pass over the input would give.

Each chunk is parsed at once, on the guess that a game starts at its first byte. The results are then
taken in order. Where the chunk before did not end at that very byte, as when a comment quotes a tag,
the guess was wrong, and the chunk is parsed again from the right place.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pgnlake.ext import native
from pgnlake.ingest.sources.resume import Plan, SourceSkip, SourceStart
from pgnlake.ingest.sources.sniff import describe_gameless
from pgnlake.ingest.sources.streams import DamageError, DamageKind
from pgnlake.store.manifest import Checkpoint, SourceRecord
from pgnlake.store.workers import Workers

from .chunks import CHUNK_BYTES, Chunk, Chunker

# Text before a source's first game is held back, so that a file with no game adds no rows at all.
_MAX_HELD_BYTES = 16 << 20


class ParsedChunk(Struct, frozen=True):
    """The next games and problems, with their final ids and line numbers."""

    record: SourceRecord
    """The source's record as it stands after this chunk."""
    batch: native.Batch
    input_bytes: int
    anchors: set[int]
    """The anchors of known sources that the condition saw, even in games that it left out."""


class SourceEnd(Struct, frozen=True):
    record: SourceRecord
    damage: DamageError | None
    has_games: bool
    """It had undamaged games, whether or not they passed the condition."""
    failed_checksum: bool
    """The text after `record.checksummed_to` has failed its checksum, so its rows must be removed."""


Event: TypeAlias = SourceStart | SourceSkip | ParsedChunk | SourceEnd
_Parsed: TypeAlias = tuple[native.Batch, set[int]]


class NextId(Struct):
    """The id of the next source's first game, which the parser shares with whoever takes its events."""

    value: int = 1


class ChunkParser(Struct, frozen=True):
    """Parses a chunk with the core, in the way that a check, an import or a skim needs."""

    keep_games: bool
    notation: str | None = None
    """Used for a source whose record names none."""
    skim: bool = False
    """Parse the tags and find the games' ends, but replay no move."""
    condition: Callable[[native.Batch, str], tuple[bytes, set[int]]] | None = None
    """Takes a skim and its source's name. Returns a byte for each game, 1 if it is wanted, and the anchors seen."""
    chunk_bytes: int = CHUNK_BYTES

    def parse(
        self, source: SourceRecord, chunk: Chunk, text: memoryview, stop: int, column: int, max_games: int | None
    ) -> _Parsed:
        run = partial(
            native.Batch,
            text,
            stop=stop,
            end="more" if not chunk.is_last else "cut" if chunk.damage else "end",
            column=column,
            keep_games=self.keep_games,
            notation=source.options.get("notation", self.notation),
            conventions=chunk.conventions,
            is_table=chunk.is_table,
        )
        if self.condition is None:
            return run(max_games=max_games, skim=self.skim), set()
        skimmed = run(skim=True)
        wanted, anchors = self.condition(skimmed, source.name)
        return run(max_games=max_games, skimmed=skimmed, wanted=wanted), anchors


def read_sources(
    plan: Plan,
    workers: Workers,
    parser: ChunkParser,
    *,
    next_id: NextId | None = None,
    limit: int | None = None,
    stop: int | None = None,
    head_start: int = 0,
) -> Generator[Event, None, None]:
    """Yield for each source a SourceSkip, or else a SourceStart, its parsed chunks and a SourceEnd.

    `limit` also counts the games that earlier imports took from these sources. No game is read that starts at the
    offset `stop` or later. `head_start` chunks are given to the workers before the first event.
    """
    chunker = Chunker(parser.chunk_bytes, max_spare=workers.backlog + 1)
    next_id = next_id or NextId()
    with closing(plan):
        for step in _running_ahead(_guesses(plan, chunker, workers, parser), workers.backlog, head_start):
            if isinstance(step, SourceSkip):
                yield step
                limit = None if limit is None else limit - step.record.read_to.games
            elif isinstance(step, SourceStart):
                if limit is not None and limit <= step.record.read_to.games:
                    return
                yield step
                source = _SourceParser(step, next_id.value, limit, stop, parser)
                continue
            else:
                chunk, guess = step
                yield from source.take(chunk, guess.result() if guess else None)
                chunker.recycle(chunk)
                if not chunk.is_last and not source.is_stopped:
                    continue
                end = source.finish(chunk)
                next_id.value = end.record.read_to.game_id
                yield end
                limit = None if limit is None else limit - end.record.read_to.games
            if stop is not None or (limit is not None and limit <= 0):
                return


_Step: TypeAlias = "SourceStart | SourceSkip | tuple[Chunk, Future[_Parsed] | None]"


def _guesses(plan: Plan, chunker: Chunker, workers: Workers, parser: ChunkParser) -> Iterator[_Step]:
    for step in plan:
        if not isinstance(step, tuple):
            yield step
            continue
        start, source = step
        yield start
        for chunk in chunker.cut(source):
            task = partial(parser.parse, start.record, chunk, chunk.text, chunk.stop, 0, None)
            yield chunk, workers.executor.submit(task) if chunk.may_start_game else None


def _running_ahead(steps: Iterator[_Step], distance: int, first_distance: int) -> Iterator[_Step]:
    """Yield the same steps, each fetched `distance` steps early. An error is raised after the steps before it."""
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


class _SourceParser:
    """Takes one source's chunks in order, and knows where the next game really starts."""

    def __init__(
        self, start: SourceStart, first_id: int, limit: int | None, stop: int | None, parser: ChunkParser
    ) -> None:
        self._start = start
        self._limit = limit
        self._stop = stop
        self._parser = parser
        self._first = self._at = self._resume_at = replace(start.record.read_to, game_id=first_id)
        self._checksummed_to = start.record.checksummed_to if self._at.offset else self._at
        self._checksum = start.record.checked_bytes, start.record.checksum
        self._unread = bytearray()  # from `_at` to the next chunk
        self._retry_size = 0
        self._held: list[ParsedChunk] = []

    @property
    def is_stopped(self) -> bool:
        is_at_limit = self._limit is not None and self._at.games >= self._limit  # a match is taken whole
        return is_at_limit or (self._stop is not None and self._at.offset >= self._stop)

    def take(self, chunk: Chunk, guess: _Parsed | None) -> Iterator[ParsedChunk]:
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
            batch, anchors = self._parser.parse(self._start.record, chunk, text, own_stop, at.column, max_games)
        batch.renumber(at.game_id, 1 + at.lines)

        if chunk.checksummed_to > at.offset:
            self._checksummed_to = _advanced(at, *batch.progress_by(text, chunk.checksummed_to - at.offset, at.column))
        self._at = self._resume_at = _advanced(at, batch.consumed, batch.lines, batch.column, batch.ids, batch.games)
        if chunk.is_last and batch.open_start is not None:
            self._resume_at = _advanced(at, *batch.progress_by(text, batch.open_start, at.column))
        self._checksum = chunk.checksum
        self._unread = bytearray(text[batch.consumed : stop])
        self._retry_size = 2 * len(self._unread)

        self._held.append(ParsedChunk(self._record(), batch, self._start.input_bytes + chunk.input_bytes, anchors))
        if self._has_games(self._at) or self._at.offset > _MAX_HELD_BYTES:
            yield from self._held
            self._held.clear()

    def finish(self, last: Chunk) -> SourceEnd:
        damage = last.damage
        is_corrupt = damage is not None and damage.kind is DamageKind.CORRUPT
        is_at_end = last.is_last and self._at.offset == last.offset + last.stop
        if self.is_stopped and not is_corrupt and (damage or not is_at_end):
            return SourceEnd(replace(self._record(), resume_at=self._at), None, self._has_games(self._at), False)
        record = replace(self._record(), is_finished=True)
        if is_corrupt:  # With no checksum, a mended file is read from its start even if its text is the same.
            end = replace(self._at, offset=record.checked_bytes, games=self._checksummed_to.games)
            record = replace(record, checksum="", read_to=end, resume_at=end)
        has_games = self._has_games(self._checksummed_to if is_corrupt else self._at)
        if not damage and not has_games:
            damage = DamageError(DamageKind.UNREADABLE, f"no game found: it seems to be {describe_gameless(last.head)}")
        if damage:
            record = with_failure(record, damage, has_games=has_games)
        return SourceEnd(record, damage, has_games, is_corrupt)

    def _has_games(self, checkpoint: Checkpoint) -> bool:
        """Tell whether a game comes before the checkpoint. A resumed source had one, or it would have no record."""
        return checkpoint.game_id > self._first.game_id or (checkpoint.offset > 0 and self._first.offset > 0)

    def _record(self) -> SourceRecord:
        checked_bytes, checksum = self._checksum
        return replace(
            self._start.record,
            checked_bytes=checked_bytes,
            checksum=checksum,
            read_to=self._at,
            resume_at=self._resume_at,
            checksummed_to=self._checksummed_to,
        )


def with_failure(record: SourceRecord, damage: DamageError, *, has_games: bool) -> SourceRecord:
    kept = f"; only its first {record.read_to.games:,} games are sound" if has_games else ""
    return replace(record, failure=damage.message + kept)


def _advanced(at: Checkpoint, offset: int, lines: int, column: int, ids: int, games: int) -> Checkpoint:
    return Checkpoint(at.offset + offset, at.lines + lines, column, at.games + games, at.game_id + ids)
