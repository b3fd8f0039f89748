"""A database that has lost a file gives up its games, and takes them from their sources again."""

from pathlib import Path

import pytest
from helpers.library import game, games, query, rounds, save, stored, take

import pgnlake
from pgnlake.ingest.change.optimize import optimize_database

pytestmark = pytest.mark.usefixtures("in_scratch")


@pytest.mark.parametrize("table", ["games", "comments"])
def test_the_games_of_a_lost_file_can_be_imported_again(run, table):
    take("a.pgn", games(1, 2))
    take("b.pgn", game(3, moves="1. e4 {best}") + games(4, 5))
    take("copy.pgn", Path("b.pgn").read_text())
    take("more.pgn", games(5, 6), skip_duplicates=True)
    pgnlake.remove("db", where="round = '4'")
    [lost] = Path("db", table).glob("*0003-*")
    lost.unlink()
    assert "verify --repair" in run("verify", "db").err
    shown = run("verify", "db", "--repair")
    assert shown.status == 0
    assert (
        "Lost 2 games. Import these again, with the options that they had:\n  b.pgn\n  copy.pgn\n  more.pgn\n"
        in shown.out
    )
    assert rounds() == [1, 2, 6]
    assert pgnlake.import_pgn("db", ["a.pgn", "b.pgn", "copy.pgn", "more.pgn"], skip_duplicates=True).games == 2
    assert stored() == {1: 1, 2: 2, 7: 6, 8: 3, 9: 5}
    assert query("SELECT text FROM comments") == [("best",)]
    assert pgnlake.remove("db", source=["b.pgn", "more.pgn"]).games_removed == 1


def test_a_run_that_covered_the_lost_games_is_built_again_even_if_it_is_lost_too():
    for first in (1, 3):
        take(f"{first}.pgn", games(first, first + 1))
    optimize_runs_only()
    for pattern in ("games/*0001-*", "index/*", "moves/*0003-*"):
        next(Path("db").glob(pattern)).unlink()
    found = pgnlake.verify("db", repair=True)
    assert (found.damaged, found.games, found.games_lost, found.sources_to_import) == ({}, 2, 2, ["1.pgn"])
    assert found.files == pgnlake.verify("db").files
    with pgnlake.open("db") as db:
        assert db.info().indexed_games == db.count(moves="") == 2
    assert rounds() == [3, 4]


def optimize_runs_only():
    assert optimize_database(Path("db"), compact=None, index=None, threads=1, segment_plies=1).index_runs == 1


def test_lost_holdings_edits_and_openings_cost_no_game():
    take("a.pgn", games(1, 2))
    take("b.pgn", games(1, 2, 3))
    pgnlake.edit("db", where="round = '1'", set={"WhiteElo": 2100})
    pgnlake.openings("db", save("names.tsv", "eco\tname\tpgn\nB00\tKing's Pawn\t1. e4\n"))
    for path in [path for table in ("holdings", "edits", "openings") for path in Path("db", table).iterdir()]:
        path.write_bytes(b"lost")
    found = pgnlake.verify("db", repair=True)
    assert (found.damaged, found.games_lost, found.sources_to_import) == ({}, 0, ["a.pgn", "b.pgn"])
    assert any("edits are no longer on record" in note for note in found.notes)
    assert pgnlake.import_pgn("db", ["a.pgn", "b.pgn"]).games == 0
    assert pgnlake.remove("db", source="a.pgn").games_removed == 0
    assert stored("white_elo") == {1: 2100, 2: None, 3: None}


def test_an_edited_game_is_known_again_without_its_holdings():
    take("a.pgn", games(1, 2))
    pgnlake.edit("db", where="round = '1'", set={"White": "Cedar, Cy"})
    next(Path("db/holdings").iterdir()).unlink()
    pgnlake.verify("db", repair=True)
    pgnlake.import_pgn("db", "a.pgn")
    assert stored("white") == {1: "Cedar, Cy", 2: "Amber, Ada"}


def test_an_undamaged_database_is_left_as_it_is():
    take("a.pgn", games(1))
    before = Path("db/manifest.json").read_bytes()
    assert pgnlake.verify("db", repair=True).given_up == {}
    assert Path("db/manifest.json").read_bytes() == before
