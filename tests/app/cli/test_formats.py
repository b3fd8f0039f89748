"""`pgnlake sql`: where queries come from, and how rows are written."""

import csv
import io
import json
import re
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers.command_line import FAILS_MIDWAY, PLAYERS, on_terminal, posix_only

import pgnlake
import pgnlake.cli

pytestmark = pytest.mark.usefixtures("club")


EXPECTED_TEXT = {
    "table": (
        "white          white_elo  date\n"
        "-------------  ---------  ----------\n"
        "Réti, Richard       2600  1924-03-22\n"
        "Cy\n"
    ),
    "csv": 'white,white_elo,date\n"Réti, Richard",2600,1924-03-22\nCy,,\n',
    "jsonl": (
        '{"white":"Réti, Richard","white_elo":2600,"date":"1924-03-22"}\n{"white":"Cy","white_elo":null,"date":null}\n'
    ),
}


@pytest.mark.parametrize("format_", EXPECTED_TEXT)
def test_sql_prints_each_text_format_or_writes_it_to_a_file(run, format_):
    assert run("sql", "db", PLAYERS, "--format", format_) == (0, EXPECTED_TEXT[format_], "")
    assert run("sql", "db", PLAYERS, "-o", f"out.{format_}") == (0, "", "")
    assert Path(f"out.{format_}").read_bytes() == EXPECTED_TEXT[format_].encode()


def test_format_outranks_the_suffix_and_a_dash_is_standard_output(run):
    run("sql", "db", PLAYERS, "--format", "csv", "-o", "out.jsonl")
    assert Path("out.jsonl").read_bytes() == EXPECTED_TEXT["csv"].encode()
    assert run("sql", "db", PLAYERS, "-o", "-").out == EXPECTED_TEXT["table"]


def test_parquet_keeps_values_and_types_in_a_file_or_a_pipe(run):
    assert run("sql", "db", "FROM games", "-o", "out.parquet") == (0, "", "")
    piped = run("sql", "db", "FROM games", "--format", "parquet").out.encode(errors="surrogateescape")
    with pgnlake.open("db") as db:
        assert pq.read_table("out.parquet") == pq.read_table(pa.BufferReader(piped)) == db.sql("FROM games")


@pytest.mark.parametrize(("format_", "lines"), [("table", 5), ("csv", 4), ("jsonl", 3)])
def test_every_column_of_games_can_be_printed(run, format_, lines):
    status, out, err = run("sql", "db", "FROM games", "--format", format_)
    assert (status, len(out.splitlines()), err) == (0, lines, "")


@pytest.mark.parametrize(("format_", "text"), [("table", "a\n-\n"), ("csv", "a\n"), ("jsonl", "")])
def test_a_result_with_no_rows_keeps_its_header(run, format_, text):
    assert run("sql", "db", "SELECT 1 AS a WHERE false", "--format", format_) == (0, text, "")


@pytest.mark.parametrize("name", ["two words", 'a"b', "_rows"])
def test_a_json_column_may_have_any_name(run, name):
    quoted = name.replace('"', '""')
    assert json.loads(run("sql", "db", f'SELECT 1 AS "{quoted}"', "--format", "jsonl").out) == {name: 1}


def test_a_query_may_come_from_a_file_or_standard_input(run, monkeypatch):
    Path("players.sql").write_text(f"-- the first two\n{PLAYERS};\n", encoding="utf-8-sig")
    assert run("sql", "db", "--file", "players.sql").out == EXPECTED_TEXT["table"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PLAYERS.encode())))
    assert run("sql", "db").out == EXPECTED_TEXT["table"]


@posix_only
def test_a_table_is_cut_on_a_terminal_and_it_says_so():
    _, out, err = on_terminal("stdout", "sql", "db", "FROM range(41)")
    assert len(out.splitlines()) == 2 + 40
    assert err.startswith("Only the first 40 rows are shown")
    assert on_terminal("stdout", "sql", "db", "FROM range(40)").err == ""
    assert on_terminal("stdout", "sql", "db", "FROM range(41)", "-o", "all.txt").err == ""
    assert len(Path("all.txt").read_text().splitlines()) == 2 + 41


def test_elsewhere_a_table_has_every_row(run):
    def lines_and_note(count, *options):
        _, out, err = run("sql", "db", f"FROM range({count})", *options)
        return len(out.splitlines()), err

    assert lines_and_note(25_000) == (2 + 25_000, "")
    assert lines_and_note(99, "--limit", 50) == (2 + 50, "")
    assert lines_and_note(99, "--limit", 0) == (2, "")
    assert lines_and_note(150_000, "--format", "csv") == (1 + 150_000, "")
    assert lines_and_note(150_000, "--format", "jsonl", "--limit", 70_000) == (70_000, "")


def test_csv_guards_against_formulas_unless_raw(run):
    formulas = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", '=T("a,b")\nc']
    harmless = ["+7", "-0.5", "1-0", "a=b", 'say "a";\r\nb', ""]
    query = " UNION ALL ".join(f"""SELECT '{text}' AS "=name", -1 AS n""" for text in formulas + harmless)

    def first_column(*options):
        out = run("sql", "db", query, "--format", "csv", *options).out
        records = list(csv.reader(io.StringIO(out, newline="")))
        assert {number for _, number in records[1:]} == {"-1"}
        return [text for text, _ in records]

    assert first_column() == ["'=name", *(f"'{text}" for text in formulas), *harmless]
    assert first_column("--raw") == ["=name", *formulas, *harmless]


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_query_that_fails_midway_spares_the_file_that_was_there(run, name):
    Path(name).write_text("earlier")
    status, out, err = run("sql", "db", FAILS_MIDWAY, "-o", name)
    assert (status, out) == (1, "")
    assert re.fullmatch("pgnlake: .*too far\n", err)
    assert Path(name).read_text() == "earlier"
    assert sorted(map(str, Path().iterdir())) == ["club.pgn", "db", name]


def test_a_file_name_that_shows_no_format_is_refused(run):
    assert run("sql", "db", "FROM games", "-o", "games.xlsx").status == 2
    assert not Path("games.xlsx").exists()


def test_odd_results_give_files_that_other_programs_read(run):
    query = "SELECT 1 / 0 AS a, 2 AS a"
    assert json.loads(run("sql", "db", query, "--format", "jsonl").out) == {"a": None, "a_1": 2}
    assert run("sql", "db", query, "-o", "twice.parquet").status == 0
    assert pq.read_table("twice.parquet").column_names == ["a", "a_1"]
    refused = run("sql", "db", "SELECT INTERVAL 1 DAY", "-o", "interval.parquet")
    assert (refused.status, "cast it" in refused.err) == (1, True)
