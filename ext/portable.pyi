from collections.abc import Callable, Collection, Sequence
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

NOTATIONS: tuple[str, ...]

RESULTS: tuple[str, ...]

VARIANTS: tuple[str, ...]

SPEEDS: tuple[str, ...]

GLYPH_SIGNS: tuple[tuple[int, str], ...]
"""Each glyph that has a sign: its number, and the sign that is shown."""

SIDED_SIGNS: tuple[tuple[int, str], ...]
"""Signs that stand for two glyphs: White's, whose number is given, and Black's, which is the next."""

SQL_FUNCTIONS: dict[str, tuple[list[str], str, Literal["users", "views", "python"]]]
"""The table in functions/scalar.pxi: each function's parameters, its result's SQL type, and who may call it."""

SUMMARY_FIELDS: dict[str, range]
"""The bits that each column has in a game's summary."""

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
    ids: int
    """Those used up, by games that were passed over too."""
    plies: int
    open_start: int | None
    """Where the last game or stray text starts, if it has no result and so may have been cut."""
    consumed: int
    """Where the first item that was not read starts."""
    lines: int
    """The line breaks in what was consumed."""
    column: int
    """The characters consumed since the last of them."""
    legacy_line: int
    """The first line of what was consumed that is not UTF-8, or 0."""

    def __init__(
        self,
        text: Buffer,
        *,
        stop: int,
        end: ChunkEnd,
        column: int,
        keep_games: bool,
        notation: str | None = None,
        habits: tuple[str | None, int] = (None, 0),
        max_games: int | None = None,
        skim: bool = False,
        skimmed: Batch | None = None,
        wanted: Buffer | None = None,
    ) -> None:
        """A `skim` gives only tags and boundaries. Given one, and a byte for each of its games, only those are read."""

    def renumber(self, first_game_id: int, first_line: int) -> None:
        """Add to the ids and lines, which count from 0."""

    def progress_by(self, text: Buffer, offset: int, column: int) -> tuple[int, int, int, int, int]:
        """The offset, lines, column, ids and games after the last game or stray text that ends by `offset`."""

    def problems(self) -> list[RawProblem]: ...
    def export(self) -> dict[str, dict[str, RawColumn]]:
        """Hand over each table's columns, leaving the batch without rows."""

def sample_habits(text: Buffer) -> tuple[str | None, int, int]:
    """Read a source's first games, and return its habits, as `Batch` takes them, and how many games showed them."""

def replay(
    packed_moves: BorrowedStrings,
    packed_readings: BorrowedStrings | None,
    names: Collection[str],
    *,
    trusted: bool = False,
) -> tuple[RawColumn, dict[str, RawColumn]]:
    """Each game's number of rows, and the named columns, all of moves or all of positions.

    Raises ValueError for a damaged blob. Only blobs that come straight from a Batch may be `trusted` to be legal.
    """

def retime(
    tags: list[tuple[bytes, bytes]], packed_moves: bytes | None, packed_readings: bytes | None
) -> tuple[dict[str, float | str | bytes | None], str | None]:
    """A stored game's columns that follow from its time control, under these tags; and the warning, if there is one."""

def are_orthodox(packed_moves: BorrowedStrings) -> bool:
    """Whether every game is standard chess or Chess960."""

def apply(name: str, texts: BorrowedStrings, second: BorrowedStrings | NDArray[np.int64] | None = None) -> RawColumn:
    """Call a function of functions/scalar.pxi on each row. Raises ValueError for a bad FEN, move or blob."""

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
    ignores_pockets_and_checks: bool
    """The FEN leaves out its variant's pockets or check counts, so it stands for any, and the index cannot find it."""
    key: int
    fen: str
    ending: str | None
    """As the column of `games`, for a game that has only this position."""
    short_fen: str | None
    """The FEN's own fields, if it stops before the en passant square. `key` and `fen` take the rest for `-`."""
    completions: list[Position]
    """What it stands for: itself or, for a short FEN, each way to fill in the rest, the likeliest first."""
    keys: list[int]
    """Those of the completions."""

    def moves(self, any_drop: bool = False) -> dict[int, tuple[str, str, str]]:
        """Any completion's legal moves, and the null move, by their codes in the index: SAN, UCI and the FEN after."""

    def perft(self, depth: int) -> int:
        """How many series of `depth` legal moves there are."""

def book_moves(packed_moves: BorrowedStrings, facts: NDArray[np.int64], plies: int) -> dict[str, RawColumn]:
    """Polyglot's `key` and `move` for each game's first plies, with the mover's `points`."""

def hash_texts(texts: BorrowedStrings, hashes: NDArray[np.uint64], *, skip_spaces: bool = False) -> None:
    """Mix each row's text into its hash. NULL counts as empty."""

