"""Each motif, and what only looks like it, for both colours and on both wings."""

import chess
import pytest
from helpers.reference import game_text
from helpers.support import rows, write_pgn

import pgnlake
from pgnlake.ext import native

SHUFFLE = "Kh1 Kh8 Kg1 Kg8 " * 3

# A name, White's position, and the moves. The one that is judged has a ! after it, or else is the first.
HAVING = {
    "fork": [
        ("a knight wins a rook", "r3k3/8/8/3N4/8/8/8/4K3", "Nc7+ Kd7 Nxa8"),
        ("a pawn wins a piece", "4k3/8/2n1n3/8/3PP3/8/8/4K3", "d5 Ne5 dxe6"),
        ("a queen wins a loose piece", "4k3/8/8/8/7n/8/8/3QK3", "Qa4+ Kf7 Qxh4"),
        ("by promotion", "8/2q1P1k1/8/8/8/8/8/4K3", "e8=N+ Kf7 Nxc7"),
        ("the opponent resigns", "r3k3/8/8/3N4/8/8/8/4K3", "Nc7+"),
    ],
    "pin": [
        ("a queen cannot flee", "4k3/8/2q5/8/P7/8/8/4KB2", "Bb5 Kd8 Bxc6"),
        ("a pawn attacks a pinned piece", "4k3/3p4/4n3/8/5P2/8/8/4RK2", "f5 Kd8 fxe6"),
        ("a pawn cannot take", "6k1/5p2/6p1/8/8/1B6/2Q5/6K1", "Qxg6+ Kf8"),
        ("it is made in the corner", "R7/8/8/7K/8/8/8/3n2k1", "Ra1"),
    ],
    "skewer": [
        ("of a king", "8/1q3k2/8/8/8/8/8/4K2R", "Rh7+ Ke6 Rxb7"),
        ("of a queen", "5r1k/4q3/8/8/1P6/8/5B2/6K1", "Bc5 Qf7 Bxf8 Qxf8"),
    ],
    "discovered_attack": [
        ("a check", "4k3/8/8/8/4N3/8/8/4RK2", "Nc3+ Kd7"),
        ("it wins a queen", "3q2k1/7p/8/8/8/3B4/8/3R2K1", "Bxh7+ Kxh7 Rxd8"),
        ("a check by en passant", "8/3p4/8/R3P2k/8/8/8/4K3", "Ke2 d5 exd6+!"),
    ],
    "double_check": [
        ("by knight and rook", "4k3/8/8/8/4N3/8/8/4RK2", "Nf6+ Kf7"),
        ("by promotion", "8/R3P1k1/8/8/8/8/8/4K3", "e8=N+"),
    ],
    "sacrifice": [
        ("for mate", "r6k/6pp/7N/3Q4/8/8/8/6K1", "Qg8+ Rxg8 Nf7#"),
        ("for a fork", "6k1/5p2/6q1/8/8/3N4/8/K4R2", "Rxf7 Kxf7 Ne5+ Kf6 Nxg6"),
        ("of the exchange", "r5k1/1p3ppp/2n5/8/8/8/5PPP/2R2BK1", f"Rxc6 bxc6 {SHUFFLE}"),
        ("after a recapture", "r5k1/1p3ppp/2n5/8/6b1/5N2/5PPP/2R2BK1", f"h3 Bxf3 gxf3 h6 Rxc6! bxc6 {SHUFFLE}"),
        ("a rook is left for mate", "6k1/5p1p/5PpP/8/8/1q6/1R1Q4/7K", "Qd6 Qxb2 Qd8#"),
    ],
    "smothered_mate": [("in the corner", "6rk/6pp/8/6N1/8/8/8/6K1", "Nf7#")],
    "back_rank_mate": [("by a rook", "6k1/5ppp/8/8/8/8/8/R5K1", "Ra8#")],
    "anastasia_mate": [("by a rook", "8/4N1pk/8/8/8/R7/8/6K1", "Rh3#")],
    "hook_mate": [("in the middle", "R7/4kp2/5N2/4P3/8/8/8/3R2K1", "Re8#")],
    "arabian_mate": [("from the side", "7k/R7/5N2/8/8/8/8/6K1", "Rh7#")],
    "boden_mate": [("after castling long", "2kr4/3n4/8/8/5B2/8/8/5BK1", "Ba6#")],
    "double_bishop_mate": [("in the corner", "7k/7p/8/3B4/8/8/8/2B3K1", "Bb2#")],
    "dovetail_mate": [("in the middle", "8/8/4p3/3pk3/8/6P1/8/K4Q2", "Qf4#")],
}
LACKING = {
    "fork": [
        ("the forker is taken", "r3k3/8/1b6/3N4/8/8/8/4K3", "Nc7+ Bxc7"),
        ("the piece is defended", "4k3/8/8/6p1/7n/8/8/3QK3", "Qa4+ Kf7 Qxh4"),
        ("both get away", "4k3/8/2r1b3/8/2PP4/8/8/6K1", "d5 Rxc4 Kf2 Bxd5 Ke3"),
        ("by a king", "4k3/8/8/2n1b3/8/3K4/8/8", "Kc4 Kd7 Kd5! Bg7 Kxc5"),
    ],
    "pin": [
        ("nothing is at stake", "4k3/1p6/2n5/8/8/8/8/4KB2", "Bb5 Kd8"),
        ("a move that makes no use of it", "4k3/8/2q5/1B6/P7/8/7P/4K3", "h3 Kd8 Bxc6"),
        ("to a queen", "3qk3/8/5r2/8/7P/8/8/2B1K3", "Bg5 Kd7"),
        ("the pinner is lost", "4k3/8/2q5/8/8/8/8/4KB2", "Bb5 Qxb5"),
    ],
    "skewer": [
        ("the king guards what is behind", "8/4rk2/8/8/8/8/8/3K3R", "Rh7+ Kf6 Rxe7 Kxe7"),
        ("the dearer piece is behind", "7k/1q3n2/8/8/8/8/8/4K1R1", "Rg7 Nd6 Rxb7"),
    ],
    "discovered_attack": [
        ("it only trades", "3r1rk1/8/8/8/8/3B4/8/3R2K1", "Bc2 Kg7 Rxd8 Rxd8"),
        ("a double check", "4k3/8/8/8/4N3/8/8/4RK2", "Nf6+ Kf7"),
    ],
    "double_check": [("one man checks", "4k3/8/8/8/4N3/8/8/4RK2", "Nc3+ Kd7")],
    "sacrifice": [
        ("an exchange", "r5k1/1p3ppp/2n5/1B6/8/8/5PPP/2R3K1", f"Bxc6 bxc6 {SHUFFLE}"),
        ("a blunder", "r5k1/1p3ppp/2n5/8/8/8/5PPP/2R2BK1", "Rxc6 bxc6 h3 h6"),
        ("the piece was attacked", "r5k1/1p3ppp/2n5/8/8/b7/5PPP/2R2BK1", f"Rxc6 bxc6 {SHUFFLE}"),
        ("the second half of an exchange", "3q1rk1/5pp1/8/8/8/8/5PPP/3Q1RK1", "Qxd8 g6 h3! Rxd8 Re1"),
        ("the recapture is to come", "3q2k1/5pp1/8/8/8/3B4/4QPPP/R5K1", "Qd1 Qd7 Bc2! Qxd1+ Rxd1"),
    ],
    "smothered_mate": [("a square is empty", "6rk/6p1/8/4N3/8/3B4/8/6K1", "Nf7#")],
    "back_rank_mate": [
        ("the king is held by a king", "6k1/8/6K1/8/8/8/8/R7", "Ra8#"),
        ("it is only check", "6k1/5ppp/3b4/8/8/8/8/R5K1", "Ra8+"),
    ],
    "anastasia_mate": [("with no knight", "6R1/5Ppk/8/5K2/8/R7/8/8", "Rh3#")],
    "hook_mate": [("no pawn guards the knight", "R7/4kp2/5N2/8/8/8/8/3R1RK1", "Re8#")],
    "arabian_mate": [("by a queen", "7k/Q7/5N2/8/8/8/8/6K1", "Qh7#")],
    "boden_mate": [("a queen helps", "2kr4/3n4/8/8/5Q2/8/8/2B2BK1", "Ba6#")],
    "double_bishop_mate": [("it is Boden's", "2kr4/3n4/8/8/5B2/8/8/5BK1", "Ba6#")],
    "dovetail_mate": [("on the edge", "7k/8/5K2/8/8/8/8/6Q1", "Qg7#")],
}
EXAMPLES = [
    (motif, name, fen, moves, table is HAVING)
    for table in (HAVING, LACKING)
    for motif, examples in table.items()
    for name, fen, moves in examples
]


