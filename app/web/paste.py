"""Pasted or typed text as a line: a game, a FEN or EPD, or moves that go where their numbers say."""

import re
from contextlib import suppress
from typing import NamedTuple

from pgnlake import QueryError, UsageError
from pgnlake._line import Line, parse_first_game

from .fields import MAX_CHARACTERS, in_page_words
from .wrapping import BOARD, QUOTES, bare_moves, read_link, unwrap

MAX_PASTED_BYTES = 4 << 20

_TAG = re.compile(r'^[ \t]*\[\w+\s+["“]', re.MULTILINE)
_FEN = re.compile(
    rf"""[\s{QUOTES}(\[]* (?i: (?:position\s+)? (?:fen|epd) [\s:={QUOTES}]* )?
    ( {BOARD} (?: /[pnbrqPNBRQ]* | \[\w*\] )?
      (?: [\s_]+ [wbWB] (?: [\s_]+ (?:[KQkqA-Ha-h]{{1,4}}|[-\u2013\u2014]) (?: [\s_]+ (?:[a-h][36]|[-\u2013\u2014])
          (?: [\s_]+ \d\+\d )? (?: [\s_]+ \d+ (?![\d-]|\.\s*\S) ){{0,2}} (?: [\s_]+ \+\d\+\d )?
      )? )? )? ) (?![\w/]) [{QUOTES})\],]* (?: \.\Z )?""",
    re.VERBOSE,
)
_LIKE_A_FEN = re.compile(r"\S*/\S*/\S*/\S*/")
_EPD_OPERATIONS = re.compile(r'\A(?:;|(?:[abps]m|id)\s|(?!moves\b)[a-z_]{2,}(?:\s.*)?;|[a-z][0-9]\s+").*')
_FIRST_NUMBER = re.compile(r"(?:\s|\{[^}]*\}|;[^\n]*\n)*+([1-9][0-9]{0,2})(?=[.…\s])([.…\s]*)")
_NOTHING_TO_PLAY = "That has no move, FEN or game in it."


class Pasted(NamedTuple):
    line: Line
    notes: list[str]


def read_pasted(text: str, shown: Line, chosen_variant: str | None) -> Pasted:
    """Return the line that a text leads to. Raises UsageError unless all of it can be played.

    The variant of the line that is shown holds only for moves that go on from it, unless the user chose it.
    """
    text, linked_variant = read_link(text := unwrap(text)) or (text, None)
    fen = _FEN.match(text)
    if _TAG.search(text) and not (fen and fen.end() == len(text)):
        game = _read_game(text)
        if not (game.line.fen or game.line.movetext):
            raise UsageError(_NOTHING_TO_PLAY)
        return game
    if fen:
        variants = [_unless_standard(linked_variant)] if linked_variant else [chosen_variant, shown.variant]
        return _read_position(fen[1], text[fen.end() :].strip(), variants)
    if _LIKE_A_FEN.match(text):
        return _append_moves(Line(chosen_variant, text), "")
    heading, moves = bare_moves(text)
    line, notes = _read_moves(moves, shown, chosen_variant)
    return Pasted(line, [f"“{heading}” was taken as a heading.", *notes] if heading else notes)


def _read_position(fen: str, rest: str, variants: list[str | None]) -> Pasted:
    board, *fields = re.sub("[\u2013\u2014]", "-", fen).replace("_", " ").split()
    notes = [] if fields else ["That does not say whose move it is, so it is White's."]
    start = " ".join([board, fields[0].lower() if fields else "w", *fields[1:]])
    moves = _EPD_OPERATIONS.sub("", rest).removeprefix("moves").strip()
    if moves.startswith("|") and _FEN.match(moves[1:]):
        moves, variants, notes = "", ["bughouse"], [*notes, "That is board A of the match."]
    elif _FEN.match(moves):
        moves, notes = "", [*notes, "That is the first of several positions."]
    line, more_notes = _append_to_first([Line(each, start) for each in variants], moves)
    return Pasted(line, notes + more_notes)


