"""With search options, a query sees the selected games and no others."""

from pathlib import Path

import pytest
from helpers.builds import built
from helpers.support import rows, write_pgn

import pgnlake
from pgnlake.queries.view_sql import VIEWS

NOTES = "$1 {a note} (2. Bc4) 2... Nc6 {[%eval 0.3]} 3. Ke3"
GAMES = [
    f'[White "{white}"]\n[Black "{black}"]\n[Date "{year}"]\n\n1. {first} e5 2. Nf3 {NOTES} 1-0\n\n'
    for year in range(2000, 2020)
    for white, black, first in (("Oak, Ann", "Elm, Bo", "e4"), ("Elm, Bo", "Oak,A", "e3"), ("Elm, Bo", "Fir, Cy", "e4"))
]

pytestmark = pytest.mark.usefixtures("in_scratch")


@pytest.fixture(scope="module", params=["default", "merged", "no index"])
def db(tmp_path_factory, request):
    with built(tmp_path_factory.mktemp("selected"), GAMES, request.param) as db:
        yield db


def test_every_view_has_only_the_selected_games(db):
    selection = {"player": "Oak, Ann", "since": 2015, "on_note": id}
    game_ids = db.find(**selection)["game_id"].to_pylist()
    assert len(game_ids) == 10
    views = [*VIEWS, "games_at(fen_after('1. e4'))"]
    every_row = " UNION ALL ".join(f"SELECT game_id, v::VARCHAR AS text FROM {view} AS v" for view in views)
    wanted = db.sql(f"FROM ({every_row}) WHERE game_id IN ? ORDER BY ALL", [game_ids])
    assert db.sql(f"FROM ({every_row}) ORDER BY ALL", **selection) == wanted
    assert rows(db, "SELECT count(*) FROM games") == [(60,)]


def test_who_is_who_goes_by_all_the_games(db):
    people = db.sql("SELECT name, games FROM players ORDER BY name", moves="1. e3")
    assert people.to_pylist() == [{"name": "Elm, Bo", "games": 20}, {"name": "Oak, Ann", "games": 20}]


def test_a_stream_of_selected_games_outlives_its_database():
    pgnlake.import_pgn("db", write_pgn(Path("games.pgn"), "".join(GAMES)))
    with pgnlake.open("db") as db:
        batches = db.stream("SELECT san FROM moves WHERE ply = 1", moves="1. e3")
    assert batches.read_all()["san"].to_pylist() == ["e3"] * 20


@pytest.mark.parametrize(
    ("keywords", "routes"),
    [
        ({"moves": "1. e4 e5", "player": "Fir, Cy"}, [("Ng1-f3", 20), ("Nb8-c6", 20)]),
        ({"pattern": "N:f3", "every": True}, [("Nb8-c6", 60)]),
        ({"pattern": "B:c4", "variations": True}, []),
        ({"moves": "1. e3", "parameters": {"moves": "1. e3 e5 2. Nf3"}}, [("Nb8-c6", 20)]),
        ({"player": "Fir, Cy", "parameters": {"length": 1}}, [("e2-e4", 20), ("e7-e5", 20)]),
    ],
)
def test_plans_start_where_the_search_matched_unless_given_a_position(db, keywords, routes):
    plans = db.sql(recipe="plans", on_note=id, **keywords)
    assert [(row["route"], row["games"]) for row in plans.to_pylist()] == routes


def test_search_hits_are_the_rows_of_find(db):
    selection = {"pattern": "N:f3", "every": True, "since": 2019}
    hits = db.sql("SELECT game_id, ply FROM search_hits() ORDER BY ALL", **selection)
    assert hits.to_pylist() == db.find(**selection).select(["game_id", "ply"]).to_pylist() != []
    assert len(db.sql("FROM search_hits()")) == len(db.sql("FROM search_hits()", since=2019)) == 0


def test_a_recipe_takes_its_player_from_the_options(db):
    scores = db.sql(recipe="head_to_head", player="Fir, Cy", on_note=id)
    assert scores.select(["player", "losses"]).to_pylist() == [{"player": "Fir, Cy", "losses": 20}]


def test_a_query_keeps_to_its_threads(db):
    assert db.sql("SELECT current_setting('threads')", threads=7)[0].to_pylist() == [7]


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"recipe": "plans", "parameters": {"player": "Ann"}}, pgnlake.UsageError, "use the search option player"),
        ({"recipe": "plans", "parameters": {"length": "x"}}, pgnlake.UsageError, "length must be a number"),
        ({"query": "FROM games", "order_by": "year"}, pgnlake.UsageError, "its own ORDER BY"),
        ({"query": "FROM games", "players": "Ann"}, TypeError, "players"),
    ],
)
def test_a_wrong_argument_is_named(imported, keywords, error, words):
    with pytest.raises(error, match=words):
        imported(GAMES[0]).sql(**keywords)


def test_the_command_selects_games_and_explains_an_empty_recipe(run):
    run("import", "db", write_pgn(Path("games.pgn"), "".join(GAMES)))
    assert run("sql", "db", "SELECT count(*) AS n FROM games", "--since", "2019", "--format", "csv").out == "n\n3\n"
    assert "that have an evaluation" in run("sql", "db", "--recipe", "repeated_mistakes", "--player", "Fir, Cy").err
    assert "no rows" not in run("sql", "db", "--recipe", "plans").err
