"""manifest.json: the one file that says what a database holds."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .errors import DatabaseError

MANIFEST_NAME = "manifest.json"
FORMAT_NAME = "pgnlake"
FORMAT_VERSION = 1
INDEX = "index"

# A manifest may come from anywhere, and recovery deletes the files that it names.
_FILE_PATH = re.compile(r"[a-z_]+/[0-9-]+\.[a-z]+")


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
    segments = [
        Segment(**segment | {"files": [StoredFile(**file) for file in segment["files"]]})
        for segment in fields.pop("segments")
    ]
    sources = [SourceRecord(**source) for source in fields.pop("sources")]
    return Manifest(**fields, segments=segments, sources=sources)
