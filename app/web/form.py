"""The page's query string as a selection. The page sends no SQL: the condition is made here, from numbers and lists."""

import re
from collections.abc import Mapping

from pgnlake.ext import native
from pgnlake.queries.selection import Selection
from pgnlake.store.errors import UsageError

_MOST_CHARACTERS = 8000
_MOST_PATTERNS = 8
_BOUNDS = {
    "min_elo": "white_elo >= {0} AND black_elo >= {0}",
    "max_elo": "white_elo <= {0} AND black_elo <= {0}",
    "min_year": "year >= {0}",
    "max_year": "year <= {0}",
}


def text_in(form: Mapping[str, str], name: str) -> str | None:
    text = form.get(name, "").strip()
    if len(text) > _MOST_CHARACTERS:
        raise UsageError(f"{name} is too long")
    return text or None


def number_in(form: Mapping[str, str], name: str) -> int | None:
    text = text_in(form, name)
    if text is not None and not re.fullmatch("[0-9]{1,15}", text):
        raise UsageError(f"{name} must be a whole number")
    return None if text is None else int(text)


def line_in(form: Mapping[str, str]) -> Selection:
    """The position alone, as moves. They go on from `fen`, if there is one."""
    variant, fen, moves = text_in(form, "variant"), text_in(form, "fen"), text_in(form, "moves") or ""
    if tag := re.search(r'\[Variant "([^"]*)"\]', moves):
        variant = native.canonical_variant(tag[1]) or variant
    if fen:
        moves = f'[FEN "{Selection(fen=fen, variant=variant).position.completions[0].fen}"]\n\n{moves}'
    return Selection(moves=moves, variant=variant)


def as_short_as_typed(form: Mapping[str, str], fen: str) -> str:
    """What a typed FEN leaves open, such as the castling rights, stays open in the positions that follow from it."""
    typed = text_in(form, "fen")
    short = typed and Selection(fen=typed, variant=text_in(form, "variant")).position.short_fen
    return " ".join(fen.split()[: len(short.split())]) if short else fen


def selection_in(form: Mapping[str, str]) -> Selection:
    """With no position, a scan or Chess960 takes games from every start."""
    material = text_in(form, "material")
    patterns = [each for each in (text_in(form, "pattern") or "").split(";") if each.strip()]
    if len(patterns) > _MOST_PATTERNS:
        raise UsageError(f"at most {_MOST_PATTERNS} patterns can follow one another here")
    line = line_in(form)
    fen = as_short_as_typed(form, line.position.fen)
    is_short = fen != line.position.fen
    is_scan = bool(material or patterns)
    is_from_any_start = not line.moves and (is_scan or line.variant == "chess960")
    return Selection(
        fen=fen if is_short else None,
        moves=None if is_short or is_from_any_start else line.moves,
        variant=line.variant,
        where=_condition(form),
        player=text_in(form, "player"),
        opponent=text_in(form, "opponent"),
        color=text_in(form, "color"),
        material=material,
        pattern=patterns,
        either_color=is_scan and bool(text_in(form, "either_color")),
        for_=number_in(form, "for") if is_scan else None,
    )


def _condition(form: Mapping[str, str]) -> str | None:
    terms = [term.format(number) for name, term in _BOUNDS.items() if (number := number_in(form, name)) is not None]
    if speed := text_in(form, "speed"):
        if speed not in native.SPEEDS:
            raise UsageError(f"the speeds are {', '.join(native.SPEEDS)}")
        terms.append(f"speed = '{speed}'")
    return " AND ".join(terms) or None
