"""Searches by material and by pattern give what python-chess finds by looking at every position."""

import chess
import pytest
from helpers.builds import built, case_fixture
from helpers.reference import material
from helpers.scans import expected, found, games_of, is_move, men, squares
from helpers.support import rows

import pgnlake

PATTERNS = {
    "P:d !P:c,e": lambda b, m: men(b, "P", chess.BB_FILE_D) and not men(b, "P", chess.BB_FILE_C | chess.BB_FILE_E),
    "Nn:center": lambda b, m: men(b, "Nn", chess.BB_CENTER),
    "Bq:a1-h8 b": lambda b, m: men(b, "Bq", squares("a1 b2 c3 d4 e5 f6 g7 h8")) and b.turn == chess.BLACK,
    "B:h1-f3": lambda b, m: men(b, "B", squares("h1 g2 f3")),
    "R:7-8>=1 !q:any": lambda b, m: men(b, "R", chess.BB_RANK_7 | chess.BB_RANK_8) and not men(b, "q"),
    "p:a-c=2 K:queenside": lambda b, m: men(b, "p", 0x0707070707070707) == 2 and men(b, "K", 0x0F0F0F0F0F0F0F0F),
    "A:black_side>2 a:dark&white_side<1": lambda b, m: (
        men(b, "PNBRQK", chess.BB_ALL << 32) > 2 and not men(b, "pnbrqk", chess.BB_DARK_SQUARES & 0xFFFFFFFF)
    ),
    "k:b6-g7": lambda b, m: men(b, "k", 0x007E7E0000000000),
    "8/8/8/8/8/8/5P_P/6K1 w": lambda b, m: (
        men(b, "P", squares("f2 h2")) == 2 and not b.piece_at(chess.G2) and b.king(True) == chess.G1 and b.turn
    ),
    "*k?/8/8/8/8/8/8/R*": lambda b, m: b.king(chess.BLACK) == chess.G8 and men(b, "R", chess.BB_A1),
    "move:O-O-O": lambda b, m: is_move(b, m, "O-O-O".__eq__),
    "move:Bxf6": lambda b, m: is_move(b, m, lambda san: san[0] == "B" and san.endswith("xf6")),
    "move:d5 turn:white": lambda b, m: is_move(b, m, "d5".__eq__) and b.turn,
    "move:e8g8": lambda b, m: m and m.uci()[:2] == "e8" and (m.uci() == "e8g8" or b.is_kingside_castling(m)),
    "move:g1f3": lambda b, m: m and m.uci() == "g1f3",
}
MATERIALS = {
    "KRPvKR": lambda b: material(b) == "KRPvKR",
    "KRP*vKRP*": lambda b: material(b).replace("P", "") == "KRvKR",
    "kq?p+ v kp*": lambda b: men(b, "Q") <= 1 and men(b, "P") and not men(b, "RBNqrbn"),
    "KQQA*vKA*": lambda b: men(b, "Q") >= 2,
    "KQRRBBNNP*vKQRRBBNP*": lambda b: material(b).replace("P", "") == "KQRRBBNNvKQRRBBN",
}


case = case_fixture(["default", "segments", "no index"], "segments")


@pytest.fixture(scope="module")
def games(case):
    return games_of(case[0])


@pytest.fixture(scope="module")
def db(tmp_path_factory, case, games):
    with built(tmp_path_factory.mktemp("scans"), games[0], case[1]) as db:
        yield db


def mirrored(test):
    return lambda board, move: test(board.mirror(), None)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_is_found_where_it_first_holds(db, games, pattern):
    wanted = expected(games, [PATTERNS[pattern]])
    assert 0 < len(wanted) < len(games[1])
    assert found(db, pattern=pattern) == wanted
    query = "SELECT game_id, pattern_ply(packed_moves, ?) AS ply FROM games WHERE ply >= 0 ORDER BY game_id"
    assert rows(db, query, [pattern]) == wanted


@pytest.mark.parametrize("text", MATERIALS)
@pytest.mark.parametrize(("either_color", "plies"), [(False, 1), (True, 6)])
def test_material_is_found_where_it_first_holds(db, games, text, either_color, plies):
    def test(board, move):
        return MATERIALS[text](board)

    wanted = expected(games, [test], *[[mirrored(test)]] * either_color, plies=plies)
    assert 0 < len(wanted) < len(games[1])
    assert found(db, material=text, either_color=either_color, for_=plies) == wanted


