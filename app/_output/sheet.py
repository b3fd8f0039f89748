"""A printable page of diagrams, with their solutions at its end. It needs no other file, and has no script."""

from collections.abc import Sequence
from html import escape
from typing import Any

from pgnlake._board import Board, piece_drawings

MAX_DIAGRAMS = 1000
SOLUTION_PLIES = 9

_STYLE = """
@page { margin: 12mm; }
body { font: 11pt/1.35 Georgia, serif; max-width: 180mm; margin: 0 auto; color: #000; background: #fff; }
figure { display: inline-block; width: 67mm; margin: 0 10mm 4mm; vertical-align: top; break-inside: avoid; }
figure svg { display: block; width: 100%; height: auto; outline: 1px solid #000; }
figcaption { margin-top: 1mm; }
small { display: block; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
h2 { break-before: page; }
li { margin-bottom: 2mm; break-inside: avoid; }
li::marker { font-weight: bold; }
@media screen { body { padding: 8mm 0; } }
ol { padding-left: 12mm; }
"""


def sheet(rows: Sequence[dict[str, Any]]) -> str:
    """Return the page for some positions, as `position_rows` gives them."""
    diagrams = "\n".join(_diagram(number, row) for number, row in enumerate(rows, 1))
    solutions = "\n".join(f"<li>{escape(row['moves'] or 'No moves follow.')}</li>" for row in rows)
    return (
        f'<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n<title>Diagrams</title>\n<style>{_STYLE}</style>\n'
        f'<svg width="0" height="0" style="position: absolute"><defs>{piece_drawings()}</defs></svg>\n'
        f"{diagrams}\n<h2>Solutions</h2>\n<ol>\n{solutions}\n</ol>\n</html>\n"
    )


def _diagram(number: int, row: dict[str, Any]) -> str:
    is_black = row["fen"].split()[1] == "b"
    drawing = Board(row["fen"]).svg(flipped=is_black, with_pieces=False)
    players = f"{row['white'] or '?'} - {row['black'] or '?'}" if row["white"] or row["black"] else None
    game = ", ".join(filter(None, (players, row["event"])))
    caption = f"<b>{number}.</b> {'Black' if is_black else 'White'} to move<small>{escape(game[:200])}</small>"
    return f"<figure>{drawing}<figcaption>{caption}</figcaption></figure>"
