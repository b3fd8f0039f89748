"""What the database can say of a game's main line: its novelty, and its blunders."""

from typing import Any

from pgnlake._page.pinned import PinnedDatabase

from .fields import Fields, number_in
from .game import MAX_ROWS

_BLUNDERS = f"SELECT ply FROM move_details WHERE game_id = $id AND ply <= {MAX_ROWS} AND judgment = 'blunder'"


def describe_marks(db: PinnedDatabase, fields: Fields) -> dict[str, Any]:
    """Return the `novelty`, if any, and the plies of the `blunders`, among the moves that the page shows."""
    game_id = number_in(fields, "game") or 0
    blunders = sorted(row["ply"] for row in db.sql(_BLUNDERS, {"id": game_id}).to_pylist())
    return {"novelty": _novelty(db, game_id), "blunders": blunders}


def _novelty(db: PinnedDatabase, game_id: int) -> dict[str, Any] | None:
    if not db.is_indexed:
        return None
    # The only note is that the game has no year, and so no row.
    rows = db.novelties(where=f"game_id = {game_id:d}", on_note=lambda note: None)
    return next((row for row in rows.select(["ply", "usual_san", "usual_games"]).to_pylist() if row["ply"]), None)
