"""Setting tags on stored games gives the rows that an import of the changed PGN does."""

import re
from collections import defaultdict
from itertools import count

import pyarrow as pa
import pytest
from helpers.cases import CASES, load, pgn_of
from helpers.support import rows, write_pgn

import pgnlake
from pgnlake.ingest.revise.known_tags import check_tag
from pgnlake.ingest.revise.tags import tags_of, with_tags
from pgnlake.ingest.write.parquet import read_parquet
from pgnlake.store import schemas
from pgnlake.store.errors import UsageError

CLOCKS = "1. e4 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} 2. Nf3 {[%clk 0:02:55]} Nc6 {[%clk 0:02:51] Solid.}"
MATE = "1. f3 e5 2. g4 Qh4#"
THIRD_CHECK = "1. e4 e5 2. Bc4 Nc6 3. Bxf7+ Kxf7 4. Qh5+ Ke6 5. Qf5+"
HILL = "1. e4 a6 2. Ke2 a5 3. Kd3 a4 4. Kd4"
PLAYERS = '[WhiteA "a"][BlackA "b"][WhiteB "c"][BlackB "d"]'
MATCH = "1A. e4 {179} 1B. f3 {178} 1b. e5 {177} 2B. g4 {170} 2b. Qh4# {171}"
ODD_TEXT = ' "a"] \\ \\" {b} [c] ; % “é” 象棋 🙂 \\'
EVERY_COLUMN = {
    "Event": ODD_TEXT,
    "Date": "9 March 2024",
    "UTCDate": "2024.03.10",
    "UTCTime": "00:08:09",
    "TimeControl": "40/5400+30",
    "WhiteFideId": "1503014",
    "BlackTitle": "GM",
    "Mood": ODD_TEXT,
}


@pytest.fixture
def stored(tmp_path):
    """`stored(pgn)` imports it, and gives the tables."""
    numbers = count()

    def import_and_read(pgn):
        folder = tmp_path / str(next(numbers))
        pgnlake.import_pgn(folder, write_pgn(tmp_path / "games.pgn", pgn), compact=True)
        return tables_in(folder)

    return import_and_read


def tables_in(folder):
    files = {name: sorted(folder.glob(f"{name}/*.parquet")) for name in schemas.READ_TABLES}
    return {
        name: pa.concat_tables(read_parquet(path, name) for path in paths) for name, paths in files.items() if paths
    }


def contents(tables, leave_out=("source_column",)):
    for name, table in tables.items():
        assert table.schema == schemas.TABLES[name]
        table.validate(full=True)
    return {
        name: table.select([column for column in table.column_names if column not in leave_out]).to_pylist()
        for name, table in tables.items()
    }


