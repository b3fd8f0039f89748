"""Telling whether a search can take games a part at a time, and which can be left out early."""

from collections.abc import Callable

from pgnlake.ext import arrow, native
from pgnlake.store.conditions import Node, enclosed, nodes_in, require_one_expression, syntax_tree
from pgnlake.store.duck import connect_bare
from pgnlake.store.number_sets import Numbers

from .hits import ids_of
from .plan import Plan

_FUNCTIONS_OF_ALL_GAMES = {"is_player", "person_name", "person_id"}
_FUNCTIONS_OF_CHANCE = {"random", "uuid", "uuidv4", "uuidv7", "gen_random_uuid"}
# The others may be settled by the moves: a variant that no tag names, or a time control whose unit the clocks show.
_TAG_COLUMNS = {column for column, kind in native.TAG_COLUMNS.values() if kind != "own rule"}
_TAG_COLUMNS |= {"date", "year", "played_at", "result", "white_score", "headers"}
_TAG_FILTERS = ("result", "eco", "rating")


def tag_conditions(plan: Plan, split_by: str | None) -> list[str] | None:
    """Return the conditions that tags alone decide; or None if no game can be judged until all have been read."""
    selection = plan.selection
    variant = selection.get("variant")
    if plan.has_players or plan.is_similar or plan.order_by is not None:
        return None
    if selection.get("scheduler") or selection.get("client") or (variant and not native.canonical_variant(variant)):
        return None
    conditions = {sql: _nodes_of(sql, "condition") for sql in plan.where}
    others = [] if split_by is None else [_nodes_of(split_by, "key to split by")]
    if any(_needs_other_games(node) for nodes in (*conditions.values(), *others) for node in nodes):
        return None
    on_tags = [plan.filters[name].sql for name in _TAG_FILTERS if name in plan.filters]
    return on_tags + [sql for sql, nodes in conditions.items() if all(map(_needs_only_tags, nodes))]


def rows_that_match(plan: Plan) -> Callable[[arrow.Array], Numbers] | None:
    """Return a function from games' moves to the rows that have a hit, unless their main lines cannot tell."""
    if not plan.has_hits or plan.in_variations:
        return None
    search = plan.for_games().line_search
    return lambda lines: ids_of(search.hits_in(lines))


def _nodes_of(sql: str, subject: str) -> list[Node]:
    require_one_expression(sql, subject)
    with connect_bare(1) as connection:
        return list(nodes_in(syntax_tree(connection, f"SELECT {enclosed(sql)}")))


def _needs_other_games(node: Node) -> bool:
    return node.get("class") == "SUBQUERY" or node.get("function_name", "").lower() in _FUNCTIONS_OF_ALL_GAMES


def _needs_only_tags(node: Node) -> bool:
    if node.get("class") == "COLUMN_REF":
        return node["column_names"][-1].lower() in _TAG_COLUMNS
    is_chance = node.get("function_name", "").lower() in _FUNCTIONS_OF_CHANCE  # it would be drawn twice
    return not is_chance and node.get("class") not in ("STAR", "POSITIONAL_REFERENCE")
