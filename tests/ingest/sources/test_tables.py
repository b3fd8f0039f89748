"""Tables as sources."""

import datetime
import decimal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
import pytest
from helpers.support import import_with, rows, write_pgn
from helpers.tables import as_parquet, games_in, lichess_games

import pgnlake

pytestmark = pytest.mark.usefixtures("in_scratch")

TABLE, PGN = lichess_games(300)
NOON = datetime.datetime(2024, 1, 31, 12, 34, 56)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expected")
    pgnlake.import_pgn(folder / "db", write_pgn(folder / "a.pgn", PGN))
    return games_in(folder / "db")


def saved(name, table, **options):
    Path(name).parent.mkdir(exist_ok=True)
    return write_pgn(Path(name), as_parquet(table, **options))


def as_pandas():
    pytest.importorskip("pandas")
    return TABLE.to_pandas(date_as_object=False).astype({"Event": "category"}).set_axis([7] * len(TABLE))


@pytest.mark.parametrize(
    "source",
    [
        lambda: saved("named-otherwise.bin", TABLE, row_group_size=70),
        lambda: TABLE.to_reader(max_chunksize=33),
        lambda: polars.from_arrow(TABLE).with_columns(polars.col("WhiteTitle").cast(polars.Categorical)),
        as_pandas,
        lambda: duckdb.connect().from_arrow(TABLE),
        lambda: saved("d/1.parquet", TABLE[:100]).parent and saved("d/2.parquet", TABLE[100:]).parent,
    ],
    ids=["parquet", "reader", "polars", "pandas", "duckdb", "folder"],
)
def test_a_table_gives_the_rows_of_its_pgn(source, expected):
    pgnlake.import_pgn("db", source())
    assert games_in("db") == expected


def test_a_table_resumes_and_is_known_again(expected):
    source = saved("a.parquet", TABLE[:200])
    import_with(Path("db"), [source], limit=77, chunk_bytes=3000, threads=2)
    assert import_with(Path("db"), [source], chunk_bytes=100, threads=2).games == 123
    assert pgnlake.import_pgn("db", source).notes == ["a.parquet is already imported"]
    assert pgnlake.import_pgn("db", saved("a.parquet", TABLE)).games == 100
    assert games_in("db") == expected
    assert pgnlake.import_pgn("db", saved("a.parquet", TABLE[10:]), prune=True).pruned == 10
    with pgnlake.open("db") as db:
        assert rows(db, "SELECT DISTINCT game_id - source_line FROM games") == [(10,)]


def test_a_table_in_memory_is_a_pipe():
    where = "white_elo > 2000"
    wanted = [number for number, elo in enumerate(TABLE["WhiteElo"].to_pylist(), 1) if elo > 2000]
    assert pgnlake.import_pgn("db", TABLE, where=where).games == len(wanted)
    assert pgnlake.import_pgn("db", TABLE, where=where).games == 0
    with pgnlake.open("db") as db:
        assert rows(db, "SELECT source, source_line FROM games ORDER BY 2") == [("<table>", row) for row in wanted]
    assert pgnlake.remove("db", source="<table>").games_removed == len(wanted)


def test_a_piped_parquet_file():
    command = [sys.executable, "-m", "pgnlake", "check", "-"]
    assert b"Checked 300 games" in subprocess.run(command, input=as_parquet(TABLE), capture_output=True).stderr


@pytest.mark.parametrize("tags", [{}, {"White": "w"}])
def test_a_bad_row_is_one_game_and_harms_no_other(tags):
    bad = {
        "1. e4 {never closed": (1, "truncated"),
        "e5 } 1. d4": (0, "illegal"),
        "1. e4 (1. d4": (1, "truncated"),
        "1. e4 e5": (2, None),
        "1. e4 ; to the end": (1, None),
        "1. e4 \x1e e5 \0\0\0\0 2. Nf3": (3, None),
        "": (0, None),
        None: (0, None),
        "what?": (0, "unreadable"),
        '[Black "b"]\n\n1. e4 *': (1, None),
        '[Black "b"]\n\n1. e4 *\n\n[Black "c"]\n\n1. d4 d5 *': (1, "unreadable"),
        "1. e4 e5\n\n1. d4 d5 2. c4": (2, "unreadable"),
        "1. e4 1-0 and so on": (1, "stray_text"),
        "1. e4\ne5\r\n2. Ke3": (2, "illegal"),
    }
    cells = [cell for each in bad for cell in (each, "e4 e5 Nf3 {fine} Nc6")]
    table = pa.Table.from_pylist([tags | {"movetext": cell} for cell in cells])
    import_with(Path("db"), [table], chunk_bytes=200)
    with pgnlake.open("db") as db:
        plies = [plies for each, _ in bad.values() for plies in (each, 4)]
        assert rows(db, "SELECT source_line, ply_count FROM games ORDER BY game_id") == list(enumerate(plies, 1))
        problems = [(2 * row + 1, 2 * row + 1, code) for row, (_, code) in enumerate(bad.values()) if code]
        assert rows(db, "SELECT source_line, game_id, code FROM problems ORDER BY 1") == problems


