"""The tags that the core understands, and which tags may be set on a stored game.

The core parses an edited tag as part of a small game, so that Python need not restate how tags are parsed.
"""

import re
from collections.abc import Iterable
from typing import TypeAlias

from pgnlake.ext import native
from pgnlake.ext.game_summary import RESULTS
from pgnlake.ingest.parse.tables import Batches, to_batches
from pgnlake.store import schemas
from pgnlake.store.errors import UsageError

Tags: TypeAlias = list[tuple[str, str]]

COLUMN_OF_TAG = {tag: column for tag, (column, _) in native.TAG_COLUMNS.items() if tag != "FEN"}
# In a bughouse match, each board has a tag of its own for these.
BOARD_TAGS = {
    "White": ("WhiteA", "WhiteB"),
    "Black": ("BlackA", "BlackB"),
    "WhiteElo": ("WhiteAElo", "WhiteBElo"),
    "BlackElo": ("BlackAElo", "BlackBElo"),
}
# The tags that the core understands, by their names in lower case, except those that decide what the moves mean.
KNOWN_TAGS = {name.lower(): name for names in (COLUMN_OF_TAG, *BOARD_TAGS.values()) for name in names}

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_+#=:./-]{0,254}")
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_UNKNOWN = re.compile(r"[-?.:]*|0+|0000\.00\.00|\?{4}\.[0-9?]{2}\.[0-9?]{2}")
_COLUMNS = {*schemas.GAMES.names, "white_score", "final_fen", "match_id"}
_TAG_OF_COLUMN = {column: tag for tag, column in COLUMN_OF_TAG.items()} | {
    "year": "Date",
    "played_at": "UTCDate and UTCTime",
    "white_score": "Result",
    "speed": "TimeControl",
    "base_seconds": "TimeControl",
    "increment_seconds": "TimeControl",
}
_DATE_FORM = "a date such as 2024.03.09 or 2024.??.??"
_FORMS = {
    "Date": _DATE_FORM,
    "UTCDate": _DATE_FORM,
    "UTCTime": "a time such as 07:08:09",
    **dict.fromkeys(
        ("WhiteElo", "BlackElo", "WhiteAElo", "BlackAElo", "WhiteBElo", "BlackBElo"), "a number of at most 5 digits"
    ),
    **dict.fromkeys(("WhiteFideId", "BlackFideId"), "a number of at most 18 digits"),
}


def minimal_game(tags: Tags, marker: str = "*", *, is_match: bool = False) -> str:
    """Return PGN with a Variant tag and then these tags. A move has a clock, so that its row has packed_readings."""
    escaped = ((name, value.replace("\\", "\\\\").replace('"', '\\"')) for name, value in tags)
    header = "".join([f'[{name} "{value}"]\n' for name, value in escaped])
    if is_match:
        return f'[Variant "Bughouse"]\n{header}\n1A. e4 {{1}} 1B. e4 {{1}} {marker}\n\n'
    return f'[Variant "Standard"]\n{header}\n1. e4 e5 {{[%clk 0:00:01]}} {marker}\n\n'


def read_games(games: Iterable[str]) -> Batches:
    """Parse some games' PGN into rows, with ids from 0."""
    text = "".join(games).encode()
    return to_batches(native.Batch(text, stop=len(text), end="end", column=0, keep_games=True), "")


def check_tag(name: str, value: str) -> None:
    """Raise UsageError unless the tag may be set to this value, or removed if that is empty."""
    check_storable(name, value)
    tag = KNOWN_TAGS.get(name.lower())
    if tag is None and value:  # one that a file really has can still be removed
        _check_is_no_column(name)
    if tag in _FORMS and not _UNKNOWN.fullmatch(value.strip(" ")) and not _is_readable(tag, value):
        raise UsageError(f"{tag} cannot be {value!r}: write {_FORMS[tag]}, or ? if it is unknown")


def check_storable(name: str, value: str) -> None:
    """Raise UsageError for a tag that would make a game's row wrong. The other checks only catch mistakes."""
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name!r} is no tag name: write a letter, then up to 254 letters, digits or underscores")
    if name.lower() in ("fen", "setup", "variant"):
        raise UsageError(f"{name} decides what the moves mean, so it cannot be edited: change the PGN and import that")
    if found := _NOT_TEXT.search(value):
        if found[0] in "\n\r\x85\u2028\u2029":
            raise UsageError(f"the value of {name} has a line break")
        cause = "a surrogate, which is no character" if found[0] >= "\ud800" else "a control character"
        raise UsageError(f"the value of {name} has U+{ord(found[0]):04X}, {cause}")
    if name.lower() == "result" and value and value not in RESULTS:
        raise UsageError(f"Result cannot be {value!r}: write 1-0, 0-1, 1/2-1/2 or *")


def _check_is_no_column(name: str) -> None:
    # With a capital, a single word such as Source or Board is a real tag.
    column = name.lower() if "_" in name else name
    if tag := _TAG_OF_COLUMN.get(column) or KNOWN_TAGS.get(column.replace("_", "")):
        raise UsageError(f"{name} is how a column is named, not a tag: set {tag}")
    if column in _COLUMNS:
        spelled = column.title().replace("_", "")
        raise UsageError(f"{name} is a column that no edit can change; for a tag of that name, write {spelled}")


def _is_readable(tag: str, value: str) -> bool:
    if tag.endswith("Date"):  # the core warns only of Date, but parses both alike
        tags, column = [("Date", value)], "year"
    elif tag == "UTCTime":
        tags, column = [("UTCDate", "2000.01.01"), (tag, value)], "played_at"
    elif tag.endswith("Elo"):
        tags, column = [("WhiteElo", value)], "white_elo"
    else:
        tags, column = [(tag, value)], COLUMN_OF_TAG[tag]
    read = read_games([minimal_game(tags)])
    return "problems" not in read and not read["games"][column].null_count
