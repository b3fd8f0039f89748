"""What each list of the form offers, in a player's words."""

from typing import NamedTuple

from pgnlake import presets
from pgnlake._arguments import OPTIONS, UNKNOWN_SPEED
from pgnlake._line import MOTIFS, SPEEDS, VARIANTS

# The names that need more than spaces and a capital.
_TITLES = {
    "isolated_queens_pawn": "Isolated queen's pawn",
    "carlsbad": "Carlsbad structure",
    "maroczy_bind": "Maróczy bind",
    "minor_piece_ending": "Minor-piece ending",
    "opposite_bishops": "Opposite-coloured bishops",
    "opposite_castling": "Opposite-side castling",
    "back_rank_mate": "Back-rank mate",
    "anastasia_mate": "Anastasia's mate",
    "boden_mate": "Boden's mate",
}


class Choice(NamedTuple):
    title: str
    group: str | None = None
    note: str | None = None
    """It takes the place of the field's line of help while it is chosen."""


def _title(name: str) -> str:
    return _TITLES.get(name) or name.replace("_", " ").capitalize()


def choices_of(keyword: str) -> dict[str, Choice]:
    """Return an option's choices by their values. `Selection` lacks most, since `--help` would have to load them."""
    if keyword == "preset":
        return {name: Choice(_title(name), each.group, f"{each.description}.") for name, each in presets().items()}
    if keyword == "motif":
        return {name: Choice(_title(name), "Mates" if name.endswith("_mate") else "Tactics") for name in MOTIFS}
    names = {"speed": (*SPEEDS, UNKNOWN_SPEED), "variant": VARIANTS}.get(keyword, OPTIONS[keyword].choices)
    return {name: Choice(_title(name)) for name in names}
