"""The command line: what it prints, on which stream, and how it exits."""

import csv
import gzip
import io
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import write_pgn

import pgnlake
import pgnlake.cli

CLASSICS = Path(__file__).resolve().parents[1] / "examples/classics.pgn"
CLUB = """[White "Réti, Richard"]
[Black "Bo"]
[Date "1924.03.22"]
[WhiteElo "2600"]
[Result "1-0"]

1. Nf3 d5 2. d4 1-0

[White "Cy"]
[Black "Di"]

1. d4 d5 2. Nf3 Nf6 *

[White "Ed"]

1. e4 e5 2. Ke3 *
"""
CONTROLS = '[White "a\x1b]0;title\x07\x9b2Jb"]\n\n1. e4 {c\x1b[2Jd} e5\x1b\x07\x9bx *\n'
AFTER_D4_D5_NF3 = "rnbqkbnr/ppp1pppp/8/3p4/3P4/5N2/PPP1PPPP/RNBQKB1R b KQkq - 1 2"
PLAYERS = "SELECT white, white_elo, date FROM games WHERE game_id < 3"
FAILS_MIDWAY = "SELECT CASE WHEN range < 1500000 THEN 1 ELSE error('too far') END FROM range(2000000)"

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs terminals and signals")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def club(tmp_path, monkeypatch):
    """The working folder holds club.pgn, and its games in db."""
    monkeypatch.chdir(tmp_path)
    pgnlake.import_pgn("db", write_pgn(Path("club.pgn"), CLUB))


@pytest.fixture
def run(capsysbinary):
    def run(*arguments):
        status = pgnlake.cli.run(list(map(str, arguments)))
        out, err = capsysbinary.readouterr()
        return Outcome(status, out.decode(errors="surrogateescape"), err.decode())

    return run


