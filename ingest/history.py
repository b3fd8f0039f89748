"""What earlier imports have read, and so where to start in each source, if at all."""

import os
import shlex
from collections import defaultdict
from collections.abc import Container, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from pgnlake.store.checksums import Hasher
from pgnlake.store.errors import SourceError
from pgnlake.store.manifest import SourceRecord

from .inputs import Input
from .sources import Source, open_source, open_sources


class ChangedSourceError(SourceError):
    """A source, or the way that it is to be read, is not what an earlier import recorded."""


@dataclass(frozen=True)
class Start:
    """A source that is to be read from `record.reached`."""

    input: Input
    number: int
    """Among the input's sources."""
    record: SourceRecord
    input_bytes: int
    """The size of the inputs before this one."""
    reopens_end: bool = False
    """The source has grown, and the rows that came from after `record.reached` are to be made again."""
    ids_to_reuse: range = range(0)
    note: str = ""


@dataclass(frozen=True)
class Skip:
    record: SourceRecord
    note: str


Opened = tuple[Start, Source]
Plan = Generator[Opened | Skip | None, None, None]
"""None asks that the sources so far be finished, because the next may be a copy of one of them."""


def open_afresh(inputs: Sequence[Input], encoding: str | None) -> Plan:
    for input, number, source, input_bytes in _each_source(inputs, encoding):
        yield Start(input, number, SourceRecord(source.name), input_bytes), source


def _each_source(inputs: Sequence[Input], encoding: str | None) -> Iterator[tuple[Input, int, Source, int]]:
    input_bytes = 0
    for input in inputs:
        position = 0
        with closing(open_sources(input, encoding)) as sources:
            for number, source in enumerate(sources):
                yield input, number, source, input_bytes
                position = source.input_position
        input_bytes += position if input.size is None else input.size


class History:
    def __init__(self, records: Iterable[SourceRecord], options: dict[str, str]) -> None:
        self._options = options
        self._names: set[str] = set()
        self._by_origin: dict[str, SourceRecord] = {}
        self._by_head: dict[str, dict[str, SourceRecord]] = defaultdict(dict)
        self._heads_under_way: set[str] = set()
        for record in records:
            self.remember(record)

    def remember(self, record: SourceRecord) -> None:
        self._names.add(record.name)
        self._by_head[record.head][record.name] = record
        if record.origin:
            self._by_origin[record.origin] = record

    def twin_of(self, record: SourceRecord) -> SourceRecord | None:
        """Another source with just the same text."""
        others = (other for other in self._by_head[record.head].values() if other.name != record.name)
        return next((other for other in others if other.is_finished and other.checksum == record.checksum), None)

    def plan(self, inputs: Sequence[Input]) -> Plan:
        origins: set[str] = set()
        for input, number, source, input_bytes in _each_source(inputs, self._options.get("encoding")):
            origin = input.origin and input.origin + source.name.removeprefix(input.name)
            origin = origin and _unused(origin, origins)  # a zip may hold one name twice
            origins.add(origin)
            head = Hasher(source.head).hexdigest()
            if head in self._heads_under_way:
                yield None
                self._heads_under_way.clear()
            self._heads_under_way.add(head)
            source.hasher = Hasher()
            fresh = SourceRecord(source.name, origin, input.stamp(), self._options, head)
            decision = self._decide(Start(input, number, fresh, input_bytes), source)
            yield decision if isinstance(decision, Skip) else (decision, source)

    def _decide(self, start: Start, source: Source) -> Start | Skip:
        fresh = start.record
        if known := self._by_origin.get(fresh.origin):
            return self._go_on(start, source, known)
        known, is_same = self._beginning_of(start) if fresh.origin else (None, False)
        if known and is_same:
            self._require_same_options(source.name, known)
            return Skip(known, f"{source.name} has the same games as {known.name}, which is already imported")
        if known and (not known.is_finished or _has_moved(known)):
            self._by_origin.pop(known.origin, None)
            return self._go_on(start, source, replace(known, origin=fresh.origin))
        name = _unused(fresh.origin if fresh.name in self._names and fresh.origin else fresh.name, self._names)
        self._names.add(name)
        if not known:
            return replace(start, record=replace(fresh, name=name))
        self._require_same_options(source.name, known)
        source.skip_to(known.settled.offset)
        record = replace(fresh, name=name, reached=known.settled, settled=known.settled, verified=known.settled)
        return replace(start, record=record, note=f"{source.name} begins as {known.name} does; only the rest is read")

    def _beginning_of(self, start: Start) -> tuple[SourceRecord | None, bool]:
        """The longest known source that this one begins with, and whether the two are the same."""
        candidates = sorted(self._by_head[start.record.head].values(), key=lambda record: record.checked_bytes)
        found: tuple[SourceRecord | None, bool] = None, False
        if not candidates:
            return found
        with open_source(start.input, start.number, self._options.get("encoding")) as source:
            source.hasher = Hasher()
            checksums = {}
            for known in candidates:
                source.skip_to(known.checked_bytes)
                checksums[known.name] = source.checksum()
            is_longer = bool(source.look_ahead(1))
        for known in candidates:
            if checksums[known.name] == (known.checked_bytes, known.checksum):
                is_whole = known.checked_bytes == source.position and not is_longer
                found = known, known.is_finished and is_whole and bool(known.failure) == bool(source.damage)
        return found

    def _go_on(self, start: Start, source: Source, known: SourceRecord) -> Start | Skip:
        self._require_same_options(source.name, known)
        skip = Skip(replace(known, stamp=start.record.stamp), f"{source.name} is already imported")
        if known.is_finished and known.stamp == start.record.stamp:
            return skip
        mark = known.settled
        source.skip_to(mark.offset)
        source.look_ahead(known.checked_bytes - mark.offset)
        if source.checksum() != (known.checked_bytes, known.checksum):
            raise ChangedSourceError(
                f"{source.name} has changed since it was imported, and not just by growing. To replace its games, "
                f"run: pgnlake remove DB --source {shlex.quote(known.name)}. To keep both versions, rename the file"
            )
        has_grown = len(source.look_ahead(known.checked_bytes - mark.offset + 1)) > known.checked_bytes - mark.offset
        if known.is_finished and not has_grown and bool(known.failure) == bool(source.damage):
            return skip
        record = replace(skip.record, head=start.record.head, reached=mark, is_finished=False, failure="")
        return replace(
            start,
            record=record,
            reopens_end=mark != known.reached or bool(known.failure),
            ids_to_reuse=range(mark.game_id, known.reached.game_id),
            note=f"{source.name} is read on from line {mark.lines + 1:,}, where an earlier import stopped",
        )

    def _require_same_options(self, name: str, known: SourceRecord) -> None:
        if known.options != self._options:
            raise ChangedSourceError(
                f"{name} was imported with {_flags(known.options)}, and cannot go on with {_flags(self._options)}. "
                f"Give the same options, or first run: pgnlake remove DB --source {shlex.quote(known.name)}"
            )


def _has_moved(record: SourceRecord) -> bool:
    """The origin of a zip's member goes on from that of the archive."""
    path = Path(record.origin)
    return bool(record.origin) and not any(map(os.path.isfile, (path, *path.parents)))


def _unused(name: str, used: Container[str]) -> str:
    return next(each for each in (f"{name} ({n})" if n > 1 else name for n in count(1)) if each not in used)


def _flags(options: dict[str, str]) -> str:
    return (
        " ".join(f"--{name} {value and shlex.quote(value)}".strip() for name, value in options.items()) or "no options"
    )
