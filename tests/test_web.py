"""The explorer: its replies, and its page in headless Chromium."""

import json
import shutil
import signal
import subprocess
import sys
import xml.etree.ElementTree as ET
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait
from support import numbered_games, write_pgn

import pgnlake
from pgnlake.cli import run

MARKUP = "<img src=x onerror=document.title=1><b>bold</b>"
PGN = f"""
[White "{MARKUP}"][Black "Ann"][WhiteElo "2700"][BlackElo "2600"][Date "2020.01.02"][TimeControl "60+0"][Result "1-0"]
1. c4 {{[%clk 0:01:00] [%eval 0.3] {MARKUP}}} c5 {{[%clk 0:00:59] [%eval 0.2]}} (1... e5 $1 2. Nc3 (2. g3)) (1... Nf6)
2. Nf3 {{[%clk 0:00:50] [%eval #3]}} 1-0

[White "Zed"][Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. P@e4 0-1

{numbered_games(1, 50)}

[Event "A study"][FEN "k7/8/8/8/8/8/8/KBN5 w - - 0 1"] 1. Kb2 (1... Kb8) *

[Variant "Chess960"][FEN "nrbqkbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBQKBRN w KQkq - 0 1"] 1. Nb3 *
"""
CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("web")
    pgnlake.import_pgn(scratch / "db", write_pgn(scratch / "games.pgn", PGN))
    pgnlake.openings(scratch / "db", Path(__file__).parents[1] / "examples/openings.tsv")
    return scratch / "db"


@pytest.fixture(scope="module")
def address(folder):
    command = [sys.executable, "-m", "pgnlake", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-3]
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 130


def get(address, path, method="GET", headers=None, **query):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=30)
    connection.request(method, f"{path}?{urlencode(query)}", headers=headers or {})
    reply = connection.getresponse()
    body = reply.read().decode()
    connection.close()
    return reply.status, json.loads(body) if "json" in reply.headers["content-type"] else body


