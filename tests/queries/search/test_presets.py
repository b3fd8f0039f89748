"""Each preset finds its structure for both colours, and not what only resembles it."""

import chess
import pytest
from helpers.scans import found

import pgnlake

QGD = "d4 d5 c4 e6 Nc3 Nf6"
# For each preset: a start, or None for the usual one; moves; and the ply at which it is found.
EXAMPLES = {
    "isolated_queens_pawn": (None, "e4 c6 d4 d5 exd5 cxd5 c4 Nf6 Nc3 e6 Nf3 Be7 cxd5 Nxd5 Bd3 O-O O-O Nc6 Re1 Nf6", 14),
    "hanging_pawns": ("r2q1rk1/pb1nbppp/1p2pn2/8/2PP4/3B1N2/PB1N1PPP/R2Q1RK1 w - - 0 1", "Qe2 Rc8", 0),
    "carlsbad": (None, f"{QGD} cxd5 exd5 Bg5 c6 e3 Be7 Bd3 O-O Qc2 Nbd7 Nf3 Re8", 11),
    "maroczy_bind": (None, "e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 g6 c4 Bg7 Be3 Nf6 Nc3 O-O Be2 d6", 9),
    "hedgehog": ("rn1q1rk1/1b2bppp/pp1ppn2/8/2PQ4/2N2NP1/PP2PPBP/R1BR2K1 w - - 0 1", "b3 Nbd7", 0),
    "stonewall": (None, "d4 d5 e3 Nf6 Bd3 e6 f4 Be7 c3 O-O Nf3 b6 O-O Bb7 Nbd2", 7),
    "french_chain": (None, "e4 e6 d4 d5 e5 c5 c3 Nc6 Nf3 Qb6 a3", 5),
    "pawn_ending": ("8/5k2/3r4/p7/P7/3R4/5K2/8 w - - 0 1", "Ke2 Ke7 Rxd6 Kxd6 Kd3 Kd5 Kc3 Kc5", 4),
    "rook_ending": ("r4rk1/5ppp/8/8/8/8/5PPP/R4RK1 w - - 0 1", "h3 h6 g3 g6", 0),
    "queen_ending": ("q5k1/5ppp/8/8/8/8/5PPP/3Q2K1 w - - 0 1", "h3 h6", 0),
    "minor_piece_ending": ("2b3k1/5ppp/8/8/8/8/5PPP/3N2K1 w - - 0 1", "h3 h6", 0),
    "opposite_bishops": ("2b3k1/5ppp/8/8/8/8/5PPP/2B3K1 w - - 0 1", "h3 h6", 0),
    "opposite_castling": (None, "d4 d5 Nc3 Nf6 Bf4 e6 Qd2 Be7 O-O-O O-O Kb1", 10),
    "greek_gift": (None, "e4 e6 d4 d5 Nc3 Nf6 e5 Nfd7 Nf3 Bb4 Bd3 O-O Bxh7+ Kxh7 Ng5+ Kg8 Qh5", 12),
}
LOOKALIKES = [
    ("isolated_queens_pawn", "6k1/pp3ppp/4pn2/8/3P4/5N2/PP3PPP/6K1 w - - 0 1", "h3 h6"),
    ("isolated_queens_pawn", "r2q1rk1/pp2bppp/5n2/3p4/3P4/3B1N2/PP3PPP/R2Q1RK1 w - - 0 1", "h3 h6"),
    ("isolated_queens_pawn", "r2q1rk1/pp2bppp/5n2/4p3/3P4/3B1N2/PP3PPP/R2Q1RK1 w - - 0 1", "h3 h6"),
    ("maroczy_bind", None, "e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 e5 Nb5 d6 c4 Be7 N1c3 a6 Na3"),
    ("french_chain", None, "e4 e6 d4 d5 e5 c5 dxc5 Bxc5 Nf3 Nc6 Bd3 f6"),
    ("opposite_bishops", "2b3k1/5ppp/8/8/8/8/5PPP/3B2K1 w - - 0 1", "h3 h6"),
    ("pawn_ending", "8/P4k2/8/8/8/8/5K2/8 w - - 0 1", "a8=Q Ke6"),
    ("rook_ending", "r5k1/5ppp/8/8/8/8/5PPP/1R3RK1 w - - 0 1", "h3 h6"),
    ("opposite_castling", None, "e4 e5 Nf3 Nf6 Be2 Be7 O-O O-O"),
    ("greek_gift", None, "e4 e6 d4 d5 e5 Ne7 Bd3 Nec6 a3 Be7 a4 O-O Bxh7+ Kxh7 Qh5+ Kg8 a5"),
]


