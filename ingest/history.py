"""What earlier imports have read, and so where to start in each source, if at all."""

from collections import defaultdict
from collections.abc import Container, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count

from pgnlake.store.checksums import Hasher
from pgnlake.store.manifest import SourceRecord

from .inputs import Input, is_there
from .sniff import HEAD_SIZE
from .sources import Source, open_sources

_DIALECT = ("notation", "encoding")


@dataclass(frozen=True)
class Start:
    """A source that is to be read from `record.reached`."""

    input: Input
    number: int
    """Among the input's sources."""
    record: SourceRecord
    input_bytes: int
    """The size of the inputs before this one."""
    is_resumed: bool = False
    """Its text up to there is what an earlier import read."""
    alike: tuple[str, ...] = ()
    """Other sources that begin with the same text."""


@dataclass(frozen=True)
class Skip:
    """A source whose whole text has been imported, as itself or as `record.copy_of`."""

    record: SourceRecord


Plan = Generator[tuple[Start, Source] | Skip, None, None]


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
    """Spares an import the text that it has seen. The games of any other text are compared in provenance/."""

    def __init__(self, records: Iterable[SourceRecord], options: dict[str, str]) -> None:
        self._options = options
        self._by_origin: dict[str, SourceRecord] = {}
        self._by_name: dict[str, SourceRecord] = {}
        self._by_head: dict[str, list[SourceRecord]] = defaultdict(list)
        self._head_sizes = {HEAD_SIZE}
        self._names: set[str] = set()
        self._started: set[str] = set()
        for record in records:
            self._by_origin[record.origin] = self._by_name[record.name] = record
            self._by_head[record.head].append(record)
            self._head_sizes.add(min(record.checked_bytes, HEAD_SIZE) or HEAD_SIZE)
            self._names.add(record.name)

    def plan(self, inputs: Sequence[Input]) -> Plan:
        origins: set[str] = set()
        stamps = {input: input.stamp() for input in inputs}  # before any is read, so that no change goes unnoticed
        for input, number, source, input_bytes in _each_source(inputs, self._options.get("encoding")):
            origin = input.origin and input.origin + source.name.removeprefix(input.name)
            origin = origin and unused(origin, origins)  # a zip may hold one name twice
            origins.add(origin)
            source.hasher = Hasher()
            fresh = SourceRecord(source.name, origin, stamps[input], self._options, Hasher(source.head).hexdigest())
            start = Start(input, number, fresh, input_bytes)
            known = (self._by_origin.get(origin) or self._moved(source)) if origin else None
            step = self._known_source(start, source, known) if known else self._new_source(start, source)
            if isinstance(step, Skip):
                yield step
            else:
                self._started.add(step.record.name)
                yield step, source

    def _moved(self, source: Source) -> SourceRecord | None:
        """The known source of the same name and beginning whose file is gone, as when a whole project has moved."""
        known = self._by_name.pop(source.name, None)
        has_moved = known and known.origin and not is_there(known.origin) and known.name in self._alike(source)
        return known if has_moved else None

    def _known_source(self, start: Start, source: Source, known: SourceRecord) -> Start | Skip:
        fresh = start.record
        skip = Skip(replace(known, origin=fresh.origin, stamp=fresh.stamp))
        may_skip = self._has_all_wanted(known)
        # A failure that is not corruption may have been the disk's, and is tried again.
        if may_skip and known.stamp == fresh.stamp and not (known.failure and known.checksum):
            return skip
        # A notation or an encoding holds until another is given, so that forgetting it garbles nothing.
        options = {name: value for name, value in known.options.items() if name in _DIALECT} | self._options
        if options.get("encoding") != self._options.get("encoding"):
            source.rewind(options["encoding"])
        fresh = replace(fresh, name=known.name, options=options, head=Hasher(source.head).hexdigest())
        is_read_alike = all(known.options.get(name) == options.get(name) for name in ("where", *_DIALECT))
        if known.checksum and (may_skip or is_read_alike):
            unsettled = known.checked_bytes - known.settled.offset
            source.skip_to(known.settled.offset)
            source.look_ahead(unsettled)
            if source.checksum() == (known.checked_bytes, known.checksum):
                has_grown = len(source.look_ahead(unsettled + 1)) > unsettled
                if may_skip and not has_grown and bool(known.failure) == bool(source.damage):
                    return skip
                if is_read_alike:
                    return replace(start, record=_resumed(skip.record, fresh.head), is_resumed=True)
            source.rewind()
        return replace(start, record=fresh, alike=self._alike(source))

    def _new_source(self, start: Start, source: Source) -> Start | Skip:
        fresh = start.record
        name = unused(fresh.origin if fresh.name in self._names and fresh.origin else fresh.name, self._names)
        self._names.add(name)
        originals = [each for each in self._by_head.get(fresh.head, ()) if fresh.origin and self._may_be_copied(each)]
        if originals:
            source.skip_to(max(each.checked_bytes for each in originals) + 1)
            for each in originals:
                if source.checksum() == (each.checked_bytes, each.checksum) and not source.damage:
                    return Skip(replace(each, name=name, origin=fresh.origin, stamp=fresh.stamp, copy_of=each.name))
            source.rewind()
        return replace(start, record=replace(fresh, name=name), alike=self._alike(source))

    def _alike(self, source: Source) -> tuple[str, ...]:
        """A text shorter than a head has another head once it grows, so each size that is known is tried."""
        heads = {Hasher(source.head[:size]).hexdigest() for size in self._head_sizes}
        return tuple(sorted(each.name for head in heads for each in self._by_head.get(head, ())))

    def _may_be_copied(self, known: SourceRecord) -> bool:
        is_plain = not (known.copy_of or known.failure or known.unseen or known.name in self._started)
        return is_plain and self._has_all_wanted(known) and known.options.get("where") == self._options.get("where")

    def _has_all_wanted(self, known: SourceRecord) -> bool:
        """Whether all of its text was read, and gave every game that today's options would."""
        dialect = {name: value for name, value in self._options.items() if name != "where"}
        takes_all = known.options.get("where") in (None, self._options.get("where"))
        return known.is_finished and takes_all and dialect.items() <= known.options.items()


def _resumed(known: SourceRecord, head: str) -> SourceRecord:
    record = replace(known, head=head, reached=known.settled, is_finished=False, failure="")
    if known.is_finished and not known.failure:  # Its text so far was sound, whatever the file's checksum says now.
        return replace(record, verified=replace(known.settled, game_id=known.reached.game_id))
    return record


def unused(name: str, used: Container[str]) -> str:
    return next(each for each in (f"{name} ({n})" if n > 1 else name for n in count(1)) if each not in used)
