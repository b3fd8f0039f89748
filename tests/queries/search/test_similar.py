"""Similar positions: the distance is the documented one, and a game is found from a position near one of its own."""

import random

import chess
import pytest
from helpers.builds import built, case_fixture
from helpers.scans import games_of
from helpers.support import SHARED, needs_shared, rows

import pgnlake

POINTS = (0, 1, 3, 3, 5, 9, 0)

case = case_fixture(["segments", "no index"], "segments")


@pytest.fixture(scope="module")
def games(case):
    return games_of(case[0], 40)


@pytest.fixture(scope="module")
def db(tmp_path_factory, case, games):
    with built(tmp_path_factory.mktemp("similar"), games[0], case[1]) as db:
        yield db


def distance(board, wanted):
    total = int(board.turn != wanted.turn)
    for color in chess.COLORS:
        total += 3 * len(board.pieces(chess.PAWN, color) ^ wanted.pieces(chess.PAWN, color))
        for role in chess.PIECE_TYPES:
            own, others = board.pieces(role, color), wanted.pieces(role, color)
            for shade in (chess.BB_LIGHT_SQUARES, chess.BB_DARK_SQUARES) if role == chess.BISHOP else [chess.BB_ALL]:
                total += 3 * POINTS[role] * abs(len(own & shade) - len(others & shade))
            for square in own - others if role != chess.PAWN else ():
                total += 1 if others & chess.BB_KING_ATTACKS[square] else 2
    return total


def nearest(games, wanted):
    firsts = [min((distance(board, wanted), ply) for ply, (board, _) in enumerate(each)) for each in games[1]]
    return sorted((gap, game_id, ply) for game_id, (gap, ply) in enumerate(firsts, 1))


def after_two_quiet_moves(board, rng):
    for _ in range(2):
        moves = list(board.legal_moves)
        quiet = [move for move in moves if not (board.is_capture(move) or board.gives_check(move) or move.promotion)]
        board.push(rng.choice(quiet or moves or [chess.Move.null()]))
    return board


def listed(db, **search):
    return [(row["distance"], row["game_id"], row["ply"]) for row in db.find(similar=True, **search).to_pylist()]


@pytest.mark.parametrize(("game", "ply"), [(1, 12), (7, 40)])
def test_games_come_in_order_of_the_documented_distance(db, games, game, ply):
    board = games[1][game][ply][0]
    wanted = nearest(games, board)
    assert wanted[0] == (0, game + 1, ply)
    assert listed(db, fen=board.fen()) == wanted
    assert listed(db, fen=board.fen(), limit=5) == wanted[:5]
    assert listed(db, fen=board.fen(), where="game_id % 2 = 0", limit=9) == [x for x in wanted if x[1] % 2 == 0][:9]
    checked = set(db.find(pattern="check")["game_id"].to_pylist())
    assert listed(db, fen=board.fen(), pattern="check") == [each for each in wanted if each[1] in checked]
    fens = db.find(board.fen(), similar=True)["fen"].to_pylist()
    assert fens == [games[1][game_id - 1][ply][0].fen() for _, game_id, ply in wanted]


def test_the_colors_and_the_wings_may_be_swapped(db, games):
    board = games[1][2][30][0].transform(chess.flip_horizontal).mirror()
    board.castling_rights, board.ep_square = 0, None
    views = [board, board.mirror(), *(each.transform(chess.flip_horizontal) for each in (board, board.mirror()))]
    wanted = {game_id: gap for gap, game_id, _ in sorted(x for view in views for x in nearest(games, view))[::-1]}
    found = listed(db, fen=board.fen(), either_color=True, mirror=True)
    assert {game_id: gap for gap, game_id, _ in found} == wanted
    assert found[0] == (0, 3, 30) != listed(db, fen=board.fen(), either_color=True)[0]


def test_an_order_sorts_the_nearest_games_or_all_within_a_distance(db, games):
    board = games[1][1][12][0]
    wanted = nearest(games, board)
    within = [each for each in wanted if each[0] <= wanted[9][0]]
    search = {"fen": board.fen(), "order_by": "game_id", "limit": 4}
    assert listed(db, fen=board.fen(), max_distance=wanted[9][0]) == within
    assert listed(db, **search) == sorted(wanted[:4], key=lambda each: each[1])
    assert listed(db, max_distance=wanted[9][0], **search) == sorted(within, key=lambda each: each[1])[:4]


def test_a_game_is_found_from_two_quiet_moves_away(db, games):
    rng = random.Random(3)
    for game_id, positions in enumerate(games[1][:30], 1):
        board = after_two_quiet_moves(positions[min(30, len(positions) - 1)][0].copy(), rng)
        if board.is_valid() and len(positions) > 30:
            assert game_id in db.find(board.fen(), similar=True, limit=3)["game_id"].to_pylist()


def test_explore_lists_the_legal_moves_that_similar_games_go_on_with(imported):
    db = imported("1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0\n\n1. e4 d6 2. Nf3 Nf6 3. e5 0-1\n\n")
    moves = db.explore(moves="1. e4 e5 2. Nf3 Nf6", similar=True).to_pylist()
    assert [(row["san"], row["white_wins"]) for row in moves] == [("Bb5", 1)]


def test_only_games_of_the_positions_variant_are_similar(imported):
    db = imported("".join(f'[Variant "{name}"]\n\n1. e4 d5 2. exd5 *\n\n' for name in ("Standard", "Atomic")))
    assert listed(db, moves="1. e4 d5") == [(0, 1, 2)]
    assert listed(db, moves="1. e4 d5 2. exd5", variant="atomic") == [(0, 2, 3)]


@needs_shared
def test_a_real_game_is_among_the_first_ten_from_two_quiet_moves_away(tmp_path):
    pgnlake.import_pgn(tmp_path / "db", SHARED / "corpus/otb.pgn.zst", compact=True, no_index=True)
    rng, found = random.Random(18), 0
    with pgnlake.open(tmp_path / "db") as db:
        for (game_id,) in rng.sample(rows(db, "SELECT game_id FROM games WHERE ply_count >= 60 ORDER BY 1"), 60):
            query = f"SELECT fen FROM positions WHERE game_id = {game_id} AND ply = {rng.randint(20, 60)}"
            board = after_two_quiet_moves(chess.Board(rows(db, query)[0][0]), rng)
            found += game_id in db.find(board.fen(), similar=True, limit=10)["game_id"].to_pylist()
    assert found >= 54
