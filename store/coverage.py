"""Whether one game contains another: all of its moves, notes, variations, clocks and evaluations.

Tags are left aside.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from pgnlake.ext import arrow, native

from .number_sets import Numbers
from .rows import row_tuples, rows_of_games
from .schemas import READINGS

PLY_CHARACTERS = 3

_Tables: TypeAlias = Mapping[str, pa.Table]

# The header of packed moves, as docs/binary-formats.md gives it.
_HEADER_SIZE = 3
_IN_MATCH = 0x20
_POCKETS_UNKNOWN = 0x40
_MATCH_LENGTH_SIZE = 2

_NO_START = "-"
_READING_COLUMNS = ("clock", "elapsed", "eval_cp", "eval_mate", "eval_depth")
_VALUE_BITS = 40  # of a reading; above them are its ply and its column
_GAMES_UNPACKED_AT_ONCE = 256
_NO_NOTES = np.empty(0, np.uint64)


def main_line(packed_moves: bytes | None, ply_count: int) -> str:
    """Return a text that is a prefix of another game's exactly when this game's moves begin that game.

    It is the variant and the start position, then three characters for each ply.
    """
    if packed_moves is None:
        return _NO_START
    variant = packed_moves[1] & ~(_IN_MATCH | _POCKETS_UNKNOWN)
    return f"{variant:02x}{packed_moves[2 : _HEADER_SIZE + packed_moves[2]].hex()}{_moves(packed_moves, ply_count)}"


@dataclass(slots=True, eq=False)
class Content:
    """Everything in a game except its tags."""

    line: str
    """Its `main_line`. Without packed moves, its variant and FEN as they were written."""
    match_order: bytes
    """How the moves of a bughouse match alternate between the boards."""
    variations: Sequence[str]
    """Sorted, and none begins another. Each runs from the game's first move, so numbering and nesting play no part."""
    notes: NDArray[np.uint64]
    """Sorted hashes of each comment, glyph and unread text with its place. Engines comment on every move."""
    packed_readings: bytes | None
    _readings_of_batch: Callable[[], list[Numbers]]
    """Unpacks, on its first call, the readings of the games that were read together with this one."""
    _row: int

    @property
    def readings(self) -> Numbers:
        """Return a sorted number for each clock, time spent and evaluation, made of its ply, column and value."""
        return self._readings_of_batch()[self._row]

    @property
    def size(self) -> int:
        """Return a measure that is greater for a game that contains another and has more."""
        readings = len(self.readings) if self.packed_readings else 0
        return len(self.line) + len(self.match_order) + sum(map(len, self.variations)) + len(self.notes) + readings

    def has_all(self, copy: "Content") -> bool:
        return (
            self.line.startswith(copy.line)
            and self.match_order.startswith(copy.match_order)
            and self.has_notes_of(copy)
            and (copy.packed_readings in (None, self.packed_readings) or _includes(self.readings, copy.readings))
        )

    def has_notes_of(self, other: "Content") -> bool:
        """Tell whether it has the other's comments, glyphs and variations."""
        return _includes(self.notes, other.notes) and all(map(self._has_variation, other.variations))

    def has_readings_where(self, other: "Content") -> bool:
        """Tell whether it has a clock, time spent and evaluation wherever the other has, of any value."""
        return other.packed_readings is None or _includes(self.readings >> _VALUE_BITS, other.readings >> _VALUE_BITS)

    def _has_variation(self, moves: str) -> bool:
        place = bisect_left(self.variations, moves)
        return place < len(self.variations) and self.variations[place].startswith(moves)


def _includes(own: NDArray[Any], wanted: NDArray[Any]) -> bool:
    """Tell whether one sorted array has all the values of another."""
    if len(wanted) == 0 or len(own) < len(wanted):
        return len(wanted) == 0
    return own.take(own.searchsorted(wanted), mode="clip").tobytes() == wanted.tobytes()


def read_contents(tables: _Tables, game_ids: Numbers, *, with_unread: bool = True) -> dict[int, Content]:
    """Return the content of each of these games, by id.

    `tables` are stored tables, by name. `with_unread` counts the text that an error left unread as a note.
    """
    if len(game_ids) == 0:
        return {}
    columns = ["game_id", "ply_count", "packed_moves", "packed_readings"]
    games = rows_of_games(tables["games"].select(columns), game_ids)
    rows = list(row_tuples(games, *columns))
    branches = _branches(tables, game_ids, {game_id: _moves(moves, plies) for game_id, plies, moves, _ in rows})
    notes = _notes(tables, game_ids, branches, with_unread)
    starts = _unreadable_starts(tables, [game_id for game_id, _, moves, _ in rows if moves is None])
    contents = {}
    for row, (game_id, plies, moves, readings) in enumerate(rows):
        if (place := row % _GAMES_UNPACKED_AT_ONCE) == 0:
            unpack = cache(partial(_unpack_readings, games.slice(row, _GAMES_UNPACKED_AT_ONCE)))
        line = starts.get(game_id) or main_line(moves, plies)
        variations = _longest_lines(branches[game_id]) if game_id in branches else ()
        own_notes = notes.get(game_id, _NO_NOTES)
        contents[game_id] = Content(line, _match_order(moves), variations, own_notes, readings, unpack, place)
    return contents


