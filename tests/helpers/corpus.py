"""Samples of the real archives beside the checkout."""

import re

from helpers.support import SHARED
from pgnlake.store.zstd import zstd


def shuffled_corpus_games(name, rng):
    """Some games from every part of a file, which is never held whole."""
    games = []
    with zstd.open(SHARED / "corpus" / f"{name}.pgn.zst") as file:
        while block := file.read(4 << 20):
            whole = block.split(b"[Event ")[1:-1]
            for text in rng.sample(whole, min(len(whole), 100)):
                # The next game's first tag need not be Event.
                games.append(b"[Event " + re.split(rb"\n\r?\n\[[A-Z]", text)[0] + b"\n\n")
    rng.shuffle(games)
    return games
