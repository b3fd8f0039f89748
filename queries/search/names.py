"""Finding a motif or a preset by its name, however that is spelt: back_rank_mate, "Back-rank mate" or backRankMate."""

import re
from collections.abc import Mapping

from pgnlake.ext import native
from pgnlake.store.errors import UsageError

from .replay.presets import Preset, load_presets

_SIDES = ("white", "black")


def motif_named(text: str) -> str:
    return _look_up("motif", text, {name: name for name in native.MOTIFS})


def preset_named(text: str) -> tuple[Preset, tuple[int, ...]]:
    """Return a preset and the colours that may have it: both, unless the text ends in :white or :black."""
    text, has_side, side = text.partition(":")
    if has_side and side.lower() not in _SIDES:
        raise UsageError(f"a preset's name may end in :white or :black, for the side that has it, and not in :{side}")
    presets = load_presets()
    names = {each: name for name, preset in presets.items() for each in (name, *preset.other_names)}
    return presets[_look_up("preset", text, names)], (_SIDES.index(side.lower()),) if has_side else (0, 1)


def _look_up(subject: str, text: str, names: Mapping[str, str]) -> str:
    """Return the name that a text stands for, or raise UsageError with the nearest."""
    by_letters = {_letters(each): name for each, name in names.items()}
    if name := by_letters.get(_letters(text)):
        return name
    for other, others in (("motif", native.MOTIFS), ("preset", load_presets())):
        if _letters(text) in map(_letters, others):
            raise UsageError(f"{text} is a {other}, and not a {subject}")
    from difflib import get_close_matches

    near = [each for each in by_letters if len(_letters(text)) > 3 and each.startswith(_letters(text))]
    near = near or get_close_matches(_letters(text), by_letters, n=1)
    guess = f"; did you mean {by_letters[near[0]]}?" if near else "."
    raise UsageError(f"there is no {subject} {text!r}{guess} There are {', '.join(dict.fromkeys(names.values()))}")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
