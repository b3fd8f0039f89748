"""What is compared with what. A new comparison is a Row here and, if it needs one, a job."""

from collections.abc import Callable, Sequence
from functools import partial

from benchmarks.harness.comparison import Group, Row
from benchmarks.harness.metrics import CPU, INDEX_SIZE, LATENCY, MIB, PEAK_MEMORY, SECONDS, SIZE, WALL
from benchmarks.harness.workload import Dataset, Totals
from benchmarks.jobs import commands, filters, inputs, preparation, searches, sql
from benchmarks.jobs.commands import COMPACT, FILE_CHANGES, check, import_, import_again, scid_import
from benchmarks.jobs.searches import by_player, by_rating, position_query, scid_search
from benchmarks.jobs.tensors import TENSOR_GROUPS
from benchmarks.scale_rows import ARCHIVE_GROUPS, SCALE_GROUPS

SEARCH_PLIES = (10, 40, 100)
MATERIALS = ("KRPvKR", "KQRRP*vKQRRP*")
CHECKED_COPIES = 3  # so that a check lasts as long as an import


def _check_and_import_groups(data: Dataset, times_scid: float) -> list[Group]:
    others = [Row(check(threads=1), job, CPU) for job in (commands.pgn_extract(), commands.python_chess())]
    return [
        Group(
            "check",
            "Validation, one core, CPU time",
            [
                Row(check(threads=1), commands.rust_binding(), CPU, min_ratio=5),
                *(others if data is Dataset.GIVEN else []),
            ],
            data,
        ),
        Group(
            "import",
            "Import with its index, one core, CPU time",
            [
                Row(import_(COMPACT, threads=1), scid_import(pinned=True), CPU, min_ratio=times_scid),
                Row(import_(threads=1), None, CPU),
            ],
            data,
        ),
        Group(
            "import",
            "Import in the default layout, unpinned, wall time",
            [Row(import_(threads=2), scid_import(pinned=False), WALL, min_ratio=1)],
            data,
        ),
        Group(
            "memory",
            "Peak resident memory on two threads, highest of the runs",
            [
                Row(job, None, PEAK_MEMORY, ceiling=lambda totals: 1024 * MIB)
                for job in (import_(COMPACT, threads=2), import_(COMPACT, threads=2, zstd=True), import_(threads=2))
            ],
            data,
        ),
    ]


def _threads_group(data: Dataset) -> Group:
    long_check = partial(check, copies=CHECKED_COPIES)
    return Group(
        "threads",
        "Two threads against one on one core, wall time",
        [Row(commands.two_checks(copies=CHECKED_COPIES), long_check(threads=1), WALL)]
        + [
            Row(job(threads=2), job(threads=1), WALL, min_ratio=1.8)
            for job in (long_check, partial(import_, COMPACT), partial(import_, COMPACT, zstd=True), import_)
        ],
        data,
    )


def _size_row(*flags: str, min_ratio: float | None = None, ceiling: Callable[[Totals], float] | None = None) -> Row:
    return Row(import_(*flags, threads=2), scid_import(pinned=False), SIZE, min_ratio, ceiling)


def _search_group(name: str, title: str, rows: Sequence[Row]) -> Group:
    return Group(name, f"{title}: compact, warm process, one core, mean wall time", rows, Dataset.GENERATED)


