"""The forms of clocks, and which moves got an increment."""

import re
from collections import defaultdict

import chess
import pyarrow as pa
import pytest
from helpers.support import SHARED, needs_shared, rows
from helpers.timed_games import CHESS_COM, LICHESS, column, commands, comments, game, read_every_way, warnings

ARENA = LICHESS | {"Event": "Rated Blitz tournament https://lichess.org/tournament/AbCd1234"}


@pytest.mark.parametrize(
    ("control", "written", "seconds"),
    [
        ("5400+30", "1:30 1:29 1:28 0:03", [5400, 5340, 5280, 180]),
        ("5400+30", "1:30.25 1:29.59", [5425, 5399]),
        ("1500+10", "0:25.08 0:25.04 0:24.00", [1508, 1504, 1440]),
        ("1500", "0:25 0:25 19:58 0:21 3:10", [1500, 1500, 1198, 1260, 190]),
        ("180+2", "3:00 2:59 2:58.25 0:45", [180, 179, 178.25, 45]),
        ("30+0", "0:30.00 0:29.50", [30, 29.5]),
        ("?", "4:58 4:59 3:50 0:45", [298, 299, 230, 45]),
        ("?", "1:00:05 1:00:10 0:59 59:40", [3605, 3610, 3540, 3580]),
        ("?", "0:25.8 0:25.80", [25.8, 25.8]),
        ("?", "1:30 1:29", [None, None]),
        ("5400+30", "- " * 24 + "0:20", [None] * 25),
    ],
)
def test_a_clock_of_two_parts_is_settled_by_the_control_or_its_neighbours(
    imported, tmp_path, control, written, seconds
):
    notes = commands("clk", written)
    db = read_every_way(imported, tmp_path, game(notes, TimeControl=control))
    assert column(db, "clock") == seconds
    assert comments(db) == [note for note, value in zip(notes, seconds, strict=True) if note and value is None]
    assert len(warnings(db)) == bool(comments(db))


def test_a_settled_command_leaves_the_rest_of_the_comments_as_they_were(imported, tmp_path):
    movetext = """{Start [%clk 1:30]} 1. e4 {[%clk 1:30]} {a [%clk 1:29] b} (1. d4 {[%clk 1:28]}) 1... e5
        {c[%clk 1:\n27]d [%eval 31,20]} 2. Nf3 {[%eval 25,20]} {é} *"""
    db = read_every_way(imported, tmp_path, f'[TimeControl "5400"]\n\n{movetext}\n')
    assert rows(db, "SELECT variation, ply, seq, text FROM comments ORDER BY seq") == [
        (0, 0, 1, "Start [%clk 1:30]"),
        (0, 1, 2, "a [%clk 1:29] b"),
        (1, 1, 3, "[%clk 1:28]"),
        (0, 2, 4, "c d"),
        (0, 3, 5, "é"),
    ]
    assert column(db, "clock") == [5400, 5220, None]


@pytest.mark.parametrize(
    ("control", "written", "seconds", "is_warned_of"),
    [
        ("180+0", "0:02:58 0:02:57 0:02:55", [178, 177, 175], False),
        ("180+2", "3:00 3:00 3:02 2:51", [180, 180, 182, 171], False),
        ("5400", "1:30 1:29 1:25 1:10", [5400, 5340, 5100, 4200], False),
        ("?", " ".join(f"0:04:{59 - n}" for n in range(8)), [299 - n for n in range(8)], False),
        ("5400", "1:30 - - -", None, False),
        ("600", "- 10:15 - - 9:30 - - -", None, False),
        ("?", "1:30 10:15", None, False),
        ("180", "0:00:02 0:00:01 0:00:09 0:00:04 0:00:03 0:00:12", None, True),
        ("?", "10:15 10:16 10:18 10:25 10:31 10:40", None, True),
    ],
)
def test_a_bare_time_is_a_clock_only_if_it_runs_like_one(imported, tmp_path, control, written, seconds, is_warned_of):
    notes = [None if word == "-" else word for word in written.split()]
    db = read_every_way(imported, tmp_path, game(notes, TimeControl=control))
    assert column(db, "clock") == (seconds or [None] * len(notes))
    assert comments(db) == list(filter(None, notes))
    assert len(warnings(db)) == is_warned_of


