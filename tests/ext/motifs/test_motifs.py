"""Motifs in SQL and in a search, against python-chess and Lichess's themes, and where there can be none."""

import random

import chess
import pytest
from helpers.reference import game_text, random_game
from helpers.support import SHARED, needs_shared, rows
from helpers.variant_games import each_move, pgn_of, played_boards

import pgnlake
from benchmarks.motifs import judged_puzzles, score
from pgnlake.ext import native

MATES = [motif for motif in native.MOTIFS if motif.endswith("_mate")]
ALL_MOTIFS = "SELECT motifs FROM move_details ORDER BY game_id, ply"
FORK = '[FEN "r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1"]\n\n'
NAMED_MATES = [
    "6rk/6pp/8/6N1/8/8/8/6K1",
    "6k1/5ppp/8/8/8/8/8/R5K1",
    "8/4N1pk/8/8/8/R7/8/6K1",
    "R7/4kp2/5N2/4P3/8/8/8/3R2K1",
    "7k/R7/5N2/8/8/8/8/6K1",
    "2kr4/3n4/8/8/5B2/8/8/5BK1",
    "7k/7p/8/3B4/8/8/8/2B3K1",
    "8/8/4p3/3pk3/8/6P1/8/K4Q2",
]


def mate_name(board):
    """Name the mate on a board, square by square."""
    us, them = not board.turn, board.turn
    king, mover = board.king(them), board.peek().to_square
    file, rank = chess.square_file(king), chess.square_rank(king)
    role = board.piece_type_at(mover)
    around = [square for square in chess.SQUARES if chess.square_distance(square, king) == 1]
    home = 7 if them == chess.BLACK else 0

    def attackers(square, role):
        return board.attackers(us, square) & board.pieces(role, us)

    if attackers(king, chess.KNIGHT) and all(board.color_at(square) == them for square in around):
        return "smothered_mate"
    in_front = [square for square in around if chess.square_rank(square) != home]
    is_barred = all(board.color_at(square) == them and not board.attackers(us, square) for square in in_front)
    if rank == home and is_barred and home in map(chess.square_rank, board.checkers()):
        return "back_rank_mate"
    if file in (0, 7) and 0 < rank < 7 and role in (chess.ROOK, chess.QUEEN) and chess.square_file(mover) == file:
        inward = -1 if file else 1
        if board.color_at(king + inward) == them and king + 3 * inward in board.pieces(chess.KNIGHT, us):
            return "anastasia_mate"
    guards = attackers(mover, chess.KNIGHT) if role == chess.ROOK and mover in around else []
    if any(knight in around and attackers(knight, chess.PAWN) for knight in guards):
        return "hook_mate"
    steps = {(abs(chess.square_file(knight) - file), abs(chess.square_rank(knight) - rank)) for knight in guards}
    if len(around) == 3 and (2, 2) in steps:
        return "arabian_mate"
    bishops = board.pieces(chess.BISHOP, us)
    if len(bishops) > 1 and all(board.attackers(us, square).issubset(bishops) for square in [king, *around]):
        files = [chess.square_file(bishop) for bishop in bishops]
        return "boden_mate" if min(files) < file < max(files) else "double_bishop_mate"
    if role == chess.QUEEN and len(around) == 8 and mover - king in (-9, -7, 7, 9):
        flights = [(list(board.attackers(us, square)), board.piece_at(square)) for square in around if square != mover]
        if all(not covering or (covering == [mover] and not man) for covering, man in flights):
            return "dovetail_mate"
    return None


def random_mates(rng, count):
    """Yield mates in one: named ones, turned about and with men added and taken away, so that many are near misses."""
    while count:
        board = chess.Board(f"{rng.choice(NAMED_MATES)} w - - 0 1")
        near = [square for square in chess.SQUARES if 0 < chess.square_distance(square, board.king(chess.BLACK)) <= 3]
        for square in rng.sample(near, rng.randrange(5)):
            board.set_piece_at(square, rng.choice([None, *map(chess.Piece.from_symbol, "PNBRQppnbr")]))
        for flip in (chess.flip_horizontal, chess.flip_vertical, chess.flip_diagonal):
            board = board.transform(flip) if rng.random() < 0.3 else board
        board = board.mirror() if rng.random() < 0.5 else board
        for move in list(board.legal_moves) if board.is_valid() else []:
            board.push(move)
            if board.is_checkmate():
                count -= 1
                yield board
                break
            board.pop()


