"""The command line. It calls the public API and prints."""

import gc
import io
import os
import re
import sys
from collections import Counter
from pathlib import Path

import click

import pgnlake
from pgnlake._arguments import shown_name

from . import export_commands, import_commands, preparation_commands, query_commands, upkeep_commands
from .interrupts import ReliableInterrupts
from .terminal import printable

_DATA_AT_FAULT = 1
_USAGE = 2
_BY_SIGNAL = 128
_PIPE_CLOSED = 141
_TASKS = {
    "Get games in": ("import", "check", "openings"),
    "Search": ("find", "explore", "sql", "show", "players", "serve"),
    "Prepare": ("novelties", "repertoire"),
    "Get games out": ("export", "book", "attach"),
    "Keep a database": ("info", "duplicates", "edit", "remove", "optimize", "verify"),
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by task, with their summaries in one column."""
        width = max(map(len, self.commands))
        for task, names in _TASKS.items():
            with formatter.section(task):
                summaries = (self.commands[name].get_short_help_str(2 * formatter.width) for name in names)
                formatter.write_dl([(name.ljust(width), text) for name, text in zip(names, summaries, strict=True)])

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Refuse an option that is repeated. Click would drop all but its last value, and so take the wrong games."""
        name, command, arguments = super().resolve_command(ctx, args)
        if command is not None:
            # A trial parse, which converts nothing and leaves other faults to the real one.
            trial = click.Context(command, ctx, name, resilient_parsing=True)
            _, _, given = command.make_parser(trial).parse_args(list(arguments))
            for option, times in Counter(given).items():
                if times > 1 and isinstance(option, click.Option) and _takes_one_value(option):
                    flag = max(option.opts, key=len)
                    raise click.UsageError(f"{flag} is given more than once, but takes one value", trial)
        return name, command, arguments


def _takes_one_value(option: click.Option) -> bool:
    return not (option.multiple or option.is_flag or option.count)


@click.group(
    cls=_Commands,
    commands=[
        command
        for module in (import_commands, query_commands, preparation_commands, export_commands, upkeep_commands)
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
    _prepare_streams()
    status = run(sys.argv[1:])
    gc.freeze()  # or Python would go through them all several times as it exits
    sys.exit(status)


def _prepare_streams() -> None:
    """Allow for a standard stream that is closed, or whose encoding lacks a player's letters."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    interrupts = ReliableInterrupts()
    try:
        with interrupts, cli.make_context("pgnlake", arguments) as context:
            cli.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show(message := io.StringIO())  # which may quote an argument
        click.echo(re.sub(r"\w+://[^\s()']+", lambda url: shown_name(url[0]), message.getvalue()), err=True, nl=False)
        return error.exit_code
    except pgnlake.Error as error:
        return _fail(str(error), _USAGE if isinstance(error, pgnlake.UsageError) else _DATA_AT_FAULT)
    except KeyboardInterrupt:
        return _fail("interrupted", _BY_SIGNAL + interrupts.number)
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