@contextmanager
def child(*arguments, **streams):
    # A test run in the background would hand down an ignored SIGINT.
    program = "import signal, pgnlake.cli as c; signal.signal(2, signal.default_int_handler); c.main()"
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    environment = {"TERM": "xterm", "COLUMNS": "100", "NO_COLOR": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", program, *arguments]
    with subprocess.Popen(command, env=os.environ | environment, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def on_terminal(stream, *arguments):
    """Runs with `stream` on a terminal and the other on a pipe."""
    screen, terminal = os.openpty()
    shown = b""
    with child(*arguments, **{stream: terminal}) as process:
        os.close(terminal)
        with suppress(OSError):  # how Linux says that the other end has closed
            while data := os.read(screen, 1 << 16):
                shown += data
        os.close(screen)
        out, err = (shown if text is None else text for text in process.communicate(timeout=60))
    return Outcome(process.returncode, out.decode(), err.decode())


def wait_for(pattern):
    deadline = time.monotonic() + 60
    while not list(Path().glob(pattern)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def game_count(db="db"):
    with pgnlake.open(db) as database:
        return database.count()


def test_import_prints_its_totals(run):
    status, out, err = run("import", "new", CLASSICS)
    assert (status, err) == (0, "")
    assert re.fullmatch(r"Imported 14 games \(717 plies\) into new in \d+\.\d s\n", out)


def test_import_counts_problems_on_standard_error_and_still_succeeds(run):
    status, out, err = run("import", "my games", "club.pgn")
    assert status == 0
    assert out.startswith("Imported 3 games (9 plies) into my games")
    assert err == "1 error: 1 illegal\nTo see them: pgnlake sql 'my games' \"FROM problems\"\n"


def test_import_passes_on_its_options(run):
    assert run("import", "new", CLASSICS, "--compact", "--no-index", "--threads", 1, "--limit", 5).status == 0
    info = json.loads(run("info", "new", "--format", "jsonl").out)
    assert (info["layout"], info["indexed_games"], info["games"]) == ("compact", 0, 5)


def test_import_reads_a_pipe():
    with child("import", "db", "-") as process:
        out, err = process.communicate(gzip.compress(CLASSICS.read_bytes()), timeout=60)
    assert (process.returncode, err, game_count()) == (0, b"", 17)
    assert out.startswith(b"Imported 14 games")


def test_a_strict_import_fails_at_the_first_error(run):
    status, out, err = run("import", "db", CLASSICS, write_pgn(Path("more.pgn"), CLUB.replace("Bo", "Al")), "--strict")
    assert (status, out, game_count()) == (1, "", 3)
    assert err.startswith("pgnlake: more.pgn:16:13: error: 2. Ke3 is illegal")


@pytest.mark.parametrize("command", [["import", "new"], ["check"]], ids=["import", "check"])
def test_each_damaged_source_gets_a_line_and_the_status_is_1(run, command):
    write_pgn(Path("cut.gz"), gzip.compress(CLASSICS.read_bytes())[:-4])
    write_pgn(Path("paper.pgn"), "%PDF-1.7")
    status, out, err = run(*command, "cut.gz", "paper.pgn")
    assert status == 1
    assert "14 games (717 plies)" in out + err
    assert re.search(r"^pgnlake: cut\.gz: .*cut short.*\npgnlake: paper\.pgn: .*a PDF document\n\Z", err, re.M)


def test_check_lists_problems_on_standard_output_and_fails_on_an_error(run):
    status, out, err = run("check", "club.pgn")
    assert status == 1
    assert re.fullmatch(r"club\.pgn:16:13: error: 2\. Ke3 is illegal: .* \[illegal\]\n", out)
    assert re.fullmatch(r"Checked 3 games \(9 plies\) in \d+\.\d s\n1 error: 1 illegal\n", err)


def test_check_passes_sound_games_and_warnings(run):
    assert run("check", CLASSICS)[:2] == (0, "")
    titled = write_pgn(Path("a.pgn"), 'A title\n\n[White "a"]\n\n1. e4 *')
    assert run("check", titled)[:2] == (0, "a.pgn:1:1: warning: this text belongs to no game [stray_text]\n")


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


def test_only_a_table_limits_its_rows_and_it_says_so(run):
    def lines_and_note(count, *options):
        _, out, err = run("sql", "db", f"FROM range({count})", *options)
        return len(out.splitlines()), err

    lines, note = lines_and_note(41)
    assert lines == 2 + 40
    assert note.startswith("Only the first 40 rows are shown")
    assert lines_and_note(40) == (2 + 40, "")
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


def test_info_says_what_the_database_holds(run):
    status, out, err = run("info", "db")
    assert (status, err) == (0, "")
    shown = dict(line.split() for line in out.splitlines())
    assert shown["bytes"] == f"{sum(path.stat().st_size for path in Path('db').glob('*/*')):,}"
    expected = {"layout": "default", "games": "3", "plies": "9", "errors": "1", "warnings": "0"}
    assert {name: shown[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("options", "found"),
    [
        (["--moves", "1. d4 d5 2. Nf3"], [(1, 3), (2, 3)]),
        (["--fen", AFTER_D4_D5_NF3], [(1, 3), (2, 3)]),
        (["--fen", AFTER_D4_D5_NF3, "--limit", 1], [(1, 3)]),
        (["--fen", AFTER_D4_D5_NF3, "--where", "white = 'Cy'", "--limit", 1], [(2, 3)]),
        (["--where", "NOT complete"], [(3, None)]),
        (["--moves", "1. h4"], []),
    ],
)
def test_find_lists_or_counts_the_games(run, options, found):
    games = map(json.loads, run("find", "db", *options, "--format", "jsonl").out.splitlines())
    assert [(game["game_id"], game["ply"]) for game in games] == found
    assert run("find", "db", *options, "--count") == (0, f"{len(found)}\n", "")


def test_find_limits_its_table_but_not_its_count(run):
    run("import", "db", write_pgn(Path("many.pgn"), "1. c4 *\n\n" * 50))
    _, out, err = run("find", "db", "--moves", "1. c4")
    assert len(out.splitlines()) == 2 + 40
    assert err.startswith("Only the first 40 rows")
    assert run("find", "db", "--moves", "1. c4", "--count").out == "50\n"
    assert run("find", "db", "--moves", "1. c4", "--count", "--format", "csv").out == "count\n50\n"


def test_show_prints_tags_moves_and_a_board(run):
    expected = f"""[White "Cy"]
[Black "Di"]

1. d4 d5 2. Nf3 Nf6 *

8  r n b q k b n r
7  p p p . p p p p
6  . . . . . . . .
5  . . . p . . . .
4  . . . P . . . .
3  . . . . . N . .
2  P P P . P P P P
1  R N B Q K B . R
   a b c d e f g h

Ply 3: {AFTER_D4_D5_NF3}
"""
    assert run("show", "db", 2, "--ply", 3) == (0, expected, "")


def test_show_draws_the_last_position_and_says_why_a_game_stops(run):
    out = run("show", "db", 3).out
    assert "\nerror: 2. Ke3 is illegal" in out
    assert out.endswith("Ply 2: rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "db", "gone.pgn"], "gone.pgn: no such file"),
        (["import", "db", "*.zip"], "*.zip: no file matches"),
        (["import", "club.pgn", "club.pgn"], "name the database before the sources"),
        (["check", "gone.pgn"], "gone.pgn: no such file"),
        (["info", "gone"], "gone: no such database"),
        (["sql", ".", "SELECT 1"], "is not a pgnlake database"),
        (["sql", "db", "SELEC 1"], 'syntax error at or near "SELEC"'),
        (["sql", "db", "SELECT winner FROM games"], '"winner" not found'),
        (["sql", "db", " "], "the query is empty"),
        (["sql", "db", "SELECT epd(white) FROM games WHERE game_id = 2"], "pgnlake: bad FEN 'Cy'"),
        (["sql", "db", "FROM games_at('junk')"], "pgnlake: bad FEN 'junk'"),
        (["find", "db", "--fen", "8/8/8/8/8/8/8/8 w - - 0 1"], "exactly one king"),
        (["find", "db", "--fen", "junk", "--count"], "bad FEN 'junk'"),
        (["find", "db", "--moves", "1. e4 e4"], "e4 is illegal"),
        (["find", "db", "--moves", "1. e4", "--where", "elo > 1"], '"elo" not found'),
        (["show", "db", 4], "there is no game 4"),
        (["show", "db", 1, "--ply", 4], "game 1 has only 3 plies"),
    ],
    ids=lambda value: " ".join(map(str, value)) if isinstance(value, list) else "",
)
def test_a_fault_in_data_or_query_gets_one_message_and_status_1(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (1, "")
    assert err.startswith("pgnlake: ")
    assert err.count("pgnlake: ") == 1
    assert message in err
    assert not re.search("Traceback|Python|UDF", err)


@pytest.mark.parametrize("command", [["sql", "db"], ["find", "db", "--where"]], ids=["sql", "find"])
def test_sql_that_is_not_utf8_gets_a_message(run, command):
    latin1 = b"white = 'R\xe9ti'".decode(errors="surrogateescape")
    status, _, err = run(*command, latin1)
    assert status in (0, 1, 2)
    assert status == 0 or err.startswith("pgnlake: ")


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_query_that_fails_midway_spares_the_file_that_was_there(run, name):
    Path(name).write_text("earlier")
    status, out, err = run("sql", "db", FAILS_MIDWAY, "-o", name)
    assert (status, out) == (1, "")
    assert re.fullmatch("pgnlake: .*too far\n", err)
    assert Path(name).read_text() == "earlier"
    assert sorted(map(str, Path().iterdir())) == ["club.pgn", "db", name]


def test_an_output_file_needs_its_folder(run):
    status, _, err = run("sql", "db", PLAYERS, "-o", "gone/out.csv")
    assert status == 1
    assert "cannot write gone/out.csv: No such file or directory" in err


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "frobnicate",
        "import db",
        "import db club.pgn --threads 0",
        "import db club.pgn --limit -1",
        "check",
        "sql db x --format xml",
        "sql db x --file club.pgn",
        "sql db --file gone.sql",
        "find db --fen x --moves e4",
        "show db first",
    ],
)
def test_wrong_usage_has_status_2(run, arguments):
    status, out, err = run(*arguments.split())
    assert (status, out) == (2, "")
    assert err.startswith(("Usage: pgnlake", "pgnlake: "))


@pytest.mark.parametrize("command", ["", *pgnlake.cli.cli.commands])
def test_each_help_has_an_example(run, command):
    status, out, err = run(*command.split(), "--help")
    assert (status, err) == (0, "")
    assert re.search(rf"Example:\n +pgnlake {command}", out)


def test_the_package_runs_as_a_module():
    out = subprocess.check_output([sys.executable, "-m", "pgnlake", "--version"], text=True, timeout=60)
    assert out == f"pgnlake, version {pgnlake.__version__}\n"


def assert_no_controls(text):
    assert not re.findall(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", text.replace("\r\n", "\n"))


@pytest.mark.parametrize(
    "arguments",
    [
        ["show", "db", 4],
        ["find", "db"],
        ["sql", "db", "SELECT text FROM comments UNION ALL SELECT unread FROM problems"],
        ["sql", "db", "SELECT error(white) FROM games WHERE game_id = 4"],
        ["sql", "db", "PIVOT games ON white USING count(*) GROUP BY result"],
        ["check", "bell\x07.pgn"],
        ["import", "new", "bell\x07.pgn", "--strict"],
    ],
    ids=["show", "find", "cells", "error", "header", "check", "strict"],
)
def test_control_characters_from_a_file_are_replaced(run, arguments):
    pgnlake.import_pgn("db", write_pgn(Path("bell\x07.pgn"), CONTROLS))
    _, out, err = run(*arguments)
    assert "\N{REPLACEMENT CHARACTER}" in out + err
    assert_no_controls(out + err)


@posix_only
@pytest.mark.parametrize("format_", ["csv", "jsonl"])
def test_control_characters_reach_a_pipe_but_not_a_terminal(run, format_):
    pgnlake.import_pgn("db", write_pgn(Path("a.pgn"), CONTROLS))
    arguments = ["sql", "db", "SELECT white FROM games WHERE game_id = 4", "--format", format_]
    assert "\x9b2Jb" in run(*arguments).out
    shown = on_terminal("stdout", *arguments).out
    assert "title" in shown
    assert_no_controls(shown)


@posix_only
def test_parquet_is_not_written_to_a_terminal():
    status, out, err = on_terminal("stdout", "sql", "db", PLAYERS, "--format", "parquet")
    assert (status, out) == (2, "")
    assert "name a file with -o" in err


@posix_only
def test_a_table_far_too_wide_for_the_terminal_gets_a_line_for_each_column():
    out = on_terminal("stdout", "sql", "db", "FROM games LIMIT 1").out
    assert re.search(r"^white +Réti, Richard\r\nblack +Bo\r$", out, re.M)


@posix_only
@pytest.mark.parametrize(
    ("command", "result"),
    [(["import", "new"], "Imported 3 games"), (["check"], "club.pgn:16:13: error")],
    ids=["import", "check"],
)
def test_a_terminal_shows_progress_with_rate_and_time_left(command, result):
    _, out, err = on_terminal("stderr", *command, "club.pgn")
    assert re.search(r"100%.* 3 games .*(B/s|bytes/s|\?).*\d:\d\d:\d\d", err)
    assert out.startswith(result)
    assert_no_controls(out)


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [["sql", "db", "FROM range(1000000)", "--format", "csv"], ["check", "bad.pgn"]],
    ids=["sql", "check"],
)
def test_a_closed_pipe_ends_the_command_quietly(arguments):
    write_pgn(Path("bad.pgn"), '[White "a"]\n\n1. e5 *\n\n' * 10_000)
    with child(*arguments) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 128 + signal.SIGPIPE)


@posix_only
@pytest.mark.parametrize("threads", ["1", "2"])
def test_an_interrupted_import_adds_nothing(threads):
    before = {path: path.read_bytes() for path in Path("db").glob("[!.]*/*")}
    with child("import", "db", CLASSICS, "-", "--threads", threads) as process:
        process.stdin.write(CLASSICS.read_bytes() * 200)  # more than a pipe holds, so reading has begun
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == (b"", b"pgnlake: interrupted\n")
    assert (process.returncode, game_count()) == (130, 3)
    assert {path: path.read_bytes() for path in Path("db").glob("*/*")} == before


@posix_only
def test_an_interrupted_query_leaves_no_file():
    with child("sql", "db", "FROM range(10000000000)", "-o", "out.csv") as process:
        wait_for("*.partial")
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20) == (b"", b"pgnlake: interrupted\n")
    assert process.returncode == 130
    assert sorted(map(str, Path().iterdir())) == ["club.pgn", "db"]


@posix_only
@pytest.mark.parametrize("value", ["hash(i)", "fen_at(packed_moves, i % 3)"])
def test_a_query_that_is_still_working_can_be_interrupted(value):
    query = f"SET threads = 1; COPY (SELECT 1) TO 'begun.csv'; SELECT max({value}) FROM games, range(1e11::BIGINT) t(i)"
    with child("sql", "db", query) as process:
        wait_for("begun.csv")
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20) == (b"", b"pgnlake: interrupted\n")
    assert process.returncode == 130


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
