"""Adding a ruling: the user's statement that two players are the same person, or are distinct."""

from collections.abc import Sequence
from itertools import pairwise

from pgnlake.store.errors import QueryError
from pgnlake.store.rulings import Party, Ruling

from .grouping import Person
from .lookup import choose
from .people import People, joined_parties


def with_ruling(everyone: People, rulings: Sequence[Ruling], texts: Sequence[str], *, is_same: bool) -> list[Ruling]:
    """Return the rulings with a new one, in place of any about the same two. Raises QueryError on a contradiction."""
    texts = [text.strip() for text in texts]
    one, other = (_party(everyone, text) for text in texts)
    if one == other:
        if is_same:
            return list(rulings)
        raise QueryError(
            f"{texts[0]!r} and {texts[1]!r} are both {_describe(one)}; to part its games, use pgnlake edit"
        )
    new = Ruling.about(one, other, is_same=is_same)
    kept = [ruling for ruling in rulings if set(ruling.parties) != {one, other}]
    _require_agreement([*kept, new])
    # An earlier ruling may have named the same two people by other spellings.
    unjoined = People(everyone.spelling_table, [ruling for ruling in kept if not ruling.is_same])
    people = _people_in(unjoined, new)
    kept = [each for each in kept if each.is_same == is_same or len(people) < 2 or _people_in(unjoined, each) != people]
    if is_same:
        _require_one_id(People(everyone.spelling_table, kept), texts, (one, other))
    return [*kept, new]


def _party(everyone: People, text: str) -> Party:
    """Return what a ruling stores for a text: a spelling that has games with no id, else its person's id or name."""
    name = text.removeprefix("=").strip()
    if not name or not name.isprintable():
        raise QueryError(f"{text!r} is not a player's name")
    is_id = name == text and name.isascii() and name.isdecimal() and len(name) < 19
    if is_id and everyone.spelling_table.rows_with_id(int(name)):
        return int(name)
    if everyone.rows_of(name) or name != text:
        return name
    person = choose(everyone, text).person
    return person.fide_id or person.name


def _require_agreement(rulings: Sequence[Ruling]) -> None:
    joined = joined_parties(rulings)
    pairs = [ruling.parties for ruling in rulings if not ruling.is_same]
    for group in joined.values():
        pairs += pairwise(sorted(party for party in group if isinstance(party, int)))
    for one, other in pairs:
        if other in joined.get(one, ()):
            chain = (ruling for ruling in rulings if ruling.is_same and ruling.parties[0] in joined[one])
            links = "; ".join(" = ".join(map(_describe, ruling.parties)) for ruling in chain)
            why = "two FIDE ids never are" if isinstance(one, int) and isinstance(other, int) else "they are distinct"
            raise QueryError(
                f"that is a contradiction: {_describe(one)} and {_describe(other)} would be one person ({links}), "
                f"but {why}. Overrule an earlier word first"
            )


def _require_one_id(everyone: People, texts: Sequence[str], parties: Sequence[Party]) -> None:
    """Refuse to join two people who have FIDE ids. A spelling after = is exempt, since it moves by itself."""
    whole = [party for text, party in zip(texts, parties, strict=True) if not text.startswith("=")]
    rows = [row for party in whole for row in everyone.rows_of(party)]
    if len(ids := sorted({person.fide_id for person in everyone.people_at(rows)} - {0})) > 1:
        raise QueryError(
            f"{texts[0]!r} and {texts[1]!r} have the FIDE ids {ids[0]} and {ids[1]}, and two ids are never one person; "
            "to move only a spelling, put = before it"
        )


def _people_in(everyone: People, ruling: Ruling) -> set[Person]:
    return {everyone.person_at(row) for party in ruling.parties for row in everyone.rows_of(party)}


def _describe(party: Party) -> str:
    return repr(party) if isinstance(party, str) else f"FIDE id {party}"
