"""Verifying, optimizing and removing."""

import json
import shutil
import threading
from pathlib import Path

import polars as pl
import pytest
from helpers.commits import assert_tidy
from helpers.support import ROOT, contents_of, import_with, numbered_games, rows, write_pgn

import pgnlake
from pgnlake.cli import run
from pgnlake.store.checksums import file_checksum
from pgnlake.store.commit import transaction

STORED = ROOT / "tests/stored"


@pytest.fixture
def db(tmp_path, monkeypatch):
    """Three sources in many segments, one with no index."""
    monkeypatch.chdir(tmp_path)
    for number in range(3):
        source = write_pgn(Path(f"{number}.pgn"), f"title {number}\n" + numbered_games(300 * number, 300))
        import_with(Path("db"), [source], segment_plies=250, chunk_bytes=3000, index=number != 1)
    return Path("db")


def info(db):
    with pgnlake.open(db) as database:
        return database.info()


def test_optimizing_changes_no_row(db):
    before = contents_of(db)
    assert info(db).segments > 6
    steps = [({}, 3, 2), ({"compact": True}, 3, 2), ({"index": True}, 1, 1), ({"compact": False, "index": False}, 1, 0)]
    for options, segments, runs in steps:
        change = pgnlake.optimize(db, **options)
        assert (change.segments, change.index_runs) == (segments, runs)
        assert contents_of(db) == before
        assert (db / "moves").exists() == (info(db).layout == "default")
        assert pgnlake.verify(db).damaged == {}
        assert_tidy(db)
    assert pl.read_parquet(db / "moves/*.parquet").height == len(before["moves"])


def test_more_runs_and_sources_than_one_merge_takes(tmp_path):
    sources = [write_pgn(tmp_path / f"{n}.pgn", numbered_games(n, 1)) for n in range(300)]
    import_with(tmp_path / "db", sources, segment_plies=1, compact=True)
    pgnlake.import_pgn(tmp_path / "whole", sources, compact=True)
    before = contents_of(tmp_path / "whole")
    assert pgnlake.optimize(tmp_path / "db") == pgnlake.Change(0, 1, 1)
    assert contents_of(tmp_path / "db") == before


@pytest.mark.parametrize("is_optimized", [False, True])
def test_removing_takes_all_that_belongs_to_the_games_and_reuses_no_id(db, is_optimized):
    if is_optimized:
        pgnlake.optimize(db, index=True)
    assert pgnlake.remove(db, source="1.pgn").games_removed == 300
    assert pgnlake.remove(db, where="game_id > 890 OR game_id < 200").games_removed == 209
    assert pgnlake.remove(db, source=Path("0.pgn").resolve(), where="game_id % 2 = 0").games_removed == 51
    assert pgnlake.import_pgn(db, ["0.pgn", write_pgn(Path("new.pgn"), numbered_games(1, 1))]).games == 1
    left = [*range(201, 301, 2), *range(601, 891), 901]
    with pgnlake.open(db) as database:
        for view in ("games", "moves", "comments", "nags", "variations"):
            assert rows(database, f"SELECT DISTINCT game_id FROM {view} ORDER BY 1") == [(n,) for n in left], view
        assert database.find(moves="")["game_id"].to_pylist() == left
        assert rows(database, "SELECT source FROM problems WHERE game_id IS NULL ORDER BY 1") == [
            ("0.pgn",),
            ("2.pgn",),
        ]
        assert database.info().errors == database.count(where="NOT complete")
    assert pgnlake.verify(db).damaged == {}
    assert_tidy(db)


def test_removing_needs_something_known_to_remove(db):
    assert [run(["remove", "db", *more]) for more in ([], ["--source", "x"], ["--where", "x"], ["--where", ""])] == [
        2,
        1,
        1,
        1,
    ]
    assert run(["remove", "nowhere", "--where", "true"]) == 1
    assert not Path("nowhere").exists()
    assert info(db).games == 900


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("table", ["index", "moves"])
@pytest.mark.parametrize("damage", [flip_a_byte, Path.unlink])
def test_what_is_derived_is_rebuilt(db, table, damage):
    before = contents_of(db)
    path = min((db / table).iterdir())
    damage(path)
    found = pgnlake.verify(db)
    assert (found.damaged, list(found.rebuilt)) == ({}, [f"{table}/{path.name}"])
    assert contents_of(db) == before
    assert_tidy(db)


def test_an_index_of_other_games_is_found_out_despite_its_checksum(db):
    before = contents_of(db)
    manifest = json.loads((db / "manifest.json").read_text())
    first, second = (segment["index"]["run"] for segment in manifest["segments"][:2])
    shutil.copy(db / second["path"], db / first["path"])
    first.update(size=second["size"], checksum=file_checksum(db / first["path"]))
    (db / "manifest.json").write_text(json.dumps(manifest))
    assert pgnlake.verify(db).rebuilt == {first["path"]: "it does not agree with the games"}
    assert contents_of(db) == before


def test_damaged_games_are_named_and_never_copied(db, capsys):
    path = min((db / "games").iterdir())
    flip_a_byte(path)
    assert run(["verify", "db"]) == 1
    assert f"games/{path.name} is damaged: its checksum is wrong" in capsys.readouterr().err
    with pytest.raises(pgnlake.DatabaseError, match=path.name):
        pgnlake.optimize(db)


def test_a_stream_keeps_its_snapshot_and_the_last_reader_tidies_up(db, monkeypatch):
    monkeypatch.setattr(transaction, "_PATIENCE_SECONDS", 0)
    with pgnlake.open(db) as database:
        stream = database.stream("SELECT game_id FROM moves, range(1000)")
        total = len(stream.read_next_batch())
        expected = 1000 * database.info().plies
        pgnlake.remove(db, where="game_id > 10")
        assert database.count() == 10
        assert total + len(stream.read_all()) == expected
    assert_tidy(db)


def test_readers_see_whole_commits_while_a_writer_works(db):
    def write():
        for compact in (True, False):
            pgnlake.optimize(db, compact=compact, index=compact)
            pgnlake.remove(db, where=f"game_id % 3 = {int(compact)}")

    writer = threading.Thread(target=write)
    with pgnlake.open(db) as database:
        writer.start()
        seen = set()
        while writer.is_alive():
            seen |= {*rows(database, "SELECT (SELECT count(*) FROM games), count(DISTINCT game_id) FROM moves")}
            seen.add((database.count(moves=""),) * 2)
        writer.join()
        assert database.count() == 300
    assert seen <= {(900, 900), (600, 600), (300, 300)}


@pytest.mark.parametrize("version", sorted(path.name for path in STORED.glob("v*")))
def test_a_database_of_each_released_format_opens_whole(tmp_path, monkeypatch, version):
    monkeypatch.chdir(STORED)
    old = shutil.copytree(version, tmp_path / "old")
    pgnlake.import_pgn(tmp_path / "new", "games.pgn")
    pgnlake.openings(tmp_path / "new", write_pgn(tmp_path / "names", "eco\tname\tpgn\nB00\tKing's Pawn\t1. e4\n"))
    assert contents_of(old) == contents_of(tmp_path / "new")
    found = pgnlake.verify(old)
    assert (found.damaged, found.rebuilt) == ({}, {})
    assert pgnlake.import_pgn(old, "games.pgn").games == 0
    with pgnlake.open(old) as database:
        assert rows(database, "SELECT name FROM game_openings WHERE game_id = 1") == [("King's Pawn",)]
        assert database.count(material="KQA*vKR*B*N*P*") == 1
