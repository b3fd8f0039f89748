"""Which games repeat others, and leaving them out of an import."""

import random

import chess
import pytest
from support import rows, write_pgn

import pgnlake
from pgnlake.cli import run


def line(plies):
    rng, board = random.Random(13), chess.Board()
    while board.ply() < plies:
        board.push(rng.choice(sorted(board.legal_moves, key=str)))
    return chess.Board().variation_san(board.move_stack)


def game(plies, **changes):
    tags = {"Event": "Open", "Date": "1990.05.01", "Round": "3", "White": "Korchnoi, Viktor", "Black": "Hübner, Robert"}
    tags = tags | {"Result": "1/2-1/2"} | changes
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{line(plies)} {tags['Result']}\n\n"


CASES = {
    "the same": (game(60), game(60), "same"),
    "initials and accents": (game(20), game(20, White="KORCHNOI,V", Black="Hubner, R."), "same"),
    "given name first": (game(20), game(20, White="Viktor Korchnoi", Round="3.12"), "same"),
    "another transliteration": (game(60), game(60, White="Kortschnoj, Viktor", Date="1990.??.??"), "same"),
    "no names": (game(60), game(60, White="?", Black="?"), "same"),
    "one id, two names": (game(60, WhiteFideId=7), game(60, White="Married, Name", WhiteFideId=7), "same"),
    "cut short": (game(60), game(45, Result="*"), "cut_short"),
    "cut very short": (game(60), game(14, Black="Hubner,R"), "cut_short"),
    "a short draw of other people": (game(20), game(20, White="Tal, Mikhail"), None),
    "a long draw of other people": (game(60), game(60, White="Tal, Mikhail"), None),
    "a relative": (game(20), game(20, White="Korchnoi, Igor"), None),
    "a namesake": (game(20, WhiteFideId=7), game(20, WhiteFideId=8), None),
    "the same draw another day": (game(20), game(20, Date="1990.06.01"), None),
    "the same draw another round": (game(60), game(60, Round="5"), None),
    "another hour online": tuple([game(8, UTCDate="1990.05.01", UTCTime=f"1{n}:00:00") for n in (0, 1)] + [None]),
    "another result": (game(60), game(45, Result="1-0"), None),
    "an umlaut spelt out": (game(12), game(12, Black="Huebner, Robert"), "same"),
    "a longer given name": (game(4, White="Li, Chao"), game(4, White="Li, Chaoyang"), None),
    "another version of an engine": (game(60, White="Stockfish 15"), game(60, White="Stockfish 16"), None),
    "two chapters of a study": ("1. e4 e5 *\n\n", "1. e4 e5 (1... c5) *\n\n", None),
    "one chapter twice": ("1. e4 {a} *\n\n", "1. e4 {a} *\n\n", "same"),
    "a forfeit": (game(60), game(0), None),
}


@pytest.mark.parametrize("case", CASES)
def test_what_is_a_duplicate(imported, case):
    first, second, kind = CASES[case]
    found = imported(first + second).duplicates().select(["game_id", "duplicate_of", "kind"]).to_pylist()
    assert found == ([{"game_id": 2, "duplicate_of": 1, "kind": kind}] if kind else [])


def test_the_longest_copy_is_the_original(imported):
    found = imported(game(45) + game(45) + game(60) + game(60)).duplicates()
    assert (found["game_id"].to_pylist(), found["duplicate_of"].to_pylist()) == ([1, 2, 4], [3, 3, 3])


def test_an_import_leaves_out_new_duplicates_and_counts_them(tmp_path, capsys):
    db = tmp_path / "db"
    pgnlake.import_pgn(db, write_pgn(tmp_path / "a.pgn", game(60) + game(60) + game(45, White="Cut, A")))
    other = game(30, White="Tal, Mikhail")
    new = write_pgn(tmp_path / "b.pgn", game(60, Black="Hubner,R") + other + other + game(60, White="Cut, A"))
    assert run(["import", str(db), str(new), "--skip-duplicates"]) == 0
    assert "Imported 2 games (90 plies)" in (shown := capsys.readouterr().out)
    assert "Skipped 2 duplicates" in shown
    with pgnlake.open(db) as database:
        assert rows(database, "SELECT DISTINCT game_id FROM moves ORDER BY 1") == [(1,), (2,), (3,), (5,), (7,)]
        assert database.count(moves="") == 5
    assert pgnlake.verify(db).damaged == {}
