"""Grouping linked spellings into people. Two are joined if they fit, and there is no evidence against it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from pgnlake.queries.players.names.fit import Fit, is_marked_distinct, may_be_marked_distinct, name_fit
from pgnlake.queries.players.names.parse import detail_level

from .careers import careers_conflict, is_clearly_nearer, is_same_master, is_unlikely_same, merge_careers
from .spellings import Spelling

_MAX_COMPARED = 30
"""How many of one person's spellings are compared. A placeholder FIDE id may be shared by thousands of names."""

Links = Mapping[Spelling, Iterable[Spelling]]


class Person:
    def __init__(self, spellings: Iterable[Spelling]) -> None:
        self.spellings = sorted(spellings)
        self.fide_id = max(spelling.fide_id for spelling in self.spellings)
        self.games = sum(spelling.games for spelling in self.spellings)
        self.career = merge_careers(spelling.career for spelling in self.spellings)
        games: Counter[str] = Counter()
        for spelling in self.spellings:
            games[spelling.name] += spelling.games
        self.names = sorted(filter(None, games), key=lambda name: -games[name])
        """The most used comes first."""
        usual = self.names[:_MAX_COMPARED]
        self.full_names = [name for name in self.names if not any(_shortens(name, other) for other in usual)]
        self.name = next(iter(self.full_names), "")
        self.doubts: dict[Person, Fit] = {}
        """The others who may be this person, where the rules cannot tell, and how well each fits."""

    @property
    def detail(self) -> int:
        return max(map(detail_level, self.full_names), default=0)

    def to_row(self) -> dict[str, Any]:
        """Return their row of the view `players`."""
        return {
            "name": self.name or None,
            "fide_id": self.fide_id or None,
            "spellings": sorted(self.names),
            "games": self.games,
            "first_year": self.career.first_year or None,
            "last_year": self.career.last_year or None,
        }

    def may_be(self, other: "Person") -> bool:
        return other is self or self.doubts.get(other, Fit.NONE) > Fit.WEAK

    def fit_to(self, names: list[str]) -> Fit:
        """Return the best fit to any of these names. A full name must fit: Garry, also spelt G, is not Georgy."""
        if not any(name_fit(*pair) for pair in product(self.full_names, names)):
            return Fit.NONE
        return max(name_fit(*pair) for pair in product(self.names, names))


class Grouping:
    def __init__(
        self, groups: Iterable[Iterable[Spelling]], links: Links, are_distinct: Callable[[Spelling, Spelling], bool]
    ) -> None:
        """Each of `groups` is known to be one person. `links` has, for each spelling, those that fit it."""
        self._person_of = {spelling: person for person in map(Person, groups) for spelling in person.spellings}
        self._links = links
        self._are_distinct = are_distinct
        self._fits: dict[tuple[Person, Person], Fit] = {}

    def people(self) -> list[Person]:
        """Join the spellings, best fits first. A join can decide other pairs, so repeat until nothing changes."""
        pairs = [(one, other) for one in self._links for other in self._links[one] if one < other]
        pairs.sort(key=lambda pair: (-name_fit(pair[0].name, pair[1].name), pair))
        while sum(self._join(self._person_of[one], self._person_of[other]) for one, other in pairs):
            pass
        people = list(dict.fromkeys(self._person_of.values()))
        for person in people:
            person.doubts = {other: self._fit(person, other) for other in self._candidates(person)}
        return people

    def _join(self, one: Person, other: Person) -> bool:
        if one is other or not self._fits_well_enough(one, other):
            return False
        if self._has_rival(one, other) or self._has_rival(other, one):
            return False
        joined = Person(one.spellings + other.spellings)
        self._person_of.update(dict.fromkeys(joined.spellings, joined))
        return True

    def _fits_well_enough(self, one: Person, other: Person) -> bool:
        fit = self._fit(one, other)
        if fit is not Fit.WEAK:
            return fit > Fit.WEAK
        return is_same_master(one.career, other.career) and not _is_in_doubt(one, other)

    def _has_rival(self, person: Person, partner: Person) -> bool:
        """Tell whether a third person fits `person` about as well as `partner` does, and is not `partner`."""
        return any(
            rival is not partner
            and (self._fits_well_enough(person, rival) or self._is_nearly_as_good(person, partner, rival))
            and not self._fits_well_enough(partner, rival)
            and not self._is_likelier(person, partner, rival)
            for rival in self._candidates(person)
        )

    def _is_nearly_as_good(self, person: Person, partner: Person, rival: Person) -> bool:
        return self._fit(person, partner) is Fit.RESPELT_AND_SHORTENED and self._fit(person, rival) is Fit.WEAK

    def _is_likelier(self, person: Person, partner: Person, rival: Person) -> bool:
        if is_clearly_nearer(person.career, partner.career, rival.career):
            return True
        if is_clearly_nearer(person.career, rival.career, partner.career):
            return False
        if self._is_nearly_as_good(person, partner, rival):
            return False
        fit, rival_fit = self._fit(person, partner), self._fit(person, rival)
        if fit != rival_fit or rival.fide_id:
            return fit > rival_fit
        return _shared_detail(person, partner) > _shared_detail(person, rival)

    def _candidates(self, person: Person) -> Iterator[Person]:
        others = (self._person_of[other] for spelling in person.spellings for other in self._links[spelling])
        return (other for other in others if other is not person and self._fit(person, other))

    def _fit(self, one: Person, other: Person) -> Fit:
        """Return how well two people fit, or NONE if their ids, careers, games or a ruling show them to be two."""
        if one.fide_id and other.fide_id:
            return Fit.NONE
        if (one, other) not in self._fits:
            fit = _text_fit(one, other)
            if fit and (
                careers_conflict(one.career, other.career, is_name_full=_share_a_full_name(one, other))
                or any(self._are_distinct(*pair) for pair in product(one.spellings, other.spellings))
            ):
                fit = Fit.NONE
            elif fit > Fit.WEAK and _is_in_doubt(one, other):
                fit = Fit.WEAK
            self._fits[one, other] = self._fits[other, one] = fit
        return self._fits[one, other]


def _text_fit(one: Person, other: Person) -> Fit:
    if not one.fit_to(other.full_names):
        return Fit.NONE
    pairs = list(product(one.names, other.names))
    fit = max(name_fit(*pair) for pair in pairs)
    return Fit.NONE if fit is not Fit.SAME and any(is_marked_distinct(*pair) for pair in pairs) else fit


def _is_in_doubt(one: Person, other: Person) -> bool:
    """Tell whether there is evidence that they are two people, but too little to be sure."""
    pairs = list(product(one.names, other.names))
    if any(may_be_marked_distinct(*pair) for pair in pairs) and all(name_fit(*pair) is not Fit.SAME for pair in pairs):
        return True
    return is_unlikely_same(one.career, other.career) and not _share_a_full_name(one, other)


def _share_a_full_name(one: Person, other: Person) -> bool:
    return any(name_fit(*pair) >= Fit.RESPELT for pair in product(one.full_names, other.full_names))


def _shared_detail(one: Person, other: Person) -> tuple[bool, int]:
    return not set(one.names).isdisjoint(other.names), min(one.detail, other.detail)


def _shortens(name: str, other: str) -> bool:
    return name != other and Fit.NONE < name_fit(name, other) < Fit.RESPELT and detail_level(name) < detail_level(other)
