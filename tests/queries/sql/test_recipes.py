"""Each recipe, on games small enough to work out its answer by hand."""

import hashlib
import math
import random
import statistics

import chess
import pytest
from helpers.support import rows, write_pgn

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
    "blunders_against_the_clock": [(60, 1, 1, 100, "bullet")],
    "underpromotions": [(3, 1, "Cy", "Ann", None, "e8=N", "N", False)],
    "mating_squares": [("white", "e1", 1)],
    "castling_by_rating": [(1400, 2, 0, 50, 6), (1600, 2, 50, 0, 5)],
    "results_by_opening": [
        ("A00", "Barnes", 1, 0, 0, 1, 0),
        ("B02", "Alekhine", 1, 0, 1, 0, 0.5),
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
    assert pgnlake.recipes().keys() == {*ANSWERS, "training_set", "piece_survival", "elo", "plans", "repeated_mistakes"}
    assert run(["sql", "--recipes"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines() if line[0] != " "] == [*pgnlake.recipes()]


def timed(tags, last_eval="0.0"):
    """White's second move takes 10 of 30 seconds."""
    return f"{tags}\n1. e4 {{[%clk 0:00:30]}} e5 {{[%eval 0.0]}} 2. a3 {{[%clk 0:00:20] [%eval {last_eval}]}} *\n\n"


def test_blunders_are_counted_for_each_speed_of_chess_itself(imported):
    games = [
        timed('[TimeControl "600+0"]', "-3.0"),
        timed('[TimeControl "60+0"]'),
        timed('[TimeControl "60+0"]', "3.0"),
    ]
    games.append(timed('[TimeControl "60+0"][Variant "Atomic"]', "-3.0"))
    db = imported("".join(games))
    assert answer(db, "blunders_against_the_clock") == [(30, 2, 0, 0, "bullet"), (30, 1, 1, 100, "rapid")]


def test_time_use_leaves_out_variants_and_set_up_positions(imported):
    others = ['[Variant "Crazyhouse"]', '[FEN "4k3/4p3/8/8/8/8/P3P3/4K3 w - - 0 1"]']
    db = imported("".join(timed(f'[TimeControl "40+0"]{tags}') for tags in ["", *others]))
    assert answer(db, "time_use_by_move")[-1] == ("bullet", 2, 1, 10, 25)


def test_castling_counts_only_sides_that_had_the_chance(imported):
    games = [
        "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O *",
        "1. e4 *",
        "1. e4 e5 2. Ke3 Nf6 *",
        '[FEN "4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1"] 1. e4 e5 *',
    ]
    db = imported("".join(f'[WhiteElo "1000"][BlackElo "2000"]{game}\n\n' for game in games))
    assert answer(db, "castling_by_rating") == [(1000, 2, 50, 0, 4), (2000, 1, 0, 0, None)]


def test_an_opening_has_one_row_of_games_that_were_played(imported, tmp_path):
    db = imported('[ECO "B00"] 1. e4 1-0\n\n[ECO "C20"] 1. e4 e5 *\n\n[ECO "A00"] 0-1\n')
    pgnlake.openings(tmp_path / "imported-1", write_pgn(tmp_path / "names.csv", "name,pgn\nKing's Pawn,1. e4\n"))
    assert answer(db, "results_by_opening") == [(None, "King's Pawn", 2, 1, 0, 0, 1)]


def test_a_null_move_declines_nothing_and_a_diagram_mates_nobody(imported):
    db = imported('1. e4 a6 2. e5 d5 3. -- *\n\n[FEN "R5k1/5ppp/8/8/8/8/8/K7 b - - 0 1"] 1-0\n')
    assert rows(db, "SELECT ply_count, ending FROM games") == [(5, None), (0, "checkmate")]
    assert answer(db, "en_passant_declined") == answer(db, "mating_squares") == []


def test_a_man_survives_until_he_is_taken_whatever_he_has_become(imported):
    games = ["1. e4 d5 2. exd5 c6 3. dxc6 a6 4. cxb7 a5 5. bxa8=Q *", "1. e4 d5 2. exd5 Qxd5 *", "1. e4 Ke6 *", "*"]
    found = answer(imported("".join(f'[Event "?"] {game}\n\n' for game in games)), "piece_survival")
    assert len(found) == 32
    assert found[0] == ("white", "R", "a1", 2, 2, 100)
    lost = [(color, piece, square, percent) for color, piece, square, *_, percent in found if percent < 100]
    halves = [("white", "P", "e2"), ("black", "R", "a8"), ("black", "P", "b7"), ("black", "P", "c7")]
    assert lost == [*((*man, 50) for man in halves), ("black", "P", "d7", 0)]


def test_an_engine_match_has_differences_and_error_bars(imported):
    results = ["1-0"] * 30 + ["1/2-1/2"] * 50 + ["0-1"] * 20 + ["*"]
    games = [f'[Event "Test"][White "Fish 2"][Black "Fish 1"] 1. e4 {result}\n\n' for result in results]
    db = imported("".join(games) + '[Event "Other"][White "Cat"][Black "Dog"] 1. e4 1-0\n')
    scores = [1] * 30 + [0.5] * 50 + [0] * 20
    spread = statistics.NormalDist(0.55, statistics.pstdev(scores) / 10)
    low, middle, high = (-400 * math.log10(1 / spread.inv_cdf(share) - 1) for share in (0.025, 0.5, 0.975))
    elo, error = round(middle, 1), round((high - low) / 2, 1)
    match = [("Fish 2", elo, error, 100, 30, 50, 20, 55), ("Fish 1", -elo, error, 100, 20, 50, 30, 45)]
    assert answer(db, "elo", event="test") == match
    assert answer(db, "elo") == [("Cat", None, None, 1, 1, 0, 0, 100), *match, ("Dog", None, None, 1, 0, 0, 1, 0)]


def random_moves(rng, plies):
    board = chess.Board()
    while len(board.move_stack) < plies:
        board.push(rng.choice(list(board.legal_moves)))
        if board.is_game_over():
            board.reset()
    return board.move_stack


def won(moves, white="Lee, Ann", black="Roe, Bob"):
    return f'[White "{white}"][Black "{black}"]\n{chess.Board().variation_san(moves)} 1-0\n\n'


@pytest.mark.parametrize("seed", [1, 2])
def test_the_training_set_is_split_by_moves_and_by_seed(imported, seed):
    rng = random.Random(1)
    games = [random_moves(rng, 42) for _ in range(40)]

    def split(game_id):
        line = chess.Board().variation_san(games[game_id - 1][:40])
        percentile = int(hashlib.md5(f"{seed}::{line} ".encode()).hexdigest()[:8], 16) * 100 / 2**32
        return "test" if percentile < 10 else "validation" if percentile < 20 else "train"

    db = imported("".join(map(won, games)))
    moves = rows(db, "SELECT game_id, ply, fen_before, uci, result FROM moves JOIN games USING (game_id) ORDER BY ALL")
    assert sorted(answer(db, "training_set", seed=seed)) == [(*move, split(move[0])) for move in moves]
    assert {split(move[0]) for move in moves} == {"train", "validation", "test"}


@pytest.mark.parametrize("plies", [24, 50])
def test_copies_of_a_game_are_in_one_split(imported, plies):
    rng = random.Random(2)
    games = [random_moves(rng, plies) for _ in range(20)]
    pgn = "".join(
        won(moves) + won(moves, "?", "?") + won(moves[:-5], "Lee,A", "Roe,B") + won(moves[:10], "Ann Lee", "B. Roe")
        for moves in games
    )
    found = answer(imported(pgn), "training_set", held_out=33)
    splits = {((game_id - 1) // 4, split) for game_id, *_, split in found}
    assert sorted(game for game, _ in splits) == list(range(20))
    assert len({split for _, split in splits}) == 3


def test_parameters_come_from_the_command_line(imported, tmp_path, capsys):
    db = imported(PGN)
    arguments = ["--recipe", "head-to-head", "--parameter", "player=cy", "--format", "csv"]
    assert run(["sql", str(tmp_path / "imported-1"), *arguments]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == ["Cy,Ann,1,1,0,0"]
    for recipe, parameters in (("nothing", {}), ("head_to_head", {"colour": "white"})):
        with pytest.raises(pgnlake.UsageError):
            db.sql(recipe=recipe, parameters=parameters)
