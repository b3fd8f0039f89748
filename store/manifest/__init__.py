"""What a database holds: manifest.json, and the pages in which a large database lists its segments and sources."""

from .pages import PAGES
from .root import (
    FORMAT_NAME,
    FORMAT_VERSION,
    MANIFEST_NAME,
    Manifest,
    empty_manifest,
    read_manifest,
    require_queryable_path,
)
from .segment import INDEX, SEGMENT_PLIES, Format1Run, RunPart, Segment
from .segment_list import ALL_IDS, Segments, ids_within
from .sources import READER_VERSION, Checkpoint, Format1Copy, HoldingsFile, SourceRecord, Sources
from .stored_file import StoredFile

__all__ = [
    "ALL_IDS",
    "FORMAT_NAME",
    "FORMAT_VERSION",
    "INDEX",
    "MANIFEST_NAME",
    "PAGES",
    "READER_VERSION",
    "SEGMENT_PLIES",
    "Checkpoint",
    "Format1Copy",
    "Format1Run",
    "HoldingsFile",
    "Manifest",
    "RunPart",
    "Segment",
    "Segments",
    "SourceRecord",
    "Sources",
    "StoredFile",
    "empty_manifest",
    "ids_within",
    "read_manifest",
    "require_queryable_path",
]
