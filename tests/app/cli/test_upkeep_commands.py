"""What info, optimize, players and duplicates take and print."""

from pathlib import Path

import pytest
from helpers.library import game, games, take

import pgnlake

pytestmark = pytest.mark.usefixtures("in_scratch")


def test_each_source_is_listed_with_the_games_that_it_holds(run):
    week = game(1) + game(2, Date="2024.05.09") + game(3, Date="2024.??.??")
    take("week.pgn", week)
    take("copy.pgn", week)
    take("later.pgn", week + game(4, Date="2024.05.12"))
    take("gone.pgn", games(5))
    pgnlake.edit("db", where="round = '1'", set={"Date": "2024.05.01"})
    pgnlake.remove("db", where="round IN ('3', '5')")
    assert run("info", "db", "--sources", "--format", "csv").out.splitlines() == [
        "source,games,first_date,last_date",
        "week.pgn,2,2024-05-01,2024-05-09",
        "copy.pgn,2,2024-05-01,2024-05-09",
        "later.pgn,3,2024-05-01,2024-05-12",
        "gone.pgn,0,,",
    ]
    pgnlake.remove("db", source=".")
    with pgnlake.open("db") as db:
        assert db.sources().num_rows == 0


def test_optimize_says_what_it_did(run):
    take("a.pgn", games(1))
    assert run("optimize", "db").out == "Optimized db; its games are unchanged\n"


@pytest.mark.parametrize(("command", "shown"), [("players", "Таль"), ("duplicates", "Таль"), ("info", "games")])
def test_a_file_is_read_in_the_encoding_that_is_given(run, command, shown):
    Path("a.pgn").write_text(game(1, White="Таль") * 2, encoding="cp1251")
    status, out, err = run(command, "a.pgn", "--encoding", "cp1251")
    assert (status, shown in out, err) == (0, True, "")


@pytest.mark.parametrize("command", [["duplicates", "--remove"], ["players", "--same", "Amber, Ada", "Birch, Ben"]])
def test_a_change_takes_no_encoding(run, command):
    take("a.pgn", games(1))
    status, _, err = run(*command, "db", "--encoding", "cp1251")
    assert (status, "--encoding is for reading" in err) == (2, True)
