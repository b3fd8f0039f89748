"""A condition is one BOOLEAN expression, several all count, and an import's is asked of each game alone."""

import pickle
import subprocess
import sys

import pytest
from helpers.support import import_with, numbered_games, rows, write_pgn

import pgnlake
from pgnlake.ingest.condition import Condition
from pgnlake.queries.search.candidates import ids_where
from pgnlake.store.conditions import _BOOLEAN_FUNCTIONS, one_condition
from pgnlake.store.duck import connect_bare

NOT_ONE_EXPRESSION = {
    "true) OR (true": "syntax error",
    "white_elo > 1) OR (white_elo > 1": "syntax error",
    "true; DROP VIEW games": "one SQL expression",
    "true;": "semicolon",
    "1, 2": "a list",
    "true,": "comma",
    "true ORDER BY 1": "one SQL expression",
    "true UNION SELECT true": "one SQL expression",
    "true FROM games": "one SQL expression",
    "true THEN 1 WHEN true": "syntax error",
    "true AS y": "alias",
    "true /* open": "unterminated",
    "-- nothing": "one SQL expression",
    "": "empty",
    " \n": "empty",
    "true\0 AND false": "UTF-8",
    "white = '\udce9'": "UTF-8",
}
NOT_BOOLEAN = {
    "2": "2 is of type INTEGER",
    "white_elo": "white_elo is of type INTEGER",
    "'yes'": "'yes' is of type VARCHAR",
    "(SELECT 1)": "is of type INTEGER",
    "white_elo = 1001 OR 1002": "1002 is of type INTEGER",
    "NOT white_elo": "white_elo is of type INTEGER",
}
FAULTS = [*NOT_ONE_EXPRESSION.items(), *NOT_BOOLEAN.items()]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    """Game n has White wn, rated 1000 + n, and begins 1. e4 if n is even."""
    folder = tmp_path_factory.mktemp("conditions")
    pgnlake.import_pgn(folder / "db", write_pgn(folder / "games.pgn", numbered_games(1, 200)))
    with pgnlake.open(folder / "db") as database:
        yield database


def test_conditions_are_joined_by_and():
    assert one_condition(None) is one_condition([]) is None
    assert one_condition(" a > 1 -- why") == one_condition([" a > 1 -- why"]) == " a > 1 -- why"
    assert one_condition(("a OR b -- why", "c")) == "(\na OR b -- why\n) AND (\nc\n)"
    for wrong in (2, b"true", [None], {"true"}):
        with pytest.raises(pgnlake.UsageError, match="where is a condition"):
            one_condition(wrong)


@pytest.mark.parametrize(("where", "cause"), FAULTS)
def test_every_search_refuses(db, tmp_path, where, cause):
    for search in (
        lambda: db.count(where=where),
        lambda: db.count(where=["true", where]),
        lambda: db.find(where=where, limit=0),
        lambda: db.find(moves="1. a3", where=["white_elo > 1", where]),
        lambda: db.find(player="w1", where=where),
        lambda: db.explore(where=where),
        lambda: db.count(material="KvK", where=where),
        lambda: db.export(tmp_path / "out.pgn", where=where),
        lambda: db.book(tmp_path / "out.bin", where=where),
    ):
        with pytest.raises(pgnlake.QueryError, match=cause):
            search()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("where", "cause"), FAULTS)
def test_an_import_refuses(where, cause):
    for conditions in (where, ["true", where]):
        with pytest.raises(pgnlake.QueryError, match=cause):
            Condition(one_condition(conditions))


def test_two_halves_of_an_expression_are_refused(db):
    with pytest.raises(pgnlake.QueryError):
        db.count(moves="", where=["white_elo between 1", "2000"])


@pytest.mark.parametrize(
    "where",
    [
        ["white_elo > 1003", "white_elo <= 1008"],
        ("white_elo < 1009 OR false -- why", "game_id > 3"),
        ["white_elo > 1003", "complete", "regexp_matches(white, '^w[1-8]$')"],
    ],
)
def test_several_all_count(db, tmp_path, where):
    assert db.find(where=where)["game_id"].to_pylist() == [4, 5, 6, 7, 8]
    assert db.find(moves="1. e4", where=where)["game_id"].to_pylist() == [4, 6, 8]
    assert db.count(where=where) == db.export(tmp_path / "out.pgn", where=where) == 5
    assert db.explore(where=where)["games"].to_pylist() == [3, 2]
    assert db.book(tmp_path / "out.bin", where=where, plies=1, min_games=3) == 1
    with db._reader.snapshot() as snapshot:
        assert ids_where(snapshot, where).tolist() == [4, 5, 6, 7, 8]
        assert len(ids_where(snapshot, [])) == 200


