"""`openings` takes its table as a spreadsheet saves it."""

import csv
import io

import pytest
from helpers.support import rows, write_pgn

import pgnlake

TABLE = [["eco", "name", "pgn"], ["A04", 'Réti, "old"; main', "1. Nf3"], ["B20", "Sicilian", "1. e4 c5"]]


def saved(table, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(table)
    return text.getvalue()


FORMS = {
    "commas": saved(TABLE),
    "semicolons": saved(TABLE, delimiter=";"),
    "tabs": saved(TABLE, delimiter="\t"),
    "all quoted": saved(TABLE, delimiter="\t", quoting=csv.QUOTE_ALL),
    "old Mac": saved(TABLE, lineterminator="\r"),
    "title": 'sep=;\n"My names, from a pgn\n;;\n' + saved(TABLE, delimiter=";"),
    "empty rows and columns": saved([[], *(["", *row, ""] for each in TABLE for row in (each, ["", " ", ""]))]),
    "other headers": saved(
        [[" PGN", "Notes", "Name ", "ECO"], *([pgn, "a\nb", name, eco] for eco, name, pgn in TABLE[1:])]
    ),
    "joined, with marks": "".join("\N{BYTE ORDER MARK}" + saved([TABLE[0], row]) for row in TABLE[1:]),
    "Windows-1252": saved(TABLE).encode("cp1252"),
    "UTF-16": saved(TABLE, delimiter="\t").encode("utf-16"),
}


@pytest.fixture
def load(imported, tmp_path):
    db = imported("1. Nf3 *\n\n1. e4 c5 *\n")

    def load(table):
        pgnlake.openings(tmp_path / "imported-1", write_pgn(tmp_path / "table", table))
        return rows(db, "SELECT eco, name FROM game_openings ORDER BY game_id")

    return load


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_names(load, form):
    assert load(FORMS[form]) == [("A04", 'Réti, "old"; main'), ("B20", "Sicilian")]


def test_a_plain_tsv_keeps_its_quotation_marks(load):
    assert load('name\tpgn\n"Old" Réti\t1. Nf3\n') == [(None, '"Old" Réti')]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('Title\n\nname,pgn\n"A\nB",1. e4\n\nC,1. e5\n', "table:7: .*e5 is illegal"),
        ("eco;name;pgn\nA04;;1. Nf3\n", "table:2: the row has no name"),
        ("eco;name;pgn\nA04;Réti\n", "table:2: the row has no pgn"),
        ("pgn,name\n1. Nf3,Réti, main\n", "table:2: it has more cells than the header"),
        ('name,pgn\n"Réti,1. Nf3\nSicilian,1. e4 c5\n', "table:2: .*quotes do not pair up"),
        ("name,pgn,Name\n", "table:1: two columns are named name"),
        ("eco,title,moves\nA04,Réti,1. Nf3\n", "names no opening: .* a header with name, pgn"),
        ("", "names no opening"),
    ],
)
def test_a_fault_is_named_with_its_line(load, table, message):
    with pytest.raises(pgnlake.SourceError, match=message):
        load(table)
