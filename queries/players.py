"""From a name or a FIDE id to one person, and to that person's games."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import duckdb
import numpy as np

from pgnlake.ext.arrow import GameIds, as_one_array, number_array, string_array, table_numbers
from pgnlake.ext.facts import player_keys
from pgnlake.store.errors import QueryError

from .names import folded, is_handle, letters_of, may_be_one, may_mean, readings, shortens
from .results import fetch

COLORS = ("white", "black")
_MOST_LISTED = 50
_MOST_SPELLINGS_OF_ONE = 50

_ROSTER = """
SELECT coalesce(name, '') AS name, coalesce(fide_id, 0) AS fide_id, sum(games)::BIGINT AS games
FROM (
    SELECT white AS name, white_fide_id AS fide_id, count(*) AS games FROM _stored.games GROUP BY ALL
    UNION ALL
    SELECT black, black_fide_id, count(*) FROM _stored.games GROUP BY ALL
)
GROUP BY ALL
"""


@dataclass(frozen=True)
class Spelling:
    name: str
    """Empty if the games have none."""
    fide_id: int
    """0 if the games have none."""
    games: int


Person = list[Spelling]


class Roster:
    """Every pair of a name and an id in a database."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        rows = fetch(connection, _ROSTER)
        self._names = [str(name) for name in rows["name"].to_pylist()]
        self._fide_ids = table_numbers(rows, "fide_id")
        self._games = table_numbers(rows, "games")
        self._keys = player_keys(as_one_array(rows["name"]), as_one_array(rows["fide_id"]))
        # All the names' letters as one text, a line each, in which a surname is quick to find.
        self._letters = re.sub(r"[^\w\n]+|_", "", folded("\n".join(self._names))).encode()
        self._line_ends = np.flatnonzero(np.frombuffer(self._letters, np.uint8) == ord("\n"))

    def person(self, player: str) -> Person:
        """Raises QueryError if there is none, or several."""
        player = player.strip()
        if re.fullmatch("[1-9][0-9]{0,17}", player) and (own := self._with_id(int(player))):
            return own + self._unnumbered(own)
        fitting = self._meant_by(player)
        if not fitting:
            raise QueryError(f"no player is called {player!r}{self._namesakes(player)}")
        if any(letters_of(each.name) == letters_of(player) for each in fitting):
            fitting = [each for each in fitting if shortens(each.name, player)]  # a longer name is someone else's
        people = _people_among(fitting)
        for is_exact in (str.casefold, letters_of):
            exact = [person for person in people if any(is_exact(each.name) == is_exact(player) for each in person)]
            people = exact or people
        if len(people) > 1:
            raise QueryError(
                f"{player!r} fits {len(people)} players; give an id or a fuller name:{self._listed(people)}"
            )
        numbered = self._with_id(max(spelling.fide_id for spelling in people[0]))
        return list(dict.fromkeys([*people[0], *numbered, *self._unnumbered(numbered)]))

    def keys_of(self, person: Person) -> list[int] | None:
        """By which the index knows them; None in the rare case that someone else shares one."""
        names = string_array([spelling.name for spelling in person])
        keys = np.unique(
            player_keys(names, number_array(np.array([spelling.fide_id for spelling in person], np.int64)))
        )
        sharers = {self._spelling(row) for key in keys for row in np.flatnonzero(self._keys == key).tolist()}
        return keys.tolist() if sharers <= set(person) else None

    def _spelling(self, row: int) -> Spelling:
        return Spelling(self._names[row], int(self._fide_ids[row]), int(self._games[row]))

    def _with_id(self, fide_id: int) -> Person:
        return [self._spelling(row) for row in np.flatnonzero(self._fide_ids == fide_id).tolist()] if fide_id else []

    def _meant_by(self, name: str) -> list[Spelling]:
        # A whole name may be stored the other way round, so its parts are looked for; but an initial is everywhere.
        surnames = {surname.encode() for surname, given in readings(name) if len(surname) > bool(given) or "," in name}
        places = [found.start() for each in surnames - {b""} for found in re.finditer(re.escape(each), self._letters)]
        rows = np.unique(np.searchsorted(self._line_ends, places)).tolist()
        return [self._spelling(row) for row in rows if may_mean(name, self._names[row])]

    def _unnumbered(self, numbered: Person) -> list[Spelling]:
        """Their own spellings where games have no id, unless another id has that spelling too."""
        found = []
        for own in numbered:
            alike = [each for each in self._meant_by(own.name) if letters_of(each.name) == letters_of(own.name)]
            if {each.fide_id for each in alike} == {0, own.fide_id}:
                found += [each for each in alike if not each.fide_id and may_be_one(each.name, own.name)]
        return list(dict.fromkeys(found))

    def _namesakes(self, player: str) -> str:
        people = _people_among(self._meant_by(player.partition(",")[0])) if "," in player else []
        return f"; with that surname there are:{self._listed(people)}" if people else ""

    def _listed(self, people: list[Person]) -> str:
        lines = []
        for person in people:
            fide_id = max(spelling.fide_id for spelling in person)
            games = sum(spelling.games for spelling in {*person, *self._with_id(fide_id)})
            names = " / ".join(dict.fromkeys(spelling.name for spelling in person))
            lines.append((-games, f"\n  {fide_id or 'no id':>10}  {names} ({games:,} game{'s' * (games != 1)})"))
        return "".join(line for _, line in sorted(lines)[:_MOST_LISTED]) + "\n  ..." * (len(lines) > _MOST_LISTED)


def _people_among(spellings: list[Spelling]) -> list[Person]:
    """Two ids are two people. A spelling with none joins the others if all can be one person, else only its like."""
    if len({each.fide_id for each in spellings} - {0}) <= 1 and 0 < len(spellings) <= _MOST_SPELLINGS_OF_ONE:
        pairs = combinations(spellings, 2)
        if all(one.fide_id == other.fide_id != 0 or may_be_one(one.name, other.name) for one, other in pairs):
            return [spellings]
    keys = {each: folded(each.name) if is_handle(each.name) else letters_of(each.name) for each in spellings}
    ids_by_key: dict[str, set[int]] = defaultdict(set)
    for each in spellings:
        ids_by_key[keys[each]] |= {each.fide_id} - {0}
    people: dict[object, Person] = defaultdict(list)
    for each in spellings:
        ids = ids_by_key[keys[each]]
        people[each.fide_id or (min(ids) if len(ids) == 1 else keys[each])].append(each)
    return list(people.values())


def games_of(connection: duckdb.DuckDBPyConnection, person: Person, color: str | None) -> GameIds:
    """A scan for each id and each other spelling, since DuckDB is fastest at one column's equality."""
    keys = dict.fromkeys(each.fide_id or each.name for each in person)
    scans = [
        f"SELECT game_id FROM _stored.games WHERE {side}_fide_id = ${number}"
        if isinstance(key, int)
        else f"SELECT game_id FROM _stored.games WHERE {side} = ${number} AND {side}_fide_id IS NULL"
        for side in ([color] if color else COLORS)
        for number, key in enumerate(keys, 1)
    ]
    return np.unique(table_numbers(fetch(connection, " UNION ALL ".join(scans), list(keys)), "game_id"))
