"""One game as text for a terminal."""

import re
import textwrap

import pgnlake

from .terminal import counted, printable

_GAME = """
SELECT
    result, complete, ply_count, coalesce($ply, ply_count) AS ply, movetext(packed_moves) AS moves,
    fen_at(packed_moves, coalesce($ply, ply_count)) AS fen
FROM games WHERE game_id = $id
"""


def describe_game(db: pgnlake.Database, game_id: int, ply: int | None) -> str:
    games = db.sql(_GAME, {"id": game_id, "ply": ply}).to_pylist()
    if not games:
        raise pgnlake.QueryError(f"there is no game {game_id}; the database has {db.info().games:,}")
    game = games[0]
    if game["ply"] > game["ply_count"]:
        raise pgnlake.QueryError(f"game {game_id} has only {counted(game['ply_count'], 'ply', 'plies')}")
    tags = db.sql("SELECT name, value FROM tags WHERE game_id = ? ORDER BY seq", [game_id]).to_pylist()
    problems = db.sql("SELECT severity, message FROM problems WHERE game_id = ?", [game_id]).to_pylist()
    sections = [
        [_tag_line(tag["name"], tag["value"]) for tag in tags],
        _wrap_moves(f"{game['moves'] or ''}{'' if game['complete'] else ' (cut short)'} {game['result']}".strip()),
        [f"{problem['severity']}: {problem['message']}" for problem in problems],
        [*_board(game["fen"]), "", f"Ply {game['ply']}: {game['fen']}"] if game["fen"] else [],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def _tag_line(name: str, value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]'


def _wrap_moves(moves: str) -> list[str]:
    """Keeps each number on the line of its move."""
    lines = textwrap.wrap(moves.replace(". ", "._"), 79, break_on_hyphens=False)
    return [line.replace("._", ". ") for line in lines]


def _board(fen: str) -> list[str]:
    placement = re.split(r"[ \[]", fen)[0].replace("~", "")
    ranks = re.sub(r"\d", lambda empty: "." * int(empty[0]), placement).split("/")
    return [*(f"{8 - row}  {' '.join(rank)}" for row, rank in enumerate(ranks)), "   a b c d e f g h"]
