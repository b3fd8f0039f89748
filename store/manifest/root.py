"""manifest.json: the one file that a commit replaces, and from which all that the database holds is found."""

import codecs
import os
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from pgnlake.store.errors import DatabaseError
from pgnlake.store.rulings import Ruling

from .pages import Page, WritePage
from .segment import Format1Run, Segment
from .segment_list import Counts, SegmentPage, Segments, files_of
from .sources import HoldingsFile, SourceRecord, Sources
from .stored_file import StoredFile, require_file_path

MANIFEST_NAME = "manifest.json"
FORMAT_NAME = "pgnlake"
FORMAT_VERSION = 2


class _Fields(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What is the same in memory as in the file. The fields with defaults are those that format 1 lacks."""

    compact: bool
    next_game_id: int
    format_1_runs: list[Format1Run] = field(name="runs")
    openings: list[StoredFile]
    retired: list[str]
    """Files of earlier commits that a query may still be reading."""
    holdings: list[HoldingsFile] = []
    rulings: list[Ruling] = []
    is_migrated: bool = field(default=True, name="is_traced")
    """False until the source records of format 1 have been brought up to date."""
    version: int = FORMAT_VERSION
    """The format that it was read in. It is always written in the latest."""

    def common_fields(self, **changes: Any) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _Fields.__struct_fields__} | changes


class Manifest(_Fields, frozen=True, kw_only=True):
    """Everything that one commit holds."""

    segments: Segments
    sources: Sources

    @property
    def games(self) -> int:
        return self.segments.counts().games

    def counts(self) -> Counts:
        """Return the totals of the whole database, without reading a page."""
        counts = self.segments.counts()
        return replace(counts, bytes=counts.bytes + sum(file.size for file in self._other_files()))

    def files(self) -> list[StoredFile]:
        return [*files_of(self.segments), *self._other_files()]

    def files_not_in(self, other: "Manifest") -> list[StoredFile]:
        """Return the files that another commit lacks, reading only the pages in which the two differ."""
        known = {file.path for file in other._other_files()}
        others = (file for file in self._other_files() if file.path not in known)
        return [*self.segments.files_not_in(other.segments), *others]

    def page_files(self) -> list[StoredFile]:
        return [page.file for pages in (self.segments.pages, self.sources.pages) for page in pages]

    def by_run(self) -> list[list[Segment]]:
        """Group the segments that have games, in order: those with consecutive parts of one run, or with no index."""
        groups: list[list[Segment]] = []
        for segment in (each for each in self.segments if each.games):
            own, last = segment.index, groups[-1][-1].index if groups else None
            if groups and (own.follows(last) if own and last else own is last):
                groups[-1].append(segment)
            else:
                groups.append([segment])
        return groups

    def with_pages_saved(self, folder: Path, write: WritePage) -> "Manifest":
        return replace(self, segments=self.segments.saved(folder, write), sources=self.sources.saved(folder, write))

    def to_json(self) -> bytes:
        """Return the text of manifest.json. The pages must have been saved."""
        stored = _Stored(
            **self.common_fields(version=FORMAT_VERSION),
            segment_pages=self.segments.pages,
            segments=self.segments.newest,
            source_pages=self.sources.pages,
            sources=self.sources.newest,
        )
        return msgspec.json.encode(stored) + b"\n"

    def _other_files(self) -> list[StoredFile]:
        """List the files that belong to no segment."""
        return [
            *(run.file for run in self.format_1_runs),
            *self.openings,
            *(each.file for each in self.holdings),
            *self.page_files(),
        ]


class _Stored(_Fields, frozen=True, kw_only=True, tag_field="format", tag=FORMAT_NAME):
    segment_pages: list[SegmentPage] = []
    segments: list[Segment]
    source_pages: list[Page] = []
    sources: list[SourceRecord]


class _Header(Struct):
    """The two fields that every format has, and that say whether the others can be read."""

    format: Any = None
    version: Any = None


def require_queryable_path(folder: Path) -> None:
    """Refuse a path that DuckDB cannot open.

    It takes only UTF-8, and splits a path that has glob characters at its backslashes too.
    """
    name = str(folder.resolve())
    if re.search("[\ud800-\udfff]", name):
        raise DatabaseError(f"{name!a} cannot be a database's path, since it is not UTF-8")
    if os.sep == "/" and "\\" in name and re.search(r"[*?\[]", name):
        raise DatabaseError(f"{name} cannot be a database's path, since it has both a backslash and *, ? or [")


def empty_manifest() -> Manifest:
    return Manifest(
        compact=False, next_game_id=1, segments=Segments(), sources=Sources(), format_1_runs=[], openings=[], retired=[]
    )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_NAME
    try:
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)  # which an editor may have added
    except (FileNotFoundError, NotADirectoryError):
        if not folder.exists():
            raise DatabaseError(f"{folder}: no such database") from None
        raise DatabaseError(f"{folder} is not a pgnlake database: it has no {MANIFEST_NAME}") from None
    except OSError as error:
        raise DatabaseError(f"{path}: {error.strerror}") from None
    try:
        return _decode(text, folder)
    except (msgspec.DecodeError, ValueError) as error:
        raise DatabaseError(f"{path} is damaged: {error}") from None


def _decode(text: bytes, folder: Path) -> Manifest:
    header = msgspec.json.decode(text, type=_Header | list[Any])
    if not isinstance(header, _Header) or header.format != FORMAT_NAME:
        raise DatabaseError(f"{folder} is not a pgnlake database: its {MANIFEST_NAME} is another program's")
    if not isinstance(version := header.version, int):
        raise ValueError("it has no version number")
    if not 1 <= version <= FORMAT_VERSION:
        raise DatabaseError(
            f"{folder} has format version {version}, and this pgnlake reads up to version {FORMAT_VERSION}: upgrade it"
        )
    stored = msgspec.json.decode(text, type=_Stored)
    manifest = Manifest(
        **stored.common_fields(is_migrated=stored.is_migrated and version > 1),
        segments=Segments(stored.segments, stored.segment_pages, folder),
        sources=Sources(stored.sources, stored.source_pages, folder),
    )
    # A later import would otherwise reuse an id, or a query delete a file that is in use.
    ranges: list[Segment | SegmentPage] = [*stored.segment_pages, *stored.segments]
    if any(each.next_game_id > stored.next_game_id for each in ranges):
        raise ValueError("next_game_id is in use")
    for path in stored.retired:
        require_file_path(path)
    if stored.retired:
        shared_runs = (run for page in stored.segment_pages for run in page.shared_runs)
        named = (*files_of(stored.segments), *shared_runs, *manifest._other_files())
        if not set(stored.retired).isdisjoint(file.path for file in named):
            raise ValueError("a retired file is in use")
    return manifest
