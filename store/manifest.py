"""manifest.json: the one file that says what a database holds."""

import json
import os
import re
from bisect import bisect_right
from dataclasses import dataclass, field, is_dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, get_args, get_origin

from .errors import DatabaseError
from .rulings import Ruling

MANIFEST_NAME = "manifest.json"
FORMAT_NAME = "pgnlake"
FORMAT_VERSION = 2
READER_VERSION = 1
"""Goes up with a release that reads some text to other values than the last did."""
INDEX = "index"

# Fields that came later take their defaults in an older manifest.
_FIRST_FIELDS = {"compact", "next_game_id", "segments", "runs", "openings", "sources", "retired"}
# A manifest may come from anywhere, and recovery deletes the files that it names.
_FILE_PATH = re.compile(r"[a-z]+/[0-9]+-[0-9a-f]+(-[0-9]+)?\.(parquet|run)")


def _require_file_path(path: str) -> None:
    if not _FILE_PATH.fullmatch(path):
        raise ValueError(f"{path!r} is not the name of a database's file")


@dataclass(frozen=True)
class StoredFile:
    path: str
    """Within the database. No name is ever used for two files."""
    size: int
    checksum: str

    def __post_init__(self) -> None:
        _require_file_path(self.path)

    @property
    def table(self) -> str:
        return self.path.partition("/")[0]


@dataclass(frozen=True)
class Segment:
    """Games in order of id, in files that never change. One that holds only problems has the ids 0 and 0."""

    first_game_id: int
    next_game_id: int
    games: int
    plies: int
    errors: dict[str, int]
    warnings: dict[str, int]
    files: list[StoredFile]
    sources: list[str] = field(default_factory=list)
    """Those that its rows name."""

    def files_of(self, table: str) -> list[StoredFile]:
        return [file for file in self.files if file.table == table]


@dataclass(frozen=True)
class IndexRun:
    """The index of one segment, or of several in a row."""

    first_game_id: int
    next_game_id: int
    file: StoredFile

    def covers(self, segment: Segment) -> bool:
        return self.first_game_id <= segment.first_game_id < self.next_game_id


@dataclass(frozen=True)
class HoldingsFile:
    file: StoredFile
    sources: list[str]
    """Those whose rows in it are current. Each source has its rows in one file at most."""


@dataclass(frozen=True)
class Mark:
    """A place between two games of a source."""

    offset: int = 0
    lines: int = 0
    column: int = 0
    games: int = 0
    """Those before it that passed the import's condition."""
    game_id: int = 0
    """Of the next game."""


@dataclass(frozen=True)
class Copy:
    """In format 1, another file that was found to hold a source's text, or the beginning of it."""

    origin: str
    stamp: str
    head: str
    checked_bytes: int
    checksum: str


@dataclass(frozen=True)
class SourceRecord:
    """How far a source was read, and how it stands to others. docs/storage.md explains each field."""

    name: str
    origin: str = ""
    stamp: str = ""
    options: dict[str, str] = field(default_factory=dict)
    head: str = ""
    checked_bytes: int = 0
    checksum: str = ""
    reached: Mark = Mark()
    settled: Mark = Mark()
    verified: Mark = Mark()
    is_finished: bool = False
    failure: str = ""
    copies: list[Copy] = field(default_factory=list)
    anchors: list[int] = field(default_factory=list)
    family: str = ""
    copy_of: str = ""
    uncompared_from: int = 0
    unseen: int = 0
    missing: int = 0
    relative_origin: str = ""
    reader_version: int = 0

    @property
    def ends_in_open_game(self) -> bool:
        """Whether its last game has no result, so that more text could change it."""
        return self.settled.games < self.reached.games

    def unread(self) -> "SourceRecord":
        """The record of a source that the next import must read from its start."""
        return replace(self, stamp="", checksum="", reached=Mark(), settled=Mark(), is_finished=False, failure="")


