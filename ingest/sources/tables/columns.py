"""Turning a table's columns into the names and texts of tags, with Arrow's kernels."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute

from pgnlake.ext.arrow import text_array
from pgnlake.ingest.sources.streams import DamageError, DamageKind

pc: Any = pyarrow.compute  # whose functions are made at run time

MOVETEXT = "movetext"
_TEXT = pa.large_string()
_MAX_NAME_SIZE = 200
_MAX_NAMES_SHOWN = 20
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")

_AsText = Callable[[Any, str], Any]
"""Takes a column's values and its name in lower case."""


class Layout(NamedTuple):
    movetext: int
    """The column's number."""
    tags: dict[int, str]
    """The name of each other column's tag, by the column's number."""


def layout_of(schema: pa.Schema) -> Layout:
    """Raises DamageError for a table that cannot be read as games."""
    names = schema.names
    found = [number for number, name in enumerate(names) if name.lower() == MOVETEXT]
    if len(found) != 1:
        listed = ", ".join(names[:_MAX_NAMES_SHOWN]) + ", ..." * (len(names) > _MAX_NAMES_SHOWN)
        raise _refusal(f"a table needs one column named movetext, with the moves; this has: {listed or 'none'}")
    movetext_type = _plain_type(schema.field(found[0]).type)
    if not _is_text(movetext_type):
        raise _refusal(f"the column movetext must be text, such as '1. e4 e5', and not {movetext_type}")
    tags: dict[int, str] = {}
    used: set[str] = set()
    for number, name in enumerate(names):
        if number == found[0] or _PANDAS_INDEX.fullmatch(name):
            continue
        if _writer_for(kind := _plain_type(schema.field(number).type)) is None:
            cure = "leave it out, or make it text, a number, a boolean, a date or a time"
            raise _refusal(f"the column {name} has the type {kind}, which a tag cannot hold: {cure}")
        tags[number] = _tag_name(name, used)
        used.add(tags[number].lower())
    return Layout(found[0], tags)


def as_text(values: Any, name: str) -> Any:
    """Return a column's values as PGN writes them. Each text depends on its own value alone."""
    if pa.types.is_dictionary(values.type):
        return as_text(values.dictionary, name).take(values.indices)
    writer = _writer_for(values.type)
    assert writer
    return writer(values, name.lower()).cast(_TEXT)


def _refusal(message: str) -> DamageError:
    return DamageError(DamageKind.UNREADABLE, message)


def _tag_name(column: str, used: set[str]) -> str:
    """Return a name that the parser takes whole, and that no other tag has in any case."""
    name = re.sub(r"[^A-Za-z0-9_+#=:./-]", "_", column)[:_MAX_NAME_SIZE]
    stem = name = name if name[:1].isalpha() else f"Tag_{name}"
    number = 1
    while name.lower() in used:
        number += 1
        name = f"{stem}_{number}"
    return name


def _plain_type(kind: Any) -> Any:
    return _plain_type(kind.value_type) if pa.types.is_dictionary(kind) else kind


def _is_text(kind: Any) -> bool:
    return kind in (pa.string(), _TEXT, pa.string_view(), pa.null())


def _writer_for(kind: Any) -> _AsText | None:
    writers: tuple[tuple[Callable[[Any], bool], _AsText], ...] = (
        (_is_text, _unchanged),
        (pa.types.is_boolean, _unchanged),
        (pa.types.is_integer, _number),
        (pa.types.is_decimal, _decimal),
        (pa.types.is_floating, _float),
        (pa.types.is_date, _date),
        (pa.types.is_time, _time),
        (pa.types.is_timestamp, _timestamp),
    )
    return next((writer for fits, writer in writers if fits(kind)), None)


def _unchanged(values: Any, name: str) -> Any:
    return values


def _number(values: Any, name: str) -> Any:
    texts = values.cast(pa.string())
    if not name.endswith("ratingdiff"):
        return texts
    plus, nothing = text_array("+", "")
    return pc.if_else(pc.starts_with(texts, "-"), texts, pc.binary_join_element_wise(plus, texts, nothing))


def _decimal(values: Any, name: str) -> Any:
    """A whole number is written as one. At a large scale, Arrow writes zero as 0E-10."""
    return _number(pc.replace_substring_regex(values.cast(pa.string()), r"(^0)E-\d+$|\.0+$", r"\1"), name)


def _float(values: Any, name: str) -> Any:
    """pandas makes floats of integers that have gaps. So a whole number is written as one, and NaN is no value."""
    values = values.cast(pa.float32()) if pa.types.is_float16(values.type) else values
    wholes = values.cast(pa.int64(), safe=False)
    is_whole = pc.equal(wholes.cast(values.type, safe=False), values)
    texts = pc.if_else(is_whole, wholes.cast(pa.string()), values.cast(pa.string()))
    return _number(pc.if_else(pc.is_nan(values), pa.nulls(len(values), pa.string()), texts), name)


def _date(values: Any, name: str) -> Any:
    return pc.replace_substring(values.cast(pa.date32(), safe=False).cast(pa.string()), "-", ".")


def _time(values: Any, name: str) -> Any:
    with suppress(pa.ArrowInvalid):  # which says that some have a fraction of a second
        return values.cast(pa.time32("s")).cast(pa.string())
    return pc.utf8_rtrim(pc.utf8_rtrim(values.cast(pa.string()), "0"), ".")


def _timestamp(values: Any, name: str) -> Any:
    """pandas keeps dates as timestamps, so the name says which part is meant."""
    if values.type.tz:
        values = values.cast(pa.timestamp(values.type.unit)) if name.startswith("utc") else pc.local_timestamp(values)
    time = _time(values.cast(pa.time64("ns")), name)
    if name == "utctime":
        return time
    date = _date(values, name)
    space, midnight = text_array(" ", "00:00:00")
    both = pc.binary_join_element_wise(date, time, space)
    return pc.if_else(pc.equal(time, midnight), date, both) if name.endswith("date") else both
