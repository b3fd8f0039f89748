"""Rows as aligned text. Rich only measures wide letters, since its tables are slow to load and to lay out."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, BinaryIO

import pgnlake

from .terminal import printable

if TYPE_CHECKING:
    import pyarrow as pa

_GAP = "  "
_BLOCK_ROWS = 10_000
_BAR_WIDTH = 20
_TOP_GAMES = 3  # each move keeps this many, so the best of theirs are the best of all
_COUNTS = ("games", "white_wins", "draws", "black_wins")
_WHOLE_NUMBERS = ("average_elo", "mover_elo", "performance", "last_year")


def write_table(file: BinaryIO, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> None:
    """Write rows a block at a time, so that memory is bounded. A later block may make a column wider."""
    import pyarrow as pa

    if schema.names == ["explain_key", "explain_value"]:
        plans = "".join(str(plan) for batch in batches for plan in batch["explain_value"].to_pylist())
        file.write("".join(f"{printable(line)}\n" for line in plans.splitlines()).encode())
        return
    names = [printable(name) for name in schema.names]
    number_tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    to_right = [any(test(kind) for test in number_tests) for kind in schema.types]
    blocks = (batch[first : first + _BLOCK_ROWS] for batch in batches for first in range(0, len(batch), _BLOCK_ROWS))
    cells = chain.from_iterable(_cells(pa.Table.from_batches([block])) for block in blocks)
    widths = _write_aligned(file, names, list(islice(cells, _BLOCK_ROWS)), to_right)
    while block := list(islice(cells, _BLOCK_ROWS)):
        widths = _write_aligned(file, names, block, to_right, widths)


def write_moves(file: BinaryIO, db: pgnlake.Database, moves: pa.Table) -> None:
    """Write what `explore` gives: the position, its moves, and its top games."""
    metadata = {key.decode(): value.decode() for key, value in (moves.schema.metadata or {}).items()}
    title = f"{metadata['eco']} {metadata['opening']}".strip()
    file.write("".join(f"{printable(line)}\n" for line in (title, metadata["fen"]) if line).encode() + b"\n")
    rows = moves.to_pylist()
    if not rows:
        file.write(b"No game goes on from this position. To look further, add --variations or --variant.\n")
        return
    names = ["san", *_COUNTS, "white_score", "", "score", *_WHOLE_NUMBERS, "opening"]
    shown = len(names) - (not any(row["opening"] for row in rows))
    to_right = [name not in ("san", "", "opening") for name in names]
    _write_aligned(file, names[:shown], [_move_cells(row)[:shown] for row in rows], to_right[:shown])
    file.write(b"\n")
    _write_top_games(file, db, {game_id: row["san"] for row in rows for game_id in row["top_games"]})


def _write_aligned(
    file: BinaryIO, names: list[str], cells: list[list[str]], to_right: list[bool], so_far: list[int] | None = None
) -> list[int]:
    """Write rows with no value cut short, and return the columns' widths. Those `so_far` have had their header.

    On a terminal that is far too narrow, each cell gets a line.
    """
    widths = [max(map(_width, column)) for column in zip(names, *cells, strict=True)]
    widths = list(map(max, widths, so_far or widths))
    if cells and file.isatty() and _is_far_too_wide(widths):
        lines = [""] * bool(so_far) + _records(names, cells)
    else:
        header = [] if so_far else [names, ["-" * width for width in widths]]
        lines = [_line(row, widths, to_right) for row in (*header, *cells)]
    file.write("".join(f"{line}\n" for line in lines).encode())
    return widths


def _is_far_too_wide(widths: list[int]) -> bool:
    import shutil

    return sum(widths) + len(_GAP) * len(widths) > 2 * shutil.get_terminal_size().columns


def _cells(rows: pa.Table) -> list[list[str]]:
    import pyarrow as pa

    def as_cells(table: pa.Table) -> list[list[str]]:
        values = zip(*(column.to_pylist() for column in table.columns), strict=True)
        return [["" if value is None else printable(str(value)) for value in row] for row in values]

    # Python prints these types as DuckDB does, which is slow to load. Its dates have a smaller range, though.
    if all(pa.types.is_integer(kind) or kind in (pa.string(), pa.date32()) for kind in rows.schema.types):
        with suppress(OverflowError):
            return as_cells(rows)
    from pgnlake._output.rows import cast_to_text

    return as_cells(cast_to_text(rows))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _line(cells: list[str], widths: list[int], to_right: list[bool]) -> str:
    padded = []
    for cell, width, is_right in zip(cells, widths, to_right, strict=True):
        padding = " " * (width - _width(cell))
        padded.append(padding + cell if is_right else cell + padding)
    return _GAP.join(padded).rstrip()


def _records(names: list[str], cells: list[list[str]]) -> list[str]:
    widths = [max(map(_width, names)), 0]
    lines = []
    for row in cells:
        lines += [_line([name, cell], widths, [False, False]) for name, cell in zip(names, row, strict=True)] + [""]
    return lines[:-1]


def _score_bar(white: int, draws: int, black: int) -> str:
    """Return a bar in which White's wins are solid, draws shaded and Black's wins faint."""
    total = white + draws + black
    if not total:
        return ""
    solid, shaded = round(_BAR_WIDTH * white / total), round(_BAR_WIDTH * (white + draws) / total)
    return "█" * solid + "▒" * (shaded - solid) + "░" * (_BAR_WIDTH - shaded)


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"


def _move_cells(row: dict[str, Any]) -> list[str]:
    return [
        row["san"],
        *(f"{row[name]:,}" for name in _COUNTS),
        _percent(row["white_score"]),
        _score_bar(row["white_wins"], row["draws"], row["black_wins"]),
        _percent(row["score"]),
        *(str(row[name] or "") for name in _WHOLE_NUMBERS),
        printable(row["opening"] or ""),
    ]


def _write_top_games(file: BinaryIO, db: pgnlake.Database, moves_by_game: dict[int, str]) -> None:
    names = ["game_id", "white", "white_elo", "black", "black_elo", "result", "year"]
    games = db.sql(
        f"SELECT {', '.join(names)} FROM games WHERE game_id IN ({', '.join(map(str, moves_by_game))}) "
        f"ORDER BY coalesce(white_elo, 0) + coalesce(black_elo, 0) DESC, game_id LIMIT {_TOP_GAMES}"
    ).to_pylist()
    cells = [[moves_by_game[game["game_id"]], *(printable(str(game[name] or "")) for name in names)] for game in games]
    _write_aligned(file, ["top games", *names], cells, [False, *(name.endswith(("id", "elo")) for name in names)])
