"""A printable page of diagrams, with any solutions at its end. It needs no other file, and has no script."""

from collections.abc import Sequence
from html import escape
from typing import Any

from pgnlake._board import Board, piece_drawings

MAX_DIAGRAMS = 1000
_MAX_TAG_CHARACTERS = 200

_STYLE = """
@page { margin: 12mm; }
body { font: 11pt/1.35 Georgia, serif; max-width: 180mm; margin: 0 auto; color: #000; background: #fff; }
h1 { font-size: 15pt; margin: 0 0 3mm; text-align: center; }
figure { display: inline-block; width: 84mm; margin: 0 2mm 3mm; vertical-align: top; break-inside: avoid; }
figure svg { display: block; width: 62mm; height: auto; margin: 0 auto; outline: 1px solid #000; }
figcaption { margin-top: 1mm; text-align: center; }
small { display: block; font-size: 9pt; line-height: 1.2; overflow-wrap: anywhere; }
h2 { break-before: page; }
li { margin-bottom: 2mm; break-inside: avoid; }
li::marker { font-weight: bold; }
@media screen { body { padding: 8mm 0; } }
ol { padding-left: 12mm; }
"""


def sheet(rows: Sequence[dict[str, Any]], title: str, *, with_solutions: bool) -> str:
    """Return the page for some positions, as `diagram_rows` gives them."""
    diagrams = "\n".join(_diagram(number, row) for number, row in enumerate(rows, 1))
    solutions = "\n".join(f"<li>{escape(row['moves'] or 'No moves follow.')}</li>" for row in rows)
    ending = f"<h2>Solutions</h2>\n<ol>\n{solutions}\n</ol>\n" if with_solutions else ""
    heading = f"<h1>{escape(title)}</h1>\n" if title else ""
    return (
        f'<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n<title>{escape(title or "Diagrams")}</title>\n'
        f"<style>{_STYLE}</style>\n"
        f'<svg width="0" height="0" style="position: absolute"><defs>{piece_drawings()}</defs></svg>\n'
        f"{heading}{diagrams}\n{ending}</html>\n"
    )


def _diagram(number: int, row: dict[str, Any]) -> str:
    is_black = row["fen"].split()[1] == "b"
    drawing = Board(row["fen"]).svg(flipped=is_black, with_pieces=False)
    white, black, event = ((row[name] or "")[:_MAX_TAG_CHARACTERS] for name in ("white", "black", "event"))
    players = f"{white or '?'} - {black or '?'}" if white or black else ""
    year = str(row["year"] or "")
    occasion = event if year in event else ", ".join(filter(None, (event, year)))
    game = "".join(f"<small>{escape(line)}</small>" for line in (players, occasion) if line)
    caption = f"<b>{number}.</b> {'Black' if is_black else 'White'} to move{game}"
    return f"<figure>{drawing}<figcaption>{caption}</figcaption></figure>"
