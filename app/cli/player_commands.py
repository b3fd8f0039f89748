"""The command that lists people and records who is who."""

from typing import Any

import click

import pgnlake

from . import options
from .output import NO_OUTPUT_OPTIONS, Output
from .terminal import printable

_Pair = tuple[str, str] | None


@click.command()
@click.argument("db")
@click.argument("text", required=False)
@click.option("--same", nargs=2, metavar="A B", help="Record that these names or ids are one person.")
@click.option("--distinct", nargs=2, metavar="A B", help="Record that they are two people.")
@options.row_limit
@options.output()
def players(db: str, text: str | None, same: _Pair, distinct: _Pair, **output_options: Any) -> None:
    """List the people whose names come near TEXT, or all of them; or say who is who.

    \b
    Example:
      pgnlake players masters Nepo
      pgnlake players masters --same "Polgar, Zsuzsa" "Polgar, Susan"
    """
    if pair := same or distinct:
        if (same and distinct) or text is not None or output_options != NO_OUTPUT_OPTIONS:
            raise click.UsageError("--same and --distinct each take two players and list nothing, so give one alone")
        (pgnlake.same_player if same else pgnlake.distinct_players)(db, *pair)
        click.echo(printable(f'"{pair[0]}" and "{pair[1]}" are {"one person" if same else "two people"} in {db}'))
        return
    output = Output.choose(**output_options)
    with pgnlake.open(db) as database:
        output.write(database.players(text, limit=output.rows_wanted).to_reader())
