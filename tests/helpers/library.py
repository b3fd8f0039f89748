"""Small files of fully tagged games, for the tests of what happens after a first import."""

import io
import random
from functools import cache
from pathlib import Path
from unittest.mock import patch

import chess

import pgnlake
from helpers.support import rows, write_pgn

LINK = "https://example.org/game/7"


@cache
def line(plies, seed):
    rng, board = random.Random(seed), chess.Board()
    while board.ply() < plies:
        board.push(rng.choice([move for move in sorted(board.legal_moves, key=str) if not board.gives_check(move)]))
    return chess.Board().variation_san(board.move_stack)


def game(number, plies=12, *, moves=None, **changes):
    """Its round is its number. A tag that is given as None is left out."""
    tags = {"Event": "Open", "Date": "2024.05.06", "Round": number, "White": "Amber, Ada", "Black": "Birch, Ben"}
    tags = tags | {"Result": "1-0"} | changes
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value is not None)
    return f"{header}\n{moves or line(plies, number)} {tags['Result']}\n\n"


def games(*numbers):
    return "".join(map(game, numbers))


def linked(*numbers):
    """As a site exports them, each with its address."""
    return "".join(game(number, Site=f"https://example.org/game/{number}") for number in numbers)


def save(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    return write_pgn(Path(name), text)


def take(name, text, **options):
    """Save a file, and import it into db."""
    return pgnlake.import_pgn("db", save(name, text), **options)


def pipe(text, **options):
    with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode() if isinstance(text, str) else text))):
        return pgnlake.import_pgn("db", "-", **options)


def query(sql, db="db"):
    with pgnlake.open(db) as database:
        return rows(database, sql)


def stored(columns="round::INT", db="db"):
    """By game id. The index and the counts must agree with the rows."""
    found = pgnlake.verify(db)
    assert (found.damaged, found.rebuilt) == ({}, {})
    games = query(f"SELECT game_id, {columns} FROM games ORDER BY 1", db)
    return {game_id: rest[0] if len(rest) == 1 else tuple(rest) for game_id, *rest in games}


def rounds(db="db"):
    return sorted(stored(db=db).values())


def counts(report):
    return report.games, report.replaced, report.missing


def exported(db):
    with pgnlake.open(db) as database:
        database.export(text := io.BytesIO())
    return text.getvalue()


def noted(number, note, **changes):
    return game(number, moves=line(12, number).replace(" 2.", f" {{{note}}} 2."), Link=f"{LINK}{number}", **changes)
