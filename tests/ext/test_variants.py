"""The variants: random games against python-chess, and matches of bughouse against a small model."""

import io
import random
from collections import Counter

import chess
import chess.variant
import pytest
from helpers.reference import random_move
from helpers.round_trip import assert_same_games, exported
from helpers.support import SHARED, needs_shared, rows
from helpers.variant_games import VARIANT_BOARDS, san_of

import pgnlake

LAYOUTS = pytest.mark.parametrize("compact", [False, True], ids=["default", "compact"])


def random_variant_game(rng, variant):
    """Its PGN, with a variation now and then; a row for each move; the variations' FENs; and the last position."""
    board, words, moves, side_fens = VARIANT_BOARDS[variant](), [], [], []
    while len(moves) < 200 and not board.is_variant_end() and (move := random_move(rng, board)):
        words.append(board.san(move))
        row = (board.fen(), san_of(board, move), move.uci())
        if rng.random() < 0.05:
            side = board.copy(stack=False)
            other = random_move(rng, side)
            words.append(f"({side.san(other)})")
            side.push(other)
            side_fens.append((side.fen(),))
        board.push(move)
        moves.append((*row, board.fen(), board.is_check()))
    return f'[Variant "{variant}"]\n\n{" ".join(words)} *\n\n', moves, side_fens, board


def ends_by_rule(board):
    return board.is_variant_end() or board.is_variant_win()


@pytest.fixture(scope="module", params=VARIANT_BOARDS)
def played(request):
    rng = random.Random(request.param)
    return request.param, [random_variant_game(rng, request.param) for _ in range(25)]


@LAYOUTS
def test_random_games_agree_with_python_chess(imported, played, compact):
    variant, games = played
    db = imported("".join(pgn for pgn, *_ in games), compact=compact)
    assert rows(db, "FROM problems") == []
    found = rows(db, "SELECT fen_before, san, uci, fen, is_check FROM moves ORDER BY game_id, ply")
    assert found == [row for _, moves, _, _ in games for row in moves]
    found = rows(db, "SELECT fen FROM variations ORDER BY game_id, variation")
    assert found == [row for _, _, side_fens, _ in games for row in side_fens]
    expected = [(variant, board.epd(), ends_by_rule(board)) for *_, board in games]
    query = "SELECT variant, epd(final_fen, variant), ending IS NOT DISTINCT FROM 'variant' FROM games ORDER BY game_id"
    assert rows(db, query) == expected


@pytest.mark.parametrize("notation", ["san", "long", "coordinates", "descriptive", "de"])
def test_random_games_read_back_from_their_export(imported, played, notation):
    db = imported("".join(pgn for pgn, *_ in played[1][:8]), compact=True)
    assert_same_games(db, imported(exported(db, notation=notation), notation=notation, compact=True))


def random_match(rng):
    """BPGN, and for each move its board, its SAN and the position that it was played in."""
    boards = [chess.variant.CrazyhouseBoard(), chess.variant.CrazyhouseBoard()]
    words, moves = [], []
    while len(moves) < 120 and all(any(board.legal_moves) for board in boards):
        index = rng.randrange(2)
        board, move = boards[index], random_move(rng, boards[index])
        letter = "AB"[index] if board.turn else "ab"[index]
        words.append(f"{board.fullmove_number}{letter}. {san_of(board, move)}{{{180 - len(moves)}.5}}")
        moves.append(("AB"[index], move.uci(), board.fen(), 180 - len(moves) + 0.5))
        mover, before = board.turn, board.pockets[board.turn].copy()
        board.push(move)
        for role in chess.PIECE_TYPES[:-1]:
            if board.pockets[mover].count(role) > before.count(role):
                board.pockets[mover].remove(role)
                boards[1 - index].pockets[not mover].add(role)
    tags = '[WhiteA "wa"][BlackA "ba"][WhiteB "wb"][BlackB "bb"][WhiteBElo "1500"][Result "1-0"]'
    return f"{tags}\n\n{' '.join(words)} 1-0\n\n", moves


