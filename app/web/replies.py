"""The reply to each route. Every one has a bound on its size, and shows the database's latest commit."""

import json
import threading
from collections.abc import Mapping

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from pgnlake import Database, UsageError
from pgnlake._line import VARIANTS, Line
from pgnlake._pinned import pin

from . import chess960
from .download import MAX_DOWNLOADED_GAMES, pgn_in_order
from .fields import FieldError, choice_in, number_in, text_in
from .form import describe_form, line_in, selection_in
from .game import describe_game
from .paste import MAX_PASTED_BYTES, read_pasted
from .people import people_offered
from .results import games_left_out, search_results


class Replies:
    def __init__(self, database: Database) -> None:
        self._database = database
        # The search with no position and no filter reads a row of every game, and a user keeps coming back to it.
        self._first_page: tuple[str, Mapping[str, object]] | None = None
        self._first_page_lock = threading.Lock()

    def about(self, request: Request) -> Response:
        with pin(self._database) as db:
            about = {"name": db.name, "games": db.info().games, "commit": db.commit}
        return _json(about | {"variants": VARIANTS, "max_downloaded": MAX_DOWNLOADED_GAMES})

    def form(self, request: Request) -> Response:
        """Describe the form's fields in a module, which the page's scripts import before they run."""
        return Response(f"export const FORM = {json.dumps(describe_form())};\n", media_type="text/javascript")

    async def position(self, request: Request) -> Response:
        """Describe the board. It runs on the event loop, so that it never waits for a thread behind searches."""
        line = line_in(request.query_params)
        return _json(line.describe() | {"start_number": chess960.start_number(line.fens[0])})

    def chess960_start(self, request: Request) -> Response:
        number = number_in(request.query_params, "start")
        if number is None or number >= chess960.STARTS:
            raise FieldError("start", f"it is a number from 0 to {chess960.STARTS - 1}")
        return _json({"fen": chess960.start_fen(number)})

    def other_rules(self, request: Request) -> Response:
        """Keep as much of the line as is legal in the variant `to`."""
        line = _shown_line(request)
        kept = line.in_variant(choice_in({"variant": request.query_params.get("to", "")}, "variant", VARIANTS))
        if kept is None:
            return _json({"fen": "", "moves": "", "notes": ["That position cannot arise in this variant."]})
        lost = line.sans[len(kept.sans) :]
        notes = [f"{lost[0]} is not legal in this variant, so the line stops before it."] if lost else []
        return _json({"fen": kept.fen or "", "moves": kept.movetext, "notes": notes})

    async def paste(self, request: Request) -> Response:
        """Read the text in the body as a line. Though it is a POST, it changes nothing."""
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
        with pin(self._database) as db:
            if request.query_params:
                return _json(search_results(db, request.query_params))
            with self._first_page_lock:
                if self._first_page is None or self._first_page[0] != db.commit:
                    self._first_page = db.commit, search_results(db, {})
                return _json(self._first_page[1])

    def left_out(self, request: Request) -> Response:
        with pin(self._database) as db:
            return _json(games_left_out(db, request.query_params))

    def players(self, request: Request) -> Response:
        with pin(self._database) as db:
            return _json({"people": people_offered(db, text_in(request.query_params, "text") or "")})

    def game(self, request: Request) -> Response:
        with pin(self._database) as db:
            return _json(describe_game(db, number_in(request.query_params, "game") or 0))

    def pgn(self, request: Request) -> Response:
        fields = request.query_params
        game_id = number_in(fields, "game")
        with pin(self._database) as db:
            if game_id is None:
                _, top = db.rank(selection_in(fields, line_in(fields))).top(MAX_DOWNLOADED_GAMES)
                game_ids = top.game_ids.tolist()
            else:
                game_ids = [game_id]
            texts = pgn_in_order(db, game_ids)
        headers = {"Content-Disposition": 'attachment; filename="games.pgn"'}
        return StreamingResponse(texts, headers=headers, media_type="application/x-chess-pgn")


def _shown_line(request: Request) -> Line:
    """Return the line on the board. A bad URL counts as none, so that a paste or another variant is a way out of it."""
    try:
        return line_in(request.query_params)
    except FieldError:
        return Line(None, None)


def _json(fields: Mapping[str, object]) -> Response:
    return Response(json.dumps(fields, default=str, separators=(",", ":")), media_type="application/json")
