"""One game as the page shows it: its lines, its notes in the order that they were written, and its problems."""

from typing import Any

import pyarrow as pa

from pgnlake import UsageError
from pgnlake._page.pinned import PinnedDatabase

from .comments import comment_parts
from .fields import Fields, in_page_words, number_in
from .glyphs import glyph_of

_Row = dict[str, Any]

MAX_ROWS = 20_000
_MAX_CHARACTERS = 2_000_000

_GAME = """
SELECT
    game_id, white, black, white_elo, black_elo, result, event, date, year, variant, board, match_id, complete, ending,
    base_seconds, increment_seconds, start_fen, fen_at(packed_moves, 0) AS start
FROM games WHERE game_id = $id
"""
_PARTS = {
    "tags": "SELECT name, value FROM tags WHERE game_id = $id ORDER BY seq",
    "moves": """
        SELECT ply, san, uci, fen, clock, eval_cp, eval_mate, match_ply,
            CASE WHEN match_ply IS NOT NULL THEN fen_before END AS fen_before
        FROM moves WHERE game_id = $id ORDER BY ply""",
    # The view has a row for each move, and so none for a variation that is only a comment.
    "lines": """
        SELECT variation, parent_variation, start_ply FROM _stored.variations WHERE game_id = $id ORDER BY variation""",
    "variations": "SELECT variation, ply, san, uci, fen FROM variations WHERE game_id = $id ORDER BY variation, ply",
    "comments": "SELECT variation, ply, after_variation, text FROM comments WHERE game_id = $id ORDER BY seq",
    "glyphs": "SELECT variation, ply, nag FROM nags WHERE game_id = $id AND nag > 0 ORDER BY seq",
    "problems": """
        SELECT severity, code, ply, message, unread FROM problems WHERE game_id = $id
        ORDER BY source_line, source_column""",
}


def describe_game(db: PinnedDatabase, fields: Fields) -> _Row:
    """Return a game's row with each of its parts. `is_cut` says that one of them is over the page's limits."""
    game_id = number_in(fields, "game") or 0
    found = db.sql(_GAME, {"id": game_id}).to_pylist()
    if not found:
        raise UsageError(f"There is no game {game_id:,} in the database. It may have been removed.")
    tables = {name: db.sql(f"{query} LIMIT {MAX_ROWS + 1}", {"id": game_id}) for name, query in _PARTS.items()}
    truncated = {name: _truncate(table) for name, table in tables.items()}
    parts = {name: rows for name, (rows, _) in truncated.items()}
    parts["comments"] = _parse_comments(parts["comments"])
    parts["glyphs"] = [row | glyph_of(row["nag"]) for row in parts["glyphs"]]
    parts["problems"] = [row | _split_message(row["message"]) for row in parts["problems"]]
    return found[0] | parts | {"is_cut": any(is_cut for _, is_cut in truncated.values())}


def _truncate(table: pa.Table) -> tuple[list[_Row], bool]:
    """Return as many rows and as much text as the page takes, and whether anything was cut."""
    rows, room = [], _MAX_CHARACTERS
    for row in table.slice(0, MAX_ROWS).to_pylist():
        rows.append(row)
        for name in row.keys() & {"value", "text", "unread"}:
            size = len(row[name] or "")
            if size > room:
                row[name] = f"{row[name][:room]}…"
                return rows, True
            room -= size
    return rows, len(table) > MAX_ROWS


def _parse_comments(rows: list[_Row]) -> list[_Row]:
    """Take each comment apart, and add `after`: the last variation that is known to have been opened before it.

    A database of 0.1.0 has no `after_variation`, but the order of the comments may still show it.
    """
    comments, after = [], 0
    for row in rows:
        after = max(after, row["variation"], row["after_variation"] or 0)
        place = {"variation": row["variation"], "ply": row["ply"], "after": after}
        comments.append(place | comment_parts(row["text"]))
    return comments


def _split_message(message: str) -> _Row:
    """Take the FEN out of a problem's message, since the page shows that position on the board."""
    _, _, fen = message.partition(" (position: ")
    # In a game, unlike under a field, nothing else says that the FEN is meant.
    words = in_page_words(message.replace("the FEN tag is no position: ", "its FEN is no position: "))
    return {"message": words, "fen": fen.partition(")")[0] or None}
