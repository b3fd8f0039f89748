"""Importing again: what is known is passed over, and what is new is added."""

import gzip
import io
import random
import sys
import zipfile
from pathlib import Path

import pytest
from helpers.awkward_files import AWKWARD
from helpers.support import contents_of, import_with, numbered_games, rows, write_pgn

import pgnlake
from pgnlake.ingest.sources import resume
from pgnlake.ingest.sources.source import Source
from pgnlake.store.commit.transaction import Transaction

GAMES = numbered_games(1, 120)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    return write_pgn(Path(name), text)


def assert_as_one_import(*sources, **options):
    import_with(Path("unbroken"), sources, **options)
    assert contents_of("db") == contents_of("unbroken")
    assert pgnlake.verify("db").damaged == {}


def test_the_same_content_adds_nothing_under_any_name_or_packing(monkeypatch):
    assert pgnlake.import_pgn("db", [save("a.pgn", GAMES), save("b.pgn", GAMES)]).games == 120
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GAMES.encode())))
    for source in ("a.pgn", Path("a.pgn").resolve(), save("a.gz", gzip.compress(GAMES.encode())), "-"):
        report = pgnlake.import_pgn("db", source)
        assert (report.games, report.errors) == (0, {})
        assert "already imported" in report.notes[0]
    assert pgnlake.import_pgn("db", save("a.pgn", GAMES)).games == 0  # written again
    assert_as_one_import("a.pgn")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_that_grows_from_any_byte_gives_the_rows_of_the_whole(pack):
    text = (GAMES[:3000] + "\n\nRound two\n\n" + numbered_games(200, 30) + "1. e4 e5\n\n1. d4 *").encode()
    for size in [*sorted(random.Random(14).sample(range(30, len(text)), 25)), len(text)]:
        pgnlake.import_pgn("db", save("a.pgn", pack(text[:size])), compact=True)
    assert_as_one_import("a.pgn")


def test_a_download_that_was_cut_is_completed():
    whole = gzip.compress(GAMES.encode())
    for size in (len(whole) // 2, len(whole) // 2, len(whole) - 4):
        with pytest.raises(pgnlake.IncompleteImportError, match="cut short"):
            pgnlake.import_pgn("db", save("a.gz", whole[:size]))
    pgnlake.import_pgn("db", save("a.gz", whole))
    assert_as_one_import("a.gz")


def test_a_cut_game_keeps_its_id_though_others_have_come_after_it():
    pgnlake.import_pgn("db", [save("a.pgn", '[White "a"]\n\n1. e4'), save("b.pgn", '[White "b"]\n\n1. d4 *')])
    report = pgnlake.import_pgn("db", [save("a.pgn", '[White "a"]\n\n1. e4 e5 *'), "b.pgn"])
    assert (report.games, report.replaced) == (0, 1)
    with pgnlake.open("db") as db:
        assert rows(db, "SELECT game_id, white, ply_count FROM games ORDER BY 1") == [(1, "a", 2), (2, "b", 1)]


def test_a_longer_copy_or_a_moved_file_adds_only_the_rest():
    pgnlake.import_pgn("db", save("a.pgn", GAMES))
    assert pgnlake.import_pgn("db", ["a.pgn", save("b.pgn", GAMES + numbered_games(121, 5))]).games == 5
    Path("b.pgn").unlink()
    assert pgnlake.import_pgn("db", ["a.pgn", save("c.pgn", GAMES + numbered_games(121, 7))]).games == 2


def test_any_order_of_growing_copying_limiting_and_removing_doubles_and_loses_nothing():
    rng = random.Random(15)
    for attempt in range(12):
        db, sizes = f"db{attempt}", {}
        for _ in range(8):
            name = f"{rng.choice('abc')}{attempt}.pgn"
            longest = max(sizes.values(), default=4200)
            sizes[name] = rng.choice([sizes.get(name, longest), longest, min(longest + rng.randrange(900), len(GAMES))])
            pgnlake.import_pgn(db, save(name, GAMES[: sizes[name]]), compact=True, limit=rng.choice([None, None, 10]))
            pgnlake.import_pgn(db, list(sizes), compact=True)
            if rng.random() < 0.1:
                pgnlake.remove(db, source=list(sizes))
                sizes = {}
                for path in Path().glob(f"?{attempt}.pgn"):
                    path.unlink()
        whole = pgnlake.import_pgn(db, save(f"whole{attempt}.pgn", GAMES))
        with pgnlake.open(db) as database:
            assert database.find(moves="")["white"].to_pylist() == [f"w{n}" for n in range(1, 121)], whole.notes
            assert database.info().errors == 12


def test_a_small_file_is_known_after_it_has_been_copied_or_moved_and_has_grown():
    pgnlake.import_pgn("db", [save("a.pgn", numbered_games(1, 2)), save("copy.pgn", numbered_games(1, 2))])
    save("a.pgn", numbered_games(1, 3))
    assert [pgnlake.import_pgn("db", ["a.pgn", "copy.pgn"]).games for _ in range(2)] == [1, 0]
    Path("a.pgn").unlink()
    assert pgnlake.import_pgn("db", save("b.pgn", GAMES)).games == 117


def test_no_commit_holds_only_part_of_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GAMES.encode())))
    commit, sizes = Transaction.commit, []
    monkeypatch.setattr(
        Transaction, "commit", lambda self, new: (sizes.append(new.next_game_id - 1), commit(self, new))
    )
    sources = ["-", save("a.pgn", numbered_games(500, 200))]
    import_with(Path("db"), sources, segment_plies=250, chunk_bytes=500, commit_seconds=0)
    assert len(sizes) > 2
    assert all(size == 0 or size >= 120 for size in sizes)


