"""The explorer's page in a browser: a game reads as its author wrote it."""

import pytest
from helpers.browser import MARKUP, serving
from helpers.support import write_pgn
from selenium.webdriver import Keys

import pgnlake
from pgnlake.web.comments import comment_parts

LONG_COMMENT = " ".join(f"word{number}" for number in range(2000))
GAMES = {
    "order": "1. e4 e5 2. Nf3 d6 3. d4 Bg4 {Weak.} (3... exd4) {Or} (3... Nf6) {But now White wins with} 4. dxe5 *",
    "openers": f"$3 {{First}} 1. e4 ({{Safer}} $142 1. d4) ({{Alone}}) ({{Or}} 1. c4) {{{LONG_COMMENT}}} *",
    "glyphs": "1. e4 $1 $2 e5 $22 2. Nf3 $36 Nc6 $5 3. Bb5 $142 a6 $246 *",
    "siblings": "1. e4 e5 (1... c5 (1... e6) 2. Nf3 (2. c3)) (1... d5 2. exd5) 2. Nf3 (2... Nc6) *",
    "study": f"{{[%csl Re4]}} 1. e4 {{[%cal Gg1f3,Bd2d4][%csl Ye5] {MARKUP}}} e5 (1... c5 {{[%cal Rc5d4]}}) *",
    "broadcast": """1. e4 {[%eval 0.3] [%clk 1:30:20] [%brsp e5]} f6 {[%eval 1.6] [%clk 1:29:00]}
        {Mistake. c5 was best.} (1... c5 2. Nf3) (1... e5 {[%eval 0.25]} 2. d4) 2. d4 {[%eval 1.5] [%clk 1:10:00]}
        g5 {[%eval #1] [%clk 1:00:00]} 3. Qh5# {[%eval #0] [%clk 1:09:00]} 1-0""",
    "broken": f"1. e4 e5 (1... c5 2. Ke3 d6) 2. Bb6 {{{MARKUP}}} a6 1-0",
    "contradiction": "1. f3 e5 2. g4 Qh4# 1-0",
    "faults": "1. e4 (1. Ke2 a6) ({Alone}) (1. d4 d5 2. Ke3 a6) (1. d4 d5 2. Ke4) (1. c4 c5 2. Ke5) (1. c4 c5) e5 *",
    "bad fen": "1. e4 *",
    "deep": f"1. e4 {'(1. d4 ' * 999}(1. c4{')' * 1000} e5 *",
    "crowded": f"1. e4 {'(1. d4) {Or} ' * 500} e5 {{{'word ' * 500_000}}} *",
    "long": f"{'Nf3 Nf6 Ng1 Ng8 ' * 2500} *",
    "ends": "1. e4 e5 (1... c5 (2. c3)) (1... d5) (2. Nf3) *",
    "added": """1. e4 {Mistake. d4 was best.} (1. d4 d5 $2) (1. d4 {[%csl Rd4]}) (1. d4 (1. c4)) (1. d4 h6 2. Ke3)
        (1. d4 a6) *""",
    "scramble": """1. e4 {[%eval 0.3] [%clk 0:00:00.4]} ({[%eval 9.0]} 1. d4 {[%clk 0:01:09]}
        d5 {[%eval -1.5,20]}) e5 {[%clk 0:00:25.5]} *""",
    "checks": "1. e4 f6 2. Qh5+ g6 *",
    "match": "1A. e4 1B. d4 1a. d5 1b. e5 2B. dxe5 2b. a6 2A. exd5 3B. a3 2a. P@e6 3b. P@d6 *",
}
TAGS = {"broadcast": '[TimeControl "5400+30"]', "bad fen": '[FEN "bad"]', "checks": '[Variant "Three-check"]'}
IDS = {name: number for number, name in enumerate(GAMES, 1)}
SCORE = "#score :is(button, .comment, .fault, .output), #score :not(button) > .glyph, #score > .glyph"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("page")
    text = "".join(f'[Event "{name}"]{TAGS.get(name, "")}\n\n{moves}\n\n' for name, moves in GAMES.items())
    pgnlake.import_pgn(scratch / "db", write_pgn(scratch / "games.pgn", text))
    with serving(scratch / "db") as address:
        yield address


