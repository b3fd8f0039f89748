"""Move generation, by counting the leaves of the game tree."""

import importlib
import random

import chess
import pytest
from helpers.reference import RICH_STARTS, random_position
from helpers.support import SHARED, needs_shared

from pgnlake.ext import cpu


@pytest.fixture(params=["portable", "avx2"])
def native(request):
    if request.param == "portable":
        return importlib.import_module("pgnlake.ext.portable")
    if not cpu.has_avx2():
        pytest.skip("this processor has no AVX2")
    return pytest.importorskip("pgnlake.ext.avx2")


def published_counts(name):
    fen = None
    for line in (SHARED / "perft" / f"{name}.perft").read_text().splitlines():
        keyword, _, rest = line.partition(" ")
        if keyword == "epd":
            fen = rest
        elif keyword == "perft":
            yield fen, *map(int, rest.split())


def leaves(board, depth):
    if depth == 1:
        return board.legal_moves.count()
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += leaves(board, depth - 1)
        board.pop()
    return total


@needs_shared
@pytest.mark.parametrize(
    ("name", "most_leaves", "fewest_positions"),
    [("tricky", 5_000_000, 20), ("chess960", 250_000, 960)]
    + [(name, 5_000_000, 2) for name in ("3check", "antichess", "atomic", "crazyhouse", "horde", "racingkings")],
)
def test_counts_are_the_published_ones(native, name, most_leaves, fewest_positions):
    counts = {(fen, depth): count for fen, depth, count in published_counts(name) if count <= most_leaves}
    assert len({fen for fen, _ in counts}) >= fewest_positions
    variant = native.canonical_variant(name)
    assert {(fen, depth): native.Position(fen, variant).perft(depth) for fen, depth in counts} == counts


def test_the_usual_start_has_its_known_counts(native):
    counts = [native.Position(chess.STARTING_FEN).perft(depth) for depth in range(1, 6)]
    assert counts == [20, 400, 8902, 197_281, 4_865_609]


@pytest.mark.parametrize("fen", RICH_STARTS)
def test_counts_agree_with_python_chess(native, fen):
    assert native.Position(fen).perft(3) == leaves(chess.Board(fen), 3)


@pytest.mark.parametrize("chess960", [False, True])
def test_counts_in_random_positions_agree_with_python_chess(native, chess960):
    rng = random.Random(1)
    for _ in range(40):
        board = random_position(rng, chess960=chess960)
        for fen in (board.fen(), board.fen(shredder=True, en_passant="fen")):
            assert native.Position(fen).perft(2) == leaves(board, 2), fen


@pytest.mark.parametrize(
    ("fen", "depth", "reason"),
    [("8/8 w", 1, "8 ranks"), (chess.STARTING_FEN, 0, "depth"), (chess.STARTING_FEN, 33, "depth")],
)
def test_a_bad_position_or_depth_is_refused(native, fen, depth, reason):
    with pytest.raises(ValueError, match=reason):
        native.Position(fen).perft(depth)
