"""A TimeControl tag's forms, and what settles its unit."""

from itertools import product

import pytest
from helpers.support import rows, write_pgn
from helpers.timed_games import CHESS_COM, LICHESS, column, commands, game, read_every_way, warnings

import pgnlake

CONTROL = "SELECT base_seconds, increment_seconds, speed FROM games ORDER BY game_id"
NINETY = (5400, 30, "classical")
UNREAD = (None, None, None)


def test_a_control_in_words_is_read_or_left_whole(imported):
    ninety = [
        *["90 min + 30 sec", "90min+30sec", "90m+30s", "90'+30\"", "90' + 30''", "90′+30″", "G/90+30", "G/90; +30"],
        *["G90 inc30", "G/90;inc/30", "g/90 + 30 sec/move", "1:30:00+30", "1h30+30s", "1 hour 30 minutes + 30 seconds"],
        *["1.5h + 30s", "1:30 h + 30 s", "90 minutes +30 seconds increment", "Game in 90 with a 30 second increment"],
        *["G: 90 minutes + 30 seconds added per move", "90'/40+30'+30\"", "40/90, SD/30 +30", "5400 + 30", "90|30"],
        *["90 min/40 moves + 30 min + 30 sec/move", "40 moves in 90 min, then 30 min, 30 sec increment", "G/5400+30"],
        "90 minutes for the first 40 moves followed by 30 minutes for the rest of the game"
        " with an increment of 30 seconds per move starting from move 1",
        "90 Minuten + 30 Sekunden pro Zug",
        *["Classical: 90 min + 30 sec", "Classical 90+30", "90 min for the whole game + 30 sec per move"],
        *["1 Std. 30 Min. + 30 Sek.", "5400+30:1800+30"],
    ]
    days = ["3 days per move", "3 days", "1 in 3 days", "3 days/move", "1 move in 3 days", "72 hours per move", "3d"]
    unread = ["ninety minutes", "90 min vs 5 min", "5 min + 3 min + 2 min", "90 min +", "40 moves", "min", "1:2:3:4"]
    controls = {
        **dict.fromkeys(ninety, NINETY),
        **dict.fromkeys(days, (259200, 0, "correspondence")),
        **dict.fromkeys([*unread, "5 min 10 min", "9" * 30 + " min", "9999999 weeks"], UNREAD),
        "1 day per move": (86400, 0, "correspondence"),
        "10 moves in 50 days": (4320000, 0, "correspondence"),
        "G/60;d5": (3600, 0, "classical"),
        "G/25 d/5": (1500, 0, "classical"),
        "5 min, 3 sec delay": (300, 0, "blitz"),
        "40/120, SD/60": (7200, 0, "classical"),
        "40/2, SD/1": (7200, 0, "classical"),
        "40/2:00:00": (7200, 0, "classical"),
        "40/120:00, 20/60:00": (7200, 0, "classical"),
        "40/120, SD/30, +30 from move 41": (7200, 0, "classical"),
        "5 min": (300, 0, "blitz"),
        "5:00+3": (300, 3, "blitz"),
        "3|2": (180, 2, "blitz"),
        "30 sec": (30, 0, "bullet"),
        "2 h": (7200, 0, "classical"),
        "5 min sudden death": (300, 0, "blitz"),
        "Blitz 3+2": (180, 2, "blitz"),
        "Rapid 15+10": (900, 10, "rapid"),
        "Bullet 60+1": (60, 1, "bullet"),
        "1 week per move": (604800, 0, "correspondence"),
        "10 days + 1 day per move": (864000, 86400, "correspondence"),
        "Daily": (None, None, "correspondence"),
        "1 min per move": (60, 0, "classical"),
        "10/300": (300, 0, "rapid"),
        "10/300:60": (300, 0, "blitz"),
        "0+0": (0, 0, None),
    }
    db = imported("".join(game(TimeControl=text) for text in controls))
    assert dict(zip(controls, rows(db, CONTROL), strict=True)) == controls
    numbered = [text for text, read in controls.items() if read == UNREAD and any(map(str.isdigit, text))]
    assert [token for _, token, _ in warnings(db)] == numbered


@pytest.mark.parametrize("tags", [{}, LICHESS, CHESS_COM])
@pytest.mark.parametrize("control", ["90 min vs 5 min", "1:30"])
def test_a_check_warns_of_a_control_as_an_import_does(imported, tmp_path, control, tags):
    db = read_every_way(imported, tmp_path, game(TimeControl=control, **tags))
    assert [token for _, token, _ in warnings(db)] == [control]


ENGINES = ["+0.31/12 0.5s", "-0.28/13 0.4s"]
BROADCAST = "https://lichess.org/broadcast/open/round-1/AbCd1234/EfGh5678"


