"""What an import hands to a comparison. It stands apart, since a first import loads nothing else of this folder."""

from msgspec import Struct

from pgnlake.ingest.sources.resume import SourceStart
from pgnlake.store.manifest import SourceRecord


class ImportedSource(Struct):
    """A source that this import has read, and whose games are to be compared."""

    start: SourceStart
    previous: SourceRecord | None
    first_id: int
    """The id of its first game that has not been compared."""
    related: set[str]
    """The sources that may be its relatives."""
    anchors_seen: set[int] = set()

    @property
    def name(self) -> str:
        return self.start.record.name

    @property
    def is_read_another_way(self) -> bool:
        """Tell whether its unchanged text may have given other rows than last time."""
        now, before = self.start.record.options, (self.previous or self.start.record).options
        return self.start.is_reread or any(now.get(name) != before.get(name) for name in ("notation", "encoding"))