@LAYOUTS
def test_random_matches_pass_captures_to_the_partner(imported, compact):
    rng = random.Random(8)
    matches = [random_match(rng) for _ in range(20)]
    db = imported("".join(pgn for pgn, _ in matches), compact=compact)
    assert rows(db, "FROM problems") == []
    query = "SELECT board, uci, fen_before, clock FROM games JOIN moves USING (game_id) ORDER BY match_id, match_ply"
    expected = [move for _, moves in matches for move in moves]
    assert rows(db, query) == expected
    assert Counter("@" in uci for _, uci, _, _ in expected)[True] > 100
    assert rows(db, "SELECT match_id, board, white, black, white_elo, result FROM games WHERE game_id < 3") == [
        (1, "A", "wa", "ba", None, "1-0"),
        (1, "B", "wb", "bb", 1500, "0-1"),
    ]
    assert_same_games(db, imported(exported(db), compact=compact))


@pytest.mark.parametrize(
    ("moves", "boards"),
    [
        ('1A. e4 1a. e5 1B. d4 [Diagram "1"] 2A. Nf3 1b. d5', [(3, True), (2, True)]),
        ("1A. e4 1B. d4 Resigns 1a. e5 1b. d5", [(2, True), (2, True)]),
        ("1A. e4 1B. d4 1a. e5Nf3 1b. d5", [(1, False), (1, False)]),
    ],
)
def test_both_boards_of_a_match_read_an_odd_word_alike(imported, moves, boards):
    db = imported(f'[Event "?"]\n\n{moves} *\n\n')
    assert rows(db, "SELECT ply_count, complete FROM games ORDER BY game_id") == boards
    assert db.export(io.BytesIO()) == 2


def test_a_drop_needs_the_piece_to_have_arrived(imported):
    early, late = "1B. e4 1b. P@e5 1A. e4 1a. d5 2A. exd5", "1A. e4 1a. d5 1B. e4 2A. exd5 1b. P@e5"
    db = imported(f'[Event "?"]\n\n{early} *\n\n[Event "?"]\n\n{late} *\n')
    assert rows(db, "SELECT game_id, unread[:8] FROM problems WHERE code = 'illegal'") == [(2, "1b. P@e5")]
    assert rows(db, "SELECT complete FROM games ORDER BY game_id") == [(False,), (False,), (True,), (True,)]


def test_a_knight_apart_from_its_square_is_one_move_to_both_boards(imported):
    db = imported("1A. e4 1B. d4 1a. N c6 1b. d5 2A. N f3 *")
    assert rows(db, "SELECT game_id, san FROM moves ORDER BY match_ply") == [
        (1, "e4"),
        (2, "d4"),
        (1, "Nc6"),
        (2, "d5"),
        (1, "Nf3"),
    ]
    assert rows(db, "SELECT game_id, code FROM problems") == [(1, "repaired")] * 2


def test_a_drop_has_no_origin_and_a_win_by_rule_is_no_mate(imported):
    db = imported(
        '[Variant "Crazyhouse"]\n\n1. e4 d5 2. exd5 Qxd5 3. @e4 *\n\n'
        '[Variant "King of the Hill"]\n[FEN "7k/8/8/8/8/4K3/8/8 w - - 0 1"]\n\n1. Ke4 1-0\n'
    )
    query = "SELECT san, piece, from_square, to_square, promotion, is_check, is_mate FROM moves"
    assert rows(db, f"{query} WHERE ply = 5 OR game_id = 2 ORDER BY game_id") == [
        ("P@e4", "P", None, "e4", None, False, False),
        ("Ke4#", "K", "e3", "e4", None, False, False),
    ]


def test_limits_and_filters_take_a_match_whole(imported):
    rng = random.Random(9)
    pgn = "".join(random_match(rng)[0] for _ in range(3))
    assert imported(pgn, limit=3).info().games == 4
    assert imported(pgn).export(io.BytesIO(), where="game_id = 4") == 2


