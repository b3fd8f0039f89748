"""A small file that shares the first or last game of a large source."""

import pytest

import pgnlake
from pgnlake.ingest.compare import comparison
from pgnlake.ingest.provenance import implied

KNOWN = 200


def game(number, *, has_link=False):
    link = f'[Link "https://example.org/game/{number}"]\n' * has_link
    return f'[White "Player {number}"]\n[Black "Other"]\n[Result "1-0"]\n{link}\n1. e4 e5 1-0\n\n'


@pytest.fixture
def add(tmp_path, monkeypatch):
    """Return a function that imports games as a file, and returns the total of games and how many were hashed."""
    hashed, entries_of = [], implied.entries_of
    monkeypatch.setattr(comparison, "_FEW_GAMES", 10)
    monkeypatch.setattr(implied, "entries_of", lambda tables: hashed.append(len(tables["games"])) or entries_of(tables))

    def import_games(name, numbers, **options):
        hashed.clear()
        (tmp_path / name).write_text("".join(game(number, **options) for number in numbers))
        pgnlake.import_pgn(tmp_path / "db", tmp_path / name, threads=1)
        with pgnlake.open(tmp_path / "db") as database:
            return database.info().games, sum(hashed)

    return import_games


@pytest.mark.parametrize("shared", [0, KNOWN - 1])
def test_a_file_that_is_no_edition_has_few_of_the_known_games_hashed(add, shared):
    add("large.pgn", range(KNOWN))
    games, hashed = add("small.pgn", [-1, shared])
    assert games == KNOWN + 2
    assert hashed < KNOWN // 10


def test_a_file_that_shares_a_link_is_an_edition(add):
    add("large.pgn", range(KNOWN), has_link=True)
    assert add("small.pgn", [-1, KNOWN - 1], has_link=True)[0] == KNOWN + 1


def test_the_first_game_goes_by_line_and_not_by_id(add):
    add("large.pgn", range(KNOWN))
    add("large.pgn", [-1, *range(KNOWN)])
    assert add("small.pgn", [-1, -2])[0] == KNOWN + 2


def test_a_first_game_that_has_been_edited_still_counts(add, tmp_path):
    add("large.pgn", range(KNOWN))
    pgnlake.edit(tmp_path / "db", where="game_id = 1", set={"White": "Renamed"})
    assert add("small.pgn", [0, -1])[0] == KNOWN + 1
