"""The index names candidates by short keys, and every answer is still exactly python-chess's."""

import io
import json
import random
from collections import Counter, defaultdict

import chess
import chess.pgn
import chess.polyglot
import pytest
from helpers.reference import game_text, random_game
from helpers.support import import_with, rows, write_pgn
from helpers.transpositions import opening
from helpers.variant_games import pgn_of, played_boards

import pgnlake
from pgnlake.ingest.change.optimize import optimize_database
from pgnlake.ingest.write import index_runs, merged_runs
from pgnlake.store.manifest import read_manifest


def arrivals_in(boards, name=chess.Board.epd):
    """By position, each game's id, first ply and next move. `boards` has each game's last position, by id."""
    found = defaultdict(dict)
    for game_id, last in boards.items():
        board = last.root()
        for ply, move in enumerate([*last.move_stack, None]):
            found[name(board)].setdefault(game_id, (ply, move and board.uci(move)))
            if move is not None:
                board.push(move)
    return found


def assert_finds(db, fen, expected, variant=None, **selection):
    plies = [(game_id, ply) for game_id, (ply, _) in sorted(expected.items())]
    table = db.find(fen, variant=variant, **selection)
    assert list(zip(table["game_id"].to_pylist(), table["ply"].to_pylist(), strict=True)) == plies, fen
    assert db.count(fen, variant=variant, **selection) == len(plies), fen
    moves = db.explore(fen, variant=variant, **selection).to_pylist()
    played = Counter(uci for _, uci in expected.values() if uci)
    assert {row["uci"]: row["games"] for row in moves} == played, fen


def assert_finds_all(db, arrivals, variant=None, sample=60):
    fens = sorted(arrivals, key=lambda fen: -len(arrivals[fen]))
    for fen in fens[:sample] + random.Random(1).sample(fens, sample):
        assert_finds(db, fen, arrivals[fen], variant)
    assert {fen: db.count(fen, variant=variant) for fen in fens} == {fen: len(arrivals[fen]) for fen in fens}
    asked = fens[:sample] + fens[sample::10]
    found = rows(db, "SELECT fen, game_id, ply FROM unnest(?) AS asked(fen), games_at(fen, ?)", [asked, variant or ""])
    assert sorted(found) == sorted((fen, each, ply) for fen in asked for each, (ply, _) in arrivals[fen].items())


@pytest.fixture(scope="module")
def games():
    rng = random.Random(17)
    texts = [opening(rng) for _ in range(1500)] + [random_game(rng, plies=24) for _ in range(150)]
    rng.shuffle(texts)
    boards = {game_id: chess.pgn.read_game(io.StringIO(text)).end().board() for game_id, text in enumerate(texts, 1)}
    return "".join(texts), boards


def import_in_segments(folder, text):
    import_with(folder / "db", [write_pgn(folder / "games.pgn", text)], segment_plies=2500, chunk_bytes=8000)
    return folder / "db"


def runs_of(db):
    return sorted(db.glob("index/*"))


def index_as_one_run(db):
    """Merge the runs, and not the segments."""
    done = optimize_database(db, compact=None, index=None, threads=1, segment_plies=1)
    assert (done.segments > 2, done.index_runs) == (True, 1)


@pytest.mark.parametrize("is_merged", [False, True], ids=["a run a segment", "one run"])
@pytest.mark.parametrize("key_bits", [2, 7, 11, index_runs.KEY_BITS])
def test_keys_that_collide_give_no_false_match_and_lose_no_game(tmp_path, monkeypatch, games, key_bits, is_merged):
    monkeypatch.setattr(index_runs, "KEY_BITS", key_bits)
    monkeypatch.setattr(index_runs, "PASS_POSITIONS", 3000)
    folder = import_in_segments(tmp_path, games[0])
    if is_merged:
        index_as_one_run(folder)
    assert pgnlake.verify(folder).rebuilt == {}
    with pgnlake.open(folder) as db:
        assert db.info().indexed_games == len(games[1])
        assert_finds_all(db, arrivals_in(games[1]), sample=20)
        without_rights = arrivals_in(games[1], lambda board: " ".join(board.epd().split()[:2]))
        assert_finds_all(db, dict(sorted(without_rights.items(), key=lambda each: -len(each[1]))[:300]), sample=10)
        odd = {each: arrival for each, arrival in without_rights[f"{chess.STARTING_BOARD_FEN} w"].items() if each % 2}
        assert_finds(db, f"{chess.STARTING_BOARD_FEN} w", odd, where="game_id % 2 = 1")
        assert db.count("k7/8/8/8/8/8/8/KBBBBBBB b - -") == 0