GROUPS = (
    *_check_and_import_groups(Dataset.GIVEN, 4),
    *_check_and_import_groups(Dataset.CLOCKS_REPEATED, 3.3),
    *map(_threads_group, (Dataset.GIVEN_LONG, Dataset.CLOCKS_LONG)),
    Group(
        "files",
        "Importing many small files, beside one large file: one core, CPU time",
        [Row(import_(COMPACT, threads=1, files=files), import_(COMPACT, threads=1), CPU) for files in (100, 3000)],
    ),
    Group(
        "table",
        "Importing a Parquet table, beside the same games as PGN: one core, CPU time",
        [Row(inputs.import_of_table(), import_(COMPACT, threads=1), CPU)],
        is_raced_with_release=False,
    ),
    Group(
        "again",
        "Importing a known file again, beside its first import: one core, CPU time",
        [Row(import_again(change), import_(COMPACT, threads=1), CPU) for change in FILE_CHANGES],
    ),
    Group(
        "filter",
        "Taking one game in fifty, wall time",
        [
            Row(commands.filtered_import(), job, WALL)
            for job in (commands.decompression(), import_(COMPACT, threads=2, zstd=True))
        ]
        + [Row(inputs.filtered_import_from_frames(), inputs.decompression_of_frames(), WALL, min_ratio=1.6)],
        Dataset.CLOCKS_REPEATED,
    ),
    Group(
        "languages",
        "Other letters for the pieces, beside English: one core, CPU time",
        [Row(inputs.check_in(language), check(threads=1), CPU, min_ratio=1 / 3) for language in inputs.LETTERS],
    ),
    Group(
        "export",
        "Writing PGN from a compact database, one core, CPU time",
        [Row(commands.export(), commands.pgn_extract(writing=True), CPU, min_ratio=5)],
    ),
    Group(
        "extract",
        "Filtering and splitting a PGN file, one core, CPU time",
        [Row(filters.export(use), filters.pgn_extract(use), CPU, min_ratio=5) for use in filters.USES],
        is_raced_with_release=False,
    ),
    Group(
        "size",
        "Database size (Scid keeps no position index)",
        [
            _size_row(),
            _size_row(COMPACT, ceiling=lambda totals: 12.5 * totals.plies),
            _size_row(COMPACT, "--no-index", ceiling=lambda totals: 200 * totals.games),
        ],
    ),
    Group(
        "size",
        "The index alone",
        [Row(import_(COMPACT, threads=2), None, INDEX_SIZE, ceiling=lambda totals: 4 * totals.plies)],
    ),
    Group(
        "pattern",
        "Scans for partial FENs: compact, warm process, one core, wall time",
        [
            Row(searches.pattern_count(pattern), None, WALL, release_ratio=ratio)
            for pattern, ratio in ((searches.PAWN_STRUCTURE, 5), (searches.PARTIAL_FEN, 1.5))
        ],
    ),
    Group(
        "ideas",
        "Scans for attacks, tactics and mates, beside the release's for a partial FEN: warm process, one core",
        [
            Row(job, None, WALL, release_ratio=ratio, release_job=searches.pattern_count(searches.PARTIAL_FEN))
            for job, ratio in (
                *((searches.pattern_count(pattern), 1 / 4) for pattern in searches.ATTACK_PATTERNS),
                *((searches.scan_count("motif", name), 1 / 4) for name in searches.TACTICS),
                *((searches.scan_count("motif", name), 1) for name in ("back_rank_mate", "smothered_mate")),
                (searches.pattern_count("mate"), 1),
            )
        ],
    ),
    Group(
        "ideas",
        "The ten games nearest to a position: warm process, one core, wall time",
        [Row(position_query("find", ply=40, similar=True, limit=10), None, SECONDS, ceiling=lambda totals: 1)],
        is_raced_with_release=False,
    ),
    Group(
        "size",
        "Database size",
        [_size_row(), _size_row(COMPACT), _size_row(COMPACT, "--no-index", min_ratio=5)],
        Dataset.CLOCKS,
    ),
    Group(
        "preparation",
        f"One player's novelties, and their games against a repertoire of {preparation.REPERTOIRE_LINES:,} lines",
        [
            Row(job(question), None, SECONDS, ceiling=lambda totals: 1)
            for job in (preparation.in_warm_process, preparation.whole_command)
            for question in preparation.QUESTIONS
        ],
        is_raced_with_release=False,
    ),
    Group(
        "start",
        "Starting the command line, wall time",
        [
            Row(commands.help_page(), None, SECONDS, ceiling=lambda totals: 0.15),
            Row(commands.find_command(), commands.library_imports(), SECONDS, margin=0.15),
        ],
    ),
    Group(
        "page",
        "The moves and 20 games for the explorer's page, over HTTP: one core, mean wall time",
        [Row(searches.page_refresh(ply=ply), None, LATENCY, ceiling=lambda totals: 0.1) for ply in (0, 2, 10, 40)],
    ),
    Group(
        "sql",
        "SQL over every move: warm process, one core, CPU time",
        [
            Row(sql.timed(query, threads=1), None, CPU, release_ratio=query.times_release)
            for query in (*sql.QUERIES, *sql.QUICK_QUERIES)
        ],
    ),
    Group(
        "sql",
        "The same on two threads against one, wall time",
        [Row(sql.timed(query, threads=2), sql.timed(query, threads=1), WALL, min_ratio=1.8) for query in sql.QUERIES],
        is_raced_with_release=False,
    ),
    *TENSOR_GROUPS,
    *SCALE_GROUPS,
    _search_group(
        "search",
        "Positions (Scid ignores castling and en passant rights, so its matches may differ)",
        [
            Row(query, scid_search(ply=ply), LATENCY, min_ratio=target)
            for ply in SEARCH_PLIES
            for query, target in (
                (position_query("count", ply=ply), 30),
                (position_query("count", ply=ply, optimized=False), 5),
                (position_query("find", ply=ply, limit=20), 5),
            )
        ],
    ),
    _search_group(
        "explore",
        "The moves from a position",
        [
            Row(position_query("explore", ply=ply), scid_search(ply=ply, tree=True), LATENCY, min_ratio=20)
            for ply in (0, *SEARCH_PLIES)
        ]
        + [
            Row(
                position_query("explore", ply=ply, only=only),
                scid_search(ply=ply, tree=True, only=only),
                LATENCY,
                min_ratio=5,
            )
            for only in (by_player, by_rating)
            for ply in (0, *SEARCH_PLIES)
        ],
    ),
    _search_group(
        "scan",
        "Material and patterns",
        [Row(searches.material_count(text), searches.scid_material(text), LATENCY, min_ratio=3) for text in MATERIALS]
        + [Row(searches.pattern_count(), searches.pgn_extract_pattern(), LATENCY, min_ratio=60)],
    ),
    *ARCHIVE_GROUPS,
)
