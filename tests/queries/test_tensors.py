"""Tensors, against python-chess and the views; and their shards, orders and lifetime."""

import hashlib
import io
import multiprocessing
import os
import random
import re
import subprocess
import sys
from collections import Counter

import chess
import numpy as np
import pytest
from helpers.command_line import CLASSICS
from helpers.reference import game_text, random_game
from helpers.support import ROOT, import_with, numbered_games, rows, write_pgn

import pgnlake
from benchmarks.children import python_chess_loader
from pgnlake.queries import spill
from pgnlake.queries.tensors import pools
from pgnlake.store.commit.read_lock import is_being_read

GAMES = 180
POSITION = ("bitboards", "color", "castling_rooks", "en_passant")
RARE_POSITIONS = [
    chess.Board("4k3/8/8/8/8/8/8/RR2K1R1 w BG - 0 1", chess960=True),  # an inner rook; the king lands on the other
    chess.Board("4k3/8/8/8/8/8/8/R5KR w HA - 0 1", chess960=True),  # the king stays where it is
    chess.Board("4k3/8/8/8/8/8/8/qRK5 w B - 0 1", chess960=True),  # the rook shields the king
    chess.Board("4k3/8/8/2pP4/1K6/8/8/8 w - c6 0 2"),  # en passant takes the checker
    chess.Board("1r2k3/P7/8/8/8/8/8/1K6 w - - 0 1"),  # so does a promotion
    chess.Board("1b2k3/2P5/3K4/8/8/8/8/8 w - - 0 1"),  # a pinned pawn promotes
    chess.Board("4r1k1/8/8/8/8/5n2/3Q4/R3K2R w KQ - 0 1"),  # double check
]


def joined(batches):
    batches = list(batches)
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def places(batches):
    return [pair for batch in batches for pair in zip(batch["game_id"].tolist(), batch["ply"].tolist(), strict=True)]


def by_place(arrays):
    order = np.lexsort([arrays["ply"], arrays["game_id"]])
    return {name: array[order] for name, array in arrays.items()}


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for name in expected:
        np.testing.assert_array_equal(found[name], expected[name], name, strict=True)


def by_python_chess(pgn):
    return by_place(joined(python_chess_loader.batches(io.StringIO(pgn), 10**6, legal=True)))


@pytest.fixture(scope="module")
def pgn():
    rng = random.Random(19)
    games = [random_game(rng, chess960=number % 3 == 0, plies=70, clocks=number % 2 == 0) for number in range(GAMES)]
    # Scores that changed sign at random could be taken for the mover's, and not White's.
    games = [re.sub(r"(%eval #?)-?", rng.choice([r"\1", r"\1-"]), game) for game in games]
    return "".join(game.replace("*", rng.choice(["1-0", "0-1", "1/2-1/2", "*"])) for game in games)


@pytest.fixture(scope="module")
def expected(pgn):
    return by_python_chess(pgn)


@pytest.fixture(scope="module")
def layouts(pgn, tmp_path_factory):
    """The same games in one segment of the default layout, and in several compact ones."""
    folder = tmp_path_factory.mktemp("tensors")
    source = write_pgn(folder / "games.pgn", pgn)
    pgnlake.import_pgn(folder / "default", source)
    import_with(folder / "compact", [source], compact=True, segment_plies=1500, chunk_bytes=8192, merges=False)
    with pgnlake.open(folder / "default") as default, pgnlake.open(folder / "compact") as compact:
        assert (default.info().segments, default.info().errors) == (1, 0)
        assert compact.info().segments > 3
        yield default, compact


@pytest.fixture
def db(layouts):
    return layouts[1]


@pytest.fixture(params=["in memory", "through a file"])
def any_size(request, monkeypatch):
    """Make a small database go the way of a huge one too."""
    if request.param == "through a file":
        monkeypatch.setattr(pools, "POOL_SAMPLES", 600)
        monkeypatch.setattr(pools, "_SLICE_SAMPLES", 500)
        monkeypatch.setattr(spill, "_BUFFER_BYTES", 10_000)
        monkeypatch.setattr(spill, "_MAX_GROUPS", 4)


