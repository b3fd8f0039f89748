"""A scan skips games by their summaries, and gives them up part way. Neither may ever lose a match."""

import io
import random

import chess
import chess.pgn
import pytest
from helpers.reference import game_text, random_game, random_move

import pgnlake

AREAS = {"any": chess.BB_ALL, "light": chess.BB_LIGHT_SQUARES, "dark": chess.BB_DARK_SQUARES}
AREAS |= dict(zip(chess.FILE_NAMES + chess.RANK_NAMES, chess.BB_FILES + chess.BB_RANKS, strict=True))
AREAS |= dict(zip(chess.SQUARE_NAMES, chess.BB_SQUARES, strict=True))


def game_from_the_start(rng):
    """In some, knights make most of the first moves, so that pawns are still at home when the pawn order ends."""
    board, knight_plies = chess.Board(), rng.choice([0, 0, 50])
    for ply in range(rng.randrange(110)):
        leaps = list(board.generate_legal_moves(board.knights)) if ply < knight_plies and rng.random() < 0.9 else []
        if move := rng.choice(leaps) if leaps else random_move(rng, board):
            board.push(move)
    return game_text(chess.Board(), f"{chess.Board().variation_san(board.move_stack)} *")


def masks_of(board):
    pieces = map(chess.Piece.from_symbol, "PNBRQKpnbrqk")
    masks = {piece.symbol(): board.pieces_mask(piece.piece_type, piece.color) for piece in pieces}
    return masks | {"_": ~board.occupied & chess.BB_ALL}


def count_in(masks, letters, area):
    return sum(chess.popcount(masks[letter] & area) for letter in letters)


@pytest.fixture(scope="module")
def games():
    """The games' text, and each one's positions as masks."""
    rng = random.Random(23)
    texts = [game_from_the_start(rng) for _ in range(70)] + [random_game(rng, chess960=n < 8) for n in range(30)]
    read = [chess.pgn.read_game(io.StringIO(text)) for text in texts]
    positions = []
    for game in read:
        board = game.board()
        positions.append([masks_of(board)])
        for move in game.mainline_moves():
            board.push(move)
            positions[-1].append(masks_of(board))
    return "".join(texts), positions


def term_that_holds(rng, masks):
    """A term's text, and its letters, area, least and most."""
    letters = rng.choice(["P", "p"] * 4 + ["B", "b", "Q", "n", "R", "Pp", "PQ", "_", "_p", "K"])
    own = [chess.SQUARE_NAMES[square] for square in chess.SquareSet(masks[letters[0]])]
    if own and rng.random() < 0.6:
        names = rng.sample(own, rng.randint(1, min(len(own), 8)))
    else:
        names = rng.sample([*AREAS][:19] if rng.random() < 0.7 else [*AREAS], rng.randint(1, 2))
    area = 0
    for name in names:
        area |= AREAS[name]
    count = count_in(masks, letters, area)
    sign, least, most = rng.choice([(">=", count, 64), (">=", count, 64), ("=", count, count), ("<=", 0, count)])
    return f"{letters}:{','.join(names)}{sign}{count}", (letters, area, least, most)


def first_ply(positions, series, plies):
    series, streak = list(series), 0
    for ply, masks in enumerate(positions):
        holds = all(least <= count_in(masks, letters, area) <= most for letters, area, least, most in series[0])
        streak = streak + 1 if holds else 0
        if streak == plies:
            series, streak = series[1:], 0
            if not series:
                return ply + 1 - plies
    return None


def swapped(terms):
    return [(letters.swapcase(), chess.flip_vertical(area), least, most) for letters, area, least, most in terms]


@pytest.mark.parametrize("no_index", [False, True])
def test_patterns_taken_from_games_are_found_in_every_game_that_has_them(imported, games, no_index):
    rng, db, rare = random.Random(29), imported(games[0], no_index=no_index), 0
    for _ in range(250):
        game = rng.choice(games[1])
        moments = sorted(rng.choices(range(len(game)), k=rng.choice([1, 1, 1, 2])))
        series = [[term_that_holds(rng, game[ply]) for _ in range(rng.choice([1, 2, 2, 3, 11]))] for ply in moments]
        patterns = [" ".join(text for text, _ in terms) for terms in series]
        ways = [[[term for _, term in terms] for terms in series]]
        either_color, plies = rng.random() < 0.3, rng.choice([1, 1, 3])
        ways += [[*map(swapped, ways[0])]] * either_color
        firsts = ([first_ply(positions, way, plies) for way in ways] for positions in games[1])
        known = ([ply for ply in each if ply is not None] for each in firsts)
        wanted = [(game_id, min(each)) for game_id, each in enumerate(known, 1) if each]
        table = db.find(pattern=patterns, either_color=either_color, for_=plies)
        assert list(zip(table["game_id"].to_pylist(), table["ply"].to_pylist(), strict=True)) == wanted, patterns
        rare += 0 < len(wanted) < 10
    assert rare > 80


def test_a_game_that_its_summary_rules_out_is_not_read(tmp_path):
    (tmp_path / "games.pgn").write_text("1. h4 h5 2. d4 d5 *")
    pgnlake.import_pgn(tmp_path / "db", tmp_path / "games.pgn")
    [path] = tmp_path.glob("db/games/*")
    path.write_bytes(b"\xff" * path.stat().st_size)
    with pgnlake.open(tmp_path / "db") as db:
        assert (db.count(pattern="P:d4 P:h2"), db.count(pattern="P:d4 !q:any")) == (0, 0)
        with pytest.raises(pgnlake.DatabaseError):
            db.count(pattern="P:d4 P:g2")
