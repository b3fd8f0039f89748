"""Writing PGN: what is imported again is what was stored."""

import io
import random
import re
import subprocess

import chess.pgn
import pytest
from helpers.export_format import PGN_EXTRACT, assert_export_format
from helpers.reference import random_game
from helpers.round_trip import assert_same_games, digest, exported
from helpers.support import SHARED, needs_shared, rows, write_pgn

import pgnlake
from pgnlake.cli import run
from pgnlake.ext import native
from pgnlake.ingest.import_options import ImportOptions
from pgnlake.ingest.importer import import_inputs
from pgnlake.ingest.sources.inputs import find_inputs

CORPUS = ("annotated", "chess960", "chesscom", "engine", "lichess", "lichess-clocks", "otb", "players", "variants")


def movetext_of(db, **options):
    return exported(db, **options).split("\n\n")[1]


def python_chess_moves(text):
    file = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert [game.errors for game in games if game.errors] == []
    return [[move.uci() for move in game.mainline_moves()] for game in games]


def stored_moves(db):
    moves = dict(rows(db, "SELECT game_id, list(uci ORDER BY ply) FROM moves GROUP BY game_id"))
    return [moves.get(game_id, []) for (game_id,) in rows(db, "SELECT game_id FROM games ORDER BY game_id")]


@pytest.fixture(scope="module")
def random_games():
    rng = random.Random(3)
    return "\n".join(
        random_game(rng, chess960=number % 4 == 0, variations=True, notes=True, clocks=number % 2 == 0)
        for number in range(80)
    )


def test_the_export_format_is_the_standards(imported):
    db = imported(
        '[ECO "C20"]\n[White "A \\"B\\" C\\\\"]\n[Result "1-0"]\n\n'
        "{start} 1.e4! e5 {[%clk 1:00:00.50] [%eval -0.3,12] fine} 2.Nf3 (2.f4 exf4 {taken} (2...d5?!)) Nc6 "
        "3.Bb5 {[%emt 7][%eval #-2]} a6 1-0"
    )
    assert exported(db) == (
        '[Event "?"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "?"]\n[White "A \\"B\\" C\\\\"]\n[Black "?"]\n'
        '[Result "1-0"]\n[ECO "C20"]\n\n'
        "{start} 1. e4 $1 1... e5 {[%eval -0.30,12] [%clk 1:00:00.5]} {fine} 2. Nf3 ( 2.\n"
        "f4 exf4 {taken} ( 2... d5 $6 ) ) 2... Nc6 3. Bb5 {[%eval #-2] [%emt 0:00:07]}\n"
        "3... a6 1-0\n\n"
    )


@pytest.mark.parametrize("compact", [False, True])
def test_random_games_come_back_the_same(imported, random_games, compact):
    db = imported(random_games, compact=compact)
    text = exported(db)
    again = imported(text, compact=compact)
    assert_same_games(db, again)
    assert exported(again) == text
    assert_export_format(text)
    assert python_chess_moves(text) == stored_moves(db)


@pytest.mark.parametrize("notation", native.NOTATIONS)
def test_random_games_come_back_the_same_from_each_notation(imported, random_games, notation):
    db = imported(random_games, compact=True)
    text = exported(db, notation=notation)
    named = imported(text, compact=True, notation=notation)
    assert_same_games(db, named)
    assert rows(named, "FROM problems WHERE code <> 'null_move'") == []

    # A game whose only letters are also English, or mean two things, cannot be told; all others must be.
    detected = imported(text, compact=True)
    lines = "SELECT game_id, packed_moves FROM games"
    unclear = set(rows(db, lines)) - set(rows(detected, lines))
    assert len(unclear) <= (4 if notation in ("fr", "es", "it", "pt", "nl") else 0)
    # Only the bishop's letter parts the Romance languages.
    found = rows(detected, "SELECT mode(notation) FROM games SEMI JOIN (FROM moves WHERE piece = 'B') USING (game_id)")
    assert found == [("es" if notation == "it" else notation,)]


@pytest.mark.parametrize("chunk_bytes", [1, 700, 5000])
def test_no_split_of_a_file_in_many_notations_changes_a_row(imported, random_games, tmp_path, chunk_bytes):
    db = imported(random_games)
    text = "".join(
        exported(db, notation=notation, where=f"game_id % 12 = {number}")
        for number, notation in enumerate(native.NOTATIONS)
    )
    whole = imported(text)
    source = rows(whole, "SELECT DISTINCT source FROM games")[0]
    options = ImportOptions(threads=2, chunk_bytes=chunk_bytes, segment_plies=500)
    import_inputs(tmp_path / "split", find_inputs(source), options, lambda *progress: None)
    with pgnlake.open(tmp_path / "split") as split:
        for view in ("games", "tags", "moves", "variations", "comments", "nags", "problems"):
            assert digest(split, f"FROM {view}") == digest(whole, f"FROM {view}"), view
        assert exported(split) == exported(whole)