def both_colors(fen, moves):
    """Return the PGN of a game, and of the same with the sides swapped."""
    board = chess.Board(fen or chess.STARTING_FEN)
    played = [board.push_san(san) for san in moves.split()]
    swapped = [chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion) for move in played]
    games = ((board.root(), played), (board.root().mirror(), swapped))
    return "".join(f'[FEN "{start.fen()}"]\n\n{start.variation_san(line)} *\n\n' for start, line in games)


@pytest.mark.parametrize("name", pgnlake.presets())
def test_a_preset_is_found_for_both_colors(imported, name):
    fen, moves, ply = EXAMPLES[name]
    assert found(imported(both_colors(fen, moves)), preset=name) == [(1, ply), (2, ply)]


@pytest.mark.parametrize(("name", "fen", "moves"), LOOKALIKES)
def test_what_only_resembles_a_preset_is_not_found(imported, name, fen, moves):
    assert found(imported(both_colors(fen, moves)), preset=name) == []


def test_opposite_bishops_are_found_whichever_has_the_light_squares(imported):
    db = imported(both_colors("3b2k1/5ppp/8/8/8/8/5PPP/3B2K1 w - - 0 1", "h3"))
    assert db.count(preset="opposite_bishops") == 2


def test_a_pattern_is_looked_for_while_the_preset_holds(imported):
    db = imported(both_colors(*EXAMPLES["carlsbad"][:2]))
    assert found(db, preset="carlsbad", pattern="P:d4 p:c6") == [(1, 11)]
    assert found(db, preset="carlsbad", pattern="move:N", every=True)[:2] == [(1, 15), (1, 16)]
    assert found(db, preset="carlsbad", for_=9) == []


@pytest.mark.parametrize(("name", "white_has_it"), [("french_chain", 1), ("hedgehog", 2)])
def test_a_name_may_say_which_side_has_it(imported, name, white_has_it):
    db = imported(both_colors(*EXAMPLES[name][:2]))
    games = [db.find(preset=f"{name}:{side}")["game_id"].to_pylist() for side in ("white", "Black")]
    assert games == [[white_has_it], [3 - white_has_it]]


def test_for_takes_the_place_of_a_presets_own_length(imported):
    db = imported("1. e4 e6 2. d4 d5 3. e5 c5 4. dxc5 Bxc5 *")
    assert [db.count(preset="french_chain", for_=plies) for plies in (None, 2, 3)] == [0, 1, 0]


def test_mirror_swaps_the_wings_of_a_preset_and_a_pattern_together(imported):
    db = imported("1. d4 d6 2. e4 e5 3. d5 Na6 *")
    assert db.count(preset="french_chain") == db.count(preset="french_chain", pattern="n:a6", mirror=True) == 0
    assert found(db, preset="french_chain", pattern="n:h6", mirror=True) == [(1, 6)]


@pytest.mark.parametrize("name", ["IQP", "Isolated queen's pawn", "isolated-queens-pawn"])
def test_a_name_may_be_spelt_as_people_write_it(imported, name):
    assert imported(both_colors(*EXAMPLES["isolated_queens_pawn"][:2])).count(preset=name) == 2
