from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from helpers.command_line import CLUB, Outcome
from helpers.support import write_pgn

import pgnlake
import pgnlake.cli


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


@pytest.fixture
def club(tmp_path, monkeypatch):
    """The working folder holds club.pgn, and its games in db."""
    monkeypatch.chdir(tmp_path)
    pgnlake.import_pgn("db", write_pgn(Path("club.pgn"), CLUB))


@pytest.fixture
def run(capsysbinary):
    def run(*arguments):
        status = pgnlake.cli.run(list(map(str, arguments)))
        out, err = capsysbinary.readouterr()
        return Outcome(status, out.decode(errors="surrogateescape"), err.decode())

    return run


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def chromium():
    from helpers.browser import start_chromium  # a wheel's tests run without Selenium

    with start_chromium() as driver:
        yield driver


@pytest.fixture
def page(chromium, address):
    """The explorer's page at the `address` that the test's module serves."""
    from helpers.browser import page_in

    with page_in(chromium, address) as page:
        yield page
