"""What one run of a job measures, and the quantities that rows compare. Less is always better."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from benchmarks.harness.workload import Totals

MIB = 1024 * 1024


@dataclass(frozen=True)
class Sample:
    """The measurements of one run. What the job does not measure is None."""

    cpu_seconds: float | None = None
    wall_seconds: float | None = None
    peak_bytes: int | None = None
    database_bytes: int | None = None
    index_bytes: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Metric:
    read: Callable[[Sample], float | None]
    show: Callable[[float, Totals], str]
    timed: bool
    # Noise only ever adds time, so the fastest run is the most accurate.
    pick: Callable[[Iterable[float]], float] = min

    def of(self, samples: Iterable[Sample]) -> float:
        return self.pick(value for value in map(self.read, samples) if value is not None)


def _time_per_ply(seconds: float, totals: Totals) -> str:
    return f"{seconds:,.2f} s, {seconds * 1e9 / totals.plies:,.0f} ns/ply"


def _milliseconds(seconds: float, totals: Totals) -> str:
    return f"{seconds * 1e3:,.2f} ms"


def _mebibytes(size: float, totals: Totals) -> str:
    return f"{size / MIB:,.0f} MiB"


def _bytes_per_game(size: float, totals: Totals) -> str:
    return f"{size / totals.games:,.0f} B/game, {size / totals.plies:,.2f} B/ply"


CPU = Metric(lambda sample: sample.cpu_seconds, _time_per_ply, timed=True)
WALL = Metric(lambda sample: sample.wall_seconds, _time_per_ply, timed=True)
LATENCY = Metric(lambda sample: sample.wall_seconds, _milliseconds, timed=True)
# A machine needs room for the run that takes the most.
PEAK_MEMORY = Metric(lambda sample: sample.peak_bytes, _mebibytes, timed=False, pick=max)
SECONDS = Metric(lambda sample: sample.wall_seconds, lambda seconds, totals: f"{seconds:,.2f} s", timed=True)
SIZE = Metric(lambda sample: sample.database_bytes, _bytes_per_game, timed=False)
INDEX_SIZE = Metric(lambda sample: sample.index_bytes, _bytes_per_game, timed=False)
