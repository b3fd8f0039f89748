"""Novelties and a repertoire, for the player who has the most games. Each is the whole command."""

import json
from pathlib import Path

from benchmarks.jobs import Job, command_job
from benchmarks.process import Command, run
from benchmarks.workload import Workload

REPERTOIRE_LINES = 2000
_REPERTOIRE_PLIES = 24
_BUSIEST = "SELECT coalesce(fide_id::VARCHAR, '=' || name) AS text FROM players ORDER BY games DESC, name LIMIT 1"


def novelties() -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        return workload.pgnlake("novelties", workload.database, *_player(workload), "-o", folder / "out.csv")

    return command_job("novelties --player", command)


def repertoire() -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        file = folder / "repertoire.pgn"
        lines = ["--moves", "", "--plies", str(_REPERTOIRE_PLIES), "--unique", "--limit", str(REPERTOIRE_LINES)]
        run(workload.pgnlake("export", workload.database, *lines, "-o", file))
        return workload.pgnlake("repertoire", workload.database, file, *_player(workload), "-o", folder / "out.csv")

    return command_job(f"repertoire of {REPERTOIRE_LINES:,} lines, --player", command)


def _player(workload: Workload) -> list[str]:
    row = run(workload.pgnlake("sql", workload.database, _BUSIEST, "--format", "jsonl")).stdout
    return ["--player", json.loads(row)["text"]]
