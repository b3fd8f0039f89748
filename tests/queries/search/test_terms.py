"""Each property and each term for a position gives what a plain python-chess version of it does, at every ply."""

import random

import chess
import pytest
from chess import BLACK, WHITE
from helpers.builds import built, case_fixture
from helpers.scans import every_ply, expected, found, games_of, men

import pgnlake

POINTS = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}


def attackers(board, color, square, letters="pnbrqk"):
    return [each for each in board.attackers(color, square) if board.piece_at(each).symbol().lower() in letters]


def pawn_ranks(board, color, square, *steps):
    """Return how far ahead of a square, as the man on it goes, each of a side's pawns on these files stands."""
    forward = 1 if board.color_at(square) else -1
    return [
        (chess.square_rank(pawn) - chess.square_rank(square)) * forward
        for pawn in board.pieces(chess.PAWN, color)
        if chess.square_file(pawn) - chess.square_file(square) in steps and pawn != square
    ]


def is_backward(board, us, square):
    neighbours = pawn_ranks(board, us, square, -1, 1)
    return neighbours and min(neighbours) > 0 and 2 in pawn_ranks(board, not us, square, -1, 1)


def is_half_open(board, us, square):
    if board.piece_type_at(square) == chess.PAWN:
        return not pawn_ranks(board, not us, square, 0)
    return pawn_ranks(board, not us, square, 0) and not pawn_ranks(board, us, square, 0)


PROPERTIES = {
    "attacked": lambda b, us, s: attackers(b, not us, s),
    "attacked(N)": lambda b, us, s: attackers(b, not us, s, "n"),
    "attacked(BR)": lambda b, us, s: attackers(b, not us, s, "br"),
    "attacked(pqk)": lambda b, us, s: attackers(b, not us, s, "pqk"),
    "defended": lambda b, us, s: attackers(b, us, s),
    "defended(P)": lambda b, us, s: attackers(b, us, s, "p"),
    "hanging": lambda b, us, s: attackers(b, not us, s) and not attackers(b, us, s),
    "pinned": lambda b, us, s: b.is_pinned(us, s),
    "passed": lambda b, us, s: max(pawn_ranks(b, not us, s, -1, 0, 1), default=0) <= 0,
    "isolated": lambda b, us, s: not pawn_ranks(b, us, s, -1, 1),
    "doubled": lambda b, us, s: pawn_ranks(b, us, s, 0),
    "backward": is_backward,
    "open": lambda b, us, s: not pawn_ranks(b, WHITE, s, 0) + pawn_ranks(b, BLACK, s, 0),
    "half_open": is_half_open,
}
PAWN_PROPERTIES = ("passed", "isolated", "doubled", "backward")


def having(board, letters, *names, area=chess.BB_ALL):
    return sum(
        all(PROPERTIES[name](board, piece.color, square) for name in names)
        for piece in map(chess.Piece.from_symbol, letters)
        for square in board.pieces(piece.piece_type, piece.color) & area
    )


def balance(board):
    return sum(POINTS[each.symbol().lower()] * (1 if each.color else -1) for each in board.piece_map().values())


def san(board, move):
    return board.san(move) if move else ""


TERMS = {
    "n:pinned": lambda b, m: having(b, "n", "pinned"),
    "P:passed&6": lambda b, m: having(b, "P", "passed", area=chess.BB_RANK_6),
    "q:attacked(N) k:attacked": lambda b, m: having(b, "q", "attacked(N)") and having(b, "k", "attacked"),
    "R:open": lambda b, m: having(b, "R", "open"),
    "p:isolated&doubled>=2": lambda b, m: having(b, "p", "isolated", "doubled") >= 2,
    "P:passed,a7": lambda b, m: having(b, "P", "passed") or men(b, "P", chess.BB_A7),
    "!Bb:defended Bb:any": lambda b, m: men(b, "Bb") and not having(b, "Bb", "defended"),
    "N:attacked&!defended(P)": lambda b, m: having(b, "N", "attacked") > having(b, "N", "attacked", "defended(P)"),
    "check": lambda b, m: b.is_check(),
    "!check b": lambda b, m: not b.is_check() and b.turn == BLACK,
    "mate": lambda b, m: b.is_checkmate(),
    "stalemate": lambda b, m: b.is_stalemate(),
    "mate|stalemate": lambda b, m: b.is_checkmate() or b.is_stalemate(),
    "balance<=-3": lambda b, m: balance(b) <= -3,
    "balance=1|balance>8": lambda b, m: balance(b) == 1 or balance(b) > 8,
    "check|Q:center w": lambda b, m: (b.is_check() or men(b, "Q", chess.BB_CENTER)) and b.turn,
    "move:+": lambda b, m: san(b, m).endswith(("+", "#")),
    "move:#": lambda b, m: san(b, m).endswith("#"),
    "move:Qx": lambda b, m: san(b, m).startswith("Q") and b.is_capture(m),
    "move:Nx+": lambda b, m: san(b, m).startswith("N") and b.is_capture(m) and b.gives_check(m),
    "move:Qxf7#": lambda b, m: san(b, m) == "Qxf7#",
    "move:xR": lambda b, m: "x" in san(b, m) and b.piece_type_at(m.to_square) == chess.ROOK,
    "move:Axe5": lambda b, m: "xe5" in san(b, m),
    "move:ex": lambda b, m: san(b, m).startswith("ex"),
    "move:=": lambda b, m: "=" in san(b, m),
    "move:O-O|move:O-O-O": lambda b, m: san(b, m).startswith("O-O"),
}

