"""Games with a comment on each move, and what must hold of every one of them."""

import io

import chess.pgn

import pgnlake
from helpers.support import rows, write_pgn

LICHESS = {"Site": "https://lichess.org/AbCd1234"}
CHESS_COM = {"Site": "Chess.com"}
_RUY = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 c4 c6 cxb5 axb5 Nc3 Bb7 Bg5 b4 Nb1 h6"
_VALUES = """
    SELECT base_seconds, increment_seconds, speed, clock, elapsed, eval_cp, eval_mate, eval_depth
    FROM games LEFT JOIN moves USING (game_id) ORDER BY game_id, ply
"""
_WARNINGS = "SELECT ply, token, message FROM problems WHERE code = 'unsettled'"


def game(comments=(), moves=None, result="*", **tags):
    """The moves are as many as the comments, unless they are given. A comment may be None."""
    sans = moves.split() if moves else _RUY.split()[: max(len(comments), 1)]
    notes = [*comments, *[None] * (len(sans) - len(comments))]
    words = [san if note is None else f"{san} {{{note}}}" for san, note in zip(sans, notes, strict=True)]
    escaped = {name: value.replace('"', '\\"') for name, value in ({"Event": "Test"} | tags).items()}
    header = "".join(f'[{name} "{value}"]\n' for name, value in escaped.items())
    return f"{header}\n{' '.join(words)} {result}\n\n"


def commands(name, values):
    """A comment for each word; a dash is none."""
    return [None if value == "-" else f"[%{name} {value}]" for value in values.split()]


def column(db, name):
    return [value for (value,) in rows(db, f"SELECT {name} FROM moves ORDER BY game_id, ply")]


def evals(db):
    found = rows(db, "SELECT eval_cp, eval_mate FROM moves ORDER BY ply")
    return [cp if mate is None else f"#{mate}" for cp, mate in found]


def comments(db):
    return [text for (text,) in rows(db, "SELECT text FROM comments ORDER BY game_id, seq")]


def warnings(db):
    return rows(db, _WARNINGS)


def read_every_way(imported, tmp_path, pgn, *, is_checked=True):
    """Import a game, and see that an export, a check and an import's condition all agree with that."""
    db = imported(pgn)
    assert rows(db, "FROM problems WHERE code <> 'unsettled'") == []

    db.export(tmp_path / "export.pgn")
    exported = (tmp_path / "export.pgn").read_text()
    again = imported(exported, compact=True)
    assert rows(again, _VALUES) == rows(db, _VALUES)
    assert comments(again) == comments(db)
    nodes = chess.pgn.read_game(io.StringIO(exported)).mainline()
    for node, clock, evaluation in zip(nodes, column(db, "clock"), evals(db), strict=True):
        assert clock is None or round(node.clock(), 3) == clock
        assert evaluation is None or str(node.eval().white()).replace("+", "") == str(evaluation)

    found = []
    pgnlake.check(write_pgn(tmp_path / "checked.pgn", pgn), on_problem=found.append)
    if is_checked:
        assert [(problem.ply, problem.token, problem.message) for problem in found] == warnings(db)

    [(base, speed)] = rows(db, "SELECT coalesce(base_seconds, -1), coalesce(speed, '') FROM games")
    chosen = imported(pgn, where=f"coalesce(base_seconds, -1) = {base} AND coalesce(speed, '') = '{speed}'")
    assert rows(chosen, _VALUES) == rows(db, _VALUES)
    return db
