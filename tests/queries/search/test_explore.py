"""What is made of the moves that games play: the explorer, books, and the names of openings."""

import io
import random
import struct
from collections import Counter, defaultdict
from functools import cache

import chess
import chess.pgn
import chess.polyglot
import pytest
from helpers.builds import BUILDS, built, case_fixture
from helpers.corpus import shuffled_corpus_games
from helpers.reference import game_text, random_game
from helpers.support import SHARED, needs_shared, rows, write_pgn
from helpers.transpositions import opening

import pgnlake
from pgnlake.cli import run
from pgnlake.queries import spill
from pgnlake.queries.output import book as book_output


def with_tags(rng, text):
    tags = {"Black": rng.choice(["Ann", "Bob"]), "BlackElo": rng.choice(["?", rng.randrange(1000, 2900)])}
    tags |= {"Date": f"{rng.choice(['????', rng.randrange(1900, 2025)])}.??.??"}
    result = rng.choice(["1-0", "0-1", "1/2-1/2", "*"])
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + text.replace(" *", f" {result}")


@cache
def games_of(source):
    """Return the games' texts, and the games as python-chess reads them."""
    rng = random.Random(12)
    if source == "otb":
        texts = [game.decode("latin-1") for game in shuffled_corpus_games("otb", rng)[:600]]
    else:
        texts = [with_tags(rng, opening(rng)) for _ in range(1500)] + [random_game(rng, plies=8) for _ in range(300)]
    return texts, [chess.pgn.read_game(io.StringIO(text)) for text in texts]


case = case_fixture(BUILDS, "merged")


@pytest.fixture(scope="module")
def games(case):
    return games_of(case[0])


@pytest.fixture(scope="module")
def db(tmp_path_factory, case, games):
    with built(tmp_path_factory.mktemp("explore"), games[0], case[1]) as db:
        yield db


@pytest.fixture(scope="module")
def played(games):
    """By position and then move, the ids of the games that played it on first arriving."""
    found = defaultdict(lambda: defaultdict(list))
    for game_id, game in enumerate(games[1], 1):
        board, seen = game.board(), set()
        for move in list(game.mainline_moves())[:12]:
            if (epd := board.epd()) not in seen:
                found[epd][board.san(move), move.uci(), chess.COLOR_NAMES[board.turn].title()].append(game_id)
            seen.add(epd)
            board.push(move)
    return found


def ratings_of(game):
    return [int(text) for name in ("WhiteElo", "BlackElo") if (text := game.headers.get(name, "")).isdigit()]


def expected_rows(games, moves, is_kept=lambda game_id: True):
    table = []
    for (san, uci, mover), all_ids in moves.items():
        if ids := list(filter(is_kept, all_ids)):
            own = [games[1][game_id - 1] for game_id in ids]
            results = Counter(game.headers["Result"] for game in own)
            ratings = [rating for game in own for rating in ratings_of(game)]
            years = [int(year) for game in own if (year := game.headers["Date"][:4]).isdigit()]
            top = sorted(ids, key=lambda game_id: -sum(ratings_of(games[1][game_id - 1])))[:3]
            average = int(sum(ratings) / len(ratings) + 0.5) if ratings else None
            movers = [int(text) for game in own if (text := game.headers.get(f"{mover}Elo", "")).isdigit()]
            mover_average = int(sum(movers) / len(movers) + 0.5) if movers else None
            counts = len(ids), results["1-0"], results["1/2-1/2"], results["0-1"]
            table.append((san, uci, *counts, average, max(years, default=None), top, mover_average))
    return sorted(table, key=lambda row: (-row[2], row[0]))


def explored(db, fen, **selection):
    table = db.explore(fen, **selection).drop_columns(["white_score", "eco", "opening", "performance", "score"])
    return [tuple(row.values()) for row in table.to_pylist()]


def test_the_moves_from_a_position_are_those_that_the_games_played(db, games, played):
    popular = sorted(played, key=lambda epd: -sum(map(len, played[epd].values())))
    assert sum(map(len, played[popular[0]].values())) > 512  # so many have stored totals
    special = [epd for epd in popular if any("=" in san or "O" in san for san, *_ in played[epd])]
    for epd in popular[:8] + special[:15] + random.Random(1).sample(popular, 5):
        assert explored(db, epd) == expected_rows(games, played[epd]), epd
    assert explored(db, None) == explored(db, chess.STARTING_FEN)


@pytest.mark.parametrize("step", [2, 300])
def test_a_condition_narrows_the_games(db, games, played, step):
    for epd in list(played)[:10]:
        wanted = expected_rows(games, played[epd], lambda game_id: game_id % step == 1)
        assert explored(db, epd, where=f"game_id % {step} = 1") == wanted


def test_a_repertoire_is_one_player_with_one_colour(db, games, played):
    [(name,)] = rows(db, "SELECT black FROM games GROUP BY black ORDER BY count(*) DESC, black LIMIT 1")
    start = chess.Board().epd()
    wanted = expected_rows(games, played[start], lambda game_id: games[1][game_id - 1].headers["Black"] == name)
    assert explored(db, start, player=name, color="black") == wanted != []


def test_python_chess_reads_the_book(db, games, tmp_path):
    points = defaultdict(Counter)
    boards = {}
    for game in games[1]:
        board = game.board()
        for move in list(game.mainline_moves())[:30]:
            won = game.headers["Result"] == ("1-0" if board.turn else "0-1")
            key = chess.polyglot.zobrist_hash(board)
            points[key][move] += 2 if won else game.headers["Result"] == "1/2-1/2"
            boards[key] = board.copy(stack=False)
            board.push(move)
    assert db.book(tmp_path / "book.bin") == sum(map(len, points.values()))
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        for key, moves in points.items():
            weights = {entry.move: entry.weight for entry in book.find_all(boards[key])}
            assert weights == {move: max(1, score) for move, score in moves.items()}


