"""Seeded random games of every variant that python-chess plays."""

import random
from functools import cache

import chess
import chess.variant

from helpers.reference import game_text, random_move, random_start

VARIANT_BOARDS = {
    "crazyhouse": chess.variant.CrazyhouseBoard,
    "atomic": chess.variant.AtomicBoard,
    "antichess": chess.variant.AntichessBoard,
    "horde": chess.variant.HordeBoard,
    "kingofthehill": chess.variant.KingOfTheHillBoard,
    "threecheck": chess.variant.ThreeCheckBoard,
    "racingkings": chess.variant.RacingKingsBoard,
}
VARIANTS = ["standard", "chess960", *VARIANT_BOARDS]


def san_of(board, move):
    san = board.san(move)
    return f"P{san}" if san.startswith("@") else san


@cache
def played_boards(variant, count=12):
    """The last board of each game, with its moves on the stack."""
    rng = random.Random(variant)
    boards = []
    for _ in range(count):
        is_chess = variant not in VARIANT_BOARDS
        board = random_start(rng, chess960=variant == "chess960") if is_chess else VARIANT_BOARDS[variant]()
        while len(board.move_stack) < 120 and not board.is_variant_end() and (move := random_move(rng, board)):
            board.push(move)
        boards.append(board)
    return boards


def each_move(last):
    """Yield each move of a game, with a copy of the board before it."""
    board = last.root()
    for move in last.move_stack:
        yield board.copy(stack=False), move
        board.push(move)


def pgn_of(variant, last, **tags):
    movetext = " ".join([*(board.san(move) for board, move in each_move(last)), "*"])
    if variant in VARIANT_BOARDS:
        return game_text(chess.Board(), movetext, Variant=variant, **tags)
    return game_text(last.root(), movetext, **tags)
