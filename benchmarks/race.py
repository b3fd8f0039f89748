"""Run jobs in turn, round after round, so that a slow spell of the machine falls on all of them."""

from collections.abc import Sequence

from benchmarks.jobs import Job
from benchmarks.metrics import Sample
from benchmarks.process import Failure
from benchmarks.workload import NotApplicable, Workload

Outcome = list[Sample] | Failure | NotApplicable


def race(jobs: Sequence[Job], workload: Workload, runs: int) -> dict[Job, Outcome]:
    """A job that fails once drops out, and its earlier samples go with it. The others carry on."""
    outcomes: dict[Job, Outcome] = {job: [] for job in jobs}
    for _ in range(runs):
        for job, samples in outcomes.items():
            if isinstance(samples, list):
                try:
                    samples.append(job.measure(workload))
                except (Failure, NotApplicable) as reason:
                    outcomes[job] = reason
    return outcomes
