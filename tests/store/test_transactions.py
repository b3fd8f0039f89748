"""A database changes all at once or not at all, and is only ever a folder that was meant to be one."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers.commits import LOCKS, assert_tidy, before_each_step, contents

import pgnlake
from pgnlake.store.commit.transaction import new_stem, writing

OLD, NEW = ["Old"], ["Old", "New"]


@pytest.fixture
def pgn(tmp_path):
    def write(white):
        path = tmp_path / f"{white}.pgn"
        path.write_text(f'[White "{white}"]\n\n1. e4 {{best}} e5 *\n')
        return path

    return write


@pytest.fixture
def db(tmp_path, pgn):
    pgnlake.import_pgn(tmp_path / "db", pgn("Old"))
    return tmp_path / "db"


def whites(db):
    """Also makes sure that the moves and the index show the same commit as the games."""
    with pgnlake.open(db) as database:
        names = database.sql("SELECT white FROM games ORDER BY game_id")["white"].to_pylist()
        assert len(database.sql("SELECT ply FROM moves")) == 2 * len(names)
        assert database.count(moves="1. e4") == len(names)
    return names


def edit_manifest(db, edit):
    fields = json.loads((db / "manifest.json").read_text())
    edit(fields)
    (db / "manifest.json").write_text(json.dumps(fields))


def raising_at(step, error):
    steps = itertools.count()

    def action():
        if next(steps) == step:
            raise error

    return action


def folders_left_by_a_death_at_each_step(db, source):
    """A dead process cleans nothing up, so it leaves what a copy made at that moment holds."""
    copies = []

    def copy():
        copies.append(shutil.copytree(db, db.with_name(f"dead{len(copies)}")))

    with before_each_step(copy):
        pgnlake.import_pgn(db, source, threads=1)
    return copies


@pytest.mark.parametrize(
    ("error", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), pgnlake.DatabaseError), (KeyboardInterrupt(), KeyboardInterrupt)],
    ids=["full disk", "interrupt"],
)
def test_a_failure_at_any_step_before_the_last_rename_changes_nothing(db, pgn, error, raised):
    before = contents(db)
    for step in range(100):
        with before_each_step(raising_at(step, error)), pytest.raises(raised):
            pgnlake.import_pgn(db, pgn("New"), threads=1)
        assert_tidy(db)
        if contents(db) != before:
            break
    assert step > 10
    assert whites(db) == NEW  # only the sync that follows the last rename failed


def test_a_failure_on_a_worker_thread_is_reported_and_changes_nothing(db, pgn):
    before = contents(db)
    with (
        before_each_step(raising_at(0, OSError(errno.ENOSPC, "No space left"))),
        pytest.raises(pgnlake.DatabaseError, match=r"cannot write .*db: No space left"),
    ):
        pgnlake.import_pgn(db, pgn("New"), threads=3)
    assert contents(db) == before


def test_a_death_at_any_step_leaves_a_whole_commit_and_the_next_writer_cleans_up(db, pgn):
    before = contents(db)
    *uncommitted, committed = folders_left_by_a_death_at_each_step(db, pgn("New"))
    assert len(uncommitted) > 10
    assert any(len(list(folder.glob("games/*"))) == 2 for folder in uncommitted)
    for folder in uncommitted:
        assert whites(folder) == OLD
        with writing(folder):
            pass
        assert contents(folder) == before
    pgnlake.import_pgn(committed, pgn("Next"))
    assert whites(committed) == [*NEW, "Next"]
    assert_tidy(committed)


def test_a_first_import_that_dies_at_any_step_can_be_run_again(tmp_path, pgn):
    for folder in folders_left_by_a_death_at_each_step(tmp_path / "db", pgn("Old"))[:-1]:
        pgnlake.import_pgn(folder, pgn("Old"), compact=True)
        assert_tidy(folder)
        with pgnlake.open(folder) as database:
            assert (database.info().games, database.info().layout) == (1, "compact")


def test_a_process_that_dies_while_committing_gives_up_its_lock(db, pgn):
    program = """
