"""The games that a plan's players and conditions leave, before any position is looked at."""

from itertools import chain

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.conditions import Where, enclosed, one_condition, require_boolean
from pgnlake.store.errors import UsageError

from .bounds import bounds_of_sql, intersection
from .finders import ALL_GAMES, Candidates, Finder, ids_of
from .plan import Plan

# Up to so many games, a query lists their ids, by which DuckDB skips files and row groups.
_FEW_GAMES = 64


def candidates_for(snapshot: Snapshot, plan: Plan, finder: Finder) -> Candidates:
    """Return the games that the finder need look at. As much as it can decide without SQL is left to it."""
    if not plan.is_narrowed:
        return ALL_GAMES
    if not finder.is_indexed:
        return Candidates(filtered_ids(snapshot, plan))
    game_ids = _ids_of_players(snapshot, plan, by_index=True)
    filters = (each.bounds for each in plan.filters.values())
    bounds = intersection(chain(filters, (bounds_of_sql(snapshot, condition) for condition in plan.where)))
    if bounds or not plan.conditions:
        return Candidates(game_ids, bounds)
    if plan.has_position and (game_ids is not None or finder.count(ALL_GAMES) <= _FEW_GAMES):
        game_ids = ids_of(finder.hits(Candidates(game_ids)))
    return Candidates(ids_where(snapshot, plan.conditions, game_ids))


def filtered_ids(snapshot: Snapshot, plan: Plan, limit: int | None = None) -> GameIds:
    """Return the games of the plan's players that meet its conditions, by SQL alone."""
    _require_variant(snapshot, plan)
    game_ids = _ids_of_players(snapshot, plan, by_index=False)
    if game_ids is None or plan.conditions:
        game_ids = ids_where(snapshot, plan.conditions, game_ids, limit)
    return game_ids[:limit]


def filtered_count(snapshot: Snapshot, plan: Plan) -> int:
    """Return how many games `filtered_ids` would give."""
    if plan.has_players:
        return len(filtered_ids(snapshot, plan))
    _require_variant(snapshot, plan)
    return int(_select(snapshot, "count(*)", plan.conditions)[0][0].as_py())


def ids_where(snapshot: Snapshot, where: Where, among: GameIds | None = None, limit: int | None = None) -> GameIds:
    """Return the games that meet every SQL condition, in order: the first `limit` of all, or all those `among` some."""
    ending = ""
    if among is None and limit is not None:
        ending = f"ORDER BY game_id LIMIT {limit:d}"
    elif among is not None and len(among) <= _FEW_GAMES:
        ending = f"AND game_id IN ({', '.join(map(str, among.tolist())) or 0})"
    game_ids = arrow.table_numbers(_select(snapshot, "game_id", where, ending), "game_id")
    game_ids.sort(kind="stable")  # they are in order already, unless the condition made a join
    if among is None or not len(game_ids):
        return game_ids
    nearest = game_ids[np.minimum(game_ids.searchsorted(among), len(game_ids) - 1)]
    return among.compress(nearest == among)  # far faster than np.isin, which would sort both


def _ids_of_players(snapshot: Snapshot, plan: Plan, *, by_index: bool) -> GameIds | None:
    """Return None if no player is named. The index knows only the games that have positions."""
    if not plan.has_players:
        return None
    from pgnlake.queries.players.games import games_between  # it loads DuckDB

    texts = plan.selection.get("player"), plan.selection.get("opponent")
    player, opponent = (None if text is None else snapshot.player(text) for text in texts)
    return games_between(snapshot, player, opponent, plan.selection.get("color"), by_index=by_index)


def _require_variant(snapshot: Snapshot, plan: Plan) -> None:
    """Raise UsageError for a variant whose rules are not known and that no game has, since it is likely a typo."""
    variant = plan.selection.get("variant")
    is_unknown = variant is not None and native.canonical_variant(variant) is None
    if is_unknown and not len(ids_where(snapshot, plan.filters["variant"].sql, limit=1)):
        raise UsageError(f"there is no variant {variant!r}; there are {', '.join(native.VARIANTS)}")


def _select(snapshot: Snapshot, column: str, where: Where, ending: str = "") -> pa.Table:
    from pgnlake.queries.views import query_errors  # a search that the index answers never loads DuckDB

    if (condition := one_condition(where)) is not None:
        with snapshot.connection() as connection, query_errors():
            require_boolean(connection, condition)
    return snapshot.fetch(f"SELECT {column} FROM games WHERE {enclosed(condition or 'true')} {ending}")
