"""What an export is asked to write. It imports nothing heavy, so that a wrong option is refused at once."""

from dataclasses import dataclass

from pgnlake.store.errors import UsageError

EXPORT_FORMATS = ("pgn", "epd", "fen", "html")


@dataclass(frozen=True)
class ExportOptions:
    """`Database.export` describes them. Raises UsageError for those that do not go together."""

    format: str = "pgn"
    notation: str = "san"
    no_comments: bool = False
    no_variations: bool = False
    no_nags: bool = False
    plies: int | None = None
    from_match: bool = False
    mark: bool = False
    unique: bool = False
    split_every: int | None = None
    split_by: str | None = None
    before: int | None = None
    title: str | None = None

    def __post_init__(self) -> None:
        if self.format not in EXPORT_FORMATS:
            raise UsageError(f"there is no format {self.format!r} for an export; there are {', '.join(EXPORT_FORMATS)}")
        if self.split_every is not None and self.split_by is not None:
            raise UsageError("give split-every or split-by, not both")
        if self.split_every == 0:
            raise UsageError("split-every is the number of games in each file, 1 or more")
        if self.format != "pgn" and (self.is_split or self.mark):
            raise UsageError(f"only PGN can be split or marked, and not {self.format}")
        if self.format in ("epd", "fen") and self.from_match and self.plies is not None:
            raise UsageError(f"{self.format} has a position and no moves: give plies or from-match, not both")
        if self.format == "pgn" and self.before is not None and not self.from_match:
            raise UsageError("before moves the position that a game starts from, so give from-match too")
        if self.title is not None and (self.format != "html" or not isinstance(self.title, str)):
            raise UsageError("a title is text for a sheet of diagrams, so it needs the format html")
        if self.format in ("epd", "fen") and self.notation != "san":
            raise UsageError(f"{self.format} cannot be written in another notation")

    @property
    def is_split(self) -> bool:
        return self.split_every is not None or self.split_by is not None

    @property
    def is_at_ply(self) -> bool:
        """Whether a game's position is the one after `plies`, and not where it matches."""
        return self.plies is not None and not self.from_match
