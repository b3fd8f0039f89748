"""A FEN that stops early finds what python-chess finds by comparing only the fields that it has."""

import io
import random
from collections import Counter, defaultdict

import chess
import chess.pgn
import chess.polyglot
import chess.variant
import pytest
from helpers.support import import_with, rows, write_pgn

import pgnlake

# The board comes back with fewer rights, or with and without a capture en passant.
LINES = [
    "e4 e5 Nf3 Nf6 Be2 Be7 O-O",
    "e4 e5 Nf3 Nf6 Be2 Be7 Rg1 Rg8 Rh1 Rh8 d3",
    "e4 e5 Nf3 Nf6 Rg1 Rg8 Rh1 Rh8 Be2 Be7 Nc3",
    "e4 e5 Ke2 Ke7 Ke1 Ke8 Nf3 Nf6 Be2 Be7 d4",
    "Nf3 Nf6 Rg1 Rg8 Rh1 Rh8 Ng1 Ng8 e4 e5",
    "e4 e6 e5 d5 exd6",
    "e4 d5 e5 e6 d4",
    "e4 e6 e5 d5 Nf3 Nc6 Ng1 Nb8 c3",
]
VARIANTS = {
    "crazyhouse": chess.variant.CrazyhouseBoard,
    "threecheck": chess.variant.ThreeCheckBoard,
    "atomic": chess.variant.AtomicBoard,
    "kingofthehill": chess.variant.KingOfTheHillBoard,
}
BUILDS = {"default": {}, "many runs": {"segment_plies": 300, "chunk_bytes": 1500}, "no index": {"index": False}}


def played(board, line):
    for san in line.split():
        board.push_san(san)
    return board


def shuffled(board, rng):
    """Mostly along the back rank, so that boards repeat as rights are lost."""
    for _ in range(12):
        moves = list(board.legal_moves)
        near = [move for move in moves if chess.square_rank(move.to_square) in (0, 7)]
        if moves:
            board.push(rng.choice(near or moves))
    return board


def all_games():
    rng = random.Random(3)
    boards = [played(rules(), line) for rules in (chess.Board, *VARIANTS.values()) for line in LINES]
    inner_rooks = "1rr1k1r1/pppppppp/8/8/8/8/PPPPPPPP/1RR1K1R1 w {} - 0 1"
    for rights in ("GBgb", "GCgc", "Cg", "B", "-") * 3:
        boards.append(shuffled(chess.Board(inner_rooks.format(rights), chess960=True), rng))
    for rights in ("kq", "q", "-"):
        boards.append(shuffled(chess.variant.HordeBoard(f"r3k2r/8/8/8/8/8/PPP5/8 b {rights} - 0 1"), rng))
    for square in ("d6", "-"):
        boards.append(shuffled(chess.variant.AntichessBoard(f"k7/8/8/3pP3/8/8/8/7K w - {square} 0 1"), rng))
    return boards


def variant_of(board):
    return {"chess": None, "3check": "threecheck"}.get(board.uci_variant, board.uci_variant)


def first_arrivals(boards):
    """For each variant and short FEN, the ply and the next move of each game."""
    arrivals = defaultdict(dict)
    for game_id, final in enumerate(boards, 1):
        board = final.root()
        for ply, move in enumerate([*final.move_stack, None]):
            fields = [board.board_fen(promoted=False), "bw"[board.turn], board.castling_xfen()]
            for count in (2, 3):
                found = arrivals[variant_of(board), " ".join(fields[:count])]
                found.setdefault(game_id, (ply, move and board.san(move).rstrip("+#")))
            if move:
                board.push(move)
    return arrivals


BOARDS = all_games()


@pytest.fixture(scope="module", params=BUILDS)
def db(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("short")
    pgn = "".join(f"{chess.pgn.Game.from_board(board)}\n\n" for board in BOARDS)
    import_with(folder / "db", [write_pgn(folder / "games.pgn", pgn)], **BUILDS[request.param])
    with pgnlake.open(folder / "db") as database:
        yield database


def test_every_search_agrees_with_python_chess(db):
    for (variant, fen), games in first_arrivals(BOARDS).items():
        expected = [(game_id, ply) for game_id, (ply, _) in games.items()]
        found = db.find(fen, variant=variant)
        assert list(zip(found["game_id"].to_pylist(), found["ply"].to_pylist(), strict=True)) == expected, fen
        assert db.count(fen, variant=variant) == len(expected), fen
        moves = Counter()
        for row in db.explore(fen, variant=variant).to_pylist():
            moves[row["san"].rstrip("+#")] += row["games"]
        assert moves == Counter(san for _, san in games.values() if san), fen
        if len(games) > 2:
            assert rows(db, "FROM games_at(?, ?) ORDER BY game_id", [fen, variant or ""]) == expected, fen
            assert db.find(fen, variant=variant, limit=2) == found[:2], fen


def test_a_dash_still_means_none(db):
    board = played(chess.Board(), "e4 e6 e5 d5").board_fen()
    assert db.find(f"{board} w KQkq")["game_id"].to_pylist() == [6, 7, 8]
    assert db.find(f"{board} w KQkq -")["game_id"].to_pylist() == [7, 8]
    assert db.count(f"{board} w -") == 0
    assert db.count(f" {board}  w ;") == 3


def test_other_flags_export_and_book_take_it(db, tmp_path):
    fen = played(chess.Board(), "e4 e5 Nf3 Nf6 Be2 Be7").board_fen() + " w"
    moves = db.explore(fen, where="game_id < 3")
    assert moves.select(["uci", "games"]).to_pylist() == [{"uci": "e1g1", "games": 1}, {"uci": "h1g1", "games": 1}]
    assert moves.schema.metadata[b"fen"].decode() == fen
    assert db.count(fen, where="result = '*'") == db.export(io.BytesIO(), fen=fen) == 4
    db.book(tmp_path / "book.bin", fen=fen, plies=1)
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        assert [entry.move.uci() for entry in book.find_all(chess.Board())] == ["e2e4"]


def test_a_board_needs_a_side_to_move(db):
    with pytest.raises(pgnlake.QueryError, match="the side to move, w or b, must follow"):
        db.count(chess.STARTING_BOARD_FEN)
