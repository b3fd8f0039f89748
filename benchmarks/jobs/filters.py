"""Five everyday uses of pgn-extract, each beside the export that does the same, from one PGN file to another."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import xxhash

from benchmarks.harness import peers
from benchmarks.harness.job import Job
from benchmarks.harness.metrics import Sample
from benchmarks.harness.peers import program
from benchmarks.harness.process import Command, run
from benchmarks.harness.workload import Workload

_NAJDORF = "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6"
_KEEP_ALL = ("-s", "--quiet", "--allownullmoves", "--keepbroken")  # as pgnlake does


@dataclass(frozen=True)
class Use:
    name: str
    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    criteria: str = ""
    """The text of the file `criteria`, which pgn-extract's flags may name."""

    @property
    def is_split(self) -> bool:
        return self.ours[0].startswith("--split")


USES = (
    Use("strip annotations", ("--no-comments", "--no-nags", "--no-variations"), ("-C", "-N", "-V")),
    Use("choose by a tag", ("--where", "eco LIKE 'B9%'"), ("-TeB9",)),
    Use("choose by a position", ("--moves", _NAJDORF), ("-xcriteria",), _NAJDORF),
    Use("choose the mates", ("--pattern", "mate"), ("--checkmate",)),
    Use("split by size", ("--split-every", "10000"), ("-#10000",)),
)


def our_command(use: Use, folder: Path) -> list[str | Path]:
    """Return what follows `pgnlake export FILE`."""
    return [*use.ours, "-o", folder if use.is_split else folder / "out.pgn"]


def their_command(use: Use, folder: Path) -> list[str | Path]:
    """Return what comes before the file's name. It must be run in `folder`."""
    (folder / "criteria").write_text(f"{use.criteria}\n")
    output = [] if use.is_split else ["-o", "out.pgn"]
    return ["env", "-C", folder, program("pgn-extract"), *_KEEP_ALL, *use.theirs, *output]


def players_in(folder: Path) -> Iterator[tuple[int, bytes]]:
    """Yield the White and Black tags of the games that were written, each with the number of its file.

    It reads a line at a time, since this process's peak memory would become that of every later job.
    """
    for number, path in enumerate(sorted(folder.glob("*.pgn"), key=lambda path: path.stem.zfill(9)), 1):
        with path.open("rb") as file:
            yield from ((number, line) for line in file if line.startswith((b'[White "', b'[Black "')))


def export(use: Use) -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        return workload.pgnlake("export", workload.plain, *our_command(use, folder))

    return Job(f"export FILE: {use.name}", partial(_measure, command))


def pgn_extract(use: Use) -> Job:
    def command(workload: Workload, folder: Path) -> Command:
        return [*their_command(use, folder), workload.plain.resolve()]

    return Job(f"pgn-extract: {use.name}", partial(_measure, command), peers.PGN_EXTRACT)


def _measure(command: Callable[[Workload, Path], Command], workload: Workload) -> Sample:
    with tempfile.TemporaryDirectory(dir=workload.scratch) as folder:
        finished = run(command(workload, Path(folder)), pinned=True)
        digest, tags, files = xxhash.xxh32(), 0, 0
        for number, line in players_in(Path(folder)):
            digest.update(line)
            tags, files = tags + 1, number
    note = f"{tags // 2:,} games in {files:,} files; their players hash to {digest.hexdigest()}"
    return Sample(finished.cpu_seconds, finished.wall_seconds, finished.peak_bytes, note=note)
