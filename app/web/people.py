"""People to choose from: while a name is typed, and where one fits several."""

from contextlib import suppress
from typing import Any

from pgnlake.queries.players.grouping import Person
from pgnlake.queries.players.lookup import people_listed, people_meant
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import QueryError

from .fields import Fields, text_in

_MAX_OFFERED = 12
_MAX_SPELLINGS = 8


def people_offered(snapshot: Snapshot, text: str) -> list[dict[str, Any]]:
    """Give those whom the text may mean, and then those who come near. Each one's `text` means them alone."""
    return [
        {
            "text": _text_for(snapshot, person),
            "name": person.name,
            "fide_id": person.fide_id or None,
            "spellings": sorted(person.names)[:_MAX_SPELLINGS],
            "games": person.games,
            "first_year": person.career.first_year or None,
            "last_year": person.career.last_year or None,
        }
        for person in people_listed(snapshot.people, text, _MAX_OFFERED)
    ]


def open_question(snapshot: Snapshot, fields: Fields) -> dict[str, Any] | None:
    """Give the first name in the filters that does not mean one person, with those that it could mean."""
    for field in ("player", "opponent"):
        if text := text_in(fields, field):
            try:
                snapshot.player(text)
            except QueryError:
                fitting = len(people_meant(snapshot.people, text))
                people = people_offered(snapshot, text)[: fitting if fitting > 1 else None]
                return {"field": field, "text": text, "fitting": fitting, "people": people}
    return None


def spellings_taken(snapshot: Snapshot, fields: Fields) -> list[dict[str, Any]]:
    texts = {field: text for field in ("player", "opponent") if (text := text_in(fields, field))}
    return [{"field": field, **vars(snapshot.player(text).described())} for field, text in texts.items()]


def _text_for(snapshot: Snapshot, person: Person) -> str:
    """A name reads better than an id, where it is enough."""
    for text in [person.name, *([str(person.fide_id)] if person.fide_id else person.names)]:
        with suppress(QueryError):
            if snapshot.player(text).person.spellings == person.spellings:
                return text
    return f"={person.name}"
