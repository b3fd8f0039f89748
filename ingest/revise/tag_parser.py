"""Having the core parse edited tags as part of a small game, so that Python need not restate how tags are parsed."""

from collections.abc import Iterable
from typing import TypeAlias

from pgnlake.ext import native
from pgnlake.ingest.parse.tables import Batches, to_batches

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


def minimal_game(tags: Tags, marker: str = "*", *, is_match: bool = False) -> str:
    """Return PGN with a Variant tag and then these tags. A move has a clock, so that its row has packed_readings."""
    header = "".join([f'[{name} "{_escaped(value)}"]\n' for name, value in tags])
    if is_match:
        return f'[Variant "Bughouse"]\n{header}\n1A. e4 {{1}} 1B. e4 {{1}} {marker}\n\n'
    return f'[Variant "Standard"]\n{header}\n1. e4 e5 {{[%clk 0:00:01]}} {marker}\n\n'


def read_games(games: Iterable[str]) -> Batches:
    """Parse some games' PGN into rows, with ids from 0."""
    text = "".join(games).encode()
    return to_batches(native.Batch(text, stop=len(text), end="end", column=0, keep_games=True), "")


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')