def test_a_comment_after_a_variation_stays_after_it(page):
    page.open(game=IDS["order"])
    assert page.texts(SCORE)[5:] == ["Bg4", "Weak.", "3… exd4", "Or", "3… Nf6", "But now White wins with", "4. dxe5"]


def test_what_opens_a_line_is_shown_and_no_comment_is_cut(page):
    page.open(game=IDS["openers"])
    assert page.texts(SCORE) == ["!!", "First", "1. e4", "Safer", "⌓", "1. d4", "Alone", "Or", "1. c4", LONG_COMMENT]


def test_glyphs_are_signs_or_words_and_never_merge(page):
    page.open(game=IDS["glyphs"], ply=1)
    assert page.texts(SCORE) == ["1. e4! ?", "e5 ⨀", "2. Nf3 ↑", "Nc6!?", "⌓ 3. Bb5", "a6 bishop pair"]
    assert page.texts("#remark") == ["Good move · Mistake"]


def test_every_variation_stands_apart_and_is_reached_by_keyboard(page):
    page.open(game=IDS["siblings"], ply=2)
    first, second = (each.rect for each in page.driver.find_elements("css selector", "#score > .variation")[:2])
    assert second["y"] - first["y"] - first["height"] >= 4
    steps = [(Keys.DOWN, "1… c5"), (Keys.DOWN, "1… e6"), (Keys.DOWN, "1… d5"), (Keys.UP, "e5"), (Keys.DOWN, "1… c5")]
    steps += [(Keys.RIGHT, "2. Nf3"), (Keys.DOWN, "2. c3"), (Keys.LEFT, "1… c5"), (Keys.UP, "e5"), (Keys.END, "2. Nf3")]
    steps += [(Keys.DOWN, "2… Nc6"), (Keys.LEFT, "2. Nf3")]
    for key, move in steps:
        page.press(key)
        page.shows("#score .current", move)


def test_what_goes_on_from_a_lines_end_is_reached_by_keyboard(page):
    page.open(game=IDS["ends"], ply=2)
    for move in ["2. Nf3", "1… c5", "2. c3", "1… d5"]:
        page.press(Keys.DOWN)
        page.shows("#score .current", move)


def test_the_deepest_variation_that_can_be_imported_is_shown(page):
    page.open(game=IDS["deep"], line=1000, ply=1)
    assert (page.texts("#score .current"), len(page.texts("#score button"))) == (["1. c4"], 1002)


def test_a_game_too_long_for_a_url_can_be_explored(page):
    page.open(game=IDS["long"], ply=9002)
    fen = page.fen
    page.find("#explore").click()
    page.shows("#total", "1 game")
    assert page.fen == fen


def test_a_game_over_the_pages_limits_says_so(page):
    page.open(game=IDS["crowded"])
    assert page.texts("#problems p") == ["This game is too long to show whole. The download has all of it."]
    *parts, last = page.texts(SCORE)
    assert (parts, last[-1]) == (["1. e4", *["1. d4", "Or"] * 500, "1… e5"], "…")


def test_arrows_and_squares_are_drawn_for_their_move(page):
    def shapes():
        return list(zip(page.values(".shapes *", "data-color"), page.values(".shapes *", "data-shape"), strict=True))

    def covers(shape, *squares):
        box = page.find(f'[data-shape="{shape}"]').rect
        centers = ((each["x"] + each["width"] / 2, each["y"] + each["height"] / 2) for each in map(rect_of, squares))
        return all(
            -20 < x - box["x"] < box["width"] + 20 and -20 < y - box["y"] < box["height"] + 20 for x, y in centers
        )

    def rect_of(square):
        return page.place(square).rect

    page.open(game=IDS["study"])
    assert (shapes(), page.texts(SCORE)) == ([("R", "e4")], ["1. e4", MARKUP, "1… e5", "1… c5"])
    page.press(Keys.RIGHT)
    page.comes_to(shapes, [("G", "g1f3"), ("B", "d2d4"), ("Y", "e5")])
    for _ in range(2):
        assert (covers("g1f3", "g1", "f3"), covers("e5", "e5"), covers("e5", "d4")) == (True, True, False)
        page.press("f")
    page.press(Keys.RIGHT, Keys.DOWN)
    page.comes_to(shapes, [("R", "c5d4")])


