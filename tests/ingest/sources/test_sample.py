"""A source's language and encoding, and reading a source again."""

import json
from itertools import product
from pathlib import Path
from unittest.mock import patch

import pytest
from helpers.library import counts, game, pipe, query, take
from helpers.support import rows, write_pgn

import pgnlake
from pgnlake.ext import native, portable

FRENCH = "1. e4 e5 2. Cf3 Cc6 3. Fb5 *\n\n"
EITHER = '[FEN "r3k3/8/8/8/8/8/4P3/4K2R w - - 0 1"]\n\n1. Rf1 Rd8 *\n\n'
LINES = "SELECT movetext(packed_moves), notation FROM games ORDER BY game_id"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (FRENCH, "", ("1. Kf1 Kd8", "fr")),
        ("", FRENCH, ("1. Kf1 Kd8", "fr")),
        (FRENCH * 9000, "", ("1. Kf1 Kd8", "fr")),
        ("1. Cf3 e6 *\n\n1. e3 e6 2. Ac4 Cc6 *\n\n", "", ("1. Kf1 Kd8", "es")),
        ("1. Nf3 *\n\n" * 5 + FRENCH * 9, "", ("1. Rf1 Rd8", "san")),
        ("", "", ("1. Rf1 Rd8", "san")),
        ("1. e3 e6 2. Dh5 *\n\n", "", ("1. Kf1 Kd8", "fr")),
        ("1. e3 e6 2. Dh5 *\n\n" * 9 + "1. e3 e6 2. Ac4 Cc6 *\n\n", "", ("1. Kf1 Kd8", "es")),
    ],
    ids=["French", "French later", "many chunks", "Spanish", "English first", "alone", "only a D", "shown late"],
)
def test_the_first_games_decide_what_a_letter_means(imported, before, after, expected):
    db = imported(before + EITHER + after)
    assert rows(db, LINES.replace("ORDER", "WHERE start_fen IS NOT NULL ORDER")) == [expected]


def test_a_named_notation_outranks_the_first_games(imported):
    assert rows(imported(FRENCH + EITHER, notation="san"), LINES)[1] == ("1. Rf1 Rd8", "san")


def test_a_game_in_another_language_is_still_read(imported):
    db = imported(FRENCH * 5 + "1. Nf3 Nf6 *\n\n1. Sf3 d5 2. g3 Lg4 *\n\n1. g1f3 *\n\n1. h4 a5 2. Rh3 *\n\n")
    assert [notation for _, notation in rows(db, LINES)[5:]] == ["san", "de", "coordinates", "san"]
    assert rows(db, "SELECT game_id, code FROM problems") == [(9, "repaired")]


def test_a_bad_game_stays_in_the_language_of_its_source(imported):
    db = imported(FRENCH + EITHER.replace("Rd8", "Rd8 2. Rf7 Rd1 3. e5"))
    assert rows(db, LINES)[1] == ("1. Kf1 Kd8", "fr")


def test_the_first_games_decide_what_two_languages_dispute(imported):
    disputed = "1. e4 e5 2. Se2 *\n\n"
    assert rows(imported(disputed), "SELECT code FROM problems") == [("ambiguous",)]
    assert rows(imported("1. e4 e5 2. Jf3 *\n\n" + disputed), LINES)[1] == ("1. e4 e5 2. Be2", "cs")


def test_a_file_that_grows_to_show_its_language_gives_the_rows_of_one_import(in_scratch):
    take("a.pgn", EITHER)
    assert counts(take("a.pgn", EITHER + FRENCH)) == (1, 1, 0)
    assert query(LINES)[0] == ("1. Kf1 Kd8", "fr")


def test_reading_resumes_in_the_language_of_the_first_games(in_scratch):
    take("a.pgn", FRENCH * 5)
    assert counts(take("a.pgn", FRENCH * 5 + EITHER)) == (1, 0, 0)
    assert query(LINES)[5] == ("1. Kf1 Kd8", "fr")


def encoding_notes(report):
    return [note for note in report.notes if "--encoding" in note and "Latin-1" in note]


def test_text_that_is_not_utf8_is_noted_once(in_scratch):
    text = game(1) * 3000 + game(2, White="Réti") * 2
    sources = [write_pgn(Path(name), (text + game(n)).encode("latin-1")) for n, name in enumerate(["a.pgn", "b.pgn"])]
    line = text[: text.index("é")].count("\n") + 1
    for report in (pgnlake.check(sources), pgnlake.import_pgn("db", sources)):
        [note] = encoding_notes(report)
        assert f"a.pgn:{line}, and in 1 more" in note
    assert not encoding_notes(pgnlake.check(sources, encoding="cp1252"))


@pytest.mark.parametrize("cut", [None, -1])
def test_utf8_is_not_noted_even_if_it_is_cut(tmp_path, cut):
    text = (game(1, White="Réti") * 20 + "1. e4 {♘").encode()[:cut]
    assert not encoding_notes(pgnlake.check(write_pgn(tmp_path / "a.pgn", text)))


