"""How each whole program is run and timed. A job on one thread is pinned to one core."""

import re
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Literal

from benchmarks.harness import peers
from benchmarks.harness.job import Job
from benchmarks.harness.metrics import Sample
from benchmarks.harness.peers import Peer, program, scid_script
from benchmarks.harness.process import Command, Failure, ProcessResult, child, exited_cleanly, run
from benchmarks.harness.workload import NotApplicable, Workload, json_lines

# python-chess would take minutes over a file that the others read in seconds.
PYTHON_CHESS_GAMES = 1_000

ONE_IN_FIFTY = "hash(white, black, site, round) % 50 = 0"

COMPACT = "--compact"
PROBLEM_LINE = re.compile(r":\d+:\d+: ")

NEW_GAMES = "".join(f'[White "New {number}"]\n[Black "New"]\n\n1. e4 e5 *\n\n' for number in range(10)).encode()

# How a file differs from the one that was imported: its name, and what comes before and after the old text.
FILE_CHANGES: dict[str, tuple[str, bytes, bytes]] = {
    "with ten games at its end": ("games.pgn", b"", b"\n\n" + NEW_GAMES),
    "with ten games at its start": ("games.pgn", NEW_GAMES, b""),
    "copied under another name": ("copy.pgn", b"", b""),
}


def check(*, threads: int, copies: int = 1) -> Job:
    def measure(workload: Workload) -> Sample:
        command = workload.pgnlake("check", *workload.copies(copies), "--threads", str(threads))
        return _per_copy(run(command, pinned=threads == 1, succeeded=check_succeeded), copies)

    return Job(f"check --threads {threads}" + f", for each of {copies} copies" * (copies > 1), measure)


def two_checks(*, copies: int) -> Job:
    """Run two checks at once. They share nothing, so this is the most that a second core gives on this machine."""

    def measure(workload: Workload) -> Sample:
        command = workload.pgnlake("check", *workload.copies(copies), "--threads", "1")
        with ThreadPoolExecutor(2) as pool:
            both = [pool.submit(run, command, succeeded=check_succeeded) for _ in range(2)]
            return Sample(wall_seconds=max(each.result().wall_seconds for each in both) / (2 * copies))

    return Job("two separate checks at once, for each", measure, is_baseline=True)


def check_succeeded(finished: ProcessResult) -> bool:
    """Tell whether a check ran to its end. Status 1 means bad games, but Python also exits with it on a crash."""
    if finished.status != 1:
        return finished.status == 0
    crashed = "Traceback (most recent call last)" in finished.stderr
    return not crashed and PROBLEM_LINE.search(finished.stdout + finished.stderr) is not None


def import_(*flags: str, threads: int, zstd: bool = False, files: int = 1) -> Job:
    options = [*flags, "--threads", str(threads)]

    def command(workload: Workload, folder: Path) -> Command:
        source = workload.zstd if zstd else workload.split(files) if files > 1 else workload.plain
        return workload.pgnlake("import", folder / "db", source, *options)

    name = " ".join(["import", *options]) + ", zstd" * zstd + f", as {files:,} files" * (files > 1)
    return command_job(name, command, pinned=threads == 1)


def making(database: Literal["database", "optimized"]) -> Job:
    """Report the one command that made a workload's database, for a size at which it is too slow to repeat."""

    def measure(workload: Workload) -> Sample:
        folder: Path = getattr(workload, database)
        sample = _sample_of(workload.makings[folder])
        return replace(sample, database_bytes=_bytes_under(folder), index_bytes=_bytes_under(folder / "index"))

    return Job("import --compact" if database == "database" else "optimize", measure)


def import_again(change: str) -> Job:
    name, before, after = FILE_CHANGES[change]

    def command(workload: Workload, folder: Path) -> Command:
        first = shutil.copyfile(workload.plain, folder / "games.pgn")
        run(workload.pgnlake("import", folder / "db", first, "--compact"))
        with workload.plain.open("rb") as old, (folder / name).open("wb") as new:
            new.write(before)
            shutil.copyfileobj(old, new)
            new.write(after)
        return workload.pgnlake("import", folder / "db", folder / name, "--threads", "1")

    return command_job(f"the file {change}", command, pinned=True)


def filtered_import() -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        return workload.pgnlake("import", folder / "db", workload.zstd, "--compact", "--where", ONE_IN_FIFTY)

    return command_job("import --compact --where, zstd", command)


