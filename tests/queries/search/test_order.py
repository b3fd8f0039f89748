"""`order_by` on find and export, and the marks of an export."""

import io
import re

import pytest
from helpers.builds import built
from helpers.support import rows

import pgnlake
from pgnlake.queries import spill
from pgnlake.queries.output import game_order

LINES = ["1. e4 d5 2. exd5 Qxd5", "1. d4 e5 2. dxe5", "1. Nf3 Nf6 2. e4 Nxe4"]
MATCH = """[Event "{}"]
[WhiteA "a"]
[BlackA "b"]
[WhiteB "c"]
[BlackB "d"]
[Variant "Bughouse"]

1A. e4 1B. d4 *

"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    tags = '[Event "{}"]\n[White "Player {}"]\n[WhiteElo "{}"]\n\n'.format
    texts = [f"{tags(n, 'ABC'[n % 3] * 4, 2000 + n * 37 % 50)}{LINES[n % 7 % 3]} *\n\n" for n in range(1, 1500)]
    with built(tmp_path_factory.mktemp("order"), texts, "segments") as db:
        yield db


def exported(db, **search):
    count = db.export(text := io.BytesIO(), **search)
    events = [*map(int, re.findall(rb'\[Event "(\d+)"', text.getvalue()))]
    return events, count


@pytest.mark.parametrize(
    "search", [{}, {"where": "white_elo > 2010"}, {"player": "Player AAAA"}, {"moves": "1. e4"}, {"pattern": "move:x"}]
)
@pytest.mark.parametrize("limit", [None, 7])
def test_games_come_in_the_order_of_the_sql_and_ties_by_id(db, monkeypatch, search, limit):
    monkeypatch.setattr(game_order, "_PART_GAMES", 100)
    monkeypatch.setattr(spill, "_BUFFER_BYTES", 5000)
    games = db.find(**search).to_pylist()
    wanted = sorted(games, key=lambda row: (-row["white_elo"], row["white"], row["game_id"]))[:limit]
    search = search | {"order_by": "white_elo DESC, white -- a comment", "limit": limit}
    assert db.find(**search).to_pylist() == wanted
    assert exported(db, **search) == ([row["game_id"] for row in wanted], len(wanted))


def test_the_order_may_use_the_ply_and_a_game_is_exported_once(db):
    search = {"pattern": "move:x", "every": True, "order_by": "ply DESC, game_id DESC"}
    found = [(row["ply"], row["game_id"]) for row in db.find(**search).to_pylist()]
    assert found == sorted(found, reverse=True)
    games = list(dict.fromkeys(game_id for _, game_id in found))
    assert len(games) < len(found)
    assert exported(db, **search)[0] == games
    assert exported(db, limit=900, **search)[0] == games[:900]


def test_similar_games_are_exported_nearest_first(db):
    search = {"moves": "1. Nf3 Nf6 2. e3", "similar": True, "limit": 600}
    games = db.find(**search)["game_id"].to_pylist()
    assert exported(db, **search)[0] == games != sorted(games)


def test_a_book_with_a_limit_takes_the_first_games_of_the_order(db):
    db.book(ordered := io.BytesIO(), order_by="game_id DESC", limit=1)
    db.book(last := io.BytesIO(), where="game_id = 1499")
    assert ordered.getvalue() == last.getvalue()


def test_a_match_stands_where_its_first_listed_board_does(imported):
    db = imported(MATCH.format(1) + '[Event "2"]\n\n1. e4 *\n\n' + MATCH.format(3))
    assert exported(db, order_by="game_id DESC") == ([3, 2, 1], 5)
    assert exported(db, order_by="game_id DESC", where="game_id IN (2, 3, 4)") == ([3, 2, 1], 5)


@pytest.mark.parametrize(
    ("order_by", "words"),
    [
        ("", "cannot be empty"),
        ("1", "constant"),
        ("'year' DESC", "constant"),
        ("year LIMIT 1", "order-by takes"),
        ("year; DROP VIEW games; SELECT 1", "order-by takes"),
        ("year; SELECT 1 ORDER BY year", "order-by takes"),
        ("ORDER BY year", "order-by takes"),
        ("yaer", "columns of games"),
        ("distance", "columns of games"),
    ],
)
@pytest.mark.parametrize("search", [{}, {"moves": "e4"}])
def test_an_order_that_is_not_a_list_of_keys_is_refused(db, search, order_by, words):
    with pytest.raises(pgnlake.QueryError, match=words):
        db.count(order_by=order_by, **search)


def test_explore_takes_no_order(db):
    with pytest.raises(pgnlake.UsageError, match="order_by"):
        db.explore(order_by="year")


def test_an_export_does_not_overwrite_what_its_order_reads(db, tmp_path):
    (path := tmp_path / "ids.pgn").write_text("id\n1\n")
    with pytest.raises(pgnlake.OutputError, match="reads it"):
        db.export(path, order_by=f"game_id IN (FROM read_csv('{path}'))")


def test_a_mark_is_a_comment_at_the_ply_that_find_gives(db, tmp_path):
    for every in (False, True):
        search = {"pattern": "move:x", "every": every, "where": "game_id < 9"}
        db.export(tmp_path / f"{every}.pgn", mark=True, **search)
        pgnlake.import_pgn(tmp_path / str(every), tmp_path / f"{every}.pgn")
        with pgnlake.open(tmp_path / str(every)) as marked:
            comments = rows(marked, "SELECT game_id, ply, text FROM comments ORDER BY ALL")
        assert comments == [(row["game_id"], row["ply"], "match") for row in db.find(**search).to_pylist()]
    with pytest.raises(pgnlake.UsageError, match="mark"):
        db.export(io.BytesIO(), mark=True)
