"""Deciding, from what earlier imports read, whether each source is skipped, resumed or read from its start."""

import codecs
import os
from collections import defaultdict
from collections.abc import Container, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pgnlake.store.checksums import Hasher
from pgnlake.store.manifest import READER_VERSION, Checkpoint, SourceRecord
from pgnlake.store.workers import Workers

from .decompress import MemberStart
from .inputs import Input, is_url, origin_exists
from .sniff import HEAD_SIZE
from .source import Source, open_source, open_sources

_PARSE_OPTIONS = ("notation", "encoding")


class SourceStart(Struct, frozen=True):
    """A source that is to be read from `record.read_to` on."""

    input: Input
    number: int
    """Its place among the members of a zip; otherwise 0."""
    record: SourceRecord
    input_bytes: int
    """The size of the inputs before this one."""
    is_resumed: bool = False
    """Its text before `record.read_to` is what an earlier import read."""
    alike: tuple[str, ...] = ()
    """Other sources that begin with the same text."""
    is_reread: bool = False
    """Unchanged text may now be parsed to other values, which replace the stored ones."""
    has_known_text: bool = False
    """It is reread, and begins with all the text that an earlier import read."""


class SourceSkip(Struct, frozen=True):
    """A source whose whole text has been imported, as itself or as `record.copy_of`."""

    record: SourceRecord


Plan = Generator[tuple[SourceStart, Source] | SourceSkip, None, None]
"""Each source in turn. One that is to be read is open at its starting place until the next is asked for."""


def plan_from_start(inputs: Sequence[Input], encoding: str | None, workers: Workers | None = None) -> Plan:
    """Plan to read every source whole, whatever a database may have of it."""
    for input, number, source, input_bytes in _each_source(inputs, encoding, workers):
        yield SourceStart(input, number, SourceRecord(source.name), input_bytes), source


def plan_again(
    start: SourceStart, at: Checkpoint, *, with_checksum: bool = False, frame: MemberStart | None = None
) -> Plan:
    """Plan to open one source afresh, and to read it from a checkpoint on, which lies in `frame` or after it."""
    with open_source(start.input, start.number, start.record.options.get("encoding")) as source:
        source.hasher = Hasher() if with_checksum else None
        if frame:
            source.jump_to(frame)
        source.skip_to(at.offset)
        yield replace(start, record=replace(start.record, read_to=at)), source


def _each_source(
    inputs: Sequence[Input], encoding: str | None, workers: Workers | None
) -> Iterator[tuple[Input, int, Source, int]]:
    input_bytes = 0
    for input in inputs:
        position = 0
        with closing(open_sources(input, encoding, workers=workers)) as sources:
            for number, source in enumerate(sources):
                yield input, number, source, input_bytes
                position = source.input_position
        input_bytes += position if input.size is None else input.size


