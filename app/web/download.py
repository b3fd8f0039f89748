"""Games as a PGN file, in the order of the page's list."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np

from pgnlake.ext.arrow import GameIds, borrow_numbers
from pgnlake.queries.output.export import pgn_pieces
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import UsageError

MAX_DOWNLOADED_GAMES = 10_000

_MAX_BYTES = 200 << 20
_BYTES_IN_MEMORY = 1 << 24
_BETWEEN_GAMES = re.compile(rb'(?<=\n\n)(?=\[Event ")')


def pgn_in_order(snapshot: Snapshot, game_ids: GameIds) -> Iterator[bytes]:
    """Write the games now, and give their texts later. A match of bughouse stands where its first listed board does."""
    rising = np.sort(game_ids)
    matches = {
        game_id: game_id - (board == "B")
        for games in snapshot.search.games(["board"], rising)
        for game_id, board in zip(borrow_numbers(games["game_id"]).tolist(), games["board"].to_pylist(), strict=True)
    }
    if len(matches) < len(game_ids):
        raise UsageError("That game is not in the database. It may have been removed.")
    places = []
    with ExitStack() as opened, snapshot.connection() as connection:
        file = opened.enter_context(tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY))
        for _, piece in pgn_pieces(connection, snapshot.manifest, rising, "san"):
            if file.tell() + len(piece) > _MAX_BYTES:
                raise UsageError(f"These games come to over {_MAX_BYTES >> 20} MiB. Narrow the search.")
            places += [(file.tell(), file.write(text)) for text in _BETWEEN_GAMES.split(piece) if text]
        place_of = dict(zip(sorted(set(matches.values())), places, strict=True))
        closing = opened.pop_all()

    def texts() -> Iterator[bytes]:
        with closing:
            block = bytearray()
            for match_id in dict.fromkeys(matches[game_id] for game_id in game_ids.tolist()):
                start, size = place_of[match_id]
                file.seek(start)
                block += file.read(size)
                if len(block) >= 1 << 20:
                    yield bytes(block)
                    block.clear()
            yield bytes(block)

    return texts()
