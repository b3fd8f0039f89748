"""A query sees one commit, and other engines see each game once, whatever a writer does meanwhile."""

import errno
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl
import pytest
from helpers.commits import LOCKS, assert_tidy, before_each_step
from helpers.support import numbered_games, rows, write_pgn

import pgnlake
from pgnlake.ingest.change import verify
from pgnlake.queries import results
from pgnlake.store.commit import disk, retirement, transaction
from pgnlake.store.manifest import read_manifest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can swap folders")

ALL, EVEN = list(range(1, 61)), list(range(2, 61, 2))
# Far more rows than DuckDB makes ahead of a stream's reader, so that `{}` is reached only once these have been read.
LATE = "SELECT NULL::BIGINT AS game_id FROM range(5000000) UNION ALL SELECT game_id FROM {}"


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setattr(transaction, "_PATIENCE_SECONDS", 0)
    for first in range(0, 60, 15):
        pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / f"{first}.pgn", numbered_games(first, 15)))
    return tmp_path / "db"


def begin(database, source):
    database.sql("SET threads = 1")
    stream = database.stream(LATE.format(source))
    stream.read_next_batch()
    return stream


def finish(stream):
    return sorted(stream.read_all()["game_id"].drop_null().to_pylist())


def ids_in(connection, source):
    return sorted(game_id for (game_id,) in connection.sql(f"SELECT game_id FROM {source}").fetchall())


def globbed(db, table="games"):
    games = pl.read_parquet(db / table / "*.parquet")
    return sorted((games.filter(ply=1) if table == "moves" else games)["game_id"])


def remove_odd(db):
    return pgnlake.remove(db, where="game_id % 2 = 1", threads=1)


@pytest.mark.parametrize(
    "source", ["games", "moves WHERE ply = 1", "games_at(fen_after(''))", "game_openings WHERE name = 'Old'", "mine"]
)
def test_a_stream_keeps_its_commit_while_other_queries_move_on(db, tmp_path, source):
    def name_openings(name):
        table = f"eco\tname\tpgn\nB00\t{name}\t1. e4\nA40\t{name}\t1. d4\n"
        pgnlake.openings(db, write_pgn(tmp_path / "names", table))

    name_openings("Old")
    with pgnlake.open(db) as database:
        database.connection.execute("CREATE TABLE fens AS SELECT fen_after('') AS fen")
        database.connection.execute("CREATE VIEW mine AS FROM fens, games_at(fen)")
        stream, unread = begin(database, source), database.stream(f"SELECT game_id FROM {source}")
        for change in (remove_odd, pgnlake.optimize, lambda db: name_openings("New")):
            change(db)
            assert rows(database, "SELECT count(*) FROM mine JOIN games USING (game_id)") == [(30,)]
        assert rows(database, "SELECT DISTINCT name FROM game_openings") == [("New",)]
        assert finish(stream) == finish(unread) == ALL
    assert_tidy(db)


def test_games_with_no_moves_have_no_opening(imported):
    assert rows(imported('[Variant "Unheard of"]\n\n1. e4 *\n'), "FROM game_openings") == []


def test_a_game_is_shown_from_one_commit(db, monkeypatch):
    def fetch_then_remove(*arguments):
        monkeypatch.undo()
        monkeypatch.setattr(transaction, "_PATIENCE_SECONDS", 0)
        found = results.fetch(*arguments)
        remove_odd(db)
        return found

    with pgnlake.open(db) as database:
        expected = database.show(1)
        assert expected.tags
        assert expected.problems
        monkeypatch.setattr(results, "fetch", fetch_then_remove)
        assert database.show(1) == expected
        assert database.count() == 30


@on_linux
@pytest.mark.parametrize("has_lock_file", [True, False])
def test_other_engines_see_each_game_once_while_a_query_holds_an_older_commit(db, has_lock_file):
    for name in () if has_lock_file else LOCKS:
        (db / name).unlink(missing_ok=True)
    with pgnlake.open(db) as database:
        stream = begin(database, "moves WHERE ply = 1")
        assert remove_odd(db).notes == []
        assert globbed(db) == globbed(db, "moves") == EVEN
        assert pgnlake.optimize(db, compact=True).notes == []
        assert globbed(db) == EVEN
        assert not (db / "moves").exists()
        assert finish(stream) == ALL
    assert_tidy(db)


