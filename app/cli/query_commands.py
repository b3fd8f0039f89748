"""The commands that read a database."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import click

import pgnlake
from pgnlake._database import PORT
from pgnlake._sql import what_recipe_counts

from . import options
from .output import FORMATS, Output
from .table import write_moves
from .terminal import counted, echo_notes, printable


def _listing(flag: str, print_list: Callable[[], None], help: str) -> Callable[[options.Command], options.Command]:
    """Return a flag that prints a list and exits, and so needs no database."""

    def callback(context: click.Context, parameter: click.Parameter, is_wanted: bool) -> None:
        if is_wanted:
            print_list()
            context.exit()

    return click.option(flag, is_flag=True, is_eager=True, expose_value=False, callback=callback, help=help)


def _list_recipes() -> None:
    for name, text in pgnlake.recipes().items():
        first, *rest = (line.removeprefix("-- ") for line in text.splitlines())
        click.echo(f"{name:28}{first}")
        for line in rest:
            if line.startswith("$"):
                click.echo(f"{'':30}{line[1:]}")


def _list_presets() -> None:
    for name, preset in pgnlake.presets().items():
        flags = [f"--material {preset.material!r}"] if preset.material else []
        flags += [f"--pattern {preset.pattern!r}"] if preset.pattern else []
        lasting = f", for {preset.lasts} plies or to the game's end" if preset.lasts > 1 else ""
        click.echo(f"{name:24}{preset.description}\n{'':26}{' '.join(flags)} --either-color{lasting}")
        if preset.other_names:
            click.echo(f"{'':26}also called {', '.join(preset.other_names)}")


def _parse_parameters(parameters: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, equals, value in (each.partition("=") for each in parameters):
        if not equals:
            raise click.UsageError("a parameter is NAME=VALUE")
        if name.lower() in map(str.lower, values):  # as DuckDB compares them
            raise click.UsageError(f"--parameter {name} is given more than once, but takes one value")
        values[name] = value
    return values


@options.query_command
@click.argument("query", required=False)
@click.option("--file", type=click.File("rb"), help="Read the query from this file.")
@click.option("--recipe", metavar="NAME", help="Run a ready-made query.")
@_listing("--recipes", _list_recipes, "List those, and exit.")
@click.option("--parameter", "parameters", multiple=True, metavar="NAME=VALUE", help="Text for the query's $NAME.")
@options.selection
@options.row_limit
@options.output()
def sql(
    open_db: options.OpenDatabase,
    query: str | None,
    file: BinaryIO | None,
    recipe: str | None,
    parameters: tuple[str, ...],
    **selection: Any,
) -> None:
    """Run a DuckDB query: QUERY, a recipe, the one in --file, or the one on standard input.

    The views are games, players, player_games, tags, moves, move_details, positions, variations, nags, comments,
    problems and game_openings. With options that choose games, they have only those.

    \b
    Example:
      pgnlake sql masters "SELECT san, count(*) FROM moves WHERE ply = 1 GROUP BY san"
      pgnlake sql masters --recipe plans --moves "1. e4 c6 2. d4 d5 3. e5" --since 2020
    """
    given = sum(each is not None for each in (query, file, recipe))
    if given > 1 or (not given and sys.stdin.isatty()):
        raise click.UsageError("give one of a QUERY, --file and --recipe")
    if click.get_current_context().params["db"] == "-" and (not given or file is sys.stdin.buffer):
        raise click.UsageError("standard input has the games, so give the query as an argument or in a file")
    values = _parse_parameters(parameters)
    output = Output.taken_from(selection)
    with open_db() as database:
        if query is None and recipe is None:
            file = file or sys.stdin.buffer
            query = file.read().decode("utf-8-sig", errors="replace")
        if query is not None and output.path:
            from pgnlake._output.guard import check_query_destination

            check_query_destination(output.path, query, values, file)
        for role in ("player", "opponent") if recipe else ():
            if "%" not in values.get(role, "%"):
                echo_notes([f"{role.title()}: {database.player(values[role])}"])
        output.write(database.stream(query, values or None, recipe=recipe, **selection))
    if recipe and not output.has_rows:
        echo_notes([f"There are no rows. {what_recipe_counts(recipe)}".rstrip()])


@options.database_command
@click.option("--schema", metavar="NAME", help="Call the views NAME.games and so on.")
def attach(db: str, schema: str | None) -> None:
    """Print the SQL that gives any DuckDB client the views and functions of the latest commit.

    \b
    Example:
      pgnlake attach masters > masters.sql
      duckdb -unsigned -init masters.sql
    """
    sys.stdout.buffer.write(pgnlake.attach_sql(db, schema).encode())  # DuckDB reads only UTF-8


@options.query_command
@options.selection
@options.order_by
@options.row_limit
@click.option("--count", is_flag=True, help="Print only how many rows there are.")
@_listing("--presets", _list_presets, "List the presets and what each stands for, and exit.")
@options.output("pgn")
def find(
    open_db: options.OpenDatabase,
    limit: int | None,
    count: bool,
    format_: str | None,
    path: Path | None,
    raw: bool,
    **selection: Any,
) -> None:
    """List the games that reach a position by any order of moves, or that have a material, a pattern or a motif.

    \b
    Example:
      pgnlake find masters --moves "1. d4 Nf6 2. c4 e6" --since 2020
      pgnlake find masters --material KRPvKR --either-color --for 10
      pgnlake find masters --preset carlsbad --motif sacrifice --order-by "year DESC"
    """
    output = Output(format_, path, raw, limit, formats=FORMATS if count else (*FORMATS, "pgn"))
    with open_db() as database:
        if output.format == "pgn":
            with output.open() as file:
                written = database.export(file, limit=limit, **selection)
            if output.path:
                click.echo(f"Exported {counted(written, 'game')} to {path}", err=True)
        elif not count:
            output.write(database.find(limit=output.rows_wanted, **selection).to_reader())
        elif output.format == "table" and not path:
            click.echo(database.count(limit=limit, **selection))
        else:
            output.write_record({"count": database.count(limit=limit, **selection)})


@options.query_command
@options.selection
@click.option("--history", is_flag=True, help="A row for each year and move, with its share of that year's games.")
@options.row_limit
@options.output()
def explore(open_db: options.OpenDatabase, **selection: Any) -> None:
    """List the moves played from a position, by default the start, with their results and the top games.

    \b
    Example:
      pgnlake explore masters --moves "1. e4" --player "Carlsen, Magnus" --color black
    """
    limit, output = selection["limit"], Output.taken_from(selection)
    with open_db() as database:
        moves = database.explore(limit=limit, **selection)
        if selection["history"]:
            output.write_result(moves, for_reading="year, san, games, percent(share) AS share")
        elif output.format != "table":
            output.write(moves.to_reader())
        else:
            with output.open() as file:
                write_moves(file, database, moves)


@options.query_command
@click.argument("game_id", type=click.IntRange(1, 2**63 - 1))
@click.option("--ply", type=click.IntRange(0, 2**31 - 1), metavar="N", help="The board to draw. Default: the last.")
@click.option("--format", "format_", type=click.Choice(["text", "svg"]), help="Default: by -o's suffix, else text.")
@options.output_path()
def show(open_db: options.OpenDatabase, game_id: int, ply: int | None, format_: str | None, path: Path | None) -> None:
    """Print a game's tags, its moves and a board; or draw the board as SVG.

    \b
    Example:
      pgnlake show masters 1 --ply 20 -o diagram.svg
    """
    output = Output(format_, path, formats=["text", "svg"], default="text")
    with open_db() as database:
        game = database.show(game_id, ply)
    text = game.svg() if output.format == "svg" else "\n".join(map(printable, str(game).split("\n")))
    if text is None:
        raise pgnlake.QueryError(f"game {game_id} has no position to draw")
    if path is None:
        click.echo(text)
        return
    with output.open() as file:
        file.write(f"{text}\n".encode())


@options.database_command
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, metavar="N", help=f"Default: {PORT}; 0 is any.")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Listen here, and not just for this machine.")
@click.option(
    "--allow-origin", multiple=True, metavar="ORIGIN", help="Let this site's pages call the API. It may be repeated."
)
def serve(db: str, port: int, host: str, allow_origin: tuple[str, ...]) -> None:
    """Explore the games on a board, in a browser. Nothing in DB can be changed from there.

    It also answers Lichess's opening explorer API, at /masters, /lichess and /player.

    \b
    Example:
      pgnlake serve masters
    """
    with pgnlake.open(db) as database:
        database.serve(
            host=host,
            port=port,
            allow_origin=allow_origin,
            on_ready=lambda url: click.echo(f"Serving {db} at {url} until Ctrl-C"),
        )
