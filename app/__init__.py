"""Index chess games: PGN archives in, Parquet out, SQL and position search on top."""

from typing import TYPE_CHECKING

from pgnlake.ingest.report import Change, IncompleteImportError, Problem, Report, Verification
from pgnlake.queries.players.player import Player
from pgnlake.queries.search.selection import Selection
from pgnlake.store.errors import ClusterError, DatabaseError, Error, OutputError, QueryError, SourceError, UsageError

from ._attach import attach, attach_sql
from ._board import Board, board
from ._database import Database, Info, presets, recipes
from ._game import Game
from ._players import distinct_players, same_player
from ._source_database import open
from ._sources import check, import_pgn, read
from ._tensors import Tensors
from ._upkeep import edit, openings, optimize, remove, remove_duplicates, verify

__version__ = "0.1.0"

__all__ = [
    "MOVES",
    "Board",
    "Change",
    "ClusterError",
    "Database",
    "DatabaseError",
    "Error",
    "Game",
    "IncompleteImportError",
    "Info",
    "OutputError",
    "Player",
    "Problem",
    "QueryError",
    "Report",
    "Selection",
    "SourceError",
    "Tensors",
    "UsageError",
    "Verification",
    "attach",
    "attach_sql",
    "board",
    "check",
    "distinct_players",
    "edit",
    "import_pgn",
    "open",
    "openings",
    "optimize",
    "presets",
    "read",
    "recipes",
    "remove",
    "remove_duplicates",
    "same_player",
    "verify",
]

MOVES: list[str]
"""The UCI of every move of chess, which tensors index. It is the same in every release."""

if not TYPE_CHECKING:  # a type checker would take it to mean that any name exists

    def __getattr__(name: str) -> list[str]:
        if name != "MOVES":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from pgnlake.ext import native

        return globals().setdefault(name, native.listed_moves())
