"""Shuffled tensors, beside a python-chess loader of the same arrays. Both times are scaled to all of the plies."""

from benchmarks.harness import peers
from benchmarks.harness.comparison import Group, Row
from benchmarks.harness.job import Job
from benchmarks.harness.metrics import CPU, PEAK_MEMORY, Sample
from benchmarks.harness.process import Command, child, run
from benchmarks.harness.workload import Dataset, NotApplicable, Workload, json_lines
from benchmarks.jobs.commands import PYTHON_CHESS_GAMES


def _timed(command: Command, workload: Workload) -> Sample:
    finished = run(command, pinned=True)
    [sample] = json_lines(finished.stdout)
    if not sample["rows"]:
        raise NotApplicable("it made no rows")
    seconds = sample["seconds"] / sample["rows"] * workload.totals.plies
    return Sample(seconds, peak_bytes=finished.peak_bytes, note=f"timed on {sample['rows']:,} rows")


def _tensors(mask: str) -> Job:
    return Job(f"tensors, {mask}", lambda workload: _timed(child("tensors", workload.database, mask), workload))


def _loader(mask: str) -> Job:
    def measure(workload: Workload) -> Sample:
        return _timed(child("python_chess_loader", workload.plain, str(PYTHON_CHESS_GAMES), mask), workload)

    return Job(f"python-chess loader, {mask}", measure, peers.PYTHON_CHESS)


TENSOR_GROUPS = [
    Group(
        "tensors",
        "A shuffled pass in batches of 1,024: compact, libraries loaded, one core, CPU time",
        [
            *(Row(_tensors(mask), _loader(mask), CPU, min_ratio=100) for mask in ("mask", "no-mask")),
            Row(_tensors("mask"), None, PEAK_MEMORY),
        ],
        data,
        is_raced_with_release=False,
    )
    for data in (Dataset.GIVEN, Dataset.CLOCKS_REPEATED)
]
