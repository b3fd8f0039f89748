"""A change to a few games reads, hashes and rewrites only what holds them."""

import io
from pathlib import Path

import polars as pl
import pytest
from helpers.commits import assert_tidy
from helpers.support import contents_of, import_with, numbered_games, write_pgn

import pgnlake
from pgnlake.ingest.provenance import holdings, implied
from pgnlake.ingest.revise import stored_games
from pgnlake.ingest.write import segments
from pgnlake.queries import snapshot
from pgnlake.queries.by_id import segments_allowed_by
from pgnlake.store.manifest import read_manifest

DB = Path("db")
CLOCKED = (
    '[White "Clocked"]\n[TimeControl "60+0"]\n\n1. e4 {[%clk 0:00:59]} e5 {[%clk 0:00:58]} 2. d4 {[%clk 0:00:50]} *\n\n'
)
MATCH = '[Variant "Bughouse"]\n[WhiteA "a"]\n[BlackA "b"]\n[WhiteB "c"]\n[BlackB "d"]\n\n1A. e4 1B. d4 1a. e5 *\n\n'


@pytest.fixture(autouse=True)
def small_files(in_scratch, monkeypatch):
    monkeypatch.setattr(segments, "_MOVES_FILE_PLIES", 100)


@pytest.fixture
def db():
    """One segment, with four files of moves. Game 61 has clocks, 62 has no moves, and 63 and 64 are a match."""
    text = numbered_games(0, 60) + CLOCKED + '[White "Idle"]\n\n*\n\n' + MATCH + numbered_games(60, 60)
    pgnlake.import_pgn(DB, write_pgn(Path("a.pgn"), text))
    assert len(list(DB.glob("moves/*"))) == 4


def tables_replaced_by(change):
    before = set(DB.glob("[a-z]*/*"))
    change()
    return sorted(path.parent.name for path in before - set(DB.glob("[a-z]*/*")) if path.parent.name != "holdings")


def assert_moves_are_as_if_written_afresh():
    found, globbed = contents_of(DB), pl.read_parquet("db/moves/*.parquet")
    assert pgnlake.verify(DB).rebuilt == {}
    assert_tidy(DB)
    pgnlake.optimize(DB, compact=True)
    pgnlake.optimize(DB, compact=False)
    assert contents_of(DB) == found
    assert pl.read_parquet("db/moves/*.parquet").equals(globbed)


@pytest.mark.parametrize(
    ("where", "tables"),
    [
        ("game_id = 45", ["comments", "games", "index", "moves", "nags", "variations"]),
        ("game_id = 61", ["games", "index", "moves"]),
        ("game_id IN (1, 124)", ["comments", "games", "index", "moves", "moves", "nags", "problems", "variations"]),
    ],
)
def test_a_removal_rewrites_only_the_files_that_have_the_games(db, where, tables):
    assert tables_replaced_by(lambda: pgnlake.remove(DB, where=where)) == tables
    assert_moves_are_as_if_written_afresh()


def test_removals_may_empty_a_file_of_moves_and_replace_one_again(db):
    for where in ("game_id = 70", "game_id BETWEEN 20 AND 68", "game_id = 71", "game_id < 20", "game_id > 72"):
        pgnlake.remove(DB, where=where)
        assert pl.read_parquet("db/moves/*.parquet")["game_id"].is_sorted()
    assert len(list(DB.glob("moves/*"))) == 1
    assert_moves_are_as_if_written_afresh()


@pytest.mark.parametrize(("tags", "moves"), [({"WhiteElo": 2000}, []), ({"TimeControl": "60+5"}, ["moves"])])
def test_an_edit_rewrites_moves_only_if_their_rows_change(db, tags, moves):
    before = contents_of(DB)["moves"]
    assert tables_replaced_by(lambda: pgnlake.edit(DB, where="game_id = 61", set=tags)) == ["games", "index", *moves]
    assert (contents_of(DB)["moves"] != before) == bool(moves)
    assert_moves_are_as_if_written_afresh()


def test_a_cut_file_of_moves_is_written_again_with_the_others(db):
    sorted(DB.glob("moves/*"))[1].write_bytes(b"cut")
    pgnlake.remove(DB, where="game_id = 120")
    assert_moves_are_as_if_written_afresh()


