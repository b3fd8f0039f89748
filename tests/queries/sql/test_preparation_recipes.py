"""The recipes `plans` and `repeated_mistakes`, against python-chess."""

import math
import random
from collections import Counter, defaultdict
from statistics import mean

import chess
import pytest

import pgnlake

JUDGMENTS = ["inaccuracy", "mistake", "blunder"]
OPEN = "e4 e5 Nf3 Nf6 Bc4 Bc5"
STARTS = [OPEN, "Nf3 Nf6 e4 e5 Bc4 Bc5", f"Nf3 Nf6 Ng1 Ng8 {OPEN} O-O O-O", f"{OPEN} Ng1 Ng8 Nf3 Nf6", "d4 d5"]
SCORES = {"1-0": 1, "0-1": 0, "1/2-1/2": 0.5, "*": None}
PEOPLE = {"Lee, Ann": "Lee, Ann", "Lee,A": "Lee, Ann", "Roe, Bob": "Roe, Bob"}


def random_game(rng):
    """Return the names, the result, and for each move the board before it, the move, and the evaluation after it."""
    board, plies, sans = chess.Board(), [], rng.choice(STARTS).split()
    for ply in range(len(sans) + rng.choice([0, 3, 24])):
        if legal := sorted(board.legal_moves, key=lambda move: (not board.is_capture(move), move.uci())):
            move = board.parse_san(sans[ply]) if ply < len(sans) else rng.choice(legal[: rng.choice([2, 40])])
            plies.append((board.copy(stack=False), move, rng.choice([None, 0, 0, 20, -70, 130, -250])))
            board.push(move)
    return rng.sample([rng.choice(["Lee, Ann", "Lee,A"]), "Roe, Bob"], 2), rng.choice([*SCORES]), plies


GAMES = [random_game(random.Random(seed)) for seed in range(40)]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("recipes")
    with (scratch / "games.pgn").open("w") as file:
        for (white, black), result, plies in GAMES:
            moves = (board.san(move) + ("" if cp is None else f" {{[%eval {cp / 100}]}}") for board, move, cp in plies)
            file.write(f'[White "{white}"][Black "{black}"]\n1. {" ".join(moves)} {result}\n\n')
    pgnlake.import_pgn(scratch / "db", scratch / "games.pgn")
    with pgnlake.open(scratch / "db") as db:
        yield db


