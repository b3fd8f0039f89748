"""Fetching one game to show."""

from typing import TYPE_CHECKING

from ._board import Board, Game
from .store.errors import QueryError

if TYPE_CHECKING:
    from ._database import Database

_GAME = """
SELECT
    white, black, result, complete, ply_count, coalesce($ply, ply_count) AS ply, movetext(packed_moves) AS moves,
    fen_at(packed_moves, coalesce($ply, ply_count)) AS fen, _each_uci(packed_moves)[coalesce($ply, ply_count)] AS uci
FROM games WHERE game_id = $id
"""


def fetch_game(db: "Database", game_id: int, ply: int | None) -> Game:
    games = db.sql(_GAME, {"id": game_id, "ply": ply}).to_pylist()
    if not games:
        raise QueryError(f"there is no game {game_id}; the database has {db.info().games:,}")
    game = games[0]
    if game["ply"] > game["ply_count"]:
        raise QueryError(
            f"game {game_id} has only {game['ply_count']:,} {'ply' if game['ply_count'] == 1 else 'plies'}"
        )
    tags = db.sql("SELECT name, value FROM tags WHERE game_id = ? ORDER BY seq", [game_id]).to_pylist()
    problems = db.sql("SELECT severity, message FROM problems WHERE game_id = ?", [game_id]).to_pylist()
    return Game(
        game_id=game_id,
        tags=[(tag["name"], tag["value"]) for tag in tags],
        white=game["white"],
        black=game["black"],
        movetext=f"{game['moves'] or ''}{'' if game['complete'] else ' (cut short)'} {game['result']}".strip(),
        problems=[f"{problem['severity']}: {problem['message']}" for problem in problems],
        ply=game["ply"],
        board=Board(game["fen"], game["uci"]) if game["fen"] else None,
    )
