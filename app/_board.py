"""A position that draws itself, as text or, in a notebook, as SVG."""

import re
from dataclasses import dataclass
from functools import cache

_SQUARE = 45
_CAPTION_HEIGHT = 24
_POCKET_HEIGHT = 32
_PIECE_COLORS = {True: 'fill="#fdfdfb" color="#1a1f23"', False: 'fill="#2f363c" color="#c9d2d7"'}


@dataclass(frozen=True)
class Board:
    fen: str
    last_move: str | None = None
    """In UCI."""

    def __str__(self) -> str:
        rows = (f"{8 - row}  {' '.join(rank)}" for row, rank in enumerate(self._ranks()))
        return "\n".join([*rows, "   a b c d e f g h"])

    def svg(self, top: str = "", bottom: str = "", *, flipped: bool = False, with_pieces: bool = True) -> str:
        """Return an SVG document, with any captions above and below. If `flipped`, it is seen from Black's side.

        Without `with_pieces`, it is for a page that has their drawings already.
        """
        pockets = re.search(r"\[(\w*)\]", self.fen)
        black, white = (
            [letter for letter in pockets[1] if case(letter)] if pockets else None
            for case in (str.islower, str.isupper)
        )
        far, near = (white, black) if flipped else (black, white)
        layers = [_caption(top), _pocket(far), (self._squares(flipped), 8 * _SQUARE), _pocket(near), _caption(bottom)]
        body, height = "", 0
        for drawing, size in layers:
            body += f'<g transform="translate(0 {height})">{drawing}</g>' if size else ""
            height += size
        frame = f'width="{8 * _SQUARE}" height="{height}" viewBox="0 0 {8 * _SQUARE} {height}" font-family="sans-serif"'
        title = f"<title>{_escape(self.fen)}</title>"
        pieces = f"<defs>{piece_drawings()}</defs>" if with_pieces else ""
        return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{title}{pieces}{body}</svg>'

    def _repr_svg_(self) -> str:
        return self.svg()

    def _ranks(self) -> list[str]:
        placement = re.split(r"[ \[]", self.fen)[0].replace("~", "")
        return re.sub(r"\d", lambda empty: "." * int(empty[0]), placement).split("/")

    def _squares(self, flipped: bool) -> str:
        parts = []
        step = -1 if flipped else 1
        for row, rank in enumerate(self._ranks()[::step]):
            for file, letter in enumerate(rank[::step]):
                x, y, name = _SQUARE * file, _SQUARE * row, "abcdefgh"[::step][file] + "87654321"[::step][row]
                shades = ("#e9e0ac", "#adb58a") if name in (self.last_move or "") else ("#e3ebee", "#7fa3b5")
                parts.append(f'<path d="M{x} {y}h{_SQUARE}v{_SQUARE}H{x}z" fill="{shades[(row + file) % 2]}"/>')
                parts += [f'<text x="{x + 2}" y="{y + 9}" font-size="8">{name[1]}</text>'] * (file == 0)
                parts += [f'<text x="{x + 38}" y="{y + 43}" font-size="8">{name[0]}</text>'] * (row == 7)
                parts += [_piece(letter, x, y, _SQUARE)] * (letter != ".")
        return "".join(parts)


def board(fen: str | None = None, *, moves: str | None = None, variant: str | None = None) -> Board:
    """Return the position that a FEN gives or that moves lead to, by default the start. Raises QueryError."""
    from pgnlake.queries import kernels
    from pgnlake.queries.search.plan import Plan

    plan = Plan({"fen": fen, "moves": moves, "variant": variant})
    played = kernels.replay("uci", plan.packed_moves)[0].as_py()
    return Board(plan.position.fen, played[-1] if played else None)


@cache
def piece_drawings() -> str:
    from importlib import resources

    drawings = resources.files(__package__).joinpath("web", "static", "pieces.svg").read_text("utf-8")
    return "".join(re.findall(r"<symbol.*?</symbol>", drawings, re.DOTALL))


def _piece(letter: str, x: int, y: int, size: int) -> str:
    outline = 'stroke="#1a1f23" stroke-width="3" stroke-linecap="round" stroke-linejoin="round"'
    place = f'x="{x}" y="{y}" width="{size}" height="{size}"'
    return f'<use href="#piece-{_escape(letter.lower())}" {place} {outline} {_PIECE_COLORS[letter.isupper()]}/>'


def _escape(text: str) -> str:
    from html import escape  # whose table of entities would slow every start

    return escape(text)


def _caption(text: str) -> tuple[str, int]:
    # XML has no way to write most control characters.
    shown = _escape(re.sub("[\x00-\x1f\ufffe\uffff]", " ", text[:100]))
    band = f'<rect width="100%" height="{_CAPTION_HEIGHT}" fill="#f4f6f7"/>'
    return f'{band}<text x="6" y="17" font-size="14" fill="#1c262c">{shown}</text>', _CAPTION_HEIGHT if text else 0


def _pocket(letters: list[str] | None) -> tuple[str, int]:
    parts = [f'<rect width="100%" height="{_POCKET_HEIGHT}" fill="#b4c9d3"/>']
    for place, letter in enumerate(dict.fromkeys(letters or [])):
        x = place * (_POCKET_HEIGHT + 16)
        parts += [
            _piece(letter, x, 0, _POCKET_HEIGHT),
            f'<text x="{x + 28}" y="28" font-size="12">{(letters or []).count(letter)}</text>',
        ]
    return "".join(parts), 0 if letters is None else _POCKET_HEIGHT
