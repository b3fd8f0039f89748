"""The view `move_details` agrees with python-chess, and with Lichess's published rules."""

import math
import random
from itertools import product

import chess
import pytest
from helpers.support import rows
from helpers.variant_games import VARIANTS, each_move, pgn_of, played_boards, san_of

both_layouts = pytest.mark.parametrize("compact", [False, True], ids=["default", "compact"])

POINTS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}
PHASES = ["opening", "middlegame", "endgame"]
# By White's and Black's men in two by two squares, as a function of their lower rank.
MIXEDNESS = {
    (0, 1): lambda y: 1 + y,
    (0, 2): lambda y: 8 - y if y < 6 else 0,
    (0, 3): lambda y: 10 - y if y < 7 else 0,
    (0, 4): lambda y: 10 - y if y < 7 else 0,
    (1, 0): lambda y: 9 - y,
    (1, 1): lambda y: 5 + abs(4 - y),
    (1, 2): lambda y: 11 - y,
    (1, 3): lambda y: 12 - y,
    (2, 0): lambda y: y if y > 2 else 0,
    (2, 1): lambda y: 3 + y,
    (2, 2): lambda y: 7,
    (3, 0): lambda y: 2 + y if y > 1 else 0,
    (4, 0): lambda y: 2 + y if y > 1 else 0,
    (3, 1): lambda y: 4 + y,
}


def mixedness(board):
    total = 0
    for file, rank in product(range(7), repeat=2):
        colors = [board.color_at(chess.square(file + x, rank + y)) for x, y in product(range(2), repeat=2)]
        total += MIXEDNESS.get((colors.count(chess.WHITE), colors.count(chess.BLACK)), lambda y: 0)(rank + 1)
    return total


def phase_of(board):
    pieces = chess.popcount(board.queens | board.rooks | board.bishops | board.knights)
    at_home = (board.occupied_co[chess.WHITE] & chess.BB_RANK_1, board.occupied_co[chess.BLACK] & chess.BB_RANK_8)
    if pieces <= 6:
        return 2
    return int(pieces <= 10 or min(map(chess.popcount, at_home)) < 4 or mixedness(board) > 150)


def follow_men(origins, board, move):
    """Move the men's origins along, and return those of the mover and of the man that he takes."""
    if move.drop:
        origins[move.to_square] = None
        return None, None
    mover, rank = origins[move.from_square], chess.square_rank(move.from_square)
    if board.is_castling(move):
        is_kingside = board.is_kingside_castling(move)
        rook = move.to_square if board.chess960 else chess.square(7 * is_kingside, rank)
        origins[chess.square(5 if is_kingside else 3, rank)] = origins[rook]
        origins[chess.square(6 if is_kingside else 2, rank)] = mover
        return mover, None
    victim = chess.square(chess.square_file(move.to_square), rank) if board.is_en_passant(move) else move.to_square
    captured = origins[victim] if board.is_capture(move) else None
    origins[move.to_square] = mover
    return mover, captured


def expected_details(last):
    sans = [None, *(san_of(board, move) for board, move in each_move(last)), None]
    origins, phase = list(chess.SQUARE_NAMES), phase_of(last.root())
    for ply, (board, move) in enumerate(each_move(last), 1):
        men, count = follow_men(origins, board, move), board.legal_moves.count()
        mover = ("Ann", 1500, None) if board.turn else ("Bob", None, 1500)
        board.push(move)
        phase = max(phase, phase_of(board))
        balance = sum(POINTS[man.piece_type] * (1 if man.color else -1) for man in board.piece_map().values())
        yield sans[ply - 1], sans[ply + 1], *men, balance, PHASES[phase], count, *mover


@both_layouts
@pytest.mark.parametrize("variant", VARIANTS)
def test_random_games_agree_with_python_chess(imported, variant, compact):
    games = played_boards(variant)
    tags = {"White": "Ann", "Black": "Bob", "WhiteElo": 1500}
    db = imported("".join(pgn_of(variant, last, **tags) for last in games), compact=compact)
    found = rows(db, "FROM move_details ORDER BY game_id, ply")
    moves = rows(db, "FROM moves ORDER BY game_id, ply")
    assert [row[:26] for row in found] == moves
    assert [row[26:36] for row in found] == [row for last in games for row in expected_details(last)]
    # A filter leaves gaps between the rows of a game.
    some = rows(db, "FROM move_details WHERE ply % 7 = 3 AND piece <> 'P' ORDER BY game_id, ply")
    assert some == [row for row in found if row[1] % 7 == 3 and row[6] != "P"]


def test_each_sign_of_the_middlegame_decides_some_game():
    starts = [
        next((board for board, _ in each_move(last) if phase_of(board)), None)
        for variant in VARIANTS
        for last in played_boards(variant)
    ]
    assert {mixedness(board) > 150 for board in starts if board} == {False, True}