@pytest.fixture
def hashed(monkeypatch):
    """How many games were hashed each time."""
    counts, entries_of = [], implied.entries_of
    monkeypatch.setattr(implied, "entries_of", lambda tables: counts.append(len(tables["games"])) or entries_of(tables))
    return counts


def test_a_few_games_are_hashed_alone_to_the_entries_that_their_segment_gives(db, hashed, monkeypatch):
    def entries_after_edit(db):
        pgnlake.edit(db, where="game_id IN (1, 11, 61, 64, 124)", set={"Round": 7})
        return pl.read_parquet(f"{db}/holdings/*.parquet")

    pgnlake.import_pgn("whole", "a.pgn")
    entries = entries_after_edit("db")
    monkeypatch.setattr(stored_games, "_FEW_GAMES_SHARE", 0)
    assert entries_after_edit("whole").equals(entries)
    assert (hashed, entries["game_id"].to_list()) == ([6, 124], [1, 11, 61, 63, 124])


def test_a_small_file_in_a_large_segment_is_compared_alone(hashed):
    small = write_pgn(Path("small.pgn"), numbered_games(500, 10))
    pgnlake.import_pgn(DB, [write_pgn(Path("large.pgn"), numbered_games(0, 200)), small])
    write_pgn(small, numbered_games(500, 5) + numbered_games(600, 2) + numbered_games(505, 5))
    moves = set(DB.glob("moves/*"))
    assert pgnlake.import_pgn(DB, small).games == 2
    assert max(hashed) == 12
    assert moves < set(DB.glob("moves/*"))


def test_only_the_holdings_that_may_have_a_game_are_read(monkeypatch):
    for first in range(0, 40, 10):
        pgnlake.import_pgn(DB, write_pgn(Path(f"{first}.pgn"), numbered_games(first, 10)))
        pgnlake.remove(DB, where=f"game_id IN ({first + 2}, {first + 8})")
    read, read_parquet = [], holdings.read_parquet
    monkeypatch.setattr(holdings, "read_parquet", lambda path, table: read.append(path) or read_parquet(path, table))
    pgnlake.remove(DB, where="game_id = 15")
    assert len(read) == 1


@pytest.fixture
def many():
    import_with(DB, [write_pgn(Path("a.pgn"), numbered_games(0, 60))], segment_plies=1, chunk_bytes=200)
    assert len(read_manifest(DB).segments) > 6


@pytest.mark.parametrize(
    ("where", "is_narrowed"),
    [
        ("game_id = 17", True),
        ("GAME_ID IN (59, 3, 4000000000)", True),
        ("game_id BETWEEN 9 AND 21 AND result = '1-0'", True),
        ("game_id >= 30 AND (game_id < 40 AND white_elo IS NOT NULL)", True),
        ("game_id > 30 AND game_id <= 20", True),
        ("game_id = 17 OR game_id = 50", False),
        ("game_id NOT IN (17)", False),
        ("game_id NOT BETWEEN 9 AND 21", False),
        ("game_id <> 17", False),
        ("game_id > -5", False),
        ("game_id IN (1, source_line)", False),
        ("white_elo = 1017", False),
        ("game_id < 20 AND white_elo + 50 < (SELECT max(white_elo) FROM games)", False),
    ],
)
def test_a_condition_on_ids_selects_the_same_games_from_just_their_segments(many, monkeypatch, where, is_narrowed):
    every = read_manifest(DB).segments
    allowed = segments_allowed_by(where, every)
    assert (allowed is not None and len(allowed) <= len(every) // 2) == is_narrowed
    with pgnlake.open(DB) as database:
        expected = database.count(where=where)
    monkeypatch.setattr(snapshot, "FEW_SEGMENTS", 0)
    assert pgnlake.remove(DB, where=where, dry_run=True).games_removed == expected


def test_an_export_a_few_segments_at_a_time_is_the_same(many, monkeypatch):
    with pgnlake.open(DB) as database:
        connection = database.connection
        database.export(whole := io.BytesIO())
        monkeypatch.setattr(snapshot, "FEW_SEGMENTS", 3)
        monkeypatch.setattr("pgnlake.queries.output.export.FEW_SEGMENTS", 3)
        database.export(in_parts := io.BytesIO())
        assert connection.sql("SELECT count(*) FROM games").fetchall() == [(60,)]
    assert in_parts.getvalue() == whole.getvalue()
