"""What Python sees of the core. The code is in ext/python."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Buffer

RawColumn: TypeAlias = tuple[int, int, int, list[Buffer | None], list[str] | None]
"""Rows, nulls, bits a value, Arrow's buffers, and the labels that the values index, if they do."""

RawProblem: TypeAlias = tuple[int, int, int | None, int | None, str, str, str, str, str | None]
"""Line, column, game id, ply, severity, code, token, message and unread text."""

ChunkEnd: TypeAlias = Literal["more", "end", "cut"]

ROW_END_BYTE: bytes
LOOKAHEAD_BYTES: int
"""How much text must follow a game before the parser can be sure that it has ended."""

MIN_PREFIX_PLIES: int
"""A game with fewer plies is never taken for a cut-short copy of a longer one."""

LONG_PLIES: int
"""Different games seldom share this many plies, so the tags of games that do may differ more."""

NOTATIONS: tuple[str, ...]

RESULTS: tuple[str, ...]

VARIANTS: tuple[str, ...]

MOTIFS: tuple[str, ...]

SPEEDS: tuple[str, ...]

GLYPH_SIGNS: tuple[tuple[int, str], ...]
"""Each glyph that has a sign: its number, and the sign that is shown."""

SIDED_SIGNS: tuple[tuple[int, str], ...]
"""Signs that stand for two glyphs: White's, whose number is given, and Black's, which is the next."""

SQL_FUNCTIONS: dict[str, tuple[list[str], str, bool]]
"""The table in functions/call.pxi: each function's parameters, its result's SQL type, and whether SQL has it."""

TAG_COLUMNS: dict[str, tuple[str, Literal["text", "rating", "id", "own rule"]]]
"""The table in pgn/lex/tag_table.pxi: for each tag that has a column, that column and how it is parsed."""

MOVE_COUNT: int
"""The length of `listed_moves()`."""

SAMPLE_WORDS: int
"""The size of a sample, which is a position and the move played from it, in words of 64 bits."""

MAX_TENSOR_SHARDS: int

SUMMARY_FIELDS: dict[str, range]
"""The bits that each column has in a game's summary."""

class BorrowedStrings:
    """The buffers of a large_string or large_binary array."""

    def __new__(
        cls, rows: int, first: int, present: Buffer | None, offsets: Buffer | None, text: Buffer | None
    ) -> Self: ...

class Batch:
    """The rows of the games and stray text that start in `text[:stop]` and that no later text can change.

    `text` must start between games, `column` characters into its line. Parsing releases the GIL, and bad
    input becomes problems, never an exception.
    """

    games: int
    ids: int
    """How many game ids were used, counting the games that were skipped."""
    plies: int
    open_start: int | None
    """Where the last game or stray text starts, if it has no result and so may have been cut."""
    consumed: int
    """Where the first game or stray text that was not parsed starts."""
    lines: int
    """The line breaks in what was consumed."""
    column: int
    """The characters consumed since the last line break."""
    legacy_line: int
    """The first line of what was consumed that is not UTF-8, or 0."""

    def __new__(
        cls,
        text: Buffer,
        *,
        stop: int,
        end: ChunkEnd,
        column: int,
        keep_games: bool,
        notation: str | None = None,
        conventions: tuple[str | None, int] = (None, 0),
        max_games: int | None = None,
        skim: bool = False,
        skimmed: Batch | None = None,
        wanted: Buffer | None = None,
        is_table: bool = False,
    ) -> Self:
        """Parse the text. With `skim`, find only each game's tags and end, and play no moves.

        Given an earlier skim of the same text as `skimmed`, parse only the games whose byte in `wanted` is not 0.
        """

    def renumber(self, first_game_id: int, first_line: int) -> None:
        """Add to the game ids and line numbers, which count from 0."""

    def progress_by(self, text: Buffer, offset: int, column: int) -> tuple[int, int, int, int, int]:
        """Return the offset, lines, column, ids and games after the last game or stray text that ends by `offset`."""

    def problems(self) -> list[RawProblem]: ...
    def export(self) -> dict[str, dict[str, RawColumn]]:
        """Hand over each table's columns, leaving the batch without rows."""

def rows_as_text(names: BorrowedStrings, tags: list[BorrowedStrings], movetexts: BorrowedStrings) -> Buffer:
    """Write a table's rows as PGN, each ended by `ROW_END_BYTE`. `tags` has a column for each of the `names`.

    `Batch` parses this text with `is_table`: each row is then one game, and counts as one line.
    """

def sample_conventions(text: Buffer, is_table: bool = False) -> tuple[str | None, int, int]:
    """Parse a source's first games. Return the two values that `Batch` takes as `conventions`, and the number of games.

    Those are the language, or None for English; and how many games end in a result if all do, or else 0.
    """