class ResumePlanner:
    """Plans an import so that it skips the text that earlier ones read. Any other text is left to compare/."""

    def __init__(self, folder: Path, records: Iterable[SourceRecord], options: dict[str, str], *, reread: bool) -> None:
        self._reread = reread
        self._folder = folder.resolve()
        self._options = options
        self._records = {record.name: record for record in records}
        self._by_origin = {record.origin: record for record in self._records.values()}
        self._by_relative_origin = {record.relative_origin: record for record in self._records.values()}
        self._by_head: dict[str, list[str]] = defaultdict(list)
        # For finding the original of a copy: the longest text with each head, and the sources with each text.
        self._most_bytes: dict[str, int] = {}
        self._originals: dict[tuple[str, int, str], list[SourceRecord]] = defaultdict(list)
        for record in self._records.values():
            self._by_head[record.head].append(record.name)
            if self._may_be_copied(record):
                self._most_bytes[record.head] = max(self._most_bytes.get(record.head, 0), record.checked_bytes)
                self._originals[record.head, record.checked_bytes, record.checksum].append(record)
        for names in self._by_head.values():
            names.sort()
        self._head_sizes = {min(record.checked_bytes, HEAD_SIZE) or HEAD_SIZE for record in self._records.values()}
        self._encodings = sorted({record.options.get("encoding", "") for record in self._records.values()} - {""})
        self._names = set(self._records)
        self._seen: set[str] = set()
        """The known sources that this import has seen."""
        self._started: set[str] = set()

    def plan(self, inputs: Sequence[Input], workers: Workers | None = None) -> Plan:
        origins: set[str] = set()
        stamps = {input: input.stamp() for input in inputs}  # before any is read, so that no change goes unnoticed
        input_bytes = 0
        for input in inputs:
            # Opening a file costs next to nothing, but opening a URL starts its download.
            known = self._by_origin.get(input.origin) if input.remote and input.origin not in origins else None
            if known and self._is_unchanged(known, stamps[input]):
                origins.add(known.origin)
                self._seen.add(known.name)
                yield SourceSkip(known)
                input_bytes += input.size or 0
            else:
                input_bytes += yield from self._plan_input(input, stamps[input], origins, input_bytes, workers)

    def _plan_input(
        self, input: Input, stamp: str, origins: set[str], input_bytes: int, workers: Workers | None
    ) -> Generator[tuple[SourceStart, Source] | SourceSkip, None, int]:
        """Plan the sources of one input, and return its size."""
        for _, number, source, _ in _each_source([input], self._options.get("encoding"), workers):
            origin = input.origin and input.origin + source.name.removeprefix(input.name)
            origin = origin and unused_name(origin, origins)  # a zip may hold one name twice
            origins.add(origin)
            fresh = SourceRecord(source.name, origin, stamp, relative_origin=self._relative(origin))
            known = self._by_origin.get(origin) if origin else None
            options = self._options_for(source, known) if origin else self._options
            known = known or self._moved(fresh, source)
            source.hasher = Hasher()
            head = Hasher(source.head).hexdigest()
            record = replace(fresh, options=options, head=head, reader_version=READER_VERSION)
            start = SourceStart(input, number, record, input_bytes)
            step = self._known_source(start, source, known) if known else self._new_source(start, source)
            self._seen.add(step.record.name)
            if isinstance(step, SourceSkip):
                yield step
            else:
                self._started.add(step.record.name)
                yield step, source
            size = source.input_position if input.size is None else input.size
        return size

    def _is_unchanged(self, known: SourceRecord, stamp: str) -> bool:
        """Tell whether a source can be skipped without a look at its text."""
        # A source that failed for any reason but a wrong checksum is read again: the disk may have been at fault.
        is_settled = self._has_all_wanted(known) and not (known.failure and known.checksum)
        return is_settled and not self._reread and known.stamp == stamp != ""

    def _known_source(self, start: SourceStart, source: Source, known: SourceRecord) -> SourceStart | SourceSkip:
        fresh = replace(start.record, name=known.name)
        skip = SourceSkip(with_location_of(known, fresh))
        may_skip = self._has_all_wanted(known) and not self._reread
        if self._is_unchanged(known, fresh.stamp):
            return skip
        is_read_alike = all(known.options.get(name) == fresh.options.get(name) for name in ("where", *_PARSE_OPTIONS))
        is_reread = self._reread or known.reader_version < READER_VERSION
        has_known_text = False
        if known.checksum and (may_skip or is_read_alike or self._reread):
            unfinished_bytes = known.checked_bytes - known.resume_at.offset
            source.skip_to(known.resume_at.offset)
            source.look_ahead(unfinished_bytes)
            if source.checksum() == (known.checked_bytes, known.checksum):
                has_grown = len(source.look_ahead(unfinished_bytes + 1)) > unfinished_bytes
                if may_skip and not has_grown and bool(known.failure) == bool(source.damage):
                    return skip
                has_known_text = self._reread or _shows_new_language(source, known)
                if is_read_alike and not has_known_text:
                    return replace(start, record=_resumed(skip.record, fresh.head), is_resumed=True)
            source.rewind()
        start = replace(start, is_reread=is_reread or has_known_text, has_known_text=has_known_text)
        return replace(start, record=fresh, alike=self._alike(source))

    def _new_source(self, start: SourceStart, source: Source) -> SourceStart | SourceSkip:
        fresh = start.record
        name = unused_name(fresh.origin if fresh.name in self._names and fresh.origin else fresh.name, self._names)
        self._names.add(name)
        if fresh.origin and fresh.head in self._most_bytes:
            source.skip_to(self._most_bytes[fresh.head] + 1)
            for each in self._originals.get((fresh.head, *source.checksum()), ()):
                if each.name not in self._started and not source.damage:
                    return SourceSkip(replace(with_location_of(each, fresh), name=name, copy_of=each.name))
            source.rewind()
        return replace(start, record=replace(fresh, name=name), alike=self._alike(source))

    def _options_for(self, source: Source, known: SourceRecord | None) -> dict[str, str]:
        """Return a source's options, and set its encoding.

        A known text keeps its notation and encoding until others are given, so that forgetting a flag garbles nothing.
        """
        may_reuse_encoding = "encoding" not in self._options and not _shows_utf8(source.head)
        alike = known.name if known else self._most_alike(source)
        for encoding in self._encodings if may_reuse_encoding and not alike else ():
            source.decode_as(encoding)  # a source's first games are recognised by their decoded text
            alike = alike or self._most_alike(source)
        earlier = self._records[alike].options if alike else {}
        inherited = _PARSE_OPTIONS if may_reuse_encoding else ("notation",)
        options = {name: earlier[name] for name in inherited if name in earlier} | self._options
        source.decode_as(options.get("encoding"))
        return options

    def _moved(self, fresh: SourceRecord, source: Source) -> SourceRecord | None:
        """Find the record of a source whose file has moved here.

        Its old file must be gone. It has either moved with the database, or has this one's name and beginning.
        """
        namesake = self._records.get(fresh.name)
        candidates = [
            self._by_relative_origin.get(fresh.relative_origin) if fresh.relative_origin else None,
            namesake if namesake and fresh.origin and namesake.name in self._alike(source) else None,
        ]
        gone = (each for each in candidates if each and each.origin and not origin_exists(each.origin))
        return next((each for each in gone if each.name not in self._seen), None)

    def _relative(self, origin: str) -> str:
        with suppress(ValueError):  # a pipe has no path, and Windows none between drives
            return "" if is_url(origin) else os.path.relpath(origin, self._folder)
        return ""

    def _alike(self, source: Source) -> tuple[str, ...]:
        """Name the known sources that begin as this one does, some of which may be shorter than a head."""
        sizes = [size for size in self._head_sizes if size < len(source.head)]
        heads = {Hasher(source.head[:size]).hexdigest() for size in (*sizes, len(source.head))}
        return tuple(sorted(name for head in heads for name in self._by_head.get(head, ())))

    def _most_alike(self, source: Source) -> str | None:
        """Name one of them. One with the whole head comes first, and takes only a look-up."""
        return next(iter(self._by_head.get(Hasher(source.head).hexdigest()) or self._alike(source)), None)

    def _may_be_copied(self, known: SourceRecord) -> bool:
        is_plain = not (known.copy_of or known.failure or known.unseen)
        return is_plain and self._has_all_wanted(known) and known.options.get("where") == self._options.get("where")

    def _has_all_wanted(self, known: SourceRecord) -> bool:
        """Tell whether all of its text was read, and gave every game that this import's options would."""
        parse_options = {name: value for name, value in self._options.items() if name != "where"}
        takes_all = known.options.get("where") in (None, self._options.get("where"))
        return known.is_finished and takes_all and parse_options.items() <= known.options.items()


