"""Preparing a call of `sql` or `stream`: its query or recipe, and the games that it may see."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from pgnlake.queries.search.selection import OPTIONS, Selection
from pgnlake.store.errors import UsageError

from ._arguments import Parameters

if TYPE_CHECKING:
    import duckdb

    from pgnlake.queries.snapshot import Snapshot

_NOT_OF_GAMES = {"threads", "on_note"}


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


def connection_for(
    snapshot: Snapshot, selection: Selection
) -> AbstractContextManager[duckdb.DuckDBPyConnection] | None:
    """Return a connection whose views have only the selected games, or None if that is all of them."""
    if not _given(selection):
        return None
    from pgnlake.queries.search.pipeline import Search
    from pgnlake.queries.search.plan import Plan

    if selection.get("order_by") is not None:
        raise UsageError("a query has its own ORDER BY, so it takes no order_by")
    search = Search(snapshot, Plan(selection))
    search.send_notes()
    game_ids = search.game_ids_unless_all
    return None if game_ids is None else snapshot.connection_to(game_ids)


def warn_of_old_index(snapshot: Snapshot) -> None:
    if note := snapshot.old_index_note:
        import logging

        logging.getLogger("pgnlake").warning("%s", note)


def _given(selection: Selection) -> dict[str, object]:
    """Return the options that are set. The command line passes them all, and most queries need not load a search."""
    if unknown := selection.keys() - OPTIONS.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    return {
        name: value
        for name, value in selection.items()
        if name not in _NOT_OF_GAMES and value is not None and value is not False and value != ()
    }