case = case_fixture(["segments", "no index"], "default")


@pytest.fixture(scope="module")
def games(case):
    return games_of(case[0], 40)


@pytest.fixture(scope="module")
def db(tmp_path_factory, case, games):
    with built(tmp_path_factory.mktemp("terms"), games[0], case[1]) as db:
        yield db


@pytest.fixture(scope="module")
def scattered(tmp_path_factory):
    """Return boards with men thrown on them, and a database with a game of no moves for each."""
    rng, boards = random.Random(5), []
    while len(boards) < 400:
        board = chess.Board(None)
        letters = ["K", "k", *rng.choices("PPPPNBRQppppnbrq", k=rng.randrange(4, 24))]
        board.set_piece_map(dict(zip(rng.sample(range(64), 26), map(chess.Piece.from_symbol, letters), strict=False)))
        board.turn = rng.random() < 0.5
        boards += [board] * board.is_valid()
    texts = [f'[FEN "{board.fen()}"]\n\n*\n\n' for board in boards]
    with built(tmp_path_factory.mktemp("scattered"), texts, "default") as db:
        yield boards, db


@pytest.mark.parametrize("name", PROPERTIES)
def test_a_property_is_had_by_the_same_number_of_men(scattered, name):
    boards, db = scattered
    for letters in ("P", "p") if name in PAWN_PROPERTIES else ("NBRQ", "nbrq" if name == "open" else "pnbrq"):
        counts = [having(board, letters, name) for board in boards]
        assert max(counts) > 0
        for count in set(counts):
            wanted = [(game_id, 0) for game_id, each in enumerate(counts, 1) if each == count]
            assert found(db, pattern=f"{letters}:{name}={count}") == wanted


@pytest.mark.parametrize("pattern", TERMS)
def test_a_term_is_found_at_every_ply_where_it_holds(db, games, pattern):
    wanted = every_ply(games, TERMS[pattern])
    assert wanted
    assert found(db, pattern=pattern, every=True) == wanted
    assert found(db, pattern=pattern) == sorted(dict(reversed(wanted)).items())


def test_ply_counts_from_the_games_own_start(db, games):
    wanted = [each for each in every_ply(games, TERMS["check"]) if 40 <= each[1] < 60]
    assert found(db, pattern="check ply>=40 ply<60", every=True) == wanted != []


def test_moves_that_commas_join_are_played_in_turn(db, games):
    takes, checks = (set(every_ply(games, TERMS[term])) for term in ("move:Qx", "move:+"))
    wanted = sorted(takes & {(game_id, ply - 2) for game_id, ply in checks})
    assert found(db, pattern="move:Qx,A,+", every=True) == wanted != []


def test_castled_remembers_each_sides_wing(db, games):
    def plies(wing, color):
        return dict(every_ply(games, lambda b, m: b.turn == color and san(b, m).rstrip("+") == wing))

    white, black = plies("O-O", WHITE), plies("O-O-O", BLACK)
    wanted = [(game_id, max(white[game_id], black[game_id]) + 1) for game_id in white if game_id in black]
    assert found(db, pattern="castled:Kq") == wanted != []


@pytest.mark.parametrize("pattern", ["P:passed&6", "balance<=-3", "check|Q:center w", "q:attacked(N) k:attacked"])
def test_either_color_swaps_the_sides_of_every_term(db, games, pattern):
    test = TERMS[pattern]
    wanted = every_ply(games, lambda board, move: test(board, None) or test(board.mirror(), None))
    assert found(db, pattern=pattern, either_color=True, every=True) == wanted


@pytest.mark.parametrize("either_color", [False, True])
def test_mirror_swaps_the_wings(db, games, either_color):
    def test(board, move):
        views = [board, board.transform(chess.flip_horizontal)]
        views += [each.mirror() for each in views] * either_color
        views = [each for each in views if men(each, "K", chess.BB_FILE_G)]
        return any(having(each, "p", "isolated", area=chess.BB_FILE_A) for each in views)

    search = {"pattern": "K:g p:isolated&a", "either_color": either_color, "every": True}
    assert found(db, mirror=True, **search) == every_ply(games, test) != found(db, **search)


def test_mirror_swaps_the_wings_of_moves(db):
    assert found(db, pattern="move:O-O", mirror=True) == found(db, pattern="move:O-O|move:O-O-O")
    assert found(db, pattern="move:Bxf6", mirror=True) == found(db, pattern="move:Bxf6|move:Bxc6") != []


