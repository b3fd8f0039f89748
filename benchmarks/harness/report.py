"""Results as text. The tables are Markdown, so they can be pasted into the docs."""

import os
import platform
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.harness.comparison import Group, Row, peers_of
from benchmarks.harness.job import Job
from benchmarks.harness.metrics import Metric
from benchmarks.harness.peers import Peer, package_version
from benchmarks.harness.process import CAN_PIN, Failure
from benchmarks.harness.race import Outcome
from benchmarks.harness.workload import NotApplicable, Totals, Workload

COLUMNS = ("pgnlake", "result", "against", "result", "ratio", "target")
OUR_PACKAGES = ("pgnlake", "pyarrow", "duckdb")


def header(workload: Workload, groups: Sequence[Group], runs: int) -> str:
    totals = workload.totals
    megabytes = workload.plain.stat().st_size / 1e6
    cores = len(os.sched_getaffinity(0)) if CAN_PIN else os.cpu_count()
    ours = [f"{name} {package_version(name)}" for name in OUR_PACKAGES]
    theirs = [f"{peer.name} {peer.version()}" for peer in peers_of(groups)]
    lines = [
        f"file:     {workload.source.name}, {megabytes:,.1f} MB plain, {totals.games:,} games, {totals.plies:,} plies",
        f"machine:  {_cpu_name()}, {cores} cores, {platform.system()} {platform.machine()}",
        f"versions: {', '.join([*ours, f'Python {platform.python_version()}'])}",
        f"peers:    {', '.join(theirs) or 'none'}",
        f"method:   interleaved, best of {runs}, seed {workload.seed}; above 1x, pgnlake's side is ahead",
    ]
    if workload.release_python:
        lines.append(f"release:  {workload.release_python}")
    if not CAN_PIN:
        lines.append("warning:  this system cannot pin a process, so one-core rows may use several")
    return "\n".join(lines)


def skipped(peer: Peer) -> str:
    return f"skipped:  {peer.name} is not installed; to get it: {peer.install}"


def table(group: Group, outcomes: Mapping[Job, Outcome], totals: Totals) -> str:
    rows = [COLUMNS, *(cells(row, outcomes, totals) for row in group.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    grid = "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
    notes = "\n".join(f"- {note}" for note in _notes(group, outcomes))
    title = f"{group.title}\non {group.data.value}: {totals.games:,} games, {totals.plies:,} plies"
    return "\n\n".join(filter(None, [title, grid, notes]))


def cells(row: Row, outcomes: Mapping[Job, Outcome], totals: Totals) -> tuple[str, ...]:
    """Return a cell for each of COLUMNS. A row that lacks a result has no ratio or verdict."""
    ours, our_text = _result(outcomes[row.ours], row.metric, totals)
    theirs, their_text = _result(outcomes[row.theirs], row.metric, totals) if row.theirs else (None, "")
    ratio = theirs / ours if ours and theirs else None
    targets = []
    if row.min_ratio is not None and ratio is not None:
        targets.append(f"{float(f'{row.min_ratio:.2g}'):g}x {_verdict(ratio >= row.min_ratio)}")
    if row.ceiling is not None and ours is not None:
        targets.append(f"{row.metric.show(row.ceiling(totals), totals)} {_verdict(ours <= row.ceiling(totals))}")
    if row.margin is not None and ours is not None and theirs is not None:
        targets.append(f"within {row.metric.show(row.margin, totals)} {_verdict(ours <= theirs + row.margin)}")
    return (
        row.ours.name,
        our_text,
        row.theirs.name if row.theirs else "",
        their_text,
        "" if ratio is None else f"{ratio:,.2f}x",
        ", ".join(targets),
    )


def _result(outcome: Outcome, metric: Metric, totals: Totals) -> tuple[float | None, str]:
    if isinstance(outcome, Failure):
        return None, "FAILED"
    if isinstance(outcome, NotApplicable):
        return None, "skipped"
    value = metric.of(outcome)
    return value, metric.show(value, totals)


def _verdict(met: bool) -> str:
    return "met" if met else "missed"


def _notes(group: Group, outcomes: Mapping[Job, Outcome]) -> Iterator[str]:
    for job in group.jobs:
        outcome = outcomes[job]
        if isinstance(outcome, Failure):
            yield f"{job.name} FAILED: {outcome}"
        elif isinstance(outcome, NotApplicable):
            yield f"{job.name} skipped: {outcome}"
        elif outcome[0].note:
            yield f"{job.name}: {outcome[0].note}"


def _cpu_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    if cpuinfo.exists():
        for line in cpuinfo.read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or "unknown CPU"