def test_it_listens_on_this_machine_and_answers_only_to_its_own_name(address):
    assert address.startswith("http://127.0.0.1:")
    statuses = [get(address, "/", headers={"Host": host})[0] for host in ("localhost:1", "[::1]", "other.example", "[")]
    assert statuses == [200, 200, 400, 400]
    assert get(address, "/api/about", headers={"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert get(address, "/api/search", method="POST")[0] == 405


@pytest.mark.parametrize(
    "query",
    [
        {"min_elo": "1 OR true"},
        {"speed": "' OR ''='"},
        {"variant": "'; --"},
        {"moves": "e4 " * 9000},
        {"fen": "x"},
        {"color": "black"},
    ],
)
def test_a_bad_field_is_refused_and_never_becomes_sql(address, query):
    status, body = get(address, "/api/search", **query)
    assert (status, list(body)) == (400, ["error"])
    assert get(address, "/api/search", where="false")[1]["total"] == 51


def test_games_come_a_page_at_a_time_by_rating(address):
    pages = [get(address, "/api/search", page=page)[1]["games"] for page in range(4)]
    assert [len(page) for page in pages] == [20, 20, 11, 11]
    assert pages.pop() == pages[-1]
    assert [game["game_id"] for page in pages for game in page] == [1, *range(52, 2, -1)]


@pytest.mark.parametrize(("query", "game_id"), [({"material": "KBNvK"}, 53), ({"variant": "chess960"}, 54)])
def test_with_no_position_games_from_any_start_are_found(address, query, game_id):
    assert [game["game_id"] for game in get(address, "/api/search", **query)[1]["games"]] == [game_id]
    assert get(address, "/api/pgn", **query)[1].count("[Event ") == 1


@pytest.mark.parametrize(("rights", "totals"), [("", [25, 20]), (" KQkq -", [25, 20]), (" - -", [0, 0])])
def test_a_short_fen_matches_any_rights_also_after_a_move(address, rights, totals):
    fen = f"rnbqkbnr/pppp1ppp/4p3/8/4P3/8/PPPP1PPP/RNBQKBNR w{rights}"
    assert [get(address, "/api/search", fen=fen, moves=moves)[1]["total"] for moves in ("", "Nf3")] == totals


def test_the_download_is_the_selection(address):
    assert get(address, "/api/pgn", moves="e4", pattern="N:f3")[1].count("[Event ") == 20
    assert "P@e4" in get(address, "/api/pgn", game=2)[1]


class Page:
    def __init__(self, driver, address):
        self.driver = driver
        self._address = address

    def open(self, **state):
        self.driver.get(f"{self._address}?{urlencode(state)}")
        self.wait(lambda: self.find("#side").get_attribute("aria-busy") == "false")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent.trim())"
        return self.driver.execute_script(script, selector)

    def place(self, name):
        return self.find(f'[data-place="{name}"]')

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def wait(self, condition):
        WebDriverWait(self.driver, 20, 0.02).until(lambda driver: condition())

    def shows(self, selector, *texts):
        self.wait(lambda: self.texts(selector) == list(texts))

    @property
    def state(self):
        return {name: values[0] for name, values in parse_qs(urlsplit(self.driver.current_url).query).items()}


@pytest.fixture(scope="module")
def browser():
    if not (CHROMIUM and DRIVER):
        pytest.skip("needs Chromium: apt install chromium chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")  # the page must work offline
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


@pytest.fixture
def page(browser, address):
    browser.set_window_size(1280, 900)
    yield Page(browser, address)
    assert [entry["message"] for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def test_moves_by_click_drag_list_and_key_live_in_the_url(page):
    page.open()
    assert page.texts("#moves td:first-child") == ["d4", "e4", "c4"]
    page.place("e2").click()
    page.place("e5").click()
    page.place("e2").click()
    page.place("e4").click()
    page.shows("#opening", "B00 King's Pawn Game")
    ActionChains(page.driver).drag_and_drop(page.place("e7"), page.place("e6")).perform()
    page.shows("#moves td:first-child", "Nf3")
    assert page.find("#moves .bar").get_attribute("title") == "7 won by White, 0 drawn, 6 won by Black"
    page.find("#moves tbody tr").click()
    page.shows("#line .current", "2. Nf3")
    assert (page.state, page.texts("#total")) == ({"moves": "e4 e6 Nf3"}, ["20 games"])
    page.press(Keys.LEFT)
    page.shows("#line .current", "e6")
    page.driver.back()
    page.driver.back()
    page.shows("#line .current", "1. e4")
    page.driver.refresh()
    page.shows("#line .current", "1. e4")


def test_a_pasted_fen_can_be_played_on_and_promotes_by_choice(page):
    page.open()
    page.find("#pasted").send_keys("1. e5", Keys.ENTER)
    page.wait(lambda: "illegal" in page.find("#error").text)
    page.find("#pasted").clear()
    page.find("#pasted").send_keys("7k/P7/8/8/8/8/8/K7 w - - 0 9", Keys.ENTER)
    page.shows("#total", "0 games")
    page.place("a7").click()
    page.place("a8").click()
    page.find('.promotion [title="a8=N"]').click()
    page.shows("#line .current", "9. a8=N")


@pytest.mark.parametrize(
    ("fields", "total"),
    [
        ({"player": "ann", "color": "black"}, "1 game"),
        ({"min_elo": "2600", "min_year": "2020", "speed": "bullet"}, "1 game"),
        ({"max_year": "2019"}, "0 games"),
        ({"pattern": "P:d4; p:e6 N:f3", "material": "KQA*vKA*"}, "25 games, 1–20 by rating"),
    ],
)
def test_filters_narrow_the_games(page, fields, total):
    page.open()
    page.find("#filters summary").click()
    for name, value in fields.items():
        field = page.find(f'[name="{name}"]')
        Select(field).select_by_visible_text(value) if field.tag_name == "select" else field.send_keys(value)
    page.find("#form .primary").click()
    page.shows("#total", total)
    assert page.state == fields


def test_a_game_shows_markup_as_text_and_steps_through_its_variations(page):
    page.open(moves="c4")
    assert MARKUP in page.find("#games").text
    page.find("#games tr").click()
    page.shows("#score .current", "1. c4")
    assert MARKUP in page.find("#players").text
    assert page.texts("#score .comment") == [MARKUP]
    assert (page.texts("img, #players b, .comment b"), page.driver.title) == ([], "db · pgnlake")
    steps = [(Keys.RIGHT, "1… c5"), (Keys.DOWN, "1… e5!"), (Keys.RIGHT, "2. Nc3"), (Keys.DOWN, "2. g3")]
    steps += [(Keys.LEFT, "1… e5!"), (Keys.DOWN, "1… Nf6"), (Keys.UP, "1… c5"), (Keys.END, "2. Nf3")]
    for key, move in steps:
        page.press(key)
        page.shows("#score .current", move)
    assert page.texts("figcaption") == ["Evaluation #3", "Clocks · White (solid) 0:50 · Black (dashed) 0:59"]
    page.find("#explore").click()
    page.shows("#line button", "1. c4", "c5", "2. Nf3")


def test_a_variation_that_goes_on_from_the_last_move_can_be_played(page):
    page.open(game=53, ply=1)
    page.press(Keys.DOWN)
    page.shows("#score .current", "1… Kb8")
    page.press(Keys.LEFT)
    page.shows("#score .current", "1. Kb2")


def test_a_piece_is_dropped_from_its_pocket(page):
    page.open(variant="crazyhouse", moves="e4 d5 exd5 Qxd5")
    ActionChains(page.driver).drag_and_drop(page.place("P@"), page.place("e4")).perform()
    page.shows("#line .current", "3. P@e4")
    assert page.texts("#total") == ["1 game"]
    page.open(game=2, ply=4)
    assert len(page.texts(".pocket .piece")) == 2


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("e5 Nf3", {"moves": "d4 e5 Nf3"}),
        ('[White "a"] [Variant "Antichess"] 1. e3 {b4} b5 2. Bxb5 *', {"moves": "e3 b5 Bxb5", "variant": "antichess"}),
        ("1. c4 {" + "long " * 2000 + "} c5", {"moves": "c4 c5"}),
    ],
    ids=["moves that go on", "a variant", "a long comment"],
)
def test_pasted_text_sets_the_position(page, text, state):
    page.open(moves="d4")
    page.driver.execute_script("arguments[0].value = arguments[1]", page.find("#pasted"), text)
    page.find("#paste button").click()
    page.wait(lambda: page.state == state)


