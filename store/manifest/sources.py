"""What the manifest says of the sources."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from .pages import Page, PagedList
from .stored_file import StoredFile

READER_VERSION = 1
"""Goes up with each release that parses some PGN to other values than the release before."""


class HoldingsFile(Struct, frozen=True, forbid_unknown_fields=True):
    file: StoredFile
    sources: list[str]
    """The sources whose rows in this file are current. A source has current rows in one file at most."""
    entries: int
    first_game_id: int
    next_game_id: int
    """All its rows are for games in this range."""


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


class Sources(PagedList[SourceRecord, Page]):
    """The records of all sources, the oldest first."""

    item_type = SourceRecord
    page_items = 64
    newest_items = 8

    def updated(self, records: Mapping[str, SourceRecord]) -> "Sources":
        """Return a list of just these records, in which each source that is here already keeps its place."""
        known = {record.name for record in self}
        kept = self.changed(lambda record: records.get(record.name))
        return kept.appended(record for name, record in records.items() if name not in known)

    def _describe(self, file: StoredFile, items: Sequence[SourceRecord]) -> Page:
        return Page(file, len(items))