def _read_moves(moves: str, shown: Line, chosen_variant: str | None) -> Pasted:
    starts = _starts_for(moves, shown, chosen_variant)
    if _FIRST_NUMBER.match(moves) or not shown.has_position:
        return _append_to_first(starts, moves)
    board, new_line = starts
    if moves.startswith(("..", "…")) and board.fens[-1].split()[1] == "w":
        raise UsageError("That begins with a move of Black's, and White is to move.")
    try:
        return _append_moves(board, moves)
    except UsageError:
        with suppress(UsageError):
            line, notes = _append_moves(new_line, moves)
            if len(line.sans) > 1:  # one move alone is more likely a slip, which must not cost the line
                return Pasted(line, ["Those moves do not go on from the board, so they begin a new line.", *notes])
        raise


def _starts_for(moves: str, shown: Line, chosen_variant: str | None) -> list[Line]:
    """Return the lines that the moves may go on from, the likeliest first."""

    def up_to(ply: int) -> Line:
        return Line(shown.variant, shown.fen, " ".join(shown.sans[:ply]))

    new_line = Line(chosen_variant, None)
    numbered = _FIRST_NUMBER.match(moves)
    if not numbered:
        return [up_to(shown.ply), new_line] if shown.has_position else [new_line, up_to(0)]
    number, is_blacks = int(numbered[1]), numbered[2].count(".") > 1 or "…" in numbered[2]
    fields = shown.fens[0].split()
    ply = 2 * (number - int(fields[-1])) + is_blacks - (fields[1] == "b")
    if number == 1 and not is_blacks:
        is_start_meant = shown.fen and (not shown.ply or chosen_variant == "chess960")
        return [new_line] if ply else [up_to(0), new_line] if is_start_meant else [new_line, up_to(0)]
    if 0 <= ply <= len(shown.sans):
        return [up_to(ply)]
    if shown.fen and fields[-1] == "1":  # a diagram's FEN seldom has the right number
        return [up_to(shown.ply)]
    side = "Black" if is_blacks else "White"
    raise UsageError(f"That begins with {side}'s move {number}, and the line on the board does not lead up to it.")


def _append_to_first(lines: list[Line], moves: str) -> Pasted:
    """Play the moves after the first of the lines that allows them, or raise the error of the very first."""
    errors = []
    for line in lines:
        try:
            return _append_moves(line, moves)
        except UsageError as error:
            errors.append(error)
    raise errors[0]


def _append_moves(line: Line, moves: str) -> Pasted:
    try:
        line.check()
    except QueryError as error:
        raise UsageError(f"That is not a position: {in_page_words(str(error))}.") from None
    line = line.with_canonical_fen()
    if not moves.strip() and line.fen:
        return Pasted(Line(line.variant or _unless_standard(line.rules), line.fen), [])
    # The reader gets the position itself, so that it goes by the numbers and the language of the new moves alone.
    tags = f'[Variant "{line.rules}"]\n' if line.variant or line.rules != "standard" else ""
    tags += f'[FEN "{line.fens[-1]}"]\n' if line.has_position else ""
    more, notes = _read_game(f"{tags}\n{moves}")
    if not more.movetext:
        raise UsageError(_NOTHING_TO_PLAY)
    return Pasted(Line(line.variant or more.variant, line.fen, f"{line.movetext} {more.movetext}".strip()), notes)


def _read_game(pgn: str) -> Pasted:
    """Return the main line of the first game, with notes on what was repaired or left out."""
    if (parsed := parse_first_game(pgn)) is None:
        raise UsageError(_NOTHING_TO_PLAY)
    game, sans, problems, count = parsed
    if not game["complete"]:
        last_error = [problem for problem in problems if problem["severity"] == "error"][-1]
        raise UsageError(f"That cannot be played: {in_page_words(last_error['message'])}.")
    movetext = " ".join(sans)
    if len(movetext) > MAX_CHARACTERS:
        raise UsageError("That game is too long to explore here.")
    notes = [
        in_page_words(each["message"]).replace("this text belongs to no game", "what is outside the game was left out")
        for each in problems
        if each["code"] in ("repaired", "move_number", "stray_text")
    ]
    notes = [f"In that text, {note}." for note in list(dict.fromkeys(notes))[:3]]
    if count > 1:
        notes.append("That is board A of the match." if game["board"] else f"That is the first of {count:,} games.")
    return Pasted(Line(_unless_standard(game["variant"]), game["start_fen"], movetext), notes)


def _unless_standard(variant: str) -> str | None:
    return None if variant == "standard" else variant
