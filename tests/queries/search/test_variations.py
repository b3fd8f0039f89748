"""With `variations`, a search gives what it would if each variation were a game of its own."""

import io
import random
from collections import Counter

import chess
import chess.polyglot
import pytest
from helpers.builds import built
from helpers.support import rows
from helpers.trees import random_tree

REPERTOIRE = """[Event "White"]

1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) 2... d6 (2... Nc6 3. Bb5) 3. d4) (1... e6 2. d4) 2. Nf3 Nc6 3. Bb5 1-0

[Event "Other"]

1. d4 (1. e4 c5 2. Nf3) 1... d5 0-1

"""


def lines_of(game):
    """Return each line's nodes from the start: the main line, then the variations in the order of the text."""
    lines = []

    def follow(nodes):
        lines.append(line := [*nodes, *nodes[-1].mainline()])
        for ply in range(len(nodes), len(line)):
            for other in line[ply - 1].variations[1:]:
                follow([*line[:ply], other])

    follow([game])
    return lines


@pytest.fixture(scope="module")
def trees():
    rng = random.Random(2)
    return [random_tree(rng) for _ in range(40)]


@pytest.fixture(scope="module", params=["segments", "no index"])
def db(tmp_path_factory, request, trees):
    with built(tmp_path_factory.mktemp("trees"), [f"{game}\n\n" for game in trees], request.param) as db:
        yield db


@pytest.fixture(scope="module")
def flat(tmp_path_factory, trees):
    """Return a database with a game for each line, and for each of those its tree's id, its number and its nodes."""
    lines = [(game_id, *each) for game_id, game in enumerate(trees, 1) for each in enumerate(lines_of(game))]
    texts = [chess.Board().variation_san(node.move for node in nodes[1:]) + " *\n\n" for *_, nodes in lines]
    with built(tmp_path_factory.mktemp("lines"), texts, "default") as db:
        yield db, lines


def places(table):
    return [(row["game_id"], row["variation"], row["ply"], row["fen"]) for row in table.to_pylist()]


SEARCHES = [
    {"moves": "1. a3 a5"},
    {"pattern": "check"},
    {"pattern": "move:Rx"},
    {"pattern": "Rr:open", "for_": 4},
    {"pattern": ["move:x", "move:x"], "within": 1},
    {"material": "KQRRBBNNP*vKQR?BBN?P*"},
    {"moves": "1. a4", "pattern": "a:hanging"},
]


@pytest.mark.parametrize("search", SEARCHES, ids=str)
def test_a_game_comes_once_with_its_first_line_that_matches(db, flat, search):
    wanted = {}
    for row in flat[0].find(**search).to_pylist():
        game_id, variation, _ = flat[1][row["game_id"] - 1]
        wanted.setdefault(game_id, (game_id, variation, row["ply"], row["fen"]))
    wanted = list(wanted.values())
    assert any(variation for _, variation, *_ in wanted)
    assert places(db.find(variations=True, **search)) == wanted
    assert db.count(variations=True, **search) == len(wanted) > db.count(**search)
    assert places(db.find(variations=True, limit=4, **search)) == wanted[:4]
    assert places(db.find(variations=True, where="game_id % 3 > 0", **search)) == [x for x in wanted if x[0] % 3]


@pytest.mark.parametrize(("pattern", "is_move"), [("Rr:open", False), ("move:x", True)])
def test_every_gives_each_place_of_the_tree_once_and_export_marks_it(db, flat, trees, pattern, is_move):
    wanted = {}
    for row in flat[0].find(pattern=pattern, every=True).to_pylist():
        game_id, variation, nodes = flat[1][row["game_id"] - 1]
        wanted.setdefault(nodes[row["ply"] + is_move], (game_id, variation, row["ply"], row["fen"]))
    assert places(db.find(pattern=pattern, variations=True, every=True)) == list(wanted.values())
    db.export(text := io.BytesIO(), pattern=pattern, variations=True, every=True, mark=True)
    assert text.getvalue().count(b"{match}") == len(wanted)


def test_a_similar_position_may_be_in_a_variation(db, flat):
    game_id, variation, nodes = max(flat[1], key=lambda line: (line[1], len(line[2])))
    fen = nodes[-1].board().fen()
    assert places(db.find(fen, similar=True, variations=True, limit=1)) == [(game_id, variation, len(nodes) - 1, fen)]


@pytest.mark.parametrize("moves", ["", "a3", "a4 a5"])
def test_explore_counts_a_game_once_for_each_move_that_it_has(db, flat, moves):
    played = {(line[0], *map(str, (node.move for node in line[2][1 : len(moves.split()) + 2]))) for line in flat[1]}
    board = chess.Board()
    start = tuple(str(board.push_san(san)) for san in moves.split())
    wanted = Counter(each[-1] for each in played if each[1:-1] == start and len(each) == len(start) + 2)
    assert {row["uci"]: row["games"] for row in db.explore(moves=moves, variations=True).to_pylist()} == wanted != {}


def test_a_book_has_each_move_of_the_trees(db, trees, tmp_path):
    nodes = {node for game in trees for line in lines_of(game) for node in line[1:11]}
    wanted = {(chess.polyglot.zobrist_hash(node.parent.board()), node.move) for node in nodes}
    assert db.book(tmp_path / "book.bin", variations=True, plies=10) == len(wanted) > db.book(io.BytesIO(), plies=10)
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        assert {(entry.key, entry.move) for entry in book} == wanted


def test_a_variation_has_the_number_that_the_view_gives_it(imported):
    db = imported(REPERTOIRE)
    [row] = db.find(moves="1. e4 c5 2. Nf3 Nc6 3. Bb5", variations=True).to_pylist()
    query = "SELECT fen FROM variations WHERE game_id = 1 AND variation = ? AND ply = ?"
    assert rows(db, query, [row["variation"], row["ply"]]) == [(row["fen"],)]


def test_only_a_main_line_has_a_result(imported):
    moves = imported(REPERTOIRE).explore(moves="1. e4", variations=True).to_pylist()
    counts = [(row["san"], row["games"], row["white_wins"], row["black_wins"]) for row in moves]
    assert counts == [("c5", 2, 0, 0), ("e5", 1, 1, 0), ("e6", 1, 0, 0)]


def test_a_mark_stands_in_the_variation(imported):
    db = imported(REPERTOIRE)
    db.export(text := io.BytesIO(), moves="1. e4 c5 2. c3", variations=True, mark=True)
    assert b"( 2. c3 {match} 2... d5 )" in b" ".join(text.getvalue().split())
    db.export(text := io.BytesIO(), pattern="move:e6", variations=True, mark=True)
    assert b"( {match} 1... e6 2. d4 )" in b" ".join(text.getvalue().split())
