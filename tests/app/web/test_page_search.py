"""The explorer's page in a browser: what it shows is what the database holds, under the filters that it shows."""

import re

import pytest
from helpers.browser import MARKUP, Page, page_in, serving, start_firefox
from helpers.library import game
from helpers.support import ROOT, numbered_games, write_pgn
from selenium.webdriver import ActionChains, Keys

import pgnlake

FISCHER = "nrbqkbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBQKBRN w KQkq - 0 1"
PGN = f"""
[White "{MARKUP}"][Black "Ann"][WhiteElo "2700"][BlackElo "2600"][Date "2020.01.02"][TimeControl "60+0"]
1. c4 {{{MARKUP}}} c5 1-0

[White "Zed"][Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. P@e4 0-1

{numbered_games(1, 50)}

[White "Lind, Maja"][WhiteFideId "101"][Black "Ann"][Variant "Chess960"][FEN "{FISCHER}"] 1. Nb3 *

[White "Lind,M"][WhiteFideId "101"][Black "Zed"] 1. a3 *

[White "Lind, Oskar"][WhiteFideId "102"][Black "Zed"] 1. a4 *
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("page")
    pgnlake.import_pgn(scratch / "db", write_pgn(scratch / "games.pgn", PGN))
    pgnlake.openings(scratch / "db", ROOT / "examples/openings.tsv")
    with serving(scratch / "db") as address:
        yield address


def take_main_path(page):
    page.open()
    assert page.texts("#moves td:first-child") == ["d4", "e4", "a3", "a4", "c4"]
    page.move("e2e5", "e2e4")
    page.shows("h1", "B00 King's Pawn Game Black to move")
    ActionChains(page.driver).drag_and_drop(page.place("e7"), page.place("e6")).perform()
    page.shows("#moves td:first-child", "Nf3")
    assert page.values("#moves .bar", "title") == ["7 won by White, 0 drawn, 6 won by Black"]
    page.find("#moves td.number").click()
    page.shows("#total", "20 games")
    page.has_state(moves="e4 e6 Nf3")
    page.press(Keys.LEFT)
    page.shows("#line .current", "e6")
    page.driver.back()
    page.driver.back()
    page.shows("#line button", "1. e4")
    page.find("#pasted").send_keys("1. c4 c5", Keys.ENTER)
    page.shows("#total", "1 game")
    page.field("opponent").send_keys("An")
    page.shows(".offers b", "Ann")
    page.press(Keys.DOWN, Keys.ENTER)
    page.shows("#taken", "Opponent: Ann, spelt “Ann”.")
    page.settle()
    page.find("#games .result").click()
    page.shows("#score .comment", MARKUP)
    assert (page.texts("#players"), page.texts("img, #players b"), page.driver.title) == (
        [f"{MARKUP} 2700 – Ann 2600"],
        [],
        "db · pgnlake",
    )
    page.press(Keys.LEFT)
    page.shows("#score .current", "1. c4")
    page.find("#explore").click()
    page.has_state(moves="c4 c5", at="1", opponent="Ann")
    page.shows("#moves td:first-child", "c5")


def test_the_main_path(page):
    take_main_path(page)


def test_the_main_path_in_firefox(address):
    with start_firefox() as driver:
        driver.set_window_size(1280, 1000)
        take_main_path(Page(driver, address))


def test_the_page_follows_imports_and_removals(chromium, tmp_path):
    db = tmp_path / "db"
    pgnlake.import_pgn(db, write_pgn(tmp_path / "a.pgn", game(1, moves="1. d4")))
    with serving(db) as address, page_in(chromium, address) as page:
        page.open(moves="e4")
        page.shows("#total", "0 games")
        page.network(failing=["about"])  # so that only the button can bring the news
        pgnlake.import_pgn(db, write_pgn(tmp_path / "b.pgn", game(2, moves="1. e4") + game(3, moves="1. e4 e5")))
        page.field("player").send_keys(Keys.ENTER)
        page.shows("#total", "2 games")
        page.network()
        page.shows("#database", "db · 3 games")

        page.find("#games .result").click()
        page.shows("#score .current", "1. e4")
        pgnlake.remove(db, where="game_id = 2")
        page.shows("#error", "There is no game 2 in the database. It may have been removed.")
        assert (page.texts("#database"), page.texts("#score, #players")) == (["db · 2 games"], [])
        page.find("#close").click()
        page.shows("#total", "1 game")
        assert page.texts("#error") == []

        db.rename(tmp_path / "gone")
        page.shows("#total")
        assert len(page.texts("#error div")) == 1


def test_the_download_is_the_head_of_the_list(chromium, tmp_path):
    ratings = [1000 + 7 * number % 2003 for number in range(10_050)]
    games = (f'[Round "{number}"][WhiteElo "{rating}"] 1. e4 *\n\n' for number, rating in enumerate(ratings))
    match = '[WhiteA "a"][WhiteAElo "9000"][WhiteB "b"][Round "99999"] 1A. e4 1B. e4 *\n\n'
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", "".join(games) + match), compact=True)
    chromium.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    with serving(tmp_path / "db") as address, page_in(chromium, address) as page:
        page.open()
        page.shows("#download", "Download the first 10,000")
        page.find("#download").click()
        page.wait((tmp_path / "games.pgn").exists)
    rounds = map(int, re.findall(r'\[Round "(\d+)"', (tmp_path / "games.pgn").read_text()))
    assert list(rounds) == [99999, *sorted(range(10_050), key=lambda number: -ratings[number])[:9999]]


@pytest.mark.parametrize(
    ("fields", "total"),
    [
        ({"player": "Ann", "color": "black"}, "2 games"),
        ({"min_elo": "2600", "min_year": "2020", "speed": "bullet"}, "1 game"),
        ({"max_year": "2019"}, "0 games"),
        ({"pattern": "P:d4; p:e6 N:f3", "material": "KQA*vKA*"}, "25 games, 1–20 by rating"),
    ],
)
def test_a_filter_is_applied_as_soon_as_it_is_changed(page, fields, total):
    page.open()
    for name, value in fields.items():
        if page.field(name).tag_name == "select":
            page.choose(name, value.capitalize())
        else:
            page.field(name).send_keys(value)
            page.shows("#active", "Press Enter to apply")
            page.press(Keys.TAB)
    page.shows("#total", total)
    page.has_state(**fields)
    page.find("#clear").click()
    page.has_state()


def test_a_move_applies_the_filter_that_was_being_typed(page):
    page.open()
    page.field("min_elo").send_keys("2600")
    page.move("c2c4")
    page.has_state(min_elo="2600", moves="c4")
    page.shows("#active", "Both rated from: 2600")


def test_games_that_a_filter_cannot_judge_are_counted(page):
    page.open(speed="bullet")
    assert page.texts("#total, #left-out") == ["Left out: 54 games with no known speed. Show them", "1 game"]
    page.find("#left-out button").click()
    page.shows("#total", "54 games, 1–20 by rating")
    assert page.texts("#left-out") == []
    page.open(min_elo="1041", moves="e4")  # a known rating that is too low settles it
    assert page.texts("#left-out") == ["Left out: 5 games with a rating missing."]


def test_a_name_that_fits_several_offers_them_and_shows_all_the_games_promised(page):
    page.open()
    page.field("player").send_keys("Lind", Keys.ENTER)
    page.shows("#question button", "Lind, Maja 2 games · FIDE 101 · also “Lind,M”", "Lind, Oskar 1 game · FIDE 102")
    assert page.texts("#error, #results") == []
    page.find("#question button").click()
    page.shows("#total", "2 games")
    assert page.texts("#taken") == ["Player: Lind, Maja (FIDE 101), spelt “Lind, Maja”, “Lind,M”."]
    assert page.texts("#moves td:first-child, #elsewhere button") == ["a3", "1 Chess960"]
    page.find("#elsewhere button").click()
    page.shows("#total", "1 game")


def test_people_are_offered_while_typing_and_their_names_stay_text(page):
    page.open()
    page.field("player").send_keys("Lind, Osk")
    page.wait(lambda: page.texts(".offers b")[:1] == ["Lind, Oskar"])
    page.find(".offers div").click()
    page.has_state(player="Lind, Oskar")
    page.open(player=MARKUP)
    assert (page.texts("#taken b"), page.texts("img")) == ([MARKUP], [])
    page.open(player=f"{MARKUP}{MARKUP}")
    assert (MARKUP in page.find("#question").text, page.texts("img")) == (True, [])


def test_the_board_still_plays_when_a_filter_is_at_fault(page):
    page.open(moves="e4 e5 Nf3 Nf6 Bc4 Bc5", min_elo="high")
    assert page.texts("#error, #results") == ["Both rated from: it must be a whole number"]
    assert page.values('[aria-invalid="true"]', "name") == ["min_elo"]
    page.move("e1h1")
    page.shows("#line .current", "4. O-O")
    page.find("#clear").click()
    page.shows("#total", "0 games")


def test_choosing_chess960_keeps_the_position_and_offers_starts(page):
    page.open(moves="e4 e6")
    page.choose("variant", "Chess960")
    page.has_state(moves="e4 e6", variant="chess960")
    page.find("#start").send_keys("0", Keys.ENTER)
    page.wait(lambda: page.fen.startswith("bbqnnrkr/"))
    page.find("#any-start").click()
    page.shows("#common-starts button", "NRBQKBRN 1 game")
    page.find("#common-starts button").click()
    page.shows("#moves td:first-child", "Nb3")
    page.has_state(variant="chess960", fen=FISCHER)


def test_another_variant_keeps_as_much_of_the_line_as_it_allows(page):
    page.open(moves="e4 d5 Nf3")
    page.choose("variant", "Antichess")
    page.has_state(moves="e4 d5", variant="antichess")
    page.shows("#notes", "Nf3 is not legal in this variant, so the line stops before it.")


def test_a_variant_that_is_taken_back_before_the_reply_is_not_applied(page):
    page.open(moves="e4")
    page.network(held=["other_rules"])
    page.choose("variant", "Atomic")
    page.wait(lambda: page.run("return waiting.length"))
    page.choose("variant", "Any")
    page.run("release()")
    page.move("e7e6")
    page.shows("#total", "25 games, 1–20 by rating")
    assert page.state == {"moves": "e4 e6"}


@pytest.mark.parametrize("name", ["variant", "speed", "color", "for", "page"])
def test_clear_is_a_way_out_of_a_bad_address(page, name):
    page.open(**{name: "nonsense"})
    assert page.texts("#error")
    page.field("player")
    page.find("#clear").click()
    page.shows("#error, #total", "55 games, 1–20 by rating")


def test_the_count_of_games_left_out_is_never_another_searchs(page):
    page.open(speed="bullet")
    page.network(held=["left_out"])
    page.move("e2e4")
    page.shows("#total, #left-out", "0 games")
    page.run("release()")
    page.shows("#left-out", "Left out: 25 games with no known speed. Show them")


def test_the_keyboard_opens_a_game_and_comes_back_to_its_row(page):
    page.resize(390, 664)
    page.open()
    page.find("#games tr:last-child a").send_keys(Keys.ENTER)
    page.wait(lambda: "game" in page.state and page.run("return scrollY") == 0)
    page.press(Keys.ESCAPE)
    page.settle()
    assert page.run("return [document.activeElement.dataset.game, scrollY > 0]") == ["34", True]


def test_it_has_two_themes(page):
    page.open()
    colors = set()
    for _ in range(2):
        page.find("#theme").click()
        colors.add(page.find("body").value_of_css_property("background-color"))
    assert len(colors) == 2
