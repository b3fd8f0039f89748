"""The games that a plan's players and conditions leave, before any position is looked at."""

from functools import partial, reduce
from itertools import chain

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.conditions import Where, enclosed, one_condition, require_boolean
from pgnlake.store.errors import UsageError

from .bounds import bounds_of, terms_of
from .hits import ids_of
from .order import order_clause
from .plan import Plan
from .positions import ALL_GAMES, Candidates, PositionFinder
from .tag_filters import WINS, result_filter

# Up to so many games, a query lists their ids, by which DuckDB skips files and row groups.
_FEW_GAMES = 64
_OTHER_COLOR = {"white": "black", "black": "white"}


def candidates_for(snapshot: Snapshot, plan: Plan, finder: PositionFinder | None = None) -> Candidates:
    """Return the games that a finder or a scan need look at. SQL is run only for what the index cannot decide."""
    if not plan.is_narrowed:
        return ALL_GAMES
    if not snapshot.partitions.is_indexed:
        return Candidates(filtered_ids(snapshot, plan))
    game_ids = _ids_of_players(snapshot, plan, by_index=True)
    if not (plan.where or plan.filters):
        return Candidates(game_ids)
    terms = chain(*(each.terms for each in plan.filters.values()), *(terms_of(snapshot, each) for each in plan.where))
    if bounds := bounds_of(terms):
        return Candidates(game_ids, bounds)
    if finder and (game_ids is not None or finder.count(ALL_GAMES) <= _FEW_GAMES):
        game_ids = ids_of(finder.hits(Candidates(game_ids)))
    return Candidates(ids_where(snapshot, plan.conditions, game_ids))


def filtered_ids(snapshot: Snapshot, plan: Plan, limit: int | None = None) -> GameIds:
    """Return the games of the plan's players that meet its conditions, by SQL alone."""
    _require_variant(snapshot, plan)
    game_ids = _ids_of_players(snapshot, plan, by_index=False)
    if game_ids is None or plan.conditions:
        game_ids = ids_where(snapshot, plan.conditions, game_ids, limit)
    return game_ids[:limit]


def ids_in_order(snapshot: Snapshot, plan: Plan, limit: int | None) -> GameIds:
    """Return the first games that meet the conditions of a plan which has an order, and names no player."""
    _require_variant(snapshot, plan)
    ending = order_clause(plan, "game_id", limit)
    return arrow.table_numbers(_select(snapshot, "game_id", plan.conditions, ending), "game_id")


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
    """Return the games of the plan's player and opponent, with any win or loss; or None if it names neither."""
    if not plan.has_players:
        return None
    player, opponent, color = plan.selection.get("player"), plan.selection.get("opponent"), plan.selection.get("color")
    found = []
    for own in [color] if color else _OTHER_COLOR:
        named = ((player, own), (opponent, _OTHER_COLOR[own]))
        sides = [_ids_of_side(snapshot, text, side, by_index) for text, side in named if text is not None]
        game_ids = reduce(partial(np.intersect1d, assume_unique=True), sides)
        if plan.player_result:
            winner = own if plan.player_result == "win" else _OTHER_COLOR[own]
            game_ids = ids_where(snapshot, result_filter(WINS[winner]).sql, game_ids)
        found.append(game_ids)
    return reduce(np.union1d, found)


def _ids_of_side(snapshot: Snapshot, text: str | int, color: str, by_index: bool) -> GameIds:
    """Return the games in which a person had a colour. The index knows only the games that have positions."""
    person, is_spelling_alone, index_keys = snapshot.player(text)
    if by_index and index_keys:
        return snapshot.partitions.games_of(index_keys, color)
    # A scan for each id or spelling, since DuckDB is fastest at one equality.
    by_id, by_name = f"{color}_fide_id = ?", f"{color} = ? AND {color}_fide_id IS NULL"
    conditions = {each.fide_id or each.name: by_id if each.fide_id else by_name for each in person.spellings}
    if is_spelling_alone:
        conditions = {person.name: f"{color} = ?"}
    scans = (f"SELECT game_id FROM _stored.games WHERE {condition}" for condition in conditions.values())
    return np.unique(arrow.table_numbers(snapshot.fetch_stored(" UNION ALL ".join(scans), list(conditions)), "game_id"))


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
