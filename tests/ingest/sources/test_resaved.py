"""The sample games, saved again as other programs and people would."""

import codecs
import re

import pytest
from helpers.support import ROOT, rows

import pgnlake

CLEAN = (ROOT / "examples" / "classics.pgn").read_text().replace("Reti", "Réti")
QUERIES = (
    "SELECT * EXCLUDE (source, source_line, headers) FROM games",
    "SELECT game_id, seq, lower(name) FROM tags",
    "FROM variations",
    "FROM comments",
    "FROM nags",
)


def in_movetext(change):
    return re.sub(r"(?m)^[^\[\n].*", lambda line: change(line[0]), CLEAN)


RESAVED = {
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in ("utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no empty lines": CLEAN.replace("\n\n", "\n"),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "one line": CLEAN.replace("\n", " "),
    "glued": CLEAN.replace("\n\n[", "["),
    "indented": CLEAN.replace("\n", " \t\n    "),
    "a word a line": in_movetext(lambda line: line.replace(" ", "\n")),
    "tabs": in_movetext(lambda line: line.replace(" ", "\t")),
    "joined numbers": in_movetext(lambda line: re.sub(r"(\d\.) (?=[a-hKQRBNO]\S)", r"\1", line)),
    "no results": re.sub(r"(?m)(1-0|0-1|1/2-1/2)$", "", CLEAN),
    "titles": "Famous games\n============\n\n" + CLEAN.replace("\n\n[", "\n\nThe next game, 1 of many:\n["),
    "a footer": CLEAN + "\nPage 1 of 1\n\x1a",
    "tags in capitals": re.sub(r"(?m)^\[\w+", lambda name: name[0].upper(), CLEAN),
    "spaces in tags": re.sub(r'(?m)^\[(\w+) (".*")\]', r"[ \1\t\2 ]", CLEAN),
    "curly quotes": re.sub(r'"(.*)"\]', r"“\1”]", CLEAN),
    "curly quotes in cp1252": re.sub(r'"(.*)"\]', r"“\1”]", CLEAN).encode("cp1252"),
    "single quotes": re.sub(r'"(.*)"\]', r"'\1']", CLEAN),
    "dashed dates": re.sub(r"(\d{4})\.(..)\.(..)", r"\1-\2-\3", CLEAN),
    "marks between games": CLEAN.encode().replace(b"\n\n[", b"\n\n" + codecs.BOM_UTF8 + b"["),
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_file_gives_what_the_clean_one_does(imported, form):
    assert RESAVED[form] not in (CLEAN, CLEAN.encode())
    clean, resaved = imported(CLEAN), imported(RESAVED[form])
    for query in QUERIES:
        assert rows(resaved, f"{query} ORDER BY ALL") == rows(clean, f"{query} ORDER BY ALL"), query


def test_a_file_cut_anywhere_gives_the_moves_before_the_cut_and_never_another(imported):
    game = '[Event "a"]\n[Result "1-0"]\n\n1. e4 {x} e5 (1... c5 $1) 2. Nf3 Nc6 3. Bb5 Nge7 4. O-O a6 1-0'
    whole = "1. e4 e5 2. Nf3 Nc6 3. Bb5 Nge7 4. O-O a6"
    db = imported(game)
    for size in range(len('[Event "'), len(game)):
        try:
            [(moves,)] = rows(db, "SELECT fen_after(?)", [game[:size]])
        except pgnlake.QueryError as error:
            assert re.search("the text ends|never closed", str(error)), game[:size]  # noqa: PT017
        else:
            assert db.count(fen=moves) == 1, game[:size]
    assert rows(db, "SELECT movetext(packed_moves) FROM games") == [(whole,)]


def test_another_encoding_can_be_named(imported):
    pgn = '[White "Таль"]\n\n1. e4 e5 2. Кf3 *'
    db = imported(pgn.encode("cp1251"), encoding="cp1251")
    assert rows(db, "SELECT white, notation, ply_count FROM games") == [("Таль", "ru", 3)]
    with pytest.raises(pgnlake.UsageError, match="no text encoding"):
        imported(pgn, encoding="zip")


@pytest.mark.parametrize(
    ("written", "date", "year", "warning"),
    [
        *[
            (written, "2020-03-14", 2020, None)
            for written in (
                "2020/3/14",
                "20200314",
                "2020-03-14 18:30:00",
                "2020-03-14T18:30",
                "14.03.2020",
                "3/14/2020",
                "14 March 2020",
                "Mar 14th, 2020",
                "14-MAR-2020",
            )
        ],
        ("03.03.2020", "2020-03-03", 2020, None),
        *[(written, None, 2020, None) for written in ("2020", "2020.03.??", "March 2020", "??.??.2020", "2020.00.00")],
        ("????.??.??", None, None, None),
        ("04/03/2020", None, 2020, "either way round"),
        ("2020-02-30", None, 2020, "no such date"),
        ("2020.02.30", None, 2020, "no such date"),
        ("14/03/20", None, None, "year of four digits"),
        ("last spring", None, None, "year of four digits"),
    ],
)
def test_a_date_is_read_if_it_has_one_meaning(imported, written, date, year, warning):
    db = imported(f'[Date "{written}"]\n\n1. e4 *')
    assert rows(db, "SELECT date::VARCHAR, year FROM games") == [(date, year)]
    assert rows(db, "SELECT value FROM tags") == [(written,)]
    assert [warning in message for (message,) in rows(db, "SELECT message FROM problems")] == [True] * bool(warning)


def test_no_game_is_read_across_a_run_of_nul_bytes(imported):
    text = "".join(
        f'[White "{white}"]\n[Black "{black}"]\n\n1. e4 e5 1-0\n\n' for white, black in ("ab", "cd", "ef", "gh")
    )
    start, end = text.index('[Black "d"]'), text.index('[Black "f"]')
    db = imported(text[:start] + "\0" * (end - start) + text[end:] + "1. d4 d5 " + "\0" * 5000)
    assert rows(db, "SELECT white, black FROM games") == [("a", "b"), (None, "f"), ("g", "h")]
    assert rows(db, "SELECT code, unread FROM problems") == [
        ("truncated", '[White "c"]'),
        ("stray_text", None),
        ("truncated", "1. d4 d5"),
        ("stray_text", None),
    ]


def test_a_tag_among_the_moves_starts_no_game(imported):
    db = imported('[Event "A"]\n\n1. e4 e5 [Diagram "x"] 2. Nf3 Nc6 *')
    assert rows(db, "SELECT ply_count FROM games") == [(4,)]
    assert rows(db, "SELECT code, unread FROM problems") == [("stray_text", '[Diagram "x"]')]


def test_a_file_that_ends_with_a_moves_number_was_cut(imported):
    assert rows(imported('[Result "1-0"]\n\n1. e4 e5 2. '), "SELECT code, ply FROM problems") == [("truncated", 3)]