def test_a_zip_with_a_new_member_adds_that():
    for members in (1, 2):
        with zipfile.ZipFile("all.zip", "w") as archive:
            for member in range(members):
                archive.writestr(f"{member}.pgn", numbered_games(100 * member, 10))
        assert pgnlake.import_pgn("db", "all.zip").games == 10
    assert pgnlake.remove("db", source="all.zip").games_removed == 20


def test_a_limit_counts_the_games_of_earlier_runs():
    sources = [save("a.pgn", GAMES), save("b.pgn", numbered_games(200, 30))]
    added = [pgnlake.import_pgn("db", sources, limit=limit).games for limit in (10, 10, 5, 120, 130, 130, None)]
    assert added == [10, 0, 0, 110, 10, 0, 20]
    assert_as_one_import(*sources)


@pytest.mark.parametrize("name", ["cases with gaps", "CRLF", "stray text", "one line"])
@pytest.mark.parametrize("split", [{}, {"threads": 2, "chunk_bytes": 1500}], ids=["whole", "split"])
def test_a_condition_gives_the_games_that_it_would_select_with_their_ids(name, split):
    where = "hash(white, event, result) % 3 > 0 AND white_score IS DISTINCT FROM 0"
    report = import_with(Path("db"), [save("a.pgn", AWKWARD[name] + GAMES.encode())], where=where, **split)
    pgnlake.import_pgn("all", "a.pgn")
    assert pgnlake.remove("all", where=f"NOT ({where})").games_removed == report.filtered > 0
    assert contents_of("db") == contents_of("all")


def test_a_condition_takes_a_match_whole_and_counts_toward_a_limit():
    match = '[WhiteA "a"][BlackA "b"][WhiteB "{}"][BlackB "d"]\n\n1A. e4 1B. d4 *\n\n'.format
    report = pgnlake.import_pgn(
        "db", save("a.pgn", match("x") + match("c") + GAMES), where="white IN ('c', 'w7', 'w9')", limit=3
    )
    with pgnlake.open("db") as db:
        assert db.find()["game_id"].to_pylist() == [3, 4, 11]
    assert report.filtered == 8


@pytest.mark.parametrize("where", ["ply_count > 10", "nonsense = 1"])
def test_a_bad_condition_is_refused_before_anything_is_written(where):
    with pytest.raises(pgnlake.QueryError, match="only what the tags give"):
        pgnlake.import_pgn("db", save("a.pgn", GAMES), where=where)
    assert not Path("db").exists()


@pytest.mark.parametrize("shared_games", [0, 60], ids=["short members", "members that begin alike"])
def test_a_copied_zip_costs_the_same_for_each_member(monkeypatch, shared_games):
    members = 40
    with zipfile.ZipFile("a.zip", "w") as archive:
        for number in range(members):
            archive.writestr(
                f"{number}.pgn", numbered_games(1000, shared_games) + numbered_games(number, 1) + " " * number
            )
    pgnlake.import_pgn("db", "a.zip")
    calls = []
    for owner, name in ((resume, "Hasher"), (Source, "checksum")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments, real=real: calls.append(1) or real(*arguments))
    report = pgnlake.import_pgn("db", save("b.zip", Path("a.zip").read_bytes()))
    assert report.notes == [
        f"the games of b.zip/{n}.pgn are already imported, as a.zip/{n}.pgn" for n in range(members)
    ]
    assert len(calls) <= 5 * members
