"""What the tests of the command line share."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pytest

import pgnlake
import pgnlake.cli
from helpers.support import ROOT

CLASSICS = ROOT / "examples/classics.pgn"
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


@contextmanager
def child(*arguments, prelude="", **streams):
    # A test run in the background would hand down an ignored SIGINT.
    program = f"import signal, pgnlake.cli as c; signal.signal(2, signal.default_int_handler)\n{prelude}\nc.main()"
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
