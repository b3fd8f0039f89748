"""``FILE.pgn GAMES mask|no-mask``: time a plain loader that makes the arrays of ``tensors`` with python-chess.

It reads a file's first games, shuffles their rows in memory, and cuts batches. Prints a line of JSON.
"""

import json
import math
import random
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import chess
import chess.pgn
import numpy as np
from numpy.typing import NDArray

import pgnlake

MOVE_INDEXES = {chess.Move.from_uci(uci): index for index, uci in enumerate(pgnlake.MOVES)}
WHITE_SCORES = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}
TYPES = {
    **dict.fromkeys(("game_id", "move"), "i8"),
    **dict.fromkeys(("ply", "halfmove_clock", "move_number"), "i4"),
    **dict.fromkeys(("color", "en_passant"), "i1"),
    **dict.fromkeys(("bitboards", "castling_rooks"), "u8"),
    **dict.fromkeys(("castling", "is_chess960"), "?"),
    **dict.fromkeys(("white_score", "white_elo", "black_elo", "clock_before", "clock"), "f4"),
    **dict.fromkeys(("eval_cp_before", "eval_cp", "eval_mate_before", "eval_mate"), "f4"),
}


def or_nan(number: float | None) -> float:
    return math.nan if number is None else number


def rating(text: str) -> float:
    return int(text) if text.isdigit() and int(text) else math.nan


def rows_of(game_id: int, game: chess.pgn.Game, legal: bool) -> Iterator[dict[str, Any]]:
    board, tags = game.board(), game.headers
    score = WHITE_SCORES.get(tags["Result"], math.nan)
    white_elo, black_elo = rating(tags.get("WhiteElo", "")), rating(tags.get("BlackElo", ""))
    clocks, cp, mate = [math.nan, math.nan], math.nan, math.nan
    for ply, node in enumerate(game.mainline(), 1):
        clock_before, cp_before, mate_before = clocks[board.turn], cp, mate
        clocks[board.turn], evaluation = or_nan(node.clock()), node.eval()
        cp = or_nan(evaluation.white().score() if evaluation else None)
        mate = or_nan(evaluation.white().mate() if evaluation else None)
        if node.move:
            yield {
                "game_id": game_id,
                "ply": ply,
                "bitboards": [board.pieces_mask(role, color) for color in chess.COLORS for role in chess.PIECE_TYPES],
                "color": not board.turn,
                "castling": [
                    has_right(color)
                    for color in chess.COLORS
                    for has_right in (board.has_kingside_castling_rights, board.has_queenside_castling_rights)
                ],
                "castling_rooks": board.clean_castling_rights(),
                "en_passant": board.ep_square if board.has_legal_en_passant() else -1,
                "halfmove_clock": board.halfmove_clock,
                "move_number": board.fullmove_number,
                "is_chess960": board.chess960,
                "move": MOVE_INDEXES[node.move],
                "legal": [MOVE_INDEXES[move] for move in board.legal_moves] if legal else None,
                "white_score": score,
                "white_elo": white_elo,
                "black_elo": black_elo,
                "clock_before": clock_before,
                "clock": clocks[board.turn],
                "eval_cp_before": cp_before,
                "eval_cp": cp,
                "eval_mate_before": mate_before,
                "eval_mate": mate,
            }
        board.push(node.move)


def batches(file: TextIO, max_games: int, legal: bool, batch_size: int = 1024) -> Iterator[dict[str, NDArray[Any]]]:
    games = enumerate(islice(iter(lambda: chess.pgn.read_game(file), None), max_games), 1)
    rows = [row for number, game in games if game for row in rows_of(number, game, legal)]
    random.Random(1).shuffle(rows)
    for first in range(0, len(rows), batch_size):
        own = rows[first : first + batch_size]
        batch = {name: np.array([row[name] for row in own], kind) for name, kind in TYPES.items()}
        if legal:
            batch["legal"] = np.zeros((len(own), len(MOVE_INDEXES)), bool)
            for mask, row in zip(batch["legal"], own, strict=True):
                mask[row["legal"]] = True
        yield batch


def main(path: Path, max_games: int, legal: bool) -> None:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        started = time.process_time()
        rows = sum(len(batch["ply"]) for batch in batches(file, max_games, legal))
        print(json.dumps({"seconds": time.process_time() - started, "rows": rows}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "mask")
