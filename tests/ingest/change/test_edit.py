"""Editing tags: columns, searches and exports follow, and later imports do not undo it."""

from pathlib import Path

import pytest
from helpers.library import counts, game, games, query, save, stored, take
from helpers.support import contents_of

import pgnlake

pytestmark = pytest.mark.usefixtures("in_scratch")

CLOCKS = "1. e4 {[%clk 0:01:00]} e5 {[%clk 0:01:00]} 2. Nf3 {[%clk 0:00:55]}"


@pytest.mark.parametrize("compact", [False, True])
def test_an_edited_database_is_as_if_the_file_had_had_those_tags(compact):
    tags = {"White": 'O\'Cedar, "Cy"', "WhiteElo": 2500, "Date": "1999.01.02", "TimeControl": "60+2"}
    take("a.pgn", game(1, moves=CLOCKS, WhiteElo=1500, TimeControl="60+0") + game(2), compact=compact)
    assert pgnlake.edit("db", where="round = '1'", set=tags).games_edited == 1
    escaped = tags | {"White": tags["White"].replace('"', '\\"')}
    pgnlake.import_pgn("fresh", save("a.pgn", game(1, moves=CLOCKS, **escaped) + game(2)), compact=compact)
    assert contents_of("db") == contents_of("fresh")
    assert stored() == {1: 1, 2: 2}
    with pgnlake.open("db") as db:
        assert db.count(moves="1. e4", player="O'Cedar") == db.count(moves="", where="white_elo > 2000") == 1
        db.export("out.pgn")
    assert '[WhiteElo "2500"]' in Path("out.pgn").read_text()


def test_an_edit_outlasts_imports_and_later_versions():
    take("a.pgn", game(1, 6, Result="*", Annotator="Di") + game(2))
    pgnlake.edit("db", where="true", set={"White": "Wrong"})
    pgnlake.edit("db", where="true", set={"white": "Cedar, Cy", "Annotator": ""})
    pgnlake.optimize("db")
    assert counts(take("a.pgn", game(3) + game(1, Annotator="Di") + game(2))) == (1, 1, 0)
    assert stored("white, ply_count") == {1: ("Cedar, Cy", 12), 2: ("Cedar, Cy", 12), 3: ("Amber, Ada", 12)}
    assert query("FROM tags WHERE name = 'Annotator'") == []
    assert take("b.pgn", games(3, 2, 4)).games == 1


def test_the_command_sets_several_tags_in_the_games_that_meet_every_condition(run):
    take("a.pgn", games(1, 2, 3))
    edit = [
        "edit",
        "db",
        "--where",
        "round > '1'",
        "--where",
        "round < '3'",
        "--set",
        "Event=A=B",
        "--set",
        "Site=Oslo",
    ]
    assert run(*edit, "--dry-run").out == "Would edit 1 game in db\n"
    assert set(stored("event").values()) == {"Open"}
    assert run(*edit).out == "Edited 1 game in db\n"
    assert stored("event, site") == {1: ("Open", None), 2: ("A=B", "Oslo"), 3: ("Open", None)}


@pytest.mark.parametrize(
    "arguments",
    [
        ["--set", "Event=x"],
        ["--where", "true"],
        ["--where", "true", "--set", "Event"],
        ["--where", "true", "--set", "Event=x", "--set", "event=y"],
        ["--where", "true", "--set", "FEN=8/8/8/8/8/8/8/8"],
        ["--where", "true", "--set", "WhiteElo=high"],
    ],
)
def test_a_wrong_edit_is_refused(run, arguments):
    take("a.pgn", games(1))
    before = Path("db/manifest.json").read_bytes()
    assert run("edit", "db", *arguments).status == 2
    assert Path("db/manifest.json").read_bytes() == before


def test_a_duplicates_edits_pass_to_the_copy_that_is_kept():
    take("a.pgn", game(1, moves="1. e4") + game(1, moves="1. e4 {best}"))
    pgnlake.edit("db", where="game_id = 1", set={"WhiteElo": 2100, "BlackElo": 2100})
    pgnlake.edit("db", where="game_id = 2", set={"BlackElo": 2200})
    pgnlake.remove_duplicates("db")
    assert stored("white_elo, black_elo") == {2: (2100, 2200)}


def test_a_dry_run_refuses_what_the_edit_would():
    take("a.bpgn", game(1) + '[WhiteA "a"][BlackA "b"][WhiteB "c"][BlackB "d"]\n\n1A. e4 1B. d4 *\n')
    with pytest.raises(pgnlake.UsageError, match="WhiteA"):
        pgnlake.edit("db", where="true", set={"White": "z"}, dry_run=True)
