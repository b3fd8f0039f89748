"""The values of the SQL by which an export is split."""

from collections.abc import Iterator

import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.results import fetch_with
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.conditions import enclosed, nodes_in, require_one_expression, syntax_tree
from pgnlake.store.errors import QueryError
from pgnlake.store.number_sets import Numbers

from .stored_notes import ids_between

_BATCH_GAMES = 1 << 20


def split_keys(snapshot: Snapshot, sql: str, game_ids: GameIds) -> Iterator[tuple[list[str | None], Numbers]]:
    """Yield the values for these games, whose ids rise, in batches: the distinct ones, and an index for each game."""
    require_one_expression(sql, "key to split by")
    with snapshot.connection() as connection:
        if any(node.get("class") == "WINDOW" for node in nodes_in(syntax_tree(connection, f"SELECT {enclosed(sql)}"))):
            raise QueryError("split-by sees one game at a time, so it can have no window function")
    for first in range(0, max(len(game_ids), 1), _BATCH_GAMES):  # at least once, so that bad SQL is always an error
        ids = game_ids[first : first + _BATCH_GAMES]
        query = (
            f"SELECT {enclosed(sql)}::VARCHAR FROM games SEMI JOIN _wanted USING (game_id) "
            f"WHERE {ids_between(ids.min(initial=2**62), ids.max(initial=0))} ORDER BY game_id"
        )
        with snapshot.connection() as connection:
            values = fetch_with(connection, query, {"_wanted": pa.table({"game_id": arrow.number_array(ids)})})
        if values.shape != (len(ids), 1):
            raise QueryError("split-by must give one value for each game")
        keys = arrow.as_one_array(values.column(0)).dictionary_encode("encode")
        yield keys.dictionary.to_pylist(), arrow.borrow_numbers(keys.indices)
