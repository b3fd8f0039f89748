"""Small segments and holdings files are merged as they gather, and a merge never harms the command that began it."""

import errno
import itertools
import math
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from helpers.commits import assert_tidy, before_each_step
from helpers.support import contents_of, import_with, numbered_games, write_pgn

import pgnlake
from pgnlake.ingest.write.merged_segments import MIN_GATHERED, gathered_group
from pgnlake.store.commit.transaction import writing
from pgnlake.store.manifest import Segment, read_manifest

pytestmark = pytest.mark.usefixtures("in_scratch")

DB = Path("db")


def import_files(db, numbers, **options):
    for number in numbers:
        report = import_with(db, [write_pgn(Path(f"{number}.pgn"), numbered_games(10 * number, 10))], **options)
    return report


def segments(db=DB):
    return list(read_manifest(db).segments)


@pytest.mark.parametrize("compact", [False, True])
def test_merging_changes_no_row_for_us_or_for_other_engines(compact):
    for db, merges in ((DB, True), (Path("apart"), False)):
        import_files(db, range(5), compact=compact, merges=merges)
        pgnlake.edit(db, where="game_id = 12", set={"Event": "Edited"})
        import_files(db, range(5, 18), merges=merges)
    assert ([each.games for each in segments()], len(segments(Path("apart")))) == ([160, 10, 10], 18)
    assert contents_of(DB) == contents_of("apart")
    for table in ("games", "comments", "edits", *["moves"] * (not compact)):
        assert pl.read_parquet(f"db/{table}/*.parquet").equals(pl.read_parquet(f"apart/{table}/*.parquet"))
    found = pgnlake.verify(DB)
    assert (found.damaged, found.rebuilt) == ({}, {})
    assert_tidy(DB)


def test_a_segment_neither_gains_nor_loses_an_index():
    import_files(DB, range(4), index=False)
    import_files(DB, range(4, 4 + MIN_GATHERED))
    assert [(each.games, bool(each.index)) for each in segments()] == [(10, False)] * 4 + [(80, True)]


def test_segments_that_hold_only_problems_are_merged():
    for number in range(MIN_GATHERED):
        import_with(DB, [write_pgn(Path(f"{number}.pgn"), f"[]\n\n{numbered_games(number + 1, 1)}")], where="false")
    assert [(each.games, len(each.sources)) for each in segments()] == [(0, MIN_GATHERED)]
    assert len(contents_of(DB)["problems"]) == MIN_GATHERED


def test_holdings_files_are_merged_and_still_keep_removed_games_out():
    import_files(DB, range(MIN_GATHERED + 1))
    for number in range(MIN_GATHERED + 1):
        pgnlake.remove(DB, where=f"game_id = {10 * number + 3}")
    assert len(list(DB.glob("holdings/*"))) == 2
    before = contents_of(DB)
    import_files(DB, range(MIN_GATHERED + 1), reread=True)
    assert contents_of(DB) == before


@pytest.mark.parametrize("sizes", ["equal", "random", "falling", "rising"])
def test_a_game_is_rewritten_a_logarithmic_number_of_times_and_few_segments_stay(sizes):
    limit, rng, kept, rewrites = 1 << 17, random.Random(1), [], []
    for number in range(2000):
        plies = {"equal": 100, "random": int(2 ** rng.uniform(5, 13)), "falling": 2100 - number, "rising": 32 + number}
        kept.append(Segment(number, number + 1, 1, plies[sizes], {}, {}, []))
        rewrites.append(0)
        if group := gathered_group(kept[-32:], limit):
            ids, total = range(group[0].first_game_id, group[-1].next_game_id), sum(each.plies for each in group)
            assert total <= limit
            place = kept.index(group[0])
            kept[place : place + len(group)] = [Segment(ids.start, ids.stop, len(ids), total, {}, {}, [])]
            rewrites[ids.start : ids.stop] = [count + 1 for count in rewrites[ids.start : ids.stop]]
    assert max(rewrites) <= math.log2(limit / 32)
    assert len(kept) <= MIN_GATHERED * (2 + sum(each.plies for each in kept) / limit)


