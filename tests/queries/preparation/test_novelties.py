"""Novelties are those that python-chess finds by comparing every position of every game."""

import random
import subprocess
import sys
from collections import Counter, defaultdict

import chess
import pytest
from helpers.builds import built, case_fixture
from helpers.command_line import CLASSICS
from helpers.corpus import shuffled_corpus_games
from helpers.scans import positions_of
from helpers.support import rows

import pgnlake

case = case_fixture(["default", "segments", "merged"], "segments")


def dated_game(rng):
    """Return a short game with few choices of move, so that games repeat and transpose."""
    board = chess.Board()
    for _ in range(rng.randrange(12)):
        board.push(rng.choice(sorted(board.legal_moves, key=str)[:3]))
    date = f"{rng.randint(2001, 2003)}.{rng.randint(1, 3):02}.{rng.randint(1, 4):02}"
    return f'[Date "{date}"]\n\n{chess.Board().variation_san(board.move_stack)} *\n\n'


@pytest.fixture(scope="module")
def texts(case):
    rng = random.Random(20)
    if case[0] == "otb":
        return [game.decode("latin-1") for game in shuffled_corpus_games("otb", rng)[:400]]
    return [dated_game(rng) for _ in range(900)]


@pytest.fixture(scope="module")
def db(tmp_path_factory, case, texts):
    with built(tmp_path_factory.mktemp("novelties"), texts, case[1]) as db:
        yield db


def plain_novelties(games, dates):
    arrivals = defaultdict(dict)
    for number, positions in enumerate(games):
        for board, move in positions:
            arrivals[board.epd()].setdefault(number, move and board.san(move))
    for positions, date in zip(games, dates, strict=True):
        earlier = [[san for other, san in arrivals[x.epd()].items() if dates[other] < date] for x, _ in positions]
        ply = next((ply for ply in range(1, len(positions)) if not earlier[ply]), None)
        if ply is None:
            yield (None,) * 6
            continue
        board, move = positions[ply - 1]
        usual = sorted(Counter(filter(None, earlier[ply - 1])).items(), key=lambda each: (-each[1], each[0]))
        yield ply, chess.COLOR_NAMES[board.turn], board.san(move), board.fen(), *(usual[0] if usual else (None, None))


def listed(table):
    names = ["ply", "color", "san", "fen_before", "usual_san", "usual_games"]
    return [tuple(row.values()) for row in table.select(names).to_pylist()]


def test_novelties_agree_with_python_chess(db, texts):
    dates = [date for (date,) in rows(db, "SELECT date FROM games ORDER BY game_id")]
    wanted = list(plain_novelties([positions_of(text) for text in texts], dates))
    assert len({each[0] for each in wanted}) > 8
    assert listed(db.novelties()) == wanted
    assert listed(db.novelties(where="game_id % 7 = 1", order_by="game_id DESC", limit=30)) == wanted[::7][::-1][:30]


def test_a_game_is_earlier_only_if_it_must_be(imported):
    dates = ["2000.03.??", "2000.03.31", "2000.04.01", "2000.??.??", "2001.??.??", "????.??.??"]
    db = imported("".join(f'[Date "{date}"]\n\n1. e4 {n % 2 * "e5" or "c5"} *\n\n' for n, date in enumerate(dates)))
    notes = []
    assert db.novelties(on_note=notes.append)["ply"].to_pylist() == [1, 1, None, 1, None, None]
    assert notes == ["1 of these games has no year, and so no novelty"]


def test_a_game_is_compared_only_with_its_own_variant(imported):
    games = [("2000", "Standard"), ("2001", "Atomic"), ("2002", "Atomic"), ("2003", "Unknown")]
    db = imported("".join(f'[Date "{year}"]\n[Variant "{name}"]\n\n1. e4 *\n\n' for year, name in games))
    assert db.novelties()["ply"].to_pylist() == [1, 1, None, None]
    assert db.novelties(where="false").schema == db.novelties().schema


def test_the_index_is_needed(imported):
    with pytest.raises(pgnlake.QueryError, match="optimize"):
        imported("1. e4 *", no_index=True).novelties()


def test_the_command_does_not_try_to_load_pandas(tmp_path):
    """pyarrow does for many conversions. Where pandas is installed, that would take a fifth of the command's time."""
    pgnlake.import_pgn(tmp_path / "db", CLASSICS)
    program = """import sys, pgnlake.cli
sys.addaudithook(lambda event, details: event == "import" and details[0] == "pandas" and print("pandas"))
print(pgnlake.cli.run(sys.argv[1:]))"""
    command = [sys.executable, "-c", program, "novelties", tmp_path / "db", "-o", tmp_path / "novelties.csv"]
    assert subprocess.check_output(command, text=True, timeout=60) == "0\n"
