"""The statistics of a position, in the shape that Lichess gives them."""

from collections import Counter
from typing import Any

from pgnlake._page.finished_games import FinishedGames
from pgnlake._page.pinned import PinnedDatabase

from .parameters import MODE, SPEEDS, ParameterError, Question
from .uci import lichess_uci

_MAX_CHARACTERS = 300
_COUNTS = {"white": "white_wins", "draws": "draws", "black": "black_wins"}
_RESULTS = {"white": "1-0", "draws": "1/2-1/2", "black": "0-1"}
_WINNERS = {"1-0": "white", "0-1": "black"}
_SPEED_NAMES = {ours: theirs for theirs, ours in SPEEDS.items()}
_GAMES = f"""
SELECT
    game_id, white, white_elo, black, black_elo, result, speed, {MODE} AS mode,
    year, strftime(date, '%Y-%m') AS month
FROM games WHERE game_id IN
"""


def answer(db: PinnedDatabase, question: Question) -> dict[str, Any]:
    search = _search(db, question, question.conditions)
    table = search.moves(question.selection.get("color"))
    position = {name.decode(): value.decode() for name, value in (table.schema.metadata or {}).items()}
    rows = table.to_pylist()
    shown = rows[: question.moves]
    ucis = {row["uci"]: lichess_uci(position["fen"], row["san"], row["uci"]) for row in rows}
    lists = {
        name: choose(count)
        for name, choose, count in (
            ("topGames", search.top, question.top_games),
            ("recentGames", search.recent, question.recent_games),
        )
        if count is not None
    }
    only_games = {row["uci"]: row["top_games"][0] for row in shown if row["games"] == 1}
    games = _describe_games(
        db, search, {*only_games.values(), *(each for pairs in lists.values() for each, _ in pairs)}
    )
    ratings = _ratings(search, rows, question.selection.get("color"))
    reply: dict[str, Any] = {name: sum(row[column] for row in rows) for name, column in _COUNTS.items()}
    reply["moves"] = [
        {"uci": ucis[row["uci"]], "san": row["san"]}
        | ratings[row["uci"]]
        | {name: row[column] for name, column in _COUNTS.items()}
        | {"game": games[only_games[row["uci"]]] if row["games"] == 1 else None, "opening": _opening(row)}
        for row in shown
    ]
    reply |= {name: [{"uci": ucis[uci]} | games[each] for each, uci in pairs] for name, pairs in lists.items()}
    reply["opening"] = _opening(position)
    left_out = _count_left_out(db, question, search)
    if question.history:
        counts = search.results_by_month()
        reply["history"] = _history(counts)
        left_out["history"] = sum(games for (month, _), games in counts.items() if not month)
    if any(left_out.values()):
        reply["leftOut"] = {name: count for name, count in left_out.items() if count}
    return reply


def _search(db: PinnedDatabase, question: Question, conditions: dict[str, str]) -> FinishedGames:
    search = db.rank(question.selection | {"where": [*conditions.values()] or None})
    return FinishedGames(search.snapshot, search.plan)


def _count_left_out(db: PinnedDatabase, question: Question, search: FinishedGames) -> dict[str, int]:
    """Count the games that each filter alone cannot judge. Raises ParameterError if it can judge none at all."""
    counts = {}
    for name, condition in question.conditions.items():
        counts[name] = _search(db, question, question.conditions | {name: f"({condition}) IS NULL"}).count()
        if counts[name] and not db.find(where=f"({condition}) IS NOT NULL", limit=1).num_rows:
            raise ParameterError(name, "no game in this database has the tags that would tell, so leave it out")
    return counts | {"dates": search.count_undecided("period")}


def _ratings(search: FinishedGames, rows: list[dict[str, Any]], color: str | None) -> dict[str, dict[str, int | None]]:
    """Return each move's ratings: the mover's or, for a player of this colour, those of the player's results."""
    if color is None:
        return {row["uci"]: {"averageRating": row["mover_elo"]} for row in rows}
    opponents = search.moves("black" if color == "white" else "white").to_pylist()
    return {
        row["uci"]: {"averageOpponentRating": other["mover_elo"], "performance": row["performance"]}
        for row, other in zip(rows, opponents, strict=True)
    }


def _describe_games(db: PinnedDatabase, search: FinishedGames, game_ids: set[int]) -> dict[int, dict[str, Any]]:
    rows = db.sql(f"{_GAMES} ({', '.join(map(str, game_ids))})").to_pylist() if game_ids else []
    partial = [row["game_id"] for row in rows if row["year"] and not row["month"]]
    months = search.months_of_partial_dates(partial) if partial else {}
    return {
        row["game_id"]: {
            "id": str(row["game_id"]),
            "winner": _WINNERS.get(row["result"]),
            "speed": _SPEED_NAMES.get(row["speed"]),
            "mode": row["mode"],
            **{
                color: {"name": (row[color] or "?")[:_MAX_CHARACTERS], "rating": row[f"{color}_elo"]}
                for color in ("white", "black")
            },
            "year": row["year"],
            "month": row["month"] or months.get(row["game_id"]),
        }
        for row in rows
    }


def _opening(row: dict[str, Any]) -> dict[str, str] | None:
    eco, name = row["eco"] or "", row["opening"]
    return {"eco": eco[:_MAX_CHARACTERS], "name": name[:_MAX_CHARACTERS]} if name else None


def _history(counts: Counter[tuple[str, str]]) -> list[dict[str, object]]:
    return [
        {"month": month, **{name: counts[month, result] for name, result in _RESULTS.items()}}
        for month in sorted({month for month, _ in counts if month})
    ]
