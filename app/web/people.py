"""People to choose from: while a name is typed, and where one fits several."""

from typing import Any

from pgnlake import QueryError
from pgnlake._pinned import PinnedDatabase

from .fields import Fields, text_in

_MAX_OFFERED = 12
_MAX_SPELLINGS = 8


def people_offered(db: PinnedDatabase, text: str) -> list[dict[str, Any]]:
    """Return those whom the text may mean, and then those who come near. Each one's `text` means them alone."""
    people = db.people_to_choose(text, _MAX_OFFERED)
    return [
        person | {"name": person["name"] or "", "spellings": person["spellings"][:_MAX_SPELLINGS]} for person in people
    ]


def unclear_name(db: PinnedDatabase, fields: Fields) -> dict[str, Any] | None:
    """Return the first name in the filters that does not mean one person, with those that it could mean."""
    for field, text in _names_in(fields).items():
        try:
            db.player(text)
        except QueryError:
            fitting = db.count_people_meant(text)
            people = people_offered(db, text)[: fitting if fitting > 1 else None]
            return {"field": field, "text": text, "fitting": fitting, "people": people}
    return None


def spellings_taken(db: PinnedDatabase, fields: Fields) -> list[dict[str, Any]]:
    return [{"field": field, **vars(db.player(text))} for field, text in _names_in(fields).items()]


def _names_in(fields: Fields) -> dict[str, str]:
    return {field: text for field in ("player", "opponent") if (text := text_in(fields, field))}
