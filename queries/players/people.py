"""The people of a database, which are worked out as they are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pgnlake.queries.players.names.fit import name_fit
from pgnlake.queries.players.names.parse import is_placeholder, parse_name
from pgnlake.store.forks import cached_property
from pgnlake.store.rulings import Party, Ruling

from .grouping import Grouping, Person
from .spellings import Spelling, SpellingTable


class Resolution(NamedTuple):
    component: int
    person: Person


def joined_parties(rulings: Sequence[Ruling]) -> dict[Party, set[Party]]:
    """Map each party that the user ruled the same as another to all the parties that are that one person."""
    joined: dict[Party, set[Party]] = {}
    for one, other in (ruling.parties for ruling in rulings if ruling.is_same):
        parties = joined.get(one, {one}) | joined.get(other, {other})
        joined.update(dict.fromkeys(parties, parties))
    return joined


class People:
    """Tells which person each spelling belongs to.

    Spellings are linked by a fit of their names, a FIDE id or the user's ruling. Each connected component of those
    links is resolved by itself, so a single look-up and the view of all people give the same answer.
    """

    def __init__(self, table: SpellingTable, rulings: Sequence[Ruling]) -> None:
        self.spelling_table = table
        self._resolved: dict[int, Resolution] = {}
        self._ruled_same = joined_parties(rulings)
        self._ruled_distinct = {frozenset(ruling.parties) for ruling in rulings if not ruling.is_same}

    def person_at(self, row: int) -> Person:
        if row not in self._resolved:
            self._resolve_component(row)
        return self._resolved[row].person

    def people_at(self, rows: Iterable[int]) -> list[Person]:
        return list(dict.fromkeys(map(self.person_at, rows)))

    def rows_of(self, party: Party) -> list[int]:
        if isinstance(party, int):
            return self.spelling_table.rows_with_id(party)
        return [row for row in self.spelling_table.rows_with_name(party) if not self.spelling_table.fide_ids[row]]

    def resolve(self, name: str, fide_id: int) -> Resolution | None:
        """Return what `related` has for one spelling, or else its own person, without working out anyone else."""
        table = self.spelling_table
        for row in self.rows_of(fide_id or name) if fide_id or name else ():
            if table.name(row) == name:
                self.person_at(row)
                return self._resolved[row]
        return None

    @cached_property
    def related(self) -> dict[tuple[str, int], Resolution]:
        """The component and person of each linked spelling, by name and FIDE id. Any other is a person by itself."""
        table = self.spelling_table
        # Every link has an end with no id, so start from those. Accounts are many, and link only if they repeat.
        rows = [row for row in table.index.by_surname() if not table.fide_ids[row] or "," not in table.name(row)]
        for row in rows + table.index.repeated_accounts.tolist():
            if row not in self._resolved and next(self._linked_rows(row), None) is not None:
                self._resolve_component(row)
        rows = table.rows_sharing_an_id().tolist()
        rows += [row for party in self._ruled_same for row in self.rows_of(party)]
        self.people_at(rows)
        return {
            (spelling.name, spelling.fide_id): resolution
            for resolution in set(self._resolved.copy().values())
            for spelling in resolution.person.spellings
        }

    def _resolve_component(self, start: int) -> None:
        links: dict[int, list[int]] = {}
        groups: list[list[int]] = []
        waiting = [start]
        while waiting:
            if (row := waiting.pop()) not in links:
                groups.append(self._known_same_rows(row))
                for each in groups[-1]:
                    links[each] = list(self._linked_rows(each))
                    waiting += links[each]
        spellings = {row: self.spelling_table.spelling(row) for row in links}
        grouping = Grouping(
            ([spellings[row] for row in group] for group in groups),
            {spellings[row]: sorted(spellings[other] for other in others) for row, others in links.items()},
            self._are_distinct,
        )
        component = min(links)
        people = grouping.people()
        self._resolved |= {each.row: Resolution(component, person) for person in people for each in person.spellings}

    def _known_same_rows(self, row: int) -> list[int]:
        party = int(self.spelling_table.fide_ids[row]) or self.spelling_table.name(row)
        if party in self._ruled_same:
            return [other for each in self._ruled_same[party] for other in self.rows_of(each)]
        return self.rows_of(party) if isinstance(party, int) else [row]

    def _linked_rows(self, row: int) -> Iterator[int]:
        """Yield the rows whose names fit this row's, except where both have a FIDE id."""
        table = self.spelling_table
        name, has_id = table.name(row), bool(table.fide_ids[row])
        look_ups = product([table.index.with_surname, table.index.accounts_like], parse_name(name).splits)
        namesakes = (look_up(split.surname) for look_up, split in look_ups)
        if has_id and all(table.fide_ids[rows].all() for rows in namesakes):
            return  # the usual case: every namesake has an id too, so no names need comparing
        for other in table.index.may_fit(name) if name else ():
            if other == row or (has_id and table.fide_ids[other]) or not name_fit(name, table.name(other)):
                continue
            has_placeholder = is_placeholder(name) or is_placeholder(table.name(other))
            if not (has_placeholder and (has_id or table.fide_ids[other])):  # one NN's id is not every NN's
                yield other

    def _are_distinct(self, one: Spelling, other: Spelling) -> bool:
        parties = frozenset([one.fide_id or one.name, other.fide_id or other.name])
        return parties in self._ruled_distinct or self.spelling_table.have_met(one, other)
