"""The commands for preparing an opening."""

from typing import Any

import click

from . import options
from .output import Output

_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
# The columns of a table, which are fewer than other formats have, and written as players write them.
_MOVE = """
    game_id, white, black, result, date, eco, ply,
    split_part(fen_before, ' ', 6) || if(color = 'white', '. ', '... ') || san AS move
"""
_EXPECTED = "array_to_string(expected, ', ') AS expected"
_SUMMARY = f"""
    CASE WHEN line <> '' THEN line WHEN fen LIKE '{_START} w KQkq %' THEN 'the start' ELSE fen END AS line,
    color, games, percent(white_score) AS white_score,
    array_to_string([each[1] || ' (' || each[2] || ')' FOR each IN list_zip(played, played_games)[:4]], ', ')
        || if(len(played) > 4, ', ...', '') AS played,
    {_EXPECTED}, first_game
"""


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
        rows = database.novelties(limit=output.rows_wanted, **selection)
        output.write_result(rows, for_reading=f"{_MOVE}, usual_san, usual_games")


@options.query_command
@click.argument("file")
@options.selection
@options.order_by
@click.option("--summary", is_flag=True, help="A row for each position that games leave, the most frequent first.")
@click.option("--left-by", type=click.Choice(["white", "black"], False), help="Only where this side left.")
@click.option("--ends", is_flag=True, help="Also the moves played where FILE has run out.")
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
        rows = database.repertoire(file, limit=output.rows_wanted, **keywords)
        output.write_result(rows, for_reading=_SUMMARY if keywords["summary"] else f"{_MOVE}, {_EXPECTED}")
