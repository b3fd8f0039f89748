"""What each list of the form offers, in a player's words."""

from typing import NamedTuple

from pgnlake import presets
from pgnlake._arguments import OPTIONS, UNKNOWN_SPEED
from pgnlake._page.line import MOTIFS, SPEEDS, VARIANTS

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

# For a player to know each by. docs/motifs.md has the exact rules.
_MOTIF_NOTES = {
    "fork": "One man attacks two pieces, and wins one.",
    "pin": "A man that shields its king cannot take, or flee.",
    "skewer": "A piece steps aside, and the one behind it is taken.",
    "discovered_attack": "A man moves away, and uncovers a check or a capture.",
    "double_check": "Two men give check at once.",
    "sacrifice": "Two points of material or more are given up, on purpose.",
    "smothered_mate": "A knight mates a king that its own men hem in.",
    "back_rank_mate": "Mate along the home rank, behind the king's own men.",
    "anastasia_mate": "A rook or queen mates on the edge file, with a knight's help.",
    "hook_mate": "A rook mates, guarded by a knight that a pawn guards.",
    "arabian_mate": "A rook and a knight mate in the corner.",
    "boden_mate": "Two bishops mate on crossing diagonals.",
    "double_bishop_mate": "Two bishops mate from the same side.",
    "dovetail_mate": "A queen mates from the next square, and the king's own men block its escape.",
}


class Choice(NamedTuple):
    title: str
    group: str | None = None
    note: str | None = None
    """It takes the place of the field's line of help while it is chosen."""


def _title(name: str) -> str:
    return _TITLES.get(name) or name.replace("_", " ").capitalize()


def _motif(name: str) -> Choice:
    note = f"{_MOTIF_NOTES.get(name, '')} {OPTIONS['motif'].note}".lstrip()
    return Choice(_title(name), "Mates" if name.endswith("_mate") else "Tactics", note)


def choices_of(keyword: str) -> dict[str, Choice]:
    """Return an option's choices by their values. `Selection` lacks most, since `--help` would have to load them."""
    if keyword == "preset":
        return {name: Choice(_title(name), each.group, f"{each.description}.") for name, each in presets().items()}
    if keyword == "motif":
        return {name: _motif(name) for name in MOTIFS}
    names = {"speed": (*SPEEDS, UNKNOWN_SPEED), "variant": VARIANTS}.get(keyword, OPTIONS[keyword].choices)
    return {name: Choice(_title(name)) for name in names}
