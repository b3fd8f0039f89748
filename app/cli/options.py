"""The options that several commands share. Each has the name of the API's keyword."""

from collections.abc import Callable
from functools import partial, reduce, update_wrapper
from typing import Any, TypeAlias, TypeVar, cast

import click

import pgnlake
from pgnlake._arguments import OPTIONS, is_source, local_path
from pgnlake._memory import keep_freed_memory

from .output import FORMATS, TABLE_ROWS
from .terminal import echo_notes

OpenDatabase: TypeAlias = Callable[[], pgnlake.Database]
Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def _flag(name: str) -> Callable[[Command], Command]:
    """Return the flag for a field of `Selection`."""
    option = OPTIONS[name]
    settings: dict[str, Any] = {"is_flag": True} if option.kind is bool else {"multiple": option.kind is list}
    if option.kind is int:
        settings["type"] = click.IntRange(min=option.least)
    elif option.choices:
        settings["type"] = click.Choice(option.choices, case_sensitive=False)
    flag = "--" + name.rstrip("_").replace("_", "-")
    spellings = dict.fromkeys([flag, flag.replace("color", "colour")])
    return click.option(*spellings, name, metavar=option.metavar, help=option.help, **settings)


threads = _flag("threads")
scheduler = _flag("scheduler")
order_by = _flag("order_by")
limit = partial(click.option, "--limit", type=click.IntRange(min=0), metavar="N")
row_limit = limit(help=f"At most N rows. Default: all, or {TABLE_ROWS} in a table on a terminal.")
game_limit = limit(help="At most N games.")


def database_command(function: Callable[..., None]) -> click.Command:
    """Make a command whose first argument is the database."""
    return click.command()(click.argument("db")(function))


def query_command(function: Callable[..., None]) -> click.Command:
    """Make a command whose first argument is a database or a source. It is given `open_db` in the place of that."""

    def command(db: str, encoding: str | None, **keywords: Any) -> None:
        if is_source(db):
            keep_freed_memory(keywords.get("threads"))
        function(
            partial(pgnlake.open, db, encoding=encoding, threads=keywords.get("threads"), on_note=_echo), **keywords
        )

    encoding = click.option("--encoding", metavar="NAME", help="If DB is a PGN file: its encoding, such as cp1251.")
    return database_command(encoding(update_wrapper(command, function)))


def where(help: str) -> Callable[[Command], Command]:
    """Return a --where that may be given several times. The command gets None, or a tuple of conditions."""
    return click.option(
        "--where",
        metavar="SQL",
        multiple=True,
        callback=lambda context, parameter, conditions: conditions or None,
        help=f"{help} If there are several, all must hold.",
    )


def output_path(*, required: bool = False, may_be_folder: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "-o",
        "--output",
        "path",
        required=required,
        type=click.Path(dir_okay=may_be_folder),
        callback=lambda context, parameter, name: name if name is None else local_path(name, "file to write"),
        help="Write to this file; compressed if it ends in .zst, .gz, .bz2, .xz or .zip.",
    )


def output(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice([*FORMATS, *formats])
    return _together(
        click.option("--format", "format_", type=choice, help="Default: by -o's suffix, else table."),
        output_path(),
        click.option("--raw", is_flag=True, help="In CSV, do not put ' before text that looks like a formula."),
    )


def _echo(note: str) -> None:
    echo_notes([note])


def _with_notes(command: Command) -> Command:
    """Pass the command `on_note` among its options, so that a search's notes go to standard error."""
    return cast(Command, update_wrapper(partial(command, on_note=_echo), command))


selection = _together(
    *(_flag(name) for name, option in OPTIONS.items() if option.help and name != "order_by"), _with_notes
)
