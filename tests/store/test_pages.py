"""A large database lists its segments and sources in pages, which are read and written only as they are needed."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from helpers.commits import assert_tidy, before_each_step, contents, tiny_pages
from helpers.support import contents_of, import_with, numbered_games, rows, write_pgn
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import pgnlake
from benchmarks.children.changes import invent
from pgnlake.ingest.change.optimize import optimize_database
from pgnlake.ingest.write import merged_runs
from pgnlake.store.commit import transaction
from pgnlake.store.commit.transaction import new_stem, writing
from pgnlake.store.manifest import RunPart, Segment, Segments, StoredFile, read_manifest


def import_files(db, numbers):
    """Each file gives a segment of ten games, and every third a segment that holds only a problem."""
    for number in numbers:
        path = write_pgn(db.with_name(f"{number}.pgn"), numbered_games(10 * number, 10))
        import_with(db, [path], merges=False)
        if number % 3 == 0:
            write_pgn(path, path.read_text() + "[]\n")
            import_with(db, [path], merges=False)


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setattr(transaction, "_PATIENCE_SECONDS", 0)
    with tiny_pages():
        import_files(tmp_path / "db", range(9))
        manifest = read_manifest(tmp_path / "db")
        assert min(len(manifest.segments.pages), len(manifest.sources.pages)) >= 3
        yield tmp_path / "db"


def assert_info_is_right(db):
    manifest = read_manifest(db)
    with pgnlake.open(db) as database:
        info = database.info()
        assert [(info.games, info.plies)] == rows(database, "SELECT count(*), sum(ply_count) FROM games")
        assert [(info.errors + info.warnings,)] == rows(database, "SELECT count(*) FROM problems")
    assert info.bytes == sum(len(data) for name, data in contents(db).items() if name != "manifest.json")
    assert (info.segments, info.sources) == (len(list(manifest.segments)), len(list(manifest.sources)))
    assert manifest.counts().runs == len(list(db.glob("index/*")))
    assert pl.read_parquet(db / "games/*.parquet").height == info.games
    assert_tidy(db)


def test_every_command_does_the_same_with_pages_as_without(tmp_path, monkeypatch):
    def history(db):
        db.parent.mkdir()
        monkeypatch.chdir(db.parent)
        db = Path("db")
        for change in (
            lambda: import_files(db, range(9)),
            lambda: pgnlake.remove(db, where="game_id = 15"),
            lambda: optimize_database(db, compact=None, index=None, threads=1, segment_plies=1),
            lambda: pgnlake.edit(db, where="game_id IN (25, 65)", set={"WhiteElo": 2000}),
            lambda: pgnlake.remove(db, source=["0.pgn", "3.pgn"]),
            lambda: pgnlake.remove(db, where="game_id % 10 = 0"),
            lambda: pgnlake.optimize(db, compact=True),
        ):
            change()
            assert_info_is_right(db)
            yield contents_of(db)

    monkeypatch.setattr(merged_runs, "RUN_PLIES", 150)
    expected = list(history(tmp_path / "plain/db"))
    with tiny_pages():
        assert list(history(tmp_path / "paged/db")) == expected
    assert (tmp_path / "paged/db/pages").exists() > (tmp_path / "plain/db/pages").exists()


def test_a_run_that_several_pages_share_goes_with_its_last_segment(db):
    assert optimize_database(db, compact=None, index=None, threads=1, segment_plies=1).index_runs == 1
    [run] = db.glob("index/*")
    for first in (1, 81, 41, 11, 21, 71, 31, 61, 51):
        assert run.exists()
        pgnlake.remove(db, where=f"game_id = {first}")
    assert not run.exists()
    assert_info_is_right(db)


def test_a_query_may_first_read_a_page_after_it_has_been_replaced(db):
    with pgnlake.open(db) as database, database._reader.snapshot() as snapshot:
        pgnlake.remove(db, where="game_id % 2 = 1")
        assert rows(database, "SELECT count(*) FROM games") == [(45,)]
        assert len(snapshot.fetch("FROM games")) == 90
    assert_tidy(db)


@pytest.mark.parametrize("damage", ["missing", "cut", "changed"])
def test_a_damaged_page_is_named_and_gives_no_answer(db, damage):
    name = read_manifest(db).segments.pages[1].file.path
    text = (db / name).read_text()
    (db / name).unlink()
    if damage != "missing":
        (db / name).write_text(text[:50] if damage == "cut" else text.replace('"games":10', '"games":11'))
    before = contents(db)
    with pgnlake.open(db) as database:
        for call in (
            database.count,
            lambda: database.count(moves="1. e4"),
            lambda: database.sql("FROM moves"),
            lambda: pgnlake.optimize(db),
        ):
            with pytest.raises(pgnlake.DatabaseError, match=f"{name} is missing or damaged"):
                call()
    assert list(pgnlake.verify(db, repair=True).damaged) == [name]
    assert contents(db) == before


def test_output_never_overwrites_a_page(db):
    with pgnlake.open(db) as database, pytest.raises(pgnlake.OutputError, match="belongs to the database"):
        database.export(db / "pages/games.pgn")


def test_a_death_at_any_step_of_replacing_pages_leaves_nothing_behind(db):
    def remove(folder):
        pgnlake.remove(folder, where="game_id IN (5, 45)", threads=1)

    before, copies = contents(db), []
    with before_each_step(lambda: copies.append(shutil.copytree(db, db.with_name(f"dead{len(copies)}")))):
        remove(db)
    is_committed = []
    for folder in copies:
        with writing(folder):
            pass
        is_committed.append(contents(folder) != before)
        assert contents(folder) == (contents(db) if is_committed[-1] else before)
    assert is_committed == sorted(is_committed)
    assert set(is_committed) == {False, True}


def test_a_long_list_of_retired_files_does_not_stay_in_the_manifest(db, monkeypatch):
    monkeypatch.setattr(transaction, "_MAX_RETIRED_LISTED", 5)
    pgnlake.remove(db, where="game_id % 2 = 1")
    assert json.loads((db / "manifest.json").read_text())["retired"] == []
    assert_tidy(db)


def test_all_of_lichess_is_opened_and_changed_through_a_few_pages(tmp_path, monkeypatch):
    db = tmp_path / "db"
    pgnlake.import_pgn(db, write_pgn(tmp_path / "old.pgn", numbered_games(0, 10)), compact=True)
    invent(db, 100_000)
    assert sum(path.stat().st_size for path in db.glob("pages/*")) > 30_000_000
    read, read_bytes = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path) or read_bytes(path))

    def pages_touched(call):
        before = set(db.glob("pages/*"))
        read.clear()
        call()
        assert (db / "manifest.json").stat().st_size < 300_000
        return len({path.name for path in read if path.parent.name == "pages"}), len(set(db.glob("pages/*")) - before)

    def check_info(games):
        with pgnlake.open(db) as database:
            assert database.info().games == games + 100_000 * 65_536

    new = write_pgn(tmp_path / "new.pgn", numbered_games(10, 10))
    assert pages_touched(lambda: check_info(10)) == (0, 0)
    assert pages_touched(lambda: pgnlake.import_pgn(db, new)) == (0, 0)
    assert pages_touched(lambda: pgnlake.remove(db, where="game_id = 3")) == (1, 1)
    assert pages_touched(lambda: pgnlake.edit(db, where="game_id IN (4, 5)", set={"Round": 1})) == (1, 1)
    assert pages_touched(lambda: pgnlake.remove(db, source=tmp_path / "old.pgn")) == (1, 1)
    assert pages_touched(lambda: check_info(10)) == (0, 0)


@settings(max_examples=60, deadline=None, database=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(["add", "drop", "rewrite", "share"]), st.integers(0, 30), st.integers(1, 7))))
def test_the_paged_list_agrees_with_a_plain_one(changes):
    def file(table):
        return StoredFile(f"{table}/{new_stem(0)}.run", 1, "")

    def paths(segments):
        return {each.path for one in segments for each in (*one.files, one.index.run)}

    plain, paged, next_id = [], Segments(), 1
    with tiny_pages():
        for kind, place, count in changes:
            chosen = plain[place % (len(plain) or 1) :][:count]
            if kind == "add":
                ids, next_id = range(next_id, next_id + count), next_id + count
                new = [Segment(n, n + 1, 1, 2, {}, {}, [file("games")], [], RunPart(file("index"), 0, 1)) for n in ids]
                after, changed = plain + new, paged.appended(new)
            else:
                run = file("index")
                new = {
                    "drop": [None] * len(chosen),
                    "rewrite": [
                        replace(each, files=[file("games")], index=RunPart(file("index"), 0, 1)) for each in chosen
                    ],
                    "share": [replace(each, index=RunPart(run, n, len(chosen))) for n, each in enumerate(chosen)],
                }[kind]
                after = list(filter(None, (new[chosen.index(each)] if each in chosen else each for each in plain)))
                changed = paged.replaced(zip(chosen, new, strict=True))
            changed = changed.saved(Path(), lambda text: file("pages"))
            assert list(changed) == after
            assert {each.path for each in changed.files_not_in(paged)} == paths(after) - paths(plain)
            assert {each.path for each in paged.files_not_in(changed)} == paths(plain) - paths(after)
            assert (len(changed), changed.counts().bytes) == (len(after), len(paths(after)))
            assert list(changed.within(range(5, 9))) == [each for each in after if 5 <= each.first_game_id < 9]
            plain, paged = after, changed
