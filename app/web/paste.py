"""Pasted or typed text as a line: a game, a FEN or EPD, or moves that go where their numbers say."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from pgnlake import QueryError, UsageError
from pgnlake._page.line import VARIANTS, Line, parse_first_game

from .fields import MAX_CHARACTERS, in_page_words

MAX_PASTED_BYTES = 4 << 20

# What comes along when moves or a FEN are copied from a page, a book or a chat.
_QUOTES = "\"'`“”„‘’«»"  # noqa: RUF001
_MARKUP = re.compile(r"\A(?:```\w*\n|\[(?:pgn|fen)\])|(?:```|\[/(?:pgn|fen)\])\Z", re.IGNORECASE)
_LINK = re.compile(r"(?:https?://|(?:[\w-]+\.)+[a-z]{2,}/)\S*")
_UCI_START = re.compile(r"\A(?:position\s+)?startpos(?:\s+moves\b|\Z)")
_NUMBER_BEFORE_MOVE = re.compile(r"(?<![\w.])[1-9][0-9]{0,2} ?[.…][.…\s]*+(?![0-9])")
_PART_OF_MOVES = re.compile(r"[^\W\d][1-8](?!\d)|[O0]-[O0]|[{;\[]")
_SEMICOLON_AFTER_MOVE = re.compile(r"(?<=\S);(?=[ \t]*[0-9]{1,3}\.)")
_MAX_HEADING_CHARACTERS = 300

_BOARD = r"(?:[1-8pnbrqkPNBRQK~]+/){7}[1-8pnbrqkPNBRQK~]+"
_TAG = re.compile(r'^[ \t]*\[\w+\s+["“]', re.MULTILINE)
_FEN = re.compile(
    rf"""[\s{_QUOTES}(\[]* (?i: (?:position\s+)? (?:fen|epd) [\s:={_QUOTES}]* )?
    ( {_BOARD} (?: /[pnbrqPNBRQ]* | \[\w*\] )?
      (?: [\s_]+ [wbWB] (?: [\s_]+ (?:[KQkqA-Ha-h]{{1,4}}|[-\u2013\u2014]) (?: [\s_]+ (?:[a-h][36]|[-\u2013\u2014])
          (?: [\s_]+ \d\+\d )? (?: [\s_]+ \d+ (?![\d-]|\.\s*\S) ){{0,2}} (?: [\s_]+ \+\d\+\d )?
      )? )? )? ) (?![\w/]) [{_QUOTES})\],]* (?: \.\Z )?""",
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
    text, linked_variant = _read_link(text := _unwrap(text)) or (text, None)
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
    heading, moves = _bare_moves(text)
    line, notes = _read_moves(moves, shown, chosen_variant)
    return Pasted(line, [f"“{heading}” was taken as a heading.", *notes] if heading else notes)


def _unwrap(text: str) -> str:
    """Take off white space, a forum's or a chat's marks for a block, and quotes round it all."""
    text = _MARKUP.sub("", text.strip("\ufeff\u200b \t\r\n")).strip()
    return text.strip(_QUOTES).strip() if text.startswith(tuple(_QUOTES)) else text


def _read_link(text: str) -> tuple[str, str | None] | None:
    """Return the FEN or the moves in a link, and the variant that it names; or None if the text is no link."""
    link = _LINK.match(text := text.strip("<>"))
    if not link:
        return None
    address = unquote(link[0])
    if board := re.search(f"(?<=[/=]){_BOARD}[^?&#]*", address):
        variants = [part for part in address[: board.start()].lower().split("/") if part in VARIANTS]
        # A plus is a space in a query, but for those that count checks.
        fen = re.sub(r"([+_ ]\d\+\d(?=[+_ ]\d+[+_ ]\d)|[+_ ]\+\d\+\d$)|[+_]", _space_for, board[0])
        return fen + text[link.end() :], variants[-1] if variants else None
    if moves := re.search("/pgn/([^?]+)", link[0].partition("#")[0]):
        return "1. " + re.sub(r"\A1\.", "", unquote(re.sub("[_+]", " ", moves[1]))), None
    if rest := text[link.end() :].strip():  # it says where the rest is from
        return rest, None
    raise UsageError("That link has no position in it, and this page fetches nothing. Paste the game's PGN instead.")


def _bare_moves(text: str) -> tuple[str, str]:
    """Return the heading that stands before the first numbered move, if any; and the moves as PGN would have them."""
    text = _UCI_START.sub("1. ", text)
    if re.fullmatch(r"\([^()]*\)", text):  # a variation, copied with its brackets
        text = text[1:-1]
    if re.match(r"[0-9]+\)", text):
        text = re.sub(r"(?<!\S)([0-9]+)\)", r"\1.", text)
    number = _NUMBER_BEFORE_MOVE.search(text, 0, _MAX_HEADING_CHARACTERS)
    heading = text[: number.start()] if number else ""
    if _PART_OF_MOVES.search(heading) or not any(letter.isalpha() for letter in heading):
        heading = ""
    # Books write "1.e4 e5; 2.Nf3", where PGN would see a comment.
    return " ".join(heading.split()), _SEMICOLON_AFTER_MOVE.sub(" ", text[len(heading) :])


def _space_for(separator: re.Match[str]) -> str:
    return f" {separator[0][1:]}"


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
