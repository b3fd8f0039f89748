"""Small changes to a large database, and what many imports or many segments cost. Any dataset will do."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness.job import Job
from benchmarks.harness.metrics import Sample
from benchmarks.harness.process import Command, child, run
from benchmarks.harness.workload import NotApplicable, Workload, json_lines
from benchmarks.jobs.commands import NEW_GAMES

Change = Callable[[Workload, Path], Command]
"""Makes ready a change to a database, beside which it may put files, and returns the command that is timed."""

DATABASES: dict[str, Callable[[Workload], Path]] = {
    "optimized": lambda workload: workload.optimized,
    "compact": lambda workload: workload.database,
    "default layout": lambda workload: workload.default_layout,
}

_KNOWN_GAMES = [f'[White "Known {number}"]\n[Black "Known"]\n\n1. d4 d5 *\n\n'.encode() for number in range(100)]


def _one_game(workload: Workload) -> str:
    return f"game_id = {workload.totals.games // 2 + 1}"


def _remove(workload: Workload, database: Path) -> Command:
    return workload.pgnlake("remove", database, "--where", _one_game(workload))


def _edit(workload: Workload, database: Path) -> Command:
    if workload.is_release and run(workload.pgnlake("edit", "--help"), succeeded=lambda finished: True).status:
        raise NotApplicable("it has no edit command")
    return workload.pgnlake("edit", database, "--where", _one_game(workload), "--set", "WhiteElo=1234")


def _import_new(*flags: str) -> Change:
    def change(workload: Workload, database: Path) -> Command:
        path = database.with_name("new.pgn")
        path.write_bytes(NEW_GAMES)
        return workload.pgnlake("import", database, path, *flags)

    return change


def _import_changed(place: int) -> Change:
    def change(workload: Workload, database: Path) -> Command:
        path = database.with_name("known.pgn")
        path.write_bytes(b"".join(_KNOWN_GAMES))
        run(workload.pgnlake("import", database, path))
        path.write_bytes(b"".join([*_KNOWN_GAMES[:place], NEW_GAMES, *_KNOWN_GAMES[place:]]))
        return workload.pgnlake("import", database, path)

    return change


CHANGES: dict[str, Change] = {
    "remove one game": _remove,
    "edit one game": _edit,
    "add ten games in a new file": _import_new(),
    "add ten games with --skip-duplicates": _import_new("--skip-duplicates"),
    "add ten games at the end of a small file": _import_changed(len(_KNOWN_GAMES)),
    "add ten games within a small file": _import_changed(len(_KNOWN_GAMES) // 2),
}


def small_change(change: str, database: str = "optimized") -> Job:
    """Time the whole command for one of CHANGES, on a copy of one of DATABASES."""

    def measure(workload: Workload) -> Sample:
        with _copy_of(DATABASES[database](workload)) as copy:
            finished = run(CHANGES[change](workload, copy))
        return Sample(finished.cpu_seconds, finished.wall_seconds, finished.peak_bytes)

    return Job(f"{change}, {database}", measure)


def after_imports(imports: int, *, where: str | None = None) -> Job:
    """Time opening a database that was made by many small imports and, given a condition, finding 20 games."""

    def measure(workload: Workload) -> Sample:
        database = _made_once(workload, f"{imports}-imports", "gather", workload.plain, str(imports))
        return _timed(workload, "time_find", database, where) if where else _timed(workload, "time_open", database)

    return Job(f"{'open and find --where' if where else 'open'}, after {imports} imports", measure)


def with_segments(segments: int, *, imports: bool) -> Job:
    """Time opening a database, or importing a game into it, when its manifest lists many invented segments."""

    def measure(workload: Workload) -> Sample:
        with _copy_of(_made_once(workload, f"{segments}-segments", "invent", str(segments))) as copy:
            return _timed(workload, "time_import" if imports else "time_open", copy)

    return Job(f"{'import one game' if imports else 'open'}, {segments:,} segments", measure)


@contextmanager
def _copy_of(database: Path) -> Iterator[Path]:
    """Lend a copy that is made of hard links, which is safe since no file of a database changes."""
    with tempfile.TemporaryDirectory(dir=database.parent) as folder:
        yield Path(shutil.copytree(database, Path(folder, "db"), copy_function=os.link))


def _made_once(workload: Workload, name: str, action: str, *arguments: str | Path) -> Path:
    if name not in workload.other_databases:
        database = workload.scratch / f"{'release' if workload.is_release else 'pgnlake'}-{name}"
        shutil.rmtree(database, ignore_errors=True)
        run(child("changes", action, database, *arguments, python=workload.python))
        workload.other_databases[name] = database
    return workload.other_databases[name]


def _timed(workload: Workload, action: str, *arguments: str | Path) -> Sample:
    [timing] = json_lines(run(child("changes", action, *arguments, python=workload.python), pinned=True).stdout)
    return Sample(wall_seconds=timing["seconds"])
