"""A cluster that cannot do the work says why. Each is started by the test, and bound to this machine."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client
from helpers.command_line import child

import pgnlake

pytestmark = [
    pytest.mark.usefixtures("club"),
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"),
]

MISSING = "sys.modules['pgnlake'] = None"
OLDER = "import pgnlake; pgnlake.__version__ = '0.0.1'"
LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def start():
    """`start(prelude, *arguments)` runs a command of Dask's until the test ends."""
    with ExitStack() as running:

        def start(prelude, *arguments):
            program = f"import sys; {prelude}; from dask.__main__ import main; main()"
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(Path.cwd())}
            process = subprocess.Popen([sys.executable, "-c", program, *arguments, *LOCAL], env=environment, **quiet)
            running.callback(running.enter_context(process).kill)

        yield start


def start_scheduler(start, prelude="pass"):
    start(prelude, "scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    for _ in range(600):
        try:
            return json.loads(Path("scheduler.json").read_text())["address"]
        except (OSError, ValueError):
            time.sleep(0.1)
    pytest.fail("the scheduler did not start")


def start_worker(start, address, prelude="pass"):
    start(prelude, "worker", address, "--no-nanny", "--nthreads", "1")


def assert_refused(message, **cluster):
    with pytest.raises(pgnlake.ClusterError, match=message):
        pgnlake.import_pgn("new", "club.pgn", **cluster)
    assert not Path("new").exists()
    with pgnlake.open("db") as db, pytest.raises(pgnlake.ClusterError, match=message):
        db.count(pattern="P:d4", **cluster)


def test_a_scheduler_without_pgnlake_is_named(start):
    assert_refused("the Dask scheduler cannot import pgnlake", scheduler=start_scheduler(start, MISSING))


def test_a_worker_with_another_version_is_named(start):
    address = start_scheduler(start)
    start_worker(start, address, OLDER)
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=60)
        assert_refused(r"the Dask worker at tcp://127\.0\.0\.1:\d+ has pgnlake 0\.0\.1; install", client=client)


@pytest.mark.parametrize(
    ("command", "prelude", "status", "ending"),
    [
        (("import", "new", "club.pgn"), MISSING, 1, "a Dask worker cannot import pgnlake"),
        (("find", "db", "--pattern", "P:d4", "--count"), "pass", 0, ""),
    ],
    ids=["an import, and a worker without pgnlake", "a search, and a good worker"],
)
def test_a_wait_for_workers_is_announced_and_a_late_one_is_tested(start, command, prelude, status, ending):
    address = start_scheduler(start)
    with child(*command, "--scheduler", address, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().startswith(b"Waiting for workers")
        start_worker(start, address, prelude)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out.strip()) == (status, b"" if status else b"2")
    assert ending.encode() in err
    assert b"Traceback" not in err
