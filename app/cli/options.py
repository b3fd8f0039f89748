"""The options that several commands share. Each has the name of the API's keyword."""

from collections.abc import Callable
from functools import partial, reduce, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

import click

from .output import FORMATS, TABLE_ROWS
from .terminal import echo_notes

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


threads = click.option("--threads", type=click.IntRange(min=1), metavar="N", help="Default: all cores.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
row_limit = click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"At most N rows. Default: all, or {TABLE_ROWS} in a table.",
)
game_limit = click.option("--limit", type=click.IntRange(min=0), metavar="N", help="At most N games.")


def where(help: str) -> Callable[[Command], Command]:
    """A --where that may be given several times. The command gets None, or a tuple of conditions."""
    return click.option(
        "--where",
        metavar="SQL",
        multiple=True,
        callback=lambda context, parameter, conditions: conditions or None,
        help=f"{help} If there are several, all must hold.",
    )


def output_path(*, required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "-o",
        "--output",
        "path",
        required=required,
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write to this file; compressed if it ends in .zst, .gz, .bz2, .xz or .zip.",
    )


def output(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice([*FORMATS, *formats])
    return _together(
        click.option("--format", "format_", type=choice, help="Default: by -o's suffix, else table."),
        output_path(),
        click.option("--raw", is_flag=True, help="In CSV, do not put ' before text that looks like a formula."),
    )


def _with_notes(command: Command) -> Command:
    """Hands it `on_note` among its options, so that a search's notes go to standard error."""
    return cast(Command, update_wrapper(partial(command, on_note=lambda note: echo_notes([note])), command))


def selection() -> Callable[[Command], Command]:
    return _together(
        click.option("--fen", help="The position. Fields left off after the side to move match anything."),
        click.option("--moves", help='The position, as the moves that lead to it: "1. e4 c5".'),
        where("A condition on the columns of games."),
        click.option("--player", metavar="NAME_OR_FIDE_ID", help="Only this person's games; =NAME is one spelling."),
        click.option("--opponent", metavar="NAME_OR_FIDE_ID", help="Only games against this person."),
        click.option("--color", type=click.Choice(["white", "black"], case_sensitive=False), help="The player's side."),
        click.option("--since", metavar="DATE", help="From this year, month or day on: 1985, 1985-10 or 1985-10-15."),
        click.option("--until", metavar="DATE", help="Up to the end of this year, month or day."),
        click.option("--variant", metavar="NAME", help="Such as crazyhouse. Default: standard and Chess960."),
        click.option("--material", metavar="KRPvKR", help="White's pieces, v, Black's. P* is any number of pawns."),
        click.option("--pattern", multiple=True, help='Such as "P:d !P:c,e". Several must occur in order.'),
        click.option("--either-color", is_flag=True, help="Also the material or patterns with the colours swapped."),
        click.option("--for", "for_", type=click.IntRange(min=1), metavar="N", help="They hold for N plies in a row."),
        threads,
        scheduler,
        _with_notes,
    )
