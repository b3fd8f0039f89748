"""Games that reach the same positions by different moves."""

import chess

from helpers.reference import game_text


def opening(rng):
    """So few moves are used that games transpose and repeat all the time."""
    moves = ["e2e4", "d2d4", "g1f3", "f3g1", "b1c3", "c3b1", "e7e6", "d7d5", "g8f6", "f6g8", "b8c6", "c6b8"]
    board = chess.Board()
    for _ in range(rng.randrange(11)):
        board.push(rng.choice([move for move in map(chess.Move.from_uci, moves) if board.is_legal(move)]))
    return game_text(
        chess.Board(), f"{chess.Board().variation_san(board.move_stack)} *", WhiteElo=rng.randrange(1000, 2900)
    )