@pytest.mark.parametrize(
    ("tags", "stamps", "elapsed"),
    [
        (CHESS_COM, [3, 16, 25], [0.3, 1.6, 2.5]),
        ({}, [3, 16, 25], [0.3, 1.6, 2.5]),
        ({}, [2997, 2984, 2972], [None, None, 2.5]),
    ],
)
def test_a_timestamp_is_the_time_spent_if_the_clocks_agree(imported, tmp_path, tags, stamps, elapsed):
    clocks = commands("clk", "0:04:59.7 0:04:58.4 0:04:57.2")
    notes = [f"{clock}[%timestamp\n{stamp}]" for clock, stamp in zip(clocks, stamps, strict=True)]
    db = read_every_way(imported, tmp_path, game(notes, TimeControl="300", **tags))
    assert column(db, "elapsed") == elapsed
    assert (len(comments(db)), len(warnings(db))) == ((0, 0) if elapsed[0] else (3, 1))


@pytest.mark.parametrize(
    ("tags", "written", "clocks", "elapsed"),
    [
        (CHESS_COM, "0:00:04.2 2:12:30.5 0:00:00", [None] * 3, [42, 79505, 0]),
        (CHESS_COM, "23:59:00 1:00:00 20:00:00", [86340, 3600, 72000], [None] * 3),
        ({}, "0:00:04.2 2:12:30.5", [4.2, 7950.5], [None] * 2),
    ],
)
def test_a_daily_games_clock_may_be_the_time_spent(imported, tmp_path, tags, written, clocks, elapsed):
    db = read_every_way(imported, tmp_path, game(commands("clk", written), TimeControl="1/86400", **tags))
    assert (column(db, "clock"), column(db, "elapsed")) == (clocks, elapsed)


def test_a_daily_games_timestamps_give_no_warning_beside_its_times(imported, tmp_path):
    notes = ["[%clk 0:00:04.2][%timestamp 42]", "[%clk 0:12:30.5][%timestamp 7505]"]
    db = read_every_way(imported, tmp_path, game(notes, TimeControl="1/86400", **CHESS_COM))
    assert (column(db, "elapsed"), warnings(db)) == ([42, 7505], [])


@pytest.mark.parametrize(("site", "clocks"), [("Internet Chess Club", [178, 177, 175]), ("Vienna", [None] * 3)])
def test_a_servers_bare_times_need_no_control(imported, tmp_path, site, clocks):
    db = read_every_way(imported, tmp_path, game(["0:02:58", "0:02:57", "0:02:55"], Site=site))
    assert column(db, "clock") == clocks


def clocks_of(*seconds):
    return [f" [%clk 0:{value // 60:02}:{value % 60:02}] " for value in seconds]


@pytest.mark.parametrize(
    ("control", "tags", "clocks", "elapsed"),
    [
        ("180+2", ARENA, (90, 180, 89, 179), [1, 3]),
        ("180+2", ARENA, (180, 90, 179, 89), [3, 1]),
        ("180+2", ARENA, (90, 90, 89, 88), [1, 2]),
        ("120+5", ARENA, (60, 120, 59, 119), [1, 6]),
        ("45+1", ARENA, (23, 45, 22, 44), [1, 2]),
        ("180+2", ARENA, (90, 180, 92, 179), [0, 3]),
        ("180+2", {}, (90, 180, 89, 179), [3, 3]),
        ("180+2", {"Site": "https://lichess.org/study/AbCd1234/EfGh5678"}, (90, 180, 89, 179), [3, 3]),
        ("180+2", {"BlackBerserk": "true"}, (180, 90, 179, 89), [3, 1]),
        ("60+2", ARENA | {"WhiteBerserk": "true", "BlackBerserk": "false"}, (60, 60, 59, 59), [1, 3]),
        ("60+2", ARENA, (60, 60, 59, 59), [3, 3]),
        ("60+2", ARENA, [seconds for n in range(14) for seconds in (60 - n, 60 + n)], [1] * 26),
        ("0+1", ARENA, [3] * 28, [1] * 26),
    ],
)
def test_a_berserk_player_gets_no_increment(imported, tmp_path, control, tags, clocks, elapsed):
    db = read_every_way(imported, tmp_path, game(clocks_of(*clocks), TimeControl=control, **tags))
    assert column(db, "elapsed") == [None, None, *elapsed]


def test_the_berserk_tag_names_a_colour_whoever_starts(imported, tmp_path):
    tags = {"FEN": "4k2r/8/8/8/8/8/8/R3K3 b - - 0 1", "SetUp": "1", "BlackBerserk": "true", "TimeControl": "60+2"}
    db = read_every_way(imported, tmp_path, game(clocks_of(60, 60, 59, 59), "Rh7 Ra2 Rh6 Ra3", **LICHESS, **tags))
    assert column(db, "elapsed") == [None, None, 1, 3]