def test_mates_have_the_names_that_python_chess_gives(imported):
    boards = list(random_mates(random.Random(1), 1500))
    db = imported("".join(game_text(board.root(), f"{board.root().san(board.peek())} *") for board in boards))
    names = [mate_name(board) for board in boards]
    assert set(names) == {*MATES, None}
    found = [[motif for motif in motifs if motif in MATES] for (motifs,) in rows(db, ALL_MOTIFS)]
    assert found == [[name] if name else [] for name in names]
    assert [db.count(pattern=f"motif:{mate}") for mate in MATES] == [names.count(mate) for mate in MATES]


def test_double_and_discovered_checks_are_those_of_python_chess(imported):
    boards = [*played_boards("standard", 120), *played_boards("chess960", 30)]
    db = imported("".join(pgn_of("standard", board) for board in boards))
    moves = (step for last in boards for step in each_move(last))
    double_checks = 0
    for (motifs,), (board, move) in zip(rows(db, ALL_MOTIFS), moves, strict=True):
        is_castling = board.is_castling(move)
        board.push(move)
        double_checks += len(board.checkers()) > 1
        assert ("double_check" in motifs) == (len(board.checkers()) > 1)
        if board.is_check() and move.to_square not in board.checkers() and not is_castling:
            assert "discovered_attack" in motifs
    assert double_checks


@pytest.mark.parametrize("compact", [False, True], ids=["default", "compact"])
def test_a_search_finds_the_plies_before_those_that_the_view_lists(imported, compact):
    rng = random.Random(2)
    db = imported("".join(random_game(rng, chess960=n % 4 == 0, plies=120) for n in range(150)), compact=compact)
    listed = rows(db, "SELECT unnest(motifs), game_id, ply - 1 FROM move_details ORDER BY game_id, ply")
    assert {"fork", "pin", "discovered_attack", "sacrifice"} <= {motif for motif, _, _ in listed}
    for motif in native.MOTIFS:
        hits = db.find(pattern=f"motif:{motif}", every=True).to_pylist()
        assert [(motif, hit["game_id"], hit["ply"]) for hit in hits] == [row for row in listed if row[0] == motif]


def test_a_filter_on_ply_does_not_hide_the_moves_that_follow(imported):
    db = imported(f"{FORK}1. Nc7+ Kd7 2. Nxa8 *\n\n{FORK}1. Nc7+ Kd7 2. Nb5 *")
    assert rows(db, "SELECT motifs FROM move_details WHERE ply = 1 ORDER BY game_id") == [(["fork"],), ([],)]


def test_a_null_move_has_no_motif_and_ends_the_look_ahead(imported):
    db = imported('[FEN "4k3/8/2n1n3/8/3PP3/8/8/4K3 w - - 0 1"]\n\n1. d5 -- 2. dxe6 -- 3. -- *')
    assert rows(db, ALL_MOTIFS) == [([],)] * 5


@pytest.mark.parametrize("variant", ["Crazyhouse", "Three-check", "King of the Hill"])
def test_a_variant_has_no_motifs(imported, variant):
    moves = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# *\n\n"
    db = imported(f'{moves}[Variant "{variant}"]\n\n{moves}')
    found = rows(db, ALL_MOTIFS)
    assert "smothered_mate" in found[13][0]
    assert found[14:] == [(None,)] * 14
    assert db.count(pattern="motif:smothered_mate") == 1


def test_damaged_moves_are_an_error_where_they_are_played_and_harmless_ahead(imported):
    rng = random.Random(3)
    db = imported("".join(pgn_of("standard", board) for board in played_boards("standard")))
    errors = 0
    for blob, plies in rows(db, "SELECT packed_moves, ply_count FROM games WHERE ply_count > 40") * 8:
        damaged = blob[:-9] + rng.randbytes(6) + blob[-3:]
        query = "SELECT _motifs(?, ply::INTEGER) FROM range(1, ?) AS plies(ply)"
        assert len(db.sql(query, [damaged, plies - 6])) == plies - 7
        try:
            db.sql(query, [damaged, plies + 1])
        except pgnlake.QueryError as error:
            errors += "is damaged" in str(error)
    assert errors


@needs_shared
def test_the_motifs_agree_with_the_themes_of_lichess_puzzles():
    puzzles = judged_puzzles(SHARED / "corpus/puzzles.csv.zst")
    for motif in native.MOTIFS:
        assert score(puzzles, motif).f1 >= (0.97 if motif in (*MATES, "double_check") else 0.85), motif
