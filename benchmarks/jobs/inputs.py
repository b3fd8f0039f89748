"""Jobs on inputs of special shapes: zstd frames, a table, other languages, and those that could cost too much."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.harness.job import Job
from benchmarks.harness.process import Command, child, run
from benchmarks.harness.workload import Workload
from benchmarks.jobs.commands import ONE_IN_FIFTY, check_succeeded, command_job

LETTERS = {"German": "K D T L S", "Russian": "Кр Ф Л С К", "figurines": "♔ ♕ ♖ ♗ ♘"}  # noqa: RUF001


def filtered_import_from_frames() -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        flags = ("--compact", "--where", ONE_IN_FIFTY, "--threads", "2")
        return workload.pgnlake("import", folder / "db", _frames(workload), *flags)

    return command_job("import --compact --where --threads 2, many frames", command)


def decompression_of_frames() -> Job:
    job = command_job(
        "one decompressor alone", lambda workload, _: child("files", "decompress", _frames(workload)), pinned=True
    )
    return replace(job, is_baseline=True)


def import_of_table() -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        source = _input(workload, "games.parquet", "table", workload.plain)
        return workload.pgnlake("import", folder / "db", source, "--compact", "--threads", "1")

    return command_job("import --compact --threads 1, Parquet", command, pinned=True)


def check_in(language: str) -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        source = _input(workload, f"{language}.pgn", "translation", workload.plain, LETTERS[language])
        return workload.pgnlake("check", source, "--threads", "1")

    return command_job(f"check --threads 1, {language}", command, pinned=True, succeeded=check_succeeded)


def copied_files(kind: str, count: int) -> Job:
    """Import a renamed copy of an `archive` or a `folder` whose files are all known."""

    def command(workload: Workload, folder: Path) -> Command:
        original = _input(workload, f"{kind}-{count}", kind, str(count))
        run(workload.pgnlake("import", folder / "db", original, "--compact"))
        (shutil.copytree if original.is_dir() else shutil.copyfile)(original, folder / "copy")
        return workload.pgnlake("import", folder / "db", folder / "copy", "--threads", "1")

    return command_job(f"import a copied {kind} of {count:,} files", command, pinned=True)


def endless_line(mebibytes: int) -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        source = _input(workload, f"line-{mebibytes}.pgn", "line", str(mebibytes))
        return workload.pgnlake("check", source, "--threads", "1")

    return command_job(f"check a line of {mebibytes} MiB", command, pinned=True, succeeded=check_succeeded)


def export_of_one_game(note: str, mebibytes: int) -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        name = f"game-{note.encode().hex()}-{mebibytes}"
        database = workload.scratch / f"{name}-{'release' if workload.is_release else 'pgnlake'}"
        source = _input(workload, f"{name}.pgn", "game", note, str(mebibytes))
        run(workload.pgnlake("import", database, source, "--compact"))  # which later runs find done
        return workload.pgnlake("export", database, "-o", folder / "out.pgn")

    return command_job(f"export a game of {mebibytes} MiB of {note.strip()}", command, pinned=True)


def _frames(workload: Workload) -> Path:
    return _input(workload, "frames.pgn.zst", "frames", workload.plain)


def _input(workload: Workload, name: str, kind: str, *arguments: str | Path) -> Path:
    """Return an input that children/inputs.py writes, unless the scratch folder has it from an earlier run."""
    path = workload.scratch / name
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=workload.scratch) as folder:
            run(child("inputs", kind, Path(folder, name), *arguments))
            Path(folder, name).rename(path)
    return path
