"""The people of a database. They are worked out a family at a time, as they are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pgnlake.store.forks import cached_property
from pgnlake.store.rulings import Party, Ruling

from .fits import fit_of
from .grouping import Grouping, Person
from .names import is_placeholder, parse_name
from .roster import Roster, Spelling

Key = tuple[str, int]
"""A spelling's name and FIDE id."""


class Related(NamedTuple):
    family: int
    person: Person


def joined_parties(rulings: Sequence[Ruling]) -> dict[Party, set[Party]]:
    """For each party that was ruled the same as another, all that are one with it."""
    joined: dict[Party, set[Party]] = {}
    for one, other in (ruling.parties for ruling in rulings if ruling.is_same):
        parties = joined.get(one, {one}) | joined.get(other, {other})
        joined.update(dict.fromkeys(parties, parties))
    return joined


class Directory:
    """A family is the spellings that are linked, through any others, by a fit, an id or the user's ruling.

    Nothing outside it bears on who they are. So one look-up and the view of all people give the same answer.
    """

    def __init__(self, roster: Roster, rulings: Sequence[Ruling]) -> None:
        self.roster = roster
        self._people: dict[int, Person] = {}
        self._families: dict[int, int] = {}
        self._ruled_same = joined_parties(rulings)
        self._ruled_distinct = {frozenset(ruling.parties) for ruling in rulings if not ruling.is_same}

    def person_at(self, row: int) -> Person:
        if row not in self._people:
            self._settle(row)
        return self._people[row]

    def people_at(self, rows: Iterable[int]) -> list[Person]:
        return list(dict.fromkeys(map(self.person_at, rows)))

    def rows_of(self, party: Party) -> list[int]:
        if isinstance(party, int):
            return self.roster.rows_with_id(party)
        return [row for row in self.roster.rows_with_name(party) if not self.roster.fide_ids[row]]

    @cached_property
    def related(self) -> dict[Key, Related]:
        """The family and the person of each spelling that has any relative. Any other is a person by itself."""
        roster = self.roster
        # Each link is found from one end: the one with no id, but never an account that merely looks like another.
        rows = [row for row in roster.index.by_surname() if not roster.fide_ids[row] or "," not in roster.name(row)]
        for row in rows + roster.index.twin_accounts().tolist():
            if row not in self._people and next(self._fitting(row), None) is not None:
                self._settle(row)
        rows = roster.rows_sharing_an_id().tolist()
        rows += [row for party in self._ruled_same for row in self.rows_of(party)]
        self.people_at(rows)
        return {
            (spelling.name, spelling.fide_id): Related(self._families[spelling.row], person)
            for person in set(self._people.copy().values())
            for spelling in person.spellings
        }

    def _settle(self, start: int) -> None:
        links: dict[int, list[int]] = {}
        groups: list[list[int]] = []
        waiting = [start]
        while waiting:
            if (row := waiting.pop()) not in links:
                groups.append(self._known_as_one(row))
                for each in groups[-1]:
                    links[each] = list(self._fitting(each))
                    waiting += links[each]
        spellings = {row: self.roster.spelling(row) for row in links}
        grouping = Grouping(
            ([spellings[row] for row in group] for group in groups),
            {spellings[row]: sorted(spellings[other] for other in others) for row, others in links.items()},
            self._are_distinct,
        )
        people = {spelling.row: person for person in grouping.people() for spelling in person.spellings}
        self._families.update(dict.fromkeys(links, min(links)))
        self._people.update(people)

    def _known_as_one(self, row: int) -> list[int]:
        party = int(self.roster.fide_ids[row]) or self.roster.name(row)
        if party in self._ruled_same:
            return [other for each in self._ruled_same[party] for other in self.rows_of(each)]
        return self.rows_of(party) if isinstance(party, int) else [row]

    def _fitting(self, row: int) -> Iterator[int]:
        roster = self.roster
        name, has_id = roster.name(row), bool(roster.fide_ids[row])
        look_ups = product([roster.index.with_surname, roster.index.accounts_like], parse_name(name).splits)
        namesakes = (look_up(split.surname) for look_up, split in look_ups)
        if has_id and all(roster.fide_ids[rows].all() for rows in namesakes):
            return  # as is usual, so no name need be compared
        for other in roster.index.may_fit(name) if name else ():
            if other == row or (has_id and roster.fide_ids[other]) or not fit_of(name, roster.name(other)):
                continue
            is_anyone = is_placeholder(name) or is_placeholder(roster.name(other))
            if not (is_anyone and (has_id or roster.fide_ids[other])):  # one NN's id is not every NN's
                yield other

    def _are_distinct(self, one: Spelling, other: Spelling) -> bool:
        parties = frozenset([one.fide_id or one.name, other.fide_id or other.name])
        return parties in self._ruled_distinct or self.roster.have_met(one, other)
