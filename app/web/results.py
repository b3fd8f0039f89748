"""What a search shows: the moves, a page of the games, and what it leaves out."""

from collections import Counter
from typing import Any

from pgnlake.queries.search.finding import count_games
from pgnlake.queries.search.patterns import ORTHODOX
from pgnlake.queries.search.ranking import Ranking
from pgnlake.queries.snapshot import Snapshot

from . import chess960
from .fields import Fields, number_in
from .form import Form
from .line import Line
from .people import open_question, spellings_taken

PAGE_GAMES = 20

_LISTED = ["white", "white_elo", "black", "black_elo", "result", "year", "event", "variant"]
_MAX_STARTS = 8
_MAX_LISTED_CHARACTERS = 300


def search_results(snapshot: Snapshot, fields: Fields) -> dict[str, Any]:
    """A page past the end is the last."""
    form = Form.of(fields)
    if question := open_question(snapshot, fields):
        return {"question": question}
    page = number_in(fields, "page") or 0
    ranking = Ranking(snapshot, form.selection)
    total, game_ids, plies = ranking.first((page + 1) * PAGE_GAMES)
    first = min(page, max(total - 1, 0) // PAGE_GAMES) * PAGE_GAMES
    moves = ranking.moves()
    about = {name.decode(): value.decode() for name, value in (moves.schema.metadata or {}).items()}
    rows = _with_positions(_rows(moves.to_pylist()), form.line)
    elsewhere, starts = (Counter(), []) if form.line.has_position else _starts(ranking, form)
    return {
        "eco": about["eco"],
        "opening": about["opening"],
        "moves": rows,
        "players": spellings_taken(snapshot, fields),
        "total": total,
        "first": first,
        "page_games": PAGE_GAMES,
        "games": _rows(ranking.rows(game_ids[first:], plies[first:], _LISTED)),
        "ignores_pockets": form.line.has_bughouse_pockets,
        "ended": max(total - elsewhere.total() - sum(row["games"] for row in rows), 0),
        "elsewhere": [{"variant": _shortened(name), "games": count} for name, count in elsewhere.most_common(12)],
        "starts": starts,
    }


def games_left_out(snapshot: Snapshot, fields: Fields) -> dict[str, int]:
    """Count, for each of speed, rating and year, the games that a filter leaves out because they have none."""
    form = Form.of(fields)
    return {need: count for need in form.conditions if (count := count_games(snapshot, form.lacking(need)))}


def _with_positions(moves: list[dict[str, Any]], line: Line) -> list[dict[str, Any]]:
    """A short FEN also finds games with rights that the board lacks. Their moves lead to a `new_start` instead."""
    fens = {uci: fen for _, uci, fen in line.moves_from(line.fens[line.ply])}
    starts = {} if all(move["uci"] in fens for move in moves) else line.open_moves()
    return [
        move | ({"fen": fens[move["uci"]]} if move["uci"] in fens else {"new_start": starts.get(move["uci"])})
        for move in moves
    ]


def _starts(ranking: Ranking, form: Form) -> tuple[Counter[str], list[dict[str, Any]]]:
    """With no position set, games of every start are listed, though the moves are those of the board's."""
    rules = form.line.variant or "standard"
    elsewhere: Counter[str] = Counter()
    starts: Counter[int] = Counter()
    for (variant, fen), count in ranking.counts_by("variant", "start_fen").items():
        if fen or (variant != rules and not {variant, rules} <= {*ORTHODOX}):
            elsewhere[str(variant)] += count
        if rules == "chess960" and (number := chess960.start_number(fen or form.line.fens[0])) is not None:
            starts[number] += count
    return elsewhere, [
        {"number": number, "pieces": chess960.start_fen(number)[:8].upper(), "games": count}
        for number, count in starts.most_common(_MAX_STARTS)
    ]


def _rows(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{name: _shortened(value) for name, value in row.items()} for row in rows]


def _shortened(value: object) -> object:
    is_long = isinstance(value, str) and len(value) > _MAX_LISTED_CHARACTERS
    return f"{str(value)[:_MAX_LISTED_CHARACTERS]}…" if is_long else value