@pytest.mark.parametrize("key_bits", [6, index_runs.KEY_BITS])
def test_a_fen_with_or_without_pockets_is_found_by_the_index(imported, monkeypatch, key_bits):
    monkeypatch.setattr(index_runs, "KEY_BITS", key_bits)
    lasts = list(played_boards("crazyhouse", 3))
    boards = dict(enumerate([lasts[0]] * 20 + lasts[1:], 1))
    db = imported("".join(pgn_of("crazyhouse", last) for last in boards.values()))
    assert_finds_all(db, arrivals_in(boards), "crazyhouse", sample=10)

    def without_pockets(board):
        return f"{board.board_fen(promoted=False)} {board.epd().partition(' ')[2]}"

    assert_finds_all(db, arrivals_in(boards, without_pockets), "crazyhouse", sample=10)


def boards_with_one_hash(rng):
    """Two positions whose 64-bit Polyglot keys are equal. Among any 65 numbers of 64 bits, some cancel out."""
    while True:
        men = [
            (square, chess.Piece.from_symbol(letter))
            for square in rng.sample(range(8, 56), 33)
            for letter in rng.sample("PNBRpnbr", 2)
        ]
        basis = {}
        for number, (square, piece) in enumerate(men):
            key = chess.polyglot.POLYGLOT_RANDOM_ARRAY[64 * (2 * piece.piece_type - 2 + piece.color) + square]
            chosen = 1 << number
            while key.bit_length() in basis:
                key, chosen = key ^ basis[key.bit_length()][0], chosen ^ basis[key.bit_length()][1]
            if not key:
                break
            basis[key.bit_length()] = key, chosen
        boards = [chess.Board("7k/8/8/8/8/8/8/K7 w - -") for _ in range(2)]
        for number, (square, piece) in enumerate(men):
            if chosen >> number & 1:
                boards[number % 2].set_piece_at(square, piece)
        if all(board.is_valid() for board in boards):
            return boards


@pytest.mark.parametrize("no_index", [False, True])
@pytest.mark.parametrize("copies", [(1, 0), (1, 1), (40, 1), (40, 40)])
def test_positions_with_the_same_full_hash_are_told_apart(imported, copies, no_index):
    boards = boards_with_one_hash(random.Random(3))
    assert len({chess.polyglot.zobrist_hash(board) for board in boards}) == 1
    text = "".join(game_text(board, "*") * count for board, count in zip(boards, copies, strict=True))
    db = imported(text, no_index=no_index)
    assert tuple(db.count(board.fen()) for board in boards) == copies
    assert tuple(len(db.sql("FROM games_at(?)", [board.fen()])) for board in boards) == copies


def test_a_run_goes_on_serving_the_segments_that_a_change_leaves(tmp_path, games):
    folder = import_in_segments(tmp_path, games[0])
    index_as_one_run(folder)
    [merged], (_, second, third, *_) = runs_of(folder), read_manifest(folder).segments
    gone = {second.first_game_id + 3, *range(third.first_game_id, third.next_game_id)}
    pgnlake.remove(folder, where=f"game_id IN {tuple(gone)}")
    pgnlake.edit(folder, where="game_id = 2", set={"WhiteElo": 3333, "Result": "0-1"})
    assert merged in runs_of(folder)
    assert pgnlake.verify(folder).rebuilt == {}
    pgnlake.import_pgn(tmp_path / "plain", tmp_path / "games.pgn", no_index=True)
    pgnlake.remove(tmp_path / "plain", where=f"game_id IN {tuple(gone)}")
    pgnlake.edit(tmp_path / "plain", where="game_id = 2", set={"WhiteElo": 3333, "Result": "0-1"})

    def assert_answers():
        with pgnlake.open(folder) as db, pgnlake.open(tmp_path / "plain") as plain:
            assert_finds_all(db, arrivals_in({each: games[1][each] for each in games[1].keys() - gone}), sample=10)
            for search in ({}, {"moves": "1. e4"}, {"min_elo": 1500}, {"pattern": "P:d4"}, {"material": "KA*vKR*P*"}):
                assert (db.explore(**search), db.find(**search)) == (plain.explore(**search), plain.find(**search))

    assert_answers()
    index_as_one_run(folder)
    assert merged not in runs_of(folder)
    assert_answers()


