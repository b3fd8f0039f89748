"""The explorer's page in a browser: finding games by an idea, ordering them, their years, and a game's marks."""

import re

import pytest
from helpers.browser import get, serving
from helpers.support import write_pgn
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

import pgnlake
from pgnlake._page.pinned import ORDERS

PGN = """
[White "Ann"][Black "Bob"][WhiteElo "2000"][BlackElo "2200"][Date "2001.05.01"] 1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0

[White "Cy"][Black "Ann"][WhiteElo "2700"][Date "2001.06.01"] 1. d4 d5 (1... Nf6 2. c4 e6 (2... g6 3. Nc3)) 0-1

[White "Dee"][Black "Bob"][Date "2004.01.01"] 1. e4 {[%eval 0.2]} e5 {[%eval 0.2]} 2. Qh5 {[%eval 0]} Nc6 {[%eval 0]}
3. Bc4 {[%eval 0]} Nf6 {[%eval #1]} 4. Qxf7# 1-0

[White "Eve"][Date "2005.??.??"][FEN "r3k3/p7/8/8/8/8/P7/R3K3 w - - 0 1"] 1. Kd2 Kd7 2. Kd3 Kd6 *

[White "Fay"][FEN "r3k3/8/8/3N4/8/8/8/4K3 b - - 0 1"] 1... Ra7 (1... Ra6 2. Ke2 (2. Nc7+ Kd7 3. Nxa6)) *
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("page")
    pgnlake.import_pgn(scratch / "db", write_pgn(scratch / "games.pgn", PGN))
    with serving(scratch / "db") as address:
        yield address


def lists(page, *ids):
    page.comes_to(lambda: page.values("#games a", "data-game"), [*map(str, ids)])


def test_endings_and_mates_are_chosen_by_name_and_the_boxes_of_code_are_explained(page):
    page.open()
    assert "opponent, ending" in page.texts("#offered")[0]
    page.choose("preset", "Rook ending")
    lists(page, 4)
    page.has_state(preset="rook_ending")
    assert page.texts("#preset-note") == ["A rook each, or two each, and pawns."]
    assert page.values("optgroup", "label") == ["Pawn structures", "Endings", "Others", "Tactics", "Mates"]
    for name in ("material", "pattern"):
        examples = page.texts(f"#{name}-note code")
        assert get(page.address, "/api/search", **{name: examples[0]})[0] == 200
    page.choose("motif", "Back-rank mate")
    page.has_state(preset="rook_ending", motif="back_rank_mate")
    lists(page)
    assert page.texts("#motif-note")[0].startswith("Mate along the home rank")


def test_an_opponent_narrows_the_list_and_a_hit_opens_at_its_ply(page):
    page.open()
    page.field("opponent").send_keys("Bob", Keys.TAB)
    lists(page, 1, 3)
    page.field("pattern").send_keys("B:c4", Keys.ENTER)
    lists(page, 3)
    page.find("#games .result").click()
    page.shows("#score .current", "3. Bc4")


def test_similar_games_come_nearest_first_whatever_the_order_was(page):
    page.open(moves="e4 e5 Nf3 Nc6 Bc4", sort="newest")
    page.find('[name="similar"]').click()
    page.shows("#total", "5 nearest games")
    assert page.values("#games a", "data-game")[:3] == ["1", "3", "2"]
    distances = [*map(int, page.texts("#games .distance"))]
    assert (distances[0], distances, page.texts("#sort")) == (1, sorted(distances), [])
    page.field("either_color").click()
    page.wait(lambda: "Moves are not counted" in page.find("#elsewhere").text)
    page.find("#games .result").click()
    page.shows("#score .current", "3. Bb5")


def test_a_hit_in_a_variation_opens_in_it(page):
    page.open(moves="d4 Nf6 c4")
    page.find('[name="variations"]').click()
    page.shows("#moves td:first-child", "e6", "g6")
    page.shows("#games small", "in a variation")
    page.find("#games .result").click()
    page.shows("#score .variation .current", "2. c4")

    page.open(motif="fork", variations=1)  # the position before the fork is in the parent line
    page.find("#games .result").click()
    page.shows("#score :is(.current, .ahead)", "1… Ra6", "2. Nc7+")
    page.press(Keys.RIGHT)
    page.shows("#score :is(.current, .ahead)", "2. Nc7+")


def test_the_list_and_the_download_follow_the_order(page):
    page.open(sort="nonsense")
    page.field("player")
    page.find("#clear").click()
    lists(page, 1, 2, 3, 4, 5)
    page.find("#sort").send_keys("Newest")
    lists(page, 4, 3, 2, 1, 5)
    page.has_state(sort="newest")
    assert page.values("#download", "href") == ["api/pgn?sort=newest"]
    text = get(page.address, "/api/pgn", sort="newest")[1]
    assert re.findall(r'\[White "(\w+)"', text) == ["Eve", "Dee", "Cy", "Ann", "Fay"]
    assert page.values("#sort option", "value") == ["", *list(ORDERS)[1:]]
    Select(page.find("#sort")).select_by_visible_text("Longest")
    lists(page, 3, 1, 4, 2, 5)
    assert page.texts("#games small") == ["4 moves", "3 moves", "2 moves", "1 move", "1 move"]


def test_the_years_are_read_by_keyboard_and_follow_the_line(page):
    page.resize(360, 800)  # so tall that the width bounds the board
    page.open(moves="e4 e5")
    assert page.run("return document.querySelector('#moves tbody tr').cells[4].textContent") == "3000"
    page.find("#history summary").send_keys(Keys.ENTER)
    page.shows("#year", "2004: 100%, 1 of 1 game. Next: Qh5 100%")
    page.find("#years").send_keys(Keys.LEFT)
    page.shows("#year", "2001: 50%, 1 of 2 games. Next: Nf3 100%")
    page.has_state(moves="e4 e5", history="1", year="2001")
    assert page.run("return document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    page.find("#first").click()
    page.shows("#year", "2001: 2 games. Next: d4 50%, e4 50%")
    page.shows("#scale", "Games a year, up to 2. Left out: 1 game with no year.")
    page.find('[data-year="2004"]').click()
    page.shows("#year", "2004: 1 game. Next: e4 100%")


def test_a_game_marks_its_novelty_and_its_blunders(page):
    page.open(game=3)
    assert page.texts("#score .novelty, #score .blunder") == ["2. Qh5", "Nf6"]
    page.find("#marks button").click()
    page.shows("#remark", "Novelty: usual was 2. Nf3, in 1 earlier game")
    page.find("#marks > button").click()
    page.shows("#remark", "A blunder, by the evaluations")
    page.open(game=5)  # it has no year
    assert page.texts("#marks, #error") == []
