"""The file under test and all that is derived from it. Each part is made on first use, and is not timed."""

import json
import os
import shutil
import sys
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.harness.peers import scid_script
from benchmarks.harness.process import Command, Failure, ProcessResult, child, run

TIMED_POSITIONS = 8
WARM_UP_POSITIONS = 24
# Games share their early positions, so more are drawn than are needed.
DRAWN_GAMES = 100

# Ordering by a hash is a shuffle that depends on the seed and on nothing else. Scid plays only
# standard chess, and a set-up game's tenth ply is no opening position.
POSITIONS_SQL = """
SELECT fen_at(packed_moves, {ply}) AS fen, coalesce(white, '?') AS white, white_fide_id AS fide_id, game_id
FROM (
    SELECT *, md5(concat({seed}, ':', {ply}, ':', game_id)) AS place
    FROM games
    WHERE variant = 'standard' AND start_fen IS NULL AND ply_count >= {ply}
    ORDER BY place LIMIT {games}
)
ORDER BY place
"""


class NotApplicable(Exception):
    """The file lacks what a job needs. The job is skipped, and does not count as failed."""


@dataclass(frozen=True)
class Totals:
    games: int
    plies: int


@dataclass(frozen=True)
class Position:
    """A position to search for, with the White player and the id of the game that it came from."""

    fen: str
    white: str
    fide_id: int | None
    game_id: int


@dataclass(frozen=True)
class Positions:
    """The positions to time, and others to warm up on, so that no timed answer is in a cache."""

    warm_up: list[Position]
    timed: list[Position]


class Dataset(Enum):
    GIVEN = "the file"
    CLOCKS = "clocks"
    CLOCKS_REPEATED = "clocks, repeated"
    GENERATED = "generated"
    GENERATED_TENTH = "a tenth as many"
    GENERATED_THOUSANDTH = "a thousandth as many"
    GIVEN_LONG = "the file, repeated to 1.4 GB"
    CLOCKS_LONG = "clocks, repeated to 2.6 GB"
    ARCHIVE = "20 million generated"
    ARCHIVE_TENTH = "2 million generated"


ARCHIVE_GAMES = 20_000_000
# The long ones take each import at least ten seconds on one core.
REPEATED_MEGABYTES = {Dataset.CLOCKS_REPEATED: 500, Dataset.GIVEN_LONG: 1400, Dataset.CLOCKS_LONG: 2600}