def tag_text(tags):
    return "".join('[{} "{}"]'.format(name, re.sub(r'["\\]', r"\\\g<0>", value)) for name, value in tags.items())


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ('[White "a"][Black "b"] 1. e4 *', {"white": "c"}, '[White "c"][Black "b"] 1. e4 *'),
        ('[WHITE "a"][Site "s"][white "b"] *', {"White": "c"}, '[White "c"][Site "s"][White "c"] *'),
        ('[mood "a"][Site "s"] *', {"MOOD": "b", "eco": "A00"}, '[mood "b"][Site "s"][ECO "A00"] *'),
        ('[WhiteElo "1500"][Site "s"] *', {"WhiteElo": "?"}, '[WhiteElo "?"][Site "s"] *'),
        ('[Site "s"][site "t"] 1. e4 1-0', {"Site": ""}, "1. e4 1-0"),
        ('[Site ""][Round "1"] *', {"Site": ""}, '[Round "1"] *'),
        (f"{CLOCKS} 0-1", EVERY_COLUMN, f"{tag_text(EVERY_COLUMN)} {CLOCKS} 0-1"),
        (f'[TimeControl "180+2"] {CLOCKS} *', {"TimeControl": "-"}, f'[TimeControl "-"] {CLOCKS} *'),
        ('[UTCDate "2024.03.10"][UTCTime "07:08:09"] *', {"UTCDate": ""}, '[UTCTime "07:08:09"] *'),
        ('[Date "2020.13.45"] 1. e5 *', {"Date": "2020.??.??"}, '[Date "2020.??.??"] 1. e5 *'),
        ('[Date "2020.13.45"] *', {"Site": "s"}, '[Date "2020.13.45"][Site "s"] *'),
        ('[Date "2020.01.01"] 1. e4 *', {"Date": "04/03/2020"}, '[Date "04/03/2020"] 1. e4 *'),
        ('[White "a"b"][White Elo "1"][a(b) "c"] *', {"White": "c"}, '[White "c"][White Elo "1"][a(b) "c"] *'),
        ('[Result "1-0"] 1. e4 0-1', {"Result": "0-1"}, '[Result "0-1"] 1. e4 0-1'),
        ('[Result "1-0"] 1. e4 0-1', {"Result": ""}, "1. e4 0-1"),
        ('[Result "1-0"] 1. e4 0-1', {"Site": "s"}, '[Result "1-0"][Site "s"] 1. e4 0-1'),
        ('[Result "1-0"] 1. e4 1-0', {"Result": ""}, "1. e4 1-0"),
        ('[Result "won"] 1. e4 1-0', {"Site": "s"}, '[Result "won"][Site "s"] 1. e4 1-0'),
        ('[Result "won"] 1. e4 1-0', {"Result": "*"}, '[Result "*"] 1. e4 *'),
        (f"{MATE} 0-1", {"Result": "1-0"}, f'[Result "1-0"] {MATE} 1-0'),
        (f"{MATE} 1-0", {"Result": "1-0"}, f'[Result "1-0"] {MATE} 1-0'),
        (f"{MATE} 1-0", {"Result": "1/2-1/2"}, f'[Result "1/2-1/2"] {MATE} 1/2-1/2'),
        (f"{MATE} 1-0", {"Result": "0-1"}, f'[Result "0-1"] {MATE} 0-1'),
        (
            f'[Variant "Three-check"] {THIRD_CHECK} *',
            {"Result": "0-1"},
            f'[Variant "Three-check"][Result "0-1"] {THIRD_CHECK} 0-1',
        ),
        (
            f'[Variant "King of the Hill"] {HILL} *',
            {"Result": "0-1"},
            f'[Variant "King of the Hill"][Result "0-1"] {HILL} 0-1',
        ),
        ('[Variant "Shogi"] 1. P7f 1-0', {"Site": "s"}, '[Variant "Shogi"][Site "s"] 1. P7f 1-0'),
        ('[FEN "8/8"] 1. e4 1-0', {"Site": "s"}, '[FEN "8/8"][Site "s"] 1. e4 1-0'),
        (f"{PLAYERS} {MATCH} 1-0", {"Result": "0-1"}, f'{PLAYERS}[Result "0-1"] {MATCH} 0-1'),
        (
            f"{PLAYERS} {MATCH} 1-0",
            {"whitebelo": "2000", "TimeControl": "180+1"},
            f'{PLAYERS}[WhiteBElo "2000"][TimeControl "180+1"] {MATCH} 1-0',
        ),
    ],
)
def test_an_edit_is_as_if_imported(stored, before, change, after):
    def among_others(pgn):
        return f'[Date "1.2.3"] 1. d4 d4 *\n\n{pgn}\n\n[Result "1-0"][TimeControl "60"] {CLOCKS} 0-1\n'

    tables = stored(among_others(before))
    expected = contents(stored(among_others(after)))
    assert contents(with_tags(tables, {2: change})) == expected
    in_pieces = {name: pa.concat_tables([table[:1], table[1:]]) for name, table in tables.items()}
    assert contents(with_tags(in_pieces, {2: change, 99: change})) == expected


@pytest.mark.parametrize("path", sorted(CASES.glob("*.json")), ids=lambda path: path.stem)
def test_every_stored_case_can_be_edited(stored, tmp_path, path):
    folder = tmp_path / "cases"
    sources = [write_pgn(tmp_path / f"{case['id']}.pgn", pgn_of(case)) for case in load(path) if case["games"]]
    pgnlake.import_pgn(folder, sources, compact=True)
    tables = tables_in(folder)
    ids = tables["games"]["game_id"].to_pylist()
    in_view = defaultdict(list)
    with pgnlake.open(folder) as db:
        for game_id, name, value in rows(db, "SELECT game_id, name, value FROM tags ORDER BY game_id, seq"):
            in_view[game_id].append((name, value))
    assert tags_of(tables["games"]) == [in_view[game_id] for game_id in ids]

    same = {game_id: {name: value for name, value in tags[:1] if value} for game_id, tags in in_view.items()}
    assert with_tags(tables, same) == tables

    # Every row is read again, both times.
    marked = with_tags(tables, {game_id: {"Mood": ODD_TEXT} for game_id in ids})
    assert tags_of(marked["games"]) == [[*in_view[game_id], ("Mood", ODD_TEXT)] for game_id in ids]
    assert contents(with_tags(marked, {game_id: {"mood": ""} for game_id in ids}), ()) == contents(tables, ())


