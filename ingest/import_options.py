"""What an import is asked to do, and the sizes that it works in."""

from typing import Any

from msgspec import Struct, field

from pgnlake.ingest.parse.chunks import CHUNK_BYTES
from pgnlake.ingest.parse.parse_options import ParseOptions
from pgnlake.store.manifest import SEGMENT_PLIES


class ImportOptions(Struct, frozen=True):
    compact: bool = False
    index: bool = True
    threads: int = 1
    where: str | None = None
    limit: int | None = None
    strict: bool = False
    prune: bool = False
    reread: bool = False
    skip_duplicates: bool = False
    """The caller of `importing` will leave duplicates out, so nothing may be committed before that."""
    parse_options: ParseOptions = field(default_factory=ParseOptions)
    client: Any = None
    chunk_bytes: int = CHUNK_BYTES
    segment_plies: int = SEGMENT_PLIES
    part_bytes: int = 256 << 20
    """How much of a plain file one task of a cluster parses."""
    commit_seconds: float = 1.0
    merges: bool = True
    """Whether it ends by merging the small files that have gathered."""

    def recorded(self) -> dict[str, str]:
        """Return the options that a source's record keeps, by their flags: those that decide which rows it gives."""
        flags = vars(self.parse_options) | {"where": self.where}
        return {name: value for name, value in flags.items() if value is not None}
