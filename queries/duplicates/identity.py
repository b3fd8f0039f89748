"""What a game's tags say of which game it is, and whether two sets of tags may describe one game."""

import datetime
import re
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pgnlake.queries.players.directory import Directory
from pgnlake.queries.players.grouping import Person
from pgnlake.queries.players.sounds import letters_of

LONG_PLIES = 40
"""Different games seldom share so many, so from here on the tags may be looser."""

_MAX_DAYS_APART = 30

# The tags that belong to one game alone, by their names in lower case.
_MARK_TAGS = re.compile(
    r"(?P<start>(utc|local|game)?(start)?(date)?time(stamp|utc)?)"
    r"|(?P<end>(utc|game)?end(date)?time)"
    r"|(?P<link>site|(.*game|chapter|lichess)?(url|link))"
    r"|(?P<id>.*game(id|no|nr|num|number)|(gu|uu|lichess|puzzle|chapter)?id|chapter(name|title))"
)
_TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(pm)?", re.IGNORECASE)
_URL = re.compile(r"(?:https?://(?:www\.)?|www\.)(.*?)/*", re.IGNORECASE)


class Player(NamedTuple):
    name: str
    """Empty if the game has none."""
    fide_id: int
    """0 if the game has none."""
    family: Hashable
    """Two who may be one person have the same."""
    person: Person | None
    """None if no other spelling is like this one."""


class Identity(NamedTuple):
    white: Player
    black: Player
    event: str | None
    date: datetime.date | None
    year: int | None
    round: tuple[str, ...]
    """Round 3.12 is board 12 of round 3."""
    marks: tuple[tuple[str, str], ...]
    """The tags that belong to this game alone, each with its value in a standard form."""
    start_times: tuple[str, ...]
    links: tuple[str, ...]
    all_tags: Hashable
    """None if it names a player. With no players, as in a study, any tag may be what tells two games apart."""


def identity_of(game: Mapping[str, Any], people: Directory) -> Identity:
    """`game` is a stored row."""
    marks: dict[str, str] = {}
    start_times, links = set(), set()
    for kind, tag, value in _marked_tags(game):
        if kind == "link":
            url = _URL.fullmatch(value)
            if tag == "site" and not url:
                continue
            value = url[1] if url else value
            if "/" in value:  # else it is a whole web site's
                links.add(value)
        elif kind != "id" and (time := _TIME_OF_DAY.search(value)):
            if day := re.sub(r"\D", "", value[: time.start()]):
                marks[f"{tag} day"] = day
            hour = int(time[1]) % 12 + 12 if time[4] else int(time[1])
            value = f"{hour}:{time[2]}:{float(time[3] or 0)}"
        if kind == "start":
            start_times.add(value)
        marks[tag] = value
    if game["played_at"] is not None:
        marks["played_at"] = str(game["played_at"])
    is_named = game["white"] is not None or game["black"] is not None
    return Identity(
        _player(game["white"], game["white_fide_id"], people),
        _player(game["black"], game["black_fide_id"], people),
        game["event"],
        game["date"],
        game["year"],
        tuple(part.lstrip("0") for part in (game["round"] or "").split(".") if part.strip("?")),
        tuple(sorted(marks.items())),
        tuple(sorted(start_times)),
        tuple(sorted(links)),
        None if is_named else (game["site"], game["tag_values"]),
    )


def is_one_game(one: Identity, other: Identity, shared_plies: int) -> bool:
    """Tell whether games with these tags, and so many plies in common, are copies."""
    if one.all_tags is not None and other.all_tags is not None:
        return one == other
    if conflict(one, other, shared_plies):
        return False
    return shared_plies >= LONG_PLIES or (one.white.family, one.black.family) == (
        other.white.family,
        other.black.family,
    )


def conflict(one: Identity, other: Identity, shared_plies: int) -> bool:
    """Tell whether the tags show two different games. A missing tag conflicts with nothing."""
    is_long = shared_plies >= LONG_PLIES
    return one != other and (
        _marks_conflict(one, other)
        or _occasions_conflict(one, other, is_long)
        or _players_conflict(one.white, other.white)
        or _players_conflict(one.black, other.black)
    )


def _marks_conflict(one: Identity, other: Identity) -> bool:
    if not (one.marks and other.marks):
        return False
    marks = dict(one.marks)
    return (
        any(marks.get(tag, value) != value for tag, value in other.marks)
        # Two programs may put a time or a link under different tags.
        or bool(one.start_times and other.start_times and set(one.start_times).isdisjoint(other.start_times))
        or bool(one.links and other.links and set(one.links).isdisjoint(other.links))
    )


def _occasions_conflict(one: Identity, other: Identity, is_long: bool) -> bool:
    is_date_loose = is_long and not (one.start_times and other.start_times)
    if one.date and other.date:
        if abs((one.date - other.date).days) > (_MAX_DAYS_APART if is_date_loose else 0):
            return True
    elif (one.year and other.year and abs(one.year - other.year) > (1 if is_date_loose else 0)) or (
        not is_long and one.event and other.event and not _is_one_event(one, other)
    ):
        return True
    if one.round[: len(other.round)] == other.round[: len(one.round)]:
        return False
    # Collections that name an event differently may number its rounds differently too.
    return not (is_long and one.event and other.event) or _is_one_event(one, other)


def _is_one_event(one: Identity, other: Identity) -> bool:
    return one.event == other.event or letters_of(one.event or "") == letters_of(other.event or "")


def _player(name: str | None, fide_id: int | None, people: Directory) -> Player:
    key = name or "", fide_id or 0
    return Player(*key, *people.related.get(key, (key, None)))


def _players_conflict(one: Player, other: Player) -> bool:
    if one.fide_id and other.fide_id:
        return one.fide_id != other.fide_id
    if one == other or not (one.name and other.name):
        return False
    # Where the rules cannot tell whose a spelling is, a copy of the game shows it.
    return not (one.person and other.person and one.person.may_be(other.person))


def _marked_tags(game: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Give the kind, name and value of each tag that belongs to this game alone, unless it is like "??:??"."""
    lines = (game["tag_values"] or "").split("\n")
    for index, kind, tag in _mark_lines(game["tag_names"] or ""):
        value = lines[index][1:].strip()
        if not lines[index] and tag == "site":  # an empty line stands for a typed column
            value = game["site"] or ""
        elif not lines[index] and tag == "utctime" and game["played_at"] is not None:
            value = str(datetime.timedelta(seconds=game["played_at"] // 1000 % 86400))
        if value.strip("?-:. "):
            yield kind, tag, value


@lru_cache(maxsize=1024)
def _mark_lines(tag_names: str) -> list[tuple[int, str, str]]:
    found = (_MARK_TAGS.fullmatch(name) for name in tag_names.lower().replace("_", "").split("\n"))
    return [(index, str(match.lastgroup), match[0]) for index, match in enumerate(found) if match]
