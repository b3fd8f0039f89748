"""Games as a PGN file, in the order of the page's list."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

from starlette.responses import StreamingResponse

from pgnlake import UsageError
from pgnlake._pinned import PinnedDatabase

from .fields import Fields, line_in, number_in, selection_in

MAX_DOWNLOADED_GAMES = 10_000

_MAX_BYTES = 200 << 20
_BYTES_IN_MEMORY = 1 << 24
_BETWEEN_GAMES = re.compile(rb'(?<=\n\n)(?=\[Event ")')


def download(db: PinnedDatabase, fields: Fields) -> StreamingResponse:
    """Reply with one `game`, or else with the top games of a search."""
    if (game_id := number_in(fields, "game")) is not None:
        texts = _pgn_in_order(db, [game_id])
    else:
        _, top = db.rank(selection_in(fields, line_in(fields))).top(MAX_DOWNLOADED_GAMES)
        texts = _pgn_in_order(db, top.game_ids.tolist())
    headers = {"Content-Disposition": 'attachment; filename="games.pgn"'}
    return StreamingResponse(texts, headers=headers, media_type="application/x-chess-pgn")


def _pgn_in_order(db: PinnedDatabase, game_ids: list[int]) -> Iterator[bytes]:
    """Export the games now, and return their text to read later. A match stands where its first listed board does."""
    matches = db.match_ids(game_ids)
    if len(matches) < len(game_ids):
        raise UsageError("That game is not in the database. It may have been removed.")
    places = []
    with ExitStack() as opened:
        file = opened.enter_context(tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY))
        for piece in db.pgn_pieces(game_ids):
            if file.tell() + len(piece) > _MAX_BYTES:
                raise UsageError(f"These games come to over {_MAX_BYTES >> 20} MiB. Narrow the search.")
            places += [(file.tell(), file.write(text)) for text in _BETWEEN_GAMES.split(piece) if text]
        place_of = dict(zip(sorted(set(matches.values())), places, strict=True))
        still_open = opened.pop_all()

    def texts() -> Iterator[bytes]:
        with still_open:
            block = bytearray()
            for match_id in dict.fromkeys(matches[game_id] for game_id in game_ids):
                start, size = place_of[match_id]
                file.seek(start)
                block += file.read(size)
                if len(block) >= 1 << 20:
                    yield bytes(block)
                    block.clear()
            yield bytes(block)

    return texts()
