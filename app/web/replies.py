"""The reply to each route. Every one has a bound on its size, and shows the database's latest commit."""

import json
import threading
from collections.abc import Mapping

import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from pgnlake.ext import native
from pgnlake.queries.search.ranking import Ranking
from pgnlake.queries.snapshot import Reader
from pgnlake.store.errors import UsageError

from . import chess960
from .download import MAX_DOWNLOADED_GAMES, pgn_in_order
from .fields import FieldError, choice_in, number_in, text_in
from .form import UNKNOWN_SPEED, Form
from .game import described_game
from .line import Line
from .paste import MAX_PASTED_BYTES, read_pasted
from .people import people_offered
from .results import games_left_out, search_results


class Replies:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        # The search with no position and no filter reads a row of every game, and a user keeps coming back to it.
        self._first_page: tuple[int, Mapping[str, object]] | None = None
        self._first_page_lock = threading.Lock()

    def about(self, request: Request) -> Response:
        with self._reader.snapshot() as snapshot:
            about = {
                "name": self._reader.folder.name,
                "games": sum(segment.games for segment in snapshot.manifest.segments),
                "commit": str(hash(snapshot.stamp)),
            }
        choices = {"variants": native.VARIANTS, "speeds": [*native.SPEEDS, UNKNOWN_SPEED]}
        return _json(about | choices | {"max_downloaded": MAX_DOWNLOADED_GAMES})

    async def position(self, request: Request) -> Response:
        """Answered on the event loop, so that it never waits for a thread behind searches."""
        line = Line.of(request.query_params)
        return _json(line.described() | {"start_number": chess960.start_number(line.fens[0])})

    def chess960_start(self, request: Request) -> Response:
        number = number_in(request.query_params, "start")
        if number is None or number >= chess960.STARTS:
            raise FieldError("start", f"it is a number from 0 to {chess960.STARTS - 1}")
        return _json({"fen": chess960.start_fen(number)})

    def other_rules(self, request: Request) -> Response:
        """Keep as much of the line as is legal in the variant `to`."""
        line = _shown_line(request)
        kept = line.under(choice_in({"variant": request.query_params.get("to", "")}, "variant", native.VARIANTS))
        if kept is None:
            return _json({"fen": "", "moves": "", "notes": ["That position cannot arise in this variant."]})
        lost = line.sans[len(kept.sans) :]
        notes = [f"{lost[0]} is not legal in this variant, so the line stops before it."] if lost else []
        return _json({"fen": kept.fen or "", "moves": kept.movetext, "notes": notes})

    async def paste(self, request: Request) -> Response:
        """The body is the text. It changes nothing."""
        body = bytearray()
        async for block in request.stream():
            body += block
            if len(body) > MAX_PASTED_BYTES:
                raise UsageError(f"That is over {MAX_PASTED_BYTES >> 20} MiB. Paste one game.")
        shown = _shown_line(request)
        chosen = None if request.query_params.get("implied") else shown.variant
        line, notes = await run_in_threadpool(read_pasted, body.decode(errors="replace"), shown, chosen)
        implied = "1" if line.variant and line.variant != chosen else ""
        state = {"fen": line.fen or "", "moves": line.movetext, "variant": line.variant or "", "implied": implied}
        return _json(state | {"notes": notes})

    def search(self, request: Request) -> Response:
        with self._reader.snapshot() as snapshot:
            if request.query_params:
                return _json(search_results(snapshot, request.query_params))
            with self._first_page_lock:
                if self._first_page is None or self._first_page[0] != snapshot.number:
                    self._first_page = snapshot.number, search_results(snapshot, {})
                return _json(self._first_page[1])

    def left_out(self, request: Request) -> Response:
        with self._reader.snapshot() as snapshot:
            return _json(games_left_out(snapshot, request.query_params))

    def players(self, request: Request) -> Response:
        with self._reader.snapshot() as snapshot:
            return _json({"people": people_offered(snapshot, text_in(request.query_params, "text") or "")})

    def game(self, request: Request) -> Response:
        with self._reader.snapshot() as snapshot:
            return _json(described_game(snapshot, number_in(request.query_params, "game") or 0))

    def pgn(self, request: Request) -> Response:
        game_id = number_in(request.query_params, "game")
        with self._reader.snapshot() as snapshot:
            if game_id is None:
                _, game_ids, _ = Ranking(snapshot, Form.of(request.query_params).selection).first(MAX_DOWNLOADED_GAMES)
            else:
                game_ids = np.array([game_id])
            texts = pgn_in_order(snapshot, game_ids)
        headers = {"Content-Disposition": 'attachment; filename="games.pgn"'}
        return StreamingResponse(texts, headers=headers, media_type="application/x-chess-pgn")


def _shown_line(request: Request) -> Line:
    """A bad address shows no line, so that a paste or another variant is a way out of it."""
    try:
        return Line.of(request.query_params)
    except FieldError:
        return Line(None, None)


def _json(fields: Mapping[str, object]) -> Response:
    return Response(json.dumps(fields, default=str, separators=(",", ":")), media_type="application/json")
