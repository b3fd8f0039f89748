"""The commands that write games for other programs."""

from pathlib import Path
from typing import Any

import click

from pgnlake._arguments import EXPORT_FORMATS
from pgnlake._database import BOOK_PLIES
from pgnlake._memory import keep_freed_memory

from . import options
from .output import Output
from .terminal import counted


@options.query_command
@options.selection
@options.order_by
@options.game_limit
@click.option("--no-comments", is_flag=True, help="Leave out comments, with clocks and evaluations.")
@click.option("--no-variations", is_flag=True, help="Leave out variations.")
@click.option("--no-nags", is_flag=True, help="Leave out glyphs, such as ! and $14.")
@click.option("--plies", type=click.IntRange(min=0), metavar="N", help="End each game, or solution, after N plies.")
@click.option("--from-match", is_flag=True, help="Start each game where it matches.")
@click.option("--before", type=click.IntRange(min=0), metavar="N", help="Take the position N plies before the match.")
@click.option("--title", metavar="TEXT", help="The heading of a page of diagrams. Default: what is searched for.")
@click.option("--mark", is_flag=True, help="Put the comment {match} where each game matches.")
@click.option("--unique", is_flag=True, help="Take each position, at --plies or at the match, only once.")
@click.option("--split-every", type=click.IntRange(min=1), metavar="N", help="Fill a folder with files of N games.")
@click.option("--split-by", metavar="SQL", help="Fill a folder with a file for each value, such as eco or year.")
@click.option("--notation", metavar="NAME", default="san", help="Such as long, figurine, descriptive, de or fr.")
@click.option("--format", "format_", type=click.Choice(EXPORT_FORMATS), help="Default: by -o's suffix, else pgn.")
@options.output_path(may_be_folder=True)
def export(open_db: options.OpenDatabase, format_: str | None, path: Path | None, **keywords: Any) -> None:
    """Write games as PGN; or their positions as EPD, as FENs or as a page of diagrams.

    DB may be a PGN file, or - for standard input.

    \b
    Example:
      pgnlake export masters --where "year = 2024" -o 2024.pgn.zst
      pgnlake export - --no-comments --material KRPvKR < games.pgn > endings.pgn
      pgnlake export masters --motif fork --limit 12 -o forks.html
    """
    if keywords["split_every"] is not None or keywords["split_by"] is not None:
        if path is None or path == Path("-"):
            raise click.UsageError("a split is written into a folder: name one with -o")
        with open_db() as database:
            written = database.export(path, format=format_, **keywords)
    else:
        if path and path.is_dir():
            raise click.UsageError(f"{path} is a folder: name a file, or add --split-every or --split-by")
        output = Output(format_, path, formats=EXPORT_FORMATS, default="pgn")
        format_ = output.format
        with open_db() as database, output.open() as file:
            written = database.export(file, format=format_, **keywords)
    if path:
        unit = "game" if format_ in (None, "pgn") else "position"
        click.echo(f"Exported {counted(written, unit)} to {path}", err=True)


@options.query_command
@options.selection
@options.order_by
@options.game_limit
@click.option("--plies", type=click.IntRange(min=1), default=BOOK_PLIES, show_default=True, help="How deep it goes.")
@click.option("--min-games", type=click.IntRange(min=1), default=1, metavar="N", help="Leave out rarer moves.")
@options.output_path(required=True)
def book(open_db: options.OpenDatabase, path: Path, **keywords: Any) -> None:
    """Write a Polyglot opening book.

    \b
    Example:
      pgnlake book masters --where "least(white_elo, black_elo) >= 2600" -o elite.bin
    """
    keep_freed_memory(keywords["threads"])
    output = Output(None, path, formats=["book"], default="book")
    with open_db() as database, output.open() as file:
        entries = database.book(file, **keywords)
    click.echo(f"Wrote {counted(entries, 'entry', 'entries')} to {path}", err=True)
