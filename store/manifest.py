"""manifest.json: the one file that says what a database holds."""

import json
import os
import re
from dataclasses import asdict, dataclass, field, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_origin

from .errors import DatabaseError

MANIFEST_NAME = "manifest.json"
FORMAT_NAME = "pgnlake"
FORMAT_VERSION = 1
INDEX = "index"

# A manifest may come from anywhere, and recovery deletes the files that it names.
_FILE_PATH = re.compile(r"[a-z_]+/([0-9]+)(-[0-9]+)?\.[a-z]+")


@dataclass(frozen=True)
class StoredFile:
    path: str
    """Within the database, as in games/00000001.parquet."""
    size: int

    def __post_init__(self) -> None:
        if not _FILE_PATH.fullmatch(self.path):
            raise ValueError(f"{self.path!r} is not the name of a database's file")

    @property
    def table(self) -> str:
        return self.path.partition("/")[0]

    @property
    def segment_number(self) -> int:
        return int(_FILE_PATH.sub(r"\1", self.path))


@dataclass(frozen=True)
class Segment:
    """Games with consecutive ids, in files that never change."""

    first_game_id: int
    games: int
    plies: int
    errors: dict[str, int]
    warnings: dict[str, int]
    files: list[StoredFile]

    def paths(self, table: str) -> list[str]:
        return [file.path for file in self.files if file.table == table]


@dataclass(frozen=True)
class SourceRecord:
    """How far a source was read."""

    name: str
    first_game_id: int
    games: int
    bytes: int
    lines: int
    is_whole: bool


@dataclass(frozen=True)
class Manifest:
    compact: bool = False
    next_game_id: int = 1
    next_segment: int = 1
    segments: list[Segment] = field(default_factory=list)
    sources: list[SourceRecord] = field(default_factory=list)

    def files(self) -> list[StoredFile]:
        return [file for segment in self.segments for file in segment.files]

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_NAME, "version": FORMAT_VERSION, **asdict(self)}, indent=1) + "\n"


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
    version = fields.pop("version")
    if version != FORMAT_VERSION:
        raise DatabaseError(
            f"{folder} has format version {version}, and this pgnlake reads version {FORMAT_VERSION}: upgrade it"
        )
    manifest = _build(Manifest, fields)
    assert isinstance(manifest, Manifest)
    # A later import would otherwise reuse an id, or write over a file.
    for segment in manifest.segments:
        if segment.first_game_id + segment.games > manifest.next_game_id:
            raise ValueError("next_game_id is in use")
    if any(file.segment_number >= manifest.next_segment for file in manifest.files()):
        raise ValueError("next_segment is in use")
    return manifest


def _build(kind: Any, value: Any) -> object:
    """`value` as the type `kind`, with nothing missing, left over or of another type."""
    if is_dataclass(kind) and isinstance(kind, type):
        kinds = kind.__annotations__
        if odd := kinds.keys() ^ value.keys():
            raise ValueError(f"{', '.join(sorted(odd))} is missing or unknown")
        return kind(**{name: _build(kinds[name], value[name]) for name in kinds})
    if type(value) is not (get_origin(kind) or kind):
        raise ValueError(f"{value!r} has the wrong type")
    if isinstance(value, list):
        return [_build(get_args(kind)[0], each) for each in value]
    if isinstance(value, dict):
        return {name: _build(get_args(kind)[1], each) for name, each in value.items()}
    return value