def test_a_problem_names_the_row_and_the_place_in_its_moves(run):
    saved("a.parquet", pa.table({"White": ["a", "b", "c"], "MoveText": ["1. e4", "1. d4", "1. e4 e5 2. Ke3"]}))
    assert run("check", "a.parquet").out.startswith("a.parquet:3:13: error: 2. Ke3 is illegal")


def test_values_and_names_of_tags():
    berlin = pa.array([NOON.replace(hour=23, minute=0, second=0)], pa.timestamp("s", "+01:00"))
    columns = [
        ("Note", ['a "b"] \\'], "Note", 'a "b"] \\'),
        ("note", ['x\r\n\n[White "y"]\x1e'], "note_2", 'x  [White "y"] '),
        ("two words]", [True], "two_words_", "true"),
        ("2nd", [1.5], "Tag_2nd", "1.5"),
        ("", [12345678901234.0], "Tag_", "12345678901234"),
        ("Gap", [float("nan")], None, None),
        ("Nothing", [None], None, None),
        ("BlackRatingDiff", [5.0], "BlackRatingDiff", "+5"),
        ("Prize", [decimal.Decimal("1.50")], "Prize", "1.50"),
        ("Big", pa.array([2**64 - 1], pa.uint64()), "Big", str(2**64 - 1)),
        ("Start", [datetime.time(1, 2, 0, 500000)], "Start", "01:02:00.5"),
        ("End", [NOON], "End", "2024.01.31 12:34:56"),
        ("Old", [NOON.replace(year=1851)], "Old", "1851.01.31 12:34:56"),
        ("Date", berlin, "Date", "2024.02.01"),
        ("UTCTime", berlin, "UTCTime", "23:00:00"),
        ("EventDate", pa.array([NOON.date()], pa.date64()), "EventDate", "2024.01.31"),
        ("Level", pa.array([3]).dictionary_encode(), "Level", "3"),
    ]
    table = pa.table({name: values for name, values, *_ in columns} | {"movetext": ["1. e4"]})
    tags = pgnlake.read(table, "tags").read_all()
    found = dict(zip(tags["name"].to_pylist(), tags["value"].to_pylist(), strict=True))
    assert found == {name: text for *_, name, text in columns if name}
    assert not pgnlake.check(table).warnings


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            as_parquet(pa.table({"White": ["a"], "moves": ["e4"]})),
            "named movetext.*this has: White, moves",
        ),
        (as_parquet(pa.table({"movetext": [["e4"]]})), "movetext must be text"),
        (as_parquet(pa.table({"movetext": ["e4"], "clocks": [[1]]})), "the column clocks has the type list"),
        (as_parquet(TABLE[:0]), "the table has no rows"),
        (as_parquet(TABLE)[:-9], "the Parquet file is cut short or damaged"),
    ],
    ids=range(5),
)
def test_a_table_that_cannot_be_read(data, message):
    with pytest.raises(pgnlake.IncompleteImportError, match=f"a.parquet: .*{message}"):
        pgnlake.import_pgn("db", write_pgn(Path("a.parquet"), data))


def test_a_reader_that_fails_is_not_taken_for_whole():
    def batches():
        yield from TABLE.to_batches()
        raise RuntimeError("the cursor was closed")

    report = pgnlake.check(pa.RecordBatchReader.from_batches(TABLE.schema, batches()))
    assert report.games == 300
    assert "the cursor was closed" in report.failures[0]
    with pytest.raises(pgnlake.UsageError, match="not a LazyFrame"):
        pgnlake.check(polars.LazyFrame({"movetext": ["e4"]}))


def test_other_parquet_files_in_a_folder_are_passed_over():
    saved("d/results.parquet", pa.table({"points": [[1]]}))
    write_pgn(Path("d/half-written.parquet"), b"PAR1\x15")
    pgnlake.import_pgn("d/db", write_pgn(Path("d/a.pgn"), PGN))
    assert pgnlake.import_pgn("db", "d").games == 300
    with pytest.raises(pgnlake.SourceError, match="no PGN files in the folder"):
        pgnlake.check("db")
    saved("d/games.parquet", TABLE)
    assert "half-written.parquet" in pgnlake.check("d").failures[0]


@pytest.mark.parametrize("scale", [0, 1, 10])
def test_a_whole_decimal_has_no_point(scale):
    values = pa.array([Decimal(1500), Decimal(0)], pa.decimal128(20, scale))
    tags = pgnlake.read(pa.table({"Value": values, "movetext": ["1. e4"] * 2}), "tags").read_all().to_pylist()
    assert [tag["value"] for tag in tags if tag["name"] == "Value"] == ["1500", "0"]