def test_rereading_changes_nothing_that_was_read_right(in_scratch):
    text = game(1) + game(2) + game(3, moves="1. e4 Ke7")
    take("a.pgn", text)
    pgnlake.remove("db", where="round = '2'")
    before = query("FROM games")
    assert counts(take("a.pgn", text, reread=True)) == (0, 0, 0)
    assert query("FROM games") == before


def test_rereading_corrects_what_an_older_pgnlake_stored(in_scratch):
    text = FRENCH + EITHER + "e4 e5 Cf3\n"
    with (
        patch("pgnlake.ingest.sources.sample.native.sample_conventions", return_value=(None, 0, 0)),
        patch("pgnlake.ingest.sources.resume.READER_VERSION", 0),
    ):
        take("a.pgn", text)
    pgnlake.edit("db", where="game_id = 2", set={"Event": "Study"})
    report = pgnlake.import_pgn("db", "a.pgn")
    assert query(LINES)[1] == ("1. Rf1 Rd8", "san")
    assert "--reread" in report.notes[0]

    assert counts(pgnlake.import_pgn("db", "a.pgn", reread=True)) == (0, 2, 0)
    assert query(LINES)[1] == ("1. Kf1 Kd8", "fr")
    assert query("SELECT game_id, event, complete FROM games") == [(1, None, True), (2, "Study", True), (3, None, True)]
    assert pgnlake.import_pgn("db", "a.pgn").notes == ["a.pgn is already imported"]


def test_rereading_takes_out_the_pieces_of_a_game_that_was_split(in_scratch):
    whole = '[Event "Open"] [Date\n"2019.06.08"] [White "Ann"] 1. e4 e5 1-0\n'
    take("a.pgn", '[Event "Open"] 1. d4 *\n[Event "A piece"] 1. c4 *\n')
    pgnlake.import_pgn("fresh", write_pgn(Path("a.pgn"), whole))
    # So the database has two games from text that now gives one.
    manifest, fresh = (json.loads(Path(name, "manifest.json").read_text()) for name in ("db", "fresh"))
    Path("db/manifest.json").write_text(json.dumps(manifest | {"sources": fresh["sources"]}))
    assert pgnlake.import_pgn("db", "a.pgn", reread=True).missing == 0
    assert query("SELECT game_id, white, ply_count FROM games") == [(1, "Ann", 2)]


def test_a_note_that_asks_for_something_comes_before_the_routine_ones(in_scratch):
    names = [write_pgn(Path(f"{number}.pgn"), game(number)) for number in range(30)]
    with patch("pgnlake.ingest.sources.resume.READER_VERSION", 0):
        pgnlake.import_pgn("db", names)
    notes = pgnlake.import_pgn("db", names).notes
    assert (len(notes), "--reread" in notes[0]) == (31, True)


@pytest.mark.parametrize("through", ["a pipe", "a later edition"])
def test_a_game_that_now_reads_otherwise_is_not_taken_for_another(in_scratch, through):
    text = game(1) + game(2, moves="1. e4 {[%eval 27,21]} e5 {[%eval 41,19]}")
    as_pawns = text.replace("27,21", "27.00").replace("41,19", "41.00")
    with patch("pgnlake.ingest.sources.resume.READER_VERSION", 0):
        pipe(as_pawns) if through == "a pipe" else take("may.pgn", as_pawns)
    report = pipe(text) if through == "a pipe" else take("june.pgn", text + game(3))
    assert counts(report) == (through != "a pipe", 1, 0)
    assert query("SELECT game_id, eval_cp FROM moves WHERE eval_cp IS NOT NULL ORDER BY ply") == [(2, 27), (2, 41)]


def test_a_pipe_that_comes_again_corrects_what_an_older_pgnlake_stored(in_scratch):
    text = FRENCH + EITHER
    with (
        patch("pgnlake.ingest.sources.sample.native.sample_conventions", return_value=(None, 0, 0)),
        patch("pgnlake.ingest.sources.resume.READER_VERSION", 0),
    ):
        pipe(text)
    assert counts(pipe(text)) == (0, 1, 0)
    assert query(LINES)[1] == ("1. Kf1 Kd8", "fr")


@pytest.mark.parametrize("build", [native, portable], ids=["native", "portable"])
def test_the_first_byte_that_is_not_utf8_is_found_wherever_it_stands(build):
    for before, lines in product(range(0, 300, 7), [b"", "é→\n\0\n".encode() * 2]):
        text = lines + b" " * before + b"R\xe9ti" + b" " * 200
        for each, line in [(text, 1 + lines.count(b"\n")), (text.replace(b"\xe9", b"e"), 0)]:
            assert build.Batch(each, stop=len(each), end="end", column=0, keep_games=False).legacy_line == line