def replay(
    packed_moves: BorrowedStrings,
    packed_readings: BorrowedStrings | None,
    names: Collection[str],
    *,
    trusted: bool = False,
) -> tuple[RawColumn, dict[str, RawColumn]]:
    """Return each game's number of rows, and the named columns, which must be all of moves or all of positions.

    Raises ValueError for a damaged blob. Only blobs that come straight from a Batch may be `trusted` to be legal.
    """

def retime(
    tags: list[tuple[bytes, bytes]], packed_moves: bytes | None, packed_readings: bytes | None
) -> tuple[dict[str, float | str | bytes | None], str | None]:
    """Return the columns that follow from a stored game's time control under these tags, and any warning."""

def are_orthodox(packed_moves: BorrowedStrings) -> bool:
    """Tell whether every game is standard chess or Chess960."""

def apply(name: str, texts: BorrowedStrings, second: BorrowedStrings | NDArray[np.int64] | None = None) -> RawColumn:
    """Call one of `SQL_FUNCTIONS` on each row. Raises ValueError for a bad FEN, move or blob."""

StoredColumns: TypeAlias = dict[str, BorrowedStrings | NDArray[np.int64] | NDArray[np.int32]]

def write_pgn(
    games: StoredColumns, comments: StoredColumns, nags: StoredColumns, variations: StoredColumns, notation: str
) -> tuple[Buffer, RawColumn]:
    """Return the games as PGN, and where each one's text ends. Raises ValueError if their rows are damaged.

    export/stored.pxi names the columns.
    """

def canonical_variant(name: str) -> str | None:
    """Return the one of VARIANTS that a Variant tag with this value names, or None."""

class Position:
    """A position to search for. Raises ValueError for a bad FEN or variant.

    With no `variant` it is standard chess, unless its pockets or check counts show another.
    """

    def __init__(self, fen: str, variant: str | None = None) -> None: ...

    variant: str
    ignores_pockets_and_checks: bool
    """The FEN leaves out its variant's pockets or check counts, so it stands for any."""
    key: int
    fen: str
    ending: str | None
    """What `games.ending` would be for a game that has only this position."""
    short_fen: str | None
    """The FEN's own fields, if it stops before the en passant square. `key` and `fen` take the rest for `-`."""
    completions: list[Position]
    """The positions that it stands for: itself or, for a short FEN, each way to fill in the rest, likeliest first."""

    def moves(self, any_drop: bool = False) -> dict[int, tuple[str, str, str]]:
        """Return SAN, UCI and the next FEN by move code, for the null move and every completion's legal moves."""

    def perft(self, depth: int) -> int:
        """Count the sequences of `depth` legal moves."""

def book_counts(
    packed_moves: BorrowedStrings, results: NDArray[np.int64], first_plies: NDArray[np.int64], plies: int
) -> dict[str, RawColumn]:
    """Return Polyglot's `key` and a `count` of a move, from `first_plies` to `plies`. `results` index RESULTS."""

def book_entries(keys: NDArray[np.uint64], counts: NDArray[np.uint32], shared_bits: int, min_games: int) -> Buffer:
    """Return the part of a book that these counts make. All of the keys begin with the same `shared_bits`."""

def listed_moves() -> list[str]:
    """Return the UCI of every move of chess, in the order that tensors index."""

class SampleChooser:
    """Chooses the positions of games, which must come in order of id, for one shard of `total` samples."""

    def __new__(cls, shard: int = 0, shards: int = 1, total: int = 0) -> Self: ...
    @property
    def left_out(self) -> tuple[int, int, int]:
        """The games that are not of chess, the null moves, and the matches that have no move."""

    def choose(
        self,
        game_ids: NDArray[np.int64],
        packed_moves: BorrowedStrings,
        matches: tuple[NDArray[np.int64], NDArray[np.int64]] | None,
    ) -> tuple[RawColumn, RawColumn]:
        """Return each game's number of samples, and a blob with a bit for each ply. `matches` are ids and plies."""

def make_samples(
    samples: NDArray[np.uint64],
    game_ids: NDArray[np.int64],
    packed_moves: BorrowedStrings,
    packed_readings: BorrowedStrings,
    chosen: BorrowedStrings,
    white_scores: NDArray[np.float32],
    white_elos: NDArray[np.float32],
    black_elos: NDArray[np.float32],
) -> None:
    """Replay games into `samples`, which must have just one row for each chosen ply."""

def first_samples(
    samples: NDArray[np.uint64], order: NDArray[np.uint32], hashes: NDArray[np.uint64], shard: int, shards: int
) -> int:
    """Write the place of the first sample of each of a shard's positions, and its hash. Return their number."""

