"""The command line: prepare the file, then race and print one group of rows at a time."""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import report
from benchmarks.harness.comparison import Group, against_release, without_missing_peers
from benchmarks.harness.job import Job
from benchmarks.harness.process import Failure, child, run
from benchmarks.harness.race import Outcome, race
from benchmarks.harness.workload import Dataset, NotApplicable, Workload
from benchmarks.rows import GROUPS
from benchmarks.scale_rows import ARCHIVE


def positive_int(text: str) -> int:
    number = int(text)
    if number < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return number


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    names = list(dict.fromkeys(group.name for group in GROUPS))
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Run pgnlake interleaved with Scid, pgn-extract, a Rust binding and python-chess.",
        epilog="example: python -m benchmarks games.pgn.zst --only check import",
    )
    parser.add_argument("file", type=Path, help="a PGN file: plain, or zst, gz, bz2, xz or zip")
    parser.add_argument("--runs", type=positive_int, default=3, help="keep the best of this many (default 3)")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=names,
        default=[name for name in names if name != ARCHIVE],
        metavar="GROUP",
        help=f"any of: {', '.join(names)}; the last has 20 million games, and runs only if it is named",
    )
    parser.add_argument("--seed", type=int, default=1, help="picks the positions to search for (default 1)")
    parser.add_argument("--clocks", type=Path, help="a second PGN file, of games with clocks")
    parser.add_argument(
        "--games", type=positive_int, default=3_000_000, help="how many to generate for searches (default 3,000,000)"
    )
    parser.add_argument(
        "--scratch",
        type=Path,
        help="a folder that keeps generated games for another run with the same files and options",
    )
    parser.add_argument(
        "--release", type=Path, metavar="PYTHON", help="race the pgnlake that this Python has, in place of the peers"
    )
    arguments = parser.parse_args(argv)
    for file in filter(None, [arguments.file, arguments.clocks, arguments.release]):
        if not file.is_file():
            parser.error(f"{file} is not a file")
    if arguments.scratch and not arguments.scratch.is_dir():
        parser.error(f"{arguments.scratch} is not a folder")
    return arguments


def run_groups(groups: Sequence[Group], workload: Workload, runs: int) -> bool:
    """Print each group as soon as it is measured, and tell whether every job ran properly."""
    outcomes: dict[Dataset, dict[Job, Outcome]] = {data: {} for data in Dataset}
    failed = False
    for group in groups:
        print(f"measuring {group.name}: {len(group.jobs)} jobs", file=sys.stderr)
        try:
            own, known = workload.of(group.data), outcomes[group.data]
        except NotApplicable as reason:
            print(f"\n{group.title}\nskipped on {group.data.value}: {reason}", flush=True)
            continue
        # Both sides of a timed ratio must meet the same noise, so an earlier group's runs do not count.
        # Against a release they do, since a job always has the same rival.
        reuse = not group.timed or (workload.release_python and group.is_raced_with_release)
        jobs = [job for job in group.jobs if not (reuse and job in known)]
        fresh = race(jobs, own, runs if group.timed else 1)
        known.update(fresh)
        failed |= any(isinstance(outcome, Failure) for outcome in fresh.values())
        print(f"\n{report.table(group, known, own.totals)}", flush=True)
    return not failed


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(argv)
    release = arguments.release and arguments.release.absolute()  # resolving a link would leave its environment
    groups = [against_release(group) if release else group for group in GROUPS if group.name in arguments.only]
    groups, missing = without_missing_peers(groups)
    try:
        for python in filter(None, [sys.executable, release]):
            run(child("bytecode", python=python))
        with tempfile.TemporaryDirectory(prefix="pgnlake-benchmark-") as temporary:
            scratch = Path(arguments.scratch or temporary).resolve()
            clocks = arguments.clocks and arguments.clocks.resolve()
            workload = Workload(arguments.file.resolve(), scratch, arguments.seed, clocks, arguments.games, release)
            print(report.header(workload, groups, arguments.runs), flush=True)
            for peer in missing:
                print(report.skipped(peer), flush=True)
            return 0 if run_groups(groups, workload, arguments.runs) else 1
    except Failure as failure:
        print(f"cannot start: {failure}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