def reflections(fen, moves):
    """Yield the PGN of an example as it is, with the colours swapped, with the wings swapped, and with both."""
    board = chess.Board(f"{fen} w - - 0 1")
    for san in moves.split():
        board.push_san(san.rstrip("!"))
    for change in (0, 56, 7, 63):
        start = board.root().mirror() if change & 56 else board.root()
        start = start.transform(chess.flip_horizontal) if change & 7 else start
        line = [chess.Move(m.from_square ^ change, m.to_square ^ change, m.promotion) for m in board.move_stack]
        yield game_text(start, f"{start.variation_san(line)} *")


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """For each example, the motifs of each ply of each reflection."""
    folder = tmp_path_factory.mktemp("motifs")
    pgn = "".join(game for _, _, fen, moves, _ in EXAMPLES for game in reflections(fen, moves))
    pgnlake.import_pgn(folder / "db", write_pgn(folder / "examples.pgn", pgn), strict=True)
    with pgnlake.open(folder / "db") as db:
        games = rows(db, "SELECT list(motifs ORDER BY ply) FROM move_details GROUP BY game_id ORDER BY game_id")
    return {example: [plies for (plies,) in games[4 * n : 4 * n + 4]] for n, example in enumerate(EXAMPLES)}


def test_every_motif_has_examples():
    assert tuple(HAVING) == tuple(LACKING) == native.MOTIFS


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: f"{example[0]}: {example[1]}")
def test_example(found, example):
    motif, _, _, moves, has_motif = example
    judged = next((ply for ply, san in enumerate(moves.split()) if san.endswith("!")), 0)
    assert [motif in plies[judged] for plies in found[example]] == [has_motif] * 4


def test_the_examples_end_in_mate_where_they_say_so():
    for _, name, fen, moves, _ in EXAMPLES:
        board = chess.Board(f"{fen} w - - 0 1")
        for san in moves.split():
            board.push_san(san.rstrip("!"))
        assert board.is_checkmate() == moves.endswith("#"), name
