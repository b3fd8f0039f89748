"""The column `headers` has what the view `tags` has, and an import's condition sees the same."""

import pytest
from helpers.support import ROOT, rows

import pgnlake

PGN = r"""
[Event "One"][Date "2020.01.02"][EventDate "2020.01.01"][WhiteElo "1500"][BlackElo "?"][Result "1-0"]
[UTCDate "2020.01.03"][UTCTime "23:59:01"][Annotator "Žofia \"Z\" =1"][Empty ""][event "small"] 1. e4 1-0

[Note "first"][White "Early"][Note "second"][White "Late"][FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"][Date "1999.??.??"]
1. Ra8+ *

1. d4 *

[Variant "Bughouse"][WhiteA "a"][WhiteB "b"][WhiteBElo "1900"] 1A. e4 1B. d4 *
""" + (ROOT / "examples/clocks.pgn").read_text(encoding="utf-8")


def test_it_has_each_tag_with_its_last_value(imported):
    db = imported(PGN)
    expected = {game_id: {} for (game_id,) in rows(db, "SELECT game_id FROM games")}
    for game_id, name, value in rows(db, "SELECT game_id, name, value FROM tags ORDER BY game_id, seq"):
        expected[game_id][name] = value
    assert dict(rows(db, "SELECT game_id, headers FROM games")) == {n: [*tags.items()] for n, tags in expected.items()}
    assert (expected[2]["Note"], expected[2]["White"], expected[3]) == ("second", "Late", {})
    assert db.count(where="headers['EventDate'] = '2020.01.01'") == 1


@pytest.mark.parametrize(
    "where",
    [
        "headers['EventDate'] = '2020.01.01'",
        "HEADERS['Note'] = 'second' AND headers['FEN'] LIKE '4k3%'",
        "cardinality(headers) = 0",
        "headers['UTCTime'] = '23:59:01' AND headers['WhiteElo'] = '1500' AND headers['Result'] = '1-0'",
        "games.headers['Empty'] = '' AND games::VARCHAR LIKE '%One%'",
    ],
)
def test_an_import_takes_the_games_that_a_query_would(imported, where):
    expected = rows(imported(PGN), f"SELECT source_line FROM games WHERE {where}")
    assert len(expected) == 1
    assert rows(imported(PGN, where=where), "SELECT source_line FROM games") == expected


def test_an_import_still_hides_the_stored_tags(imported):
    with pytest.raises(pgnlake.QueryError, match="white_score, headers"):
        imported(PGN, where="headers['Event'] = tag_names")
