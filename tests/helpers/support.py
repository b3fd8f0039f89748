"""What several test files need."""

from pathlib import Path

import pytest

import pgnlake
from pgnlake.ingest.import_options import ImportOptions
from pgnlake.ingest.importer import import_inputs
from pgnlake.ingest.sources.inputs import find_inputs

_STORED_VIEWS = ("games", "moves", "variations", "comments", "nags", "problems")
ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(
    not (SHARED / "corpus").is_dir(), reason="the corpus and perft data are not beside the checkout"
)


def rows(db, query, parameters=None):
    """A query's result as a list of tuples."""
    return list(zip(*(column.to_pylist() for column in db.sql(query, parameters).columns), strict=True))


def write_pgn(path, pgn):
    path.write_bytes(pgn.encode() if isinstance(pgn, str) else pgn)
    return path


def import_with(folder, sources, **options):
    """An import with the options that only tests set, such as `segment_plies`."""
    return import_inputs(folder, find_inputs(sources), ImportOptions(**options), lambda *progress: None)


def contents_of(folder):
    """Every view's rows, and what the index says of some positions."""
    with pgnlake.open(folder) as db:
        found = {view: rows(db, f"SELECT * FROM {view} ORDER BY ALL") for view in _STORED_VIEWS}
        return found | {moves: db.explore(moves=moves).to_pylist() for moves in ("", "1. e4", "1. d4")}


def numbered_games(first, count):
    """Distinct games with a row in every table; each tenth has an error."""
    return "".join(
        f'[White "w{n}"]\n[WhiteElo "{1000 + n}"]\n\n'
        f"1. {'ed'[n % 2]}4 {{c{n}}} $1 (1. c4) e6 2. {'Nf3' if n % 10 else 'Ke3 Ke3'} {('1-0', '0-1', '*')[n % 3]}\n\n"
        for n in range(first, first + count)
    )