@dataclass
class Workload:
    """A file of games, the pgnlake that runs on it, and the databases that this pgnlake makes from it."""

    source: Path
    scratch: Path
    seed: int
    clocks: Path | None = None
    generated_games: int = 0
    release_python: Path | None = None
    is_release: bool = False
    other_databases: dict[str, Path] = field(default_factory=dict, init=False)
    """By name, those that jobs have made for themselves."""
    makings: dict[Path, ProcessResult] = field(default_factory=dict, init=False)
    """The command that made `database`, and the one that made `optimized`."""
    _positions: dict[int, Positions] = field(default_factory=dict)
    _datasets: dict[Dataset, "Workload"] = field(default_factory=dict, init=False)

    @property
    def python(self) -> str:
        return str(self.release_python) if self.is_release else sys.executable

    def pgnlake(self, *arguments: str | Path) -> Command:
        return [self.python, "-m", "pgnlake", *arguments]

    @cached_property
    def release(self) -> "Workload":
        """The same files and positions under the other pgnlake, which makes its own databases."""
        return replace(self, is_release=True)

    def of(self, data: Dataset) -> "Workload":
        if data is not Dataset.GIVEN and data not in self._datasets:
            folder = self.scratch / data.name.lower()
            folder.mkdir(exist_ok=True)
            source = self._source_of(data, folder / "games.pgn")
            self._datasets[data] = replace(self, source=source, scratch=folder, _positions={})
        return self._datasets.get(data, self)

    def _source_of(self, data: Dataset, path: Path) -> Path:
        generated = {
            Dataset.GENERATED: self.generated_games,
            Dataset.GENERATED_TENTH: self.generated_games // 10,
            Dataset.GENERATED_THOUSANDTH: max(self.generated_games // 1000, 1),
            Dataset.ARCHIVE: ARCHIVE_GAMES,
            Dataset.ARCHIVE_TENTH: ARCHIVE_GAMES // 10,
        }
        if (games := generated.get(data)) is not None:
            generate = (sys.executable, "-m", "benchmarks.generate", "--seed", str(self.seed))
            return _make_once(path, [*generate, self.plain, str(games), path])
        if data is Dataset.GIVEN_LONG:
            return _make_once(path, child("files", "repeat", self.plain, path, str(REPEATED_MEGABYTES[data])))
        if self.clocks is None:
            raise NotApplicable("name a file of games with clocks, with --clocks")
        if data is Dataset.CLOCKS:
            return self.clocks
        clocks = self.of(Dataset.CLOCKS).plain
        return _make_once(path, child("files", "repeat", clocks, path, str(REPEATED_MEGABYTES[data])))

    @cached_property
    def plain(self) -> Path:
        """The games as plain text, which is all that the peers read."""
        path = self.scratch / "games.pgn"
        return _make_once(path, child("files", "unpack", self.source, path))

    @cached_property
    def zstd(self) -> Path:
        path = self.scratch / "games.pgn.zst"
        return _make_once(path, child("files", "pack", self.plain, path))

    def copies(self, count: int) -> list[Path]:
        """Return so many files with the plain text. Links would not do: pgnlake reads a file once, by any name."""
        copies = [self.scratch / f"copy-{number}.pgn" for number in range(1, count)]
        return [self.plain, *(_make_once(copy, child("files", "copy", self.plain, copy)) for copy in copies)]

    def split(self, files: int) -> Path:
        """Return a folder that has the games in so many files."""
        folder = self.scratch / str(files)
        if not folder.exists():
            run(child("files", "split", self.plain, folder))
        return folder

    @cached_property
    def database(self) -> Path:
        """A compact database, to count and search. Making it also reads the file into the page cache."""
        database = self.scratch / ("release" if self.is_release else "pgnlake")
        if not self.is_release:  # which does not change, so its import can go on from an earlier run's
            shutil.rmtree(database, ignore_errors=True)
        self.makings[database] = run(self.pgnlake("import", database, self.plain, "--compact"))
        return database

    @cached_property
    def default_layout(self) -> Path:
        database = self.scratch / ("release-default" if self.is_release else "pgnlake-default")
        shutil.rmtree(database, ignore_errors=True)
        run(self.pgnlake("import", database, self.plain))
        return database

    @cached_property
    def optimized(self) -> Path:
        database = Path(f"{self.database}-optimized")
        shutil.rmtree(database, ignore_errors=True)
        shutil.copytree(self.database, database, copy_function=os.link)
        self.makings[database] = run(self.pgnlake("optimize", database))
        return database

    @cached_property
    def scid_database(self) -> Path:
        database = self.scratch / "scid"
        _make_once(database.with_suffix(".si4"), scid_script("import.tcl", database, self.plain))
        return database

    def sample(self, games: int) -> tuple[Path, float]:
        """Write the first games as PGN, and return that file and its share of the plies."""
        path = self.scratch / "sample.pgn"
        run(self.pgnlake("export", self.database, "--limit", str(games), "-o", path))
        [row] = self._sql(f"SELECT sum(ply_count) AS plies FROM games WHERE game_id <= {games}")
        return path, int(row["plies"]) / self.totals.plies

    @cached_property
    def totals(self) -> Totals:
        [row] = self._sql("SELECT count(*) AS games, sum(ply_count) AS plies FROM games")
        totals = Totals(int(row["games"]), int(row["plies"] or 0))
        if not totals.plies:
            raise Failure(f"{self.source} holds no moves")
        return totals

    def positions(self, ply: int) -> Positions:
        """Return distinct positions at this ply, from games that the seed picks."""
        if ply not in self._positions:
            rows = self._sql(POSITIONS_SQL.format(ply=ply, seed=self.seed, games=DRAWN_GAMES))
            # Every game has the same start, and there the games differ only in their players.
            drawn = list({row["fen"] if ply else row["game_id"]: Position(**row) for row in rows}.values())
            if not drawn:
                raise NotApplicable(f"no standard game reaches ply {ply}")
            timed, spare = drawn[:TIMED_POSITIONS], drawn[TIMED_POSITIONS:]
            self._positions[ply] = Positions(warm_up=(spare or timed)[:WARM_UP_POSITIONS], timed=timed)
        return self._positions[ply]

    def _sql(self, query: str) -> list[Any]:
        return json_lines(run(self.pgnlake("sql", self.database, query, "--format", "jsonl")).stdout)


def _make_once(path: Path, command: Command) -> Path:
    """Run the command that makes a file, unless the scratch folder has it from an earlier run."""
    if not path.exists():
        try:
            run(command)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
    return path


def json_lines(output: str) -> list[Any]:
    try:
        return [json.loads(line) for line in output.splitlines()]
    except json.JSONDecodeError as error:
        raise Failure(f"expected a line of JSON, got {error.doc!r}") from error