def _unpack_readings(games: pa.Table) -> list[Numbers]:
    """Return each game's `Content.readings`."""
    moves, readings = (arrow.as_one_array(games[name]) for name in ("packed_moves", "packed_readings"))
    raw_sizes, raw = native.replay(arrow.borrow_strings(moves), arrow.borrow_strings(readings), _READING_COLUMNS)
    sizes = arrow.borrow_numbers(arrow.to_array(raw_sizes, pa.int64()))
    ends = np.cumsum(sizes)
    plies = np.arange(ends[-1]) - np.repeat(ends - sizes, sizes)
    numbers = np.zeros((len(plies), len(_READING_COLUMNS)), np.int64)
    is_present = np.zeros(numbers.shape, np.bool_)
    columns = arrow.to_arrays(raw, READINGS)
    for index, column in enumerate(columns[name] for name in _READING_COLUMNS):
        if column.null_count < len(column):
            values = arrow.raw_values(column)
            if pa.types.is_floating(column.type):
                values = np.rint(values.view(np.float64) * 1000)  # back to the milliseconds that are stored
            place = plies * len(_READING_COLUMNS) + index
            numbers[:, index] = place << _VALUE_BITS | values.astype(np.int64) % (1 << _VALUE_BITS)
            is_present[:, index] = arrow.presence(column)
    places = np.flatnonzero(is_present)
    return np.split(numbers.ravel()[places], places.searchsorted(ends[:-1] * len(_READING_COLUMNS)))


_Branches: TypeAlias = dict[int, dict[int, tuple[str, int]]]
"""By game and variation: its moves from the game's first, and the ply before its own first."""


def _branches(tables: _Tables, game_ids: Numbers, main_moves: Mapping[int, str]) -> _Branches:
    branches: _Branches = {}
    columns = ("variation", "parent_variation", "start_ply", "ply_count", "packed_moves")
    # A variation's number is higher than its parent's.
    for game_id, number, parent, start_ply, plies, packed in sorted(_read(tables, "variations", game_ids, *columns)):
        own = branches.setdefault(game_id, {})
        before = own[parent][0] if parent else main_moves[game_id]
        own[number] = before[: PLY_CHARACTERS * start_ply] + _moves(packed, plies), start_ply
    return branches


def _longest_lines(variations: Mapping[int, tuple[str, int]]) -> list[str]:
    lines = sorted(moves for moves, _ in variations.values())
    return [line for line, after in pairwise(lines) if not after.startswith(line)] + lines[-1:]


def _notes(tables: _Tables, game_ids: Numbers, branches: _Branches, with_unread: bool) -> dict[int, NDArray[np.uint64]]:
    notes: dict[int, array[int]] = defaultdict(lambda: array("Q"))
    for table, column in (("comments", "text"), ("nags", "nag")):
        for game_id, variation, ply, value in _read(tables, table, game_ids, "variation", "ply", column):
            moves = ""
            if variation:
                line, start_ply = branches[game_id][variation]
                # A comment that opens a variation goes with the move after it.
                moves = line[: PLY_CHARACTERS * max(ply, start_ply + 1)]
            notes[game_id].append(xxh3_64_intdigest(f"{table} {moves} {ply} {value}".encode()))
    if with_unread:
        for game_id, severity, ply, unread in _read(tables, "problems", game_ids, "severity", "ply", "unread"):
            if severity == "error" and unread and not unread.isspace():
                # As the comment that an export makes of it, after the last move that was read.
                text = " ".join(unread.split()).replace("{", "(").replace("}", ")").replace("[%", "[ %")
                notes[game_id].append(xxh3_64_intdigest(f"comments  {(ply or 0) - 1} {text}".encode()))
    return {game_id: np.array(sorted(set(hashes)), np.uint64) for game_id, hashes in notes.items()}


def _unreadable_starts(tables: _Tables, game_ids: list[int]) -> dict[int, str]:
    """Return a stand-in for `main_line` for games with an unknown variant or a bad FEN, which have no moves."""
    starts = {}
    rows = _read(tables, "games", game_ids, "variant", "start_fen", "tag_names", "tag_values")
    for game_id, variant, start_fen, names, values in rows:
        tags = dict(zip((names or "").lower().split("\n"), (values or "").split("\n"), strict=True))
        starts[game_id] = f"{_NO_START}{variant}\n{start_fen or tags.get('fen', '')}\n"
    return starts


def _moves(packed_moves: bytes | None, ply_count: int) -> str:
    size = PLY_CHARACTERS * ply_count
    return packed_moves[-((size + 1) // 2) :].hex()[:size] if packed_moves and size else ""


def _match_order(packed_moves: bytes | None) -> bytes:
    if packed_moves is None or not packed_moves[1] & _IN_MATCH:
        return b""
    start = _HEADER_SIZE + packed_moves[2] + _MATCH_LENGTH_SIZE
    return packed_moves[start : start + int.from_bytes(packed_moves[start - _MATCH_LENGTH_SIZE : start], "little")]


def _read(tables: _Tables, name: str, game_ids: Numbers | list[int], *columns: str) -> Iterator[tuple[Any, ...]]:
    """Yield `game_id` and these columns from the games' rows of a table, which may be absent."""
    if name in tables and len(game_ids):
        rows = rows_of_games(tables[name].select(["game_id", *columns]), game_ids)
        yield from row_tuples(rows, *rows.column_names)
