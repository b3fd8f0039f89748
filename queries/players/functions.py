"""The SQL functions through which the views know people. Each first takes the number of its query's commit."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import duckdb
import numpy as np

from pgnlake.ext.arrow import Array, borrow_numbers, number_array, string_array
from pgnlake.queries.functions import create_function

if TYPE_CHECKING:
    from .grouping import Person
    from .people import People


def create_people_functions(connection: duckdb.DuckDBPyConnection, people_of: Callable[[int], "People"]) -> None:
    """Register the functions. `people_of` maps a commit's number to its people, and must be the same in every call."""

    def people(commits: Array, names: Array, fide_ids: Array) -> list["Person | None"]:
        related = people_of(commits[0].as_py()).related if len(commits) else {}
        keys = zip(map(str, names.to_pylist()), borrow_numbers(fide_ids).tolist(), strict=True)
        return [each.person if each else None for each in map(related.get, keys)]

    def person_names(commits: Array, names: Array, fide_ids: Array) -> Array:
        return string_array([person.name or None if person else None for person in people(commits, names, fide_ids)])

    def person_ids(commits: Array, names: Array, fide_ids: Array) -> Array:
        ids = np.array([person.fide_id if person else 0 for person in people(commits, names, fide_ids)], np.int64)
        return number_array(ids, ids != 0)

    def spellings_meant(commits: Array, texts: Array) -> Array:
        lines = {text: _spelling_lines(people_of(commits[0].as_py()), str(text)) for text in set(texts.to_pylist())}
        return string_array([lines[text] for text in texts.to_pylist()])

    spelling = ["BIGINT", "VARCHAR", "BIGINT"]
    create_function(connection, "_name_of_person", person_names, spelling, "VARCHAR")
    create_function(connection, "_id_of_person", person_ids, spelling, "BIGINT")
    create_function(connection, "_spellings_meant", spellings_meant, ["BIGINT", "VARCHAR"], "VARCHAR")


def _spelling_lines(everyone: "People", text: str) -> str:
    """Return a line of id and name for each spelling: with its own id, as in `games`, and with its person's."""
    from .lookup import choose

    return "\n".join(
        f"{fide_id} {spelling.name}"
        for spelling in choose(everyone, text).person.spellings
        for fide_id in {spelling.fide_id, everyone.person_at(spelling.row).fide_id}
    )
