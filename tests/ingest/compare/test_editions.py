"""A corrected issue under a new name: when it is recognized, and what the import says of the earlier one."""

import gzip

import pytest
from helpers.library import counts, game, games, pipe, query, rounds, save, take

import pgnlake
from pgnlake.ingest.compare import comparison

pytestmark = pytest.mark.usefixtures("in_scratch")

WEEK = games(*range(1, 16))
# The first game and one other are corrected, and game 9 is withdrawn.
CORRECTED = game(1, Site="Bath") + game(2, Result="0-1") + games(*range(3, 9), *range(10, 16))


@pytest.mark.parametrize("few_games", [14, 2000], ids=["with the shortcut for a small file", "without"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CORRECTED, (0, 2, 0)),
        (game(1, Site="Bath") + games(*range(4, 16)), (0, 1, 0)),
        (game(1, Site="Bath") + games(*range(5, 16)), (12, 0, 0)),
        (games(*range(2, 17)), (15, 0, 0)),
    ],
    ids=["corrected", "four in five", "fewer", "a window that has moved on"],
)
def test_an_edition_keeps_four_games_in_five(monkeypatch, few_games, text, expected):
    monkeypatch.setattr(comparison, "_FEW_GAMES", few_games)
    take("a.pgn", WEEK)
    assert counts(take("b.pgn", text)) == expected


def test_a_game_that_a_file_repeats_does_not_make_an_edition():
    take("a.pgn", games(1, 3, *[2] * 9))
    assert take("b.pgn", game(1, Site="Bath") + game(2)).games == 2


def test_a_note_tells_of_what_only_the_previous_edition_has():
    take("week 1.pgn", WEEK)
    note = take("b.pgn", CORRECTED).notes[0]
    assert note.startswith("b.pgn lacks 1 game of week 1.pgn")
    assert pgnlake.import_pgn("db", "b.pgn").notes == ["b.pgn is already imported"]
    assert pgnlake.import_pgn("db", "b.pgn", prune=True).notes[0] == note
    assert pgnlake.remove("db", source="week 1.pgn").games_removed == 1
    assert rounds() == [*range(1, 9), *range(10, 16)]
    assert query("SELECT round FROM games WHERE result = '0-1'") == [("2",)]


@pytest.mark.parametrize(
    ("text", "options"),
    [(WEEK + game(16), {"where": "round != '2'"}), (WEEK + game(16), {"limit": 12}), (games(1, 2), {"prune": True})],
    ids=["a condition", "a limit", "an excerpt"],
)
def test_no_note_tells_of_what_is_lacking_in_a_part_of_an_edition(text, options):
    take("a.pgn", WEEK)
    [note] = take("b.pgn", text, **options).notes
    assert "already imported" in note


def test_skipping_duplicates_says_that_known_sources_were_not_checked():
    assert take("a.pgn", games(1, 2, 3), skip_duplicates=True).notes == []
    save("b.pgn", games(4, 2, 5))
    pgnlake.import_pgn("db", "b.pgn")
    assert pgnlake.import_pgn("db", ["a.pgn", "b.pgn"], skip_duplicates=True).notes[0] == (
        "the games already imported from 2 sources were not checked for duplicates; "
        "to remove any: pgnlake duplicates db --remove"
    )
    report = pgnlake.import_pgn("db", ["a.pgn", save("c.pgn", games(6))], skip_duplicates=True)
    assert report.notes == ["a.pgn is already imported"]


def test_a_pipe_is_reported_under_the_name_that_it_takes_over():
    pipe(games(1))
    pipe(games(2, 3))
    text = (games(2, 3) + game(4, White="M\xfcller")).encode("latin-1")
    with pytest.raises(pgnlake.IncompleteImportError) as caught:
        pipe(gzip.compress(text) + gzip.compress(game(5).encode())[:12])
    report = caught.value.report
    assert ["<stdin> (2)" in each for each in report.notes + report.failures] == [True] * 3
    assert query("SELECT DISTINCT source FROM games ORDER BY 1") == [("<stdin>",), ("<stdin> (2)",)]
