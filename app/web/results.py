"""What a search shows: the moves, a page of the games, the people that it takes, and what it leaves out."""

import threading
from collections import Counter
from typing import Any

import pyarrow as pa

from pgnlake import QueryError
from pgnlake._page.line import ORTHODOX, Line
from pgnlake._page.pinned import PinnedDatabase, RankedSearch

from . import chess960
from .fields import Fields, line_in, number_in, order_in, selection_in, text_in

PAGE_GAMES = 20

_COLUMNS = ("white", "white_elo", "black", "black_elo", "result", "year", "event", "variant", "ply_count")
_MAX_STARTS = 8
_MAX_OFFERED = 12
_MAX_SPELLINGS = 8
_MAX_LISTED_CHARACTERS = 300


class CachedSearch:
    """Keeps the search with no position and no filter, which reads a row of every game, and is often returned to."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: tuple[str, dict[str, Any]] | None = None

    def __call__(self, db: PinnedDatabase, fields: Fields) -> dict[str, Any]:
        if fields:
            return _search(db, fields)
        with self._lock:
            if self._latest is None or self._latest[0] != db.commit:
                self._latest = db.commit, _search(db, {})
            return self._latest[1]


def _search(db: PinnedDatabase, fields: Fields) -> dict[str, Any]:
    line = line_in(fields)
    search = db.rank(selection_in(fields, line), order_in(fields))
    players = []
    for field in ("player", "opponent"):
        if text := text_in(fields, field):
            try:
                players.append({"field": field, **vars(db.player(text))})
            except QueryError:
                return {"question": _who_is_meant(db, field, text)}
    total, first, games = search.page(number_in(fields, "page") or 0, PAGE_GAMES, _COLUMNS)
    plan = search.plan
    moves = search.moves() if plan.can_count_moves else pa.table({})
    metadata = {name.decode(): value.decode() for name, value in (moves.schema.metadata or {}).items()}
    rows = _with_positions([*map(_shorten, moves.to_pylist())], line)
    elsewhere, starts = (Counter(), []) if plan.has_position else _count_starts(search, line)
    # With variations a game may count for several moves, and a similar game's move may not be playable here.
    is_one_move_each = not (plan.in_variations or plan.is_similar)
    return {
        "eco": metadata.get("eco"),
        "opening": metadata.get("opening"),
        "moves": rows,
        "players": players,
        "total": total,
        "first": first,
        "page_games": PAGE_GAMES,
        "games": [*map(_shorten, games)],
        "ignores_pockets": line.has_bughouse_pockets,
        "ended": max(total - elsewhere.total() - sum(row["games"] for row in rows), 0) if is_one_move_each else 0,
        "elsewhere": [_shorten({"variant": name, "games": count}) for name, count in elsewhere.most_common(12)],
        "starts": starts,
    }


def games_left_out(db: PinnedDatabase, fields: Fields) -> dict[str, int]:
    """Count, for each of speed, rating and year, the games that a filter leaves out because they have none."""
    search = db.rank(selection_in(fields, line_in(fields)))
    return {name: count for name in ("speed", "rating", "year") if (count := search.count_undecided(name))}


def people_offered(db: PinnedDatabase, fields: Fields) -> dict[str, Any]:
    """Return those whom `text` may mean, and then those who come near. Each one's `text` means them alone."""
    people = db.people_to_choose(text_in(fields, "text") or "", _MAX_OFFERED)
    for person in people:
        person.update(name=person["name"] or "", spellings=person["spellings"][:_MAX_SPELLINGS])
    return {"people": people}


def _who_is_meant(db: PinnedDatabase, field: str, text: str) -> dict[str, Any]:
    """Return the choices for a name that fits several people, or nobody."""
    fitting = db.count_people_meant(text)
    people = people_offered(db, {"text": text})["people"][: fitting if fitting > 1 else None]
    return {"field": field, "text": text, "fitting": fitting, "people": people}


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
        if rules == "chess960" and (number := chess960.start_numbers().get(fen or line.fens[0])) is not None:
            starts[number] += count
    return elsewhere, [
        {"number": number, "pieces": chess960.start_fen(number)[:8].upper(), "games": count}
        for number, count in starts.most_common(_MAX_STARTS)
    ]


def _shorten(row: dict[str, Any]) -> dict[str, Any]:
    """Cut the row's long texts, in place."""
    for name, value in row.items():
        if type(value) is str and len(value) > _MAX_LISTED_CHARACTERS:
            row[name] = f"{value[:_MAX_LISTED_CHARACTERS]}…"
    return row
