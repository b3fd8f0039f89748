"""Sorting a family of like spellings into people. Two join if they fit, and nothing speaks against it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product

from .careers import cannot_be_one, is_clearly_nearer, is_one_master, is_unlikely_one, whole_career
from .fits import Fit, fit_of, is_told_apart, may_be_told_apart
from .names import detail_of
from .roster import Spelling

_MAX_COMPARED = 30
"""An id that merely fills a column may have thousands of names."""

Links = Mapping[Spelling, Iterable[Spelling]]


class Person:
    def __init__(self, spellings: Iterable[Spelling]) -> None:
        self.spellings = sorted(spellings)
        self.fide_id = max(spelling.fide_id for spelling in self.spellings)
        self.games = sum(spelling.games for spelling in self.spellings)
        self.career = whole_career(spelling.career for spelling in self.spellings)
        games: dict[str, int] = {}
        for spelling in self.spellings:
            games[spelling.name] = games.get(spelling.name, 0) + spelling.games
        self.names = sorted(filter(None, games), key=lambda name: -games[name])
        """The most used comes first."""
        usual = self.names[:_MAX_COMPARED]
        self.full_names = [name for name in self.names if not any(_shortens(name, other) for other in usual)]
        self.name = next(iter(self.full_names), "")
        self.doubts: dict[Person, Fit] = {}
        """The others who may be this person, though the rules could not tell."""

    @property
    def detail(self) -> int:
        return max(map(detail_of, self.full_names), default=0)

    def may_be(self, other: "Person") -> bool:
        return other is self or self.doubts.get(other, Fit.NONE) > Fit.FAINT

    def fit_to(self, names: list[str]) -> Fit:
        """Only a full name can show a fit: one who is `Kasparov,G` and `Kasparov, Garry` is not Georgy."""
        if not any(fit_of(*pair) for pair in product(self.full_names, names)):
            return Fit.NONE
        return max(fit_of(*pair) for pair in product(self.names, names))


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
        """The best fits are joined first, and each join may settle others."""
        pairs = [(one, other) for one in self._links for other in self._links[one] if one < other]
        pairs.sort(key=lambda pair: (-fit_of(pair[0].name, pair[1].name), pair))
        while sum(self._join(self._person_of[one], self._person_of[other]) for one, other in pairs):
            pass
        people = list(dict.fromkeys(self._person_of.values()))
        for person in people:
            person.doubts = {other: self._fit(person, other) for other in self._candidates(person)}
        return people

    def _join(self, one: Person, other: Person) -> bool:
        if (
            one is other
            or not self._is_enough(one, other)
            or self._has_rival(one, other)
            or self._has_rival(other, one)
        ):
            return False
        joined = Person(one.spellings + other.spellings)
        self._person_of.update(dict.fromkeys(joined.spellings, joined))
        return True

    def _is_enough(self, one: Person, other: Person) -> bool:
        fit = self._fit(one, other)
        if fit is not Fit.FAINT:
            return fit > Fit.FAINT
        return is_one_master(one.career, other.career) and not _is_in_doubt(one, other)

    def _has_rival(self, person: Person, partner: Person) -> bool:
        """Tell whether the person could as well be someone who cannot be the partner."""
        return any(
            rival is not partner
            and (self._is_enough(person, rival) or self._is_nearly_as_good(person, partner, rival))
            and not self._is_enough(partner, rival)
            and not self._is_likelier(person, partner, rival)
            for rival in self._candidates(person)
        )

    def _is_nearly_as_good(self, person: Person, partner: Person, rival: Person) -> bool:
        return self._fit(person, partner) is Fit.RESPELT_AND_CUT and self._fit(person, rival) is Fit.FAINT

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
        """NONE if anything speaks against their being one."""
        if one.fide_id and other.fide_id:
            return Fit.NONE
        if (one, other) not in self._fits:
            fit = _fit_of_people(one, other)
            if fit and (
                cannot_be_one(one.career, other.career, is_name_whole=_is_name_whole(one, other))
                or any(self._are_distinct(*pair) for pair in product(one.spellings, other.spellings))
            ):
                fit = Fit.NONE
            elif fit > Fit.FAINT and _is_in_doubt(one, other):
                fit = Fit.FAINT
            self._fits[one, other] = self._fits[other, one] = fit
        return self._fits[one, other]


def _fit_of_people(one: Person, other: Person) -> Fit:
    if not one.fit_to(other.full_names):
        return Fit.NONE
    pairs = list(product(one.names, other.names))
    fit = max(fit_of(*pair) for pair in pairs)
    return Fit.NONE if fit is not Fit.SAME and any(is_told_apart(*pair) for pair in pairs) else fit


def _is_in_doubt(one: Person, other: Person) -> bool:
    """Tell whether something speaks against their being one, but too weakly to say that they are two."""
    pairs = list(product(one.names, other.names))
    if any(may_be_told_apart(*pair) for pair in pairs) and all(fit_of(*pair) is not Fit.SAME for pair in pairs):
        return True
    return is_unlikely_one(one.career, other.career) and not _is_name_whole(one, other)


def _is_name_whole(one: Person, other: Person) -> bool:
    return any(fit_of(*pair) >= Fit.RESPELT for pair in product(one.full_names, other.full_names))


def _shared_detail(one: Person, other: Person) -> tuple[bool, int]:
    return not set(one.names).isdisjoint(other.names), min(one.detail, other.detail)


def _shortens(name: str, other: str) -> bool:
    return name != other and Fit.NONE < fit_of(name, other) < Fit.RESPELT and detail_of(name) < detail_of(other)