def chances(cp):
    return 2 / (1 + math.exp(-0.00368208 * cp)) - 1


def judgment(before, after):
    """A score is centipawns, or an infinity for a mate."""
    if math.isfinite(before) and math.isfinite(after):
        fall = chances(before) - chances(after)
        return "blunder" if fall >= 0.3 else "mistake" if fall >= 0.2 else "inaccuracy" if fall >= 0.1 else None
    if before == math.inf and after == -math.inf:
        return "blunder"
    if math.isfinite(before) and after == -math.inf:
        return "inaccuracy" if before < -999 else "mistake" if before < -700 else "blunder"
    if before == math.inf and math.isfinite(after):
        return "inaccuracy" if after > 999 else "mistake" if after > 700 else "blunder"
    return None


def judged(before, after):
    held = [None if score is None else max(-1000, min(1000, score)) for score in (before, after)]
    wins = [None if score is None else 50 + 50 * chances(score) for score in held]
    if None in held:
        return None, wins[1], None, None
    fall = wins[0] - wins[1]
    accuracy = 100 if fall <= 0 else max(0, min(100, 103.1668 * math.exp(-0.0435442 * fall) - 2.1669))
    return max(0, held[0] - held[1]), wins[1], accuracy, judgment(before, after)


def random_score(rng):
    edge = rng.choice([700, 701, 999, 1000, 1001, 9000, math.inf, math.inf])
    return rng.choice([None, rng.randint(-60, 60), rng.randint(-400, 400), edge, -edge])


def eval_comment(score):
    if score is None:
        return ""
    return f"{{[%eval {'#3' if score == math.inf else '#-2' if score == -math.inf else f'{score / 100:.2f}'}]}}"


@both_layouts
def test_scores_follow_the_formulas_from_the_movers_side(imported, compact):
    rng = random.Random(5)
    games, expected = [], []
    for last in played_boards("standard", 40):
        before, words = 15 if last.root() == chess.Board() else None, []
        for board, move in each_move(last):
            after, side = random_score(rng), 1 if board.turn else -1
            words += [board.san(move), eval_comment(after)]
            expected.append(judged(*(None if score is None else side * score for score in (before, after))))
            before = after
        games.append(f'[Site "https://lichess.org/a"][FEN "{last.root().fen()}"]\n\n{" ".join(words)} *\n\n')
    db = imported("".join(games), compact=compact)
    found = rows(db, "SELECT cp_loss, win_percent, accuracy, judgment FROM move_details ORDER BY game_id, ply")
    assert {row[3] for row in expected} == {None, "inaccuracy", "mistake", "blunder"}
    for ours, theirs in zip(found, expected, strict=True):
        assert ours == pytest.approx(theirs)


def test_a_mate_in_0_is_the_movers(imported):
    db = imported("1. f3 e5 2. g4 {[%eval #-1]} Qh4# {[%eval #0]} 0-1")
    assert rows(db, "SELECT cp_loss, win_percent > 97, judgment FROM move_details WHERE ply = 4") == [(0, True, None)]


def test_a_null_move_has_no_man_and_unknown_pockets_no_count(imported):
    db = imported('1. e4 -- 2. e5 *\n\n[Variant "Bughouse"] 1. e4 N@f6 2. e5 Nd5 *')
    query = "SELECT piece_origin, legal_move_count FROM move_details ORDER BY game_id, ply"
    assert rows(db, query) == [("e2", 20), (None, 20), ("e2", 30), *((square, None) for square in ("e2", None) * 2)]


@both_layouts
def test_a_match_of_bughouse_has_the_same_moves_in_both_views(imported, compact):
    db = imported('[Variant "Bughouse"] 1A. e4 1a. d5 2A. exd5 1B. e4 1b. P@e5 2a. Qxd5 2B. Nf3 *', compact=compact)
    found = rows(db, "FROM move_details ORDER BY game_id, ply")
    assert [row[:26] for row in found] == rows(db, "FROM moves ORDER BY game_id, ply")
    assert sorted(row[25] for row in found) == list(range(1, 8))


@both_layouts
def test_the_longest_game_is_whole_in_any_order_of_rows(imported, compact):
    db = imported("Nf3 Nf6 Ng1 Ng8 " * 5000 + "*\n\n1. e4 *\n", compact=compact)
    assert rows(db, "SELECT count(*), count(next_san), max(move_number) FROM move_details") == [(20001, 19999, 10000)]
    query = "SELECT _san(packed_moves, ply), _material(packed_moves, ply) IS NULL FROM games, unnest(?) AS plies(ply)"
    found = rows(db, f"{query} WHERE game_id = 1", [[20000, 3, 20001, -(2**31), None, 1, 2**31 - 1]])
    assert found == [("Ng8", False), ("Ng1", False), *[(None, True)] * 3, ("Nf3", False), (None, True)]
