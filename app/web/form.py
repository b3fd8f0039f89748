"""The page's filters as a selection. The page sends no SQL: the condition is made here, from numbers and lists."""

from dataclasses import dataclass, replace
from typing import Self

from pgnlake.ext import native
from pgnlake.queries.search.selection import Selection

from .fields import FieldError, Fields, blamed_on, choice_in, number_in, text_in
from .line import Line

UNKNOWN_SPEED = "unknown"

_MAX_PATTERNS = 8
_MAX_PLIES = 20_000
_BOUNDS = {
    "min_elo": "white_elo >= {0} AND black_elo >= {0}",
    "max_elo": "white_elo <= {0} AND black_elo <= {0}",
    "min_year": "year >= {0}",
    "max_year": "year <= {0}",
}


@dataclass(frozen=True)
class Form:
    line: Line
    selection: Selection
    """With no position, it takes games from every start."""
    conditions: dict[str, str]
    """By what a game must have for each to be decided: `speed`, `rating` or `year`."""

    @classmethod
    def of(cls, fields: Fields) -> Self:
        line, conditions = Line.of(fields), _conditions_in(fields)
        terms = line.search_terms() if line.has_position else {"variant": line.variant}
        player, opponent = text_in(fields, "player"), text_in(fields, "opponent")
        color = choice_in(fields, "color", ("white", "black"))
        selection = Selection(
            **terms,
            where=list(conditions.values()) or None,
            player=player,
            opponent=opponent,
            color=color if player or opponent else None,
        )
        return cls(line, _with_scan(selection, fields), conditions)

    def lacking(self, need: str) -> Selection:
        """Select the games that meet all the rest, and are left out only because they lack a speed, rating or year."""
        where = [f"({each}) IS NULL" if name == need else each for name, each in self.conditions.items()]
        return replace(self.selection, where=where)


def _conditions_in(fields: Fields) -> dict[str, str]:
    conditions = {}
    if speed := choice_in(fields, "speed", (*native.SPEEDS, UNKNOWN_SPEED)):
        conditions["speed"] = "speed IS NULL" if speed == UNKNOWN_SPEED else f"speed = '{speed}'"
    for need, names in (("rating", ("min_elo", "max_elo")), ("year", ("min_year", "max_year"))):
        least, most = numbers = [number_in(fields, name) for name in names]
        if least is not None and most is not None and least > most:
            raise FieldError(names[1], f"{most} is below {least}, so no game could fit")
        terms = [
            _BOUNDS[name].format(number) for name, number in zip(names, numbers, strict=True) if number is not None
        ]
        if terms:
            conditions[need] = " AND ".join(terms)
    return conditions


def _with_scan(selection: Selection, fields: Fields) -> Selection:
    material = text_in(fields, "material")
    patterns = [each for each in (text_in(fields, "pattern") or "").split(";") if each.strip()]
    plies = number_in(fields, "for")
    if not (material or patterns):
        return selection
    if len(patterns) > _MAX_PATTERNS:
        raise FieldError("pattern", f"at most {_MAX_PATTERNS} can follow one another here")
    if plies is not None and not 1 <= plies <= _MAX_PLIES:
        raise FieldError("for", f"it must be from 1 to {_MAX_PLIES:,}")
    # Each is parsed alone, so that a refusal can name its field.
    for name, alone in (("material", Selection(material=material)), ("pattern", Selection(pattern=patterns))):
        with blamed_on(name):
            _ = alone.scan
    either_color = bool(text_in(fields, "either_color"))
    return replace(selection, material=material, pattern=patterns, either_color=either_color, for_=plies)
