from contextlib import ExitStack
from itertools import count

import pytest
from support import write_pgn

import pgnlake


@pytest.fixture
def imported(tmp_path):
    """`imported(pgn, **import_options)` imports text or bytes into a new database, and opens it."""
    numbers = count(1)
    with ExitStack() as databases:

        def import_and_open(pgn, **options):
            folder = tmp_path / f"imported-{next(numbers)}"
            pgnlake.import_pgn(folder, write_pgn(folder.with_suffix(".pgn"), pgn), **options)
            return databases.enter_context(pgnlake.open(folder))

        yield import_and_open
