"""What an import hands to a comparison of sources, and what it gets back."""

from msgspec import Struct, field

from pgnlake.ingest.report import Totals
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
    anchors_met: set[int] = set()

    @property
    def name(self) -> str:
        return self.start.record.name

    @property
    def is_read_another_way(self) -> bool:
        options = self.start.record.options, self.previous.options if self.previous else self.start.record.options
        has_other_options = any(options[0].get(name) != options[1].get(name) for name in ("notation", "encoding"))
        return has_other_options or self.start.is_reread


class ImportOutcome(Struct):
    removed_totals: Totals = field(default_factory=Totals)
    replaced: int = 0
    missing: int = 0
    pruned: int = 0
    overlapping: int = 0
    """How many games of new sources a relative had, where the two do not begin with the same text."""
    notes: list[str] = []
    routine_notes: list[str] = []
    """Notes that any source may have. They go last, so that a thousand of them hide none of the others."""
