"""One game, fetched to be shown."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgnlake.store.errors import QueryError

from ._board import Board

if TYPE_CHECKING:
    from pgnlake.queries.snapshot import Snapshot

_GAME = """
SELECT
    white, black, result, complete, ply_count, coalesce($ply, ply_count) AS ply, movetext(packed_moves) AS moves,
    fen_at(packed_moves, coalesce($ply, ply_count)) AS fen,
    _uci(packed_moves, coalesce($ply, ply_count)::INTEGER) AS uci
FROM games WHERE game_id = $id
"""


@dataclass(frozen=True)
class Game:
    """One game, at one of its plies."""

    game_id: int
    tags: list[tuple[str, str]]
    white: str | None
    black: str | None
    movetext: str
    """The main line, and the result."""
    problems: list[str]
    ply: int
    board: Board | None
    """None if its variant is unknown or its FEN is bad."""

    def __str__(self) -> str:
        import textwrap

        tags = ((name, value.replace("\\", "\\\\").replace('"', '\\"')) for name, value in self.tags)
        # Each number stays on the line of its move.
        lines = textwrap.wrap(self.movetext.replace(". ", "._"), 79, break_on_hyphens=False)
        sections = [
            [f'[{name} "{value}"]' for name, value in tags],
            [line.replace("._", ". ") for line in lines],
            self.problems,
            [str(self.board), "", f"Ply {self.ply}: {self.board.fen}"] if self.board else [],
        ]
        return "\n\n".join("\n".join(section) for section in sections if section)

    def svg(self) -> str | None:
        return self.board.svg(self.black or "?", self.white or "?") if self.board else None

    def _repr_svg_(self) -> str | None:
        return self.svg()


def fetch_game(snapshot: "Snapshot", game_id: int, ply: int | None) -> Game:
    games = snapshot.fetch(_GAME, {"id": game_id, "ply": ply}).to_pylist()
    if not games:
        raise QueryError(f"there is no game {game_id}; the database has {snapshot.manifest.games:,}")
    game = games[0]
    if game["ply"] > game["ply_count"]:
        plies = "1 ply" if game["ply_count"] == 1 else f"{game['ply_count']:,} plies"
        raise QueryError(f"game {game_id} has only {plies}")
    tags = snapshot.fetch("SELECT name, value FROM tags WHERE game_id = ? ORDER BY seq", [game_id]).to_pylist()
    problems = snapshot.fetch("SELECT severity, message FROM problems WHERE game_id = ?", [game_id]).to_pylist()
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
