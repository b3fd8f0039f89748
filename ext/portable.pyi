from collections.abc import Callable, Collection
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Buffer

RawColumn: TypeAlias = tuple[int, int, int, list[Buffer | None], list[str] | None]
"""Rows, nulls, bits a value, Arrow's buffers, and the labels that the values index, if they do."""

RawProblem: TypeAlias = tuple[int, int, int | None, int | None, str, str, str, str, str | None]
"""Line, column, game id, ply, severity, code, token, message and unread text."""

ChunkEnd: TypeAlias = Literal["more", "end", "cut"]

LOOKAHEAD_BYTES: int
"""How much text must follow a game before the reader is sure of it."""

NOTATIONS: dict[str, str]
"""Each notation's name and its letters for the pieces."""

VARIANTS: tuple[str, ...]

GLYPH_SIGNS: tuple[tuple[int, str], ...]

class BorrowedStrings:
    """The buffers of a large_string or large_binary array."""

    def __init__(
        self, rows: int, first: int, present: Buffer | None, offsets: Buffer | None, text: Buffer | None
    ) -> None: ...

class Batch:
    """The rows of the games and stray text that start in `text[:stop]` and that no later text can change.

    `text` must start between games, `column` characters into its line. Reading releases the GIL, and bad
    input becomes problems, never an exception.
    """

    games: int
    plies: int
    consumed: int
    """Where the first item that was not read starts."""
    lines: int
    """The line breaks in what was consumed."""
    column: int
    """The characters consumed since the last of them."""

    def __init__(
        self,
        text: Buffer,
        *,
        stop: int,
        end: ChunkEnd,
        column: int,
        keep_games: bool,
        notation: str | None = None,
        most_games: int | None = None,
    ) -> None: ...
    def renumber(self, first_game_id: int, first_line: int) -> None:
        """Add to the ids and lines, which count from 0."""

    def rows_ending_by(self, offset: int) -> tuple[int, int]:
        """How many games, and how many problems, come wholly from `text[:offset]`."""

    def problems(self) -> list[RawProblem]: ...
    def export(self) -> dict[str, dict[str, RawColumn]]:
        """Hand over each table's columns, leaving the batch without rows."""

def replay(
    packed_moves: BorrowedStrings, packed_readings: BorrowedStrings | None, names: Collection[str]
) -> tuple[RawColumn, dict[str, RawColumn]]:
    """Each game's number of rows, and the named columns, all of moves or all of positions.

    Raises ValueError for a damaged blob.
    """

def are_orthodox(packed_moves: BorrowedStrings) -> bool:
    """Whether every game is standard chess or Chess960."""

def apply(name: str, texts: BorrowedStrings, numbers: NDArray[np.int64] | None = None) -> RawColumn:
    """Call a function of kernels/functions.pxi on each row. Raises ValueError for a bad FEN, move or blob."""

StoredColumns: TypeAlias = dict[str, BorrowedStrings | NDArray[np.int64]]

def write_pgn(
    games: StoredColumns, comments: StoredColumns, nags: StoredColumns, variations: StoredColumns, notation: str
) -> Buffer:
    """The games as PGN; export/stored.pxi names the columns. Raises ValueError if their rows are damaged."""

def canonical_variant(name: str) -> str | None:
    """The one of VARIANTS that a Variant tag would name so, if any."""

class Position:
    """With no `variant` it is standard chess, unless pockets or check counts show another. Raises ValueError."""

    def __init__(self, fen: str, variant: str | None = None) -> None: ...

    variant: str
    is_loose: bool
    """The FEN leaves out its variant's pockets or check counts, so it stands for any, and the index cannot find it."""
    key: int

    def perft(self, depth: int) -> int:
        """How many series of `depth` legal moves there are."""

class RunWriter:
    """Collects games' positions and writes them as one index run. After an exception, make a new one."""

    def add(self, game_ids: NDArray[np.int64], packed_moves: BorrowedStrings, *, trusted: bool) -> None:
        """Ids must rise. Only blobs that come straight from a Batch may be `trusted` to be legal."""

    def finish(self, write: Callable[[bytes], object]) -> None:
        """Write the run in pieces, and be ready for the next."""

class Run:
    """An index run, read in place. Raises ValueError where it finds damage."""

    def __init__(self, data: Buffer) -> None: ...
    def count(self, key: int) -> int: ...
    def arrivals(self, key: int, limit: int | None = None) -> dict[str, RawColumn]:
        """`game_id` and `ply` of the first games that reach the key."""
