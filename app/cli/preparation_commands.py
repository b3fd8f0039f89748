"""The commands for preparing an opening."""

from typing import Any

import click

from . import options
from .output import Output


@options.query_command
@options.selection
@options.order_by
@options.game_limit
@options.output()
def novelties(open_db: options.OpenDatabase, **selection: Any) -> None:
    """List each game's first move to a position that no game of an earlier date reached, and the usual move.

    \b
    Example:
      pgnlake novelties masters --player "Carlsen, Magnus" --since 2024
    """
    output = Output.taken_from(selection)
    with open_db() as database:
        output.write(database.novelties(limit=output.rows_wanted, **selection).to_reader())


@options.query_command
@click.argument("file")
@options.selection
@options.order_by
@click.option("--summary", is_flag=True, help="A row for each position that games leave, the most frequent first.")
@options.row_limit
@options.output()
def repertoire(open_db: options.OpenDatabase, file: str, **keywords: Any) -> None:
    """List the move by which each game left the positions of FILE, a PGN file with variations.

    \b
    Example:
      pgnlake repertoire masters white.pgn --player "Carlsen, Magnus" --color white --summary
    """
    output = Output.taken_from(keywords)
    if output.path:
        from pgnlake._output.guard import check_destination

        check_destination(output.path, file, None, None)
    with open_db() as database:
        output.write(database.repertoire(file, limit=output.rows_wanted, **keywords).to_reader())
