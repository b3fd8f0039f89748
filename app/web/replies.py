"""The routes, and the replies that are short. Every reply has a bound on its size, and shows the latest commit."""

import json
from collections.abc import Callable, Mapping

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pgnlake import Database, UsageError
from pgnlake._page.line import VARIANTS, Line
from pgnlake._page.pinned import PinnedDatabase, pin

from . import chess960
from .download import MAX_DOWNLOADED_GAMES, download
from .fields import FieldError, Fields, choice_in, describe_form, line_in, number_in
from .game import describe_game
from .history import describe_history
from .marks import describe_marks
from .paste import MAX_PASTED_BYTES, read_pasted
from .results import CachedSearch, games_left_out, people_offered

_Reply = Callable[[PinnedDatabase, Fields], Mapping[str, object] | Response]


def make_routes(database: Database) -> list[Route]:
    def from_database(reply: _Reply) -> Callable[[Request], Response]:
        def endpoint(request: Request) -> Response:
            with pin(database) as db:
                body = reply(db, request.query_params)
            return body if isinstance(body, Response) else _json(body)

        return endpoint

    return [
        Route("/api/search", from_database(CachedSearch())),
        Route("/api/left_out", from_database(games_left_out)),
        Route("/api/history", from_database(describe_history)),
        Route("/api/players", from_database(people_offered)),
        Route("/api/game", from_database(describe_game)),
        Route("/api/marks", from_database(describe_marks)),
        Route("/api/pgn", from_database(download)),
        Route("/api/about", from_database(_about)),
        Route("/api/position", _position),
        Route("/api/chess960", _chess960_start),
        Route("/api/other_rules", _other_rules),
        Route("/api/paste", _paste, methods=["POST"]),
        Route("/form.js", _form),
    ]


def _about(db: PinnedDatabase, fields: Fields) -> Mapping[str, object]:
    limits = {"variants": VARIANTS, "max_downloaded": MAX_DOWNLOADED_GAMES}
    return {"name": db.name, "games": db.info().games, "commit": db.commit, **limits}


def _form(request: Request) -> Response:
    """Describe the form's fields in a module, which the page's scripts import before they run."""
    return Response(f"export const FORM = {json.dumps(describe_form())};\n", media_type="text/javascript")


async def _position(request: Request) -> Response:
    """Describe the board. It runs on the event loop, so that it never waits for a thread behind searches."""
    line = line_in(request.query_params)
    return _json(line.describe() | {"start_number": chess960.start_numbers().get(line.fens[0])})


def _chess960_start(request: Request) -> Response:
    number = number_in(request.query_params, "start")
    if number is None or number >= chess960.STARTS:
        raise FieldError("start", f"it is a number from 0 to {chess960.STARTS - 1}")
    return _json({"fen": chess960.start_fen(number)})


def _other_rules(request: Request) -> Response:
    """Keep as much of the line as is legal in the variant `to`."""
    line = _shown_line(request)
    kept = line.in_variant(choice_in({"variant": request.query_params.get("to", "")}, "variant", VARIANTS))
    if kept is None:
        return _json({"fen": "", "moves": "", "notes": ["That position cannot arise in this variant."]})
    lost = line.sans[len(kept.sans) :]
    notes = [f"{lost[0]} is not legal in this variant, so the line stops before it."] if lost else []
    return _json({"fen": kept.fen or "", "moves": kept.movetext, "notes": notes})


async def _paste(request: Request) -> Response:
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


def _shown_line(request: Request) -> Line:
    """Return the line on the board. A bad URL counts as none, so that a paste or another variant is a way out of it."""
    try:
        return line_in(request.query_params)
    except FieldError:
        return Line(None, None)


def _json(fields: Mapping[str, object]) -> Response:
    return Response(json.dumps(fields, default=str, separators=(",", ":")), media_type="application/json")
