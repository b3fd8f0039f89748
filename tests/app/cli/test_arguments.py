"""Help, wrong usage, and the one message that a fault gets."""

import re
import subprocess
import sys

import pytest
from helpers.command_line import PLAYERS

import pgnlake
import pgnlake.cli

pytestmark = pytest.mark.usefixtures("club")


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
    assert status == 1
    assert re.fullmatch("pgnlake: the (query|condition) is not UTF-8 text\n", err)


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
