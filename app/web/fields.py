"""A request's fields as a line and a selection, with errors that name each field as the page does.

The form of filters has a field for each option of `Selection` that has a label.
"""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, TypeAlias, cast

from pgnlake import QueryError, Selection, UsageError
from pgnlake._arguments import OPTIONS
from pgnlake._page.line import VARIANTS, Line
from pgnlake._page.pinned import ORDERS, check_selection

from .choices import choices_of

Fields: TypeAlias = Mapping[str, str]

MAX_CHARACTERS = 30_000
_MAX_PATTERNS = 8
_MAX_PLIES = 20_000

_FORM = {name.rstrip("_"): (name, option) for name, option in OPTIONS.items() if option.label}
"""The keyword and the option behind each field of the form of filters."""

_CHOICES = {field: choices_of(keyword) for field, (keyword, _) in _FORM.items()}
_LABELS = {field: option.label for field, (_, option) in _FORM.items()} | {
    "fen": "The position",
    "moves": "The line",
    "at": "The place in the line",
    "page": "The page",
    "sort": "The order",
    "game": "The game",
    "text": "The name",
    "start": "Chess960 start",
}

# The parts of the core's messages that are meant for the command line or SQL.
_NOT_FOR_THE_PAGE = re.compile(
    r"^bad (?:moves|FEN) '.*?': |; name its language with --notation|; the view moves has both"
    r"| \(position: [^()]*\)|\bthe FEN tag is no position: |; leave out for$"
)


class FieldError(UsageError):
    """An error in one field, which the page marks."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{_LABELS[field]}: {in_page_words(message)}")
        self.field = field


def in_page_words(message: str) -> str:
    return _NOT_FOR_THE_PAGE.sub("", message)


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


def choice_in(fields: Fields, name: str, choices: Collection[str]) -> str | None:
    text = text_in(fields, name)
    if text is not None and text not in choices:
        raise FieldError(name, "choose one from the list")
    return text


def order_in(fields: Fields) -> str | None:
    return choice_in(fields, "sort", ORDERS)


def describe_form() -> list[dict[str, object]]:
    """Return what the page needs to build each field."""
    return [
        option._asdict()
        | {"name": field, "kind": option.kind.__name__}
        | {"choices": {value: choice._asdict() for value, choice in _CHOICES[field].items()}}
        for field, (_, option) in _FORM.items()
    ]


def line_in(fields: Fields) -> Line:
    """Return the line on the board. Raises FieldError unless its position and its moves are legal."""
    variant = choice_in(fields, "variant", VARIANTS)
    line = Line(variant, text_in(fields, "fen"), text_in(fields, "moves") or "", number_in(fields, "at"))
    _check_field("fen", line.tags)
    _check_field("moves", line.check)
    return line


def selection_in(fields: Fields, line: Line) -> Selection:
    """Return the search for the line's position under the filters. With no position, games of every start are taken."""
    values = {field: value for field in _FORM if field in fields and (value := _value_in(fields, field)) is not None}
    _drop_unusable(values)
    _check_ranges(values)
    checked = {}
    for field, value in values.items():  # each is checked with those before it, so that an error can name its field
        keyword, option = _FORM[field]
        if option.kind is not bool:
            checked[keyword] = value
            _check_field(field, partial(check_selection, cast(Selection, checked)))
    selection = cast(Selection, {_FORM[field][0]: value for field, value in values.items()})
    return selection | line.selection() if line.has_position or "similar" in values else selection


def _drop_unusable(values: dict[str, object]) -> None:
    """Leave out each field that only says how another is meant, if that other is empty."""
    for field in [*values]:
        if (needs := _FORM[field][1].needs) and values.keys().isdisjoint(needs):
            del values[field]


def _value_in(fields: Fields, field: str) -> object:
    kind = _FORM[field][1].kind
    if kind is int:
        return number_in(fields, field)
    text = choice_in(fields, field, _CHOICES[field]) if _CHOICES[field] else text_in(fields, field)
    if text and kind is list:
        return [each for each in text.split(";") if each.strip()] or None
    return True if text and kind is bool else text


def _check_field(field: str, check: Callable[[], object]) -> None:
    try:
        check()
    except (UsageError, QueryError) as error:
        raise FieldError(field, re.sub(f"^bad {field} (at [^:]*): ", r"\1, ", str(error))) from None


def _check_ranges(values: dict[str, Any]) -> None:
    for low, high in (("min_elo", "max_elo"), ("min_year", "max_year")):
        if low in values and high in values and values[low] > values[high]:
            raise FieldError(high, f"{values[high]} is below {values[low]}, so no game could fit")
    if len(values.get("pattern", ())) > _MAX_PATTERNS:
        raise FieldError("pattern", f"at most {_MAX_PATTERNS} can follow one another here")
    if not 1 <= values.get("for", 1) <= _MAX_PLIES:
        raise FieldError("for", f"it must be from 1 to {_MAX_PLIES:,}")
