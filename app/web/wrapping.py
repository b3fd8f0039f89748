"""Taking off what comes along when moves or a FEN are copied from a page, a book or a chat."""

import re
from urllib.parse import unquote

from pgnlake import UsageError
from pgnlake._line import VARIANTS

QUOTES = "\"'`“”„‘’«»"  # noqa: RUF001
BOARD = r"(?:[1-8pnbrqkPNBRQK~]+/){7}[1-8pnbrqkPNBRQK~]+"

_MARKUP = re.compile(r"\A(?:```\w*\n|\[(?:pgn|fen)\])|(?:```|\[/(?:pgn|fen)\])\Z", re.IGNORECASE)
_LINK = re.compile(r"(?:https?://|(?:[\w-]+\.)+[a-z]{2,}/)\S*")
_UCI_START = re.compile(r"\A(?:position\s+)?startpos(?:\s+moves\b|\Z)")
_NUMBER_BEFORE_MOVE = re.compile(r"(?<![\w.])[1-9][0-9]{0,2} ?[.…][.…\s]*+(?![0-9])")
_PART_OF_MOVES = re.compile(r"[^\W\d][1-8](?!\d)|[O0]-[O0]|[{;\[]")
_SEMICOLON_AFTER_MOVE = re.compile(r"(?<=\S);(?=[ \t]*[0-9]{1,3}\.)")
_MAX_HEADING_CHARACTERS = 300


def unwrap(text: str) -> str:
    """Take off white space, a forum's or a chat's marks for a block, and quotes round it all."""
    text = _MARKUP.sub("", text.strip("\ufeff\u200b \t\r\n")).strip()
    return text.strip(QUOTES).strip() if text.startswith(tuple(QUOTES)) else text


def read_link(text: str) -> tuple[str, str | None] | None:
    """Return the FEN or the moves in a link, and the variant that it names; or None if the text is no link."""
    link = _LINK.match(text := text.strip("<>"))
    if not link:
        return None
    address = unquote(link[0])
    if board := re.search(f"(?<=[/=]){BOARD}[^?&#]*", address):
        variants = [part for part in address[: board.start()].lower().split("/") if part in VARIANTS]
        # A plus is a space in a query, but for those that count checks.
        fen = re.sub(r"([+_ ]\d\+\d(?=[+_ ]\d+[+_ ]\d)|[+_ ]\+\d\+\d$)|[+_]", _space_for, board[0])
        return fen + text[link.end() :], variants[-1] if variants else None
    if moves := re.search("/pgn/([^?]+)", link[0].partition("#")[0]):
        return "1. " + re.sub(r"\A1\.", "", unquote(re.sub("[_+]", " ", moves[1]))), None
    if rest := text[link.end() :].strip():  # it says where the rest is from
        return rest, None
    raise UsageError("That link has no position in it, and this page fetches nothing. Paste the game's PGN instead.")


def bare_moves(text: str) -> tuple[str, str]:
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
