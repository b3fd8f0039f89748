"""The errors that pgnlake raises. Each message is complete enough to show to a user as it is."""


class Error(Exception):
    """The base of every error that pgnlake raises."""


class SourceError(Error):
    """A source is missing, cannot be read, or is not PGN."""


class DatabaseError(Error):
    """A folder is not a usable database, or cannot be written now."""


class QueryError(Error):
    """A query, a FEN or a list of moves is at fault."""


class UsageError(Error, ValueError):
    """Arguments are out of range, or do not go together."""


class OutputError(Error):
    """A file of results cannot be written."""


class ClusterError(Error):
    """A Dask scheduler cannot be reached, its cluster lacks this version of pgnlake, or cannot finish a task."""