def test_a_late_reply_to_a_paste_does_not_undo_a_move_made_since(page):
    page.open(moves="d4")
    page.driver.execute_script("""
        const usualFetch = fetch;
        window.fetch = async (...request) => {
            window.fetch = usualFetch;
            const reply = await usualFetch(...request);
            const body = await reply.json();
            await new Promise((resolve) => (window.release = resolve));
            return Object.assign(reply, { json: async () => body });
        };
    """)
    page.find("#pasted").send_keys("1. c4 c5")
    page.find("#paste button").click()
    page.wait(lambda: page.driver.execute_script("return 'release' in window"))
    page.place("d7").click()
    page.place("d5").click()
    page.shows("#line .current", "d5")
    page.driver.execute_async_script("release(); setTimeout(arguments[0])")
    assert page.state == {"moves": "d4 d5"}


def test_steps_count_even_before_the_server_has_answered(page):
    page.open(moves="e4 e5 Nf3 Nc6 Bb5 a6")
    page.driver.execute_script("for (let step = 0; step < 4; step++) document.getElementById('back').click()")
    page.shows("#line .current", "e5")


def test_the_board_still_plays_when_a_filter_is_at_fault_and_typing_is_kept(page):
    page.open(moves="e4 e5 Nf3 Nf6 Bc4 Bc5", player="Nobody")
    assert "no player" in page.find("#error").text
    page.find('[name="material"]').send_keys("KQ")
    page.place("e1").click()
    page.place("h1").click()
    page.wait(lambda: "RNBQ1RK1" in page.find("#board").get_attribute("data-fen"))
    assert page.find('[name="material"]').get_attribute("value") == "KQ"
    page.find('#form [type="reset"]').click()
    page.shows("#line .current", "4. O-O")
    assert page.find('[name="material"]').get_attribute("value") == ""


def test_one_board_of_bughouse_may_drop_any_piece(page):
    page.open(variant="bughouse", moves="e4 d5")
    page.place("N@").click()
    page.place("e5").click()
    page.shows("#line .current", "2. N@e5")


def test_the_keyboard_opens_a_game_and_comes_back_to_its_row(page):
    page.driver.set_window_size(380, 700)
    page.open()
    page.find("#games tr:last-child a").send_keys(Keys.ENTER)
    page.wait(lambda: "game" in page.state and page.driver.execute_script("return scrollY") == 0)
    page.press(Keys.ESCAPE)
    page.wait(lambda: page.driver.switch_to.active_element.get_attribute("data-game") == "34")
    assert page.driver.execute_script("return scrollY") > 0


def test_it_fits_a_narrow_window_and_has_two_themes(page):
    page.driver.set_window_size(380, 800)
    for state in ({"game": 1}, {"player": "ann"}):
        page.open(**state)
        assert page.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    colors = set()
    for _ in range(2):
        page.find("#theme").click()
        colors.add(page.find("body").value_of_css_property("background-color"))
    assert len(colors) == 2


def test_positions_games_and_databases_draw_in_notebooks(folder, tmp_path):
    def parts(drawing, tag):
        return list(ET.fromstring(drawing).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))

    assert len(parts(pgnlake.board(moves="1. e4 d5 2. exd5")._repr_svg_(), "use")) == 31
    with pgnlake.open(folder) as db:
        assert MARKUP in [text.text for text in parts(db.show(1)._repr_svg_(), "text")]
        assert len(parts(db.show(2, ply=4).svg(), "use")) == 32
        assert "<th>games</th><td>54</td>" in db._repr_html_()
        assert run(["show", str(folder), "1", "--ply", "2", "-o", str(tmp_path / "board.svg")]) == 0
        assert (tmp_path / "board.svg").read_text().strip() == db.show(1, 2).svg()
