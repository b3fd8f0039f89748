"""Run one command and measure the whole process."""

import os
import shlex
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

Command = Sequence[str | Path]

CHECKOUT = Path(__file__).resolve().parents[2]
CAN_PIN = hasattr(os, "sched_setaffinity")

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
KEPT_OUTPUT_BYTES = 64 * 1024
QUOTED_LINES = 12


class Failure(Exception):
    """A command did not do its job, so its time means nothing."""


@dataclass(frozen=True)
class ProcessResult:
    """A process that has ended. ``stdout`` and ``stderr`` hold only the end of a long output."""

    status: int
    stdout: str
    stderr: str
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int


def child(module: str, *arguments: str | Path, python: str | Path = sys.executable) -> Command:
    """Return the command that runs one of the programs in ``children``."""
    return [python, "-m", f"benchmarks.children.{module}", *arguments]


def exited_cleanly(finished: ProcessResult) -> bool:
    return finished.status == 0


def run(
    command: Command, *, pinned: bool = False, succeeded: Callable[[ProcessResult], bool] = exited_cleanly
) -> ProcessResult:
    """Run a command to its end, on one core if ``pinned``. Raises Failure unless it succeeded."""
    words = [str(word) for word in command]
    # Files rather than pipes: nothing has to be drained while the clock runs.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr, _affinity(pinned):
        started = time.perf_counter()
        try:
            process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, cwd=CHECKOUT)
        except OSError as error:
            raise Failure(f"{shlex.join(words)} did not start: {error}") from error
        try:
            _, wait_status, usage = os.wait4(process.pid, 0)
        except KeyboardInterrupt:
            process.kill()
            process.wait()
            raise
        wall_seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        finished = ProcessResult(
            status=process.returncode,
            stdout=_tail(stdout),
            stderr=_tail(stderr),
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            wall_seconds=wall_seconds,
            peak_bytes=usage.ru_maxrss * MAXRSS_UNIT,
        )
    if not succeeded(finished):
        raise Failure(_describe(words, finished))
    return finished


@contextmanager
def _affinity(pinned: bool) -> Iterator[None]:
    """Confine this process to one core for a while, so that a child inherits that limit."""
    if not (pinned and CAN_PIN):
        yield
        return
    allowed = os.sched_getaffinity(0)
    # The first core usually takes more than its share of interrupts.
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _tail(output: IO[bytes]) -> str:
    size = output.seek(0, os.SEEK_END)
    output.seek(max(0, size - KEPT_OUTPUT_BYTES))
    return output.read().decode(errors="replace")


def _describe(words: Sequence[str], finished: ProcessResult) -> str:
    status = finished.status
    ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    last_lines = (finished.stderr.strip() or finished.stdout.strip()).splitlines()[-QUOTED_LINES:]
    quoted = textwrap.indent("\n".join(last_lines), "    ")
    return f"{shlex.join(words)} {ending}\n{quoted}".rstrip()
