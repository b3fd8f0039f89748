"""A request's parameters as a search. Each one is honoured, or refused by name."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from starlette.datastructures import QueryParams

from pgnlake import QueryError, Selection, UsageError
from pgnlake._page.line import ORTHODOX, Line
from pgnlake._page.pinned import PinnedDatabase, check_selection

from ..fields import in_page_words
from .uci import uci_forms

MAX_GAMES = 100
MAX_MOVES = 1000
MAX_PLIES = 1000

SPEEDS = {name: name.lower() for name in ("ultraBullet", "bullet", "blitz", "rapid", "classical", "correspondence")}
"""Our name for each of Lichess's."""

# Lichess and FICS put the mode in the Event tag. In a tournament, Lichess's sign is that the ratings changed.
MODE = r"""CASE
    WHEN regexp_matches(event, '(?i)\b(casual|(un|no[nt][- ]?)rated)\b') THEN 'casual'
    WHEN regexp_matches(event, '(?i)\brated\b') OR headers['WhiteRatingDiff'] IS NOT NULL THEN 'rated'
END"""

_MODES = {mode: mode for mode in ("casual", "rated")}
# The specification calls the lowest group 0, and Lichess's own page calls it 400.
_RATING_GROUPS = {"0": "0", "400": "0"} | {each: each for each in map(str, [*range(1000, 2400, 200), 2500])}
# As on Lichess, a position of standard chess is the same one in Chess960, or after a set-up start.
_VARIANTS: dict[str, str | None] = {"standard": None, "fromPosition": None} | {
    name: name.lower()
    for name in ("chess960", "crazyhouse", "antichess", "atomic", "horde", "kingOfTheHill", "racingKings", "threeCheck")
}
_LISTS = ("play", "speeds", "ratings", "modes")
# With `source`, Lichess's own page says which part of it is asking. That has no bearing on the reply.
_NAMES = ("variant", "fen", *_LISTS, "since", "until", "moves", "topGames", "recentGames", "history", "source")


class ParameterError(UsageError):
    def __init__(self, name: str, message: str) -> None:
        super().__init__(f"{name}: {message}")
        self.field = name


class Defaults(NamedTuple):
    """What a route shows unless it is asked for more or less. With None, its reply has no such list."""

    moves: int
    top_games: int | None
    recent_games: int | None
    is_of_player: bool = False


class Question(NamedTuple):
    selection: Selection
    """All but the conditions."""
    conditions: dict[str, str]
    """SQL for each parameter that is one. It is NULL for a game that cannot tell."""
    moves: int
    top_games: int | None
    recent_games: int | None
    history: bool


def read_question(db: PinnedDatabase, query: QueryParams, defaults: Defaults) -> Question:
    given = read_texts(query, (*_NAMES, "player", "color") if defaults.is_of_player else _NAMES)
    history = given.get("history", "false").lower()
    _check_choices("history", [history], ("true", "false"))
    return Question(
        _position(given) | _period(given) | (_player(db, given) if defaults.is_of_player else {}),
        _conditions(given),
        _number(given, "moves", MAX_MOVES) if "moves" in given else defaults.moves,
        _number(given, "topGames", MAX_GAMES) if "topGames" in given else defaults.top_games,
        _number(given, "recentGames", MAX_GAMES) if "recentGames" in given else defaults.recent_games,
        history == "true",
    )


def read_texts(query: QueryParams, names: Collection[str]) -> dict[str, str]:
    """Return the parameters that are not empty. A list may also come as a parameter for each item."""
    for name in query:
        if name not in names:
            raise ParameterError(name[:100], f"there is no such parameter; this route has {', '.join(names) or 'none'}")
        if len(query.getlist(name)) > 1 and name not in _LISTS:
            raise ParameterError(name, "it is given more than once")
    return {name: text for name in query if (text := ",".join(query.getlist(name)).strip())}


def _position(given: Mapping[str, str]) -> Selection:
    name = given.get("variant", "standard")
    _check_choices("variant", [name], _VARIANTS)
    start = Line(_VARIANTS[name], given.get("fen"))
    with _as_parameter_error("fen"):
        start.check()
        if start.variant is None and start.rules not in ORTHODOX:
            raise UsageError(f"it is a position of {start.rules}, so give that variant")
    with _as_parameter_error("play"):
        return replace(start, movetext=" ".join(_play(start, given.get("play")))).selection()


def _play(start: Line, play: str | None) -> list[str]:
    """Return the moves in SAN."""
    played, sans, fen = play.split(",") if play else [], [], start.full_start_fen
    if len(played) > MAX_PLIES:
        raise UsageError(f"it has more than {MAX_PLIES:,} moves")
    for uci in played:
        legal = {form: (san, after) for san, own, after in start.moves_from(fen) for form in uci_forms(fen, san, own)}
        if uci not in legal:
            raise UsageError(f"{uci[:100]!r} is not a legal move in UCI, in the position {fen}")
        san, fen = legal[uci]
        sans.append(san)
    return sans


def _period(given: Mapping[str, str]) -> Selection:
    period: Selection = {"since": given.get("since"), "until": given.get("until")}
    with _as_parameter_error("since"):
        check_selection({"since": period["since"]})
    with _as_parameter_error("until"):
        check_selection(period)
    return period


def _player(db: PinnedDatabase, given: Mapping[str, str]) -> Selection:
    for name in ("player", "color"):
        if name not in given:
            raise ParameterError(name, "it is required")
    _check_choices("color", [given["color"]], ("white", "black"))
    with _as_parameter_error("player"):
        db.player(given["player"])
    return {"player": given["player"], "color": given["color"]}


def _conditions(given: Mapping[str, str]) -> dict[str, str]:
    """Only words from the lists of choices go into the SQL."""
    conditions = {}
    if speeds := _chosen(given, "speeds", SPEEDS):
        conditions["speeds"] = f"speed IN ({', '.join(map(repr, speeds))})"
    if groups := _chosen(given, "ratings", _RATING_GROUPS):
        floors = reversed(_RATING_GROUPS.values())
        steps = (f"WHEN (white_elo + black_elo) // 2 >= {least} THEN {least}" for least in floors)
        conditions["ratings"] = f"CASE {' '.join(steps)} END IN ({', '.join(groups)})"
    if modes := _chosen(given, "modes", _MODES):
        conditions["modes"] = f"{MODE} = '{modes[0]}'"
    return conditions


def _chosen(given: Mapping[str, str], name: str, choices: Mapping[str, str]) -> list[str]:
    """Return our names for a list's items. A list of them all gives none, since it rules no game out."""
    items = [item.strip() for item in given[name].split(",")] if name in given else []
    _check_choices(name, items, choices)
    chosen = {choices[item] for item in items}
    return [] if chosen == set(choices.values()) else sorted(chosen)


def _check_choices(name: str, items: list[str], choices: Collection[str]) -> None:
    for item in items:
        if item not in choices:
            raise ParameterError(name, f"{item[:100]!r} is none of {', '.join(choices)}")


def _number(given: Mapping[str, str], name: str, most: int) -> int:
    if not re.fullmatch("[0-9]{1,9}", given[name]) or int(given[name]) > most:
        raise ParameterError(name, f"it must be a whole number from 0 to {most:,}")
    return int(given[name])


@contextmanager
def _as_parameter_error(name: str) -> Iterator[None]:
    try:
        yield
    except (UsageError, QueryError) as error:
        raise ParameterError(name, in_page_words(str(error))) from None
