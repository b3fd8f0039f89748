"""How SQL knows which spellings are one person.

Names are matched in Python, and only when a query asks. So Python's connections call back for that, and other clients
are given the answers as a table.
"""

import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import duckdb
import numpy as np

from pgnlake.ext.arrow import Array, number_array, string_array
from pgnlake.queries.view_sql import sql_file
from pgnlake.store.duck import sql_text
from pgnlake.store.errors import QueryError

if TYPE_CHECKING:
    from pgnlake.queries.snapshot import Snapshot

    from .grouping import Person
    from .people import People

_snapshots: "weakref.WeakValueDictionary[int, Snapshot]" = weakref.WeakValueDictionary()
"""The commits that a query may ask about, of every open database."""


def people_by_function(connection: duckdb.DuckDBPyConnection, db: str, snapshot: "Snapshot") -> str:
    """Register the functions unless they are there, and return the SQL that points them at this commit."""
    _snapshots[snapshot.number] = snapshot
    try:
        connection.execute("SELECT _spellings_meant(0, NULL) WHERE false")
    except duckdb.CatalogException:
        spelling = ["BIGINT", "VARCHAR", "BIGINT"]
        _create_function(connection, "_name_of_person", _person_names, spelling, "VARCHAR")
        _create_function(connection, "_id_of_person", _person_ids, spelling, "BIGINT")
        _create_function(connection, "_spellings_meant", _spellings_meant, ["BIGINT", "VARCHAR"], "VARCHAR")
    return sql_file("players/people_by_function").format(db=db, commit=f"{snapshot.number:d}::BIGINT")


def people_by_table(db: str, everyone: "People") -> str:
    """Return SQL that lists each spelling whose person has another name or id."""
    rows = (
        f",\n({sql_text(name)}, {fide_id}, {sql_text(person.name) if person.name else 'NULL'}, "
        f"{person.fide_id or 'NULL'})"
        for (name, fide_id), (_, person) in sorted(everyone.related.items(), key=lambda item: item[0])
        if (name, fide_id) != (person.name, person.fide_id)
    )
    return sql_file("players/people_by_table").format(db=db, rows="".join(rows))


def _create_function(
    connection: duckdb.DuckDBPyConnection, name: str, function: Callable[..., Array], types: list[str], returns: str
) -> None:
    options: dict[str, Any] = {"type": "arrow", "null_handling": "special"}
    parameters: Any = [connection.sqltype(each) for each in types]
    connection.create_function(name, function, parameters, connection.sqltype(returns), **options)


def _people_of(commits: Any) -> "People":
    if (snapshot := _snapshots.get(commits[0].as_py())) is None:
        raise QueryError("the database has changed since this query began on its connection; run it, or attach, again")
    return snapshot.people


def _people(commits: Any, names: Any, fide_ids: Any) -> list["Person | None"]:
    related = _people_of(commits).related if names.null_count < len(names) else {}
    keys = zip(names.to_pylist(), fide_ids.to_pylist(), strict=True)
    return [each.person if each else None for each in map(related.get, keys)]


def _person_names(commits: Any, names: Any, fide_ids: Any) -> Array:
    return string_array([person.name or None if person else None for person in _people(commits, names, fide_ids)])


def _person_ids(commits: Any, names: Any, fide_ids: Any) -> Array:
    ids = np.array([person.fide_id if person else 0 for person in _people(commits, names, fide_ids)], np.int64)
    return number_array(ids, ids != 0)


def _spellings_meant(commits: Any, texts: Any) -> Array:
    lines = {text: _spelling_lines(_people_of(commits), text) for text in set(texts.to_pylist()) - {None}}
    return string_array(list(map(lines.get, texts.to_pylist())))


def _spelling_lines(everyone: "People", text: str) -> str:
    """Return a line of id and name for each spelling: with its own id, as in `games`, and with its person's."""
    from .lookup import choose

    return "\n".join(
        f"{fide_id} {spelling.name}"
        for spelling in choose(everyone, text).person.spellings
        for fide_id in {spelling.fide_id, everyone.person_at(spelling.row).fide_id}
    )
