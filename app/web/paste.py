"""Pasted or typed text as a line: a game, a FEN or EPD, or moves that go where their numbers say."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pgnlake.ext import native
from pgnlake.ingest.tables import to_batches
from pgnlake.queries import kernels
from pgnlake.store.errors import QueryError, UsageError

from .fields import MOST_CHARACTERS, in_page_words
from .line import Line

MOST_PASTED_BYTES = 4 << 20

_QUOTES = "\"'`“”„‘’«»"  # noqa: RUF001
_TAG = re.compile(r'^[ \t]*\[\w+\s+"', re.MULTILINE)
_FEN = re.compile(
    rf"""[\s{_QUOTES}(\[]* (?: (?i: (?:position\s+)? (?:fen|epd) ) [\s:={_QUOTES}]* | https?://\S*?[/=] )?
    ( (?: [1-8pnbrqkPNBRQK~]+ / ){{7}} [1-8pnbrqkPNBRQK~]+ (?: /[pnbrqPNBRQ]* | \[\w*\] )?
      (?: [\s_]+ [wb] (?: [\s_]+ (?:[KQkqA-Ha-h]{{1,4}}|-) (?: [\s_]+ (?:[a-h][36]|-)
          (?: [\s_]+ \d\+\d )? (?: [\s_]+ \d+ (?![.\d-]) ){{0,2}} (?: [\s_]+ \+\d\+\d )?
      )? )? )? ) (?![\w/]) [{_QUOTES})\],]* (?: [?&\#]\S* )?""",
    re.VERBOSE,
)
_LIKE_A_FEN = re.compile(r"\S*/\S*/\S*/\S*/")
_EPD_OPERATION = re.compile(r';|(?!moves\b)[a-z_]{2,}(?:[\s;]|$)|[a-z][0-9]\s+"')
_FIRST_NUMBER = re.compile(r"(?:\s|\{[^}]*\}|;[^\n]*\n)*+([1-9][0-9]{0,2})(?=[.…\s])([.…\s]*)")


class Pasted(NamedTuple):
    line: Line
    notes: list[str]


def read_pasted(text: str, shown: Line, chosen_variant: str | None) -> Pasted:
    """Raises UsageError unless all of the text can be played.

    The variant of the line that is shown holds only for moves that go on from it, unless the user chose it.
    """
    text = text.strip("\ufeff \t\r\n")
    if _TAG.search(text):
        return _read_game(text)
    if fen := _FEN.match(text.replace("%20", " ")):
        rest = fen.string[fen.end() :].strip()
        moves = "" if _EPD_OPERATION.match(rest) else rest.removeprefix("moves")
        start = fen[1].replace("_", " ")
        return _first_legal(*(partial(_going_on, Line(each, start), moves) for each in (chosen_variant, shown.variant)))
    text = text.strip(_QUOTES)
    if _LIKE_A_FEN.match(text):
        return _first_legal(partial(_going_on, Line(chosen_variant, text), ""))
    return _first_legal(*(partial(_going_on, start, text) for start in _starts_for(text, shown, chosen_variant)))


def _starts_for(moves: str, shown: Line, chosen_variant: str | None) -> list[Line]:
    """Give the lines that the moves may go on from, the likeliest first."""

    def up_to(ply: int) -> Line:
        return Line(shown.variant, shown.fen, " ".join(shown.sans[:ply]))

    afresh = Line(chosen_variant, None)
    numbered = _FIRST_NUMBER.match(moves)
    if not numbered:
        return [up_to(shown.ply), afresh] if shown.has_position else [afresh, up_to(0)]
    number, is_blacks = int(numbered[1]), numbered[2].count(".") > 1 or "…" in numbered[2]
    fields = shown.fens[0].split()
    ply = 2 * (number - int(fields[-1])) + is_blacks - (fields[1] == "b")
    if number == 1 and not is_blacks:
        is_start_meant = shown.fen and (not shown.ply or chosen_variant == "chess960")
        return [afresh] if ply else [up_to(0), afresh] if is_start_meant else [afresh, up_to(0)]
    if 0 <= ply <= len(shown.sans):
        return [up_to(ply)]
    if shown.fen and fields[-1] == "1":  # a diagram's FEN seldom has the right number
        return [up_to(shown.ply)]
    side = "Black" if is_blacks else "White"
    raise UsageError(f"That begins with {side}'s move {number}, and the line on the board does not lead up to it.")


def _first_legal(*readings: Callable[[], Pasted]) -> Pasted:
    errors = []
    for reading in readings:
        try:
            return reading()
        except UsageError as error:
            errors.append(error)
    raise errors[0]


def _going_on(line: Line, moves: str) -> Pasted:
    try:
        line.check()
    except QueryError as error:
        raise UsageError(f"That is not a position: {in_page_words(str(error))}.") from None
    if line.fen:
        position = kernels.position(line.fen, line.variant)
        line = Line(line.variant, position.short_fen or position.fen, line.movetext)
    if not moves.strip() and line.fen:
        return Pasted(Line(line.variant or _named(line.rules), line.fen), [])
    # The reader gets the position itself, so that it goes by the numbers and the language of the new moves alone.
    tags = f'[Variant "{line.rules}"]\n' if line.variant or line.rules != "standard" else ""
    tags += f'[FEN "{line.fens[-1]}"]\n' if line.has_position else ""
    more, notes = _read_game(f"{tags}\n{moves}")
    if not more.movetext:
        raise UsageError("That has no move, FEN or game in it.")
    return Pasted(Line(line.variant or more.variant, line.fen, f"{line.movetext} {more.movetext}".strip()), notes)


def _read_game(pgn: str) -> Pasted:
    """Read the main line of the first game, just as an import would."""
    text = f"{pgn}\n".encode()
    tables = to_batches(native.Batch(text, stop=len(text), end="end", column=0, keep_games=True), "")
    problems = tables["problems"].to_pylist() if "problems" in tables else []
    if "games" not in tables:
        raise UsageError("That has no move, FEN or game in it.")
    games = tables["games"]
    [game] = games.slice(0, 1).to_pylist()
    own = [problem for problem in problems if problem["game_id"] in (None, game["game_id"])]
    if not game["complete"]:
        last_error = [problem for problem in own if problem["severity"] == "error"][-1]
        raise UsageError(f"That cannot be played: {in_page_words(last_error['message'])}.")
    movetext = " ".join(kernels.replay("san", games["packed_moves"].slice(0, 1))[0].as_py())
    if len(movetext) > MOST_CHARACTERS:
        raise UsageError("That game is too long to explore here.")
    notes = [
        in_page_words(each["message"]) for each in own if each["code"] in ("repaired", "move_number", "stray_text")
    ]
    notes = [f"In that text, {note}." for note in notes[:3]]
    if len(games) > 1:
        notes.append(
            "That is board A of the match." if game["board"] else f"That is the first of {len(games):,} games."
        )
    return Pasted(Line(_named(game["variant"]), game["start_fen"], movetext), notes)


def _named(variant: str) -> str | None:
    return None if variant == "standard" else variant