def export() -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        return workload.pgnlake("export", workload.database, "-o", folder / "out.pgn")

    return command_job("export", command, pinned=True)


def help_page() -> Job:
    return command_job("--help", lambda workload, _: workload.pgnlake("--help"))


def find_command() -> Job:
    """It lists as many games as a terminal shows. Into a pipe, it would list them all."""

    def command(workload: Workload, folder: Path) -> Command:
        fen = workload.positions(10).timed[0].fen
        return workload.pgnlake("find", workload.database, "--fen", fen, "--limit", "40")

    return command_job("find --fen --limit 40", command)


def decompression() -> Job:
    job = command_job("decompression alone", lambda workload, _: child("files", "decompress", workload.zstd))
    return replace(job, is_baseline=True)


def library_imports() -> Job:
    code = "import duckdb, pyarrow"
    return replace(command_job(code, lambda workload, _: [workload.python, "-c", code]), is_baseline=True)


def scid_import(*, pinned: bool) -> Job:
    """Import into Scid, which uses two threads unless it is pinned."""

    def measure(workload: Workload) -> Sample:
        with tempfile.TemporaryDirectory(dir=workload.scratch) as folder:
            finished = run(scid_script("import.tcl", Path(folder, "db"), workload.plain), pinned=pinned)
            [games] = json_lines(finished.stdout)
            if not games:
                raise Failure("Scid imported no games")
            note = _disagreement("games", games, workload.totals.games)
            return replace(_sample_of(finished), database_bytes=_bytes_under(folder), note=note)

    return Job("Scid import, one core" if pinned else "Scid import", measure, peers.SCID)


def pgn_extract(*, writing: bool = False) -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        output: Command = ["-o", folder / "out.pgn"] if writing else ["-r"]
        return [program("pgn-extract"), "-s", "--quiet", *output, workload.plain]

    return command_job("pgn-extract" + ", writing" * writing, command, pinned=True, peer=peers.PGN_EXTRACT)


def rust_binding() -> Job:
    def measure(workload: Workload) -> Sample:
        [parsed] = json_lines(run(child("rust_binding", workload.plain), pinned=True).stdout)
        if not parsed["plies"]:
            raise NotApplicable("it read no moves")
        note = _disagreement("plies", parsed["plies"], workload.totals.plies)
        return Sample(cpu_seconds=parsed["seconds"], note=note)

    return Job("Rust binding, parse call", measure, peers.RUST_BINDING)


def python_chess() -> Job:
    def measure(workload: Workload) -> Sample:
        [sample] = json_lines(run(child("python_chess", workload.plain, str(PYTHON_CHESS_GAMES)), pinned=True).stdout)
        if not sample["plies"]:
            raise NotApplicable("it read no moves")
        return Sample(
            cpu_seconds=sample["seconds"] / sample["plies"] * workload.totals.plies,
            note=f"timed on the first {sample['games']:,} games ({sample['plies']:,} plies), scaled per ply",
        )

    return Job("python-chess, sampled", measure, peers.PYTHON_CHESS)


def command_job(
    name: str,
    command: Callable[[Workload, Path], Command],
    *,
    pinned: bool = False,
    peer: Peer | None = None,
    succeeded: Callable[[ProcessResult], bool] = exited_cleanly,
) -> Job:
    """Return a job that times one process. `command` is given an empty folder for the output, and is not timed."""

    def measure(workload: Workload) -> Sample:
        with tempfile.TemporaryDirectory(dir=workload.scratch) as folder:
            finished = run(command(workload, Path(folder)), pinned=pinned, succeeded=succeeded)
            index_bytes = _bytes_under(f"{folder}/db/index")
            return replace(_sample_of(finished), database_bytes=_bytes_under(folder), index_bytes=index_bytes)

    return Job(name, measure, peer)


def _sample_of(finished: ProcessResult) -> Sample:
    return Sample(finished.cpu_seconds, finished.wall_seconds, finished.peak_bytes)


def _per_copy(finished: ProcessResult, copies: int) -> Sample:
    return Sample(finished.cpu_seconds / copies, finished.wall_seconds / copies, finished.peak_bytes)


def _disagreement(unit: str, theirs: int, ours: int) -> str:
    """Return a note if the counts differ. Peers differ on bad games and variants, and reading less is faster."""
    return "" if theirs == ours else f"read {theirs:,} {unit} where pgnlake read {ours:,}"


def _bytes_under(folder: str | Path) -> int:
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
