"""The commands that look after a database: its files, its games, and who is who."""

from dataclasses import asdict
from typing import Any

import click

import pgnlake

from . import options
from .output import NO_OUTPUT_OPTIONS, Output
from .terminal import counted, echo_notes, printable

_Pair = tuple[str, str] | None

_dry_run = click.option("--dry-run", is_flag=True, help="Only say how many games that would be.")


@options.query_command
@click.option("--sources", "lists_sources", is_flag=True, help="List the sources, with their games and dates.")
@options.row_limit
@options.output()
def info(open_db: options.OpenDatabase, lists_sources: bool, **output_options: Any) -> None:
    """Say what a database holds.

    \b
    Example:
      pgnlake info masters
      pgnlake info masters --sources
    """
    output = Output(**output_options)
    with open_db() as database:
        if lists_sources:
            output.write(database.sources().to_reader())
        else:
            output.write_record(asdict(database.info()))


@options.database_command
@click.option("--repair", is_flag=True, help="Give up the games of a lost file, so that they can be imported again.")
@options.threads
def verify(db: str, **keywords: Any) -> None:
    """Test every file, and rebuild a damaged index. Exits with 1 if damage remains.

    \b
    Example:
      pgnlake verify masters
    """
    found = pgnlake.verify(db, **keywords)
    for path, fault in found.rebuilt.items():
        click.echo(f"{path} was damaged ({fault}), and has been rebuilt")
    for path, fault in found.given_up.items():
        click.echo(f"{path} was damaged ({fault}), and has been given up")
    if found.sources_to_import:
        click.echo(f"Lost {counted(found.games_lost, 'game')}. Import these again, with the options that they had:")
        for source in found.sources_to_import:
            click.echo(f"  {printable(source)}")
    echo_notes(found.notes)
    if found.damaged:
        lines = "".join(f"{path} is damaged: {fault}\n" for path, fault in found.damaged.items())
        advice = "Restore from a backup; or run pgnlake verify --repair, and import the sources that it names again"
        raise pgnlake.DatabaseError(lines + advice)
    click.echo(f"{db} is sound: {counted(found.games, 'game')} in {counted(found.files, 'file')}")


@options.database_command
@click.option("--compact/--no-compact", default=None, help="Convert to the compact layout, or to the default.")
@click.option("--index/--no-index", default=None, help="Build the position index where it is missing, or drop it.")
@options.threads
def optimize(db: str, **keywords: Any) -> None:
    """Merge the database's small files, which makes searches faster. No game changes.

    \b
    Example:
      pgnlake optimize masters --compact
    """
    change = pgnlake.optimize(db, **keywords)
    echo_notes(change.notes)
    click.echo(f"Optimized {db}; its games are unchanged")


@options.database_command
@click.option(
    "--source", "sources", metavar="PATH", multiple=True, help="The games that came from here alone. May be repeated."
)
@options.where("The games that meet this condition on the columns of games.")
@_dry_run
@options.threads
def remove(db: str, sources: tuple[str, ...], **keywords: Any) -> None:
    """Remove games, with all that belongs to them.

    \b
    Example:
      pgnlake remove masters --where "ply_count = 0" --dry-run
    """
    change = pgnlake.remove(db, source=sources or None, **keywords)
    echo_notes(change.notes)
    done = "Would remove" if keywords["dry_run"] else "Removed"
    click.echo(f"{done} {counted(change.games_removed, 'game')} from {db}")


@options.database_command
@options.where("The games to edit: a condition on the columns of games.")
@click.option(
    "--set",
    "settings",
    metavar="TAG=VALUE",
    multiple=True,
    required=True,
    help="With no value, removes the tag. May be repeated.",
)
@_dry_run
@options.threads
def edit(db: str, settings: tuple[str, ...], **keywords: Any) -> None:
    """Set tags in games. Columns, searches and exports follow.

    \b
    Example:
      pgnlake edit masters --where "white = 'Carlsen,M'" --set "White=Carlsen, Magnus"
    """
    if keywords["where"] is None:
        raise click.UsageError("say which games with --where; for all of them, --where true")
    if not all("=" in each for each in settings):
        raise click.UsageError("--set takes TAG=VALUE")
    tags = {name: value for name, _, value in (each.partition("=") for each in settings)}
    if len(tags) < len(settings):
        raise click.UsageError("a tag is set twice")
    change = pgnlake.edit(db, set=tags, **keywords)
    echo_notes(change.notes)
    done = "Would edit" if keywords["dry_run"] else "Edited"
    click.echo(f"{done} {counted(change.games_edited, 'game')} in {db}")


@options.query_command
@click.option("--remove", "should_remove", is_flag=True, help="Remove them all, and keep the best copy of each.")
@options.row_limit
@options.output()
def duplicates(open_db: options.OpenDatabase, should_remove: bool, **output_options: Any) -> None:
    """List the games that repeat another, also with names spelt differently or cut short.

    \b
    Example:
      pgnlake duplicates masters -o repeated.csv
    """
    if should_remove:
        if output_options != NO_OUTPUT_OPTIONS:
            raise click.UsageError("--remove takes every duplicate and lists none, so list them first")
        db = _database_to_change()
        change = pgnlake.remove_duplicates(db)
        echo_notes(change.notes)
        click.echo(f"Removed {counted(change.games_removed, 'duplicate')} from {db}")
        return
    output = Output(**output_options)
    with open_db() as database:
        output.write(database.duplicates().to_reader())


@options.database_command
@click.argument("file")
def openings(db: str, file: str) -> None:
    """Load names for openings: a TSV or CSV with the columns eco, name and pgn, or an eco.pgn.

    The view game_openings then names every game, and explore each position.

    \b
    Example:
      pgnlake openings masters openings.tsv
    """
    click.echo(f"Loaded names for {counted(pgnlake.openings(db, file), 'position')} into {db}")


@options.query_command
@click.argument("text", required=False)
@click.option("--same", nargs=2, metavar="A B", help="Record that these names or ids are one person.")
@click.option("--distinct", nargs=2, metavar="A B", help="Record that they are two people.")
@options.row_limit
@options.output()
def players(
    open_db: options.OpenDatabase, text: str | None, same: _Pair, distinct: _Pair, **output_options: Any
) -> None:
    """List the people whose names come near TEXT, or all of them; or say who is who.

    \b
    Example:
      pgnlake players masters Nepo
      pgnlake players masters --same "Polgar, Zsuzsa" "Polgar, Susan"
    """
    if pair := same or distinct:
        if (same and distinct) or text is not None or output_options != NO_OUTPUT_OPTIONS:
            raise click.UsageError("--same and --distinct each take two players and list nothing, so give one alone")
        db = _database_to_change()
        (pgnlake.same_player if same else pgnlake.distinct_players)(db, *pair)
        click.echo(printable(f'"{pair[0]}" and "{pair[1]}" are {"one person" if same else "two people"} in {db}'))
        return
    output = Output(**output_options)
    with open_db() as database:
        output.write(database.players(text, limit=output.rows_wanted).to_reader())


def _database_to_change() -> str:
    """Return DB, for an option that makes a command write where it would otherwise read."""
    given = click.get_current_context().params
    if given["encoding"] is not None:
        raise click.UsageError("--encoding is for reading a PGN file, and only a database can be changed")
    return str(given["db"])