def test_commands_and_engines_lines_are_folded_until_asked_for(page):
    page.open(game=IDS["broadcast"])
    assert page.texts(SCORE) == ["1. e4", "f6", "1… e5", "2. d4", "2. d4", "g5", "3. Qh5#"]
    page.find("#unfold").click()
    assert page.texts(SCORE)[:6] == ["1. e4", "[%brsp e5]", "1… f6", "Mistake. c5 was best.", "1… c5", "2. Nf3"]


def test_an_engines_line_that_a_person_has_added_to_is_not_folded(page):
    page.open(game=IDS["added"])
    assert page.texts("#score button") == ["1. e4", "1. d4", "d5?", "1. d4", "1. d4", "1. c4", "1. d4", "h6"]


@pytest.mark.parametrize(
    "text",
    [
        "a8=Q, h1=Q and White mates first",
        "A=safe, B=sharp",
        "book, but no longer trusted",
        "+0.35/17 is all that the engine gives",
        "+1.20/20 12... Nf6 was better",
        "0.00/40, yet Black is suffering",
    ],
)
def test_prose_that_starts_like_an_engines_output_is_not_folded(text):
    assert comment_parts(text)["prose"] == text


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("d=30, R50=46, wv=0.00, , Draw by adjudication", "Draw by adjudication"),
        ("+0.35/17 1.1s A fine move", "A fine move"),
        ("book, mb=+0+0+0+0+0,", ""),
        ("[#] The critical position", "The critical position"),
    ],
)
def test_nothing_of_a_programs_output_is_left_in_the_prose(text, prose):
    assert comment_parts(text)["prose"] == prose


def test_a_shape_is_drawn_once():
    assert len(comment_parts("[%cal Ge2e4,Ge2e4,Re2e4][%cal Ge2e4]")["shapes"]) == 2


@pytest.mark.parametrize(
    ("place", "evaluation", "clocks"),
    [
        ({"ply": 2}, "none here", "White (solid) 0:00.4 · Black (dashed) 0:25"),
        ({"ply": 1, "line": 1}, "none in this variation", "White 1:09 in this variation"),
        ({"ply": 2, "line": 1}, "-1.50", "none in this variation"),
    ],
)
def test_captions_give_tenths_and_a_variations_own_values(page, place, evaluation, clocks):
    page.open(game=IDS["scramble"], **place)
    assert page.texts("figcaption") == [f"Evaluation · {evaluation}", f"Clocks · {clocks}"]


@pytest.mark.parametrize(
    ("place", "evaluation", "clocks"),
    [
        ({}, "none here", "White (solid) 1:30:00 · Black (dashed) 1:30:00"),
        ({"ply": 1}, "+0.30", "White (solid) 1:30:20 · Black (dashed) 1:30:00"),
        ({"ply": 2, "line": 2}, "+0.25", "none in this variation"),
        ({"ply": 3, "line": 2}, "none in this variation", "none in this variation"),
        ({"ply": 5}, "White has mated", "White (solid) 1:09:00 · Black (dashed) 1:00:00"),
    ],
)
def test_captions_give_the_values_of_the_position_shown(page, place, evaluation, clocks):
    page.open(game=IDS["broadcast"], **place)
    assert page.texts("figcaption") == [f"Evaluation · {evaluation}", f"Clocks · {clocks}"]