@pytest.mark.parametrize(
    ("notation", "moves"),
    [
        ("long", "1. e2-e4 d7-d5 2. e4xd5 Ng8-f6 3. Bf1-b5+ Nb8-d7 *"),
        ("coordinates", "1. e2e4 d7d5 2. e4d5 g8f6 3. f1b5 b8d7 *"),
        ("figurine", "1. e4 d5 2. exd5 ♘f6 3. ♗b5+ ♘bd7 *"),
        ("fr", "1. e4 d5 2. exd5 Cf6 3. Fb5+ Cbd7 *"),
        ("descriptive", "1. P-K4 P-Q4 2. PxP N-KB3 3. B-N5 ch N/1-Q2 *"),
    ],
)
def test_a_notation_is_written_as_people_write_it(imported, notation, moves):
    assert movetext_of(imported("1. e4 d5 2. exd5 Nf6 3. Bb5+ Nbd7"), notation=notation) == moves


def test_an_incomplete_game_keeps_its_unread_text_in_a_comment(imported):
    db = imported("1. e4 (1. d5) e5 2. Ke3 {[%clk 0:01:00]} Nc6 1-0")
    assert movetext_of(db) == "1. e4 e5 {Ke3 ([ %clk 0:01:00]) Nc6 1-0} 1-0"


@pytest.mark.parametrize(
    "hostile",
    [
        "; } 1. h4 {\n",
        "{" + "x" * 70 + ' [Event "b"] [Site "c"] ' * 9 + "}",
        "{" + "x" * 70 + " % y" * 40 + "}",
        '{\\} {"]}',
    ],
)
def test_a_comment_never_breaks_out(imported, hostile):
    text = exported(imported(f"1. e4 {hostile} e5 *"))
    assert python_chess_moves(text) == stored_moves(imported(text)) == [["e2e4", "e7e5"]]


def test_a_tag_never_breaks_out(imported):
    db = imported('[White "\\"] 1. h4 [Black \\"x\\\\"]\n[O"dd{ "1"]\n[Site "a\x0cb"]\n\n1. e4 *')
    again = imported(exported(db))
    assert rows(again, "SELECT white, black, site, ply_count FROM games") == [('"] 1. h4 [Black "x\\', None, "a b", 1)]
    assert rows(again, "SELECT name FROM tags WHERE seq = 8") == [("O_dd_",)]


def test_tags_in_another_case_or_written_twice_keep_their_meaning(imported):
    db = imported('[white "A"]\n[Black "B"]\n[Black "C"]\n\n1. e4 *')
    again = imported(exported(db))
    assert_same_games(db, again)
    assert rows(again, "SELECT white, black FROM games") == [("A", "C")]


def test_export_takes_the_games_that_find_does(imported):
    db = imported("".join(f'[Round "{n}"]\n\n1. {move} {{{n}}} *\n\n' for n, move in enumerate(["e4", "d4"] * 3)))
    chosen = imported(exported(db, moves="1. d4", where="round <> '3'"))
    assert rows(chosen, "SELECT round, text FROM games JOIN comments USING (game_id) ORDER BY 1") == [
        ("1", "1"),
        ("5", "5"),
    ]
    assert [db.export(io.BytesIO(), limit=limit) for limit in (0, 2, None)] == [0, 2, 6]


@pytest.mark.parametrize(
    ("suffix", "magic"),
    [("", b"[Ev"), (".zst", b"\x28\xb5"), (".gz", b"\x1f\x8b"), (".bz2", b"BZh"), (".xz", b"\xfd7z"), (".ZIP", b"PK")],
)
def test_a_file_is_compressed_if_its_name_says_so(imported, tmp_path, suffix, magic):
    db = imported("1. e4 {note} e5 *")
    path = tmp_path / f"out.pgn{suffix}"
    assert db.export(path) == 1
    assert path.read_bytes().startswith(magic)
    assert_same_games(db, imported(path.read_bytes()))


def test_a_failed_export_spares_the_old_file(imported, tmp_path):
    db = imported("1. e4 *")
    path = tmp_path / "out.pgn"
    path.write_text("old")
    with pytest.raises(pgnlake.QueryError):
        db.export(path, where="nonsense")
    with pytest.raises(pgnlake.OutputError, match="cannot write"):
        db.export(tmp_path / "missing" / "out.pgn")
    assert path.read_text() == "old"


