"""Games for the tests of scans, and what python-chess finds by looking at each of their positions."""

import io
import random
from functools import cache

import chess
import chess.pgn

from helpers.corpus import shuffled_corpus_games
from helpers.reference import random_game

# What random games seldom reach.
RARE_GAMES = [
    '[FEN "r3k3/8/8/8/8/8/1q1P4/R3K3 w - - 0 1"]\n\n1. Rxa8+ Kd7 2. Rb8 Qxb8 *\n\n',
    '[FEN "r3k3/8/8/8/8/8/1q1P4/1R2K3 w - - 0 1"]\n\n1. Rxb2 Kd7 2. Rb3 Ke7 3. d3 Kd7 4. Ke2 Ke7 *\n\n',
    "1. d4 Nf6 2. Bg5 e6 3. Bxf6 Qxf6 4. Nf3 Be7 5. g3 O-O 6. Bh3 d5 7. O-O c5 *\n\n",
    "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n",
    '[FEN "q3k3/8/8/3N4/8/8/8/4K3 w - - 0 1"]\n\n1. Nc7+ Kd7 2. Nxa8 *\n\n',
    "1. f3 e5 2. g4 Qh4# 0-1\n\n",
    '[FEN "7k/8/5K2/8/8/8/8/6Q1 w - - 0 1"]\n\n1. Qg6 1/2-1/2\n\n',
    "1. d4 d5 2. Nc3 Nf6 3. Bf4 e6 4. Qd2 Be7 5. O-O-O O-O 6. Kb1 c5 *\n\n",
    "1. e4 e5 2. Nf3 Nc6 3. Be2 d6 4. O-O Bg4 5. d3 Qd7 6. c3 O-O-O 7. b4 *\n\n",
]


def positions_of(text):
    game = chess.pgn.read_game(io.StringIO(text))
    board, found = game.board(), []
    for move in [*game.mainline_moves(), None]:
        found.append((board.copy(stack=False), move))
        if move is not None:
            board.push(move)
    return found


@cache
def games_of(source, count=150):
    """Return the games' texts, and each one's positions."""
    rng = random.Random(11)
    if source == "otb":
        texts = [game.decode("latin-1") for game in shuffled_corpus_games("otb", rng)[: count * 5 // 3]]
    else:
        texts = [random_game(rng, chess960=n % 5 == 0, plies=150) for n in range(count)]
    texts += RARE_GAMES
    return texts, [positions_of(text) for text in texts]


def men(board, letters, area=chess.BB_ALL):
    pieces = map(chess.Piece.from_symbol, letters)
    return sum(chess.popcount(board.pieces_mask(piece.piece_type, piece.color) & area) for piece in pieces)


def squares(names):
    return sum(chess.BB_SQUARES[chess.parse_square(name)] for name in names.split())


def is_move(board, move, pattern):
    return bool(move) and pattern(board.san(move).rstrip("+#"))


def first_ply(positions, tests, plies=1):
    tests, streak = list(tests), 0
    for ply, (board, move) in enumerate(positions):
        streak = streak + 1 if tests[0](board, move) else 0
        if streak == plies:
            del tests[0]
            streak = 0
            if not tests:
                return ply + 1 - plies
    return None


def expected(games, *series, plies=1):
    firsts = ([first_ply(positions, tests, plies) for tests in series] for positions in games[1])
    known = ([ply for ply in each if ply is not None] for each in firsts)
    return [(game_id, min(each)) for game_id, each in enumerate(known, 1) if each]


def found(db, **selection):
    table = db.find(**selection)
    assert db.count(**selection) == len(table)
    return list(zip(table["game_id"].to_pylist(), table["ply"].to_pylist(), strict=True))


def every_ply(games, test):
    numbered = enumerate(games[1], 1)
    return [(game_id, ply) for game_id, positions in numbered for ply, each in enumerate(positions) if test(*each)]
