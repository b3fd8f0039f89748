"""What the manifest says of one segment, and of its index."""

from msgspec import Struct

from .stored_file import StoredFile

INDEX = "index"
# Sorting a segment's index takes 8 bytes a ply, on each thread that is doing so.
SEGMENT_PLIES = 4 << 20


class RunPart(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a segment is indexed. A run has a part for each segment that it was built from, in order.

    A segment that is rewritten gets a run of its own, and its old part goes out of use.
    """

    run: StoredFile
    part: int
    parts: int

    def __post_init__(self) -> None:
        if not 0 <= self.part < self.parts < 2**31:
            raise ValueError("a segment's part of the index does not exist")

    def follows(self, other: "RunPart") -> bool:
        return self.part == other.part + 1 and self.run == other.run


class Segment(Struct, frozen=True, forbid_unknown_fields=True):
    """Games in order of id, in files that never change. One that holds only problems has the ids 0 and 0."""

    first_game_id: int
    next_game_id: int
    games: int
    plies: int
    errors: dict[str, int]
    warnings: dict[str, int]
    files: list[StoredFile]
    sources: list[str] = []
    """The values of its rows' `source` column."""
    index: RunPart | None = None

    @property
    def games_file(self) -> StoredFile:
        """The segment must have games."""
        return self.files_of("games")[0]

    def files_of(self, table: str) -> list[StoredFile]:
        return [file for file in self.files if file.table == table]

    def files_except(self, *tables: str) -> list[StoredFile]:
        return [file for file in self.files if file.table not in tables]


class Format1Run(Struct, frozen=True, forbid_unknown_fields=True):
    """An index run that can no longer be read, and shows which segments are to be indexed afresh."""

    first_game_id: int
    next_game_id: int
    file: StoredFile

    @property
    def ids(self) -> range:
        return range(self.first_game_id, self.next_game_id)

    def covers(self, segment: Segment) -> bool:
        return self.first_game_id <= segment.first_game_id < self.next_game_id