def test_a_mate_is_at_the_winners_edge_of_the_chart(page):
    page.open(game=IDS["broadcast"])
    page.run("document.querySelector('figure svg').dispatchEvent(new MouseEvent('click', {clientX: 1245}))")
    page.shows("#remark", "Checkmate: White wins")
    heights = [round(float(point.split(",")[1])) for point in page.values(".area", "d")[0].split("V")[0].split("L")]
    assert heights[-2:] == [5, 5]


def test_a_game_cut_short_says_so_and_shows_what_was_not_read(page):
    page.open(game=IDS["broken"])
    assert page.texts("#problems p")[0] == "This game is cut short: it is read only up to 1… e5."
    assert page.texts("#score .variation .unread") == ["Ke3 d6"]
    assert page.texts("#score > .fault .unread") == [f"Bb6 {{{MARKUP}}} a6 1-0"]
    assert ("2. Bb6 is illegal" in page.texts("#score > .fault")[0], page.texts("img")) == (True, [])


def test_an_error_is_shown_only_in_the_variation_that_it_stopped(page):
    page.open(game=IDS["faults"])
    assert page.texts(".variation .unread") == ["Ke3 a6", "Ke4"]
    assert page.texts("#problems .unread") == ["Ke2 a6", "Ke5"]


def test_a_bad_fen_is_named_as_the_fault(page):
    page.open(game=IDS["bad fen"])
    assert page.texts("#problems p")[1].startswith("Error: its FEN is no position: ")


def test_a_result_that_contradicts_a_mate_is_shown(page):
    page.open(game=IDS["contradiction"])
    assert page.texts("#problems p") == ["Warning: the result is 1-0 but White is checkmated."]


def test_three_check_shows_its_counts(page):
    page.open(game=IDS["checks"], ply=3)
    assert page.texts(".checks") == ["Black has given 0 of 3 checks", "White has given 1 of 3 checks"]


def test_the_other_board_is_shown_at_the_same_moment(page):
    page.open(game=IDS["match"], ply=3)
    for board, move in [("B", "a6"), ("A", "2. exd5"), ("B", "a6")]:
        page.find("#partner").click()
        page.wait(lambda board=board: f"board {board}" in page.find("#occasion").text)
        assert page.texts("#score .current") == [move]


def test_a_pocket_has_what_arrived_before_the_next_move_and_explore_keeps_it(page):
    page.open(game=IDS["match"] + 1, ply=4)
    assert page.values(".held", "title") == ["black pawn, 1 in hand"]
    page.find("#explore").click()
    page.shows("#moves td:first-child", "a3")
    assert page.values(".held", "title") == ["black pawn, 1 in hand"]
    page.move("a2a3")
    page.shows("#moves td:first-child", "P@d6")
    assert page.values(".held", "title") == ["black pawn, 1 in hand"]
    page.find("#moves tbody tr").click()
    page.shows("#line .current", "P@d6")
    assert page.values(".held", "title") == []


@pytest.mark.parametrize("size", [(390, 664), (740, 360)], ids=["upright", "on its side"])
@pytest.mark.parametrize(
    ("state", "part"),
    [
        ({"game": IDS["broadcast"], "ply": 5}, "#score .current"),
        ({"game": IDS["broadcast"], "ply": 5}, "figure:last-child"),
        ({"game": IDS["match"], "ply": 3}, "#score .current"),
        ({"moves": "e4"}, "#moves tbody tr"),
    ],
)
def test_a_phone_shows_the_board_together_with_the_moves_or_the_chart(page, size, state, part):
    is_seen = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
        return [box.top + 3, box.bottom - 3].every((y) =>
            document.elementFromPoint(box.x + 9, y)?.closest(arguments[0]))"""
    page.resize(*size)
    page.open(**state)
    if "figure" in part or size[0] > size[1]:
        page.run("document.querySelector(arguments[0]).scrollIntoView({block: 'nearest'})", part)
    assert [page.run(is_seen, each) for each in (".squares", part)] == [True, True]
    assert page.run("return document.documentElement.scrollWidth <= document.documentElement.clientWidth")
