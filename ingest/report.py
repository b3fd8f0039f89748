"""What an import, a check or a change to a database found."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from pgnlake.store.errors import SourceError

if TYPE_CHECKING:
    from pgnlake.ext.portable import Batch, RawProblem
    from pgnlake.store.manifest import Segment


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


def first_error(batch: "Batch", source: str) -> str | None:
    problems = (Problem(source, *fields) for fields in batch.problems())
    return next((str(problem) for problem in problems if problem.severity == "error"), None)


@dataclass
class Totals:
    games: int = 0
    plies: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)

    def add(self, counts: "Segment | Totals") -> None:
        self.games += counts.games
        self.plies += counts.plies
        self.errors.update(counts.errors)
        self.warnings.update(counts.warnings)

    def subtract(self, counts: "Segment | Totals") -> None:
        self.games -= counts.games
        self.plies -= counts.plies
        self.errors.subtract(counts.errors)
        self.warnings.subtract(counts.warnings)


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
    duplicates: int = 0
    """Games that `skip_duplicates` left out."""
    filtered: int = 0
    """Games that `where` left out."""
    notes: list[str] = field(default_factory=list)
    """What the user should know: that a source had been imported before, say, or that its text was not UTF-8."""
    replaced: int = 0
    """Games that took another version's place, under its id. `games` does not count them."""
    missing: int = 0
    """Games that came from these sources earlier, that the files no longer have, and that were not pruned."""
    pruned: int = 0
    """Games that `prune` removed."""


@dataclass
class Tally(Totals):
    """What a check or an import has found so far. `Report` explains the fields that it shares."""

    failures: list[str] = field(default_factory=list)
    duplicates: int = 0
    filtered: int = 0
    replaced: int = 0
    missing: int = 0
    pruned: int = 0
    overlapping: int = 0
    """How many games of new sources a relative had, where the two do not begin with the same text."""
    notes: list[str] = field(default_factory=list)
    routine_notes: list[str] = field(default_factory=list)
    """Notes that any source may have. They go last, so that a thousand of them hide none of the others."""
    _non_utf8_lines: dict[str, int] = field(default_factory=dict)
    _started: float = field(default_factory=time.perf_counter)

    def note_non_utf8(self, source: str, line: int) -> None:
        """Record the first line of a chunk that was not UTF-8. `line` is 0 if there was none."""
        if line:
            self._non_utf8_lines.setdefault(source, line)

    def rename_source(self, old: str, new: str) -> None:
        """Make what has been noted of a source give the name that it has taken over."""
        self.failures = [new + each[len(old) :] if each.startswith(f"{old}: ") else each for each in self.failures]
        self._non_utf8_lines = {new if name == old else name: line for name, line in self._non_utf8_lines.items()}

    def note_problems(self, source: str, rows: Iterable["RawProblem"]) -> list[Problem]:
        """Count a chunk's problems, and return them."""
        problems = [Problem(source, *fields) for fields in rows]
        for problem in problems:
            (self.errors if problem.severity == "error" else self.warnings)[problem.code] += 1
        return problems

    def report(self, first_notes: Sequence[str] = ()) -> Report:
        notes = list(first_notes)
        if self._non_utf8_lines:
            (source, line), *others = self._non_utf8_lines.items()
            more = f", and in {len(others):,} more of the sources," if others else ""
            cause = f"text at {source}:{line}{more} is not UTF-8, and was read as Latin-1, as the PGN standard has it"
            notes.append(f"{cause}; if its letters look wrong, give --encoding, such as cp1250 or cp1251")
        notes += self.notes + self.routine_notes
        seconds = time.perf_counter() - self._started
        totals = self.games, self.plies, dict(+self.errors), dict(+self.warnings), self.failures, seconds
        return Report(*totals, self.duplicates, self.filtered, notes, self.replaced, self.missing, self.pruned)


@dataclass(frozen=True)
class Change:
    """What `remove`, `edit`, `remove_duplicates` or `optimize` did; or, in a dry run, would do."""

    games_removed: int
    segments: int
    """How many there are now."""
    index_runs: int
    notes: list[str] = field(default_factory=list)
    games_edited: int = 0


@dataclass(frozen=True)
class Verification:
    """Each fault is a file's path within the database, and what is wrong with it."""

    files: int
    games: int
    damaged: dict[str, str]
    rebuilt: dict[str, str]
    """Files of the index or of moves that were damaged, and have been made again from the games."""
    notes: list[str]
    given_up: dict[str, str] = field(default_factory=dict)
    """Damaged files that `repair` took out of the database."""
    games_lost: int = 0
    sources_to_import: list[str] = field(default_factory=list)
    """Importing these again, with the options that they had, brings the lost games back."""


class IncompleteImportError(SourceError):
    """A source was damaged or held no game. The undamaged games were imported, and `report` counts them."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return "\n".join(self.report.failures)
