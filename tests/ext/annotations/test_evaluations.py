"""The forms of evaluations, and what settles their units and sides."""

from itertools import product

import pytest
from helpers.timed_games import LICHESS, column, commands, comments, evals, game, read_every_way, warnings

WHITE_WINS_A_QUEEN = "e4 e5 Nf3 Qh4 Nxh4 Nc6 Nf3 Nf6 Nc3 Bc5"
BLACK_WINS_A_QUEEN = "e4 Nf6 Qh5 Nxh5 Nc3 Nf6 Nf3 Nc6 Bc4 e5"
WHITE_AHEAD = [30, 28, 35, 910, 925, 940, 931, 955, 948, 962]
BLACK_AHEAD = [30, 28, -900, -910, -925, -940, -931, -955, -948, -962]
MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"


def turned(values, first=1):
    return [-value if ply % 2 == first else value for ply, value in enumerate(values)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("27,21 -41,19 3,20 0,18", [27, -41, 3, 0]),
        ("3 0.31,18 3,20", [300, 31, 3]),
        ("2.9,20 3,20 3.1,20", [290, 300, 310]),
        ("0.3 0 -1 12", [30, 0, -100, 1200]),
        ("27 41 35", [27, 41, 35]),
        ("- - - - 450", [None] * 4 + [450]),
        ("- - - - 35", [None] * 5),
        ("0,31 -0,25 0,05", [None] * 3),
        ("+#3 -#3 M2 -M2 #+1 #-1 +M4", ["#3", "#-3", "#2", "#-2", "#1", "#-1", "#4"]),
        ("32766,30 -32766,30", ["#1", "#-1"]),
        ("32762,30 - 32763,30 - 32764,30", ["#5", None, "#4", None, "#3"]),
        ("32761,30 - 32763,30 - 32765,30", ["#3", None, "#2", None, "#1"]),
        ("40,20 32762,30", [40, None]),
        ("40,20 29999,30", [40, None]),
    ],
)
def test_a_commands_unit(imported, tmp_path, written, expected):
    notes = commands("eval", written)
    db = read_every_way(imported, tmp_path, game(notes))
    assert evals(db) == expected
    assert comments(db) == [note for note, value in zip(notes, expected, strict=True) if note and value is None]
    assert len(warnings(db)) == bool(comments(db))


def test_chessbases_mark_for_a_book_move_is_no_evaluation(imported, tmp_path):
    db = read_every_way(imported, tmp_path, game(["[%eval 0,0] [%emt 0:00:01]", "[%eval 0,\n17]"]))
    assert (evals(db), column(db, "eval_depth"), column(db, "elapsed")) == ([None, 0], [None, 17], [1, None])
    assert (comments(db), warnings(db)) == (["[%eval 0,0]"], [])


@pytest.mark.parametrize(("written", "mate"), [("32764,9", "#2"), ("32765,9", "#2")])
def test_the_mate_on_the_board_shows_how_its_distance_is_counted(imported, tmp_path, written, mate):
    db = read_every_way(imported, tmp_path, game(commands("eval", f"- - - {written}"), MATE, "1-0"))
    assert evals(db)[3] == mate


def test_chessbases_greatest_eval_is_a_mate_on_the_board(imported, tmp_path):
    db = read_every_way(imported, tmp_path, game(commands("eval", "- - - - - 32766,9 32767,0"), MATE, "1-0"))
    assert (evals(db)[5:], warnings(db)) == (["#1", "#0"], [])


@pytest.mark.parametrize(
    ("profile", "expected"),
    [
        ("0,4,19,31,\n-7,32767,-29997", [31, 55, None, "#-2"]),
        ("3,4,12,29999", [None, 55, 12, "#1"]),
        ("0,4,19,31", [None, 55, None, None]),
        ("0,5,1,2,3,4,5,6", [None, 55, None, None]),
    ],
)
def test_a_profile_fills_the_gaps_if_it_fits_the_game(imported, tmp_path, profile, expected):
    db = read_every_way(imported, tmp_path, f"{{[%evp {profile}]}} 1. e4 e5 {{[%eval 55,20]}} 2. Nf3 Nc6 *\n")
    assert evals(db) == expected
    assert [text[:5] for text in comments(db)] == ["[%evp"]


