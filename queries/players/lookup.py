"""Looking up the person that the user's text means, with an error that lists the candidates if it is not one."""

import re
from typing import NamedTuple

import pyarrow as pa

from pgnlake.queries.players.names.fit import Fit, has_surname, name_fit
from pgnlake.queries.players.names.normalize import letters_of
from pgnlake.queries.players.names.parse import Kind, detail_level, parse_name
from pgnlake.store.errors import QueryError

from .grouping import Person
from .people import People
from .player import Player
from .suggestions import suggest_people

_MAX_LISTED = 50
_MAX_SUGGESTED = 10
_MAX_UNLIKE_NAMES = 10
_SURROGATE = re.compile("[\ud800-\udfff]")  # from bytes that are not UTF-8, which no stored name has
_COLUMN_TYPES: dict[str, pa.DataType] = {
    "name": pa.string(),
    "fide_id": pa.int64(),
    "spellings": pa.list_(pa.string()),
    "games": pa.int64(),
    "first_year": pa.int32(),
    "last_year": pa.int32(),
}


class Choice(NamedTuple):
    person: Person
    is_spelling_alone: bool
    """Whether the text began with =. Then `person` has just that spelling, with any ids."""
    index_keys: list[int] | None

    def to_player(self) -> Player:
        person = self.person
        has_one_id = len({spelling.fide_id for spelling in person.spellings} - {0}) == 1
        left_out = sorted({name for other in person.doubts for name in other.names})
        fide_id = person.fide_id if has_one_id else None
        return Player(person.name or None, fide_id, sorted(person.names), person.games, left_out)


def choose(everyone: People, text: str) -> Choice:
    """Return the one person that the text means. Raises QueryError if it fits nobody, or may mean several."""
    text = text.strip()
    if text.startswith("="):
        person = _spelling_alone(everyone, text[1:].strip())
    else:
        people = people_meant(everyone, text)
        if not people:
            raise _no_player_error(everyone, text)
        if len(people) > 1:
            advice = "give an id, a fuller name, or = and one spelling"
            raise QueryError(f"{text!r} fits {len(people)} players; {advice}:{_format_list(_by_games(people))}")
        [person] = people
        if person.fide_id and text != str(person.fide_id) and _has_too_many_names(person):
            raise QueryError(
                f"{text!r} has the FIDE id {person.fide_id}, which {len(person.names):,} names share, so it is no one "
                "person's; give = and one spelling, or remove the id with pgnlake edit"
            )
    return Choice(person, text.startswith("="), everyone.spelling_table.index_keys(person.spellings))


def people_meant(everyone: People, text: str) -> list[Person]:
    """Return the people whom the text fits best, and those in doubt with them who could be meant instead."""
    if re.fullmatch("[1-9][0-9]{0,17}", text) and (rows := everyone.spelling_table.rows_with_id(int(text))):
        return everyone.people_at(rows)
    if not text or _SURROGATE.search(text):
        return []
    best = _best_fits(everyone, text)
    if not any(text in person.names for person in best):  # "Carlsen" is not just the account "carlsen"
        best += _with_surname(everyone, text, or_by_sound=not best)
    others = (other for person in best for other in person.doubts if _may_be_meant(text, person, other))
    return list(dict.fromkeys([*best, *others]))


def people_listed(everyone: People, text: str, limit: int | None) -> list[Person]:
    """Return the people whom the text may mean, and then those with similar names."""
    text = text.strip().removeprefix("=")
    meant = _by_games(people_meant(everyone, text))
    if text.isdecimal() and any(str(person.fide_id) == text for person in meant):
        return meant[:limit]
    return list(dict.fromkeys([*meant, *suggest_people(everyone, text, limit)]))[:limit]


def people_table(everyone: People, text: str, limit: int | None) -> pa.Table:
    """Return `people_listed` with the columns of the view `players`."""
    rows = [person.to_row() for person in people_listed(everyone, text, limit)]
    return pa.Table.from_pylist(rows, pa.schema(_COLUMN_TYPES))


