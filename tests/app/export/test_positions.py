"""Positions as EPD, as FENs and as a sheet of diagrams."""

import io
import re
from html.parser import HTMLParser

import chess
import pytest
from helpers.builds import built
from helpers.scans import games_of

import pgnlake
from pgnlake._output import sheet
from pgnlake.queries.output import places

PUZZLES = """[White "<script>alert(1)</script>"]
[Event "a \\"b\\"; c\\\\"]
[FEN "6k1/5ppp/8/8/8/8/8/R3K3 w - - 3 30"]

30. Ra8# 1-0

[FEN "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1"]

1... Ra1# 0-1

1. e4 *
"""


@pytest.fixture(scope="module")
def games():
    return games_of("random", 40)


@pytest.fixture(scope="module", params=["segments", "no index"])
def db(tmp_path_factory, request, games):
    texts = [*games[0], '[FEN "bad"]\n\n1. e4 *\n\n', *games[0][:9]]
    with built(tmp_path_factory.mktemp("positions"), texts, request.param) as db:
        yield db


def lines_of(db, format_, **options):
    count = db.export(text := io.BytesIO(), format=format_, **options)
    lines = text.getvalue().decode().splitlines()
    assert count == len(lines)
    return lines


def test_epd_has_each_match_with_its_counters_and_the_move_that_was_played(db, games):
    search = {"pattern": "check", "every": True, "where": "game_id < 45 AND variant = 'standard'"}
    rows, lines = db.find(**search).to_pylist(), lines_of(db, "epd", **search)
    assert lines_of(db, "fen", **search) == [row["fen"] for row in rows] != []
    for row, line in zip(rows, lines, strict=True):
        board, operations = chess.Board.from_epd(line)
        assert (board.fen(), operations.get("sm")) == (row["fen"], games[1][row["game_id"] - 1][row["ply"]][1])
        assert operations["id"] == f"game {row['game_id']}, ply {row['ply']}"


def test_plies_takes_that_position_of_each_game_that_has_it(db, games):
    notes = []
    fens = [each[20][0].fen() for each in [*games[1], *games[1][:9]] if len(each) > 20]
    assert lines_of(db, "fen", plies=20, on_note=notes.append) == fens
    assert notes == [f"Left out {db.count() - len(fens)} games with no position at ply 20"]
    assert lines_of(db, "fen", plies=20, order_by="game_id DESC", limit=12) == fens[::-1][:12]


@pytest.mark.parametrize("options", [{"plies": 1}, {"pattern": "ply<3", "every": True}])
def test_unique_gives_each_position_where_it_first_comes(db, monkeypatch, options):
    monkeypatch.setattr(places, "_BATCH_HITS", 7)
    fens = lines_of(db, "fen", **options)
    wanted = list({fen.rsplit(" ", 2)[0]: None for fen in fens})
    found = [fen.rsplit(" ", 2)[0] for fen in lines_of(db, "fen", unique=True, **options)]
    assert found == wanted
    assert 10 < len(found) < len(fens)
    assert len(lines_of(db, "fen", unique=True, limit=10, **options)) == 10


def test_unique_takes_transpositions_for_one_opening(imported):
    db = imported("1. d4 d5 2. Nf3 Nf6 *\n\n1. Nf3 d5 2. d4 e6 *\n\n1. e4 e5 2. f4 *\n\n1. c4 *\n\n1. c4 *\n\n")
    assert db.export(text := io.BytesIO(), plies=3, unique=True) == 3
    assert re.findall(rb"\n1\. .*", text.getvalue()) == [b"\n1. d4 d5 2. Nf3 *", b"\n1. e4 e5 2. f4 *", b"\n1. c4 *"]


def test_with_no_search_the_positions_are_those_that_games_are_set_up_in(imported, tmp_path):
    notes = []
    assert imported(PUZZLES).export(tmp_path / "suite.epd", on_note=notes.append) == 2
    first = (tmp_path / "suite.epd").read_text().splitlines()[0]
    assert chess.Board.from_epd(first)[1]["c0"] == "<script>alert(1)</script> - ?, a b c "
    assert first.count(";") == 5
    assert notes[0].startswith("Left out 1 game with no set-up position")


def test_other_variants_give_positions_only_if_they_are_named(imported):
    db, notes = imported('1. e4 *\n\n[Variant "Antichess"]\n\n1. e3 *\n\n[Variant "Horde"]\n\n1. a5 *'), []
    assert len(lines_of(db, "fen", plies=1, on_note=notes.append)) == 1
    assert notes == ["Left out 2 games of other variants; name one with --variant"]
    assert len(lines_of(db, "fen", plies=1, variant="horde")) == 1
    assert lines_of(db, "fen", variant="horde", on_note=id) == []


def test_a_sheet_of_final_positions_gets_a_note(imported):
    notes = []
    lines_of_sheet(imported(PUZZLES), pattern="mate", on_note=notes.append)
    assert notes[0].startswith("No move follows 2 of the diagrams")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.words, self.pieces = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "use" and "figure" in self.tags:
            values = dict(attributes)
            self.pieces.append((values["href"][-1], int(values["x"]) // 45, int(values["y"]) // 45))

    def handle_data(self, data):
        self.words.append(data.strip())


def test_a_sheet_has_diagrams_from_the_side_to_move_and_then_the_solutions(imported, tmp_path):
    assert imported(PUZZLES).export(tmp_path / "sheet.html", on_note=id) == 2
    page = Page((tmp_path / "sheet.html").read_text())
    assert "script" not in page.tags
    assert [(x, y) for letter, x, y in page.pieces if letter == "r"] == [(0, 7), (7, 7)]
    words = [word for word in page.words if re.search(r"to move|Solutions|#$|alert", word)]
    assert [word[:13] for word in words] == [
        *("White to move", "<script>alert", "Black to move"),
        *("Solutions", "30. Ra8#", "1... Ra1#"),
    ]


def test_a_solution_has_the_length_and_the_notation_that_are_asked_for(imported):
    db = imported("1. e4 e5 (1... c5 2. Nf3 d6 3. d4) 2. Nf3 *")
    options = {"moves": "1. e4 c5", "variations": True, "from_match": True, "plies": 2, "notation": "de"}
    assert "<li>2. Sf3 d6</li>" in "".join(lines_of_sheet(db, **options))


def lines_of_sheet(db, **options):
    db.export(text := io.BytesIO(), format="html", **options)
    return text.getvalue().decode().splitlines()


def test_a_sheet_of_too_many_diagrams_is_refused(db, monkeypatch, tmp_path):
    monkeypatch.setattr(sheet, "MAX_DIAGRAMS", 5)
    assert db.export(tmp_path / "five.html", plies=2, limit=5) == 5
    with pytest.raises(pgnlake.UsageError, match="at most 5"):
        db.export(tmp_path / "all.html", plies=2)
    assert not (tmp_path / "all.html").exists()