FORMS = {
    "pawns": lambda value: f"[%eval {value / 100:.2f}]",
    "centipawns": lambda value: f"[%eval {value},20]",
    "cutechess": lambda value: f"{value / 100:+.2f}/20 1.5s",
    "xboard": lambda value: f"{value / 100:+.2f}/20 4",
    "fritz": lambda value: f"{value / 100:.2f}/20 4",
}


@pytest.mark.parametrize(
    ("form", "side"), [*product(FORMS, ["white", "mover"]), ("pawns", "next"), ("centipawns", "next")]
)
@pytest.mark.parametrize(
    ("moves", "result", "true"), [(WHITE_WINS_A_QUEEN, "1-0", WHITE_AHEAD), (BLACK_WINS_A_QUEEN, "0-1", BLACK_AHEAD)]
)
def test_a_series_of_clear_evals_settles_the_side(imported, tmp_path, form, side, moves, result, true):
    written = {"white": true, "mover": turned(true), "next": turned(true, 0)}[side]
    db = read_every_way(imported, tmp_path, game(list(map(FORMS[form], written)), moves, result))
    assert evals(db) == true
    assert warnings(db) == []


@pytest.mark.parametrize("form", FORMS)
def test_the_side_follows_the_colour_when_black_starts(imported, tmp_path, form):
    tags = {"FEN": "4k3/8/8/8/8/8/8/3QK3 b - - 0 1", "SetUp": "1"}
    notes = list(map(FORMS[form], [-900, 910, -920, 930]))
    db = read_every_way(imported, tmp_path, game(notes, "Kf8 Qd2 Kg8 Qd3", "1-0", **tags))
    assert evals(db) == [900, 910, 920, 930]


@pytest.mark.parametrize("form", ["pawns", "cutechess"])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_outcome_settles_the_side_of_a_lone_engine(imported, tmp_path, form, sign):
    notes = [FORMS[form](sign * value) if ply % 2 else None for ply, value in enumerate(WHITE_AHEAD)]
    db = read_every_way(imported, tmp_path, game(notes, WHITE_WINS_A_QUEEN, "1-0"))
    assert evals(db)[1::2] == WHITE_AHEAD[1::2]


@pytest.mark.parametrize("form", ["centipawns", "cutechess", "xboard", "fritz"])
@pytest.mark.parametrize("side", ["white", "mover"])
@pytest.mark.parametrize(
    ("moves", "result", "true"),
    [
        (WHITE_WINS_A_QUEEN, "1-0", WHITE_AHEAD[:5]),
        (BLACK_WINS_A_QUEEN, "0-1", BLACK_AHEAD[:4]),
        # With blunders, as people play: the sizes jump, and the lead changes hands.
        (None, "1-0", [30, 200, 210, 700, 690, -300, -310, -320, -900, 400, 410, 420, 430, 440, 160, 900]),
        (WHITE_WINS_A_QUEEN, "1-0", [-300, -310, -320, -330, -340, -350, -360, -370]),
        (None, "1/2-1/2", [30, 40, 400, 410, 420, 430, 440, 450, 460, 470, 0, 0]),
    ],
)
def test_a_short_or_wild_game_shows_its_side(imported, tmp_path, form, side, moves, result, true):
    notes = list(map(FORMS[form], true if side == "white" else turned(true)))
    db = read_every_way(imported, tmp_path, game(notes, moves, result))
    assert evals(db)[: len(true)] == true


def test_a_few_blunders_in_a_row_turn_nothing(imported, tmp_path):
    true = [30, 28, -300, 310, -320, 330, -340]
    db = read_every_way(imported, tmp_path, game(list(map(FORMS["pawns"], true)), result="0-1"))
    assert evals(db) == true


