"""What earlier imports have read, and so where to start in each source, if at all."""

import codecs
import os
from collections import defaultdict
from collections.abc import Container, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from pgnlake.store.checksums import Hasher
from pgnlake.store.manifest import READER_VERSION, SourceRecord

from .inputs import Input, is_there
from .sniff import HEAD_SIZE
from .source import Source, open_sources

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
    is_reread: bool = False
    """Text that is unchanged may now give other values, which are to replace those that it gave."""
    has_known_text: bool = False
    """It is reread, and begins with all that an earlier import read."""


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

    def __init__(self, folder: Path, records: Iterable[SourceRecord], options: dict[str, str], *, reread: bool) -> None:
        self._reread = reread
        self._folder = folder.resolve()
        self._options = options
        self._records = {record.name: record for record in records}
        self._by_origin = {record.origin: record for record in self._records.values()}
        self._by_relative_origin = {record.relative_origin: record for record in self._records.values()}
        self._by_head: dict[str, list[SourceRecord]] = defaultdict(list)
        for record in self._records.values():
            self._by_head[record.head].append(record)
        self._head_sizes = {min(record.checked_bytes, HEAD_SIZE) or HEAD_SIZE for record in self._records.values()}
        self._encodings = sorted({record.options.get("encoding", "") for record in self._records.values()} - {""})
        self._names = set(self._records)
        self._taken: set[str] = set()
        """The known sources that this import has met."""
        self._started: set[str] = set()

    def plan(self, inputs: Sequence[Input]) -> Plan:
        origins: set[str] = set()
        stamps = {input: input.stamp() for input in inputs}  # before any is read, so that no change goes unnoticed
        for input, number, source, input_bytes in _each_source(inputs, self._options.get("encoding")):
            origin = input.origin and input.origin + source.name.removeprefix(input.name)
            origin = origin and unused(origin, origins)  # a zip may hold one name twice
            origins.add(origin)
            fresh = SourceRecord(source.name, origin, stamps[input], relative_origin=self._relative(origin))
            known = self._by_origin.get(origin) if origin else None
            options = self._options_for(source, known) if origin else self._options
            known = known or self._moved(fresh, source)
            source.hasher = Hasher()
            record = replace(fresh, options=options, head=_head(source), reader_version=READER_VERSION)
            start = Start(input, number, record, input_bytes)
            step = self._known_source(start, source, known) if known else self._new_source(start, source)
            self._taken.add(step.record.name)
            if isinstance(step, Skip):
                yield step
            else:
                self._started.add(step.record.name)
                yield step, source

    def _known_source(self, start: Start, source: Source, known: SourceRecord) -> Start | Skip:
        fresh = replace(start.record, name=known.name)
        skip = Skip(placed_as(known, fresh))
        may_skip = self._has_all_wanted(known) and not self._reread
        # A failure that is not corruption may have been the disk's, and is tried again.
        if may_skip and known.stamp == fresh.stamp and not (known.failure and known.checksum):
            return skip
        is_read_alike = all(known.options.get(name) == fresh.options.get(name) for name in ("where", *_DIALECT))
        is_reread = self._reread or known.reader_version < READER_VERSION
        has_known_text = False
        if known.checksum and (may_skip or is_read_alike or self._reread):
            unsettled = known.checked_bytes - known.settled.offset
            source.skip_to(known.settled.offset)
            source.look_ahead(unsettled)
            if source.checksum() == (known.checked_bytes, known.checksum):
                has_grown = len(source.look_ahead(unsettled + 1)) > unsettled
                if may_skip and not has_grown and bool(known.failure) == bool(source.damage):
                    return skip
                has_known_text = self._reread or _shows_new_language(source, known)
                if is_read_alike and not has_known_text:
                    return replace(start, record=_resumed(skip.record, fresh.head), is_resumed=True)
            source.rewind()
        start = replace(start, is_reread=is_reread or has_known_text, has_known_text=has_known_text)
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
                    return Skip(replace(placed_as(each, fresh), name=name, copy_of=each.name))
            source.rewind()
        return replace(start, record=replace(fresh, name=name), alike=self._alike(source))

    def _options_for(self, source: Source, known: SourceRecord | None) -> dict[str, str]:
        """A text keeps its notation and encoding until others are given, so that forgetting one garbles nothing."""
        is_open = "encoding" not in self._options and not _shows_utf8(source.head)
        alike = (known.name,) if known else self._alike(source)
        for encoding in self._encodings if is_open and not alike else ():
            source.decode_as(encoding)  # a head is known by its decoded text
            alike = alike or self._alike(source)
        earlier = self._records[alike[0]].options if alike else {}
        options = {name: earlier[name] for name in _DIALECT if name in earlier and (is_open or name != "encoding")}
        options |= self._options
        source.decode_as(options.get("encoding"))
        return options

    def _moved(self, fresh: SourceRecord, source: Source) -> SourceRecord | None:
        """A known source whose file is gone, and that has moved with the database, or has its name and beginning."""
        namesake = self._records.get(fresh.name)
        candidates = [
            self._by_relative_origin.get(fresh.relative_origin) if fresh.relative_origin else None,
            namesake if namesake and fresh.origin and namesake.name in self._alike(source) else None,
        ]
        gone = (each for each in candidates if each and each.origin and not is_there(each.origin))
        return next((each for each in gone if each.name not in self._taken), None)

    def _relative(self, origin: str) -> str:
        with suppress(ValueError):  # a pipe has no path, and Windows none between drives
            return os.path.relpath(origin, self._folder)
        return ""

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


def _head(source: Source) -> str:
    return Hasher(source.head).hexdigest()


def _shows_new_language(source: Source, known: SourceRecord) -> bool:
    """Whether a short source has grown, and only now shows what language its first games are in."""
    sample = source.sample()
    is_detected = known.is_finished and "notation" not in known.options
    return is_detected and sample.language_up_to(known.checked_bytes) != sample.habits.language


def _shows_utf8(head: bytes) -> bool:
    with suppress(UnicodeDecodeError):
        return not codecs.getincrementaldecoder("utf-8")().decode(head).isascii()
    return False


def placed_as(known: SourceRecord, fresh: SourceRecord) -> SourceRecord:
    """The known record, with the path and stamp that its file has now."""
    return replace(known, origin=fresh.origin, relative_origin=fresh.relative_origin, stamp=fresh.stamp)


def _resumed(known: SourceRecord, head: str) -> SourceRecord:
    record = replace(known, head=head, reached=known.settled, is_finished=False, failure="")
    if known.is_finished and not known.failure:  # Its text so far was sound, whatever the file's checksum says now.
        return replace(record, verified=replace(known.settled, game_id=known.reached.game_id))
    return record


def unused(name: str, used: Container[str]) -> str:
    return next(each for each in (f"{name} ({n})" if n > 1 else name for n in count(1)) if each not in used)