@pytest.mark.parametrize(
    ("control", "tags", "comments", "expected"),
    [
        # The clocks.
        ("90+30", {}, commands("clk", "1:30:25 1:30:18"), NINETY),
        ("90+30", LICHESS, commands("clk", "1:30:25 1:30:18"), NINETY),
        ("90+30", {}, commands("clk", "- - - - - - - - - - 0:55:00"), NINETY),
        ("90+30", {"Site": "London ENG"}, commands("clk", "0:01:30 0:01:30"), (90, 30, "rapid")),
        ("90+30", {}, ["1:30:25", "1:30:18"], NINETY),
        ("90+30", {}, commands("emt", "0:00:05 0:00:05 0:12:00"), NINETY),
        ("40/90+30:30+30", {}, commands("clk", "1:30:25 1:30:18"), NINETY),
        ("60+0", {}, commands("clk", "0:59:58 0:59:40"), (3600, 0, "classical")),
        ("15+10", {}, commands("clk", "15:05 15:02"), (900, 10, "rapid")),
        ("3+2", {}, commands("clk", "3:00 2:59"), (180, 2, "blitz")),
        ("3+2", CHESS_COM, commands("clk", "0:03:01 0:03:00"), (180, 2, "blitz")),
        ("1:30+30", {}, commands("clk", "1:30:25 1:30:18"), NINETY),
        ("60+0", {}, commands("clk", "0:03:00 0:03:00"), (60, 0, "bullet")),
        # The place.
        ("90+30", {"Site": "London ENG"}, [], NINETY),
        ("90+30", {"Site": "Vienna"}, [], NINETY),
        ("90+30", {"Site": "Vienna"}, ["[%eval 27,21] [%emt 0:00:09]"], NINETY),
        ("90+30", {"WhiteFideId": "1503014"}, [], NINETY),
        ("90+30", {"Site": BROADCAST}, [], NINETY),
        ("90+30", {"GameURL": BROADCAST}, [], NINETY),
        ("40/90+30:30+30", {"Site": "Vienna"}, [], NINETY),
        ("60+0", {"Site": "London ENG"}, [], (3600, 0, "classical")),
        ("180+2", {"Site": "London ENG"}, [], (180, 2, "blitz")),
        ("60+0", {"Site": "chess.com INT", "WhiteFideId": "1503014"}, [], (60, 0, "bullet")),
        ("10/50", {"Site": "ICCF"}, [], (4320000, 0, "correspondence")),
        ("90+30", LICHESS, [], (90, 30, "rapid")),
        ("15+0", LICHESS, [], (15, 0, "ultrabullet")),
        ("0+1", LICHESS, [], (0, 1, "bullet")),
        ("3+2", CHESS_COM, [], (180, 2, "blitz")),
        ("15+5", {"Site": "London ENG"}, commands("emt", "0:00:02 0:00:03"), (900, 5, "rapid")),
        ("10", CHESS_COM, [], (10, 0, "ultrabullet")),
        ("120+30", {"Site": "FICS freechess.org"}, [], (120, 30, "rapid")),
        # Engines, and the standard.
        ("10+0.1", {"Site": "London ENG"}, [], (10, 0.1, "ultrabullet")),
        ("10+0", {}, ENGINES, (10, 0, "ultrabullet")),
        ("5+2", {"Site": "my-laptop"}, ENGINES, (5, 2, "bullet")),
        ("40/120", {}, ENGINES, (120, 0, "bullet")),
        ("40/15", {}, ["+0.31/12 25s", "-0.28/13 31s"] * 3, (900, 0, "rapid")),
        ("60+0", {}, [], (60, 0, "bullet")),
        ("120+1", {"Site": "Vienna"}, [], (120, 1, "bullet")),
        # Nothing.
        ("90+30", {}, [], (None, 30, None)),
        ("3+2", {"Site": "https://lichess.org/study/AbCd1234/EfGh5678"}, ["Good."], (None, 2, None)),
        ("1:30", {}, [], (None, 0, None)),
        # Only the Event says it.
        ("-", LICHESS | {"Event": "Rated Correspondence game"}, [], (None, None, "correspondence")),
        ("-", LICHESS | {"Event": "casual correspondence game"}, [], (None, None, "correspondence")),
        ("-", LICHESS | {"Event": "Casual Chess960 game"}, [], UNREAD),
    ],
)
def test_the_game_settles_the_unit(imported, tmp_path, control, tags, comments, expected):
    db = read_every_way(imported, tmp_path, game(comments, TimeControl=control, **tags))
    assert rows(db, CONTROL) == [expected]
    is_unsettled = expected[0] is None and expected[1] is not None
    assert [token for _, token, _ in warnings(db)] == [control] * is_unsettled
    assert rows(db, "SELECT time_control FROM games") == [(None if control == "-" else control,)]


@pytest.mark.parametrize(
    ("control", "elapsed"), [("90+30", 40), ("90 min + 30 sec", 40), ("40/90, SD/30 +30", 40), ("G/90 d30", None)]
)
def test_elapsed_counts_an_increment_and_cannot_know_a_delay(imported, control, elapsed):
    db = imported(game(commands("clk", "1:30:00 1:30:00 1:29:50"), TimeControl=control))
    assert column(db, "elapsed") == [None, None, elapsed]


def test_an_edit_gives_what_an_import_would(imported, tmp_path):
    controls = ["180+2", "3+2", "90 min + 30 sec", "90 min vs 5 min", "1:30", "3 days", "5400+30:1800+30", "-"]
    forms = [
        (LICHESS, commands("clk", "0:01:30 0:03:00 0:01:29 0:02:58")),
        (LICHESS | {"Event": "Rated Correspondence game"}, []),
        ({"Site": "Vienna"}, []),
        ({}, ENGINES),
        ({}, []),
    ]

    def games_with(texts):
        return "".join(
            game(notes, "f3 e5 g4 Qh4#", "0-1", TimeControl=text, Round=f"r{number}", **tags)
            for (number, text), (tags, notes) in product(enumerate(texts), forms)
        )

    edited = tmp_path / "edited"
    pgnlake.import_pgn(edited, write_pgn(tmp_path / "edited.pgn", games_with(["600+5"] * len(controls))))
    for number, control in enumerate(controls):
        pgnlake.edit(edited, where=f"round = 'r{number}'", set={"TimeControl": control})
    fresh = imported(games_with(controls))
    with pgnlake.open(edited) as db:
        assert rows(db, CONTROL) == rows(fresh, CONTROL)
        assert column(db, "elapsed") == column(fresh, "elapsed")
        assert warnings(db) == warnings(fresh)