HOPEFUL = [30, 28, 35, 31, 33, 40, 29, 35]


@pytest.mark.parametrize(
    ("form", "tags", "result", "written", "expected"),
    [
        ("cutechess", {}, "*", HOPEFUL, turned(HOPEFUL)),
        ("cutechess", {}, "1/2-1/2", [200] * 12, turned([200] * 12)),
        ("xboard", {}, "*", HOPEFUL, turned(HOPEFUL)),
        ("fritz", {}, "*", HOPEFUL, HOPEFUL),
        ("fritz", {}, "*", turned(HOPEFUL), HOPEFUL),
        ("fritz", {}, "*", [0, 30], [0, None]),
        ("pawns", {}, "*", turned(HOPEFUL), turned(HOPEFUL)),
        ("pawns", {}, "*", [-300, 300, -310, 320], [-300, 300, -310, 320]),
        ("pawns", LICHESS, "0-1", [-300, 300] * 5, [-300, 300] * 5),
        ("centipawns", {}, "*", HOPEFUL, HOPEFUL),
        ("centipawns", {"Site": "ChessGUI"}, "*", turned(HOPEFUL), HOPEFUL),
        ("centipawns", {}, "*", turned(HOPEFUL), [30, None, 35, None, 33, None, 29, None]),
    ],
)
def test_with_no_clear_run_a_form_keeps_its_own_side_if_it_has_one(
    imported, tmp_path, form, tags, result, written, expected
):
    notes = list(map(FORMS[form], written))
    db = read_every_way(imported, tmp_path, game(notes, result=result, **tags))
    assert evals(db) == expected
    assert len(warnings(db)) == (None in expected)
    assert {note for note, value in zip(notes, expected, strict=True) if value is None} <= set(comments(db))


@pytest.mark.parametrize(
    ("comment", "evaluation", "elapsed"),
    [
        ("(e2-e4 c7-c5) +0.28/17 4", 28, 4),
        ("(Nf3) +0.28/17 45s", 28, 45),
        ("+0.28/17 1:05", 28, 65),
        ("+0.28/17 0.4 (e4 c5)", 28, 0.4),
        ("+0.28/17 640ms", 28, 0.64),
        ("+0.28/17 4012 123456", 28, None),
        ("+0.28/17 1. e4 c5", 28, None),
        ("+1000.03/17 4", "#3", 4),
        ("-1000.12/17 4s", "#-12", 4),
        ("(Qh5) +M3/17 4", "#3", 4),
        ("#3/17 4", "#3", 4),
        ("+M3/17 4s", "#2", 4),
        ("(a good move) 3.5/4", None, None),
        ("(+0.28/17", None, None),
    ],
)
def test_an_interfaces_comment(imported, tmp_path, comment, evaluation, elapsed):
    db = read_every_way(imported, tmp_path, game([comment]))
    assert (evals(db), column(db, "elapsed"), comments(db)) == ([evaluation], [elapsed], [comment])


@pytest.mark.parametrize(("first", "elapsed"), [("+0.28/17 4s", [4, 0.002, 1]), ("Popular in the", [None] * 3)])
def test_a_time_with_no_eval_counts_in_an_engine_match(imported, tmp_path, first, elapsed):
    db = read_every_way(imported, tmp_path, game([first, "0.002s", "1s, White wins by adjudication"]))
    assert column(db, "elapsed") == elapsed


def test_an_engines_bare_times_are_no_seconds_if_the_control_has_no_room_for_them(imported, tmp_path):
    pgn = game(["+0.28/17 4012", "-0.30/17 3950"], TimeControl="300+1")
    db = read_every_way(imported, tmp_path, pgn, is_checked=False)
    assert (evals(db), column(db, "elapsed"), len(warnings(db))) == ([28, 30], [None, None], 1)
