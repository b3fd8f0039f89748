"""Lichess's opening explorer API: against `explore`, and against the games as python-chess plays them."""

import io
import random
from collections import Counter
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import chess
import chess.pgn
import pytest
from helpers.browser import MARKUP, get, serving
from helpers.support import write_pgn

import pgnlake

SITE = "https://board.example"
ITALIAN = "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5"
LINES = [f"{ITALIAN} e1g1 e8g8", f"{ITALIAN} d2d3", "g1f3 g8f6 e2e4 e7e5 f1c4 f8c5 e1g1 d7d6", "e2e4 c7c5", "e2e4"]
RESULTS = {"white": "1-0", "draws": "1/2-1/2", "black": "0-1"}
EVERY_BOX = {  # as Lichess's own page sends them
    "speeds": "ultraBullet,bullet,blitz,rapid,classical,correspondence",
    "ratings": "400,1000,1200,1400,1600,1800,2000,2200,2500",
    "modes": "rated,casual",
}
FISCHER = "4k3/8/8/8/8/8/8/4K1R1 w G - 0 1"
OTHERS = f"""
[White "{MARKUP}"][Variant "Crazyhouse"][Date "1985.10.??"] 1. e4 d5 2. exd5 Qxd5 3. P@e4 0-1

[Variant "Chess960"][FEN "{FISCHER}"] 1. O-O Ke7 1-0

[Variant "Three-check"] 1. e4 e6 1/2-1/2
"""


def random_game(rng, number):
    return SimpleNamespace(
        id=str(number),
        line=rng.choice(LINES).split(),
        names=rng.sample(["Lee, Ann", "O'Hara, Bob", "Roe, Cy"], 2),
        elos=[rng.choice([None, 1500, 1599, 1601, 1700, 2490, 2600]) for _ in range(2)],
        result=rng.choice([*RESULTS.values(), "*"]),
        date=rng.choice(
            ["2019.??.??", "2020.03.??", "????.??.??", *(f"2020.0{month}.1{number % 9}" for month in "123")]
        ),
        control=rng.choice(["15+0", "180+2", "600+0", "?"]),
        event=rng.choice(["Rated Blitz game", "casual blitz game", "Open", "Non-rated Open"]),
    )


GAMES = [random_game(random.Random(number), number) for number in range(1, 201)]


def pgn_of(game):
    tags = {"Event": game.event, "Date": game.date, "TimeControl": game.control}
    tags |= dict(zip(["White", "Black", "WhiteElo", "BlackElo"], game.names + game.elos, strict=True))
    moves = chess.Board().variation_san(map(chess.Move.from_uci, game.line))
    return "".join(f'[{name} "{value}"]' for name, value in tags.items() if value) + f" {moves} {game.result}\n\n"


def played_on(play, keep=lambda game: True):
    """Return each finished game that reaches the position, with its next move as Lichess writes it."""
    wanted, found = chess.Board(), []
    for uci in play.split():
        wanted.push_uci(uci)
    for game in GAMES:
        board = chess.Board()
        for uci in game.line if game.result != "*" and keep(game) else ():
            if board.board_fen() == wanted.board_fen():
                found.append((game, board.uci(board.parse_uci(uci), chess960=True)))
            board.push_uci(uci)
    return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("lichess")
    pgnlake.import_pgn(scratch / "db", write_pgn(scratch / "games.pgn", "".join(map(pgn_of, GAMES)) + OTHERS))
    pgnlake.openings(scratch / "db", write_pgn(scratch / "names.csv", "eco,name,pgn\nC20,Open Game,1. e4 e5\n"))
    return scratch / "db"


@pytest.fixture(scope="module")
def address(folder):
    with serving(folder, "--allow-origin", "HTTPS://Board.example:443/", "--allow-origin", "http://[::1]:3") as address:
        yield address


def ask(address, path, play="", **query):
    status, reply = get(address, path, play=play.replace(" ", ","), **query)
    assert status == 200, reply
    return reply


