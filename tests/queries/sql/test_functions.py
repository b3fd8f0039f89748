"""The SQL functions."""

import random
import re

import chess
import pyarrow as pa
import pytest
from helpers.reference import game_text, position_key, random_position
from helpers.support import rows, write_pgn

import pgnlake
from pgnlake.queries import kernels

START = chess.STARTING_FEN
AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
SICILIAN = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
KINGS = "4k3/8/8/8/8/8/8/4K3"


@pytest.fixture(scope="module")
def boards():
    rng = random.Random(8)
    return [random_position(rng, chess960=n % 3 == 0) for n in range(90)]


def movetext(board):
    return re.sub(r"\.\.\. ?", "... ", board.root().variation_san(board.move_stack))


@pytest.fixture(scope="module")
def db(tmp_path_factory, boards):
    """A game that leads to each board."""
    folder = tmp_path_factory.mktemp("functions")
    pgn = "".join(game_text(board.root(), f"{movetext(board)} *") for board in boards)
    pgnlake.import_pgn(folder / "db", write_pgn(folder / "games.pgn", pgn))
    with pgnlake.open(folder / "db") as db:
        yield db


def call(db, function, *arguments):
    [(value,)] = rows(db, f"SELECT {function}({', '.join('?' * len(arguments))})", arguments)
    return value


def over(db, function, texts):
    query = f"SELECT {function}(text) FROM unnest(?) WITH ORDINALITY AS texts(text, n) ORDER BY n"
    return [value for (value,) in rows(db, query, [texts])]


@pytest.mark.parametrize(
    ("moves", "key"),
    [
        ("", 0x463B96181691FC9C),
        ("e4", 0x823C9B50FD114196),
        ("e4 d5", 0x0756B94461C50FB0),
        ("e4 d5 e5 f5", 0x22A48B5A8E47FF78),
        ("e4 d5 e5 f5 Ke2 Kf7", 0x00FDD303C946BDD9),
        ("a4 b5 h4 b4 c4", 0x3C8123EA7B067637),
        ("a4 b5 h4 b4 c4 bxc3 Ra3", 0x5C3F9B829B279560),
    ],
)
def test_position_key_is_the_polyglot_key_as_a_signed_number(db, moves, key):
    assert call(db, "position_key", call(db, "fen_after", moves)) == key - (key >> 63 << 64)


@pytest.mark.parametrize("style", [{}, {"en_passant": "fen"}, {"shredder": True}])
def test_position_key_and_epd_do_not_depend_on_how_a_fen_is_written(db, boards, style):
    fens = [board.fen(**style) for board in boards]
    assert over(db, "position_key", fens) == [position_key(board) for board in boards]
    assert over(db, "epd", fens) == [board.epd() for board in boards]


@pytest.mark.parametrize(
    ("fen", "epd"),
    [
        (f"{KINGS} b - - 12 40", f"{KINGS} b - -"),
        (f"  {KINGS}  w ", f"{KINGS} w - -"),
        (f"{KINGS} w KQkq e6", f"{KINGS} w - -"),
        ("7k/8/8/K1pP4/8/8/8/8 w - c6 0 2", "7k/8/8/K1pP4/8/8/8/8 w - c6"),
        ("7k/8/8/K1pP3r/8/8/8/8 w - c6 0 2", "7k/8/8/K1pP3r/8/8/8/8 w - -"),
        ("4k3/8/8/8/8/8/8/RK3R1R w FA - 0 1", "4k3/8/8/8/8/8/8/RK3R1R w FQ -"),
    ],
)
def test_epd_keeps_only_rights_that_can_be_used(db, fen, epd):
    assert call(db, "epd", fen) == epd
    assert call(db, "position_key", fen) == call(db, "position_key", epd)


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("", "not 8 ranks of 8 squares"),
        ("4k3/8/8/8/8/8/4K3 w - - 0 1", "not 8 ranks of 8 squares"),
        ("4k3/8/8/8/8/8/8/8/4K3 w - - 0 1", "not 8 ranks of 8 squares"),
        ("4k4/7/8/8/8/8/8/4K3 w - - 0 1", "not 8 ranks of 8 squares"),
        ("4k3/8/8/8/3X4/8/8/4K3 w - - 0 1", "neither a piece nor a count"),
        ("4k3/8/8/8/3♔4/8/8/4K3 w - - 0 1", "neither a piece nor a count"),
        (KINGS, "side to move"),
        (f"{KINGS} x - - 0 1", "side to move"),
        ("8/8/8/8/8/8/8/4K3 w - - 0 1", "exactly one king"),
        ("4k3/8/8/8/8/8/8/K3K3 w - - 0 1", "exactly one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "pawn stands on the first or last rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "just moved is in check"),
        (f"{KINGS} w XY - 0 1", "castling field"),
        (f"{KINGS} w - e9 0 1", "en passant field"),
        (f"{KINGS} w - - x 1", "move counter"),
        (f"{KINGS} w - - 0 -1", "move counter"),
        (f"{KINGS} w - - 0 99999999999", "move counter"),
        (f"{KINGS} w - - 0 1 more", "more than six fields"),
    ],
)
@pytest.mark.parametrize("function", ["epd", "position_key"])
def test_a_bad_fen_is_quoted_with_its_fault(db, function, fen, reason):
    with pytest.raises(pgnlake.QueryError, match=f"^bad FEN '{re.escape(fen)}': .*{reason}"):
        db.sql(f"SELECT {function}(?, 'standard')", [fen])


