"""The command line. It calls the public API and prints."""

import gc
import io
import os
import sys
from pathlib import Path

import click

import pgnlake

from . import reading, upkeep, writing
from .interrupts import SureInterrupts
from .terminal import printable

_DATA_AT_FAULT = 1
_USAGE = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


@click.group(
    commands=[
        command
        for module in (writing, reading, upkeep)
        for command in vars(module).values()
        if isinstance(command, click.Command)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(pgnlake.__version__, prog_name="pgnlake")
def cli() -> None:
    """Index chess games: PGN archives in, Parquet out, SQL and position search on top.

    \b
    Example:
      pgnlake import masters games.pgn.zst
      pgnlake find masters --moves "1. e4 c5" --where "white_elo > 2600"
    """


def main() -> None:
    # numpy's linear algebra, which pgnlake never uses, would start a spinning thread on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # loading the libraries makes many objects, and none is garbage
    _ready_streams()
    status = run(sys.argv[1:])
    gc.freeze()  # or Python would go through them all several times as it exits
    sys.exit(status)


def _ready_streams() -> None:
    """A stream may be closed, or in an encoding that lacks a player's letters."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def run(arguments: list[str]) -> int:
    """Returns the exit status."""
    try:
        with SureInterrupts(), cli.make_context("pgnlake", arguments) as context:
            cli.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except pgnlake.Error as error:
        return _fail(str(error), _USAGE if isinstance(error, pgnlake.UsageError) else _DATA_AT_FAULT)
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)
    except BrokenPipeError:
        # The reader, such as head, has had enough. Python would try the flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        return _fail(f"{error.filename or 'the output'}: {error.strerror or error}", _DATA_AT_FAULT)
    except MemoryError:
        return _fail("out of memory; fewer threads need less", _DATA_AT_FAULT)
    return 0


def _fail(message: str, status: int) -> int:
    click.echo("pgnlake: " + "\n".join(map(printable, message.split("\n"))), err=True)
    return status
