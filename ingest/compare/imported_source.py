"""What an import hands to a comparison of sources, and what it gets back."""

from dataclasses import dataclass, field

from pgnlake.ingest.report import Totals
from pgnlake.ingest.sources.resume import Start
from pgnlake.store.manifest import SourceRecord


@dataclass
class SourceRead:
    """A source that this import has read, and whose games are to be compared."""

    start: Start
    previous: SourceRecord | None
    first_id: int
    """Of the games that have not been compared."""
    related: set[str]
    """The sources that may be its relatives."""
    anchors_met: set[int] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.start.record.name

    @property
    def is_read_another_way(self) -> bool:
        options = self.start.record.options, self.previous.options if self.previous else self.start.record.options
        has_other_dialect = any(options[0].get(name) != options[1].get(name) for name in ("notation", "encoding"))
        return has_other_dialect or self.start.is_reread


@dataclass
class Outcome:
    taken_out: Totals = field(default_factory=Totals)
    replaced: int = 0
    missing: int = 0
    pruned: int = 0
    overlapping: int = 0
    """Games of new sources that a relative has, where the two do not begin with the same text."""
    notes: list[str] = field(default_factory=list)
    routine_notes: list[str] = field(default_factory=list)
    """Any source may have one. They go last, so that a thousand of them hide none of the others."""
