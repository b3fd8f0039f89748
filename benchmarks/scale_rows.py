"""The rows that show how costs grow with a database or an input."""

from collections.abc import Callable
from functools import partial

from benchmarks.harness.comparison import Group, Row
from benchmarks.harness.job import Job, on
from benchmarks.harness.metrics import CPU, INDEX_SIZE, LATENCY, MIB, PEAK_MEMORY, SECONDS, SIZE
from benchmarks.harness.workload import Dataset
from benchmarks.jobs import changes, commands, duplicates, inputs, searches
from benchmarks.jobs.commands import COMPACT, import_

ARCHIVE = "archive"
"""The name of the groups that run only when they are asked for."""


def _proportion_rows(whole: Job, tenth: Job, max_mebibytes: int) -> list[Row]:
    return [
        Row(whole, tenth, SECONDS, min_ratio=1 / 12),
        Row(whole, None, PEAK_MEMORY, ceiling=lambda totals: max_mebibytes * MIB),
    ]


def _awkward_input_rows(job: Callable[[int], Job], size: int, max_mebibytes: int) -> list[Row]:
    return _proportion_rows(job(size), job(size // 10), max_mebibytes)


def _whole_database_rows() -> list[Row]:
    return [
        Row(job, None, metric, ceiling=ceiling, release_ratio=ratio)
        for job in (duplicates.listing(), duplicates.book())
        for metric, ceiling, ratio in ((SECONDS, None, 3), (PEAK_MEMORY, lambda totals: 1024 * MIB, None))
    ]


def _ten_times_group(name: str, whole: Dataset, tenth: Dataset) -> Group:
    rows = [
        row
        for job in (duplicates.listing(), duplicates.book())
        for row in _proportion_rows(on(whole, job), on(tenth, job), 1024)
    ]
    title = "Duplicates and books, beside a tenth of the games: wall time, then peak memory"
    return Group(name, title, rows, is_raced_with_release=False)


def _skipping_rows(*kinds: duplicates.Added) -> list[Row]:
    return [
        Row(duplicates.skipping(added), None, metric, ceiling=ceiling)
        for added in kinds
        for metric, ceiling in ((SECONDS, lambda totals: 2), (PEAK_MEMORY, lambda totals: 500e6))
    ]


def _one_game_rows() -> list[Row]:
    return [
        Row(changes.small_change(change), None, SECONDS, ceiling=lambda totals: 2)
        for change in ("remove one game", "edit one game")
    ]


SCALE_GROUPS = (
    Group(
        "proportion",
        "Awkward inputs, beside a tenth of their size: one core, wall time, then peak memory",
        [
            *_awkward_input_rows(partial(inputs.copied_files, "archive"), 2000, 256),
            *_awkward_input_rows(partial(inputs.copied_files, "folder"), 2000, 256),
            *_awkward_input_rows(inputs.endless_line, 130, 512),
            *_awkward_input_rows(partial(inputs.export_of_one_game, "! "), 20, 512),
            *_awkward_input_rows(partial(inputs.export_of_one_game, "(d4)"), 20, 512),
        ],
    ),
    _ten_times_group("proportion", Dataset.GENERATED, Dataset.GENERATED_TENTH),
    Group(
        "scale",
        "Ten times the games: wall time, then peak memory",
        [
            Row(
                on(Dataset.GENERATED, import_(COMPACT, threads=2)),
                on(Dataset.GENERATED_TENTH, import_(COMPACT, threads=2)),
                metric,
                min_ratio=1 / most,
            )
            for metric, most in ((SECONDS, 11), (PEAK_MEMORY, 1.15))
        ],
    ),
    Group(
        "duplicates",
        "Duplicates and books of a compact database: wall time, then peak memory",
        [*_whole_database_rows(), *_skipping_rows(*duplicates.Added)],
        Dataset.GENERATED,
    ),
    Group(
        "changes",
        "Changing one game: the whole command, wall time",
        _one_game_rows(),
        Dataset.GENERATED,
    ),
    Group(
        "changes",
        "A small change to a hundred times the games: the whole command, wall time",
        [
            Row(on(Dataset.GENERATED_TENTH, job), on(Dataset.GENERATED_THOUSANDTH, job), SECONDS, min_ratio=1 / 2)
            for database in ("compact", "default layout")
            for job in (changes.small_change(change, database) for change in changes.CHANGES)
        ],
        is_raced_with_release=False,
    ),
    Group(
        "gathering",
        "Ten times the imports, of 100 games each: warm process, one core, wall time",
        [
            Row(job(300), job(30), LATENCY, min_ratio=1 / 1.5)
            for job in (changes.after_imports, partial(changes.after_imports, where="white_elo > 2600"))
        ],
    ),
    Group(
        "manifest",
        "A thousand times the segments: warm process, one core, wall time",
        [
            Row(changes.with_segments(100_000, imports=imports), changes.with_segments(100, imports=imports), LATENCY)
            for imports in (False, True)
        ],
        is_raced_with_release=False,
    ),
)

ARCHIVE_GROUPS = (
    Group(
        ARCHIVE,
        "Making and using a compact database, on all cores unless it is a search",
        [
            *(
                Row(commands.making("database"), None, metric)
                for metric in (SECONDS, CPU, PEAK_MEMORY, SIZE, INDEX_SIZE)
            ),
            *(Row(commands.making("optimized"), None, metric) for metric in (SECONDS, PEAK_MEMORY, INDEX_SIZE)),
            Row(searches.position_query("count", ply=40, optimized=False), None, LATENCY),
            Row(searches.position_query("count", ply=40), None, LATENCY),
            Row(searches.position_query("explore", ply=40), None, LATENCY),
            Row(searches.material_count("KRPvKR"), None, LATENCY),
            Row(searches.pattern_count(searches.PARTIAL_FEN), None, SECONDS),
            *_skipping_rows(duplicates.Added.NEW, duplicates.Added.COPIES_WITHOUT_IDS),
        ],
        Dataset.ARCHIVE,
        is_raced_with_release=False,
    ),
    _ten_times_group(ARCHIVE, Dataset.ARCHIVE, Dataset.ARCHIVE_TENTH),
    Group(
        ARCHIVE,
        "A pawn structure on one core, and small changes: wall time, then peak memory",
        [
            Row(searches.pattern_count(searches.PAWN_STRUCTURE), None, SECONDS, release_ratio=5),
            *_one_game_rows(),
            *_skipping_rows(duplicates.Added.HALF_COPIES),
        ],
        Dataset.ARCHIVE,
    ),
)