def shuffle(order: NDArray[np.uint32], seed: int) -> None: ...
def fill_tensors(
    arrays: dict[str, NDArray[Any]], first_row: int, samples: NDArray[np.uint64], order: NDArray[np.uint32]
) -> None:
    """Write the samples that `order` lists into a batch's arrays. `legal` may be absent."""

def bucket_lines(
    game_ids: NDArray[np.int64], packed_moves: BorrowedStrings, players: NDArray[np.uint64]
) -> dict[str, RawColumn]:
    """Return a row for each bucket in which a game may meet its copies. functions/shared_lines.pxi has the columns."""

def shared_lines(
    order: NDArray[np.int64], buckets: NDArray[np.int64], is_whole: NDArray[np.int8], codes: BorrowedStrings
) -> Buffer:
    """Return a byte for each row: whether it equals, begins or continues another. `order` sorts them by bucket."""

def games_along(
    run: Run,
    games_files: Callable[[int], Buffer],
    packed_moves: BorrowedStrings,
    results: NDArray[np.int64],
    years: NDArray[np.int64],
) -> tuple[RawColumn, RawColumn]:
    """Pair each row with the ids of the run's games whose moves equal, begin or continue its own.

    Games are left out whose result or year shows them to be others. `results` index RESULTS, and an unknown year is 0.
    """

def hash_texts(texts: BorrowedStrings, hashes: NDArray[np.uint64], *, skip_spaces: bool = False) -> None:
    """Mix each row's text into its hash. NULL counts as empty."""

def hash_numbers(numbers: NDArray[np.int64], hashes: NDArray[np.uint64]) -> None:
    """Mix each row's number into its hash."""

def hash_tags(names: BorrowedStrings, values: BorrowedStrings, wanted: bytes, hashes: NDArray[np.uint64]) -> None:
    """Fill `hashes` from each game's first tag that a line of `wanted` names, as `hash_texts` would; else with 0."""

class MoveTallies:
    def add(self, arrivals: Buffer) -> None: ...
    def by_move(self) -> dict[int, tuple[list[int], list[dict[str, int]], int, list[tuple[int, int]]]]:
        """Return by move code: games by result, each side's SideTally, the last year, and the top games."""

INDEX_KEY_BITS: int
MAX_GAMES_IN_RUN: int

class RunWriter:
    """Writes one index run, and is then ready for the next. After an exception, make a new one."""

    def begin_part(self, games_file: Buffer) -> None:
        """Start a part of the run, whose games are stored in this file."""

    def add(
        self,
        game_ids: NDArray[np.int64],
        packed_moves: BorrowedStrings,
        summaries: NDArray[np.int64],
        players: NDArray[np.uint32],
    ) -> None:
        """Add the next games of the part's file. Their ids must rise."""

    def finish(
        self, write: Callable[[memoryview], object], *, key_bits: int, pass_positions: int, checks_moves: bool
    ) -> None:
        """Write the run in pieces, each valid only until `write` returns. It sorts about `pass_positions` at a time."""

class Run:
    """Some consecutive parts of an index run, read in place. Raises ValueError where it finds damage.

    A search may be limited to `game_ids`, which must rise, and to `bounds`, which is a `game_summary.Bounds`.
    """

    def __new__(cls, data: Buffer, parts: range, *, is_for_look_ups: bool = False) -> Self: ...
    def look_up(self, position: Position, games_files: Callable[[int], Buffer]) -> RunHits:
        """Find the games that reach a position. `games_files` returns a part's file, to confirm a candidate in."""

    def scan(
        self,
        matcher: Matcher,
        games_file: Buffer | None,
        game_ids: NDArray[np.int64] | None = None,
        bounds: object = None,
    ) -> Buffer:
        """Return each game's matches. Unless the matcher `is_in_log`, this needs one part and its file."""

    def packed_moves(self, games_file: Buffer, game_ids: NDArray[np.int64]) -> RawColumn:
        """Return the moves of some games, which must all be in this file; NULL for one that has no positions."""

    def games_of(self, is_black: bool, player: int) -> RawColumn:
        """Return the ids of the games in which that side has this key of `player_keys`."""

    def digest(self) -> int:
        """Return a hash of what was derived from the games. That of several parts is their sum, modulo 2**64."""

class RunHits:
    """Each game's first arrival at a position, in order of id."""

    def __len__(self) -> int: ...
    def arrivals(
        self,
        game_ids: NDArray[np.int64] | None = None,
        bounds: object = None,
        limit: int | None = None,
        ranks: range | None = None,
    ) -> Buffer:
        """Return them as `game_summary.ARRIVAL`. `ranks` is a range of all the hits, before any is filtered out."""

    def tally(self, tallies: MoveTallies, game_ids: NDArray[np.int64] | None = None, bounds: object = None) -> None: ...