@pytest.mark.parametrize("play", ["", f"{ITALIAN} e1g1"])
def test_berserk_gets_the_counts_that_explore_gives(address, folder, play):
    berserk, requests = pytest.importorskip("berserk"), pytest.importorskip("requests")
    with requests.Session() as session, pgnlake.open(folder) as db:
        session.trust_env = False  # no proxy
        client = berserk.Client(session, base_url=address, tablebase_url=address, explorer_url=address).opening_explorer
        line, blitz = play.split(), {"speed": "blitz", "since": "2020-02"}
        bob = {"player": "O'Hara, Bob", "color": "black"}
        for reply, selection in [
            (client.get_masters_games(play=line), {}),
            (client.get_masters_games(play=line, since=2020, until=2020), {"since": 2020, "until": 2020}),
            (client.get_lichess_games(play=line, speeds=["blitz"], since="2020-02", history=True), blitz),
            (client.get_player_games(**bob, play=line), bob),
        ]:
            rows = db.explore(moves=play, **selection).to_pylist()
            counts = {row["san"]: [row["white_wins"], row["draws"], row["black_wins"]] for row in rows}
            counts = {san: each for san, each in counts.items() if any(each)}  # its games may all be unfinished
            assert {move["san"]: [move[name] for name in RESULTS] for move in reply["moves"]} == counts != {}
            assert [reply[name] for name in RESULTS] == [*map(sum, zip(*counts.values(), strict=True))]
        game = chess.pgn.read_game(io.StringIO(client.get_otb_master_game("7")))
        assert [move.uci() for move in game.mainline_moves()] == GAMES[6].line


