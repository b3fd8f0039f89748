"""The commands that look for duplicates or write a book, on a compact database and all the cores."""

import os
import re
import shutil
import sys
from enum import Enum
from pathlib import Path

from benchmarks.harness.job import Job
from benchmarks.harness.process import Command, run
from benchmarks.harness.workload import Workload
from benchmarks.jobs.commands import command_job

ADDED_GAMES = 10


class Added(Enum):
    """The games that are imported. A new one has the tags and the opening of a stored one, and then other moves."""

    NEW = "ten new games"
    HALF_COPIES = "five new games and five copies"
    COPIES_WITHOUT_IDS = "five new games and five copies that lack FIDE ids"


def listing() -> Job:
    return command_job("duplicates", lambda workload, _: workload.pgnlake("duplicates", workload.database))


def book() -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        return workload.pgnlake("book", workload.database, "-o", folder / "book.bin")

    return command_job("book", command)


def skipping(added: Added) -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        shutil.copytree(workload.database, folder / "db", copy_function=os.link)
        return workload.pgnlake("import", folder / "db", write_games(workload, added, folder), "--skip-duplicates")

    return command_job(f"import --skip-duplicates, {added.value}", command)


def write_games(workload: Workload, added: Added, folder: Path) -> Path:
    """Write the games, which are modelled on five from all over the database."""
    stored, new = folder / "stored.pgn", folder / "new.pgn"
    half = ADDED_GAMES // 2
    step = max(1, workload.totals.games // half)
    where = f"game_id % {step} = {step // 2}"
    run(workload.pgnlake("export", workload.database, "--where", where, "--limit", str(half), "-o", stored))
    count = ADDED_GAMES if added is Added.NEW else half
    run([sys.executable, "-m", "benchmarks.generate", stored, str(count), new, "--seed", str(workload.seed + 1)])
    copies = b"" if added is Added.NEW else stored.read_bytes()
    if added is Added.COPIES_WITHOUT_IDS:
        copies = re.sub(rb"(?m)^\[(White|Black)FideId .*\n", b"", copies)
    new.write_bytes(new.read_bytes() + copies)
    return new
