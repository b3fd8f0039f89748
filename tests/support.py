"""What several test files need."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

needs_shared = pytest.mark.skipif(
    not (SHARED / "corpus").is_dir(), reason="the corpus and perft data are not beside the checkout"
)


def rows(db, query, parameters=None):
    """A query's result as a list of tuples."""
    return list(zip(*(column.to_pylist() for column in db.sql(query, parameters).columns), strict=True))


def write_pgn(path, pgn):
    path.write_bytes(pgn.encode() if isinstance(pgn, str) else pgn)
    return path
