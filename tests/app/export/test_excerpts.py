"""Exporting a part of each game, or leaving some of its notes out, gives what python-chess makes of the whole."""

import io
import random

import chess
import chess.pgn
import pytest
from helpers.builds import built
from helpers.trees import random_tree

import pgnlake

MATCH = '[Variant "Bughouse"]\n\n1A. e4 1B. d4 1a. d5 {a} 2A. exd5 1b. P@e4 {b} *\n\n'


def annotated_tree(rng):
    game = random_tree(rng)
    waiting = [*game.variations]
    while waiting:
        node = waiting.pop()
        waiting += node.variations
        node.comments = [f"c{rng.randrange(999)}"] * (rng.random() < 0.3)
        node.nags = {rng.randint(1, 6)} if rng.random() < 0.2 else set()
    return game


@pytest.fixture(scope="module")
def trees():
    rng = random.Random(4)
    return [annotated_tree(rng) for _ in range(60)]


@pytest.fixture(scope="module")
def db(tmp_path_factory, trees):
    with built(tmp_path_factory.mktemp("excerpts"), [f"{game}\n\n" for game in trees], "segments") as db:
        yield db


def text_of(db, **options):
    db.export(text := io.BytesIO(), **options)
    return text.getvalue().decode()


def exported(db, **options):
    file = io.StringIO(text_of(db, **options))
    games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return games


def shape(children, plies=999, *, no_comments=False, no_variations=False, no_nags=False):
    options = {"no_comments": no_comments, "no_variations": no_variations, "no_nags": no_nags}
    return [
        (node.move, no_comments or node.comments, no_nags or node.nags, shape(node.variations, plies - 1, **options))
        for node in children[: 0 if plies == 0 else 1 if no_variations else None]
    ]


@pytest.mark.parametrize("plies", [None, 0, 1, 7, 500])
@pytest.mark.parametrize("names", [[], ["no_comments"], ["no_variations"], ["no_nags", "no_comments", "no_variations"]])
def test_games_are_cut_and_stripped(db, trees, plies, names):
    options = dict.fromkeys(names, True)
    wanted = [shape(game.variations, 999 if plies is None else plies, **options) for game in trees]
    assert [shape(game.variations, **options) for game in exported(db, plies=plies, **options)] == wanted
    text = text_of(db, plies=plies, **options)
    assert not any(
        sign in text
        for name, sign in {"comments": "{", "variations": "(", "nags": "$"}.items()
        if f"no_{name}" in names
    )


@pytest.mark.parametrize("plies", [None, 0, 3])
def test_from_match_starts_a_game_at_each_match(db, trees, plies):
    search = {"pattern": "Rr:open", "every": True}
    rows = db.find(**search).to_pylist()
    starts = [[trees[row["game_id"] - 1], *trees[row["game_id"] - 1].mainline()][row["ply"]] for row in rows]
    games = exported(db, from_match=True, plies=plies, **search)
    assert [game.board().fen() for game in games] == [row["fen"] for row in rows] != []
    assert [shape(game.variations) for game in games] == [
        shape(x.variations, 999 if plies is None else plies) for x in starts
    ]
    assert len(exported(db, from_match=True, limit=5, **search)) == 5


def test_from_match_keeps_the_order(db):
    search = {"pattern": "move:x", "every": True, "variations": True, "order_by": "ply DESC"}
    fens = db.find(**search)["fen"].to_pylist()
    games = exported(db, from_match=True, **search)
    assert [game.board().fen() for game in games] == fens
    assert all(game.board().is_capture(game.next().move) for game in games)


def test_a_variation_that_matches_becomes_a_game_with_no_result(imported):
    db = imported(
        '[Result "1-0"]\n[PlyCount "3"]\n\n1. e4 e5 (1... c5 {a} 2. Nf3 {b} (2. c3) 2... d6) (1... e6) 2. Nf3 1-0'
    )
    [game] = exported(db, moves="1. e4 c5", variations=True, from_match=True)
    assert str(game).endswith("\n\n2. Nf3 { b } ( 2. c3 ) 2... d6 *")
    assert (game.headers["Result"], game.headers["SetUp"], game.headers.get("PlyCount")) == ("*", "1", None)
    assert [game.headers.get("PlyCount") for plies in (2, 3) for game in exported(db, plies=plies)] == [None, "3"]