def routes_in(plies):
    """Return the number of the move by which each side's routes were finished."""
    so_far, found = {}, {}
    for ply, (board, move, _) in enumerate(plies):
        if board.is_castling(move):
            route = board.san(move).rstrip("+#")
            so_far.pop(move.to_square, None)
            so_far.pop((move.from_square + move.to_square) // 2, None)
        else:
            start = board.piece_at(move.from_square).symbol().upper().strip("P") + move.uci()[:2]
            step = "-x"[board.is_capture(move)] + move.uci()[2:4] + f"={move.uci()[4:].upper()}".rstrip("=")
            route = so_far[move.to_square] = so_far.pop(move.from_square, start) + step
        found.setdefault((chess.COLOR_NAMES[board.turn], route), ply // 2 + 1)
    return found


@pytest.mark.parametrize(("moves", "length"), [("", 10), (OPEN, 10), ("e4 e5 Nf3 Nf6 Bc4", 4)])
def test_plans_are_the_routes_that_python_chess_follows(db, moves, length):
    wanted, games, expected = chess.Board(), [], {}
    for san in moves.split():
        wanted.push_san(san)
    for _, result, plies in GAMES:
        if arrivals := [ply for ply, (board, *_) in enumerate(plies) if board.epd() == wanted.epd()]:
            games.append((SCORES[result], routes_in(plies[arrivals[0] :][: 2 * length])))
    for color, route in {key for _, routes in games for key in routes}:
        ends = [routes[color, route] for _, routes in games if (color, route) in routes]
        scores = [[], []]
        for score, routes in games:
            if score is not None:
                scores[(color, route) not in routes].append(score if color == "white" else 1 - score)
        expected[color, route] = [
            len(ends),
            pytest.approx(100 * len(ends) / len(games), abs=0.051),
            *(pytest.approx(mean(each), abs=0.00051) if each else None for each in scores),
            pytest.approx(mean(ends), abs=0.051),
        ]
    table = db.sql(recipe="plans", parameters={"moves": moves, "length": length, "top": 9999})
    rows = [[*row.values()] for row in table.to_pylist()]
    assert {(color, route): rest for color, route, *rest in rows} == expected
    top = db.sql(recipe="plans", parameters={"fen": wanted.fen(), "length": length, "top": 2}).to_pylist()
    sides = [[row for row in rows if row[0] == color][:2] for color in ("white", "black")]
    assert [[*row.values()] for row in top] == sides[0] + sides[1]


def test_a_route_counts_a_game_once_though_both_rooks_take_it(imported):
    fen = "4k3/8/8/8/8/8/8/R2RK3 w Q - 0 1"
    db = imported(f'[FEN "{fen}"] 1. Rd2 Kf8 2. Rh2 Kg8 3. O-O-O Kf8 4. Rdd2 Kg8 5. Kb1 1-0')
    rows = db.sql(recipe="plans", parameters={"fen": fen}).to_pylist()
    found = {row["route"]: row["games"] for row in rows if row["color"] == "white"}
    assert found == {"Rd1-d2": 1, "Rd1-d2-h2": 1, "O-O-O": 1, "Kc1-b1": 1}


def visits(least):
    """Return, by person and position, each game's first bad move there or else its first move."""
    found = defaultdict(dict)
    for game_id, (names, _, plies) in enumerate(GAMES, 1):
        for before, (board, move, after) in zip([15, *(cp for *_, cp in plies)], plies, strict=False):
            if None not in (before, after):
                sign = 1 if board.turn else -1
                old, new = (2 / (1 + math.exp(-0.00368208 * sign * cp)) for cp in (before, after))
                severity = sum(old - new >= step for step in (0.1, 0.2, 0.3))
                games = found[PEOPLE[names[not board.turn]], board.epd()]
                if game_id not in games or games[game_id][0] < least <= severity:
                    games[game_id] = severity, board.san(move), sign * (before - after)
    return found


def by_frequency(sans):
    counts = Counter(sans)
    return ", ".join(f"{san} ({counts[san]})" for san in sorted(counts, key=lambda san: (-counts[san], san))) or None


@pytest.mark.parametrize(("player", "judgment", "min_games"), [("", "inaccuracy", 2), ("Ann Lee", "mistake", 1)])
def test_repeated_mistakes_are_those_that_python_chess_finds(db, player, judgment, min_games):
    expected, least = {}, JUDGMENTS.index(judgment) + 1
    for (person, position), games in visits(least).items():
        bad = {game_id: visit for game_id, visit in games.items() if visit[0] >= least}
        if len(bad) >= min_games and (not player or person == "Lee, Ann"):
            severities, sans, losses = zip(*bad.values(), strict=True)
            expected[person, position] = {
                "color": "white" if " w " in position else "black",
                "games": len(bad),
                "reached": len(games),
                "played": by_frequency(sans),
                "sound": by_frequency(san for severity, san, _ in games.values() if not severity),
                "cp_loss": pytest.approx(mean(losses), abs=0.5),
                "worst": JUDGMENTS[max(severities) - 1],
                "game_ids": [*bad],
            }
    parameters = {"player": player, "judgment": judgment, "min_games": min_games}
    rows = db.sql(recipe="repeated_mistakes", parameters=parameters).to_pylist()
    for row in rows:
        assert pgnlake.board(moves=row.pop("line")).fen.startswith(row["position"])
    assert {(row.pop("player"), row.pop("position")): row for row in rows} == expected
    assert {row["color"] for row in rows} == {"white", "black"}


def test_a_mate_is_a_sound_move_though_it_has_no_evaluation(imported):
    start = '[Black "Ann"] 1. f3 e5 2. g4 {[%eval #-1]}'
    missed, unevaluated = f"{start} Nc6 {{[%eval -1]}} *", '[Black "Ann"] 1. f3 e5 2. g4 Qh4# 0-1'
    db = imported("\n".join([missed, missed, f"{start} Qh4# 0-1", unevaluated]))
    [row] = db.sql(recipe="repeated_mistakes").to_pylist()
    assert (row["games"], row["reached"], row["played"], row["sound"]) == (2, 3, "Nc6 (2)", "Qh4# (1)")


@pytest.mark.parametrize(
    ("recipe", "parameters", "message"),
    [
        ("plans", {"moves": "e4", "fen": chess.STARTING_FEN}, "not both"),
        ("plans", {"moves": "e5"}, "illegal"),
        ("repeated_mistakes", {"judgment": "howler"}, "judgment is"),
        ("repeated_mistakes", {"player": "Nobody"}, "Nobody"),
    ],
)
def test_a_bad_parameter_is_an_error(db, recipe, parameters, message):
    with pytest.raises(pgnlake.QueryError, match=message):
        db.sql(recipe=recipe, parameters=parameters)
