"""A source that is cut short or damaged, and then comes whole: no game is lost or doubled."""

import gzip
from pathlib import Path

import pytest
from helpers.library import LINK, counts, exported, game, games, noted, pipe, query, rounds, stored, take
from helpers.support import contents_of

import pgnlake

pytestmark = pytest.mark.usefixtures("in_scratch")


CASTLES = "1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5. O-O-O {[%clk 0:01:00] long} O-O-O"
AWKWARD_END = game(1) + game(2, moves=CASTLES)


@pytest.mark.parametrize("how", ["pipe", "file", "copy"])
def test_text_that_is_cut_anywhere_is_completed(how):
    read = {"pipe": lambda name, text: pipe(text), "file": lambda name, text: take("a.pgn", text), "copy": take}[how]
    expected = None
    for size in [len(AWKWARD_END), *range(len(game(1)) + 1, len(AWKWARD_END), 7)]:
        read("cut.pgn", AWKWARD_END[:size])
        read("whole.pgn", AWKWARD_END + game(3))
        expected = expected or exported("db")
        assert (exported("db"), query("SELECT max(game_id) FROM games")) == (expected, [(3,)]), size
        Path("db").rename(f"db{size}")


def test_a_file_that_is_read_while_it_is_rewritten_loses_nothing():
    take("a.pgn", AWKWARD_END + game(3))
    before = contents_of("db")
    for size in range(len(game(1)) + 1, len(AWKWARD_END), 7):
        take("a.pgn", AWKWARD_END[:size])
        assert query("SELECT game_id, ply_count FROM games WHERE game_id < 4 ORDER BY 1") == [(1, 12), (2, 10), (3, 12)]
        take("a.pgn", AWKWARD_END + game(3))
        assert contents_of("db") == before, size


def test_a_packed_pipe_that_was_cut_is_completed():
    packed = b"".join(gzip.compress(games(*range(first, first + 5)).encode()) for first in (1, 6))
    with pytest.raises(pgnlake.IncompleteImportError):
        pipe(packed[:-80])
    pipe(packed)
    assert stored("round::INT, source") == {number: (number, "<stdin>") for number in range(1, 11)}
    assert query("FROM problems") == []


def with_bad_checksum(text):
    packed = gzip.compress(text.encode())
    return packed[:-8] + bytes(4) + packed[-4:]


def test_a_download_with_a_bad_checksum_changes_nothing_and_can_be_mended():
    first = gzip.compress(games(1).encode())
    with pytest.raises(pgnlake.IncompleteImportError):
        take("a.gz", first + with_bad_checksum(games(2, 3)))
    assert take("a.gz", first + gzip.compress(games(2, 3).encode())).games == 2
    for text in (games(1, 2, 3, 4), game(1, Result="0-1") + games(2, 3)):
        with pytest.raises(pgnlake.IncompleteImportError):
            take("a.gz", with_bad_checksum(text), prune=True)
        assert list(stored("round::INT, result").values()) == [(1, "1-0"), (2, "1-0"), (3, "1-0")]


@pytest.mark.parametrize("text", [games(1, 2)[:-20], games(1, 2) + "[Even"])
def test_a_file_that_stops_in_a_game_is_not_pruned(text):
    take("a.pgn", games(1, 2, 3))
    report = take("a.pgn", text, prune=True)
    assert (report.pruned, report.missing) == (0, 1)
    assert "a.pgn is not pruned" in report.notes[0]


def test_a_stub_is_completed_though_the_games_before_it_have_grown():
    take("a.pgn", game(1, 4, Result="*") + game(2)[:70])
    assert counts(take("a.pgn", game(1).replace(" 3.", "\n3.") + game(2))) == (0, 2, 0)


def test_a_relatives_game_that_is_cut_in_its_link_is_not_doubled():
    take("a.pgn", game(1) + game(2) + game(3, Link=LINK))
    text = game(1) + game(3, Link=LINK)
    for size in (text.index(LINK) + 12, len(text)):
        take("b.pgn", text[:size])
    assert rounds() == [1, 2, 3]


def test_a_stub_does_not_bring_back_a_removed_game():
    take("a.pgn", game(1) + game(2, 4, Result="*"))
    pgnlake.remove("db", where="round = '2'")
    for text in (game(1) + game(2)[:47], games(1, 2)):
        pipe(text)
    assert rounds() == [1]


def test_a_bad_checksum_spares_an_inherited_game():
    first = gzip.compress(games(1, 2).encode())
    take("a.gz", first)
    take("b.pgn", noted(2, "richer", White="Amber,A") + game(9))
    pgnlake.remove_duplicates("db")
    pgnlake.remove("db", source="b.pgn")
    with pytest.raises(pgnlake.IncompleteImportError):
        take("a.gz", first + with_bad_checksum(games(3)))
    assert rounds() == [1, 2]
