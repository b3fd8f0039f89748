"""What an import is asked to do, and the sizes that it works in."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from pgnlake.ingest.parse.chunks import CHUNK_BYTES
from pgnlake.ingest.parse.parse_options import DETECTED, Dialect
from pgnlake.store.manifest import Manifest, StoredFile

if TYPE_CHECKING:
    import pyarrow as pa

# Sorting a segment's index takes 16 bytes a ply, on each thread that is doing so.
SEGMENT_PLIES = 4 << 20
PART_BYTES = 256 << 20

FindDuplicates: TypeAlias = Callable[[Manifest, Callable[[StoredFile], Path]], "pa.Table"]
"""Gives the `game_id` of each game that repeats another, and that one's as `duplicate_of`."""


@dataclass(frozen=True)
class ImportOptions:
    compact: bool = False
    index: bool = True
    threads: int = 1
    where: str | None = None
    limit: int | None = None
    strict: bool = False
    prune: bool = False
    reread: bool = False
    find_duplicates: FindDuplicates | None = None
    dialect: Dialect = DETECTED
    client: Any = None
    chunk_bytes: int = CHUNK_BYTES
    segment_plies: int = SEGMENT_PLIES
    part_bytes: int = PART_BYTES
    commit_seconds: float = 1.0

    def recorded(self) -> dict[str, str]:
        """Those that decide which games are read from a source, and how, by the names of their flags."""
        flags = vars(self.dialect) | {"where": self.where}
        return {name: value for name, value in flags.items() if value is not None}