@pytest.mark.parametrize(
    ("moves", "fen"),
    [
        ("", START),
        ("1. e4", AFTER_E4),
        ("1. e4 c5", SICILIAN),
        ("e4 c5", SICILIAN),
        ("1.e4! {best by test} (1.d4 d5) 1...c5 $1 *", SICILIAN),
    ],
)
def test_fen_after_plays_the_main_line(db, moves, fen):
    assert call(db, "fen_after", moves) == fen


def test_fen_after_starts_afresh_on_each_row(db):
    assert over(db, "fen_after", ["e4 c5", "", "e4"]) == [SICILIAN, START, AFTER_E4]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("1. e4 e4", "e4 is illegal"),
        ("1. Nf3 a6 2. d3 a5 3. Nd2", "Nd2 is ambiguous"),
        ("1. e4 xyzzy e5", "'xyzzy' is not a move"),
        ("1. e4 * 1. d4", "more text follows"),
    ],
)
def test_fen_after_refuses_bad_moves(db, moves, reason):
    with pytest.raises(pgnlake.QueryError, match=reason):
        call(db, "fen_after", moves)


def test_fen_at_gives_each_position_of_a_game(db):
    query = "SELECT fen_at(packed_moves, ply), fen FROM games JOIN positions USING (game_id)"
    computed, stored = zip(*rows(db, query), strict=True)
    assert computed == stored


@pytest.mark.parametrize("ply", ["-1", "ply_count + 1", str(2**32), str(2**63 - 1)])
def test_fen_at_is_null_outside_the_game(db, ply):
    assert rows(db, f"SELECT DISTINCT fen_at(packed_moves, {ply}) FROM games") == [(None,)]


def test_movetext_is_numbered_canonical_san(db, boards):
    query = "SELECT movetext(packed_moves), fen_at(packed_moves, ply_count) FROM games ORDER BY game_id"
    assert rows(db, query) == [(movetext(board), board.fen()) for board in boards]


@pytest.mark.parametrize(
    "expression",
    [
        "position_key(NULL)",
        "epd(NULL)",
        "fen_after(NULL)",
        "movetext(NULL)",
        "fen_at(NULL, 0)",
        "fen_at(packed_moves, NULL)",
    ],
)
def test_null_in_gives_null_out(db, expression):
    assert rows(db, f"SELECT DISTINCT {expression} FROM games") == [(None,)]


def test_nulls_leave_the_other_rows_in_their_places(db):
    texts = [None, "e4", None, None, "e4 c5", None] * 1000
    assert over(db, "fen_after", texts) == [None, AFTER_E4, None, None, SICILIAN, None] * 1000


@pytest.mark.parametrize("expression", ["movetext(?)", "fen_at(?, 1)"])
@pytest.mark.parametrize("blob", [b"", b"\x01", b"\xff\x00\x00", b"\x01\x00\x09abc", b"\x01\x00\x00\xff\xff"])
def test_a_blob_that_is_not_packed_moves_is_refused(db, expression, blob):
    with pytest.raises(pgnlake.QueryError, match="packed"):
        db.sql(f"SELECT {expression}", [blob])


def mutated(rng, data, alphabet=range(256)):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 1, 1, 2, 500])] = rng.choices(alphabet, k=rng.choice([0, 1, 1, 1, 2]))
    return bytes(data)


def test_a_random_or_mutated_blob_is_refused_or_holds_a_legal_game(db):
    rng = random.Random(9)
    valid = [blob for (blob,) in rows(db, "SELECT packed_moves FROM games ORDER BY game_id")]
    blobs = [mutated(rng, rng.choice(valid)) for _ in range(4000)]
    blobs += [rng.choice(valid) + rng.randbytes(2) for _ in range(4000)]
    blobs += [rng.randbytes(rng.randrange(40)) for _ in range(500)]
    accepted = 0
    for blob in blobs:
        array = pa.array([blob], pa.large_binary())
        try:
            [text] = kernels.call("movetext", array).to_pylist()
        except pgnlake.QueryError:
            with pytest.raises(pgnlake.QueryError):
                kernels.replay("fen", array)
            continue
        accepted += 1
        fens = [kernels.start_fen(array), *kernels.replay("fen", array)[0].as_py()]
        board = chess.Board(fens[0], chess960=True)
        for san in re.sub(r"\d+\.+", "", text).split():
            board.push_san(san)
        assert board.fen() == fens[-1], blob
    assert 50 < accepted < len(blobs) / 2


def test_a_mutated_fen_is_refused_or_read_as_a_valid_position(boards):
    rng = random.Random(10)
    accepted = 0
    for _ in range(5000):
        fen = mutated(rng, rng.choice(boards).fen().encode(), b"KQRBNPkqrbnpaceh0123689/ -w\0").decode()
        try:
            epd = kernels.call("epd", pa.array([fen]), pa.array(["standard"]))[0].as_py()
        except pgnlake.QueryError:
            continue
        accepted += 1
        assert chess.Board(f"{epd} 0 1", chess960=True).epd() == epd, fen
    assert 100 < accepted < 2500
