"""Games as a PGN file, in the order of the page's list."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

from starlette.responses import StreamingResponse

from pgnlake._page.pinned import PinnedDatabase

from .fields import Fields, line_in, number_in, order_in, selection_in

MAX_DOWNLOADED_GAMES = 10_000

_MAX_BYTES = 200 << 20
_BYTES_IN_MEMORY = 1 << 24


def download(db: PinnedDatabase, fields: Fields) -> StreamingResponse:
    """Reply with one `game`, or else with the top games of a search."""
    if (game_id := number_in(fields, "game")) is not None:
        texts = _pgn_in_order(db, [game_id])
    else:
        _, top = db.rank(selection_in(fields, line_in(fields)), order_in(fields)).top(MAX_DOWNLOADED_GAMES)
        texts = _pgn_in_order(db, top.game_ids.tolist())
    headers = {"Content-Disposition": 'attachment; filename="games.pgn"'}
    return StreamingResponse(texts, headers=headers, media_type="application/x-chess-pgn")


def _pgn_in_order(db: PinnedDatabase, game_ids: list[int]) -> Iterator[bytes]:
    """Export the games now, and return their text to read later."""
    with ExitStack() as opened:
        file = opened.enter_context(tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY))
        file.writelines(db.pgn_texts(game_ids, _MAX_BYTES))
        file.seek(0)
        still_open = opened.pop_all()

    def texts() -> Iterator[bytes]:
        with still_open:
            while block := file.read(1 << 20):
                yield block

    return texts()
