"""What a search makes of a sheet: its positions, title, captions and solutions."""

import io
import re

import pytest
from helpers.command_line import CLASSICS

import pgnlake


@pytest.fixture(scope="module")
def db():
    with pgnlake.open(CLASSICS) as db:
        db.count()  # so that it is read only once
        yield db


def text_of(db, format_="html", **options):
    db.export(text := io.BytesIO(), format=format_, **options)
    return text.getvalue().decode()


def solutions(db, **options):
    items = re.findall("<li>(.*)</li>", text_of(db, **options))
    return [[word for word in item.split() if not word.endswith(".")] for item in items]


def test_plies_is_the_length_of_the_solutions_and_leaves_the_diagrams_alone(db):
    plain, short = (text_of(db, motif="sacrifice", plies=plies).partition("<h2>")[0] for plies in (None, 2))
    assert plain == short
    assert {len(moves) for moves in solutions(db, motif="sacrifice", plies=2)} == {2}


@pytest.mark.parametrize(
    ("options", "plies"),
    [
        ({"motif": "fork"}, 3),
        ({"motif": "sacrifice"}, 7),
        ({"motif": "fork", "before": 2}, 5),
        ({"pattern": "move:e4,e5,Nf3,Nc6"}, 4),
        ({"pattern": "mate", "before": 3}, 3),
        ({"preset": "stonewall", "plies": 2}, 2),
    ],
)
def test_a_solution_is_as_long_as_the_search_needs(db, options, plies):
    assert max(map(len, solutions(db, **options))) == plies


@pytest.mark.parametrize("options", [{"preset": "stonewall"}, {"plies": 8}, {"motif": "fork", "plies": 0}])
def test_diagrams_with_nothing_to_solve_have_no_solutions(db, options):
    text = text_of(db, **options)
    assert "<figure>" in text
    assert "Solutions" not in text


def test_the_search_names_a_sheet_that_has_no_title(db):
    assert "<h1>Back rank mate, Isolated queen&#x27;s pawn</h1>" in text_of(
        db, motif="backRankMate", preset="iqp:white"
    )
    assert text_of(db, motif="fork", title="<i>").count("&lt;i&gt;") == 2
    assert "<h1>" not in text_of(db, motif="fork", title="")


def test_a_caption_has_the_year_of_a_partial_date(db):
    text = text_of(db, plies=2, where="game_id < 3", order_by="year DESC")
    assert re.findall("<small>Casual game, (.*?)</small>", text) == ["1852", "1851"]


def test_before_goes_back_from_the_match_as_far_as_the_start(db):
    [row] = db.find(motif="sacrifice", limit=1).to_pylist()
    earlier = text_of(db, "fen", plies=row["ply"] - 2, where=f"game_id = {row['game_id']}")
    search = {"motif": "sacrifice", "limit": 1}
    assert text_of(db, "fen", before=2, **search) == text_of(db, "fen", before=2, unique=True, **search) == earlier
    assert text_of(db, "fen", before=10**12, **search) == text_of(db, "fen", plies=0, limit=1)
    game = text_of(db, "pgn", before=2, from_match=True, mark=True, no_comments=True, **search)
    assert f'[FEN "{earlier.strip()}"]' in game
    assert sum(not word.endswith(".") for word in game.partition("\n\n")[2].partition("{")[0].split()) == 2


@pytest.mark.parametrize(("format_", "search"), [("pgn", {"motif": "fork"}), ("epd", {"moves": "1. e4"})])
def test_a_note_says_if_plies_does_not_count_from_the_match(db, format_, search):
    text_of(db, format_, plies=3, on_note=(notes := []).append, **search)
    assert [note.partition(",")[0] for note in notes] == ["--plies counts from each game's start"]


@pytest.mark.parametrize("name", ["f.html", "f.epd"])
def test_find_points_to_export(run, tmp_path, name):
    status, _, err = run("find", CLASSICS, "-o", tmp_path / name)
    assert status == 2
    assert "use pgnlake export" in err
