"""After a kill or a full disk the database is at a commit, and the same command finishes the job.

PGNLAKE_KILLS sets the rounds of each kind. PGNLAKE_SMALL_DISK names a small, empty file system to fill for real.
"""

import gzip
import multiprocessing
import os
import random
import shutil
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest
from helpers.commits import assert_tidy, tiny_pages
from helpers.support import ROOT, contents_of, import_with, numbered_games, write_pgn

import pgnlake
from pgnlake.ingest.change.optimize import optimize_database
from pgnlake.ingest.import_options import ImportOptions
from pgnlake.ingest.importer import import_inputs
from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.store.manifest import read_manifest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")

ROUNDS = int(os.environ.get("PGNLAKE_KILLS", "5"))
SMALL_DISK = os.environ.get("PGNLAKE_SMALL_DISK")


@tiny_pages()
def do(job, db, sources):
    if job == "import":
        import_with(db, sources, threads=2, segment_plies=300, chunk_bytes=3000, commit_seconds=0)
    elif job == "replace":
        import_with(
            db,
            [sources[0].with_name("changed.pgn")],
            threads=2,
            segment_plies=300,
            chunk_bytes=3000,
            commit_seconds=600,
            prune=True,
        )
    elif job == "merge":
        import_with(db, sources[1:], threads=2, commit_seconds=600)
    elif job == "edit":
        pgnlake.edit(db, where="game_id % 3 = 0", set={"Event": "Edited", "WhiteElo": 2000}, threads=2)
    elif job == "optimize":
        optimize_database(db, compact=True, index=None, threads=2, segment_plies=1200)
    else:
        pgnlake.remove(db, where="game_id % 3 = 0", threads=2)


def do_in_child(started, most_file_bytes, *arguments):
    import resource

    if most_file_bytes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_file_bytes, most_file_bytes))
    started.set()
    try:
        do(*arguments)
    except pgnlake.DatabaseError:
        os._exit(7)


def start_child(most_file_bytes, *arguments):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        [
            "pgnlake.ingest.event_sink",
            "pgnlake.ingest.compare.comparison",
            "pgnlake.queries.views",
            "pyarrow.compute",
            "filelock",
        ]
    )
    started = context.Event()
    child = context.Process(target=do_in_child, args=(started, most_file_bytes, *arguments))
    child.start()
    assert started.wait(60)
    return child


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    members = b"".join(gzip.compress(numbered_games(first, 300).encode()) for first in (600, 900))
    return [write_pgn(folder / "a.pgn", numbered_games(0, 600)), write_pgn(folder / "b.gz", members)]


@pytest.fixture(scope="module", params=["import", "replace", "edit", "optimize", "remove", "merge", "migrate"])
def unbroken(request, tmp_path_factory, sources):
    """The job, the database before it, its rows before and after, and the time that it takes."""
    folder = tmp_path_factory.mktemp("unbroken")
    if request.param == "migrate":  # which the removal does first
        shutil.copytree(ROOT / "tests/stored/release-1/gaps", folder / "before")
    else:
        pgnlake.import_pgn(folder / "before", write_pgn(folder / "first.pgn", numbered_games(5000, 5)))
    if request.param == "replace":
        changed = write_pgn(sources[0].with_name("changed.pgn"), numbered_games(0, 600))
        do("import", folder / "before", [changed, sources[1]])
        write_pgn(changed, numbered_games(3000, 50) + numbered_games(20, 580).replace("{c1", "{corrected "))
    elif request.param == "merge":
        do("import", folder / "before", sources[:1])
    elif request.param not in ("import", "migrate"):
        do("import", folder / "before", sources)
    child = start_child(None, request.param, shutil.copytree(folder / "before", folder / "after"), sources)
    started = time.perf_counter()
    child.join()
    seconds = time.perf_counter() - started
    assert child.exitcode == 0
    before, after = contents_of(folder / "before"), contents_of(folder / "after")
    if request.param == "replace":
        assert (before["comments"][105][4], after["comments"][85][4], len(after["games"])) == (
            "c100",
            "corrected 00",
            1235,
        )
    old, new = (read_manifest(folder / name) for name in ("before", "after"))
    assert {
        "import": new.segments.pages,
        "merge": len(new.segments) < len(old.segments),
        "optimize": new.counts().runs < len(new.segments) < len(old.segments),
        "migrate": old.format_1_runs and new.counts().indexed_games,
    }.get(request.param, True)
    return request.param, folder / "before", before, after, seconds


def assert_recovers(db, unbroken, sources):
    """Returns how many games the stopped job had left."""
    job, _, before, after, _ = unbroken
    found = contents_of(db)
    games = len(found["games"])
    if job == "import":
        assert found["games"] == after["games"][:games]
        assert found["moves"] == [move for move in after["moves"] if move[0] <= games]
    else:
        assert found in (before, after)
    do(job, db, sources)
    assert contents_of(db) == after
    verification = pgnlake.verify(db)
    assert (verification.damaged, verification.rebuilt) == ({}, {})
    assert pl.read_parquet(db / "games/*.parquet").height == len(after["games"])
    assert_tidy(db)
    shutil.rmtree(db)
    return games


def test_a_kill_at_any_moment_loses_and_doubles_nothing(unbroken, sources, tmp_path, record_property):
    job, before, *_, seconds = unbroken
    rng = random.Random(job)
    left = []
    while len(left) < ROUNDS:
        child = start_child(None, job, shutil.copytree(before, tmp_path / "db"), sources)
        time.sleep(rng.uniform(0, seconds))
        child.kill()
        child.join()
        games = assert_recovers(tmp_path / "db", unbroken, sources)
        left += [games] if child.exitcode else []
        seconds *= 1 if child.exitcode else 0.9
    record_property("games left", sorted(left))


def test_a_full_disk_loses_and_doubles_nothing(unbroken, sources, tmp_path):
    job, before, *_ = unbroken
    rng = random.Random(job)
    disk = Path(SMALL_DISK or tmp_path)
    room, failures = 1 << 20 if SMALL_DISK else 20_000, 0
    while failures < ROUNDS:
        db = shutil.copytree(before, disk / "db")
        allowed = rng.randint(1, room)
        if SMALL_DISK:
            (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - allowed))
        child = start_child(None if SMALL_DISK else allowed, job, db, sources)
        child.join()
        with suppress(FileNotFoundError):
            (disk / "ballast").unlink()
        assert child.exitcode in (0, 7)
        assert_recovers(db, unbroken, sources)
        failures += child.exitcode == 7
        room = room if child.exitcode else allowed


def test_an_interrupted_import_keeps_what_it_had_committed(tmp_path, sources):
    def interrupt(input_bytes, games):
        if games > 800:
            raise KeyboardInterrupt

    options = ImportOptions(segment_plies=300, chunk_bytes=3000, commit_seconds=0)
    with pytest.raises(KeyboardInterrupt):
        import_inputs(tmp_path / "db", find_inputs(sources), options, interrupt)
    report = pgnlake.import_pgn(tmp_path / "db", sources)
    assert 400 <= report.games < 600
    assert ["already imported" in report.notes[0], "is read on from line" in report.notes[1]] == [True, True]
