"""``FILE.pgn GAMES``: time python-chess's replay of a file's first games. Prints a line of JSON."""

import json
import sys
import time
from pathlib import Path

import chess
import chess.pgn


class PlyCounter(chess.pgn.BaseVisitor[int]):
    """Counts plies. Every move is resolved and played, as in ``check``, but no game tree is built."""

    def __init__(self) -> None:
        self.main_line_plies = 0
        self.depth = 0

    def begin_variation(self) -> None:
        self.depth += 1

    def end_variation(self) -> None:
        self.depth -= 1

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        if self.depth == 0:
            self.main_line_plies += 1

    def handle_error(self, error: Exception) -> None:
        """Ignore the error: a bad move ends its line, not the run."""

    def result(self) -> int:
        return self.main_line_plies


def main(path: Path, max_games: int) -> None:
    games = plies = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        # Start-up is left out: it would weigh far more on a sample than on the whole file.
        started = time.process_time()
        while games < max_games and (count := chess.pgn.read_game(file, Visitor=PlyCounter)) is not None:
            games += 1
            plies += count
        seconds = time.process_time() - started
    print(json.dumps({"seconds": seconds, "games": games, "plies": plies}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
