"""A search for a player takes every spelling of one person, and never two people."""

import pytest
from helpers.support import write_pgn

import pgnlake

PLAYERS = [
    ("Carlsen,M", 1503014),
    ("Carlsen, Magnus", None),
    ("Karlsen, Magnus Øen", 1503014),
    ("Nguyen,Thi", 11),
    ("Nguyen,Tran", 12),
    ("Réti, Richard", None),
    ("RETI,Richard", None),
    ("Smith,J", 21),
    ("Smith,Ja", 22),
    ("Vachier Lagrave,M", 31),
    ("Ding Liren", 41),
    ("dr_n", None),
    ("dr-n", None),
    ("12345", None),
    ("Lee,A", 51),
    ("Lee,A", 52),
    ("Lee,A", None),
    ("Wang, Yu", None),
    ("Wang, Yue", None),
    ("Stockfish 1", None),
    ("Stockfish 16", None),
    ("Karlsen, Magnus Øen", None),
]


@pytest.fixture(scope="module")
def players(tmp_path_factory):
    folder = tmp_path_factory.mktemp("players")
    tags = [(("White", "Black")[row % 2], *player) for row, player in enumerate(PLAYERS)]
    pgn = "".join(f'[{side} "{name}"]\n[{side}FideId "{fide_id}"]\n\n1. e4 *\n\n' for side, name, fide_id in tags)
    pgnlake.import_pgn(folder / "db", write_pgn(folder / "games.pgn", pgn))
    with pgnlake.open(folder / "db") as db:
        yield db


@pytest.mark.parametrize(
    ("asked", "game_ids"),
    [
        *((name, [1, 2, 3, 22]) for name in ("Carlsen, Magnus", "magnus carlsen", "CARLSEN", "Carlsen,M", 1503014)),
        ("Wang, Yu", [18]),
        ("Wang, Yue", [19]),
        ("Stockfish 1", [20]),
        ("Stockfish 16", [21]),
        ("reti,r", [6, 7]),
        ("Nguyen, Tr", [5]),
        ("Smith, J.", [8]),
        ("Maxime Vachier-Lagrave", [10]),
        ("Ding, Liren", [11]),
        ("DR_N", [12]),
        ("12345", [14]),
        ("52", [16]),
    ],
)
def test_a_player_is_found_across_spellings(players, asked, game_ids):
    assert players.find(player=asked)["game_id"].to_pylist() == game_ids
    assert players.find(player=asked, moves="1. e4", color="white")["game_id"].to_pylist() == [
        game_id for game_id in game_ids if game_id % 2
    ]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("Nguyen,T", r"fits 2 players.*\n +11  Nguyen,Thi \(1 game\)\n +12  Nguyen,Tran"),
        ("Lee,A", "fits 3 players"),
        ("Carlsen, Henrik", "no player.*\n +1503014"),
        ("'; --", "no player"),
    ],
)
def test_several_people_are_listed_and_never_merged(players, asked, message):
    with pytest.raises(pgnlake.QueryError, match=message):
        players.count(player=asked)
