"""What an import or a check found."""

from dataclasses import dataclass
from typing import NamedTuple

from pgnlake.store.errors import SourceError


class Problem(NamedTuple):
    """A row of the `problems` view. Its text is `file:line:column: severity: message [code]`."""

    source: str
    source_line: int
    source_column: int
    game_id: int | None
    ply: int | None
    severity: str
    code: str
    token: str
    message: str
    unread: str | None

    def __str__(self) -> str:
        return f"{self.source}:{self.source_line}:{self.source_column}: {self.severity}: {self.message} [{self.code}]"


@dataclass(frozen=True)
class Report:
    games: int
    plies: int
    errors: dict[str, int]
    """How many errors there were of each code."""
    warnings: dict[str, int]
    failures: list[str]
    """A message for each source that was damaged or held no game."""
    seconds: float


class IncompleteImportError(SourceError):
    """A source was damaged or held no game. The sound games were imported, and `report` counts them."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return "\n".join(self.report.failures)
