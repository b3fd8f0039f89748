"""The explorer's page in a browser: what is typed, pasted or moved is what is played."""

import time

import pytest
from helpers.browser import page_in, serving
from helpers.support import numbered_games, write_pgn
from selenium.webdriver import ActionChains, Keys

import pgnlake

SICILIAN = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -"
CRAZYHOUSE = '[Variant "Crazyhouse"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 0-1\n\n'
CHESS960 = '[Variant "Chess960"]\n[FEN "nrbqkbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBQKBRN w KQkq - 0 1"]\n\n1. e4 *\n\n'


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("page")
    text = CRAZYHOUSE + CHESS960 + numbered_games(1, 6) + '[Event "Open"] 1. e4 c5 2. Nf3 d6 3. d4 *'
    pgnlake.import_pgn(scratch / "db", write_pgn(scratch / "games.pgn", text))
    with serving(scratch / "db") as address:
        yield address


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("3. d4", {"moves": "e4 c5 Nf3 d6 d4"}),
        ("1. e4 ; best by test\nc5 2. Nf3", {"moves": "e4 c5 Nf3"}),
        (f'{SICILIAN} bm Nf3; id "one";', {"fen": f"{SICILIAN} 0 1"}),
        (f'"{SICILIAN} 0 2"', {"fen": f"{SICILIAN} 0 2"}),
    ],
    ids=["a numbered move", "a semicolon", "EPD", "quotes"],
)
def test_pasted_text_sets_the_position(page, text, state):
    page.open(moves="e4 c5 Nf3 d6")
    page.paste(text)
    page.has_state(**state)
    page.settle()
    assert page.texts("#total, #error") == ["1 game"]


@pytest.mark.parametrize("pgn", [CRAZYHOUSE, CHESS960], ids=["crazyhouse", "Chess960"])
def test_a_pasted_variant_does_not_stay_for_the_next_paste(page, pgn):
    page.open()
    page.paste(pgn)
    page.shows("#total", "1 game")
    page.paste("1. e4 e6")
    page.has_state(moves="e4 e6")
    page.shows("#total", "3 games")


def test_a_refused_paste_stays_in_the_box_and_changes_nothing(page):
    page.open(moves="d4")
    page.find("#pasted").send_keys("1. e5", Keys.ENTER)
    page.wait(lambda: "1. e5 is illegal" in page.find("#error").text)
    assert (page.state, page.find("#pasted").get_attribute("value")) == ({"moves": "d4"}, "1. e5")


def test_the_rest_of_a_line_outlasts_a_reload(page):
    page.open()
    page.paste("1. e4 c5 2. Nf3 d6 3. d4")
    page.shows("#line .current", "3. d4")
    page.run("for (let step = 0; step < 3; step++) document.getElementById('back').click()")
    page.driver.refresh()
    page.shows("#line .current", "c5")
    page.move("g1f3")
    page.has_state(moves="e4 c5 Nf3 d6 d4", at="3")
    page.move("b8c6")
    page.has_state(moves="e4 c5 Nf3 Nc6")


@pytest.mark.parametrize(
    ("pgn", "state", "after"),
    [
        (
            "1. e4 a6 2. e5 d5 3. exd6 *",
            {"fen": "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR w"},
            "rnbqkbnr/1pp1pppp/p2P4/8/8/8/PPPP1PPP/RNBQKBNR b",
        ),
        (
            '[Variant "Chess960"][FEN "6k1/7p/8/8/8/8/8/1R2K3 w Q - 0 1"] 1. O-O-O *',
            {"fen": "6k1/7p/8/8/8/8/8/1R2K3 w"},
            "6k1/7p/8/8/8/8/8/2KR4 b",
        ),
        (
            CRAZYHOUSE,
            {"fen": "rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR w", "variant": "crazyhouse"},
            "rnb1kbnr/ppp1pppp/8/3q4/4P3/8/PPPP1PPP/RNBQKBNR b",
        ),
    ],
    ids=["en passant", "castling", "a drop"],
)
def test_a_move_that_a_short_fen_leaves_open_is_played_from_the_table(chromium, tmp_path, pgn, state, after):
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "games.pgn", pgn))
    with serving(tmp_path / "db") as address, page_in(chromium, address) as page:
        page.open(**state)
        page.find("#moves tbody tr").click()
        page.has_state(**state | {"fen": after})
        page.shows("#total, #error, #elsewhere span", "1 game", "1 that ends here")


def test_a_pawn_promotes_by_choice(page):
    page.open(fen="7k/P7/8/8/8/8/8/K7 w - - 0 9")
    page.move("a7a8")
    page.find('.promotion [title="a8=N"]').click()
    page.shows("#line .current", "9. a8=N")


