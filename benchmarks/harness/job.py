"""One thing to measure."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from benchmarks.harness.metrics import Sample
from benchmarks.harness.peers import Peer
from benchmarks.harness.workload import Dataset, Workload


@dataclass(frozen=True)
class Job:
    """Jobs with the same name are equal, so rows that share a job share its runs."""

    name: str
    measure: Callable[[Workload], Sample] = field(compare=False)
    peer: Peer | None = field(default=None, compare=False)
    """What must be installed for it to run."""
    is_baseline: bool = field(default=False, compare=False)
    """Whether it only shows what the machine can do."""


def on(data: Dataset, job: Job) -> Job:
    """Return the same job on another dataset."""
    return replace(job, name=f"{job.name} ({data.value})", measure=lambda workload: job.measure(workload.of(data)))


def under_release(job: Job) -> Job:
    """Return the same job, run by the pgnlake that ``--release`` names."""
    return replace(job, name=f"release: {job.name}", measure=lambda workload: job.measure(workload.release))
