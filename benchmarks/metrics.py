"""What one run of a job yields, and the quantities that rows compare. Less is always better."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from benchmarks.workload import Totals

MIB = 1024 * 1024


@dataclass(frozen=True)
class Sample:
    """One run. What the job does not measure is None."""

    cpu_seconds: float | None = None
    wall_seconds: float | None = None
    peak_bytes: int | None = None
    database_bytes: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Metric:
    read: Callable[[Sample], float | None]
    show: Callable[[float, Totals], str]
    timed: bool
    # Noise only ever adds time, so the fastest run is the truest.
    pick: Callable[[Iterable[float]], float] = min

    def of(self, samples: Iterable[Sample]) -> float:
        return self.pick(value for value in map(self.read, samples) if value is not None)


def _pace(seconds: float, totals: Totals) -> str:
    return f"{seconds:,.2f} s, {seconds * 1e9 / totals.plies:,.0f} ns/ply"


def _latency(seconds: float, totals: Totals) -> str:
    return f"{seconds * 1e3:,.2f} ms"


def _memory(size: float, totals: Totals) -> str:
    return f"{size / MIB:,.0f} MiB"


def _density(size: float, totals: Totals) -> str:
    return f"{size / totals.games:,.0f} B/game, {size / totals.plies:,.2f} B/ply"


CPU = Metric(lambda sample: sample.cpu_seconds, _pace, timed=True)
WALL = Metric(lambda sample: sample.wall_seconds, _pace, timed=True)
LATENCY = Metric(lambda sample: sample.wall_seconds, _latency, timed=True)
# A machine needs room for the hungriest run.
PEAK_MEMORY = Metric(lambda sample: sample.peak_bytes, _memory, timed=False, pick=max)
SECONDS = Metric(lambda sample: sample.wall_seconds, lambda seconds, totals: f"{seconds:,.2f} s", timed=True)
SIZE = Metric(lambda sample: sample.database_bytes, _density, timed=False)
