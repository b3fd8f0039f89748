"""Tags' values in their columns, with dates and ratings as other programs write them."""

from datetime import date

from helpers.support import rows
from helpers.timed_games import game

from pgnlake.ext import native


def test_each_row_of_the_tag_table_fills_its_column_and_gives_its_tag_back(imported):
    rows_of_table = [(tag, *row) for tag, row in native.TAG_COLUMNS.items() if row[1] != "own rule"]
    values = {tag: f"of {tag}" if parser == "text" else 1000 + n for n, (tag, _, parser) in enumerate(rows_of_table)}
    db = imported("".join(f'[{tag} "{value}"]\n' for tag, value in values.items()) + "\n1. e4 *\n")
    columns = ", ".join(f'"{column}"' for _, column, _ in rows_of_table)
    assert rows(db, f"SELECT {columns} FROM games") == [tuple(values.values())]
    assert rows(db, "SELECT name, value FROM tags ORDER BY seq") == [(tag, str(value)) for tag, value in values.items()]


def test_a_weekday_or_a_time_of_day_is_passed_over(imported):
    texts = [
        *["Sun Jul 09 2023", "Sunday, July 9th, 2023", "Sun, 09 Jul 2023 12:00:00 GMT", "SUN. 9 JUL 2023"],
        *["Sun Jul  9 14:03:11 2023", "Sun Jul 09 14:03:11 CEST 2023", "Sun Jul 09 2023 14:03:11 GMT+0200 (CEST)"],
        *["2023-07-09 Sun", "2023.07.09 (Sunday)", "Sunday 9th of July 2023", "Sun 2023-07-09"],
    ]
    db = imported("".join(game(Date=text) for text in texts))
    assert rows(db, "SELECT date FROM games") == [(date(2023, 7, 9),)] * len(texts)
    assert rows(db, "SELECT value FROM tags WHERE name = 'Date' ORDER BY game_id") == [(text,) for text in texts]
    assert rows(db, "FROM problems") == []


def test_a_weekday_is_no_date(imported):
    texts = ["Sun Jul 09", "Sundry 9 July 2023", "Sun Jul 9 14:03:11"]
    db = imported("".join(game(Date=text) for text in texts))
    assert rows(db, "SELECT date, code FROM games JOIN problems USING (game_id)") == [(None, "repaired")] * len(texts)


def test_a_mark_on_a_rating_leaves_its_number(imported):
    marked = ["1687?", "1687 ?", "1687P", "1687E", "1687*", "1687P12", "1687/12", "(1687)", "1687 (P)", "~1687"]
    others = ["1687-1702", "1687/1702", "2690:2222", "(1687", "?1687?", "0?", "??", "1687 rapid"]
    ratings = dict.fromkeys(marked, 1687) | dict.fromkeys(others)
    db = imported("".join(game(BlackElo=text, BlackFideId="1687?") for text in ratings))
    found = "SELECT value, black_elo FROM games JOIN tags USING (game_id) WHERE name = 'BlackElo'"
    assert dict(rows(db, found)) == ratings
    assert rows(db, "SELECT DISTINCT black_fide_id FROM games") == [(None,)]
