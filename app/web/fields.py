"""The fields of a request, and errors that name them as the page does."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

from pgnlake import QueryError, UsageError
from pgnlake._arguments import OPTIONS

Fields: TypeAlias = Mapping[str, str]

MAX_CHARACTERS = 30_000

FORM = {name.rstrip("_"): (name, option) for name, option in OPTIONS.items() if option.label}
"""The keyword and the option behind each field of the form of filters."""

_LABELS = {field: option.label for field, (_, option) in FORM.items()} | {
    "fen": "The position",
    "moves": "The line",
    "at": "The place in the line",
    "page": "The page",
    "game": "The game",
    "text": "The name",
    "start": "Chess960 start",
}

# The parts of the core's messages that are meant for the command line or SQL.
_NOT_FOR_THE_PAGE = re.compile(
    r"^bad (?:moves|FEN) '.*?': |; name its language with --notation|; the view moves has both"
    r"| \(position: [^()]*\)|\bthe FEN tag is no position: "
)


class FieldError(UsageError):
    """An error in one field, which the page marks."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{_LABELS[field]}: {in_page_words(message)}")
        self.field = field


def in_page_words(message: str) -> str:
    return _NOT_FOR_THE_PAGE.sub("", message)


@contextmanager
def errors_in(field: str) -> Iterator[None]:
    """Raise a UsageError or a QueryError from the block as an error in this field."""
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
