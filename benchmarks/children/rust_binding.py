"""``FILE.pgn``: time the Rust binding's parse call, and nothing else. Prints a line of JSON."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

# The binding keeps a board for every ply, so a large file would not fit in memory at once.
BATCH_GAMES = 20_000

# The quote tells a tag from a wrapped comment whose line starts with ``[%clk``.
TAG = re.compile(r'\[\w+\s+"')


def split_games(lines: Iterable[str]) -> Iterator[str]:
    """Yield a string for each game, as the binding wants. A game starts at the first tag after movetext."""
    game: list[str] = []
    in_movetext = False
    for line in lines:
        if TAG.match(line):
            if in_movetext:
                yield "".join(game)
                game, in_movetext = [], False
        elif line.strip():
            in_movetext = True
        game.append(line)
    if in_movetext:
        yield "".join(game)


def main(path: Path) -> None:
    from rust_pgn_reader_python_binding import (  # type: ignore[import-not-found, unused-ignore]
        parse_games_from_strings,
    )

    # The first call imports NumPy, which is not parsing.
    parse_games_from_strings(["1. e4 *"], num_threads=1)

    seconds = 0.0
    plies = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        games = split_games(file)
        while batch := list(islice(games, BATCH_GAMES)):
            started = time.process_time()
            parsed = parse_games_from_strings(batch, num_threads=1)
            seconds += time.process_time() - started
            plies += parsed.num_moves
            # Otherwise the next assignment would free it on the clock.
            del parsed
    print(json.dumps({"seconds": seconds, "plies": plies}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
