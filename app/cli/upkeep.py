"""The commands that look after a database."""

from pathlib import Path
from typing import Any

import click

import pgnlake

from . import options
from .output import Output
from .terminal import counted, echo_notes


@click.command()
@click.argument("db")
@options.threads
def verify(db: str, threads: int | None) -> None:
    """Test every file, and rebuild a damaged index. Exits with 1 if damage remains.

    \b
    Example:
      pgnlake verify masters
    """
    found = pgnlake.verify(db, threads=threads)
    for path, fault in found.rebuilt.items():
        click.echo(f"{path} was damaged ({fault}), and has been rebuilt")
    echo_notes(found.notes)
    if found.damaged:
        lines = "".join(f"{path} is damaged: {fault}\n" for path, fault in found.damaged.items())
        raise pgnlake.DatabaseError(f"{lines}Restore from a backup, or import the sources into a new database")
    click.echo(f"{db} is sound: {counted(found.games, 'game', 'games')} in {counted(found.files, 'file', 'files')}")


@click.command()
@click.argument("db")
@click.option("--compact/--no-compact", default=None, help="Convert to the compact layout, or to the default.")
@click.option("--index/--no-index", default=None, help="Build the position index where it is missing, or drop it.")
@options.threads
def optimize(db: str, **keywords: Any) -> None:
    """Merge small segments and index runs, which makes searches faster. No row changes.

    \b
    Example:
      pgnlake optimize masters --compact
    """
    change = pgnlake.optimize(db, **keywords)
    echo_notes(change.notes)
    runs = counted(change.index_runs, "index run", "index runs")
    click.echo(f"{db} has {counted(change.segments, 'segment', 'segments')} and {runs}")


@click.command()
@click.argument("db")
@click.option("--source", metavar="NAME", help="The games of this source, as games.source names it, or its path.")
@click.option("--where", metavar="SQL", help="The games that meet this condition on the columns of games.")
@options.threads
def remove(db: str, **keywords: Any) -> None:
    """Remove games, with all that belongs to them.

    \b
    Example:
      pgnlake remove masters --where "ply_count = 0"
    """
    change = pgnlake.remove(db, **keywords)
    echo_notes(change.notes)
    click.echo(f"Removed {counted(change.games_removed, 'game', 'games')} from {db}")


@click.command()
@click.argument("db")
@options.row_limit
@options.output()
def duplicates(db: str, limit: int | None, format_: str | None, path: Path | None, raw: bool) -> None:
    """List the games that repeat another, also with names spelt differently or cut short.

    \b
    Example:
      pgnlake duplicates masters -o repeated.csv
    """
    output = Output.choose(format_, path, raw, limit)
    with pgnlake.open(db) as database:
        output.write(database.duplicates().to_reader())


@click.command()
@click.argument("db")
@click.argument("file")
def openings(db: str, file: str) -> None:
    """Load names for openings: a TSV with the columns eco, name and pgn, or an eco.pgn.

    The view game_openings then names every game, and explore each position.

    \b
    Example:
      pgnlake openings masters openings.tsv
    """
    click.echo(f"Loaded names for {counted(pgnlake.openings(db, file), 'position', 'positions')} into {db}")
