"""A request's fields as a line and a selection. The form has a field for each option of `Selection` with a label."""

from typing import Any, cast

from pgnlake import Selection
from pgnlake._arguments import UNKNOWN_SPEED
from pgnlake._line import SPEEDS, VARIANTS, Line
from pgnlake._pinned import check_selection

from .fields import FORM, FieldError, Fields, choice_in, errors_in, number_in, text_in

_MAX_PATTERNS = 8
_MAX_PLIES = 20_000
_CHOICES = {field: option.choices for field, (_, option) in FORM.items()} | {
    "speed": (*SPEEDS, UNKNOWN_SPEED),
    "variant": VARIANTS,
}


def describe_form() -> list[dict[str, object]]:
    """Return what the page needs to build each field."""
    return [
        option._asdict() | {"name": field, "kind": option.kind.__name__, "choices": _CHOICES[field]}
        for field, (_, option) in FORM.items()
    ]


def line_in(fields: Fields) -> Line:
    """Return the line on the board. Raises FieldError unless its position and its moves are legal."""
    variant = choice_in(fields, "variant", VARIANTS)
    line = Line(variant, text_in(fields, "fen"), text_in(fields, "moves") or "", number_in(fields, "at"))
    with errors_in("fen"):
        line.tags()
    with errors_in("moves"):
        line.check()
    return line


def selection_in(fields: Fields, line: Line) -> Selection:
    """Return the search for the line's position under the filters. With no position, games of every start are taken."""
    values = {field: value for field in FORM if field in fields and (value := _value_in(fields, field)) is not None}
    values = {field: value for field, value in values.items() if _is_in_use(field, values)}
    _check_ranges(values)
    for field, value in values.items():
        keyword, option = FORM[field]
        if not option.needs:  # each is checked alone, so that an error can name its field
            with errors_in(field):
                check_selection(cast(Selection, {keyword: value}))
    selection = cast(Selection, {FORM[field][0]: value for field, value in values.items()})
    return selection | line.selection() if line.has_position else selection


def _value_in(fields: Fields, field: str) -> object:
    kind = FORM[field][1].kind
    if kind is int:
        return number_in(fields, field)
    text = choice_in(fields, field, _CHOICES[field]) if _CHOICES[field] else text_in(fields, field)
    if text and kind is list:
        return [each for each in text.split(";") if each.strip()] or None
    return True if text and kind is bool else text


def _is_in_use(field: str, values: dict[str, Any]) -> bool:
    needs = FORM[field][1].needs
    return not needs or any(other in values for other in needs)


def _check_ranges(values: dict[str, Any]) -> None:
    for low, high in (("min_elo", "max_elo"), ("min_year", "max_year")):
        if low in values and high in values and values[low] > values[high]:
            raise FieldError(high, f"{values[high]} is below {values[low]}, so no game could fit")
    if len(values.get("pattern", ())) > _MAX_PATTERNS:
        raise FieldError("pattern", f"at most {_MAX_PATTERNS} can follow one another here")
    if not 1 <= values.get("for", 1) <= _MAX_PLIES:
        raise FieldError("for", f"it must be from 1 to {_MAX_PLIES:,}")
