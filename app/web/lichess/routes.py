"""The routes of the API. All three explorers answer from the same games, and differ in what they show."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pgnlake import Database
from pgnlake._page.pinned import pin

from .answer import answer
from .origins import open_to
from .parameters import MAX_MOVES, Defaults, ParameterError, read_question, read_texts

_MAX_PGN_BYTES = 16 << 20


def make_lichess_routes(database: Database, origins: Iterable[str]) -> list[Route]:
    masters = partial(_explore, database, Defaults(moves=12, top_games=15, recent_games=None))
    lichess = partial(_explore, database, Defaults(moves=12, top_games=4, recent_games=4))
    player = partial(_explore, database, Defaults(MAX_MOVES, top_games=None, recent_games=8, is_of_player=True))
    endpoints: dict[str, Callable[[Request], Response]] = {"/lichess": lichess, "/player": player}
    for path in ("/masters", "/master"):  # clients still use the older name
        endpoints |= {path: masters, f"{path}/pgn/{{id}}": partial(_pgn, database)}
    middleware = open_to(origins)
    return [Route(path, each, methods=["GET", "OPTIONS"], middleware=middleware) for path, each in endpoints.items()]


def _explore(database: Database, defaults: Defaults, request: Request) -> Response:
    with pin(database) as db:
        reply = answer(db, read_question(db, request.query_params, defaults))
    if not defaults.is_of_player:
        return JSONResponse(reply)
    # Lichess sends a line each time it has indexed more games. Ours are all indexed, so the first line is the last.
    line = json.dumps(reply | {"queuePosition": 0}, separators=(",", ":"))
    return Response(f"{line}\n", media_type="application/x-ndjson")


def _pgn(database: Database, request: Request) -> Response:
    read_texts(request.query_params, ())
    if not re.fullmatch("[0-9]{1,15}", text := request.path_params["id"]):
        raise ParameterError("id", "it is a game's number in this database")
    with pin(database) as db:
        if not db.count(where=f"game_id = {int(text)}"):
            return JSONResponse({"error": f"id: there is no game {text}", "field": "id"}, 404)
        return Response(b"".join(db.pgn_texts([int(text)], _MAX_PGN_BYTES)), media_type="application/x-chess-pgn")
