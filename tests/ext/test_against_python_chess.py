"""Random and real games give the rows that python-chess gives, and its bad moves are ours."""

import random
import re
from collections import Counter

import chess
import pytest
from helpers.corpus import shuffled_corpus_games
from helpers.reference import expected_rows, game_rows, game_text, random_game, random_position
from helpers.support import needs_shared, rows, write_pgn

import pgnlake

QUERIES = {
    "games": "FROM games ORDER BY game_id",
    "tags": "FROM tags ORDER BY game_id, seq",
    "moves": "FROM moves ORDER BY game_id, ply",
    "positions": "FROM positions ORDER BY game_id, ply",
    "keys": "SELECT game_id, ply, position_key(fen) AS key FROM positions ORDER BY game_id, ply",
    "variations": "FROM variations ORDER BY game_id, variation, ply",
    "comments": "FROM comments ORDER BY game_id, seq",
    "nags": "SELECT * EXCLUDE (symbol) FROM nags ORDER BY game_id, seq",
}
CORPUS = ["annotated", "chess960", "chesscom", "engine", "lichess", "lichess-clocks", "otb", "players"]


def assert_same_rows(db, view, expected):
    table = db.sql(QUERIES[view])
    actual = (table.select(list(expected[0])) if expected else table).to_pylist()
    for ours, theirs in zip(actual, expected, strict=False):
        assert ours == theirs, view
    assert len(actual) == len(expected), view


@pytest.fixture(scope="module")
def random_games():
    rng = random.Random(2)
    return [
        random_game(rng, chess960=n % 4 == 0, variations=n % 5 == 0, notes=n % 3 == 0, clocks=n % 7 < 2)
        for n in range(400)
    ]


@pytest.fixture(scope="module")
def expected(random_games):
    return expected_rows(random_games)


@pytest.fixture(scope="module", params=[False, True], ids=["default", "compact"])
def db(request, tmp_path_factory, random_games):
    folder = tmp_path_factory.mktemp("random")
    source = write_pgn(folder / "games.pgn", "".join(random_games))
    pgnlake.import_pgn(folder / "db", source, compact=request.param)
    with pgnlake.open(folder / "db") as db:
        yield db


@pytest.mark.parametrize("view", QUERIES)
def test_random_games_agree_row_by_row(db, expected, view):
    assert_same_rows(db, view, expected[view])


def test_random_games_have_no_problems(db):
    assert rows(db, "FROM problems") == []


def test_random_games_end_in_every_way(expected):
    endings = {"checkmate", "stalemate", "insufficient_material", "repetition", "fifty_moves", None}
    assert {game["ending"] for game in expected["games"]} == endings


@pytest.mark.parametrize(
    "san",
    [
        "O-O",
        "O-O-O",
        r"O-O(-O)?\+",
        *(f"[a-h][18]={piece}" for piece in "QRBN"),
        r"[a-h]x[a-h][18]=.\+",
        "N[a-h][a-h][1-8]",
        "R[1-8][a-h][1-8]",
        "Q[a-h][1-8]x?[a-h][1-8].?",
        ".*#",
    ],
)
def test_random_games_have_every_kind_of_move(expected, san):
    assert any(re.fullmatch(san, move["san"]) for move in expected["moves"])


def test_random_games_have_en_passant_both_played_and_pinned(expected):
    assert {move["color"] for move in expected["moves"] if move["is_en_passant"]} == {"white", "black"}
    pinned = 0
    for move in expected["moves"]:
        if move["piece"] == "P" and move["uci"][1::2] in ("24", "75"):
            board = chess.Board(move["fen_before"], chess960=True)
            board.push_uci(move["uci"])
            pinned += board.has_pseudo_legal_en_passant() and not board.has_legal_en_passant()
    assert pinned >= 5


def test_random_games_castle_from_many_squares_and_nest_variations(expected):
    assert len({move["uci"] for move in expected["moves"] if move["is_castling"]}) >= 30
    assert sum(move["parent_variation"] > 0 for move in expected["variations"]) >= 100


@needs_shared
@pytest.mark.parametrize("name", CORPUS)
def test_real_games_agree_row_by_row(imported, name):
    games, expected, unread = [], {view: [] for view in QUERIES}, 0
    for game in shuffled_corpus_games(name, random.Random(3)):
        if re.search(rb'\[Variant "(?!standard|from position|chess ?960|fischer)', game, re.IGNORECASE):
            continue
        try:
            views = game_rows(game.decode())
        except ValueError:
            unread += 1
            continue
        games.append(game)
        for view, view_rows in views.items():
            expected[view] += [{"game_id": len(games)} | row for row in view_rows]
        if len(expected["moves"]) > 2000:
            break
    assert len(games) >= max(8, 5 * unread)
    if name == "engine":  # python-chess takes nothing from engines' comments
        reading = re.compile("clock|elapsed|eval")
        expected["moves"] = [{key: row[key] for key in row if not reading.match(key)} for row in expected["moves"]]
    for compact in (False, True):
        db = imported(b"".join(games), compact=compact)
        for view in ("games", "tags", "moves", "positions", "keys", "variations"):
            assert_same_rows(db, view, expected[view])


def san_shaped_strings(rng, board):
    """Near misses above all: each piece's moves on an empty board, with every way to name its square."""
    texts = {"O-O", "O-O-O"}
    for origin in chess.SquareSet(board.occupied_co[board.turn]):
        piece, (file, rank) = board.piece_at(origin), chess.square_name(origin)
        alone = chess.BaseBoard.empty()
        alone.set_piece_at(origin, piece)
        if piece.piece_type == chess.PAWN:
            ahead = 8 if board.turn else -8
            pushes = [square for square in (origin + ahead, origin + 2 * ahead) if 0 <= square < 64]
            moves = [chess.square_name(target) for target in pushes]
            moves += [f"{file}x{chess.square_name(target)}" for target in alone.attacks(origin)]
            for move in moves:
                texts |= {f"{move}={role}" for role in "QNK"} if move[-1] in "18" else {move}
            continue
        for target in [*alone.attacks(origin), rng.randrange(64)]:
            takes = "x" if board.piece_at(target) else ""
            for hint in ("", rng.choice([file, rank, file + rank]), rng.choice("abcdefgh12345678")):
                texts.add(f"{piece.symbol().upper()}{hint}{takes}{chess.square_name(target)}")
    return sorted(texts)


def verdict(board, san):
    try:
        return board.uci(board.parse_san(san))
    except chess.AmbiguousMoveError:
        return "ambiguous"
    except chess.IllegalMoveError:
        return "illegal"


@pytest.mark.parametrize("chess960", [False, True])
def test_a_move_is_played_or_refused_just_as_python_chess_has_it(imported, chess960):
    rng = random.Random(4)
    games, expected = [], []
    for _ in range(150):
        board = random_position(rng, chess960=chess960)
        fen, template = board.fen(), game_text(board, "<move> *")
        for san in san_shaped_strings(rng, board):
            games.append(template.replace("<move>", san))
            expected.append((fen, san, verdict(board, san)))
    counts = Counter(outcome for _, _, outcome in expected)
    assert counts["illegal"] > 3000
    assert counts["ambiguous"] > 30

    outcomes = rows(
        imported("".join(games), no_index=True),
        """SELECT game_id, uci FROM moves
        UNION ALL SELECT game_id, code FROM problems WHERE severity = 'error' ORDER BY game_id""",
    )
    assert [game_id for game_id, _ in outcomes] == list(range(1, len(games) + 1))
    assert [(*case, ours) for case, (_, ours) in zip(expected, outcomes, strict=True) if ours != case[2]] == []
