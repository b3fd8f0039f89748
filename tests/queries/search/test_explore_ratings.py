"""What `explore` says from the mover's side, and by year."""

import pytest
from helpers.builds import built

GAMES = [
    (2000, 2400, 2200, "1. e4 c5 0-1"),
    (2000, 2600, 2300, "1. e4 c5 1/2-1/2"),
    (2000, 2500, "", "1. e4 e5 1-0"),
    (2001, "", 2100, "1. e4 e5 *"),
    ("????", 2000, 2000, "1. e4 e6 *"),
    (2001, 2000, 2000, "1. e4 (1. d4) *"),
]


@pytest.fixture(scope="module", params=["default", "no index"])
def db(tmp_path_factory, request):
    texts = ['[Date "{}"]\n[WhiteElo "{}"]\n[BlackElo "{}"]\n\n{}\n\n'.format(*game) for game in GAMES]
    # So many that the index stores their totals.
    with built(tmp_path_factory.mktemp("ratings"), texts * 100, request.param) as db:
        yield db


def values(table, *names):
    return [tuple(row.values()) for row in table.select(names).to_pylist()]


def test_the_movers_rating_score_and_performance(db):
    names = ("san", "mover_elo", "score", "performance")
    assert values(db.explore(moves="1. e4"), *names) == [
        ("c5", 2250, 0.75, 2500 + 191),
        ("e5", 2100, 0, 2500 - 800),
        ("e6", 2000, None, None),
    ]
    assert values(db.explore(), *names) == [("e4", 2300, 0.5, 2250 - 191)]


def test_history_has_each_moves_share_of_a_year(db):
    names = ("year", "san", "games", "share")
    wanted = [(2001, "e5", 100, 1), (2000, "c5", 200, 2 / 3), (2000, "e5", 100, 1 / 3)]
    assert values(db.explore(moves="1. e4", history=True), *names) == wanted
    assert values(db.explore(moves="1. e4", pattern="p:c5", history=True), *names) == [(2000, "c5", 200, 1)]
    assert values(db.explore(since=2001, variations=True, history=True, on_note=id), "san") == [("e4",), ("d4",)]
    assert len(db.explore(moves="1. h4", history=True)) == 0
