"""Run jobs in turn, round after round, so that a slow spell of the machine falls on all of them."""

from collections.abc import Sequence

from benchmarks.harness.job import Job
from benchmarks.harness.metrics import Sample
from benchmarks.harness.process import Failure
from benchmarks.harness.workload import NotApplicable, Workload

Outcome = list[Sample] | Failure | NotApplicable


def race(jobs: Sequence[Job], workload: Workload, runs: int) -> dict[Job, Outcome]:
    """Run each job `runs` times. One that fails drops out and loses its earlier samples; the others continue."""
    outcomes: dict[Job, Outcome] = {job: [] for job in jobs}
    for _ in range(runs):
        for job, samples in outcomes.items():
            if isinstance(samples, list):
                try:
                    samples.append(job.measure(workload))
                except (Failure, NotApplicable) as reason:
                    outcomes[job] = reason
    return outcomes