def _shows_new_language(source: Source, known: SourceRecord) -> bool:
    """Tell whether a short source has grown, and only now shows what language its first games are in."""
    sample = source.sample()
    is_detected = known.is_finished and "notation" not in known.options
    return is_detected and sample.language_up_to(known.checked_bytes) != sample.conventions.language


def _shows_utf8(head: bytes) -> bool:
    with suppress(UnicodeDecodeError):
        return not codecs.getincrementaldecoder("utf-8")().decode(head).isascii()
    return False


def with_location_of(known: SourceRecord, fresh: SourceRecord) -> SourceRecord:
    """Return the known record with the path and stamp that its file has now."""
    return replace(known, origin=fresh.origin, relative_origin=fresh.relative_origin, stamp=fresh.stamp)


def _resumed(known: SourceRecord, head: str) -> SourceRecord:
    record = replace(known, head=head, read_to=known.resume_at, is_finished=False, failure="")
    if known.is_finished and not known.failure:  # Its text so far was undamaged, whatever the file's checksum says now.
        return replace(record, checksummed_to=replace(known.resume_at, game_id=known.read_to.game_id))
    return record


def unused_name(name: str, used: Container[str]) -> str:
    """Return the name, with a number after it if it is in use."""
    return next(each for each in (f"{name} ({n})" if n > 1 else name for n in count(1)) if each not in used)