@pytest.mark.parametrize(
    "tags",
    [
        '[Variant "Crazyhouse"]',
        '[Variant "Three-check"]',
        '[Variant "Chess960"]\n[FEN "rkrbbnnq/pppppppp/8/8/8/8/PPPPPPPP/RKRBBNNQ w KQkq - 0 1"]',
    ],
)
def test_an_excerpt_of_a_variant_is_imported_as_the_same_positions(imported, tags):
    db = imported(f"{tags}\n\n1. e4 d5 2. exd5 c6 3. dxc6 e6 4. cxb7 *")
    variant = db.sql("SELECT variant FROM games")[0][0].as_py()
    again = imported(text_of(db, pattern="P:c6", variant=variant, from_match=True))
    assert again.sql("SELECT fen FROM positions ORDER BY ply") == db.sql(
        "SELECT fen FROM positions WHERE ply > 4 ORDER BY ply"
    )


def test_clocks_are_comments_and_stay_with_their_moves(imported):
    db = imported("1. e4 {[%clk 0:01:00]} e5 {[%clk 0:00:59]} 2. Nf3 {[%clk 0:00:58]} *")
    assert text_of(db, no_comments=True).endswith("\n\n1. e4 e5 2. Nf3 *\n\n")
    assert text_of(db, moves="1. e4", from_match=True, plies=1).endswith("\n\n1... e5 {[%clk 0:00:59]} *\n\n")


def test_a_game_that_starts_at_its_match_is_marked_there(imported):
    assert text_of(imported("1. e4 e5 *"), moves="e4", from_match=True, mark=True).endswith("\n{match} 1... e5 *\n\n")


def test_the_unread_text_of_a_bad_game_stays_unless_the_cut_comes_first(imported):
    db = imported("1. e4 {a} e5 2. Ke3 Nc6 *")
    assert "Ke3" in text_of(db, no_comments=True)
    assert text_of(db, no_comments=True, plies=1).endswith("\n\n1. e4 *\n\n")


def test_a_match_ends_before_either_board_passes_the_ply(imported):
    db = imported(MATCH * 2)
    assert text_of(db, plies=2).count("\n\n1A. e4 1B. d4 1a. d5 {a} *\n\n") == 2
    with pytest.raises(pgnlake.UsageError, match="bughouse"):
        text_of(db, variant="bughouse", moves="1. e4", from_match=True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"from_match": True}, "give one"),
        ({"unique": True}, "see duplicates"),
        ({"plies": -1}, "0 or more"),
        ({"format": "csv"}, "no format"),
        ({"format": "epd", "mark": True, "moves": ""}, "only PGN"),
        ({"format": "epd", "from_match": True, "plies": 2, "moves": ""}, "not both"),
        ({"split_every": 2}, "folder"),
        ({"format": "fen", "plies": 2, "pattern": "check", "every": True}, "does not go with every"),
        ({"format": "epd", "plies": 3, "motif": "fork"}, "not the one that matches"),
        ({"format": "fen", "before": 2}, "before needs"),
        ({"before": 2, "motif": "fork"}, "give from-match too"),
        ({"before": 2, "motif": "fork", "from_match": True, "variations": True}, "does not go with variations"),
        ({"title": "Forks"}, "format html"),
        ({"split_every": 2, "split_by": "eco"}, "not both"),
        ({"pattern": "check", "variations": True, "no_variations": True, "from_match": True}, "no-variations"),
    ],
)
def test_options_that_do_not_go_together_are_refused(db, options, words):
    with pytest.raises(pgnlake.UsageError, match=words):
        text_of(db, **options)
