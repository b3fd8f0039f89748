"""Finding a motif or a preset by its name, however that is spelt: back_rank_mate, "Back-rank mate" or backRankMate."""

import re
from collections.abc import Mapping

from pgnlake.ext import native
from pgnlake.store.errors import UsageError

from .replay.presets import load_presets

COLORS = ("white", "black")
PLAYER_SIDES = ("player", "opponent")


def split_side(subject: str, text: str) -> tuple[str, str | None]:
    """Return the name in a text such as "fork:white", and the side after it, if any."""
    name, has_side, side = text.partition(":")
    if has_side and side.lower() not in (*COLORS, *PLAYER_SIDES):
        raise UsageError(f"a {subject}'s name may end in :white or :black, or :player or :opponent, and not in :{side}")
    return name, side.lower() or None


def motif_named(text: str) -> str:
    return _look_up("motif", text, {name: name for name in native.MOTIFS})


def preset_named(text: str) -> str:
    return _look_up("preset", text, _preset_names())


def _preset_names() -> dict[str, str]:
    return {each: name for name, preset in load_presets().items() for each in (name, *preset.other_names)}


def _look_up(subject: str, text: str, names: Mapping[str, str]) -> str:
    """Return the name that a text stands for, or raise UsageError with the nearest."""
    by_letters = {_letters(each): name for each, name in names.items()}
    if name := by_letters.get(_letters(text)):
        return name
    for other, others in (("motif", native.MOTIFS), ("preset", _preset_names())):
        if _letters(text) in map(_letters, others):
            raise UsageError(f"{text} is a {other}, and not a {subject}: use --{other} {text}")
    from difflib import get_close_matches

    near = [each for each in by_letters if len(_letters(text)) > 3 and each.startswith(_letters(text))]
    near = near or get_close_matches(_letters(text), by_letters, n=1)
    guess = f"; did you mean {by_letters[near[0]]}?" if near else "."
    raise UsageError(f"there is no {subject} {text!r}{guess} There are {', '.join(dict.fromkeys(names.values()))}")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
