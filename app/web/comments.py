"""A comment taken apart: its prose, what it draws on the board, and what only a program was meant to read."""

import re
from typing import Any

_COMMAND = re.compile(r"\[%(\w++)\s?([^\[\]]*)\]")
_SHAPE = re.compile(r"([GRYBOC])([a-h][1-8])([a-h][1-8])?")
_SCORE = r"(?:[+-]?(?:\d+\.\d\d|[M#]-?\d+)|ERR)"
_ENGINE_OUTPUT = re.compile(
    "|".join(
        [
            r"book(?:$|,)",
            r"(?:White|Black)EngineOptions: .*",
            # TCEC and fastchess: d=33, pv=h6 Bh4, wv=0.15,
            r"(?:\w+=[^,]*, ?)+\w+=[^,]*,?",
            # A match runner or an interface: +0.35/17 1.1s, perhaps with a line in brackets, or with further fields.
            rf"(?:\([^()]*\) )?{_SCORE}(?: \d+)?/\d+(?:,? [\d.:]+(?:m?s)?(?![\w-]))*"
            r"(?: \([^()]*\))?(?:,? \w+=[^,]*)*,?",
            # Lichess's analysis.
            r"(?:\([^()]*→[^()]*\) )?(?:Inaccuracy|Mistake|Blunder|Checkmate is now unavoidable"
            r"|(?:Lost forced|Not the best) checkmate sequence)\. "
            r"(?:(?P<best>\S+) was best|(?:The b|B)est move was (?P<was_best>\S+))\.",
        ]
    )
)


def comment_parts(text: str) -> dict[str, Any]:
    """Give `prose` and `folded`, which are texts; `shapes`; a `score`; and the move that an engine calls `best`."""
    parts: dict[str, Any] = {"shapes": [], "score": None, "best": None}
    folded = []

    def take_command(command: re.Match[str]) -> str:
        name, value = command.groups()
        shapes = [_SHAPE.fullmatch(each) for each in value.replace(",", " ").split()] if name in ("cal", "csl") else []
        parts["shapes"] += [{"color": each[1], "from": each[2], "to": each[3]} for each in shapes if each]
        if name == "eval" and re.fullmatch(r"[+-]?\d+\.\d+|#[+-]?\d+", value):
            parts["score"] = value
        if not (shapes and all(shapes)):
            folded.append(command[0])
        return " "

    prose = " ".join(_COMMAND.sub(take_command, text).split())
    if output := _ENGINE_OUTPUT.match(prose):
        folded.append(output[0])
        parts["best"] = output["best"] or output["was_best"]
        prose = prose[output.end() :].strip()
    return parts | {"prose": prose, "folded": " ".join(folded)}
