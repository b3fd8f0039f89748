"""Index chess games: PGN archives in, Parquet out, SQL and position search on top."""

from ._database import Database, Info, open
from ._sources import check, import_pgn, read
from .ingest.report import IncompleteImportError, Problem, Report
from .store.errors import DatabaseError, Error, OutputError, QueryError, SourceError, UsageError

__version__ = "0.1.0"

__all__ = [
    "Database",
    "DatabaseError",
    "Error",
    "IncompleteImportError",
    "Info",
    "OutputError",
    "Problem",
    "QueryError",
    "Report",
    "SourceError",
    "UsageError",
    "check",
    "import_pgn",
    "open",
    "read",
]