@pytest.mark.parametrize("within", [1, 3, 10])
def test_within_bounds_the_plies_between_patterns(db, games, within):
    names = ["move:Qx", "check", "move:+"]
    wanted = set(every_ply(games, TERMS[names[0]]))
    for name in names[1:]:
        later = {(game_id, ply + step) for game_id, ply in wanted for step in range(1, within + 1)}
        wanted = later & set(every_ply(games, TERMS[name]))
    assert found(db, pattern=names, within=within, every=True) == sorted(wanted)
    assert found(db, pattern=names, within=within) == sorted(dict(sorted(wanted, reverse=True)).items())
    assert found(db, pattern=names, within=9999) == expected(games, [TERMS[name] for name in names]) != []


def test_within_counts_from_where_a_middle_pattern_last_held(imported):
    db = imported("1. e4 e5 2. Nf3 Nc6 3. Ng1 Nb8 4. Bc4 *")
    assert found(db, pattern=["move:e4", "P:e4", "move:Bc4"], within=2) == [(1, 6)]
    assert found(db, pattern=["move:e4", "n:c6", "move:Bc4"], within=2) == []


def test_find_gives_the_fen_at_each_ply(db, games):
    for search in ({"pattern": "check", "every": True}, {"material": "KA*vKR*B*N*P*"}, {"moves": "1. e4"}):
        rows = db.find(**search).to_pylist()
        boards = [games[1][row["game_id"] - 1][row["ply"]][0] for row in rows]
        assert [row["fen"] for row in rows] == [board.fen() for board in boards] != []
    assert db.find(limit=2)["fen"].to_pylist() == [None, None]


def test_a_limit_counts_the_rows_of_every(db):
    whole = found(db, pattern="check", every=True)
    assert [found(db, pattern="check", every=True, limit=limit) for limit in (0, 1, 30)] == [[], whole[:1], whole[:30]]


def test_every_lists_each_arrival_at_a_position(imported):
    db = imported("1. Nf3 Nf6 2. Ng1 Ng8 3. e4 *\n\n1. d4 *\n\n")
    assert found(db, moves="", every=True) == [(1, 0), (1, 4), (2, 0)]
    assert db.explore(every=True)["san"].to_pylist() == ["Nf3", "d4", "e4"]


def test_the_terms_follow_a_variants_rules(imported):
    db = imported('[Variant "Crazyhouse"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 Qxe4+ *\n\n')
    assert found(db, pattern="move:P@", variant="crazyhouse") == [(1, 4)]
    assert found(db, pattern="check q:defended|q:!attacked", variant="crazyhouse") == [(1, 6)]


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("n:pined", 3, "did you mean pinned?"),
        ("P:d P:pased&6", 7, "did you mean passed?"),
        ("chek", 1, "did you mean check?"),
        ("mate|stalmate", 6, "did you mean stalemate?"),
        ("balanse<=-3", 1, "did you mean balance?"),
        ("fork", 1, "did you mean motif:fork?"),
        ("passed", 1, "did you mean P:passed?"),
        ("motif:frok", 7, "did you mean fork?"),
        ("N:passed", 3, "only of pawns"),
        ("q:attacked(X)", 12, "piece letters"),
        ("ply>=x", 6, "ply>=40"),
        ("w Nf5", 3, "did you mean move:Nf5?"),
        ("balance!=0", 8, "comparisons"),
        ("(mate|check) w", 1, "no brackets"),
        ("preset:iqp", 1, "--preset"),
        ("mate|", 6, "term"),
    ],
)
def test_a_wrong_term_is_pointed_at_with_the_nearest_name(imported, text, column, words):
    with pytest.raises(pgnlake.QueryError, match=f"column {column}:") as raised:
        imported("1. e4 *").find(pattern=text)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("search", "words"),
    [
        ({"motif": "frok"}, "did you mean fork"),
        ({"preset": "carlsbd"}, "did you mean carlsbad"),
        ({"preset": "fork"}, "is a motif"),
        ({"preset": "iqp:red"}, ":white or :black"),
        ({"pattern": "motif:fork", "variant": "atomic"}, "only in standard chess"),
        ({"moves": "e4", "max_distance": 3}, "give similar"),
        ({"motif": "fork", "for_": 2}, "one move"),
        ({"motif": "fork", "variant": "atomic"}, "only in standard chess"),
        ({"pattern": "check", "within": 2}, "two or more"),
        ({"pattern": ["check", "mate"], "within": 0}, "1 or more"),
        ({"moves": "e4", "mirror": True}, "give one"),
        ({"similar": True}, "needs a position"),
        ({"every": True}, "give one"),
        ({"every": True, "similar": True, "moves": "e4"}, "does not go with every"),
        ({"motif": ["fork"]}, "motif must be text"),
    ],
)
def test_options_that_are_wrong_or_do_not_go_together_are_refused(imported, search, words):
    with pytest.raises(pgnlake.UsageError, match=words):
        imported("1. e4 *").find(**search)
