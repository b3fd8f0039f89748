"""The file under test and all that is derived from it. Each part is made on first use, untimed."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.peers import scid_script
from benchmarks.process import PGNLAKE, Failure, child, run

TIMED_POSITIONS = 8
WARM_UP_POSITIONS = 24
# Games share their early positions, so more are drawn than are needed.
DRAWN_GAMES = 100

# Ordering by a hash is a shuffle that depends on the seed and on nothing else. Scid plays only
# standard chess, and a set-up game's tenth ply is no opening position.
POSITIONS_SQL = """
SELECT fen_at(packed_moves, {ply}) AS fen, coalesce(white, '?') AS white, white_fide_id AS fide_id, game_id AS lot
FROM (
    SELECT *, md5(concat({seed}, ':', {ply}, ':', game_id)) AS place
    FROM games
    WHERE variant = 'standard' AND start_fen IS NULL AND ply_count >= {ply}
    ORDER BY place LIMIT {games}
)
ORDER BY place
"""


class NotApplicable(Exception):
    """The file lacks what a job needs. That is nobody's failure."""


@dataclass(frozen=True)
class Totals:
    games: int
    plies: int


@dataclass(frozen=True)
class Drawn:
    """A position, and something of the game that it came from."""

    fen: str
    white: str
    fide_id: int | None
    lot: int


@dataclass(frozen=True)
class Positions:
    """Warming up on other positions keeps the timed answers out of any cache."""

    warm_up: list[Drawn]
    timed: list[Drawn]


class Data(Enum):
    GIVEN = "the file"
    CLOCKS = "clocks"
    CLOCKS_REPEATED = "clocks, repeated"
    GENERATED = "generated"
    GENERATED_TENTH = "a tenth as many"


class Workload:
    def __init__(
        self,
        source: Path,
        scratch: Path,
        seed: int,
        clocks: Path | None = None,
        generated_games: int = 0,
        release: Path | None = None,
    ) -> None:
        self.source = source
        self.scratch = scratch
        self.seed = seed
        self.release = release
        self._clocks = clocks
        self._generated_games = generated_games
        self._positions: dict[int, Positions] = {}
        self._derived = {Data.GIVEN: self}

    def of(self, data: Data) -> "Workload":
        if data not in self._derived:
            folder = self.scratch / data.name.lower()
            folder.mkdir(exist_ok=True)
            self._derived[data] = Workload(
                self._make(data, folder / "games.pgn"), folder, self.seed, release=self.release
            )
        return self._derived[data]

    def _make(self, data: Data, path: Path) -> Path:
        if data in (Data.GENERATED, Data.GENERATED_TENTH):
            games = self._generated_games // (1 if data is Data.GENERATED else 10)
            return _made(path, lambda: run(child("generate", self.plain, str(games), path, "--seed", str(self.seed))))
        if self._clocks is None:
            raise NotApplicable("name a file of games with clocks, with --clocks")
        if data is Data.CLOCKS:
            return self._clocks
        return _made(path, lambda: run(child("child_codecs", "repeat", self.of(Data.CLOCKS).plain, path)))

    @cached_property
    def plain(self) -> Path:
        """The games as plain text, which is all that the peers read."""
        unpacked = self.scratch / "games.pgn"
        return _made(unpacked, lambda: run(child("child_codecs", "unpack", self.source, unpacked)))

    @cached_property
    def zstd(self) -> Path:
        packed = self.scratch / "games.pgn.zst"
        return _made(packed, lambda: run(child("child_codecs", "pack", self.plain, packed)))

    def split(self, files: int) -> Path:
        """A folder with the games in so many files."""
        folder = self.scratch / str(files)
        if not folder.exists():
            run(child("child_codecs", "split", self.plain, folder))
        return folder

    @cached_property
    def database(self) -> Path:
        """A compact database, to count and search. Making it also reads the file into the page cache."""
        database = self.scratch / "pgnlake"
        shutil.rmtree(database, ignore_errors=True)
        run([*PGNLAKE, "import", database, self.plain, "--compact"])
        return database

    @cached_property
    def optimized(self) -> Path:
        database = self.scratch / "optimized"
        shutil.rmtree(database, ignore_errors=True)
        shutil.copytree(self.database, database, copy_function=os.link)
        run([*PGNLAKE, "optimize", database])
        return database

    @cached_property
    def scid_database(self) -> Path:
        database = self.scratch / "scid"
        _made(database.with_suffix(".si4"), lambda: run(scid_script("scid_import.tcl", database, self.plain)))
        return database

    def sample(self, games: int) -> tuple[Path, float]:
        """The first games as PGN, and their share of the plies."""
        path = self.scratch / "sample.pgn"
        run([*PGNLAKE, "export", self.database, "--limit", str(games), "-o", path])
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
        """Distinct positions at this ply, from games that the seed picks."""
        if ply not in self._positions:
            rows = self._sql(POSITIONS_SQL.format(ply=ply, seed=self.seed, games=DRAWN_GAMES))
            # Every game has the same start, and there the games differ only in their players.
            drawn = list({row["fen"] if ply else row["lot"]: Drawn(**row) for row in rows}.values())
            if not drawn:
                raise NotApplicable(f"no standard game reaches ply {ply}")
            timed, spare = drawn[:TIMED_POSITIONS], drawn[TIMED_POSITIONS:]
            self._positions[ply] = Positions(warm_up=(spare or timed)[:WARM_UP_POSITIONS], timed=timed)
        return self._positions[ply]

    def _sql(self, query: str) -> list[Any]:
        return json_lines(run([*PGNLAKE, "sql", self.database, query, "--format", "jsonl"]).stdout)


def _made(path: Path, make: Callable[[], object]) -> Path:
    """A scratch folder that is kept may have it from an earlier run. Nothing that pgnlake stores is kept."""
    if not path.exists():
        try:
            make()
        except BaseException:
            path.unlink(missing_ok=True)
            raise
    return path


def json_lines(output: str) -> list[Any]:
    try:
        return [json.loads(line) for line in output.splitlines()]
    except json.JSONDecodeError as error:
        raise Failure(f"expected a line of JSON, got {error.doc!r}") from error