def test_a_subquery_is_typed_afresh(db):
    db.sql("CREATE OR REPLACE TABLE switch AS SELECT true AS state")
    assert db.count(where="(FROM switch)") == 200
    db.sql("CREATE OR REPLACE TABLE switch AS SELECT 2 AS state")
    with pytest.raises(pgnlake.QueryError, match="INTEGER"):
        db.count(where="(FROM switch)")


def test_several_bounds_load_no_duckdb(db):
    program = f"""
import sys, pgnlake
print(pgnlake.open({str(db._reader.folder)!r}).count(moves="1. e4", where=["white_elo > 1003", "white_elo <= 1008"]))
print("duckdb" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["3", "False"]


@pytest.mark.parametrize("chunk_bytes", [500, 1 << 20])
@pytest.mark.parametrize(
    ("where", "wanted"),
    [
        ("white IN (SELECT name FROM '{list}')", [3, 70, 150]),
        ("EXISTS (SELECT * FROM '{list}' WHERE name = white AND elo < white_elo)", [3, 150]),
        ("white_elo > (SELECT max(elo) FROM '{list}' WHERE name = games.white)", [3, 150]),
        ("(SELECT count(*) FROM range(1198, 1300) WHERE range <= white_elo) > 0", [198, 199, 200]),
        ("white IN (SELECT name FROM '{list}' QUALIFY row_number() OVER (ORDER BY elo) = 1)", [150]),
        ("white IN (WITH games AS (SELECT 'w9') FROM games) -- a table of its own", [9]),
        ("greatest(*COLUMNS('_elo$')) > 1198", [199, 200]),
        ("games.white = 'w4' AND list_sort(json_keys(to_json(games)))[-1] = 'year'", [4]),
        ("white = 'w5' AND NOT contains(games::VARCHAR, '''id_')", [5]),
        ("white_score = 1 AND white_elo < 1007 OR black = 'nobody'", [3, 6]),
    ],
)
def test_an_import_takes_the_games_that_meet_it(tmp_path, where, wanted, chunk_bytes):
    names = tmp_path / "list.csv"
    names.write_text("name,elo\nw150,1\nw70,5000\nw3,2\nw3,3\n")
    source = write_pgn(tmp_path / "games.pgn", numbered_games(1, 200))
    import_with(tmp_path / "db", [source], where=where.format(list=names), chunk_bytes=chunk_bytes)
    with pgnlake.open(tmp_path / "db") as database:
        assert rows(database, "SELECT white FROM games ORDER BY game_id") == [(f"w{n}",) for n in wanted]


@pytest.mark.parametrize(
    "where",
    [
        "row_number() OVER (ORDER BY white_elo DESC) < 3",
        "white_elo = max(white_elo) OVER ()",
        "count(*) > 0",
        "(SELECT max(games.white_elo)) > 0",
        "white_elo > (SELECT avg(white_elo) FROM games)",
        "white_elo > (SELECT avg(white_elo) FROM query_table('games'))",
        "EXISTS (FROM skimmed)",
        "unnest([true, false])",
        "game_id = 1",
    ],
)
def test_an_import_refuses_what_needs_other_games(where):
    with pytest.raises(pgnlake.QueryError, match="one game at a time"):
        Condition(where)


def test_an_imports_condition_can_be_sent_to_a_worker():
    assert isinstance(pickle.loads(pickle.dumps(Condition("year > 1"))), Condition)


def test_the_functions_that_are_taken_for_boolean_are():
    with connect_bare() as connection:
        rows = connection.sql("SELECT DISTINCT function_name, return_type FROM duckdb_functions()").fetchall()
    assert {row for row in rows if row[0] in _BOOLEAN_FUNCTIONS} == {(name, "BOOLEAN") for name in _BOOLEAN_FUNCTIONS}
