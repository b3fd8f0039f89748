"""Rows, which compare two jobs, and groups of them; and adapting those to the release or the peers that are here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from benchmarks.harness.job import Job, under_release
from benchmarks.harness.metrics import Metric
from benchmarks.harness.peers import Peer
from benchmarks.harness.workload import Dataset, Totals

MIN_RATIO_TO_RELEASE = 0.97


@dataclass(frozen=True)
class Row:
    """Two jobs to compare, and any targets. The ratio is theirs over ours, so above 1 pgnlake is ahead."""

    ours: Job
    theirs: Job | None
    metric: Metric
    # Targets are set for files of hundreds of megabytes; on small ones start-up dominates.
    min_ratio: float | None = None
    ceiling: Callable[[Totals], float] | None = None
    margin: float | None = None
    """By how much ours may exceed theirs."""
    release_ratio: float | None = None
    """The target against the last release, where that is more than to keep up with it."""
    release_job: Job | None = None
    """What the release runs in its place, where it cannot do ours."""


@dataclass(frozen=True)
class Group:
    """Rows whose jobs are interleaved with each other. ``--only`` takes the name."""

    name: str
    title: str
    rows: Sequence[Row]
    data: Dataset = Dataset.GIVEN
    is_raced_with_release: bool = True
    """If not, ``--release`` leaves its rows as they are."""

    @property
    def jobs(self) -> list[Job]:
        """Each job once, in the rows' order, so that the two sides of a row run close together."""
        return list(dict.fromkeys(job for row in self.rows for job in (row.ours, row.theirs) if job))

    @property
    def timed(self) -> bool:
        return any(row.metric.timed for row in self.rows)


def against_release(group: Group) -> Group:
    """Return the group with a row for each of pgnlake's jobs in it, against the same job under the release."""
    if not group.is_raced_with_release:
        return group
    rows = (
        Row(
            job,
            under_release(row.release_job or job),
            row.metric,
            row.release_ratio or MIN_RATIO_TO_RELEASE,
            row.ceiling,
        )
        for row in group.rows
        for job in (row.ours, row.theirs)
        if job and not job.is_baseline and (job is row.ours or job.peer is None)
    )
    return replace(group, rows=list(dict.fromkeys(rows)))


def peers_of(groups: Sequence[Group]) -> list[Peer]:
    return list(dict.fromkeys(job.peer for group in groups for job in group.jobs if job.peer))


def without_missing_peers(groups: Sequence[Group]) -> tuple[list[Group], list[Peer]]:
    """Return the groups as they can be run here, and the missing peers. pgnlake's side of a row stays."""
    missing = [peer for peer in peers_of(groups) if not peer.is_installed()]

    def runnable(group: Group) -> Group:
        rows: list[Row] = []
        for row in (row for row in group.rows if row.ours.peer not in missing):
            if row.theirs is None or row.theirs.peer not in missing:
                rows.append(row)
            elif not any(kept.ours == row.ours and kept.metric == row.metric for kept in rows):
                rows.append(replace(row, theirs=None, min_ratio=None, margin=None))
        return replace(group, rows=rows)

    return [runnable(group) for group in groups], missing
