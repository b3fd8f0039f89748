"""Each recipe, on games small enough to work out its answer by hand."""

import hashlib

import pytest
from support import rows

import pgnlake
from pgnlake.cli import run

PGN = """
[White "Ann"][Black "Bob"][WhiteElo "1510"][BlackElo "1700"][Result "0-1"][ECO "A00"][Opening "Barnes"]
[TimeControl "60+0"]
1. f3 {[%clk 0:01:00] [%eval -0.5]} e5 {[%clk 0:01:00] [%eval -0.4]} 2. g4 {[%clk 0:00:50] [%eval #-1]}
Qh4# {[%clk 0:00:58]} 0-1

[White "Bob"][Black "Ann"][WhiteElo "1700"][BlackElo "1510"][Result "1/2-1/2"][ECO "B02"][Opening "Alekhine"]
1. e4 Nf6 2. e5 d5 3. Nf3 Nc6 4. Be2 Bg4 5. O-O Qd7 6. d3 O-O-O 1/2-1/2

[White "Cy"][Black "Ann"][Result "1-0"][FEN "6nb/4P1pk/6pp/8/8/8/8/K7 w - - 0 1"]
1. e8=N 1-0
"""
ANSWERS = {
    "en_passant_declined": [
        (2, 5, "white", "Nf3", "d6", "rnbqkb1r/ppp1pppp/5n2/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3")
    ],
    "blunders_against_the_clock": [(60, 1, 1, 100)],
    "underpromotions": [(3, 1, "Cy", "Ann", None, "e8=N", "N", False)],
    "mating_squares": [("white", "e1", 1)],
    "castling_by_rating": [(1400, 2, 0, 50, 6), (1600, 2, 50, 0, 5)],
    "results_by_opening": [
        ("A00", "Barnes", 1, 0, 0, 1, 0),
        ("B02", "Alekhine", 1, 0, 1, 0, 0.5),
        (None, None, 1, 1, 0, 0, 1),
    ],
    "head_to_head": [("Ann", "Bob", 2, 0, 1, 1), ("Ann", "Cy", 1, 0, 0, 1)],
    "time_use_by_move": [("bullet", 2, 2, 6, 10)],
}


def answer(db, recipe, **parameters):
    return [tuple(row.values()) for row in db.sql(recipe=recipe, parameters=parameters).to_pylist()]


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize("recipe", ANSWERS)
def test_a_recipe_gives_its_answer(imported, recipe, compact):
    assert answer(imported(PGN, compact=compact), recipe) == ANSWERS[recipe]


def test_every_recipe_is_tested_and_listed(capsys):
    assert pgnlake.recipes().keys() == {*ANSWERS, "training_set"}
    assert run(["sql", "--recipes"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines() if line[0] != " "] == [*pgnlake.recipes()]


@pytest.mark.parametrize("seed", [1, 2])
def test_the_training_set_is_split_by_game_and_by_seed(imported, seed):
    def split(game_id):
        lot = int(hashlib.md5(f"{seed}:{game_id}".encode()).hexdigest()[:8], 16) * 100 / 2**32
        return "test" if lot < 10 else "validation" if lot < 20 else "train"

    db = imported(PGN * 20)
    moves = rows(db, "SELECT game_id, ply, fen_before, uci, result FROM moves JOIN games USING (game_id) ORDER BY ALL")
    assert sorted(answer(db, "training_set", seed=seed)) == [(*move, split(move[0])) for move in moves]
    assert {split(move[0]) for move in moves} == {"train", "validation", "test"}


def test_parameters_come_from_the_command_line(imported, tmp_path, capsys):
    db = imported(PGN)
    arguments = ["--recipe", "head-to-head", "--parameter", "player=cy", "--format", "csv"]
    assert run(["sql", str(tmp_path / "imported-1"), *arguments]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == ["Cy,Ann,1,1,0,0"]
    for recipe, parameters in (("nothing", {}), ("head_to_head", {"colour": "white"})):
        with pytest.raises(pgnlake.UsageError):
            db.sql(recipe=recipe, parameters=parameters)
