"""The fields of a request, and refusals that name them as the page does."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

from pgnlake.store.errors import QueryError, UsageError

Fields: TypeAlias = Mapping[str, str]

MAX_CHARACTERS = 30_000

LABELS = {
    "fen": "The position",
    "moves": "The line",
    "at": "The place in the line",
    "page": "The page",
    "game": "The game",
    "text": "The name",
    "player": "Player",
    "opponent": "Opponent",
    "color": "Player's colour",
    "speed": "Speed",
    "min_elo": "Both rated from",
    "max_elo": "Both rated up to",
    "min_year": "From year",
    "max_year": "To year",
    "material": "Material",
    "pattern": "Pattern",
    "for": "For plies",
    "either_color": "Either colour",
    "variant": "Variant",
    "start": "Chess960 start",
}

# What the core says for the command line or SQL, and the page has no use for.
_FOREIGN_WORDS = re.compile(
    r"^bad (?:moves|FEN) '.*?': |; name its language with --notation|; the view moves has both"
    r"| \(position: [^()]*\)|\bthe FEN tag is no position: "
)


class FieldError(UsageError):
    """The page marks the field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{LABELS[field]}: {in_page_words(message)}")
        self.field = field


def in_page_words(message: str) -> str:
    return _FOREIGN_WORDS.sub("", message)


@contextmanager
def blamed_on(field: str) -> Iterator[None]:
    try:
        yield
    except FieldError:
        raise
    except (UsageError, QueryError) as error:
        raise FieldError(field, re.sub(f"^bad {field} (at [^:]*): ", r"\1, ", str(error))) from None


def text_in(fields: Fields, name: str) -> str | None:
    text = fields.get(name, "").strip()
    if len(text) > MAX_CHARACTERS:
        raise FieldError(name, f"it is longer than {MAX_CHARACTERS:,} characters")
    return text or None


def number_in(fields: Fields, name: str) -> int | None:
    text = text_in(fields, name)
    if text is not None and not re.fullmatch("[0-9]{1,15}", text):
        raise FieldError(name, "it must be a whole number")
    return None if text is None else int(text)


def choice_in(fields: Fields, name: str, choices: tuple[str, ...]) -> str | None:
    text = text_in(fields, name)
    if text is not None and text not in choices:
        raise FieldError(name, "choose one from the list")
    return text
