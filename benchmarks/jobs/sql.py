"""The SQL queries that are timed, and how: in a process that has run the query once before."""

from typing import NamedTuple

from benchmarks.harness.job import Job
from benchmarks.harness.metrics import Sample
from benchmarks.harness.process import child, run
from benchmarks.harness.workload import Workload, json_lines


class Query(NamedTuple):
    name: str
    text: str
    times_release: float
    """How many times as fast as pgnlake 0.1.0 it must be."""
    is_compact: bool = True


ONE_PLAYER = "(SELECT white FROM games WHERE game_id = 1)"

QUERIES = (
    Query("heat map", "SELECT to_square, count(*) FROM moves WHERE piece = 'K' GROUP BY 1", 5),
    Query("captures", "SELECT piece, captured, count(*) FROM moves WHERE captured IS NOT NULL GROUP BY ALL", 4),
    Query("mates by year", "SELECT year, count(*) FROM games JOIN moves USING (game_id) WHERE is_mate GROUP BY 1", 4),
    Query("first moves", "SELECT san, count(*) FROM moves WHERE ply = 1 GROUP BY 1", 6),
    Query("by SAN", "SELECT san, count(*) FROM moves GROUP BY 1", 2),
    Query("every FEN", "SELECT sum(strlen(fen)) FROM moves", 2),
    Query("by material", "SELECT material, count(*) FROM positions GROUP BY 1", 2.5),
    Query("every FEN before", "SELECT sum(strlen(fen_before)) FROM moves", 4, is_compact=False),
)
# These were fast already, and must not get slower.
QUICK_QUERIES = (
    Query(
        "one player's moves",
        f"SELECT san, count(*) FROM games JOIN moves USING (game_id) WHERE white = {ONE_PLAYER} GROUP BY 1",
        0.97,
    ),
    Query("by SAN", "SELECT san, count(*) FROM moves GROUP BY 1", 0.97, is_compact=False),
)


def timed(query: Query, *, threads: int) -> Job:
    def measure(workload: Workload) -> Sample:
        database = workload.database if query.is_compact else workload.default_layout
        command = child("sql", database, str(threads), query.text, python=workload.python)
        [sample] = json_lines(run(command, pinned=threads == 1).stdout)
        return Sample(**sample)

    layout = "compact" if query.is_compact else "default"
    return Job(f"{query.name}, {layout}" + ", two threads" * (threads == 2), measure)