@pytest.fixture
def due():
    """A database whose next import merges, and the rows that it has after that."""
    import_files(DB, range(MIN_GATHERED - 1), compact=True)
    import_files(shutil.copytree(DB, Path("apart")), [MIN_GATHERED], merges=False)
    return contents_of("apart")


def test_a_full_disk_at_any_step_of_a_merge_is_only_a_note(due):
    def fail_once():
        if next(steps) == failing:
            raise OSError(errno.ENOSPC, "No space left")

    steps, failing = itertools.count(), -1
    with before_each_step(fail_once):
        import_files(shutil.copytree(DB, Path("counted")), [MIN_GATHERED], merges=False)
    first = next(steps)
    for failing in itertools.count(first):
        db, steps = shutil.copytree(DB, Path(f"full{failing}")), itertools.count()
        with before_each_step(fail_once):
            report = import_files(db, [MIN_GATHERED])
        assert (report.games, pl.read_parquet(db / "games/*.parquet").height) == (10, 80)
        assert pgnlake.verify(db).damaged == {}
        assert_tidy(db)
        if next(steps) <= failing:
            break
        assert "were not merged" in report.notes[0]
    assert failing > first + 10
    import_files(Path(f"full{first}"), [MIN_GATHERED + 1])
    assert len(segments(Path(f"full{first}"))) == 1
    assert contents_of(f"full{first + 10}") == due


def test_a_death_at_any_step_of_a_merge_loses_and_doubles_nothing(due):
    copies = []
    with before_each_step(lambda: copies.append(shutil.copytree(DB, Path(f"dead{len(copies)}")))):
        import_files(DB, [MIN_GATHERED])
    left = []
    for folder in copies:
        with writing(folder):
            left.append(len(segments(folder)))
        games = pl.read_parquet(folder / "games/*.parquet")["game_id"].to_list()
        assert games == list(range(1, 71 if left[-1] == MIN_GATHERED - 1 else 81))
        assert_tidy(folder)
    assert list(dict.fromkeys(left)) == [MIN_GATHERED - 1, MIN_GATHERED, 1]
    assert contents_of(copies[left.index(1) - 1]) == contents_of(copies[left.index(1)]) == due


def test_a_damaged_segment_is_not_merged_into_a_sound_one(due):
    damaged = DB / segments()[2].games_file.path
    damaged.write_bytes(damaged.read_bytes().replace(b"PAR1", b"PAR2", 1))
    assert "run pgnlake verify" in import_files(DB, [MIN_GATHERED]).notes[0]
    assert list(pgnlake.verify(DB).damaged) == [f"games/{damaged.name}"]


@pytest.mark.skipif(os.name != "posix", reason="needs limits")
def test_every_command_works_with_far_more_segments_than_files_may_be_open():
    import_with(DB, [write_pgn(Path("a.pgn"), numbered_games(0, 300))], segment_plies=1, chunk_bytes=150)
    assert len(segments()) > 100
    program = """if True:
        import io, resource, pgnlake
        from pathlib import Path
        from pgnlake.ingest.change.optimize import optimize_database
        resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))
        for optimize in (
            lambda: None,
            lambda: optimize_database(Path("db"), compact=True, index=None, threads=2, segment_plies=1),
            lambda: optimize_database(Path("db"), compact=False, index=None, threads=2, segment_plies=1),
        ):
            optimize()
            with pgnlake.open("db") as db:
                db.sql("SET threads = 2")
                assert db.count(moves="1. e4") == db.count(pattern="P:e4") == 150
                assert len(db.sql("FROM moves WHERE ply = 1")) == 300
        with pgnlake.open("db") as db:
            assert db.export(io.BytesIO(), limit=10) == 10
            assert len(db.duplicates()) == 0
        assert pgnlake.edit("db", where="true", set={"Round": 1}, threads=2).games_edited == 300
        assert pgnlake.verify("db", threads=2).damaged == {}
        assert pgnlake.optimize("db", threads=2).segments == 1
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=600)
