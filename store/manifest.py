"""manifest.json: the one file that says what a database holds."""

import codecs
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from .errors import DatabaseError
from .rulings import Ruling

MANIFEST_NAME = "manifest.json"
FORMAT_NAME = "pgnlake"
FORMAT_VERSION = 2
READER_VERSION = 1
"""Goes up with each release that parses some PGN to other values than the release before."""
INDEX = "index"
# Sorting a segment's index takes 8 bytes a ply, on each thread that is doing so.
SEGMENT_PLIES = 4 << 20

# A manifest may come from anywhere, and recovery deletes the files that it names.
_FILE_PATH = re.compile(r"[a-z]+/[0-9]+-[0-9a-f]+(-[0-9]+)?\.(parquet|run)")


def _require_file_path(path: str) -> None:
    if not _FILE_PATH.fullmatch(path):
        raise ValueError(f"{path!r} is not the name of a database's file")


class StoredFile(Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    """Relative to the database's folder. No name is ever used for two files."""
    size: int
    checksum: str

    def __post_init__(self) -> None:
        _require_file_path(self.path)

    @property
    def table(self) -> str:
        return self.path.partition("/")[0]


class RunPart(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a segment is indexed. A run has a part for each segment that it was built from, in order.

    A segment that is rewritten gets a run of its own, and its old part goes out of use.
    """

    run: StoredFile
    part: int
    parts: int

    def __post_init__(self) -> None:
        if not 0 <= self.part < self.parts < 2**31:
            raise ValueError("a segment's part of the index does not exist")

    def follows(self, other: "RunPart") -> bool:
        return self.part == other.part + 1 and self.run == other.run


class Segment(Struct, frozen=True, forbid_unknown_fields=True):
    """Games in order of id, in files that never change. One that holds only problems has the ids 0 and 0."""

    first_game_id: int
    next_game_id: int
    games: int
    plies: int
    errors: dict[str, int]
    warnings: dict[str, int]
    files: list[StoredFile]
    sources: list[str] = []
    """The values of its rows' `source` column."""
    index: RunPart | None = None

    @property
    def games_file(self) -> StoredFile:
        """The segment must have games."""
        return self.files_of("games")[0]

    def files_of(self, table: str) -> list[StoredFile]:
        return [file for file in self.files if file.table == table]

    def files_except(self, *tables: str) -> list[StoredFile]:
        return [file for file in self.files if file.table not in tables]


class Format1Run(Struct, frozen=True, forbid_unknown_fields=True):
    """An index run that can no longer be read, and shows which segments are to be indexed afresh."""

    first_game_id: int
    next_game_id: int
    file: StoredFile

    def covers(self, segment: Segment) -> bool:
        return self.first_game_id <= segment.first_game_id < self.next_game_id


class HoldingsFile(Struct, frozen=True, forbid_unknown_fields=True):
    file: StoredFile
    sources: list[str]
    """The sources whose rows in this file are current. A source has current rows in one file at most."""


class Checkpoint(Struct, frozen=True, forbid_unknown_fields=True):
    """A place between two games of a source."""

    offset: int = 0
    lines: int = 0
    column: int = 0
    games: int = 0
    """How many games before it passed the import's condition."""
    game_id: int = 0
    """The id of the next game."""


class Format1Copy(Struct, frozen=True, forbid_unknown_fields=True):
    """In format 1, another file that was found to hold a source's text, or the beginning of it."""

    origin: str
    stamp: str
    head: str
    checked_bytes: int
    checksum: str


class SourceRecord(Struct, frozen=True, forbid_unknown_fields=True):
    """How far a source was read, and how it is related to others. docs/storage.md explains each field."""

    name: str
    origin: str = ""
    stamp: str = ""
    options: dict[str, str] = {}
    head: str = ""
    checked_bytes: int = 0
    checksum: str = ""
    read_to: Checkpoint = field(default=Checkpoint(), name="reached")
    resume_at: Checkpoint = field(default=Checkpoint(), name="settled")
    """The same as `read_to`, or the start of a last game that has no result."""
    checksummed_to: Checkpoint = field(default=Checkpoint(), name="verified")
    """The text before this has passed the checksums of its compressed file."""
    is_finished: bool = False
    failure: str = ""
    copies: list[Format1Copy] = []
    anchors: list[int] = []
    family: str = ""
    copy_of: str = ""
    uncompared_from: int = 0
    unseen: int = 0
    missing: int = 0
    relative_origin: str = ""
    reader_version: int = 0

    @property
    def ends_in_open_game(self) -> bool:
        """Tell whether its last game has no result, so that more text could change that game."""
        return self.resume_at.games < self.read_to.games

    def reset(self) -> "SourceRecord":
        """Return a record that makes the next import read the source from its start."""
        record = replace(self, read_to=Checkpoint(), resume_at=Checkpoint())
        return replace(record, stamp="", checksum="", is_finished=False, failure="")

    def with_checkpoints(self, change: Callable[[Checkpoint], Checkpoint]) -> "SourceRecord":
        read_to, resume_at, checksummed_to = map(change, (self.read_to, self.resume_at, self.checksummed_to))
        return replace(self, read_to=read_to, resume_at=resume_at, checksummed_to=checksummed_to)


class Manifest(Struct, frozen=True, forbid_unknown_fields=True, tag_field="format", tag=FORMAT_NAME):
    """Everything that one commit holds. The fields with defaults are those that format 1 lacks."""

    compact: bool
    next_game_id: int
    segments: list[Segment]
    format_1_runs: list[Format1Run] = field(name="runs")
    openings: list[StoredFile]
    sources: list[SourceRecord]
    retired: list[str]
    """Files of earlier commits that a query may still be reading."""
    holdings: list[HoldingsFile] = []
    rulings: list[Ruling] = []
    is_migrated: bool = field(default=True, name="is_traced")
    """False until the source records of format 1 have been brought up to date."""
    version: int = FORMAT_VERSION
    """The format that it was read in. It is always written in the latest."""

    def __post_init__(self) -> None:
        for path in self.retired:
            _require_file_path(path)

    @property
    def games(self) -> int:
        return sum(segment.games for segment in self.segments)

    def files(self) -> list[StoredFile]:
        return [
            *(file for segment in self.segments for file in segment.files),
            *self.runs(),
            *(run.file for run in self.format_1_runs),
            *self.openings,
            *(each.file for each in self.holdings),
        ]

    def runs(self) -> list[StoredFile]:
        return list(dict.fromkeys(segment.index.run for segment in self.segments if segment.index))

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

    def has_format_1_run(self, segment: Segment) -> bool:
        return any(run.covers(segment) for run in self.format_1_runs)

    def to_json(self) -> bytes:
        return msgspec.json.encode(replace(self, version=FORMAT_VERSION)) + b"\n"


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
    manifest = msgspec.json.decode(text, type=Manifest)
    # A later import would otherwise reuse an id, or a query delete a file that is in use.
    if any(segment.next_game_id > manifest.next_game_id for segment in manifest.segments):
        raise ValueError("next_game_id is in use")
    if manifest.retired and not set(manifest.retired).isdisjoint(file.path for file in manifest.files()):
        raise ValueError("a retired file is in use")
    return replace(manifest, is_migrated=False) if version == 1 else manifest