import os, sys, pgnlake
rename = os.replace
os.replace = lambda old, new: os._exit(9) if str(new).endswith("manifest.json") else rename(old, new)
pgnlake.import_pgn(*sys.argv[1:])
"""
    assert subprocess.run([sys.executable, "-c", program, db, pgn("Lost")], timeout=60).returncode == 9
    assert len(list(db.glob("games/*"))) == 2
    assert whites(db) == OLD
    pgnlake.import_pgn(db, pgn("New"))
    assert whites(db) == NEW
    assert_tidy(db)


def test_a_half_written_journal_is_thrown_away(db, pgn):
    (db / ".staging").mkdir()
    (db / ".staging/manifest.json").write_text('{"format": "pgnlake", "vers')
    pgnlake.import_pgn(db, pgn("New"))
    assert whites(db) == NEW
    assert_tidy(db)


def test_recovery_deletes_nothing_outside_the_database(db, pgn):
    neighbour = pgn("Neighbour")
    (db / ".staging").mkdir()
    shutil.copy(db / "manifest.json", db / ".staging")
    edit_manifest(db / ".staging", lambda fields: fields["segments"][0]["files"][0].update(path="../Neighbour.pgn"))
    pgnlake.import_pgn(db, pgn("New"))
    assert neighbour.exists()


def test_a_second_writer_is_refused_and_readers_are_not(db, pgn):
    with writing(db) as transaction:
        staging = transaction.staging
        staged = staging.locate(staging.write(f"games/{new_stem(2)}.parquet", lambda file: file.write(b"under way")))
        with pytest.raises(pgnlake.DatabaseError, match="is being written by another process"):
            pgnlake.import_pgn(db, pgn("Refused"))
        assert staged.read_text() == "under way"
        assert whites(db) == OLD
    pgnlake.import_pgn(db, pgn("New"))
    assert whites(db) == NEW


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", ".staging/mine.txt", "games/00000001.parquet"])
def test_a_folder_that_is_not_a_database_is_not_written_into(tmp_path, pgn, name):
    folder = tmp_path / "mine"
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_text('{"name": "mine"}')
    before = sorted(folder.rglob("*"))
    with pytest.raises(pgnlake.DatabaseError, match="is not a pgnlake database"):
        pgnlake.import_pgn(folder, pgn("New"))
    with pytest.raises(pgnlake.DatabaseError, match="is not a pgnlake database"):
        pgnlake.open(folder)
    assert sorted(folder.rglob("*")) == before
    assert contents(folder) == {name: b'{"name": "mine"}'}


def test_a_pgn_file_named_as_the_database_is_left_alone(pgn):
    path = pgn("Old")
    before = path.read_bytes()
    with pytest.raises(pgnlake.DatabaseError, match="name the database before the sources"):
        pgnlake.import_pgn(path, pgn("New"))
    assert path.read_bytes() == before


def test_an_empty_or_missing_folder_becomes_a_database(tmp_path, pgn):
    (tmp_path / "empty").mkdir()
    for folder in (tmp_path / "empty", tmp_path / "not/there/yet"):
        pgnlake.import_pgn(folder, pgn("Old"))
        assert whites(folder) == OLD


def test_opening_a_missing_database_does_not_make_it(tmp_path):
    with pytest.raises(pgnlake.DatabaseError, match="nowhere: no such database"):
        pgnlake.open(tmp_path / "nowhere")
    assert list(tmp_path.iterdir()) == []


def assert_refused(db, source, message):
    before = contents(db)
    with pytest.raises(pgnlake.DatabaseError, match=message):
        pgnlake.open(db)
    with pytest.raises(pgnlake.DatabaseError, match=message):
        pgnlake.import_pgn(db, source)
    assert contents(db) == before


def test_a_newer_format_is_refused(db, pgn):
    edit_manifest(db, lambda fields: fields.update(version=999, novelty=True))
    assert_refused(db, pgn("New"), "has format version 999.*upgrade")


@pytest.mark.parametrize("text", ['{"name": "an app", "version": "1.0"}', '{"format": 3}', "[1]"])
def test_another_programs_manifest_is_refused(db, pgn, text):
    (db / "manifest.json").write_text(text)
    assert_refused(db, pgn("New"), "is another program's")


def test_a_manifest_that_an_editor_gave_a_byte_order_mark_is_read(db, pgn):
    path = db / "manifest.json"
    path.write_text(path.read_text("utf-8"), "utf-8-sig")
    assert pgnlake.import_pgn(db, pgn("New")).games == 1


def test_the_manifest_keeps_its_stored_keys(db):
    fields = json.loads((db / "manifest.json").read_bytes())
    assert (fields["format"], fields["version"], fields["is_traced"]) == ("pgnlake", 2, True)
    assert [fields["sources"][0][key]["games"] for key in ("reached", "settled", "verified")] == [1, 1, 0]


@pytest.mark.parametrize("text", [b"", b'{"format": "pgnlake", "vers', b"\0" * 100, b"\xff\xfe\xfd"])
def test_a_manifest_that_is_not_json_is_refused(db, pgn, text):
    (db / "manifest.json").write_bytes(text)
    assert_refused(db, pgn("New"), r"manifest\.json is damaged")


MANIFEST_FAULTS = {
    "no segments": lambda fields: fields.pop("segments"),
    "a file elsewhere to be deleted": lambda fields: fields.update(retired=["../Old.pgn"]),
    "a file in use to be deleted": lambda fields: fields.update(
        retired=[fields["segments"][0]["index"]["run"]["path"]]
    ),
    "no version": lambda fields: fields.pop("version"),
    "an unknown field": lambda fields: fields.update(novelty=True),
    "an unknown field of a source": lambda fields: fields["sources"][0].update(novelty=True),
    "a number for a list": lambda fields: fields.update(segments=7),
    "text for a number": lambda fields: fields.update(next_game_id="two"),
    "a file elsewhere": lambda fields: fields["segments"][0]["files"][0].update(path="../games/1.parquet"),
}


@pytest.mark.parametrize("fault", MANIFEST_FAULTS)
def test_a_manifest_with_a_wrong_field_is_refused(db, pgn, fault):
    edit_manifest(db, MANIFEST_FAULTS[fault])
    assert_refused(db, pgn("New"), r"manifest\.json is damaged")


@pytest.mark.parametrize("table", ["games", "index"])
@pytest.mark.parametrize("keeps", [None, 0, 20])
def test_a_missing_or_cut_file_is_named(db, table, keeps):
    [name] = (path.relative_to(db).as_posix() for path in (db / table).iterdir())
    if keeps is None:
        (db / name).unlink()
    else:
        os.truncate(db / name, keeps)
    with pytest.raises(pgnlake.DatabaseError, match="missing or damaged") as raised:
        whites(db)
    assert name in str(raised.value)


def test_an_open_database_sees_a_later_import(db, pgn):
    def counts(database):
        at = database.sql("FROM games_at(fen_after('1. e4'))")
        return len(database.sql("FROM games")), len(at), database.count(moves="1. e4"), database.info().games

    with pgnlake.open(db) as database:
        assert counts(database) == (1, 1, 1, 1)
        begun = database.stream("SELECT white FROM games")
        pgnlake.import_pgn(db, pgn("New"))
        assert counts(database) == (2, 2, 2, 2)
        assert begun.read_all()["white"].to_pylist() == OLD


def test_a_closed_database_says_so(db):
    with pgnlake.open(db) as database:
        pass
    with pytest.raises(pgnlake.DatabaseError, match="has been closed"):
        database.sql("FROM games")


def test_an_open_database_outlasts_a_change_of_working_folder(db, monkeypatch):
    monkeypatch.chdir(db.parent)
    with pgnlake.open("db") as database:
        monkeypatch.chdir(db / "games")
        assert database.find(moves="1. e4")["white"].to_pylist() == OLD


def test_a_moved_database_can_be_read_and_added_to(db, pgn):
    moved = db.rename(db.with_name("moved"))
    pgn("Old").unlink()
    assert whites(moved) == OLD
    pgnlake.import_pgn(moved, pgn("New"))
    assert whites(moved) == NEW


@pytest.fixture
def read_only(db):
    for name in LOCKS:
        (db / name).unlink()
    modes = {path: path.stat().st_mode for path in [db, *db.rglob("*")]}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    yield db
    for path, mode in modes.items():
        path.chmod(mode)


def test_a_read_only_database_is_read_without_a_write(read_only):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in [read_only, *read_only.rglob("*")]}

    before = stamps()
    assert whites(read_only) == OLD
    assert stamps() == before


def test_a_read_only_database_refuses_an_import(read_only, pgn):
    if os.access(read_only, os.W_OK):
        pytest.skip("permissions do not bind this user")
    with pytest.raises(pgnlake.DatabaseError, match=r"cannot write .*Permission denied"):
        pgnlake.import_pgn(read_only, pgn("New"))


@pytest.mark.parametrize(
    "name",
    ['Bob\'s "best" games', "d*", "d?", "d[b]", "{db,x}", "white=Hive/ply=7", "Шахматы 100%", "a\\b"],
)
def test_a_database_may_have_any_name(db, pgn, name):
    # The globs would match the database next to this one.
    folder = db.parent / name
    pgnlake.import_pgn(folder, pgn("Odd"))
    assert whites(folder) == ["Odd"]


@pytest.mark.parametrize("name", ["a\\b[c]", "d\udcff"])
def test_a_path_that_duckdb_could_not_read_is_refused_before_anything_is_written(db, pgn, name):
    with pytest.raises(pgnlake.DatabaseError, match="cannot be a database's path"):
        pgnlake.import_pgn(db.parent / name, pgn("Odd"))
    assert not (db.parent / name).exists()
