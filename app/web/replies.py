"""What the page is told. Every reply has a bound on its size."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import pyarrow as pa
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from pgnlake._players import people_table
from pgnlake.ext import native
from pgnlake.queries import kernels
from pgnlake.queries.explore import overview
from pgnlake.queries.export import pgn_pieces
from pgnlake.queries.finding import select_ids
from pgnlake.queries.reader import Reader
from pgnlake.queries.results import fetch
from pgnlake.queries.selection import Selection
from pgnlake.store.errors import QueryError, UsageError

from .form import as_short_as_typed, line_in, number_in, selection_in, text_in

PAGE_GAMES = 20
MOST_DOWNLOADED_GAMES = 10_000
_MOST_DOWNLOADED_BYTES = 200 << 20
_MOST_ROWS = 5000
_MOST_SUGGESTED = 20
_MOST_CHARACTERS = 2000

_GAME_QUERIES = {
    "tags": "SELECT name, value FROM tags WHERE game_id = $id ORDER BY seq",
    "moves": "SELECT ply, san, uci, fen, clock, eval_cp, eval_mate FROM moves WHERE game_id = $id ORDER BY ply",
    "variations": "SELECT * EXCLUDE (game_id) FROM variations WHERE game_id = $id ORDER BY variation, ply",
    "comments": "SELECT variation, ply, text FROM comments WHERE game_id = $id ORDER BY seq",
    "nags": "SELECT variation, ply, coalesce(symbol, '$' || nag) AS symbol FROM nags WHERE game_id = $id ORDER BY seq",
    "errors": "SELECT message FROM problems WHERE game_id = $id AND severity = 'error'",
}
_GAME = """
SELECT
    game_id, white, black, white_elo, black_elo, result, event, date, year, variant, board, match_id,
    fen_at(packed_moves, 0) AS start
FROM games WHERE game_id = $id
"""


class Replies:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def about(self, request: Request) -> Response:
        with self._reader.snapshot() as snapshot:
            games = sum(segment.games for segment in snapshot.manifest.segments)
        name = self._reader.folder.name
        return _json(
            name=name,
            games=games,
            variants=native.VARIANTS,
            speeds=native.SPEEDS,
            most_downloaded=MOST_DOWNLOADED_GAMES,
        )

    def search(self, request: Request) -> Response:
        selection = selection_in(request.query_params)
        page = number_in(request.query_params, "page") or 0
        with self._reader.snapshot() as snapshot:
            found = overview(snapshot, selection, page, PAGE_GAMES)
            taken = [snapshot.player(text).described() for text in (selection.player, selection.opponent) if text]
        about = {
            key.decode(): value.decode()[:_MOST_CHARACTERS]
            for key, value in (found.moves.schema.metadata or {}).items()
        }
        line = line_in(request.query_params).line
        columns = (kernels.replay(name, line)[0].as_py() for name in ("san", "uci"))
        legal = selection.position.moves().values()
        return _json(
            **about,
            start=as_short_as_typed(request.query_params, str(kernels.replay("position_fen", line)[0][0])),
            line=[{"san": san, "uci": uci} for san, uci in zip(*columns, strict=True)],
            legal=[{"san": san, "uci": uci} for san, uci, _ in legal if uci != "0000"],
            variant=selection.variant,
            moves=_rows(found.moves),
            players=[_shortened(str(player)) for player in taken],
            total=found.total,
            first=found.first,
            page_games=PAGE_GAMES,
            games=_rows(found.games),
        )

    def players(self, request: Request) -> Response:
        with self._reader.snapshot() as snapshot:
            near = people_table(snapshot, text_in(request.query_params, "text") or "", _MOST_SUGGESTED)
        return _json(players=_rows(near))

    def game(self, request: Request) -> Response:
        game = {"id": number_in(request.query_params, "game")}
        with self._reader.snapshot() as snapshot, snapshot.connection() as connection:
            found = _rows(fetch(connection, _GAME, game))
            if not found:
                raise QueryError(f"there is no game {game['id']}")
            parts = {
                name: fetch(connection, f"{query} LIMIT {_MOST_ROWS + 1}", game)
                for name, query in _GAME_QUERIES.items()
            }
        is_cut = any(len(rows) > _MOST_ROWS for rows in parts.values())
        return _json(**found[0], **{name: _rows(rows) for name, rows in parts.items()}, is_cut=is_cut)

    def pgn(self, request: Request) -> Response:
        game_id = number_in(request.query_params, "game")
        selection = selection_in(request.query_params) if game_id is None else Selection(where=f"game_id = {game_id}")
        with ExitStack() as opened, self._reader.snapshot() as snapshot:
            file = opened.enter_context(tempfile.SpooledTemporaryFile(1 << 24))
            game_ids = select_ids(snapshot, selection, MOST_DOWNLOADED_GAMES)
            with snapshot.connection() as connection:
                for _, piece in pgn_pieces(connection, snapshot.manifest, game_ids, "san"):
                    if file.tell() + len(piece) > _MOST_DOWNLOADED_BYTES:
                        raise UsageError("these games are too large to download here; use pgnlake export")
                    file.write(piece)
            closing = opened.pop_all()

        def blocks() -> Iterator[bytes]:
            with closing:
                file.seek(0)
                yield from iter(lambda: file.read(1 << 20), b"")

        headers = {"Content-Disposition": 'attachment; filename="games.pgn"'}
        return StreamingResponse(blocks(), headers=headers, media_type="application/x-chess-pgn")


def _rows(table: pa.Table) -> list[dict[str, Any]]:
    return [{name: _shortened(value) for name, value in row.items()} for row in table.slice(0, _MOST_ROWS).to_pylist()]


def _shortened(value: object) -> object:
    return f"{value[:_MOST_CHARACTERS]}…" if isinstance(value, str) and len(value) > _MOST_CHARACTERS else value


def _json(**fields: object) -> Response:
    return Response(json.dumps(fields, default=str, separators=(",", ":")), media_type="application/json")
