"""The commands that take PGN."""

import shlex
from typing import Any

import click

import pgnlake
from pgnlake._memory import keep_freed_memory

from . import options
from .terminal import counted, echo_notes, printable

_sources = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
_notation = click.option(
    "--notation", metavar="NAME", help="Such as san, descriptive, de or fr. Default: detected for each game."
)
_encoding = click.option(
    "--encoding", metavar="NAME", help="Such as cp1251. Default: UTF-8 or UTF-16, and Latin-1 for other text."
)


@options.database_command
@_sources
@click.option("--compact", is_flag=True, help="Store no row for each move; the views replay them.")
@click.option("--no-index", is_flag=True, help="Leave out the position index; searches then replay every game.")
@options.threads
@options.where("Only games whose tags meet this condition on the columns of games.")
@options.limit(help="Stop after N games.")
@click.option("--strict", is_flag=True, help="Add nothing, and exit with 1, if any game has an error.")
@click.option("--skip-duplicates", is_flag=True, help="Leave out games that repeat another.")
@click.option("--prune", is_flag=True, help="Remove the games that a changed source no longer has.")
@click.option("--reread", is_flag=True, help="Read known sources again, to correct what an earlier version stored.")
@_notation
@_encoding
@options.scheduler
def import_command(db: str, sources: tuple[str, ...], **keywords: Any) -> None:
    """Add games to the database DB, making it if need be.

    A SOURCE is a file, a folder, a glob, or - for standard input; plain, or zst, gz, bz2, xz or zip.
    It may be a URL (https://, http://, s3://, gs:// or hf://), and it may be a Parquet table with the
    moves in a column movetext and a tag in each other column.
    What is already in DB is passed over, so the same command carries on an import that was stopped.
    Of a source that has changed, new games are added, and grown or corrected ones are replaced.

    \b
    Example:
      pgnlake import masters twic/*.zip --compact
    """
    keep_freed_memory(keywords["threads"])
    try:
        report = pgnlake.import_pgn(db, sources, progress=True, **keywords)
    except pgnlake.IncompleteImportError as error:
        report = error.report
    echo_notes(report.notes)
    click.echo(f"Imported {_totals(report)} into {db} in {report.seconds:.1f} s")
    if report.replaced:
        click.echo(f"Replaced {counted(report.replaced, 'game')} with the version that was read")
    if report.missing:
        advice = "" if keywords["prune"] else "; see --prune"
        click.echo(f"Kept {counted(report.missing, 'game')} that the sources no longer have{advice}")
    if keywords["prune"]:
        click.echo(f"Pruned {counted(report.pruned, 'game')} that the sources no longer have")
    if keywords["where"] is not None:
        click.echo(f"Left out {counted(report.filtered, 'game')} that did not meet the condition")
    if keywords["skip_duplicates"]:
        click.echo(f"Skipped {counted(report.duplicates, 'duplicate')}")
    _echo_codes(report)
    if report.errors or report.warnings:
        click.echo(f'To see them: pgnlake sql {shlex.quote(db)} "FROM problems"', err=True)
    _exit_on_failures(report)


@click.command()
@_sources
@options.threads
@_notation
@_encoding
def check(sources: tuple[str, ...], **keywords: Any) -> None:
    """Replay every game and list the problems, as file:line:column: message.

    A SOURCE is as for import, so it may be a URL, or a Parquet table, whose rows count as lines.
    Exits with 1 if there is an error.

    \b
    Example:
      pgnlake check club.pgn
    """
    report = pgnlake.check(sources, on_problem=lambda each: print(printable(str(each))), progress=True, **keywords)
    echo_notes(report.notes)
    click.echo(f"Checked {_totals(report)} in {report.seconds:.1f} s", err=True)
    _echo_codes(report)
    _exit_on_failures(report)
    if report.errors:
        raise click.exceptions.Exit(1)


def _totals(report: pgnlake.Report) -> str:
    return f"{counted(report.games, 'game')} ({counted(report.plies, 'ply', 'plies')})"


def _echo_codes(report: pgnlake.Report) -> None:
    for severity, codes in (("error", report.errors), ("warning", report.warnings)):
        if codes:
            by_code = ", ".join(f"{count:,} {code}" for code, count in sorted(codes.items()))
            click.echo(f"{counted(sum(codes.values()), severity)}: {by_code}", err=True)


def _exit_on_failures(report: pgnlake.Report) -> None:
    if report.failures:
        raise pgnlake.SourceError("\npgnlake: ".join(report.failures))
