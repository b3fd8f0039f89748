"""Putting a search's games in the order of the user's own SQL."""

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.conditions import nodes_in, require_text, syntax_tree
from pgnlake.store.errors import QueryError

from .hits import Hits
from .plan import Plan


def check_order(snapshot: Snapshot, plan: Plan) -> None:
    """Raise QueryError unless the plan's order, if it has one, is just a list of keys on columns that there are."""
    if (order_by := plan.order_by) is None:
        return
    from pgnlake.queries.views import query_errors  # it loads DuckDB

    require_text(order_by, "sort order")
    clause = order_clause(plan, "game_id", None)
    fault = f"order-by takes what follows ORDER BY in SQL, such as 'year DESC, white', and {order_by!r}"
    with snapshot.connection() as connection:
        try:
            statements = syntax_tree(connection, f"SELECT 1 {clause}")["statements"]
        except QueryError as error:
            raise QueryError(f"{fault} is not that: {error}") from None
    modifiers = statements[0]["node"].get("modifiers", [])
    if len(statements) != 1 or [each["type"] for each in modifiers] != ["ORDER_MODIFIER"]:
        raise QueryError(f"{fault} is more than that")
    for key in modifiers[0]["orders"]:
        # SQL would take a number for the place of a column, and a name in single quotes would order nothing.
        if {node["class"] for node in nodes_in(key) if "class" in node} == {"CONSTANT"}:
            raise QueryError(f"{fault} has a constant; name a column of games")
    columns = "".join(f", 0 AS {name}" for name in plan.hit_columns)
    try:
        with snapshot.connection() as connection, query_errors():
            connection.sql(f"SELECT game_id FROM (SELECT *{columns} FROM games) AS games {clause}")
    except QueryError as error:
        others = "".join(f", and {name}" for name in plan.hit_columns)
        raise QueryError(f"order-by may use the columns of games{others}: {error}") from None


def order_clause(plan: Plan, last_key: str, limit: int | None) -> str:
    """Return the plan's ORDER BY, whose ties go by `last_key`. Its text has a line of its own, to end in a comment."""
    return f"ORDER BY\n{plan.order_by}\n, {last_key}" + ("" if limit is None else f" LIMIT {limit:d}")


def ordered_hits(snapshot: Snapshot, plan: Plan, hits: Hits, limit: int | None) -> Hits:
    """Return the first `limit` hits, in the plan's order."""
    from pgnlake.queries.results import fetch_with  # it loads DuckDB

    columns = {"_place": np.arange(len(hits)), **{name: hits[name] for name in ("game_id", *plan.hit_columns)}}
    table = pa.table({name: arrow.number_array(values.astype(np.int64)) for name, values in columns.items()})
    with snapshot.connection() as connection:
        query = f"SELECT _place FROM games JOIN _hits USING (game_id) {order_clause(plan, '_place', limit)}"
        return hits[arrow.table_numbers(fetch_with(connection, query, {"_hits": table}), "_place")]