def test_the_command_line_exports_and_finds_as_pgn(tmp_path, capfd):
    source, db = tmp_path / "in.pgn", str(tmp_path / "db")
    source.write_text("1. e4 e5 2. Sf3 *\n" + "1. d4 *\n" * 50)
    assert run(["import", db, str(source), "--notation", "de"]) == 0
    capfd.readouterr()
    assert run(["export", db, "--limit", "1", "--notation", "fr"]) == 0
    assert capfd.readouterr().out.endswith("\n\n1. e4 e5 2. Cf3 *\n\n")
    assert run(["find", db, "--moves", "1. d4", "--format", "pgn"]) == 0
    assert capfd.readouterr().out.count("1. d4 *") == 50
    assert run(["find", db, "-o", str(tmp_path / "all.pgn.gz")]) == 0
    assert pgnlake.check(tmp_path / "all.pgn.gz").games == 51
    assert run(["export", db, "--notation", "klingon"]) == run(["sql", db, "FROM games", "-o", f"{db}.pgn"]) == 2


@pytest.mark.skipif(not PGN_EXTRACT, reason="pgn-extract is not installed")
def test_pgn_extract_reads_the_export(imported, random_games, tmp_path):
    db = imported(random_games)
    db.export(tmp_path / "out.pgn")
    command = [PGN_EXTRACT, "-s", "--quiet", "--allownullmoves", "-V", "-C", tmp_path / "out.pgn"]
    rewritten = subprocess.run(command, capture_output=True, check=True).stdout
    assert stored_moves(imported(rewritten)) == stored_moves(db)


@needs_shared
@pytest.mark.parametrize("name", CORPUS)
def test_the_start_of_each_corpus_file_comes_back_the_same(imported, tmp_path, name):
    pgnlake.import_pgn(tmp_path / "db", SHARED / "corpus" / f"{name}.pgn.zst", limit=2000, compact=True)
    with pgnlake.open(tmp_path / "db") as db:
        assert_same_games(db, imported(exported(db)))


def test_the_export_of_a_broken_game_is_known_as_its_duplicate(tmp_path):
    source = write_pgn(tmp_path / "in.pgn", '[White "A"]\n[Black "B"]\n\n1. e4 e5 2. Ke3 {[%clk 0:01:00]}\nNc6 1-0')
    pgnlake.import_pgn(tmp_path / "db", source)
    with pgnlake.open(tmp_path / "db") as db:
        assert db.export(tmp_path / "out.pgn") == 1
    assert pgnlake.import_pgn(tmp_path / "db", tmp_path / "out.pgn", skip_duplicates=True).games == 0


@pytest.mark.parametrize(
    ("movetext", "places"),
    [
        ("1. e4 {a} ( 1. d4 ) {b} ( 1. c4 ) ( 1. g3 ) {c} 1... e5 {d} *", [None, 1, 3, None]),
        ("1. e4 ( 1. d4 ( 1. c4 ) {a} 1... d5 {b} ) {c} *", [2, None, 1]),
        ("1. e4 {[%eval 27,20]} ( 1. d4 ) {[%clk 1:30:00] a} 1... e5 {[%eval 30,20]} {b} *", [1, None]),
    ],
)
def test_a_comment_after_a_variation_stays_after_it(imported, movetext, places):
    db = imported(movetext)
    assert db.sql("SELECT after_variation FROM comments ORDER BY seq")[0].to_pylist() == places
    assert re.findall(r"[()]|\b[a-d]}", exported(db)) == re.findall(r"[()]|\b[a-d]}", movetext)


def test_notes_that_fill_many_batches_keep_their_order_and_their_game(imported):
    crowded = "1. e4 " + "".join(f"(1... c5 $1 {{{n}}} (1... e6 $2)) {{after {n}}} " for n in range(40_000))
    db = imported(f'[White "a"]\n\n1. d4 $3 {{a}} (1. c4) *\n\n[White "b"]\n\n{crowded}(1. d4) e5 *\n\n' * 2)
    text = exported(db, where="game_id IN (2, 4)")
    words = re.findall(r"\$\d|c5|e6|d4|{[^}]*}", " ".join(text.split()))
    assert (
        words
        == [*(word for n in range(40_000) for word in ("c5", "$1", f"{{{n}}}", "e6", "$2", f"{{after {n}}}")), "d4"] * 2
    )