def test_tables_come_and_go_with_their_rows(stored):
    other = pa.table({"a": pa.array([], pa.int8())})
    tables = stored(f"{MATE} 0-1") | {"other": other}
    wrong = with_tags(tables, {1: {"Result": "1-0"}})
    assert wrong["problems"]["message"].to_pylist() == ["the result is 1-0 but White is checkmated"]
    right = with_tags(wrong, {1: {"Result": "0-1"}})
    assert set(right) == {"games", "other"}
    assert right["other"] is other


def test_a_match_shares_its_tags(stored):
    tables = stored(f"{PLAYERS} {MATCH} 1-0")
    assert with_tags(tables, {2: {"WhiteA": "e"}})["games"]["white"].to_pylist() == ["e", "c"]
    with pytest.raises(UsageError, match="for WhiteElo, set WhiteAElo or WhiteBElo"):
        with_tags(tables, {1: {"whiteelo": "2000"}})
    with pytest.raises(UsageError, match="one match, so they cannot differ in site"):
        with_tags(tables, {1: {"Site": "a"}, 2: {"site": "b"}})


def test_what_cannot_be_stored_is_refused(stored):
    tables = stored(tag_text({f"T{number}": "a" for number in range(1000)}) + " *")
    with pytest.raises(UsageError, match="more than 1,000 tags"):
        with_tags(tables, {1: {"Site": "a"}})
    with pytest.raises(UsageError, match="line break"):
        with_tags(tables, {1: {"T1": "a\nb"}})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Date", ["", "?", "-", "????.??.??", "????.03.14", "1990.??.??", "1990", "2024.02.29", "14 March 2020"]),
        ("utctime", ["00:00:00", "7:08:09", "??:??:??"]),
        ("WhiteElo", ["2850", "0", "?", "-"]),
        ("BlackFideId", ["1503014", "0"]),
        ("Result", ["1-0", "0-1", "1/2-1/2", "*", ""]),
        ("Source", [ODD_TEXT]),
        ("my_tag", ["a"]),
        ("white_elo", [""]),
    ],
)
def test_valid_tags_pass(name, values):
    for value in values:
        check_tag(name, value)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        *[(name, "a", "no tag name") for name in ("", "White Elo", "1st", "Wéiß", "a\n", 'a"', "a" * 256)],
        *[("Site", value, "line break") for value in ("a\n", "a\rb", "a\u2028b")],
        ("Site", "a\tb", "U+0009, a control character"),
        ("Site", "\udce9", "U+DCE9, a surrogate"),
        *[(name, "", "what the moves mean") for name in ("fen", "SetUp", "VARIANT")],
        ("result", "draw", "write 1-0, 0-1, 1/2-1/2 or *"),
        *[("Date", value, "a date such as") for value in ("2023.02.29", "04/03/2020", "today", "20x0.01.01", "99")],
        ("UTCDate", "2020.13.01", "a date such as"),
        *[("UTCTime", value, "a time such as") for value in ("24:00:00", "12:30", "00:00")],
        *[("BlackBElo", value, "at most 5 digits") for value in ("27OO", "-5", "123456", "2700.5")],
        ("WhiteFideId", "x1", "at most 18 digits"),
        ("white_elo", "2000", "set WhiteElo"),
        ("Time_Control", "60", "set TimeControl"),
        ("opening_variation", "a", "set Variation"),
        ("utc_date", "2020.01.01", "set UTCDate"),
        ("year", "2020", "set Date"),
        ("source", "a", "write Source"),
    ],
)
def test_invalid_tags_are_refused(name, value, cause):
    with pytest.raises(UsageError, match=re.escape(cause)):
        check_tag(name, value)