@on_linux
def test_a_reader_in_another_process_needs_no_permission_to_write(db, monkeypatch):
    program = f"""
import os, pgnlake, pyarrow.compute
database = pgnlake.open(".")
database.stream("FROM games").read_all()  # loads what it needs while it still may
database.sql("SET threads = 1")
if os.getuid() == 0:
    os.setuid(65534)
stream = database.stream({LATE.format("games")!r})
print(flush=True)
input()
print(sorted(stream.read_all()["game_id"].drop_null().to_pylist()))
"""
    with tempfile.TemporaryDirectory() as public:
        Path(public).chmod(0o755)
        db = shutil.copytree(db, Path(public, "db"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", program], cwd=db, **pipes) as reader:
            reader.stdout.readline()
            remove_odd(db)
            assert globbed(db) == EVEN
            assert reader.communicate("\n", timeout=60)[0] == f"{ALL}\n"
        pgnlake.open(db).info()
        assert_tidy(db)


def test_a_query_may_first_open_its_files_after_later_commits(db):
    with pgnlake.open(db) as database, database._reader.snapshot() as snapshot:
        pgnlake.remove(db, where="game_id = 60")
        remove_odd(db)
        pgnlake.optimize(db, compact=True)
        assert [each for batch in snapshot.partitions.games([], None) for each in batch[0].to_pylist()] == ALL
        with snapshot.connection() as connection:
            assert ids_in(connection, "moves WHERE ply = 1") == ALL


def test_verify_finds_no_fault_in_files_that_are_replaced_under_it(db, monkeypatch):
    def read_then_remove(folder):
        manifest = read_manifest(folder)
        remove_odd(db)
        return manifest

    monkeypatch.setattr(verify, "read_manifest", read_then_remove)
    found = pgnlake.verify(db)
    assert (found.games, found.damaged, found.rebuilt) == (60, {}, {})


def test_a_lost_file_is_named_though_a_retired_folder_still_has_it(db):
    with pgnlake.open(db) as database, database._reader.snapshot():
        pgnlake.remove(db, where="game_id = 60")
        lost = min(db.glob("games/*"))
        lost.unlink()
        assert list(pgnlake.verify(db).damaged) == [f"games/{lost.name}"]


def test_an_error_names_a_file_by_its_own_path(db):
    cut = max(db.glob("games/*"))
    os.truncate(cut, 20)
    with pgnlake.open(db) as database, pytest.raises(pgnlake.Error) as raised:
        database.sql("FROM games")
    assert str(cut.resolve()) in str(raised.value)


@pytest.mark.parametrize("lacking", ["links", "swaps"])
def test_where_folders_cannot_be_swapped_the_files_stay_until_the_query_ends(db, monkeypatch, lacking):
    def refuse(*arguments, **options):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(*((os, "link") if lacking == "links" else (disk, "exchange")), refuse)
    with pgnlake.open(db) as database:
        stream = begin(database, "games")
        assert "still reads the old files" in remove_odd(db).notes[0]
        assert finish(stream) == ALL
    assert globbed(db) == EVEN
    assert_tidy(db)


def test_a_tables_folder_keeps_its_mode_and_what_else_it_holds(db, tmp_path):
    (db / "games/_SUCCESS").write_text("mine")
    (db / "games").chmod(0o710)
    (db / "moves").rename(tmp_path / "elsewhere")
    (db / "moves").symlink_to(tmp_path / "elsewhere")
    remove_odd(db)
    assert ((db / "games/_SUCCESS").read_text(), (db / "games").stat().st_mode & 0o777) == ("mine", 0o710)
    assert (db / "moves").is_symlink()
    assert globbed(tmp_path, "elsewhere") == sorted(row[0] for row in rows(pgnlake.open(db), "FROM moves"))


@on_linux
def test_an_idle_database_holds_back_no_file_and_few_descriptors(db):
    with pgnlake.open(db) as database:
        database.sql("FROM games")
        before = len(list(Path("/proc/self/fd").iterdir()))
        for last in range(60, 55, -1):
            pgnlake.remove(db, where=f"game_id = {last}")
            assert_tidy(db)
            for view in ("games", "nags"):
                assert rows(database, f"SELECT max(game_id) FROM {view}") == [(last - 1,)]
        assert len(list(Path("/proc/self/fd").iterdir())) <= before


@on_linux
def test_queries_at_each_step_of_a_commit_neither_fail_nor_harm_it(db):
    seen = []
    with pgnlake.open(db) as database:
        with before_each_step(lambda: seen.append(len(database.sql("FROM games")))):
            remove_odd(db)
        assert len(database.sql("FROM games")) == 30
    assert seen == sorted(seen, reverse=True)
    assert set(seen) == {60, 30}
    assert globbed(db) == EVEN
    assert_tidy(db)


@on_linux
@pytest.mark.parametrize("swaps", [False, True])
def test_a_death_at_any_step_of_a_removal_leaves_a_whole_commit_that_the_next_writer_shows_to_all(
    db, monkeypatch, swaps
):
    pgnlake.optimize(db)
    if swaps:
        monkeypatch.setattr(retirement, "_MAX_DELETED_IN_PLACE", 0)
    copies = []
    with before_each_step(lambda: copies.append(shutil.copytree(db, db.with_name(f"dead{len(copies)}")))):
        remove_odd(db)
    left = []
    for folder in copies:
        with pgnlake.open(folder) as database, database._reader.snapshot() as snapshot:
            with transaction.writing(folder):
                pass
            with snapshot.connection() as connection:
                left.append(ids_in(connection, "games"))
            assert globbed(folder) == globbed(folder, "moves") == left[-1]
        assert_tidy(folder)
    assert left == [ALL] * left.count(ALL) + [EVEN] * left.count(EVEN)
    assert min(left.count(ALL), left.count(EVEN)) >= 2


def test_with_no_query_under_way_a_removal_links_no_file(db, monkeypatch):
    monkeypatch.setattr(os, "link", lambda *arguments, **options: pytest.fail("a folder was copied"))
    remove_odd(db)
    assert globbed(db) == globbed(db, "moves") == EVEN
    assert_tidy(db)


@on_linux
def test_a_query_that_begins_during_a_commit_keeps_its_files_and_other_engines_lose_them(db, monkeypatch):
    streams, rename = [], transaction.replace_file

    def begin_then_rename(new, old):
        if old.name == "manifest.json":
            streams.append(begin(database, "moves WHERE ply = 1"))
        rename(new, old)

    monkeypatch.setattr(transaction, "replace_file", begin_then_rename)
    with pgnlake.open(db) as database:
        assert remove_odd(db).notes == []
        assert globbed(db) == globbed(db, "moves") == EVEN
        assert [finish(stream) for stream in streams] == [ALL]
    assert_tidy(db)


def test_commits_within_one_tick_of_the_clock_are_told_apart(db):
    times = [(db / "manifest.json").stat().st_mtime_ns + 10**12]  # as if the clock stood still
    os.utime(db / "manifest.json", ns=(times[0], times[0]))
    with transaction.writing(db) as writer:
        for _ in range(3):
            writer.commit(writer.base)
            times.append((db / "manifest.json").stat().st_mtime_ns)
    assert times == sorted(set(times))


@pytest.mark.parametrize("source", ["positions WHERE ply = 1", "games_at(fen_after(''))"])
def test_a_stream_outlasts_its_database(db, source):
    # In a process of its own, since the fault is a crash.
    program = f"""if True:
        import gc, sys, pgnlake
        with pgnlake.open(sys.argv[1]) as database:
            database.sql("SET threads = 1")
            stream = database.stream({LATE.format(source)!r})
            stream.read_next_batch()
        gc.collect()
        print(sorted(stream.read_all()["game_id"].drop_null().to_pylist()))
    """
    assert subprocess.check_output([sys.executable, "-c", program, db], text=True) == f"{ALL}\n"


def test_two_open_databases_each_search_their_own_games(db, tmp_path):
    pgnlake.import_pgn(tmp_path / "other", write_pgn(tmp_path / "other.pgn", "1. e4 *"))
    with pgnlake.open(db) as one, pgnlake.open(tmp_path / "other") as other:
        found = [ids_in(each.connection, "games_at(fen_after(''))") for each in (one, other, one)]
    assert found == [ALL, [1], ALL]