@pytest.mark.parametrize("play", ["", ITALIAN])
@pytest.mark.parametrize(
    ("query", "keep"),
    [
        ({}, lambda game: True),
        ({"speeds": "ultraBullet,rapid"}, lambda game: game.control in ("15+0", "600+0")),
        ({"ratings": "1600,2500"}, lambda game: all(game.elos) and sum(game.elos) // 200 in (16, 17, 25, 26)),
        ({"modes": "casual"}, lambda game: game.event.startswith(("casual", "Non-"))),
        (EVERY_BOX | {"source": "analysis"}, lambda game: True),
        ({"since": "2020-02", "until": "2020-03"}, lambda game: game.date[:7] in ("2020.02", "2020.03")),
    ],
)
def test_moves_games_and_history_are_those_of_the_games_selected(address, play, query, keep):
    found = played_on(play, keep)
    reply = ask(address, "/lichess", play, history="true", topGames=5, recentGames=100, **query)
    counts = {(move["uci"], result): move[name] for move in reply["moves"] for name, result in RESULTS.items()}
    assert +Counter(counts) == Counter((uci, game.result) for game, uci in found) != {}
    top = sorted(found, key=lambda pair: -sum(elo or 0 for elo in pair[0].elos))[:5]
    assert [(game["id"], game["uci"]) for game in reply["topGames"]] == [(game.id, uci) for game, uci in top]
    dated = {game.id: game.date[:4].strip("?") if "?" in game.date else game.date for game, _ in found}
    assert [game["id"] for game in reply["recentGames"]] == sorted(dated, key=dated.get)[::-1][:100]
    months = Counter((game.date[:7].replace(".", "-"), game.result) for game, _ in found if "?" not in game.date[:7])
    history = {(row["month"], result): row[name] for row in reply["history"] for name, result in RESULTS.items()}
    assert +Counter(history) == months
    assert reply.get("leftOut", {}).get("history", 0) == len(found) - months.total()


@pytest.mark.parametrize("play", ["", "e2e4"])
@pytest.mark.parametrize(("us", "color"), [(0, "white"), (1, "black")])
def test_a_players_ratings_are_theirs_whoever_is_to_move(address, play, us, color):
    reply = ask(address, "/player", play, player="Ann Lee", color=color)
    assert (reply["queuePosition"], len(reply["recentGames"]), "topGames" in reply) == (0, 8, False)
    for move in reply["moves"]:
        games = [game for game, uci in played_on(play, lambda game: game.names[us] == "Lee, Ann") if uci == move["uci"]]
        ratings = [game.elos[1 - us] for game in games if game.elos[1 - us]]
        assert move["averageOpponentRating"] == pytest.approx(sum(ratings) / len(ratings), abs=0.5)
        lead, gain = move[color] - move["white" if us else "black"], move["performance"] - move["averageOpponentRating"]
        assert (lead > 0, lead < 0) == (gain > 0, gain < 0)


def test_castling_is_read_in_either_form_and_written_onto_the_rook(address):
    assert ask(address, "/masters", f"{ITALIAN} e1h1") == ask(address, "/masters", f"{ITALIAN} e1g1")
    assert ask(address, "/masters", f"{ITALIAN} e1h1", moves=1)["moves"][0]["uci"] in ("e8h8", "d7d6")
    for variant in ("chess960", "standard"):
        assert [move["uci"] for move in ask(address, "/lichess", fen=FISCHER, variant=variant)["moves"]] == ["e1g1"]
        assert ask(address, "/lichess", "e1g1", fen=FISCHER, variant=variant)["white"] == 1


def test_a_position_is_named_and_a_lone_game_is_described(address):
    after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3"
    reply, name = ask(address, "/masters", fen=after_e4, moves=1), {"eco": "C20", "name": "Open Game"}
    assert (reply["opening"], [move["opening"] for move in reply["moves"]], len(reply["topGames"])) == (
        None,
        [name],
        15,
    )
    assert sum(reply[name] for name in RESULTS) == len(played_on("e2e4"))
    assert ask(address, "/masters", "e7e5 g1f3", fen=after_e4)["opening"] == name
    assert ask(address, "/lichess", "e2e4", variant="threeCheck")["draws"] == 1
    [move] = ask(address, "/lichess", "e2e4 d7d5 e4d5 d8d5", variant="crazyhouse")["moves"]
    assert (move["uci"], move["averageRating"]) == ("P@e4", None)
    assert move["game"] == {
        "id": "201",
        "winner": "black",
        "speed": None,
        "mode": None,
        "year": 1985,
        "month": "1985-10",
        "white": {"name": MARKUP, "rating": None},
        "black": {"name": "?", "rating": None},
    }


def test_games_that_cannot_tell_are_counted_and_with_no_others_refused(address, imported, tmp_path):
    untimed = len(played_on("e2e4", lambda game: game.control == "?"))
    undated = len(played_on("e2e4", lambda game: game.date.startswith("?")))
    assert ask(address, "/lichess", "e2e4", speeds="blitz")["leftOut"] == {"speeds": untimed}
    assert ask(address, "/lichess", "e2e4", since=2019)["leftOut"] == {"dates": undated}
    imported("1. e4 1-0")
    with serving(tmp_path / "imported-1") as other:
        for name, value in {"speeds": "blitz", "ratings": "0", "modes": "rated"}.items():
            status, reply = get(other, "/lichess", **{name: value})
            assert (status, reply["field"]) == (400, name)
        assert get(other, "/lichess", headers={"Origin": SITE})[0] == 403


@pytest.mark.parametrize(
    ("path", "name", "value"),
    [
        *(("/lichess", name, "' OR ''='") for name in ("speeds", "ratings", "modes", "variant", "fen", "play")),
        *(("/masters", name, "-1") for name in ("since", "until", "moves", "topGames", "history", "colour", "player")),
        ("/masters", "fen", chess.STARTING_BOARD_FEN + "[Q] w KQkq -"),
        ("/masters", "play", "e4"),
        ("/masters", "play", "e2e4,e2e4"),
        ("/masters", "recentGames", "101"),
        ("/player", "player", ""),
        ("/masters/pgn/1", "moves", "1"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(address, path, name, value):
    status, reply = get(address, path, **{name: value})
    assert (status, reply["field"], reply["error"].partition(":")[0]) == (400, name, name)


def test_a_player_and_a_game_must_exist(address):
    assert get(address, "/player", player="Nobody'", color="white")[1]["field"] == "player"
    assert get(address, "/player", player="Lee, Ann", color="red")[1]["field"] == "color"
    assert [get(address, f"/masters/pgn/{text}")[0] for text in ("1", "999", "aAbqI4ey")] == [200, 404, 400]


def test_only_the_sites_that_are_named_may_call_and_never_the_pages_routes(address, folder):
    def call(path, method="GET", **headers):
        connection = HTTPConnection(urlsplit(address).netloc, timeout=30)
        connection.request(method, path, headers={name.replace("_", "-"): text for name, text in headers.items()})
        with connection.getresponse() as reply:
            connection.close()
            return reply.status, reply.headers["Access-Control-Allow-Origin"]

    foreign = {"Sec_Fetch_Site": "cross-site"}
    preflight = {"Access_Control_Request_Method": "GET", "Access_Control_Request_Headers": "authorization"}
    for path in ("/masters", "/lichess?speeds=blitz&speeds=rapid", "/masters/pgn/1"):
        assert call(path, Origin=SITE, **foreign) == call(path, "OPTIONS", Origin=SITE, **preflight) == (200, SITE)
        assert call(path, Origin="https://other.example") == call(path, **foreign) == (403, None)
        assert call(path, "OPTIONS", Origin="https://other.example", **preflight) == (403, None)
        assert call(path, Origin=SITE, Host="other.example") == (400, None)
    assert call("/masters?moves=1&moves=2", Origin=SITE, **foreign) == (400, SITE)
    assert call("/api/about", Origin=SITE, **foreign) == (403, None)
    assert call("/api/about", Origin=SITE) == (200, None)
    with pgnlake.open(folder) as db:
        for origin in ("*", "null", "board.example", f"{SITE}/page"):
            with pytest.raises(pgnlake.UsageError, match="allow-origin"):
                db.serve(port=0, allow_origin=origin)