def test_patterns_must_come_in_order_and_last(db, games):
    names = ["Nn:center", "P:d !P:c,e"]
    tests = [PATTERNS[name] for name in names]
    assert found(db, pattern=names) == expected(games, tests) != expected(games, tests[::-1])
    assert found(db, pattern=names, either_color=True, for_=3) == expected(
        games, tests, [*map(mirrored, tests)], plies=3
    )


def test_material_holds_along_with_a_pattern(db, games):
    wanted = expected(games, [lambda b, m: men(b, "Nn", chess.BB_CENTER) and men(b, "Q") and not men(b, "q")])
    assert found(db, material="KQA*vKR*B*N*P*", pattern="Nn:center") == wanted != []


@pytest.mark.parametrize("search", [{"material": "KA*vKR*B*N*P*"}, {"pattern": "Nn:center"}])
def test_a_scan_combines_with_a_condition_a_position_and_a_limit(db, search):
    whole = found(db, **search)
    from_start = set(db.find(moves="")["game_id"].to_pylist())
    narrowed = [(game_id, ply) for game_id, ply in whole if game_id % 2 and game_id in from_start]
    assert found(db, where="game_id % 2 = 1", moves="", **search) == narrowed != []
    assert found(db, limit=7, **search) == whole[:7]


def test_a_scan_keeps_to_its_variant(imported):
    db = imported("".join(f'[Variant "{name}"]\n\n1. e4 d5 2. exd5 *\n\n' for name in ("Standard", "Atomic", "zh")))
    assert found(db, pattern="P:d5") == [(1, 3)]
    assert found(db, pattern="P:d5", variant="crazyhouse") == [(3, 3)]
    assert found(db, material="KQRRBBNNPPPPPPPvKA*", variant="atomic") == [(2, 3)]
    assert rows(db, "SELECT pattern_ply(packed_moves, 'P:d5') FROM games ORDER BY game_id") == [(3,), (None,), (3,)]


@pytest.mark.parametrize(
    ("keyword", "text", "column"),
    [
        ("pattern", "", 1),
        ("pattern", "P:d X:e", 5),
        ("pattern", "P:d !P:c,x", 10),
        ("pattern", "P:", 3),
        ("pattern", "Pd4", 2),
        ("pattern", "P:light&middle", 9),
        ("pattern", "P:d>=", 6),
        ("pattern", "P:d<0", 5),
        ("pattern", "!P:d=2", 5),
        ("pattern", "w move:Nf9", 8),
        ("pattern", "8/8/7/8/8/8/8/8", 5),
        ("pattern", "move:Qh5!", 6),
        ("pattern", "8/8/8", 6),
        ("material", "KRXvK", 3),
        ("material", "KRP", 4),
    ],
)
def test_a_syntax_error_points_at_its_place(imported, keyword, text, column):
    with pytest.raises(pgnlake.QueryError, match=f"column {column}:") as raised:
        imported("1. e4 *").find(**{keyword: text})
    assert str(raised.value).endswith(f"\n  {text}\n  {'^':>{column}}")


def test_the_functions_of_a_fen_agree_with_python_chess(db, games):
    query = (
        "SELECT game_id, ply, material(fen), piece_at(fen, 'e4'), legal_moves(fen) FROM positions WHERE ply % 40 = 9"
    )
    for game_id, ply, *values in rows(db, query):
        board = chess.Board(games[1][game_id - 1][ply][0].fen(), chess960=True)
        board.chess960 = board.has_chess960_castling_rights()
        piece = board.piece_at(chess.E4)
        assert values == [material(board), piece and piece.symbol(), sorted(move.uci() for move in board.legal_moves)]


def test_null_gives_null_and_a_mate_no_moves(db):
    query = (
        "SELECT material(NULL), piece_at(NULL, 'e4'), piece_at(?, NULL), legal_moves(NULL), pattern_ply(NULL, 'P:d')"
    )
    assert rows(db, query, [chess.STARTING_FEN]) == [(None,) * 5]
    assert rows(db, "SELECT legal_moves(fen_after('f3 e5 g4 Qh4'))") == [([],)]