def hash_numbers(numbers: NDArray[np.int64], hashes: NDArray[np.uint64]) -> None:
    """Mix each row's number into its hash."""

def hash_tags(names: BorrowedStrings, values: BorrowedStrings, wanted: bytes, hashes: NDArray[np.uint64]) -> None:
    """Fill `hashes` from each game's first tag that a line of `wanted` names, as `hash_texts` would; else with 0."""

class MoveTallies:
    def add(self, arrivals: Buffer) -> None: ...
    def by_move(self) -> dict[int, tuple[list[int], int, int, int, list[tuple[int, int]]]]:
        """By move code: the games with each result; the count and sum of ratings; the last year; the top games."""

MAX_MERGED_RUNS: int

class RunWriter:
    """Writes one index run, in pieces, and is then ready for the next. After an exception, make a new one.

    A piece is only lent, until `write` returns.
    """

    def add(
        self,
        game_ids: NDArray[np.int64],
        packed_moves: BorrowedStrings,
        facts: NDArray[np.int64],
        players: NDArray[np.uint32],
        *,
        trusted: bool,
    ) -> None:
        """Ids must rise. Only blobs that come straight from a Batch may be `trusted` to be legal."""

    def finish(self, write: Callable[[memoryview], object]) -> None:
        """Write the run of the games that were added."""

    def merge(self, runs: Sequence[Run], write: Callable[[memoryview], object]) -> None:
        """Write these runs, whose ids must rise, as one."""

class Run:
    """An index run, read in place. Raises ValueError where it finds damage. Arrivals come as in `facts.ARRIVAL`.

    A search may be held to `game_ids`, which must rise, and to `bounds`, as in `facts.Bounds`.
    """

    def __init__(self, data: Buffer, *, is_mapped_for_search: bool = False) -> None: ...
    def count(self, key: int) -> int: ...
    def arrivals(
        self,
        key: int,
        game_ids: NDArray[np.int64] | None = None,
        bounds: object = None,
        limit: int | None = None,
        part: range | None = None,
    ) -> Buffer:
        """`part` takes only some of the key's entries, by their places among all `count` of them."""

    def tally(
        self, tallies: MoveTallies, key: int, game_ids: NDArray[np.int64] | None = None, bounds: object = None
    ) -> None: ...
    def games_with(
        self, matcher: Matcher, way: int, game_ids: NDArray[np.int64] | None = None, bounds: object = None
    ) -> Buffer:
        """Search the material log for a matcher that has only a material. Way 1 has its colours swapped."""

    def games_of(self, is_black: bool, player: int) -> RawColumn:
        """The ids of the games in which that side has this key of `player_keys`."""

    def digest(self) -> int:
        """Of all that was derived from games. That of a merged run is its parts' sum, modulo 2**64."""

def blank_arrivals() -> Buffer:
    """Return an array of one arrival, from which numpy learns their layout."""

def player_keys(names: BorrowedStrings, fide_ids: NDArray[np.int64], keys: NDArray[np.uint32]) -> None:
    """Fill `keys` with a hash of each id or, where that is 0, of the name."""

def as_dictionary(values: Buffer, width: int = 8, *, are_moves: bool) -> tuple[RawColumn, RawColumn]:
    """The indexes and the different values: texts if they are moves, each padded to a word; else 64-bit words."""

def index_page(levels: bytes, indexes: NDArray[np.int32], bits: int) -> Buffer:
    """The body of a Parquet page: `levels`, then the indexes into a dictionary, at `bits` each."""

def plain_page(texts: BorrowedStrings) -> Buffer:
    """The body of a Parquet page: each text that is not null, after its size."""

def fen_page(levels: bytes, fens: BorrowedStrings) -> tuple[int, Buffer]:
    """`levels` and a `plain_page`: their size, and them in Snappy. Any text is sound, but only FENs shrink."""

def replay_arrivals(
    game_ids: NDArray[np.int64], packed_moves: BorrowedStrings, facts: NDArray[np.int64], *keys: int
) -> Buffer:
    """Each game's first arrival at any of the keys."""

class Matcher:
    """Patterns that must hold one after another, each with the material. Raises ValueError for bad text."""

    def __init__(
        self,
        patterns: Sequence[str],
        material: str | None,
        *,
        either_color: bool,
        plies_in_a_row: int,
        variants: Sequence[str],
    ) -> None: ...
    def first_plies(self, packed_moves: BorrowedStrings, plies: NDArray[np.int32], *, trusted: bool) -> None:
        """Fill `plies`, with -1 for no match. `trusted` moves are not checked."""

class OpeningTable:
    def __init__(self, fens: Sequence[str]) -> None: ...
    def row_of(self, position: Position) -> int | None: ...
    def deepest(self, packed_moves: BorrowedStrings) -> RawColumn:
        """For each game, the last ply that the table names, times 2**32, plus its row."""
