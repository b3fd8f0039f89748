"""The commands that read a database."""

import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import reduce
from pathlib import Path
from typing import BinaryIO, TypeVar

import click

import pgnlake

from .output import FORMATS, TABLE_ROWS, Output
from .terminal import counted

Command = TypeVar("Command", bound=Callable[..., None])


_output_path = click.option(
    "-o",
    "--output",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file; compressed if it ends in .zst, .gz, .bz2, .xz or .zip.",
)


def _output_options(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice([*FORMATS, *formats])
    return _together(
        click.option("--format", "format_", type=choice, help="Default: by -o's suffix, else table."),
        _output_path,
        click.option("--raw", is_flag=True, help="In CSV, do not put ' before text that looks like a formula."),
    )


def _selection_options() -> Callable[[Command], Command]:
    return _together(
        click.option("--fen", help="The position. Its two move counters are ignored."),
        click.option("--moves", help='The position, as the moves that lead to it: "1. e4 c5".'),
        click.option("--where", metavar="SQL", help="A condition on the columns of games."),
    )


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


_limit = click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"At most N rows. Default: all, or {TABLE_ROWS} in a table.",
)


@click.command()
@click.argument("db")
@click.argument("query", required=False)
@click.option("--file", type=click.File("rb"), help="Read the query from this file.")
@_limit
@_output_options()
def sql(
    db: str,
    query: str | None,
    file: BinaryIO | None,
    limit: int | None,
    format_: str | None,
    path: Path | None,
    raw: bool,
) -> None:
    """Run a DuckDB query: QUERY, the one in --file, or the one on standard input.

    The views are games, player_games, tags, moves, positions, variations, nags, comments and problems.

    \b
    Example:
      pgnlake sql masters "SELECT san, count(*) FROM moves WHERE ply = 1 GROUP BY san"
    """
    if query is not None and file:
        raise click.UsageError("give a QUERY or --file, not both")
    if query is None and not file and sys.stdin.isatty():
        raise click.UsageError("give a QUERY or --file")
    output = Output.choose(format_, path, raw, limit)
    with pgnlake.open(db) as database:
        if query is None:
            query = (file or sys.stdin.buffer).read().decode("utf-8-sig", errors="replace")
        output.write(database.stream(query))


@click.command()
@click.argument("db")
@_selection_options()
@_limit
@click.option("--count", is_flag=True, help="Print only how many games there are.")
@_output_options("pgn")
def find(
    db: str,
    fen: str | None,
    moves: str | None,
    where: str | None,
    limit: int | None,
    count: bool,
    format_: str | None,
    path: Path | None,
    raw: bool,
) -> None:
    """List the games that reach a position, by any order of moves.

    \b
    Example:
      pgnlake find masters --moves "1. d4 Nf6 2. c4 e6" --where "year >= 2020"
    """
    output = Output.choose(format_, path, raw, limit)
    with pgnlake.open(db) as database:
        if output.format == "pgn" and not count:
            with output.open() as file:
                database.export(file, fen=fen, moves=moves, where=where, limit=limit)
        elif not count:
            output.write(database.find(fen, moves=moves, where=where, limit=output.rows_wanted).to_reader())
        elif output.format == "table" and not path:
            click.echo(database.count(fen, moves=moves, where=where, limit=limit))
        else:
            output.write_record({"count": database.count(fen, moves=moves, where=where, limit=limit)})


@click.command()
@click.argument("db")
@_selection_options()
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="At most N games.")
@click.option("--notation", metavar="NAME", default="san", help="Such as long, figurine, descriptive, de or fr.")
@_output_path
def export(
    db: str, fen: str | None, moves: str | None, where: str | None, limit: int | None, notation: str, path: Path | None
) -> None:
    """Write games as PGN, with all their tags and annotations.

    \b
    Example:
      pgnlake export masters --where "year = 2024" -o 2024.pgn.zst
    """
    with pgnlake.open(db) as database, Output.choose("pgn", path, False, limit).open() as file:
        games = database.export(file, fen=fen, moves=moves, where=where, limit=limit, notation=notation)
    if path:
        click.echo(f"Exported {counted(games, 'game', 'games')} to {path}", err=True)


@click.command()
@click.argument("db")
@click.argument("game_id", type=click.IntRange(1, 2**63 - 1))
@click.option("--ply", type=click.IntRange(0, 2**31 - 1), metavar="N", help="The board to draw. Default: the last.")
def show(db: str, game_id: int, ply: int | None) -> None:
    """Print a game's tags, its moves and a board.

    \b
    Example:
      pgnlake show masters 1 --ply 20
    """
    from .game_text import describe_game

    with pgnlake.open(db) as database:
        click.echo(describe_game(database, game_id, ply))


@click.command()
@click.argument("db")
@_output_options()
def info(db: str, format_: str | None, path: Path | None, raw: bool) -> None:
    """Say what a database holds.

    \b
    Example:
      pgnlake info masters
    """
    output = Output.choose(format_, path, raw, None)
    with pgnlake.open(db) as database:
        output.write_record(asdict(database.info()))
