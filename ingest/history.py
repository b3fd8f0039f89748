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
from pgnlake.store.manifest import Copy, SourceRecord

from .inputs import Input
from .sniff import HEAD_SIZE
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
    """A text that grows is one source, whichever of its copies it grows in."""

    def __init__(self, records: Iterable[SourceRecord], options: dict[str, str]) -> None:
        self._options = options
        self._records: dict[str, SourceRecord] = {}
        self._names: set[str] = set()
        self._name_by_origin: dict[str, str] = {}
        self._names_by_head: dict[str, set[str]] = defaultdict(set)
        self._heads_under_way: set[str] = set()
        for record in records:
            self.remember(record)
        # A text shorter than a head has another head once it grows, so one that has gone is looked for by its size.
        small = (each for each in self._records.values() if each.checked_bytes < HEAD_SIZE)
        self._sizes_gone = {each.checked_bytes for each in small if _has_moved(each)}

    def remember(self, record: SourceRecord) -> None:
        self._records[record.name] = record
        self._names.add(record.name)
        for copy in _all_copies(record):
            self._names_by_head[copy.head].add(record.name)
            if copy.origin:
                self._name_by_origin[copy.origin] = record.name

    def twin_of(self, record: SourceRecord) -> SourceRecord | None:
        """Another source that has all of this one's text."""
        others = (self._records[name] for name in sorted(self._names_by_head[record.head] - {record.name}))
        return next((other for other in others if _holds(other, record.checked_bytes, record.checksum)), None)

    def plan(self, inputs: Sequence[Input]) -> Plan:
        origins: set[str] = set()
        for input, number, source, input_bytes in _each_source(inputs, self._options.get("encoding")):
            origin = input.origin and input.origin + source.name.removeprefix(input.name)
            origin = origin and _unused(origin, origins)  # a zip may hold one name twice
            origins.add(origin)
            head = Hasher(source.head).hexdigest()
            known = self._records.get(self._name_by_origin.get(origin, ""))
            heads = {head, *(Hasher(source.head[:size]).hexdigest() for size in self._sizes_gone)}
            heads |= {known.head} if known else set()
            if not heads.isdisjoint(self._heads_under_way):
                yield None
                self._heads_under_way.clear()
            source.hasher = Hasher()
            fresh = SourceRecord(source.name, origin, input.stamp(), self._options, head)
            decision = self._decide(Start(input, number, fresh, input_bytes), source, heads)
            if isinstance(decision, Skip):
                self.remember(decision.record)
                yield decision
            else:
                self._heads_under_way |= heads | {copy.head for copy in decision.record.copies}
                yield decision, source

    def _decide(self, start: Start, source: Source, heads: set[str]) -> Start | Skip:
        fresh = start.record
        known = self._records.get(self._name_by_origin.get(fresh.origin, ""))
        if known and known.origin == fresh.origin:
            return self._go_on(start, source, known)
        own = next((copy for copy in known.copies if copy.origin == fresh.origin), None) if known else None
        if known and own and own.stamp == fresh.stamp and _holds(known, own.checked_bytes, own.checksum):
            return self._skip_copy(source.name, known, own)
        names = sorted(name for head in heads for name in self._names_by_head[head]) if fresh.origin else []
        candidates = sorted(map(self._records.__getitem__, names), key=lambda record: -record.checked_bytes)
        checksums, size, is_damaged = self._probe(start, candidates)
        for other in candidates:
            if (
                size
                and _holds(other, size, checksums[size])
                and (size < other.checked_bytes or is_damaged or not other.failure)
            ):
                return self._skip_copy(
                    source.name, other, Copy(fresh.origin, fresh.stamp, fresh.head, size, checksums[size])
                )
        begun = (other for other in candidates if checksums.get(other.checked_bytes) == other.checksum)
        was_copy = known if own and checksums.get(own.checked_bytes) == own.checksum else None
        if grown := next(begun, was_copy):
            copies = [copy for copy in _all_copies(grown) if copy.origin != fresh.origin]
            return self._go_on(start, source, replace(grown, origin=fresh.origin, stamp="", copies=copies))
        name = _unused(fresh.origin if fresh.name in self._names and fresh.origin else fresh.name, self._names)
        self._names.add(name)
        return replace(start, record=replace(fresh, name=name))

    def _probe(self, start: Start, candidates: list[SourceRecord]) -> tuple[dict[int, str], int | None, bool]:
        """Its checksum at each size that they have had; its own, unless that is more; and whether it is damaged."""
        checksums: dict[int, str] = {}
        if not candidates:
            return checksums, None, False
        with open_source(start.input, start.number, self._options.get("encoding")) as source:
            source.hasher = Hasher()
            for size in sorted({copy.checked_bytes for record in candidates for copy in _all_copies(record)}):
                source.skip_to(size)
                checksums[source.position] = source.checksum()[1]
            return checksums, None if source.look_ahead(1) else source.position, source.damage is not None

    def _skip_copy(self, name: str, known: SourceRecord, copy: Copy) -> Skip:
        self._require_same_options(name, known)
        copies = [*(other for other in known.copies if other.origin != copy.origin), copy]
        return Skip(replace(known, copies=copies), f"the games of {name} are already imported, as {known.name}")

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
            note=f"{source.name} is read on from line {mark.lines + 1:,}, where the import of {known.name} stopped",
        )

    def _require_same_options(self, name: str, known: SourceRecord) -> None:
        if known.options != self._options:
            raise ChangedSourceError(
                f"{name} was imported with {_flags(known.options)}, and cannot go on with {_flags(self._options)}. "
                f"Give the same options, or first run: pgnlake remove DB --source {shlex.quote(known.name)}"
            )


def _all_copies(record: SourceRecord) -> list[Copy]:
    """With the file that was last read, whose stamp vouches for its end only if that was reached."""
    stamp = record.stamp if record.is_finished else ""
    return [*record.copies, Copy(record.origin, stamp, record.head, record.checked_bytes, record.checksum)]


def _holds(record: SourceRecord, size: int, checksum: str) -> bool:
    """Whether all of such a text has been imported, as this source or as the beginning of it."""
    is_read = record.is_finished or size <= record.reached.offset
    return is_read and any((copy.checked_bytes, copy.checksum) == (size, checksum) for copy in _all_copies(record))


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
