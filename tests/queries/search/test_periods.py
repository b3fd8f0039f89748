"""`since` and `until` use partial dates, and count the games whose dates cannot tell."""

import io
import shutil
from datetime import date, datetime
from itertools import product

import pytest
from helpers.support import ROOT, import_with, rows, write_pgn

import pgnlake
from pgnlake.queries.search.bounds import bounds_of
from pgnlake.queries.search.plan import Plan

OCTOBER, YEAR = ("1985-10-01", "1985-10-31"), ("1985-01-01", "1985-12-31")
IN_OCTOBER = ["1985.10.??", "1985.10", "1985-10-00", "1985/10/?", "Oct 1985", "??.10.1985", "10/1985", "19851000"]
# A game's tags, and the first and the last day that they allow.
DATES = {
    **{f'[Date "{text}"]': OCTOBER for text in IN_OCTOBER},
    **{f'[Date "{text}"]': YEAR for text in ("1985.??.??", "1985", "1985.??.10", "1985.13.??", "03.04.1985")},
    '[Date "1985.10.15"]': ("1985-10-15", "1985-10-15"),
    '[Date "1984.12.31"]': ("1984-12-31", "1984-12-31"),
    '[Date "1988.02.??"]': ("1988-02-01", "1988-02-29"),
    '[Date "1990.??.??"]': ("1990-01-01", "1990-12-31"),
    '[Date "????.??.??"]\n[UTCDate "1985.10.??"]': OCTOBER,
    '[Date "1985.??.??"]\n[UTCDate "1985.10.16"]': ("1985-10-16", "1985-10-16"),
    '[date "1985.10.??"]': OCTOBER,
    '[Date "????.??.??"]': None,
    '[Site "?"]': None,
}
# A bound, and its first and its last day.
MOMENTS = {
    1985: YEAR,
    "1985.10": OCTOBER,
    "1985-10-15": ("1985-10-15", "1985-10-15"),
    "1985/11": ("1985-11-01", "1985-11-30"),
    date(1988, 2, 28): ("1988-02-28", "1988-02-28"),
    "1988.02.??": ("1988-02-01", "1988-02-29"),
    "1990.??.??": ("1990-01-01", "1990-12-31"),
    None: ("0", "9"),
}


@pytest.fixture(scope="module", params=[True, False], ids=["index", "no index"])
def db(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("periods")
    pgn = "".join(f'[White "Ann"]\n{tags}\n\n1. e4 *\n\n' for tags in DATES) + '[White "Bo"]\n\n1. d4 *\n'
    import_with(folder / "db", [write_pgn(folder / "games.pgn", pgn)], index=request.param)
    with pgnlake.open(folder / "db") as database:
        yield database


def test_a_game_is_in_or_out_or_counted_as_undecidable(db):
    for since, until in product(MOMENTS, repeat=2):
        first, last = MOMENTS[since][0], MOMENTS[until][1]
        if first > last or since is until is None:
            continue
        spans = dict(enumerate(DATES.values(), 1))
        inside = [game for game, span in spans.items() if span and first <= span[0] and span[1] <= last]
        possible = [game for game, span in spans.items() if not span or (first <= span[1] and span[0] <= last)]
        notes = []
        found = db.find(moves="1. e4", since=since, until=until, on_note=notes.append)
        assert found["game_id"].to_pylist() == inside, (since, until)
        assert [note.split()[2] for note in notes] == [str(len(possible) - len(inside))], (since, until)


@pytest.mark.parametrize(("since", "games", "undecidable"), [(1986, 2, 2), ("1985-10", 14, 7)])
@pytest.mark.parametrize("others", [{"player": "Ann"}, {"pattern": "P:e4"}, {"where": "white = 'Ann' -- only"}])
def test_every_search_takes_a_period(db, since, games, undecidable, others):
    notes = []
    asked = {"since": since, "on_note": notes.append, **others}
    assert db.count(**asked) == len(db.find(**asked)) == db.export(io.BytesIO(), **asked) == games
    assert db.explore(**asked)["games"].to_pylist() == [games]
    assert db.book(io.BytesIO(), min_games=games + 1, **asked) == 0
    assert [note.split(":")[0] for note in notes if not note.startswith("Player")] == [
        f"Left out {undecidable} games as undecidable"
    ] * 5


def test_the_index_decides_whole_years():
    plan = Plan({"since": "1985-01-01", "until": 1990})
    assert bounds_of(plan.filters["period"].terms).year == (1985, 1990)
    assert bounds_of(plan.undecided("period").filters["period"].terms).year == (0, 0)


def test_a_note_with_no_taker_is_logged(db, caplog):
    assert db.count(until=datetime(1984, 12, 31, 8)) == 1
    assert "Left out 3 games" in caplog.text


@pytest.mark.parametrize(
    "bad", ["", "85", "0985", "1985-13", "1985-02-30", "1985-00", "15.10.1985", "1985.??.15", "1985'", 1985.0, True]
)
def test_a_bad_date_is_refused(db, bad):
    with pytest.raises(pgnlake.UsageError, match=r"^until (must be a year, a month or a day|is .*no such)"):
        db.count(until=bad)


def test_a_period_cannot_end_before_it_starts(db):
    with pytest.raises(pgnlake.UsageError, match="since is 1990, which is after until, 1985"):
        db.count(since=1990, until=1985)


def test_the_command_line_notes_on_standard_error(club, run):
    status, out, err = run("find", "db", "--since", "1924-03", "--until", "1924-03", "--count")
    assert (status, out) == (0, "1\n")
    assert err.startswith("Left out 2 games as undecidable")


@pytest.mark.parametrize("stored", ["v1", "release-1/default"])
def test_an_older_database_is_searched_by_month(stored, tmp_path):
    with pgnlake.open(shutil.copytree(ROOT / "tests/stored" / stored, tmp_path / "db")) as old:
        [(dated,)] = rows(old, "SELECT count(year) FROM games")
        assert old.count(since="1000-02", until="9999-11") == dated > 0
