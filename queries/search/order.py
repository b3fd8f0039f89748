"""Putting a search's games in the order of the user's own SQL."""

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.conditions import nodes_in, require_text, syntax_tree
from pgnlake.store.errors import QueryError

from .hits import Hits

HIT_COLUMNS = ("ply", "variation", "distance")


def order_clause(snapshot: Snapshot, order_by: str, last_key: str) -> str:
    """Return an ORDER BY whose ties go by `last_key`. Raises QueryError unless the text is just a list of keys."""
    require_text(order_by, "order-by")
    clause = f"ORDER BY\n{order_by}\n, {last_key}"  # on a line of its own: it may end with a comment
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
    return clause


def ordered_hits(snapshot: Snapshot, hits: Hits, order_by: str, limit: int | None) -> Hits:
    """Return the first `limit` hits. The keys may use the columns of `games`, and HIT_COLUMNS."""
    from pgnlake.queries.results import fetch_with  # it loads DuckDB

    clause = order_clause(snapshot, order_by, "_place") + ("" if limit is None else f" LIMIT {limit:d}")
    columns = {"_place": np.arange(len(hits)), **{name: hits[name] for name in ("game_id", *HIT_COLUMNS)}}
    table = pa.table({name: arrow.number_array(values.astype(np.int64)) for name, values in columns.items()})
    with snapshot.connection() as connection:
        query = f"SELECT _place FROM games JOIN _hits USING (game_id) {clause}"
        return hits[arrow.table_numbers(fetch_with(connection, query, {"_hits": table}), "_place")]
