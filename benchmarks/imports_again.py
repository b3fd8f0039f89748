"""Checks and imports beside the last release's, and imports of a file that the database has seen before."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.jobs import Job, check_succeeded
from benchmarks.metrics import Sample
from benchmarks.process import PGNLAKE, Command, run
from benchmarks.workload import NotApplicable, Workload

NEW_GAMES = "".join(f'[White "New {number}"]\n[Black "New"]\n\n1. e4 e5 *\n\n' for number in range(10)).encode()

# How the file differs from the one that was imported: its name, and what comes before and after the old text.
CHANGES: dict[str, tuple[str, bytes, bytes]] = {
    "with ten games at its end": ("games.pgn", b"", b"\n\n" + NEW_GAMES),
    "with ten games at its start": ("games.pgn", NEW_GAMES, b""),
    "copied under another name": ("copy.pgn", b"", b""),
}


def _program(workload: Workload, is_release: bool) -> Command:
    if workload.release is None:
        raise NotApplicable("name the release's Python, with --release")
    return (workload.release, "-m", "pgnlake") if is_release else PGNLAKE


def first_check(*, is_release: bool) -> Job:
    def measure(workload: Workload) -> Sample:
        command: Command = [*_program(workload, is_release), "check", workload.plain, "--threads", "1"]
        finished = run(command, pinned=True, succeeded=check_succeeded)
        return Sample(finished.cpu_seconds, finished.wall_seconds, finished.peak_bytes)

    return Job("the release's check" if is_release else "check", measure)


def first_import(*flags: str, files: int = 1, is_release: bool) -> Job:
    def measure(workload: Workload) -> Sample:
        program = _program(workload, is_release)
        source = workload.plain if files == 1 else workload.split(files)
        return _measure(workload, lambda folder: [*program, "import", folder / "db", source, *flags])

    name = " ".join(["the release's" if is_release else "import", *flags])
    return Job(name + (f", as {files:,} files" if files > 1 else ""), measure)


def import_again(change: str) -> Job:
    name, before, after = CHANGES[change]

    def prepare(workload: Workload, folder: Path) -> list[str | Path]:
        run([*PGNLAKE, "import", folder / "db", shutil.copyfile(workload.plain, folder / "games.pgn"), "--compact"])
        with workload.plain.open("rb") as old, (folder / name).open("wb") as new:
            new.write(before)
            shutil.copyfileobj(old, new)
            new.write(after)
        return [*PGNLAKE, "import", folder / "db", folder / name]

    return Job(f"the file {change}", lambda workload: _measure(workload, lambda folder: prepare(workload, folder)))


def _measure(workload: Workload, command_in: Callable[[Path], list[str | Path]]) -> Sample:
    with tempfile.TemporaryDirectory(dir=workload.scratch) as folder:
        finished = run([*command_in(Path(folder)), "--threads", "1"], pinned=True)
        return Sample(finished.cpu_seconds, finished.wall_seconds, finished.peak_bytes)
