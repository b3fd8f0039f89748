"""The moves from a position as text for a terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, BinaryIO

import pgnlake

from .table import write_aligned
from .terminal import printable

if TYPE_CHECKING:
    import pyarrow as pa

_BAR_WIDTH = 20
_TOP_GAMES = 3  # each move keeps this many, so the best of theirs are the best of all
_COUNTS = ("games", "white_wins", "draws", "black_wins")


def write_moves(file: BinaryIO, db: pgnlake.Database, moves: pa.Table) -> None:
    metadata = {key.decode(): value.decode() for key, value in (moves.schema.metadata or {}).items()}
    title = f"{metadata['eco']} {metadata['opening']}".strip()
    file.write("".join(f"{printable(line)}\n" for line in (title, metadata["fen"]) if line).encode() + b"\n")
    rows = moves.to_pylist()
    if not rows:
        file.write(b"No game goes on from this position. For games of another variant, add --variant.\n")
        return
    names = ["san", *_COUNTS, "white_score", "", "average_elo", "last_year", "opening"]
    shown = len(names) - (not any(row["opening"] for row in rows))
    to_right = [name not in ("san", "", "opening") for name in names]
    write_aligned(file, names[:shown], [_cells(row)[:shown] for row in rows], to_right[:shown])
    file.write(b"\n")
    _write_top_games(file, db, {game_id: row["san"] for row in rows for game_id in row["top_games"]})


def _score_bar(white: int, draws: int, black: int) -> str:
    """Return a bar in which White's wins are solid, draws shaded and Black's wins faint."""
    total = white + draws + black
    if not total:
        return ""
    solid, shaded = round(_BAR_WIDTH * white / total), round(_BAR_WIDTH * (white + draws) / total)
    return "█" * solid + "▒" * (shaded - solid) + "░" * (_BAR_WIDTH - shaded)


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        row["san"],
        *(f"{row[name]:,}" for name in _COUNTS),
        "" if row["white_score"] is None else f"{row['white_score']:.1%}",
        _score_bar(row["white_wins"], row["draws"], row["black_wins"]),
        str(row["average_elo"] or ""),
        str(row["last_year"] or ""),
        printable(row["opening"] or ""),
    ]


def _write_top_games(file: BinaryIO, db: pgnlake.Database, moves_by_game: dict[int, str]) -> None:
    names = ["game_id", "white", "white_elo", "black", "black_elo", "result", "year"]
    games = db.sql(
        f"SELECT {', '.join(names)} FROM games WHERE game_id IN ({', '.join(map(str, moves_by_game))}) "
        f"ORDER BY coalesce(white_elo, 0) + coalesce(black_elo, 0) DESC, game_id LIMIT {_TOP_GAMES}"
    ).to_pylist()
    cells = [[moves_by_game[game["game_id"]], *(printable(str(game[name] or "")) for name in names)] for game in games]
    write_aligned(file, ["top games", *names], cells, [False, *(name.endswith(("id", "elo")) for name in names)])
