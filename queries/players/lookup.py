"""From what the user typed to one whole person, or to a refusal that lists whom it could mean."""

import re
from typing import NamedTuple

from pgnlake.store.errors import QueryError

from .directory import Directory
from .fits import Fit, fit_of, has_surname
from .grouping import Person
from .names import Kind, detail_of, parse_name
from .near import people_near
from .player import Player
from .sounds import letters_of

_MAX_LISTED = 50
_MAX_SUGGESTED = 10
_MAX_UNLIKE_NAMES = 10


class Choice(NamedTuple):
    person: Person
    is_spelling_alone: bool
    """Then `person` has just that spelling, with any ids."""
    index_keys: list[int] | None

    def described(self) -> Player:
        person = self.person
        has_one_id = len({spelling.fide_id for spelling in person.spellings} - {0}) == 1
        left_out = sorted({name for other in person.doubts for name in other.names})
        fide_id = person.fide_id if has_one_id else None
        return Player(person.name or None, fide_id, sorted(person.names), person.games, left_out)


def choose(directory: Directory, text: str) -> Choice:
    """Raises QueryError if the text fits nobody, or may mean several people."""
    text = text.strip()
    if text.startswith("="):
        person = _spelling_alone(directory, text[1:].strip())
    else:
        people = people_meant(directory, text)
        if not people:
            raise _nobody(directory, text)
        if len(people) > 1:
            advice = "give an id, a fuller name, or = and one spelling"
            raise QueryError(f"{text!r} fits {len(people)} players; {advice}:{_listed(_by_games(people))}")
        [person] = people
        if person.fide_id and text != str(person.fide_id) and _has_too_many_names(person):
            raise QueryError(
                f"{text!r} has the FIDE id {person.fide_id}, which {len(person.names):,} names share, so it is no one "
                "person's; give = and one spelling, or remove the id with pgnlake edit"
            )
    return Choice(person, text.startswith("="), directory.roster.index_keys(person.spellings))


def people_meant(directory: Directory, text: str) -> list[Person]:
    """Give those whom the text fits best, and those of whom they may be a part."""
    if re.fullmatch("[1-9][0-9]{0,17}", text) and (rows := directory.roster.rows_with_id(int(text))):
        return directory.people_at(rows)
    if not text or re.search("[\ud800-\udfff]", text):
        return []
    best = _best_fits(directory, text)
    if not any(text in person.names for person in best):  # "Carlsen" is not just the account "carlsen"
        best += _with_surname(directory, text, or_by_sound=not best)
    wholes = (
        other for person in best for other, fit in person.doubts.items() if _may_be_part(text, person, other, fit)
    )
    return list(dict.fromkeys([*best, *wholes]))


def people_listed(directory: Directory, text: str, limit: int | None) -> list[Person]:
    """Give those whom the text may mean, and then those who come near."""
    text = text.strip().removeprefix("=")
    meant = _by_games(people_meant(directory, text))
    if text.isdecimal() and any(str(person.fide_id) == text for person in meant):
        return meant[:limit]
    return list(dict.fromkeys([*meant, *people_near(directory, text, limit)]))[:limit]


def _has_too_many_names(person: Person) -> bool:
    """A player may marry or be misspelt, but only a made-up id has so many names that fit no other."""
    unlike: list[str] = []
    for name in person.full_names:
        if not any(fit_of(name, other) for other in unlike):
            unlike.append(name)
        if len(unlike) > _MAX_UNLIKE_NAMES:
            return True
    return False


def _by_games(people: list[Person]) -> list[Person]:
    return sorted(people, key=lambda person: (-person.games, not person.fide_id, person.fide_id, person.name))


def _listed(people: list[Person]) -> str:
    lines = [
        f"\n  {person.fide_id or 'no id':>10}  {' / '.join(person.names)} "
        f"({person.games:,} game{'s' * (person.games != 1)})"
        for person in people
    ]
    return "".join(lines[:_MAX_LISTED]) + "\n  ..." * (len(lines) > _MAX_LISTED)


def _best_fits(directory: Directory, text: str) -> list[Person]:
    roster = directory.roster
    rows = [row for row in roster.index.may_fit(text) if fit_of(text, roster.name(row)) > Fit.FAINT]
    ranks = {person: _rank(text, person) for person in directory.people_at(rows)}
    best = max(ranks.values(), default=Fit.NONE)
    people = [person for person, rank in ranks.items() if rank == best > Fit.FAINT]
    # A bare initial that may be one of the others is not a further person whom a fuller name could mean.
    full = {person for person in people if person.detail >= detail_of(text)}
    return [person for person in people if person.fide_id or person in full or full.isdisjoint(person.doubts)]


def _rank(text: str, person: Person) -> Fit:
    return Fit.SAME if text.casefold() in map(str.casefold, person.names) else person.fit_to([text])


def _with_surname(directory: Directory, text: str, *, or_by_sound: bool) -> list[Person]:
    name = parse_name(text)
    if name.splits[0].given or name.kind is Kind.LABEL or not (surname := letters_of(text)):
        return []
    roster = directory.roster
    names = {row: parse_name(roster.name(row)) for row in roster.index.with_surname(surname).tolist()}
    rows = [row for row, other in names.items() if has_surname(other, surname)]
    if not rows and or_by_sound:
        rows = [row for row, other in names.items() if has_surname(other, surname, by_sound=True)]
    return directory.people_at(rows)


def _may_be_part(text: str, person: Person, other: Person, fit: Fit) -> bool:
    """A vaguer spelling that is left out is only reported. One with an id or a fuller name could be the one meant."""
    if fit <= Fit.FAINT and person.fide_id:
        return False
    if fit is Fit.SURNAME:
        return other.detail > person.detail
    if fit is Fit.FAINT:
        return _share_a_surname(person, other) and (bool(other.fide_id) or other.detail >= person.detail)
    if other.fide_id:
        return True
    # "Smith,J", who may be John or Jane, is no answer to "Jack Smith".
    if person.detail < min(other.detail, detail_of(text)) and not person.fide_id:
        return True
    return other.detail > detail_of(text) and other.fit_to([text]) > Fit.FAINT


def _share_a_surname(one: Person, other: Person) -> bool:
    """Smit merely sounds like Smith."""
    surnames = {split.surname for name in one.names for split in parse_name(name).splits if split.order != "swapped"}
    return any(has_surname(parse_name(name), surname) for name in other.names for surname in surnames)


def _spelling_alone(directory: Directory, name: str) -> Person:
    rows = directory.roster.rows_with_name(name) if name and not re.search("[\ud800-\udfff]", name) else []
    if not rows:
        raise _nobody(directory, name)
    return Person(map(directory.roster.spelling, rows))


def _nobody(directory: Directory, text: str) -> QueryError:
    near = people_near(directory, text, _MAX_SUGGESTED)
    return QueryError(f"no player is called {text!r}{'; these come near:' if near else ''}{_listed(near)}")