THERE_AND_BACK = "Nf3 Nf6 Ng1 Ng8 "


@pytest.mark.parametrize(
    ("tags", "fen", "moves", "has_increment"),
    [
        (LICHESS, None, "f3 e5 g4 Qh4#", False),
        (LICHESS, "7k/8/8/8/8/8/8/K5Q1 w - - 0 1", "Qg2 Kh7 Qg3 Kh8 Qg6", False),
        (LICHESS, "7k/8/8/8/8/8/r7/2K5 w - - 0 1", "Kb1 Kh7 Kxa2", False),
        (LICHESS, "7k/8/8/8/8/8/8/K5Q1 w - - 97 90", "Qg2 Kh7 Qg3", False),
        (LICHESS, None, THERE_AND_BACK * 4, False),
        (LICHESS | {"Variant": "King of the Hill"}, None, "e4 a6 Ke2 a5 Kd3 a4 Kd4", False),
        (LICHESS, None, THERE_AND_BACK * 2, True),
        (LICHESS, None, "f3 e5 g4 Qf6", True),
        (CHESS_COM, None, "f3 e5 g4 Qh4#", True),
        ({"Site": "https://lichess.org/broadcast/open/round-1/AbCd1234"}, None, "f3 e5 g4 Qh4#", True),
    ],
)
def test_a_move_that_ends_a_game_on_lichess_gets_no_increment(imported, tmp_path, tags, fen, moves, has_increment):
    plies = len(moves.split())
    tags = tags | ({"FEN": fen, "SetUp": "1"} if fen else {})
    notes = clocks_of(*(300 - ply // 2 for ply in range(plies)))
    db = read_every_way(imported, tmp_path, game(notes, moves, TimeControl="300+5", **tags))
    assert column(db, "elapsed")[2:] == [6] * (plies - 3) + [6 if has_increment else 1]


def ends_by_itself(moves):
    board = chess.Board()
    for uci in moves:
        board.push_uci(uci)
    return board.is_game_over() or board.halfmove_clock >= 100


@needs_shared
@pytest.mark.parametrize("name", ["lichess-clocks", "chesscom", "broadcasts"])
def test_each_sides_elapsed_adds_up_to_what_its_clock_and_its_increments_say(imported, name):
    text = pa.input_stream(SHARED / "corpus" / f"{name}.pgn.zst").read().decode(errors="replace")
    db = imported(text, compact=True, no_index=True)
    lines = text.split("\n")
    stored = defaultdict(list)
    for game_id, *move in rows(db, "SELECT game_id, uci, clock, elapsed FROM moves ORDER BY game_id, ply"):
        stored[game_id].append(move)
    starts = rows(db, "SELECT game_id, source_line - 1 FROM games ORDER BY game_id")
    compared = 0
    for (game_id, start), (_, end) in zip(starts, [*starts[1:], (0, None)], strict=True):
        pgn, moves = "\n".join(lines[start:end]), stored[game_id]
        written = re.findall(r"%clk (\d+):(\d+):([\d.]+)", pgn)
        clocks = [round(3600 * int(hours) + 60 * int(minutes) + float(rest), 3) for hours, minutes, rest in written]
        if len(clocks) != len(moves) or not moves:  # it has variations, or gaps
            continue
        compared += 1
        assert [clock for _, clock, _ in moves] == clocks
        control = re.search(r'\[TimeControl "(\d+)\+?(\d*)"', pgn)
        if not control:
            assert {elapsed for *_, elapsed in moves} == {None}
            continue
        increments = [int(control[2] or 0)] * len(clocks)
        if increments[0] and name == "lichess-clocks":
            for side in (side for side in range(min(2, len(clocks))) if 2 * clocks[side] == int(control[1])):
                increments[side::2] = [0] * len(increments[side::2])
            # A clock that rose needs no look at the board.
            if len(clocks) > 2 and clocks[-1] <= clocks[-3] and ends_by_itself(uci for uci, *_ in moves):
                increments[-1] = 0
        spent = [round(clocks[ply - 2] + increments[ply] - clocks[ply], 3) for ply in range(2, len(clocks))]
        # Below zero, the opponent gave time or the clocks were rounded.
        assert [elapsed for *_, elapsed in moves[2:]] == [value if value >= 0 else None for value in spent], game_id
    assert compared > len(starts) / 2
    assert warnings(db) == []
