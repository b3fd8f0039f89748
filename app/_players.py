"""Listing the people near a text, and recording the user's rulings on who is who."""

from __future__ import annotations

from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pgnlake.store.errors import QueryError

from ._arguments import PathName

if TYPE_CHECKING:
    import pyarrow as pa

    from pgnlake.queries.players.grouping import Person
    from pgnlake.queries.snapshot import Snapshot


def same_player(db: PathName, one: str | int, other: str | int) -> None:
    """Record that two names or FIDE ids are one person, in searches and duplicates, and after later imports too.

    It replaces an earlier ruling on the two. Raises QueryError if it contradicts others, or would join two ids.
    """
    _record(db, one, other, is_same=True)


def distinct_players(db: PathName, one: str | int, other: str | int) -> None:
    """Record that two names or FIDE ids are two people. Otherwise it is as `same_player`."""
    _record(db, one, other, is_same=False)


def people_table(snapshot: Snapshot, text: str, limit: int | None) -> pa.Table:
    """Return those whom the text may mean and then those who come near, with the columns of the view `players`."""
    import pyarrow as pa

    from pgnlake.queries.players.lookup import people_listed

    types: dict[str, pa.DataType] = {
        "name": pa.string(),
        "fide_id": pa.int64(),
        "spellings": pa.list_(pa.string()),
        "games": pa.int64(),
        "first_year": pa.int32(),
        "last_year": pa.int32(),
    }
    rows = [_person_row(person) for person in people_listed(snapshot.people, text, limit)]
    return pa.Table.from_pylist(rows, pa.schema(types))


def people_to_choose(snapshot: Snapshot, text: str, limit: int) -> list[dict[str, Any]]:
    """Return the rows of `people_table`, each with a `text` that means that person alone."""
    from pgnlake.queries.players.lookup import people_listed

    people = people_listed(snapshot.people, text, limit)
    return [{"text": _unique_text(snapshot, person)} | _person_row(person) for person in people]


def _person_row(person: Person) -> dict[str, Any]:
    return {
        "name": person.name or None,
        "fide_id": person.fide_id or None,
        "spellings": sorted(person.names),
        "games": person.games,
        "first_year": person.career.first_year or None,
        "last_year": person.career.last_year or None,
    }


def _unique_text(snapshot: Snapshot, person: Person) -> str:
    """Return a text that a search takes for this person: a name where that is enough, since it reads better."""
    for text in [person.name, *([str(person.fide_id)] if person.fide_id else person.names)]:
        with suppress(QueryError):
            if snapshot.player(text).person.spellings == person.spellings:
                return text
    return f"={person.name}"


def _record(db: PathName, one: str | int, other: str | int, *, is_same: bool) -> None:
    from pgnlake.queries.players.rulings import with_ruling
    from pgnlake.queries.snapshot import DatabaseReader
    from pgnlake.store.commit.transaction import writing

    folder = Path(db).expanduser()
    with writing(folder) as transaction:
        with closing(DatabaseReader(folder)) as reader, reader.snapshot() as snapshot:
            rulings = with_ruling(snapshot.people, transaction.base.rulings, [str(one), str(other)], is_same=is_same)
        transaction.commit(replace(transaction.base, rulings=rulings))
        transaction.end()