def test_a_book_is_the_same_in_any_number_of_parts(db, monkeypatch):
    db.book(whole := io.BytesIO(), plies=200)
    monkeypatch.setattr(book_output, "_PART_MOVES", 100)
    monkeypatch.setattr(spill, "_BUFFER_BYTES", 1)
    db.book(parted := io.BytesIO(), plies=200)
    entries = [(key, -weight, move) for key, move, weight, _ in struct.iter_unpack(">QHHI", whole.getvalue())]
    assert parted.getvalue() == whole.getvalue()
    assert entries == sorted(entries) != []


def test_a_book_scales_weights_that_pass_16_bits(imported, tmp_path):
    db = imported("1. e4 1-0\n\n" * 40_000 + "1. d4 1/2-1/2\n\n" * 300 + "1. c4 0-1\n\n" * 299 + "1. f4 1-0\n\n" * 298)
    assert db.book(tmp_path / "book.bin", min_games=299) == 3
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        weights = [(entry.move.uci(), entry.weight) for entry in book.find_all(chess.Board())]
    assert weights == [("e2e4", 65535), ("d2d4", 300 * 65535 // 80_000), ("c2c4", 1)]


def test_a_book_keeps_to_the_selection_and_hashes_a_pinned_en_passant(imported, tmp_path):
    board = chess.Board("7k/2p5/8/K2P3r/8/8/8/8 b - - 0 1")
    db = imported(game_text(board, "1... c5 2. Ka4 *", White="Kept") + game_text(chess.Board(), "1. e4 *"))
    assert db.book(tmp_path / "book.bin", player="kept") == 2
    assert db.book(io.BytesIO(), min_games=2) == 0
    board.push_san("c5")
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        assert book.find(board).move.uci() == "a5a4"


TSV = "eco\tname\tpgn\nB00\tKing's Pawn\t1. e4\nC40\tKing's Knight\t1. e4 e5 2. Nf3\nA04\tRéti\t1. Nf3\n"
ECO_PGN = """{A preamble.}

[ECO "B00"][Opening "King's Pawn"] 1. e4 *
[ECO "C40"][Opening "King's Knight"] 1. e4 e5 2. Nf3 *
[ECO "A04"][Opening "Réti"] 1. Nf3 *
"""


@pytest.mark.parametrize("table", [TSV, TSV.replace("\n", "\r\n"), ECO_PGN], ids=["tsv", "crlf", "eco.pgn"])
def test_a_game_is_named_by_its_deepest_named_position(tmp_path, table, capsys):
    db = tmp_path / "db"
    pgnlake.import_pgn(db, write_pgn(tmp_path / "a.pgn", "1. e4 e5 2. Nf3 Nc6 *\n1. Nf3 e5 2. e4 *\n1. d4 *\n"))
    with pgnlake.open(db) as database:
        assert rows(database, "FROM game_openings") == []
        assert pgnlake.openings(db, write_pgn(tmp_path / "table", table)) == 3
        pgnlake.import_pgn(db, write_pgn(tmp_path / "b.pgn", "1. Nf3 d5 *\n"))
        assert rows(database, "FROM game_openings ORDER BY game_id") == [
            (1, 3, "C40", "King's Knight"),
            (2, 3, "C40", "King's Knight"),
            (4, 1, "A04", "Réti"),
        ]
        assert database.explore()["opening"].to_pylist() == ["Réti", None, "King's Pawn"]
    assert run(["explore", str(db), "--moves", "1. e4 e5"]) == 0
    shown = capsys.readouterr().out
    assert shown.startswith("B00 King's Pawn\n")
    assert "King's Knight" in shown


def test_a_bad_line_in_a_table_of_openings_is_named(imported, tmp_path):
    imported("1. e4 *")
    with pytest.raises(pgnlake.SourceError, match=r"table:5: .*e5 is illegal"):
        pgnlake.openings(tmp_path / "imported-1", write_pgn(tmp_path / "table", f"{TSV}X\tBad\t1. e5\n"))


@pytest.mark.parametrize("source", ["random", pytest.param("otb", marks=needs_shared)])
def test_games_get_the_names_that_python_chess_finds(imported, tmp_path, source):
    table, texts = SHARED / "corpus/openings.tsv", games_of(source)[0][:100]
    if source == "random":
        lines = {chess.Board().variation_san(game.mainline_moves()) for game in games_of(source)[1][100:130]}
        entries = (f"A{number:02}\tLine {number}\t{line}\n" for number, line in enumerate(sorted(lines - {""})))
        table = write_pgn(tmp_path / "openings.tsv", "eco\tname\tpgn\n" + "".join(entries))
    names = {}
    for line in table.read_text("utf-8").splitlines()[1:]:
        eco, name, moves = line.split("\t")[:3]
        if eco != "eco":
            names.setdefault(chess.pgn.read_game(io.StringIO(moves)).end().board().epd(), (eco, name))
    wanted = []
    for game_id, text in enumerate(texts, 1):
        epds = [node.board().epd() for node in list(chess.pgn.read_game(io.StringIO(text)).mainline())[:50]]
        wanted += [(game_id, ply, *names[epd]) for ply, epd in enumerate(epds, 1) if epd in names][-1:]
    db = imported("".join(texts), compact=True)
    pgnlake.openings(tmp_path / "imported-1", table)
    assert len({name for *_, name in wanted}) > 5
    assert rows(db, "FROM game_openings ORDER BY game_id") == wanted
