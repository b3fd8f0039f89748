"""How each contestant is run. A job on one thread is pinned to one core."""

import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks import peers
from benchmarks.metrics import Sample
from benchmarks.peers import Peer, program, scid_script
from benchmarks.process import PGNLAKE, Command, Failure, Finished, child, run
from benchmarks.workload import Data, NotApplicable, Workload, json_lines

# python-chess would take minutes over a file that the others read in seconds.
PYTHON_CHESS_GAMES = 1_000

PROBLEM_LINE = re.compile(r":\d+:\d+: ")


@dataclass(frozen=True)
class Job:
    """Jobs of one name are one job, so rows that share a contestant share its runs."""

    name: str
    measure: Callable[[Workload], Sample] = field(compare=False)
    peer: Peer | None = field(default=None, compare=False)


def check(*, threads: int) -> Job:
    def measure(workload: Workload) -> Sample:
        command: Command = [*PGNLAKE, "check", workload.plain, "--threads", str(threads)]
        return _whole_process(run(command, pinned=threads == 1, succeeded=check_succeeded))

    return Job(f"check --threads {threads}", measure)


def two_checks() -> Job:
    """They share nothing, so this is the most that a second core gives on this machine."""

    def measure(workload: Workload) -> Sample:
        command: Command = [*PGNLAKE, "check", workload.plain, "--threads", "1"]
        with ThreadPoolExecutor(2) as pool:
            both = [pool.submit(run, command, succeeded=check_succeeded) for _ in range(2)]
            return Sample(wall_seconds=max(each.result().wall_seconds for each in both) / 2)

    return Job("two separate checks at once, for each", measure)


def check_succeeded(finished: Finished) -> bool:
    """Status 1 means bad games, but is also what Python exits with when it crashes."""
    if finished.status != 1:
        return finished.status == 0
    crashed = "Traceback (most recent call last)" in finished.stderr
    return not crashed and PROBLEM_LINE.search(finished.stdout + finished.stderr) is not None


def import_(*flags: str, threads: int, zstd: bool = False) -> Job:
    options = [*flags, "--threads", str(threads)]

    def measure(workload: Workload) -> Sample:
        source = workload.zstd if zstd else workload.plain
        with _empty_folder(workload) as folder:
            finished = run([*PGNLAKE, "import", folder / "db", source, *options], pinned=threads == 1)
            return replace(_whole_process(finished), database_bytes=_bytes_under(folder))

    return Job(" ".join(["import", *options]) + (", zstd" if zstd else ""), measure)


def export() -> Job:
    def measure(workload: Workload) -> Sample:
        with _empty_folder(workload) as folder:
            return _whole_process(run([*PGNLAKE, "export", workload.database, "-o", folder / "out.pgn"], pinned=True))

    return Job("export", measure)


def filtered_import() -> Job:
    """Takes about one game in fifty."""

    def measure(workload: Workload) -> Sample:
        with _empty_folder(workload) as folder:
            where = ["--where", "hash(white, black, site, round) % 50 = 0"]
            return _whole_process(run([*PGNLAKE, "import", folder / "db", workload.zstd, "--compact", *where]))

    return Job("import --compact --where, zstd", measure)


def decompression() -> Job:
    return Job(
        "decompression alone", lambda workload: _whole_process(run(child("child_codecs", "drain", workload.zstd)))
    )


def help_page() -> Job:
    return Job("--help", lambda workload: _whole_process(run([*PGNLAKE, "--help"])))


def find_command() -> Job:
    def measure(workload: Workload) -> Sample:
        return _whole_process(run([*PGNLAKE, "find", workload.database, "--fen", workload.positions(10).timed[0].fen]))

    return Job("find --fen", measure)


def library_imports() -> Job:
    command = [sys.executable, "-c", "import duckdb, pyarrow"]
    return Job("import duckdb, pyarrow", lambda workload: _whole_process(run(command)))


def on(data: Data, job: Job) -> Job:
    """The same job, on games that are made from the files given."""
    return Job(f"{job.name} ({data.value})", lambda workload: job.measure(workload.of(data)), job.peer)


def scid_import(*, pinned: bool) -> Job:
    """Scid imports on two threads unless it is pinned."""

    def measure(workload: Workload) -> Sample:
        with _empty_folder(workload) as folder:
            finished = run(scid_script("scid_import.tcl", folder / "db", workload.plain), pinned=pinned)
            [games] = json_lines(finished.stdout)
            if not games:
                raise Failure("Scid imported no games")
            note = _disagreement("games", games, workload.totals.games)
            return replace(_whole_process(finished), database_bytes=_bytes_under(folder), note=note)

    return Job("Scid import, one core" if pinned else "Scid import", measure, peers.SCID)


def pgn_extract() -> Job:
    def measure(workload: Workload) -> Sample:
        command: Command = [program("pgn-extract"), "-r", "-s", "--quiet", workload.plain]
        return _whole_process(run(command, pinned=True))

    return Job("pgn-extract", measure, peers.PGN_EXTRACT)


def pgn_extract_writing() -> Job:
    def measure(workload: Workload) -> Sample:
        with _empty_folder(workload) as folder:
            command: Command = [program("pgn-extract"), "-s", "--quiet", "-o", folder / "out.pgn", workload.plain]
            return _whole_process(run(command, pinned=True))

    return Job("pgn-extract, writing", measure, peers.PGN_EXTRACT)


def rust_binding() -> Job:
    def measure(workload: Workload) -> Sample:
        [parsed] = json_lines(run(child("child_rust", workload.plain), pinned=True).stdout)
        if not parsed["plies"]:
            raise NotApplicable("it read no moves")
        note = _disagreement("plies", parsed["plies"], workload.totals.plies)
        return Sample(cpu_seconds=parsed["seconds"], note=note)

    return Job("Rust binding, parse call", measure, peers.RUST_BINDING)


def python_chess() -> Job:
    def measure(workload: Workload) -> Sample:
        command = child("child_python_chess", workload.plain, str(PYTHON_CHESS_GAMES))
        [sample] = json_lines(run(command, pinned=True).stdout)
        if not sample["plies"]:
            raise NotApplicable("it read no moves")
        return Sample(
            cpu_seconds=sample["seconds"] / sample["plies"] * workload.totals.plies,
            note=f"timed on the first {sample['games']:,} games ({sample['plies']:,} plies), scaled per ply",
        )

    return Job("python-chess, sampled", measure, peers.PYTHON_CHESS)


def _whole_process(finished: Finished) -> Sample:
    return Sample(finished.cpu_seconds, finished.wall_seconds, finished.peak_bytes)


def _disagreement(unit: str, theirs: int, ours: int) -> str:
    """Peers differ on bad games and variants, and one that reads less has had less to do."""
    return "" if theirs == ours else f"read {theirs:,} {unit} where pgnlake read {ours:,}"


@contextmanager
def _empty_folder(workload: Workload) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=workload.scratch) as folder:
        yield Path(folder)


def _bytes_under(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
