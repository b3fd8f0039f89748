"""A comment taken apart: its prose, what it draws on the board, and what only a program was meant to read."""

import re
from typing import Any

_COMMAND = re.compile(r"\[%(\w++)\s?([^\[\]]*)\]|\[#\]")  # [#] is ChessBase's place for a diagram
_EVALUATION = re.compile(r"([+-]?\d{1,4}\.\d+)(?:[,/]\d+)?|#([+-]?\d{1,4})(?:[,/]\d+)?")
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_SHAPE = re.compile(r"([GRYBOC])([a-h][1-8])([a-h][1-8])?")
_SCORE = r"(?:[+-]?(?:\d+\.\d\d|[M#]-?\d+)|ERR)"
_FIELD = r"\w++=[^,]*+"
_ENGINE_OUTPUT = re.compile(
    "|".join(
        [
            rf"book(?:$|(?:, {_FIELD})++[, ]*)",
            r"(?:White|Black)EngineOptions: .*",
            # TCEC and fastchess: d=33, pv=h6 Bh4, wv=0.15, but not a8=Q, h1=Q and wins.
            rf"(?=(?:{_FIELD}, ?)*?(?:d|depth|n|nodes|pv|ev|wv|mt|tl)=){_FIELD}(?:, ?{_FIELD})++[, ]*",
            # A match runner or an interface: +0.35/17 1.1s, perhaps with a line in brackets, or with further fields.
            # A score that a sentence goes on from is that sentence's subject, and stays.
            rf"(?:\([^()]*\) )?{_SCORE}(?: \d+)?/\d++(?:,? \d+(?:[.:]\d+)*(?:m?s)?(?![^ ,]))*+"
            rf"(?: \([^()]*\))?(?:,? {_FIELD})*+(?:$|,(?! [a-z])[, ]*|(?= [A-Z][a-z]*\b))",
            # Lichess's analysis.
            r"(?:\([^()]*→[^()]*\) )?(?:Inaccuracy|Mistake|Blunder|Checkmate is now unavoidable"
            r"|(?:Lost forced|Not the best) checkmate sequence)\. "
            r"(?:(?P<best>\S+) was best|(?:The b|B)est move was (?P<was_best>\S+))\.",
        ]
    )
)


def comment_parts(text: str) -> dict[str, Any]:
    """Return `prose` and `folded`, which are texts; `shapes`; `readings`; and the move that an engine calls `best`.

    `readings` are named as the columns of `moves`, which a variation does not have.
    """
    shapes: dict[str, dict[str, str]] = {}  # each once, however often it is written
    readings: dict[str, float] = {}
    folded = []

    def take_command(command: re.Match[str]) -> str:
        name, value = command.groups("")
        drawn = [_SHAPE.fullmatch(each) for each in value.replace(",", " ").split()] if name in ("cal", "csl") else []
        shapes.update({each[0]: {"color": each[1], "from": each[2], "to": each[3]} for each in drawn if each})
        readings.update(_readings(name, value.strip()))
        if not (drawn and all(drawn)):
            folded.append(command[0])
        return " "

    prose, best = " ".join(_COMMAND.sub(take_command, text).split()), None
    if output := _ENGINE_OUTPUT.match(prose):
        folded.append(output[0].strip())
        best = output["best"] or output["was_best"]
        prose = prose[output.end() :].strip()
    return {
        "prose": prose,
        "folded": " ".join(folded),
        "shapes": [*shapes.values()],
        "readings": readings,
        "best": best,
    }


def _readings(command: str, value: str) -> dict[str, float]:
    """Return the clock or the evaluation in a command, but only if its form makes the unit certain."""
    if command == "eval" and (score := _EVALUATION.fullmatch(value)):
        return {"eval_cp": round(float(score[1]) * 100)} if score[1] else {"eval_mate": int(score[2])}
    if command == "clk" and (clock := _CLOCK.fullmatch(value)):
        return {"clock": int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3])}
    return {}