@dataclass(frozen=True)
class Manifest:
    compact: bool = False
    next_game_id: int = 1
    segments: list[Segment] = field(default_factory=list)
    runs: list[IndexRun] = field(default_factory=list)
    openings: list[StoredFile] = field(default_factory=list)
    sources: list[SourceRecord] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    """Files of earlier commits that a reader may still have needed."""
    holdings: list[HoldingsFile] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    is_traced: bool = True
    """False until the sources that format 1 recorded have been migrated."""
    version: int = FORMAT_VERSION
    """As it was read. It is always written in the latest."""

    def __post_init__(self) -> None:
        for path in self.retired:
            _require_file_path(path)

    def files(self) -> list[StoredFile]:
        of_segments = (file for segment in self.segments for file in segment.files)
        return [*of_segments, *(run.file for run in self.runs), *self.openings, *(each.file for each in self.holdings)]

    def by_run(self) -> list[tuple[IndexRun | None, list[Segment]]]:
        """The segments that have games, in order: those of each run together, and those of none."""
        starts = [run.first_game_id for run in self.runs]

        def run_of(segment: Segment) -> IndexRun | None:
            place = bisect_right(starts, segment.first_game_id) - 1
            return self.runs[place] if place >= 0 and self.runs[place].covers(segment) else None

        return [(run, list(group)) for run, group in groupby((each for each in self.segments if each.games), run_of)]

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_NAME, **vars(self), "version": FORMAT_VERSION}, default=vars) + "\n"


def require_queryable_path(folder: Path) -> None:
    """DuckDB takes only UTF-8, and splits a path that has glob characters at its backslashes too."""
    name = str(folder.resolve())
    if re.search("[\ud800-\udfff]", name):
        raise DatabaseError(f"{name!a} cannot be a database's path, since it is not UTF-8")
    if os.sep == "/" and "\\" in name and re.search(r"[*?\[]", name):
        raise DatabaseError(f"{name} cannot be a database's path, since it has both a backslash and *, ? or [")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_NAME
    try:
        text = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        if not folder.exists():
            raise DatabaseError(f"{folder}: no such database") from None
        raise DatabaseError(f"{folder} is not a pgnlake database: it has no {MANIFEST_NAME}") from None
    except OSError as error:
        raise DatabaseError(f"{path}: {error.strerror}") from None
    try:
        return _parse(json.loads(text), folder)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise DatabaseError(f"{path} is damaged: {error}") from None


def _parse(fields: dict[str, Any], folder: Path) -> Manifest:
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT_NAME:
        raise DatabaseError(f"{folder} is not a pgnlake database: its {MANIFEST_NAME} is another program's")
    version = fields["version"]
    if version not in range(1, FORMAT_VERSION + 1):
        raise DatabaseError(
            f"{folder} has format version {version}, and this pgnlake reads up to version {FORMAT_VERSION}: upgrade it"
        )
    if lost := _FIRST_FIELDS - fields.keys():
        raise ValueError(f"{', '.join(sorted(lost))} is missing")
    manifest = _build(Manifest, {"is_traced": version > 1} | fields)
    assert isinstance(manifest, Manifest)
    # A later import would otherwise reuse an id, or a reader delete a file that is in use.
    if any(segment.next_game_id > manifest.next_game_id for segment in manifest.segments):
        raise ValueError("next_game_id is in use")
    if manifest.retired and not set(manifest.retired).isdisjoint(file.path for file in manifest.files()):
        raise ValueError("a retired file is in use")
    return manifest


def _build(kind: Any, value: Any) -> object:
    """`value` as the type `kind`, with nothing left over or of another type. A field with a default may be missing."""
    if type(value) is kind:
        return value
    if is_dataclass(kind) and isinstance(kind, type):
        kinds = kind.__annotations__
        if unknown := value.keys() - kinds.keys():
            raise ValueError(f"{', '.join(sorted(unknown))} is unknown")
        return kind(**{name: _build(kinds[name], each) for name, each in value.items()})
    if type(value) is not (get_origin(kind) or kind):
        raise ValueError(f"{value!r} has the wrong type")
    if isinstance(value, list):
        return [_build(get_args(kind)[0], each) for each in value]
    if isinstance(value, dict):
        return {name: _build(get_args(kind)[1], each) for name, each in value.items()}
    return value