@pytest.mark.parametrize("no_index", [False, True])
def test_a_search_keeps_to_its_variant_and_matches_pockets(imported, no_index):
    moves = "1. e4 d5 2. exd5 Qxd5"
    tags = ("Standard", "Chess960", "Crazyhouse", "Three-check", "Sittuyin")
    db = imported("".join(f'[Variant "{tag}"]\n\n{moves} *\n\n' for tag in tags), no_index=no_index)
    fen = "rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR{} w KQkq - 0 3".format

    def found(position=None, **selection):
        return db.find(position, **selection)["game_id"].to_pylist()

    assert found(fen("")) == found(moves=moves) == [1, 2]
    assert found(fen(""), variant="chess960") == [2]
    assert found(fen("[Pp]")) == found(fen(""), variant="crazyhouse") == found(moves=moves, variant="zh") == [3]
    assert found(fen("[P]")) == found(fen(""), variant="atomic") == []
    assert found(fen(""), variant="3check") == [4]
    assert found(variant="Sittuyin") == [5]
    assert db.explore(moves="1. e4", variant="crazyhouse").select(["san", "games"]).to_pylist() == [
        {"san": "d5", "games": 1}
    ]
    assert rows(db, "SELECT game_id FROM games_at(?, 'crazyhouse')", [fen("")]) == [(3,)]
    with pytest.raises(pgnlake.UsageError, match="sittuyin"):
        found(fen(""), variant="sittuyin")
    for mistake in (lambda: db.count(variant="crazyhous"), lambda: db.book(io.BytesIO(), variant="crazyhouse")):
        with pytest.raises(pgnlake.UsageError):
            mistake()


@needs_shared
@LAYOUTS
def test_real_matches_read_back_from_their_export(imported, compact):
    db = imported((SHARED / "corpus" / "bughouse.bpgn").read_bytes(), compact=compact)
    assert rows(db, "SELECT count(DISTINCT match_id), bool_and(complete) FROM games") == [(16, True)]
    assert_same_games(db, imported(exported(db), compact=compact))


@pytest.mark.parametrize(
    ("fen", "moves", "variant"),
    [
        ("3rk2r/8/8/8/8/8/8/3RK2R w KQkq - 0 1", "1. O-O Rd7", "standard"),
        ("r4k1r/8/8/8/8/8/8/R4K1R w KQkq - 0 1", "1. Ra2", "standard"),
        ("r5k1/8/8/8/8/8/8/R5K1 w Qq - 0 1", "1. Ra2", "standard"),
        ("r5k1/8/8/8/8/8/8/R5K1 w Qq - 0 1", "1. O-O-O", "chess960"),
        ("rk2r3/8/8/8/8/8/8/RK2R3 w KQkq - 0 1", "1. Ra2", "chess960"),
        ("nrbqkbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBQKBRN w KQkq - 0 1", "1. e4", "chess960"),
    ],
)
def test_odd_castling_rights_are_stale_unless_the_position_or_the_moves_show_chess960(imported, fen, moves, variant):
    db = imported(f'[FEN "{fen}"]\n\n{moves} *\n\n', where=f"variant = '{variant}'")
    assert rows(db, "SELECT variant, movetext(packed_moves), complete FROM games") == [(variant, moves, True)]


def test_only_giveaway_may_castle_and_one_search_finds_both_kinds(imported):
    moves = "1. e3 Nc6 2. Be2 Nb8 3. Nh3 Nc6 4. O-O Nb8"
    db = imported("".join(f'[Variant "{name}"]\n\n{moves} *\n\n' for name in ("Giveaway", "Antichess")))
    assert rows(db, "SELECT variant, ply_count FROM games") == [("antichess", 8), ("antichess", 6)]
    assert rows(db, "SELECT uci FROM moves WHERE ply = 7") == [("e1g1",)]
    assert len(db.find(moves="1. e3 Nc6", variant="antichess")) == 2
