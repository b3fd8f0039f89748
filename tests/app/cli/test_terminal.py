"""The command line on a terminal, in a pipe, and under Ctrl-C."""

import re
import signal
import time
from pathlib import Path

import pytest
from helpers.command_line import CLASSICS, CONTROLS, PLAYERS, child, game_count, on_terminal, posix_only, wait_for
from helpers.support import write_pgn

import pgnlake
import pgnlake.cli

pytestmark = pytest.mark.usefixtures("club")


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


CARELESS_LIBRARY = """
import os, time, pgnlake

def press():
    signal.raise_signal(signal.SIGINT)
    time.sleep(0.3)

class Finalizer:
    def __del__(self):
        press()

def swallow():
    try:
        press()
    except KeyboardInterrupt:
        pass

def replace():
    try:
        press()
    except KeyboardInterrupt:
        raise RuntimeError("the query failed") from None

def clean_up_slowly():
    try:
        press()
    finally:
        time.sleep(0.1)
        print("clean", end="")

def carry_on():
    signal.raise_signal(signal.SIGINT)
    print("as if the input had ended")

def load():
    with open("fragile.py", "w") as module:
        module.write("from __main__ import *\\ntry: press()\\nexcept KeyboardInterrupt: os.abort()")
    import fragile

def open_carelessly(db, **options):
    {}()
    time.sleep(60)

pgnlake.open = open_carelessly
"""


@posix_only
@pytest.mark.parametrize("habit", ["swallow", "Finalizer", "replace", "clean_up_slowly", "carry_on", "load"])
def test_an_interrupt_gets_through_whatever_a_library_does_with_it(habit):
    with child("info", "db", prelude=CARELESS_LIBRARY.format(habit)) as process:
        out, err = process.communicate(timeout=30)
    assert (process.returncode, err) == (130, b"pgnlake: interrupted\n")
    assert out == (b"clean" if habit == "clean_up_slowly" else b"")