def test_the_list_of_moves_is_every_move_of_chess_and_never_changes():
    moves = []
    for origin in chess.SQUARES:
        for letter in "QNPp":
            board = chess.Board(None)
            board.turn = letter != "p"
            for target in chess.SquareSet(chess.BB_PAWN_ATTACKS[board.turn][origin] * (letter in "Pp")):
                board.set_piece_at(target, chess.Piece(chess.ROOK, not board.turn))
            board.set_piece_at(origin, chess.Piece.from_symbol(letter))
            moves += map(str, board.pseudo_legal_moves)
    assert sorted(set(moves)) == pgnlake.MOVES
    assert len(pgnlake.MOVES) == 1968
    assert hashlib.sha256(" ".join(pgnlake.MOVES).encode()).hexdigest()[:16] == "41536cd09f4af130"


def test_the_list_of_moves_is_made_when_it_is_asked_for():
    code = """if True:
        import sys, pgnlake
        assert "MOVES" not in vars(pgnlake) and not hasattr(pgnlake, "MOVE")
        from pgnlake import MOVES
        assert MOVES is pgnlake.MOVES and not {"numpy", "pyarrow"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_array_agrees_with_python_chess(layouts, expected, any_size):
    played = Counter(pgnlake.MOVES[index][4:] for index in expected["move"])
    assert min(played[letter] for letter in "nbrq") > 0
    assert (expected["en_passant"] >= 0).sum() > 20
    for db in layouts:
        assert_same(joined(db.tensors()), expected)
        assert_same(by_place(joined(db.tensors(shuffle=0, batch_size=333))), expected)
    assert_same(joined(db.tensors(legal=False)), {name: expected[name] for name in expected.keys() - {"legal"}})


def test_each_move_of_rare_positions_agrees_with_python_chess(imported):
    pgn = "".join(game_text(board, f"{board.san(move)} *") for board in RARE_POSITIONS for move in board.legal_moves)
    assert_same(joined(imported(pgn).tensors()), by_python_chess(pgn))


def test_the_rows_are_those_of_the_views(layouts):
    names = ["game_id", "ply", "move_number", "white_score", "white_elo", "black_elo", "clock_before", "clock"]
    names += ["eval_cp_before", "eval_cp", "eval_mate_before", "eval_mate"]
    for db in layouts:
        found = joined(db.tensors())
        table = db.sql(f"SELECT uci, {', '.join(names)} FROM moves JOIN games USING (game_id) ORDER BY game_id, ply")
        assert [pgnlake.MOVES[index] for index in found["move"]] == table["uci"].to_pylist()
        for name in names:
            np.testing.assert_array_equal(found[name], np.array(table[name].to_pylist(), np.float32), name)


@pytest.mark.parametrize("options", [{}, {"shuffle": 1}, {"unique": True}])
def test_batches_are_full_and_own_their_memory(db, options, any_size):
    batches = list(db.tensors(batch_size=700, **options))
    assert {len(array) for batch in batches[:-1] for array in batch.values()} == {700}
    for array in (array for batch in batches for array in batch.values()):
        assert (array.flags.owndata, array.flags.writeable, array.flags.c_contiguous) == (True, True, True)
    [whole] = db.tensors(batch_size=2**62, **options)
    assert_same(joined(batches), whole)


@pytest.mark.parametrize("shards", [2, 3, 16])
def test_shards_are_disjoint_whole_and_equal_whatever_their_seeds(layouts, expected, shards, any_size):
    default, compact = layouts
    parts = [places(compact.tensors(shard=(number, shards), shuffle=number, legal=False)) for number in range(shards)]
    assert sorted(place for part in parts for place in part) == places([expected])
    assert max(map(len, parts)) - min(map(len, parts)) <= 1
    assert places(default.tensors(shard=(1, shards))) == sorted(parts[1])


@pytest.mark.parametrize("shards", [1, 2, 7])
@pytest.mark.parametrize("selection", [{}, {"limit": 3}, {"limit": 0}, {"pattern": "check", "every": True}], ids=str)
def test_len_is_the_number_of_batches(db, shards, selection):
    for number in range(shards):
        options = {"shard": (number, shards), "legal": False, **selection}
        assert len(db.tensors(batch_size=1, **options)) == len(places(db.tensors(**options)))
        tensors = db.tensors(batch_size=50, shuffle=number, **options)
        assert len(tensors) == sum(1 for _ in tensors) == len(tensors)


def test_unique_tensors_have_no_len(db):
    tensors = db.tensors(unique=True)
    with pytest.raises(TypeError, match="no len"):
        len(tensors)
    assert tensors
    assert list(tensors)


@pytest.mark.parametrize("options", [{}, {"shuffle": 1}, {"unique": True}, {"shard": (1, 3)}], ids=str)
def test_drop_last_leaves_out_only_the_short_batch(db, options, any_size):
    *full, short = db.tensors(batch_size=700, **options)
    assert len(short["ply"]) < 700
    assert_same(joined(db.tensors(batch_size=700, drop_last=True, **options)), joined(full))
    assert list(db.tensors(batch_size=2**62, drop_last=True, **options)) == []
    assert not is_being_read(db._reader.folder)


@pytest.mark.parametrize(("batch_size", "batches"), [(1, 3), (2, 1), (3, 1), (4, 0)])
def test_drop_last_gives_each_shard_as_many_batches(imported, batch_size, batches):
    db = imported("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 *")  # shards of four rows and three
    for number in range(2):
        tensors = db.tensors(batch_size=batch_size, shard=(number, 2), drop_last=True)
        assert len(tensors) == batches
        assert [len(batch["ply"]) for batch in tensors] == [batch_size] * batches


def test_a_shard_or_a_selection_may_be_empty(imported):
    db = imported('1. e4 e5 *\n\n[Event "No moves"] *')
    assert sorted(len(places(db.tensors(shard=(number, 3), shuffle=1))) for number in range(3)) == [0, 1, 1]
    for options in ({"limit": 0}, {"where": "ply_count = 0"}, {"moves": "1. d4", "every": True}):
        assert [*db.tensors(**options), *db.tensors(shuffle=1, **options), *db.tensors(unique=True, **options)] == []


@pytest.mark.parametrize("options", [{}, {"unique": True}, {"shard": (1, 2)}])
def test_a_seed_gives_one_order(layouts, options, any_size):
    default, compact = layouts
    order = places(default.tensors(shuffle=0, **options))
    assert places(compact.tensors(shuffle=np.int64(0), batch_size=99, legal=False, threads=1, **options)) == order
    others = [places(default.tensors(shuffle=seed, **options)) for seed in (1, 2**64 - 1, None)]
    assert len({tuple(each) for each in (order, *others)}) == 4
    assert places(default.tensors(shuffle=False, **options)) == others[-1]


def test_each_batch_draws_on_many_games_from_the_whole_database(imported, monkeypatch):
    db = imported(numbered_games(0, 20_000), compact=True)  # five row groups
    monkeypatch.setattr(pools, "POOL_SAMPLES", 10_000)
    for batch in list(db.tensors(batch_size=256, shuffle=5, shard=(0, 2), legal=False))[:-1]:
        assert len(set(batch["game_id"].tolist())) > 225
        assert np.bincount((batch["game_id"] - 1) // 4000, minlength=5).min() > 20


@pytest.mark.parametrize("shuffle", [None, 3])
def test_unique_gives_the_first_row_of_each_position(db, expected, shuffle, any_size):
    positions = np.column_stack([expected[name].astype(np.uint64) for name in POSITION])
    firsts = np.sort(np.unique(positions, axis=0, return_index=True)[1])
    assert len(firsts) < len(positions) - 100
    wanted = {name: array[firsts] for name, array in expected.items()}
    assert_same(by_place(joined(db.tensors(unique=True, shuffle=shuffle))), wanted)
    parts = [places(db.tensors(unique=True, shuffle=shuffle and number, shard=(number, 3))) for number in range(3)]
    assert sorted(place for part in parts for place in part) == places([wanted])
    assert min(map(len, parts)) > 0.9 * len(firsts) / 3


@pytest.mark.parametrize(
    "selection",
    [
        {"limit": 7},
        {"where": "white_elo > 2000", "limit": 30},
        {"player": "=W3"},
        {"variant": "chess960"},
        {"moves": ""},
        {"pattern": "move:O-O", "limit": 9},
        {"order_by": "white_elo DESC", "limit": 5},
        {"moves": "1. e4", "similar": True, "limit": 4},
    ],
    ids=str,
)
def test_the_games_are_those_that_find_gives(db, expected, selection):
    game_ids = db.find(**selection)["game_id"].to_pylist()
    assert 0 < len(game_ids) < GAMES
    assert places(db.tensors(**selection)) == [place for place in places([expected]) if place[0] in game_ids]


@pytest.mark.parametrize(
    "selection",
    [
        {"pattern": "check"},
        {"pattern": "check", "limit": 25},
        {"pattern": "move:x", "order_by": "white_elo DESC, ply DESC", "limit": 40},
        {"motif": "fork"},
        {"moves": ""},
    ],
    ids=str,
)
def test_every_gives_the_moves_from_the_positions_that_match(db, expected, selection):
    hits = db.find(every=True, **selection)
    wanted = {(hit["game_id"], hit["ply"] + 1) for hit in hits.to_pylist()}
    is_wanted = np.array([place in wanted for place in places([expected])])
    notes = []
    shards = [db.tensors(every=True, shard=(number, 2), on_note=notes.append, **selection) for number in range(2)]
    assert_same(by_place(joined([*shards[0], *shards[1]])), {name: each[is_wanted] for name, each in expected.items()})
    assert {int(note.split()[2]) for note in notes} == {len(wanted) - is_wanted.sum()} - {0}


def test_a_pattern_of_a_move_gives_that_move(db):
    found = joined(db.tensors(pattern="move:O-O", every=True))
    assert places([found]) == rows(db, "SELECT game_id, ply FROM moves WHERE rtrim(san, '+#') = 'O-O' ORDER BY ALL")


def test_what_is_left_out_is_noted(imported):
    db = imported("""
        [Event "Null"] 1. e4 -- 2. d4 e5 *
        [Event "Error"] 1. e4 (1. d4) e5 2. Ke3 Ke7 *
        [Variant "Atomic"] 1. e4 *
        [Variant "Sittuyin"] 1. e4 *
        [FEN "8/8/8/8/8/8/8/8 w - - 0 1"] 1. e4 *
    """)
    notes = []
    tensors = db.tensors(on_note=notes.append)
    assert [note.split()[:4] for note in notes] == [
        ["Left", "out", "3", "games"],
        ["Left", "out", "1", "null"],
        ["Took", "1", "game", "only"],
    ]
    found = joined(tensors)
    assert places([found]) == [(1, 1), (1, 3), (1, 4), (2, 1), (2, 2)]
    assert found["color"].tolist() == [0, 0, 1, 0, 1]
    assert places(db.tensors(moves="1. d4", variations=True, on_note=notes.append)) == [(2, 1), (2, 2)]
    assert "main lines" in notes[-1]


@pytest.mark.parametrize(
    "options",
    [
        *({"batch_size": size} for size in (0, 1.5, None, "8")),
        *({"shuffle": seed} for seed in (True, -1, 2**64, 0.5, "1")),
        *({"shard": shard} for shard in (2, (2, 2), (-1, 2), (0, 0), (0, 1, 2), (0.0, 2), "01", (0, 2**40))),
        *({"unique": "no"}, {"legal": None}, {"drop_last": "no"}),
        *({"limit": -1}, {"threads": 0}, {"every": True}, {"order_by": "year"}),
        *({"variant": "atomic"}, {"variant": "sittuyin"}, {"fen": "4k3/8/8/8/8/8/8/4K3[Q] w - - 0 1"}),
        *({"pattern": "check", "every": True, "variations": True}, {"pattern": "nonsense"}, {"where": "nonsense"}),
    ],
    ids=str,
)
def test_bad_arguments_are_refused_at_the_call(db, options):
    with pytest.raises((pgnlake.UsageError, pgnlake.QueryError)):
        db.tensors(**options)
    assert not is_being_read(db._reader.folder)


@pytest.mark.parametrize(
    ("options", "error", "hint"),
    [
        ({"seed": 1}, TypeError, "'seed'.* shuffle=7"),
        ({"num_workers": 2}, TypeError, "shard="),
        ({"min_ply": 10}, TypeError, "mask each batch"),
        ({"batchsize": 2}, TypeError, "did you mean batch_size"),
        ({"minelo": 2}, TypeError, "did you mean min_elo"),
        ({"device": "cpu"}, TypeError, "it takes batch_size, shuffle"),
        ({"shuffle": True}, pgnlake.UsageError, "takes a seed"),
        ({"where": "ply > 10"}, pgnlake.QueryError, "ply belongs to a move.* mask each batch"),
        ({"where": ["complete", "CP_LOSS < 50"], "pattern": "check"}, pgnlake.QueryError, "CP_LOSS belongs to a move"),
        ({"where": "elo > 10"}, pgnlake.QueryError, '"elo" not found'),
        ({"order_by": "clock", "limit": 1}, pgnlake.QueryError, '"clock" not found'),
    ],
    ids=str,
)
def test_a_likely_mistake_gets_a_hint(db, options, error, hint):
    with pytest.raises(error, match=hint):
        db.tensors(**options)
    assert not is_being_read(db._reader.folder)


def test_a_damaged_game_is_blamed_on_the_database(tmp_path):
    pgnlake.import_pgn(tmp_path, ROOT / "examples/classics.pgn", compact=True)
    with pgnlake.open(tmp_path) as db:
        [(blob,)] = rows(db, "SELECT packed_moves FROM games WHERE game_id = 2")
    [path] = tmp_path.glob("games/*.parquet")
    path.write_bytes(path.read_bytes().replace(blob, blob[:-6] + bytes(6)))
    with pgnlake.open(tmp_path) as db, pytest.raises(pgnlake.DatabaseError, match="damaged"):
        list(db.tensors())
    assert not is_being_read(tmp_path)


def test_the_iterator_keeps_its_commit_after_a_change_and_the_closing_of_the_database(tmp_path):
    pgnlake.import_pgn(tmp_path, ROOT / "examples/classics.pgn")
    with pgnlake.open(tmp_path) as db:
        before, tensors = places(db.tensors()), db.tensors(batch_size=100)
    pgnlake.remove(tmp_path, where="game_id > 1")
    assert places(tensors) == before


def test_the_iterator_keeps_the_temporary_database_of_a_pgn_file():
    tensors = pgnlake.open(ROOT / "examples/classics.pgn").tensors()
    assert len(places(tensors)) == 717


@pytest.mark.skipif(os.name != "posix", reason="needs file locks")
@pytest.mark.parametrize("taken", [0, 1])
@pytest.mark.parametrize("end", [list, pgnlake.Tensors.close, pgnlake.Tensors.__exit__, None])
def test_the_commit_is_released_when_the_iterator_ends_is_closed_or_is_dropped(db, taken, end):
    tensors = db.tensors(shuffle=1)
    for _ in range(taken):
        next(tensors)
    assert is_being_read(db._reader.folder)
    if end:
        end(tensors)
        assert list(tensors) == []
    else:
        del tensors
    assert not is_being_read(db._reader.folder)


def places_of_shard(db, number):
    return places(db.tensors(shuffle=4, shard=(number, 2), where="white_elo > 1500"))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()}))
def test_workers_give_the_same_shards(db, method):
    own = [places_of_shard(db, number) for number in range(2)]
    with multiprocessing.get_context(method).Pool(1) as workers:
        assert workers.starmap_async(places_of_shard, [(db, 0), (db, 1)]).get(60) == own


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_cannot_read_its_parents_iterator_and_does_it_no_harm(db, any_size):
    def in_child():
        with pytest.raises(pgnlake.UsageError, match="each worker"), tensors:
            next(tensors)

    tensors = db.tensors(shuffle=2, batch_size=100)
    first = next(tensors)
    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert places([first, *tensors]) == places(db.tensors(shuffle=2))


def test_tensors_of_a_closed_pgn_file_say_so():
    with pgnlake.open(CLASSICS) as db:
        batches = db.tensors()
    with pytest.raises(pgnlake.DatabaseError, match=r"classics\.pgn.* was closed"):
        next(batches)
