"""What is compared with what. A new comparison is a Row here and, if it needs one, a job."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from benchmarks.jobs import (
    Job,
    check,
    export,
    import_,
    pgn_extract,
    pgn_extract_writing,
    position_query,
    python_chess,
    rust_binding,
    scid_import,
    scid_search,
)
from benchmarks.metrics import CPU, LATENCY, MIB, PEAK_MEMORY, SIZE, WALL, Metric
from benchmarks.peers import Peer


@dataclass(frozen=True)
class Row:
    """The ratio is theirs over ours, so above 1 pgnlake is ahead."""

    ours: Job
    theirs: Job | None
    metric: Metric
    # Targets are set for files of hundreds of megabytes; on small ones start-up dominates.
    least_ratio: float | None = None
    ceiling: float | None = None


@dataclass(frozen=True)
class Group:
    """Rows whose jobs are interleaved with each other. ``--only`` takes the name."""

    name: str
    title: str
    rows: Sequence[Row]

    @property
    def jobs(self) -> list[Job]:
        """Each job once, in the rows' order, so that rivals run close together."""
        return list(dict.fromkeys(job for row in self.rows for job in (row.ours, row.theirs) if job))

    @property
    def timed(self) -> bool:
        return any(row.metric.timed for row in self.rows)


COMPACT = "--compact"
SEARCH_PLIES = (10, 40, 100)

GROUPS = (
    Group(
        "check",
        "Validation, one core, CPU time",
        [
            Row(check(threads=1), rust_binding(), CPU, least_ratio=5),
            Row(check(threads=1), pgn_extract(), CPU),
            Row(check(threads=1), python_chess(), CPU),
        ],
    ),
    Group(
        "import",
        "Compact import with its index, one core, CPU time",
        [Row(import_(COMPACT, threads=1), scid_import(pinned=True), CPU, least_ratio=3)],
    ),
    Group(
        "import",
        "Import in the default layout, unpinned, wall time",
        [Row(import_(threads=2), scid_import(pinned=False), WALL, least_ratio=1)],
    ),
    Group(
        "export",
        "Writing PGN from a compact database, one core, CPU time",
        [Row(export(), pgn_extract_writing(), CPU, least_ratio=5)],
    ),
    Group(
        "threads",
        "Two threads against one on one core, wall time",
        [
            Row(check(threads=2), check(threads=1), WALL, least_ratio=1.8),
            Row(import_(COMPACT, threads=2), import_(COMPACT, threads=1), WALL, least_ratio=1.8),
            Row(
                import_(COMPACT, threads=2, zstd=True),
                import_(COMPACT, threads=1, zstd=True),
                WALL,
                least_ratio=1.8,
            ),
            Row(import_(threads=2), import_(threads=1), WALL, least_ratio=1.8),
        ],
    ),
    Group(
        "memory",
        "Peak resident memory, highest of the runs (never below the benchmark's own, some 20 MiB)",
        [
            Row(import_(COMPACT, threads=1), scid_import(pinned=True), PEAK_MEMORY),
            Row(import_(COMPACT, threads=1, zstd=True), None, PEAK_MEMORY),
            Row(import_(threads=1), scid_import(pinned=True), PEAK_MEMORY),
            Row(import_(COMPACT, threads=2), scid_import(pinned=False), PEAK_MEMORY, ceiling=1024 * MIB),
            Row(import_(COMPACT, threads=2, zstd=True), None, PEAK_MEMORY, ceiling=1024 * MIB),
            Row(import_(threads=2), scid_import(pinned=False), PEAK_MEMORY, ceiling=1024 * MIB),
        ],
    ),
    Group(
        "size",
        "Database size (Scid keeps no position index)",
        [
            Row(import_(threads=2), scid_import(pinned=False), SIZE),
            Row(import_(COMPACT, threads=2), scid_import(pinned=False), SIZE),
            Row(import_(COMPACT, "--no-index", threads=2), scid_import(pinned=False), SIZE),
        ],
    ),
    Group(
        "search",
        "Position search in a compact database as imported: warm process, one core, mean wall time\n"
        "(Scid ignores castling and en passant rights, so its matches may differ)",
        [
            Row(query, scid_search(ply=ply), LATENCY, least_ratio=5)
            for ply in SEARCH_PLIES
            for query in (position_query("count", ply=ply), position_query("find", ply=ply, limit=20))
        ],
    ),
)


def peers_of(groups: Sequence[Group]) -> list[Peer]:
    return list(dict.fromkeys(job.peer for group in groups for job in group.jobs if job.peer))


def without_missing_peers(groups: Sequence[Group]) -> tuple[list[Group], list[Peer]]:
    """The groups as they can be run here, and the peers left out. pgnlake's side of a row stays."""
    missing = [peer for peer in peers_of(groups) if not peer.is_installed()]

    def runnable(group: Group) -> Group:
        rows: list[Row] = []
        for row in group.rows:
            if row.theirs is None or row.theirs.peer not in missing:
                rows.append(row)
            elif not any(kept.ours == row.ours and kept.metric == row.metric for kept in rows):
                rows.append(replace(row, theirs=None, least_ratio=None))
        return replace(group, rows=rows)

    return [runnable(group) for group in groups], missing
