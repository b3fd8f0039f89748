"""The file under test and all that is derived from it. Each part is made on first use, untimed."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.peers import scid_script
from benchmarks.process import PGNLAKE, Failure, child, run

TIMED_POSITIONS = 8
WARM_UP_POSITIONS = 3
# Games share their early positions, so more are drawn than are needed.
DRAWN_GAMES = 100

# Ordering by a hash is a shuffle that depends on the seed and on nothing else. Scid plays only
# standard chess, and a set-up game's tenth ply is no opening position.
POSITIONS_SQL = """
SELECT fen_at(packed_moves, {ply}) AS fen
FROM (
    SELECT packed_moves, md5(concat({seed}, ':', {ply}, ':', game_id)) AS lot
    FROM games
    WHERE variant = 'standard' AND start_fen IS NULL AND ply_count >= {ply}
    ORDER BY lot LIMIT {games}
)
ORDER BY lot
"""


class NotApplicable(Exception):
    """The file lacks what a job needs. That is nobody's failure."""


@dataclass(frozen=True)
class Totals:
    games: int
    plies: int


@dataclass(frozen=True)
class Positions:
    """FENs to search for. Warming up on other positions keeps the timed answers out of any cache."""

    warm_up: list[str]
    timed: list[str]


class Workload:
    def __init__(self, source: Path, scratch: Path, seed: int) -> None:
        self.source = source
        self.scratch = scratch
        self.seed = seed
        self._positions: dict[int, Positions] = {}

    @cached_property
    def plain(self) -> Path:
        """The games as plain text, which is all that the peers read."""
        unpacked = self.scratch / "games.pgn"
        run(child("child_codecs", "unpack", self.source, unpacked))
        return unpacked

    @cached_property
    def zstd(self) -> Path:
        packed = self.scratch / "games.pgn.zst"
        run(child("child_codecs", "pack", self.plain, packed))
        return packed

    @cached_property
    def database(self) -> Path:
        """A compact database, to count and search. Making it also reads the file into the page cache."""
        database = self.scratch / "pgnlake"
        run([*PGNLAKE, "import", database, self.plain, "--compact"])
        return database

    @cached_property
    def scid_database(self) -> Path:
        database = self.scratch / "scid"
        run(scid_script("scid_import.tcl", database, self.plain))
        return database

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
            fens = list(dict.fromkeys(row["fen"] for row in rows))
            if not fens:
                raise NotApplicable(f"no standard game reaches ply {ply}")
            timed, spare = fens[:TIMED_POSITIONS], fens[TIMED_POSITIONS:]
            self._positions[ply] = Positions(warm_up=(spare or timed)[:WARM_UP_POSITIONS], timed=timed)
        return self._positions[ply]

    def _sql(self, query: str) -> list[Any]:
        return json_lines(run([*PGNLAKE, "sql", self.database, query, "--format", "jsonl"]).stdout)


def json_lines(output: str) -> list[Any]:
    try:
        return [json.loads(line) for line in output.splitlines()]
    except json.JSONDecodeError as error:
        raise Failure(f"expected a line of JSON, got {error.doc!r}") from error