def test_optimize_makes_runs_of_bounded_size_and_leaves_them_be(tmp_path, monkeypatch, games):
    monkeypatch.setattr(merged_runs, "RUN_PLIES", 7000)
    folder = import_in_segments(tmp_path, games[0])
    runs = []
    for _ in range(2):
        optimize_database(folder, compact=None, index=None, threads=1, segment_plies=1)
        runs.append(runs_of(folder))
    assert runs[0] == runs[1]
    assert 1 < len(runs[0]) < len(read_manifest(folder).segments)


def test_copies_of_a_game_of_thousands_of_plies_are_found_at_any_of_them(imported):
    rng, last = random.Random(2), chess.Board("rn2k1nr/8/8/8/8/8/8/RN2K1NR w - -")
    while len(last.move_stack) < 1500:
        quiet = [move for move in last.legal_moves if not (last.is_capture(move) or last.gives_check(move))]
        last.push(rng.choice(quiet))
    db = imported(game_text(last.root(), f"{last.root().variation_san(last.move_stack)} *") * 18)
    arrivals = arrivals_in(dict.fromkeys(range(1, 19), last))
    for fen in list(arrivals)[::100]:
        assert_finds(db, fen, arrivals[fen])


def test_a_damaged_or_missing_file_of_games_is_reported_by_a_look_up(tmp_path):
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "games.pgn", "1. e4 e5 2. Nf3 *"))
    [path] = tmp_path.glob("db/games/*")
    for damage in (lambda: path.write_bytes(b"\xff" * path.stat().st_size), lambda: path.write_bytes(b""), path.unlink):
        damage()
        with pytest.raises(pgnlake.DatabaseError, match="missing or damaged"), pgnlake.open(tmp_path / "db") as db:
            db.count(moves="1. e4")


def test_games_whose_ids_are_too_far_apart_for_one_run_are_not_merged(tmp_path):
    folder, manifest = tmp_path / "db", tmp_path / "db/manifest.json"
    pgnlake.import_pgn(folder, write_pgn(tmp_path / "first.pgn", "1. e4 *"))
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"next_game_id": 2**33}))
    pgnlake.import_pgn(folder, write_pgn(tmp_path / "second.pgn", "1. e4 c5 *"))
    assert pgnlake.optimize(folder).index_runs == 2
    with pgnlake.open(folder) as db:
        assert db.find(moves="1. e4")["game_id"].to_pylist() == [1, 2**33]


def test_a_look_up_notices_any_damage_to_the_keys_and_lists_that_it_reads(tmp_path, games):
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "games.pgn", games[0]))
    [path], rng, arrivals = runs_of(tmp_path / "db"), random.Random(4), arrivals_in(games[1])
    sound, fens, noticed = path.read_bytes(), sorted(arrivals, key=lambda fen: -len(arrivals[fen]))[:600], 0
    for _ in range(12):
        start = rng.randrange(len(sound) // 4)
        path.unlink()
        path.write_bytes(sound[:start] + rng.randbytes(500) + sound[start + 500 :])
        with pgnlake.open(tmp_path / "db") as db:
            for fen in fens:
                try:
                    assert db.count(fen) == len(arrivals[fen])
                except pgnlake.DatabaseError:
                    noticed += 1
    assert noticed > 12