@pytest.mark.parametrize(
    ("state", "heading"),
    [
        ({"moves": "f3 e5 g4 Qh4#"}, "Checkmate: Black wins"),
        ({"fen": "k7/1Q6/1K6/8/8/8/8/8 b - - 0 1"}, "Checkmate: White wins"),
        ({"fen": "k7/2Q5/1K6/8/8/8/8/8 b - - 0 1"}, "Stalemate"),
        (
            {"fen": "k7/8/8/4K3/8/8/8/8 b - - 0 1", "variant": "kingofthehill"},
            "The game is over, by this variant's rule",
        ),
    ],
)
def test_a_finished_position_is_nobodys_move(page, state, heading):
    page.open(**state)
    assert page.texts("#turn") == [heading]


def test_moves_do_not_wait_for_the_search(page):
    page.open()
    page.network(held=["search"])
    page.move("e2e4", "c7c5", "g1f3")
    page.wait(lambda: page.fen.startswith("rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/"))
    page.find("#moves tbody tr").click()  # a move of the start, whose list is still up
    page.run("release()")
    page.shows("#moves td:first-child", "d6")
    page.has_state(moves="e4 c5 Nf3")


def test_moves_made_before_the_server_answers_are_played_in_turn(page):
    page.open()
    page.network(held=["search", "position"])
    page.move("e2e4", "d7d5", "e4d5", "d8d5")
    assert page.fen.startswith("rnbqkbnr/pppppppp/8/8/4P3/")
    page.run("release()")
    page.has_state(moves="e4 d5 exd5 Qxd5")


def test_an_early_move_that_proves_illegal_is_dropped_with_those_after_it(page):
    page.open()
    page.network(held=["position"])
    page.move("e2e4", "d7d4", "g1f3")
    page.run("release()")
    page.settle()
    page.move("e7e5")
    page.has_state(moves="e4 e5")


@pytest.mark.parametrize("way_out", ["a move", "the button"])
def test_the_board_outlives_a_failed_request(page, way_out):
    page.open()
    page.network(failing=["search", "position"])
    page.move("e2e4")
    page.shows("#error span", "The server does not answer. Is pgnlake serve still running?")
    assert page.texts("#results") == []
    page.network()
    if way_out == "the button":
        page.find("#error button").click()
        page.shows("#total", "4 games")
    page.move("e7e6")
    page.shows("#total", "3 games")
    assert page.texts("#error") == []


def test_a_late_reply_to_a_paste_does_not_undo_a_move_made_since(page):
    page.open(moves="d4")
    page.network(held=["paste"])
    page.paste("1. c4 c5")
    page.wait(lambda: page.run("return waiting.length"))
    page.move("d7d5")
    page.shows("#line .current", "d5")
    page.run("release()")
    page.move("c2c4")
    page.has_state(moves="d4 d5 c4")


def test_the_board_follows_more_steps_than_the_browser_lets_into_its_history(page):
    page.open(moves="e4 c5")
    page.run("history.pushState = history.replaceState = () => {}")  # as Chromium does after 200 in 10 seconds
    page.press(Keys.LEFT)
    page.shows("#line .current", "1. e4")
    page.move("e7e6")
    page.shows("#total", "3 games")
    page.run("delete history.pushState; delete history.replaceState")
    page.has_state(moves="e4 e6")
    page.driver.back()
    page.shows("#line button", "1. e4", "c5")


def test_a_double_click_in_the_list_plays_one_move(page):
    page.open(moves="d4")
    box = page.find("#moves tbody tr").rect
    for clicks in (1, 2):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": box["x"] + 150, "y": box["y"] + 10, "button": "left", "clickCount": clicks}
            page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", event)
        page.shows("#moves td:first-child", "Nf3")  # so the second click meets the next position's list
    time.sleep(0.1)
    assert page.state == {"moves": "d4 e6"}


def test_a_piece_is_dropped_from_its_pocket(page):
    page.open(variant="crazyhouse", moves="e4 d5 exd5 Qxd5")
    ActionChains(page.driver).drag_and_drop(page.place("P@"), page.place("e4")).perform()
    page.shows("#line .current", "3. P@e4")
    page.shows("#total", "1 game")


def test_one_board_of_bughouse_may_drop_any_piece(page):
    page.open(variant="bughouse", moves="e4 d5")
    page.move("N@e5")
    page.shows("#line .current", "2. N@e5")


def test_moves_are_made_with_the_keyboard_alone(page):
    page.open()
    page.find("#theme").send_keys(Keys.TAB)
    assert page.driver.switch_to.active_element.accessible_name == "e2, white pawn"
    page.press(Keys.ENTER, Keys.UP, Keys.UP, Keys.ENTER)
    page.has_state(moves="e4")
    page.press(Keys.LEFT, Keys.LEFT, Keys.UP, Keys.UP, Keys.UP, Keys.SPACE, Keys.DOWN, Keys.DOWN, Keys.SPACE)
    page.has_state(moves="e4 c5")
    page.press(Keys.ESCAPE, Keys.LEFT)
    page.has_state(moves="e4 c5", at="1")