def _has_too_many_names(person: Person) -> bool:
    """Tell whether an id is made up. A player may marry or be misspelt, but never has so many unrelated names."""
    unlike: list[str] = []
    for name in person.full_names:
        if not any(name_fit(name, other) for other in unlike):
            unlike.append(name)
        if len(unlike) > _MAX_UNLIKE_NAMES:
            return True
    return False


def _by_games(people: list[Person]) -> list[Person]:
    return sorted(people, key=lambda person: (-person.games, not person.fide_id, person.fide_id, person.name))


def _format_list(people: list[Person]) -> str:
    lines = [
        f"\n  {person.fide_id or 'no id':>10}  {' / '.join(person.names)} "
        f"({person.games:,} game{'s' * (person.games != 1)})"
        for person in people
    ]
    return "".join(lines[:_MAX_LISTED]) + "\n  ..." * (len(lines) > _MAX_LISTED)


def _best_fits(everyone: People, text: str) -> list[Person]:
    table = everyone.spelling_table
    rows = [row for row in table.index.may_fit(text) if name_fit(text, table.name(row)) > Fit.WEAK]
    ranks = {person: _rank(text, person) for person in everyone.people_at(rows)}
    best = max(ranks.values(), default=Fit.NONE)
    people = [person for person, rank in ranks.items() if rank == best > Fit.WEAK]
    # A full name does not also mean a bare initial, if that initial may be one of the people found.
    full = {person for person in people if person.detail >= detail_level(text)}
    return [person for person in people if person.fide_id or person in full or full.isdisjoint(person.doubts)]


def _rank(text: str, person: Person) -> Fit:
    return Fit.SAME if text.casefold() in map(str.casefold, person.names) else person.fit_to([text])


def _with_surname(everyone: People, text: str, *, or_by_sound: bool) -> list[Person]:
    name = parse_name(text)
    if name.splits[0].given or name.kind is Kind.LABEL or not (surname := letters_of(text)):
        return []
    table = everyone.spelling_table
    names = {row: parse_name(table.name(row)) for row in table.index.with_surname(surname).tolist()}
    rows = [row for row, other in names.items() if has_surname(other, surname)]
    if not rows and or_by_sound:
        rows = [row for row, other in names.items() if has_surname(other, surname, by_sound=True)]
    return everyone.people_at(rows)


def _may_be_meant(text: str, person: Person, other: Person) -> bool:
    """Tell whether `other`, who may be `person`, makes the text ambiguous. One with an id or a fuller name does."""
    fit = person.doubts[other]
    if fit <= Fit.WEAK and person.fide_id:
        return False
    if fit is Fit.SURNAME:
        return other.detail > person.detail
    if fit is Fit.WEAK:
        return _share_a_surname(person, other) and (bool(other.fide_id) or other.detail >= person.detail)
    if other.fide_id:
        return True
    # "Smith,J", who may be John or Jane, is no answer to "Jack Smith".
    if person.detail < min(other.detail, detail_level(text)) and not person.fide_id:
        return True
    return other.detail > detail_level(text) and other.fit_to([text]) > Fit.WEAK


def _share_a_surname(one: Person, other: Person) -> bool:
    """Tell whether they have a surname with the same letters. Smit only sounds like Smith."""
    surnames = {split.surname for name in one.names for split in parse_name(name).splits if split.order != "swapped"}
    return any(has_surname(parse_name(name), surname) for name in other.names for surname in surnames)


def _spelling_alone(everyone: People, name: str) -> Person:
    rows = everyone.spelling_table.rows_with_name(name) if name and not _SURROGATE.search(name) else []
    if not rows:
        raise _no_player_error(everyone, name)
    return Person(map(everyone.spelling_table.spelling, rows))


def _no_player_error(everyone: People, text: str) -> QueryError:
    near = suggest_people(everyone, text, _MAX_SUGGESTED)
    return QueryError(f"no player is called {text!r}{'; these come near:' if near else ''}{_format_list(near)}")
