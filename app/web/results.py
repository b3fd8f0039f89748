"""What a search shows: the moves, a page of the games, and what it leaves out."""

from collections import Counter
from typing import Any

from pgnlake._line import ORTHODOX, Line
from pgnlake._pinned import PinnedDatabase, RankedSearch

from . import chess960
from .fields import Fields, number_in
from .form import line_in, selection_in
from .people import spellings_taken, unclear_name

PAGE_GAMES = 20

_COLUMNS = ("white", "white_elo", "black", "black_elo", "result", "year", "event", "variant")
_MAX_STARTS = 8
_MAX_LISTED_CHARACTERS = 300


def search_results(db: PinnedDatabase, fields: Fields) -> dict[str, Any]:
    line = line_in(fields)
    search = db.rank(selection_in(fields, line))
    if question := unclear_name(db, fields):
        return {"question": question}
    total, first, games = search.page(number_in(fields, "page") or 0, PAGE_GAMES, _COLUMNS)
    moves = search.moves()
    metadata = {name.decode(): value.decode() for name, value in (moves.schema.metadata or {}).items()}
    rows = _with_positions(_shorten_rows(moves.to_pylist()), line)
    elsewhere, starts = (Counter(), []) if line.has_position else _count_starts(search, line)
    return {
        "eco": metadata["eco"],
        "opening": metadata["opening"],
        "moves": rows,
        "players": spellings_taken(db, fields),
        "total": total,
        "first": first,
        "page_games": PAGE_GAMES,
        "games": _shorten_rows(games),
        "ignores_pockets": line.has_bughouse_pockets,
        "ended": max(total - elsewhere.total() - sum(row["games"] for row in rows), 0),
        "elsewhere": [{"variant": _shorten(name), "games": count} for name, count in elsewhere.most_common(12)],
        "starts": starts,
    }


def games_left_out(db: PinnedDatabase, fields: Fields) -> dict[str, int]:
    """Count, for each of speed, rating and year, the games that a filter leaves out because they have none."""
    search = db.rank(selection_in(fields, line_in(fields)))
    return {name: count for name in ("speed", "rating", "year") if (count := search.count_undecided(name))}


def _with_positions(moves: list[dict[str, Any]], line: Line) -> list[dict[str, Any]]:
    """Add to each move the `fen` that it leads to.

    A short FEN also finds games with rights that the board lacks. A move that needs those gets a `new_start` instead.
    """
    fens = {uci: fen for _, uci, fen in line.moves_from(line.fens[line.ply])}
    starts = {} if all(move["uci"] in fens for move in moves) else line.short_fens_after()
    return [
        move | ({"fen": fens[move["uci"]]} if move["uci"] in fens else {"new_start": starts.get(move["uci"])})
        for move in moves
    ]


def _count_starts(search: RankedSearch, line: Line) -> tuple[Counter[str], list[dict[str, Any]]]:
    """Count the games that begin elsewhere than on the board, by variant; and Chess960's most common starts.

    With no position set, such games are in the list, but not in the table of moves.
    """
    rules = line.variant or "standard"
    elsewhere: Counter[str] = Counter()
    starts: Counter[int] = Counter()
    for (variant, fen), count in search.count_by("variant", "start_fen").items():
        if fen or (variant != rules and not {variant, rules} <= {*ORTHODOX}):
            elsewhere[str(variant)] += count
        if rules == "chess960" and (number := chess960.start_number(fen or line.fens[0])) is not None:
            starts[number] += count
    return elsewhere, [
        {"number": number, "pieces": chess960.start_fen(number)[:8].upper(), "games": count}
        for number, count in starts.most_common(_MAX_STARTS)
    ]


def _shorten_rows(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{name: _shorten(value) for name, value in row.items()} for row in rows]


def _shorten(value: object) -> object:
    is_long = isinstance(value, str) and len(value) > _MAX_LISTED_CHARACTERS
    return f"{str(value)[:_MAX_LISTED_CHARACTERS]}…" if is_long else value
