"""The functions that take a position apart or play a move on it agree with python-chess."""

import random

import chess
import pyarrow as pa
import pytest
from helpers.support import ROOT, rows
from helpers.variant_games import VARIANTS, each_move, played_boards, san_of

import pgnlake

START = chess.STARTING_FEN


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("functions") / "db"
    pgnlake.import_pgn(folder, ROOT / "examples/classics.pgn")
    with pgnlake.open(folder) as db:
        yield db


def evaluated(db, expressions, cases):
    db.connection.register("cases", pa.Table.from_pylist([case | {"row": row} for row, case in enumerate(cases)]))
    return rows(db, f"SELECT {expressions} FROM cases ORDER BY row")


def moves_of(variant):
    return [pair for last in played_boards(variant) for pair in each_move(last)]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_move_is_played_and_translated(db, variant):
    cases, expected = [], []
    for board, move in moves_of(variant):
        cases.append({"fen": board.fen(), "san": board.san(move), "uci": move.uci(), "variant": variant})
        san = san_of(board, move)
        board.push(move)
        expected.append((board.fen(), board.fen(), san, move.uci()))
    calls = "play(fen, san, variant), play(fen, uci, variant), to_san(fen, uci, variant), to_uci(fen, san, variant)"
    assert evaluated(db, calls, cases) == expected


def attackers(board, square):
    """The plain board's, since a variant's own leaves out a king that may not capture."""
    plain = chess.BaseBoard(board.board_fen().replace("~", ""))
    return sorted(map(chess.square_name, plain.attackers(chess.WHITE, square) | plain.attackers(chess.BLACK, square)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_position_is_taken_apart(db, variant):
    rng = random.Random(1)
    cases, expected = [], []
    for board, _ in moves_of(variant):
        square, letters = rng.randrange(64), "".join(rng.choices("PNBRQKpnbrqk", k=rng.randint(1, 4)))
        cases.append({"fen": board.fen(), "square": chess.square_name(square), "letters": letters})
        men, pawns = board.piece_map(), chess.BaseBoard(None)
        pawns.set_piece_map({square: man for square, man in men.items() if man.piece_type == chess.PAWN})
        bits = sum(1 << square for square, man in men.items() if man.symbol() in letters)
        expected.append((attackers(board, square), pawns.board_fen(), bits, board.mirror().fen()))
    calls = "attackers(fen, square), pawn_structure(fen), bitboard(fen, letters), mirror(fen, $variant)"
    assert evaluated(db, calls.replace("$variant", f"'{variant}'"), cases) == expected


def test_a_pawn_structure_is_a_pattern_that_finds_its_game(db):
    [(structure,)] = rows(db, "SELECT pawn_structure(fen) FROM positions WHERE game_id = 3 AND ply = 20")
    assert 3 in db.find(pattern=structure)["game_id"].to_pylist()


@pytest.mark.parametrize("move", ["Nf3", "g1f3", " Nf3!? ", "Ng1-f3", "Nf3+", "♘f3"])
def test_a_move_may_be_written_loosely(db, move):
    assert rows(db, "SELECT to_uci(?, ?)", [START, move]) == [("g1f3",)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("play($fen, 'Nf6')", "bad move 'Nf6': White has no knight that can go to f6"),
        ("to_san($fen, 'e2e5')", "bad move 'e2e5'"),
        ("to_uci($fen, '')", "a move is written as in Nf3 or g1f3"),
        ("to_uci($fen, 'e4 e5')", "a move is written as in Nf3 or g1f3"),
        ("play(play(play(play(play($fen, 'Nf3'), 'a6'), 'd3'), 'a5'), 'Nd2')", "it could be Nbd2 or Nfd2"),
        ("play($fen[2:], 'e4')", "bad FEN"),
        ("attackers($fen, 'e9')", "bad square 'e9'"),
        ("bitboard($fen, 'P1')", "bad pieces 'P1'"),
        ("bitboard($fen, '')", "bad pieces ''"),
        ("mirror($fen, 'shogi')", "rules are not known"),
    ],
)
def test_a_bad_argument_is_named_and_can_be_tried(db, call, message):
    with pytest.raises(pgnlake.QueryError, match=message):
        db.sql(f"SELECT {call}", {"fen": START})
    assert rows(db, f"SELECT try({call})", {"fen": START}) == [(None,)]


def test_a_null_argument_gives_null(db):
    cases = [{"fen": START, "text": None}, {"fen": None, "text": "e4"}]
    calls = "play(fen, text), to_san(fen, text), to_uci(fen, text), attackers(fen, text), bitboard(fen, text)"
    assert evaluated(db, calls, cases) == [(None,) * 5] * 2