class EarlierGames:
    """A run's games that were played before some day. `days` has a year and a day of it for each line.

    `game_ids` and `last_days` give the last day on which each game of those years could have been played.
    """

    def __new__(
        cls, run: Run, games_files: Callable[[int], Buffer], game_ids: NDArray[np.int64], last_days: NDArray[np.int64]
    ) -> Self: ...
    def skip_known_plies(
        self, packed_moves: BorrowedStrings, days: NDArray[np.int64], rows: NDArray[np.int64], plies: NDArray[np.int64]
    ) -> None:
        """Move these rows' `plies` on to a position that no earlier game reached, or to one past the line's end."""

    def count_moves(
        self, packed_moves: BorrowedStrings, days: NDArray[np.int64], rows: NDArray[np.int64], plies: NDArray[np.int64]
    ) -> dict[str, RawColumn]:
        """Return `row`, `san` and `games` for each move that earlier games played at these rows' plies."""

def expect_look_ups(games_file: Buffer) -> None:
    """Tell the system not to read ahead in a mapped file."""

def blank_arrivals() -> Buffer:
    """Return an array of one arrival, from which numpy learns their layout."""

def player_keys(names: BorrowedStrings, fide_ids: NDArray[np.int64], keys: NDArray[np.uint32]) -> None:
    """Fill `keys` with a hash of each id or, where that is 0, of the name."""

def as_dictionary(values: Buffer, width: int = 8, *, are_moves: bool) -> tuple[RawColumn, RawColumn]:
    """Return the indexes and the distinct values. Moves come padded to a word each, and are returned as texts."""

def index_page(levels: bytes, indexes: NDArray[np.int32], bits: int) -> Buffer:
    """Return the body of a Parquet page: `levels`, then the indexes into a dictionary, at `bits` each."""

def plain_page(texts: BorrowedStrings) -> Buffer:
    """Return the body of a Parquet page: each text that is not null, after its size."""

def fen_page(levels: bytes, fens: BorrowedStrings) -> tuple[int, Buffer]:
    """Compress `levels` and a `plain_page` with Snappy; return their plain size and the result. Only FENs shrink."""

class Matcher:
    """Patterns that must hold one after another, each with the material. Raises ValueError for bad text."""

    is_in_log: bool
    """Whether a run's material log can answer it, without the games."""
    is_about_move: bool
    """Whether the last pattern or the preset tests the move that is played."""

    def __new__(
        cls,
        patterns: Sequence[str],
        material: str | None,
        *,
        variants: Sequence[str],
        motif: str | None = None,
        preset: tuple[str | None, str | None, int, Sequence[int]] | None = None,
        either_color: bool = False,
        mirror: bool = False,
        plies_in_a_row: int = 1,
        within: int | None = None,
        every: bool = False,
    ) -> Self:
        """A motif joins the last pattern.

        A preset is a material, a pattern, the plies that they must last, and the colours that may have it; White is 0.
        """

    def hits(self, packed_moves: BorrowedStrings) -> Buffer:
        """Return the matches as `blank_hits` lays them out. The moves of standard chess may not be checked."""

def position_hits(packed_moves: BorrowedStrings, position: Position, *, every: bool) -> Buffer:
    """Return each line's first arrival at the position, or every one."""

def nearest_hits(packed_moves: BorrowedStrings, position: Position, *, either_color: bool, mirror: bool) -> Buffer:
    """Return where each line of the position's variant comes nearest to it."""

def blank_hits() -> Buffer:
    """Return an array of one hit, from which numpy learns their layout."""

def variation_lines(
    main_lines: BorrowedStrings,
    packed_moves: BorrowedStrings,
    parents: NDArray[np.int64],
    start_plies: NDArray[np.int64],
    rows: NDArray[np.int64],
    games: NDArray[np.int64],
) -> RawColumn:
    """Return some variations' moves from their games' starts. `games` has each one's row of `main_lines`."""

def texts_at(
    packed_moves: BorrowedStrings,
    rows: NDArray[np.int64],
    plies: NDArray[np.int64],
    *,
    next_moves: int | None = None,
    notation: str = "san",
) -> RawColumn:
    """Return the FEN at a ply of each of these rows, or so many of the next moves; NULL if it has no such ply."""

class OpeningTable:
    def __new__(cls, fens: Sequence[str]) -> Self: ...
    def row_of(self, position: Position) -> int | None: ...
    def deepest(self, packed_moves: BorrowedStrings) -> RawColumn:
        """Return for each game the last ply that the table names, times 2**32, plus its row."""
