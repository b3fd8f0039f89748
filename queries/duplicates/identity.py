"""A game's identity, which is the tags that say which game it is, and whether two identities may be one game's."""

import datetime
import re
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from pgnlake.ext import native
from pgnlake.queries.players.names.normalize import letters_of

if TYPE_CHECKING:
    from pgnlake.queries.players.grouping import Person

Relatives: TypeAlias = Mapping[tuple[str, int], tuple[Hashable, "Person | None"]]
"""By name and FIDE id, the `component` and `person` of each spelling that is like another."""

MAX_DAYS_APART = 30

# The tags that belong to one game alone, by their names in lower case.
_UNIQUE_TAGS = re.compile(
    r"(?P<start>(utc|local|game)?(start)?(date)?time(stamp|utc)?)"
    r"|(?P<end>(utc|game)?end(date)?time)"
    r"|(?P<link>site|(.*game|chapter|lichess)?(url|link))"
    r"|(?P<id>.*game(id|no|nr|num|number)|(gu|uu|lichess|puzzle|chapter)?id|chapter(name|title))"
)
_TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(pm)?", re.IGNORECASE)
_URL = re.compile(r"(?:https?://(?:www\.)?|www\.)(.*?)/*", re.IGNORECASE)


class Side(NamedTuple):
    name: str
    """Empty if the game has none."""
    fide_id: int
    """0 if the game has none."""
    component: Hashable
    """Equal for any two spellings that may be one person."""
    person: "Person | None"
    """None if no other spelling is like this one."""


class Identity(NamedTuple):
    white: Side
    black: Side
    event: str | None
    date: datetime.date | None
    year: int | None
    round: tuple[str, ...]
    """Round 3.12 is board 12 of round 3."""
    unique_tags: tuple[tuple[str, str], ...]
    """The tags that belong to this game alone, each with its value in a standard form."""
    start_times: tuple[str, ...]
    links: tuple[str, ...]
    all_tags: Hashable
    """Set only if no player is named, as in a study. There any tag may be what tells two games apart."""

    @property
    def components(self) -> tuple[Hashable, Hashable]:
        return self.white.component, self.black.component


def identity_of(game: Mapping[str, Any], relatives: Relatives) -> Identity:
    """Return the identity of a stored row of `games`."""
    unique_tags: dict[str, str] = {}
    start_times, links = set(), set()
    for kind, tag, value in _unique_tags_of(game):
        if kind == "link":
            url = _URL.fullmatch(value)
            if tag == "site" and not url:
                continue
            value = url[1] if url else value
            if "/" in value:  # with no path it names a web site, not a game
                links.add(value)
        elif kind != "id" and (time := _TIME_OF_DAY.search(value)):
            if day := re.sub(r"\D", "", value[: time.start()]):
                unique_tags[f"{tag} day"] = day
            hour = int(time[1]) % 12 + 12 if time[4] else int(time[1])
            value = f"{hour}:{time[2]}:{float(time[3] or 0)}"
        if kind == "start":
            start_times.add(value)
        unique_tags[tag] = value
    if game["played_at"] is not None:
        unique_tags["played_at"] = str(game["played_at"])
    is_named = game["white"] is not None or game["black"] is not None
    return Identity(
        _side(game["white"], game["white_fide_id"], relatives),
        _side(game["black"], game["black_fide_id"], relatives),
        game["event"],
        game["date"],
        game["year"],
        tuple(part.lstrip("0") for part in (game["round"] or "").split(".") if part.strip("?")),
        tuple(sorted(unique_tags.items())),
        tuple(sorted(start_times)),
        tuple(sorted(links)),
        None if is_named else (game["site"], game["tag_values"]),
    )


def without_names(identity: Identity) -> Identity:
    """Return an identity whose players conflict with another's only by their FIDE ids."""
    white, black = (Side("", side.fide_id, None, None) for side in (identity.white, identity.black))
    return identity._replace(white=white, black=black)


def is_same_game(one: Identity, other: Identity, shared_plies: int) -> bool:
    """Tell whether games with these identities, and this many plies in common, are the same game."""
    if one.all_tags is not None and other.all_tags is not None:
        return one == other
    if conflict(one, other, shared_plies):
        return False
    return shared_plies >= native.LONG_PLIES or one.components == other.components


def conflict(one: Identity, other: Identity, shared_plies: int) -> bool:
    """Tell whether the tags show two different games. A missing tag conflicts with nothing."""
    is_long = shared_plies >= native.LONG_PLIES
    return one != other and (
        _unique_tags_conflict(one, other)
        or _date_event_or_round_conflicts(one, other, is_long)
        or _sides_conflict(one.white, other.white)
        or _sides_conflict(one.black, other.black)
    )


def _unique_tags_conflict(one: Identity, other: Identity) -> bool:
    if not (one.unique_tags and other.unique_tags):
        return False
    unique_tags = dict(one.unique_tags)
    return (
        any(unique_tags.get(tag, value) != value for tag, value in other.unique_tags)
        # Two programs may put a time or a link under different tags.
        or bool(one.start_times and other.start_times and set(one.start_times).isdisjoint(other.start_times))
        or bool(one.links and other.links and set(one.links).isdisjoint(other.links))
    )


def _date_event_or_round_conflicts(one: Identity, other: Identity, is_long: bool) -> bool:
    is_date_loose = is_long and not (one.start_times and other.start_times)
    if one.date and other.date:
        if abs((one.date - other.date).days) > (MAX_DAYS_APART if is_date_loose else 0):
            return True
    elif (one.year and other.year and abs(one.year - other.year) > (1 if is_date_loose else 0)) or (
        not is_long and one.event and other.event and not _is_same_event(one, other)
    ):
        return True
    if one.round[: len(other.round)] == other.round[: len(one.round)]:
        return False
    # Collections that name an event differently may number its rounds differently too.
    return not (is_long and one.event and other.event) or _is_same_event(one, other)


def _is_same_event(one: Identity, other: Identity) -> bool:
    return one.event == other.event or letters_of(one.event or "") == letters_of(other.event or "")


def _side(name: str | None, fide_id: int | None, relatives: Relatives) -> Side:
    key = name or "", fide_id or 0
    return Side(*key, *relatives.get(key, (key, None)))


def _sides_conflict(one: Side, other: Side) -> bool:
    if one.fide_id and other.fide_id:
        return one.fide_id != other.fide_id
    if one == other or not (one.name and other.name):
        return False
    # Two people who may be one do not conflict: having the same game settles the doubt.
    return not (one.person and other.person and one.person.may_be(other.person))


def _unique_tags_of(game: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Yield the kind, name and value of each tag that belongs to this game alone, unless it is blank like "??:??"."""
    lines = (game["tag_values"] or "").split("\n")
    for index, kind, tag in _unique_tag_lines(game["tag_names"] or ""):
        value = lines[index][1:].strip()
        if not lines[index] and tag == "site":  # an empty line stands for a typed column
            value = game["site"] or ""
        elif not lines[index] and tag == "utctime" and game["played_at"] is not None:
            value = str(datetime.timedelta(seconds=game["played_at"] // 1000 % 86400))
        if value.strip("?-:. "):
            yield kind, tag, value


@lru_cache(maxsize=1024)
def _unique_tag_lines(tag_names: str) -> list[tuple[int, str, str]]:
    found = (_UNIQUE_TAGS.fullmatch(name) for name in tag_names.lower().replace("_", "").split("\n"))
    return [(index, str(match.lastgroup), match[0]) for index, match in enumerate(found) if match]
