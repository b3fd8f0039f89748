"""Huge input is refused or read in bounded memory, and the game after it is still read."""

import pytest
from helpers.support import rows

NEXT = '\n\n[White "next"]\n\n1. d4 *\n'
KNIGHTS = "Nf3 Nf6 Ng1 Ng8 "
INPUTS = {
    "a comment just under the limit": (lambda: "1. e4 {" + "word " * 13_000_000 + "} *", []),
    "a comment over it": (lambda: "1. e4 {" + "word " * 14_000_000 + "} *", ["limit"]),
    "one endless word": (lambda: "1. e4 " + "x" * 70_000_000, ["limit"]),
    "20,000 plies": (lambda: KNIGHTS * 5000 + "*", []),
    "one more": (lambda: KNIGHTS * 5000 + "e4 *", ["limit"]),
    "1,000 nested variations": (lambda: "1. e4 " + "(1. d4 " * 1000 + ")" * 1000 + " *", []),
    "a million": (lambda: "1. e4 " + "(1. d4 " * 10**6 + ")" * 10**6 + " *", ["limit"]),
    "a million tags": (lambda: '[Tag "x"]\n' * 10**6 + "\n1. e4 *", ["limit"]),
}


@pytest.mark.parametrize("name", INPUTS)
def test_the_next_game_is_still_read(imported, name):
    text, errors = INPUTS[name]
    db = imported(f'[White "huge"]\n{text()}{NEXT}', compact=True)
    assert rows(db, "SELECT white FROM games ORDER BY game_id") == [("huge",), ("next",)]
    assert rows(db, "SELECT code FROM problems WHERE severity = 'error'") == [(code,) for code in errors]
    assert db.count(moves="1. d4") == 1


@pytest.mark.parametrize("unit", ["x", "{", ";", ".", ".\n", "{\n", "é"])
def test_endless_stray_text_is_kept_whole_in_rows_of_a_mebibyte(imported, unit):
    stray = unit * ((7 << 19) // len(unit.encode())) + "end"
    db = imported(f'[White "first"]\n\n1. e4 *\n\nstart\n{stray}{NEXT}', compact=True)
    assert rows(db, "SELECT white FROM games ORDER BY game_id") == [("first",), ("next",)]
    texts = [text for (text,) in rows(db, "SELECT unread FROM problems ORDER BY source_line, source_column")]
    assert len(texts) == 4
    assert "".join(texts).replace("\n", "") == "start" + stray.replace("\n", "")


def test_tiny_games_are_split_into_segments_by_their_number(imported):
    db = imported("1. e4 *\n" * 1_200_000, compact=True)
    assert db.explore()["games"].to_pylist() == [1_200_000]
    assert db.info().segments > 2
