"""The small inputs in cases/, each with its right result."""

from collections import defaultdict

import pytest
from helpers.cases import CASES, load, pgn_of
from helpers.support import SHARED, needs_shared, rows, write_pgn

import pgnlake

GAME_COLUMNS = ("result", "ending", "variant", "board", "start_fen", "final_fen")


def by_ply(pairs):
    grouped = defaultdict(list)
    for ply, value in pairs:
        grouped[str(ply)].append(value)
    return dict(grouped)


def found_in(db, game_id, expected):
    """What the database says of each thing that the case expects."""

    def select(query):
        return rows(db, query.replace("WHERE", f"WHERE game_id = {game_id} AND", 1))

    def of_moves(expression):
        return [value for (value,) in select(f"SELECT {expression} FROM moves WHERE true ORDER BY ply")]

    def of_game(column):
        [(value,)] = select(f"SELECT {column} FROM games WHERE true")
        return value.isoformat() if column == "date" and value else value

    def evaluations():
        pairs = zip(of_moves("eval_cp"), of_moves("eval_mate"), strict=True)
        return [centipawns if mate is None else f"#{mate}" for centipawns, mate in pairs]

    def error():
        [(ply, token, code)] = select("SELECT ply, token, code FROM problems WHERE severity = 'error'")
        return {"ply": ply, "token": token, "why": code}

    lines = "SELECT string_agg(san, ' ' ORDER BY ply) FROM variations WHERE true GROUP BY variation ORDER BY variation"
    lookups = {
        "uci": lambda: " ".join(of_moves("uci")),
        "san": lambda: " ".join(of_moves("san")),
        "tags": lambda: {
            name: value for name, value in select("SELECT name, value FROM tags WHERE true") if name in expected["tags"]
        },
        "columns": lambda: {column: of_game(column) for column in expected["columns"]},
        "nags": lambda: by_ply(select("SELECT ply, nag FROM nags WHERE variation = 0 ORDER BY seq")),
        "comments": lambda: by_ply(select("SELECT ply, text FROM comments WHERE variation = 0 ORDER BY seq")),
        "variations": lambda: [line for (line,) in select(lines)],
        "clk": lambda: [clock and round(clock, 2) for clock in of_moves("clock")],  # as the cases give them
        "emt": lambda: of_moves("elapsed"),
        "elapsed": lambda: {
            str(ply): seconds
            for ply, seconds in select("SELECT ply, elapsed FROM moves WHERE true")
            if str(ply) in expected["elapsed"]
        },
        "eval_white": evaluations,
        "error": error,
        "truncated": lambda: not of_game("complete"),
        "complete": lambda: of_game("complete"),
    }
    return {key: of_game(key) if key in GAME_COLUMNS else lookups[key]() for key in expected}


def assert_reads_as(db, games):
    assert rows(db, "SELECT count(*) FROM games") == [(len(games),)]
    for game_id, game in enumerate(games, 1):
        expected = {key: value for key, value in game.items() if key != "note"}
        expected["complete"] = "error" not in game and not game.get("truncated")
        assert found_in(db, game_id, expected) == expected


@pytest.mark.parametrize(
    "case", [case for path in sorted(CASES.glob("*.json")) for case in load(path)], ids=lambda case: case["id"]
)
def test_a_case_reads_as_it_should(tmp_path, run, case):
    outcome = run("import", tmp_path / "db", write_pgn(tmp_path / "case.pgn", pgn_of(case)), *case.get("args", []))
    if "says" in case:
        assert (outcome.out + outcome.err).count(case["says"]) == 1
    with pgnlake.open(tmp_path / "db") as db:
        assert_reads_as(db, case["games"])


@needs_shared
def test_real_descriptive_games_give_their_algebraic_key(imported):
    cases = load(SHARED / "corpus" / "descriptive.json")
    db = imported(b"\n".join(map(pgn_of, cases)))
    assert_reads_as(db, [game for case in cases for game in case["games"]])
    assert rows(db, "SELECT DISTINCT notation FROM games") == [("descriptive",)]
