"""Preparing a call of `sql` or `stream`: its query or recipe, and the games that it may see."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pgnlake.queries.search.selection import OPTIONS, Selection
from pgnlake.store.errors import UsageError

from ._arguments import Parameters

if TYPE_CHECKING:
    import duckdb

    from pgnlake.queries.snapshot import Snapshot


def query_to_run(
    snapshot: Snapshot, query: str | None, parameters: Parameters, recipe: str | None, selection: Selection
) -> tuple[str, Parameters]:
    if recipe is None and query is not None:
        if "games_at" in str(query).lower():
            warn_of_old_index(snapshot)
        return query, parameters
    if recipe is None or query is not None:
        raise UsageError("give a query or a recipe, and not both")
    if not isinstance(parameters, Mapping | None):
        raise UsageError("a recipe's parameters go by name")
    from pgnlake.queries.cookbook import load_recipe

    return load_recipe(recipe, parameters or {}, _given(selection))


def what_recipe_counts(name: str) -> str:
    """Return the sentence of a recipe's comments that says which games or moves it takes, if it has one."""
    from pgnlake.queries.cookbook import recipe_text

    sentence = re.search(r"It (counts|uses) [^.]*\.", recipe_text(name).replace("\n-- ", " "))
    return sentence[0] if sentence else ""


def needs_own_connection(selection: Selection) -> bool:
    """Tell whether any option is set. The command line passes them all, and most queries need not load a search."""
    return bool(_given(selection))


@contextmanager
def own_connection(snapshot: Snapshot, selection: Selection) -> Iterator[duckdb.DuckDBPyConnection]:
    """Lend a DuckDB that keeps to the selection's threads, and whose views have only its games."""
    from pgnlake.queries.search.pipeline import Search
    from pgnlake.queries.search.plan import Plan
    from pgnlake.queries.views import keep_only
    from pgnlake.store.workers import thread_count

    if selection.get("order_by") is not None:
        raise UsageError("a query has its own ORDER BY, so it takes no order_by")
    threads = thread_count(selection.get("threads"))
    search = Search(snapshot, Plan(selection))
    search.send_notes()
    with snapshot.own_connection() as connection:
        connection.execute(f"SET threads = {threads:d}")
        if search.plan.has_hits or search.plan.is_narrowed:
            keep_only(connection, search.rows(), has_plies=search.plan.has_hits)
        yield connection


def warn_of_old_index(snapshot: Snapshot) -> None:
    if note := snapshot.old_index_note:
        import logging

        logging.getLogger("pgnlake").warning("%s", note)


def _given(selection: Selection) -> dict[str, object]:
    if unknown := selection.keys() - OPTIONS.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    return {
        name: value
        for name, value in selection.items()
        if name != "on_note" and value is not None and value is not False and value != ()
    }
