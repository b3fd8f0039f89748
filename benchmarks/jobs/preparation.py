"""Novelties and a repertoire, for the player who has the most games."""

import json
from pathlib import Path
from typing import Literal, TypeAlias

from benchmarks.harness.job import Job
from benchmarks.harness.metrics import Sample
from benchmarks.harness.process import Command, run
from benchmarks.harness.workload import Workload
from benchmarks.jobs.commands import command_job
from benchmarks.jobs.searches import second_call

Question: TypeAlias = Literal["novelties", "repertoire"]

QUESTIONS: tuple[Question, ...] = ("novelties", "repertoire")
REPERTOIRE_LINES = 2000
_REPERTOIRE_PLIES = 24
_BUSIEST = "SELECT coalesce(fide_id::VARCHAR, '=' || name) AS text FROM players ORDER BY games DESC, name LIMIT 2"


def whole_command(question: Question) -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        files = [_repertoire(workload)] * (question == "repertoire")
        player = _busiest_players(workload)[0]
        return workload.pgnlake(question, workload.database, *files, "--player", player, "-o", folder / "out.csv")

    return command_job(f"{question} --player, the whole command", command)


def in_warm_process(question: Question) -> Job:
    """The process has answered for another player first, and so has read everyone's names."""

    def measure(workload: Workload) -> Sample:
        file = {"file": str(_repertoire(workload))} if question == "repertoire" else {}
        return second_call(workload, question, [file | {"player": each} for each in _busiest_players(workload)[::-1]])

    return Job(f"{question}(player=), warm process, one core", measure)


def _repertoire(workload: Workload) -> Path:
    file = workload.scratch / "repertoire.pgn"
    lines = ["--moves", "", "--plies", str(_REPERTOIRE_PLIES), "--unique", "--limit", str(REPERTOIRE_LINES)]
    run(workload.pgnlake("export", workload.database, *lines, "-o", file))
    return file


def _busiest_players(workload: Workload) -> list[str]:
    rows = run(workload.pgnlake("sql", workload.database, _BUSIEST, "--format", "jsonl")).stdout
    return [json.loads(row)["text"] for row in rows.splitlines()]
