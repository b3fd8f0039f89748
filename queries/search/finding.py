"""The games that a selection means: their ids, their number, or a list of them."""

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import Arrivals
from pgnlake.queries.game_rows import is_among
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store import schemas
from pgnlake.store.conditions import Where, require_boolean
from pgnlake.store.errors import DatabaseError, UsageError
from pgnlake.store.workers import cluster_client, thread_count

from .index import ALL, Among
from .selection import Selection

# Up to so many games, a condition is told their ids, by which DuckDB passes over files and row groups.
_FEW_GAMES = 64

_LISTED_NAMES = ["game_id", "white", "white_elo", "black", "black_elo", "result", "date", "event", "eco"]
_LISTED = pa.schema(
    (field.name, field.type if pa.types.is_primitive(field.type) else pa.string())
    for field in map(schemas.GAMES.field, _LISTED_NAMES)
)


def find_games(snapshot: Snapshot, selection: Selection, limit: int | None) -> pa.Table:
    if selection.has_position or selection.scan:
        found = arrivals_of(snapshot, selection, limit)
        game_ids, plies = ids_of(found), arrow.number_array(found["ply"])
    else:
        game_ids = select_ids(snapshot, selection, limit)
        plies = pa.nulls(len(game_ids), pa.int32())
    return list_games(snapshot, game_ids).add_column(1, "ply", plies)


def list_games(snapshot: Snapshot, game_ids: GameIds) -> pa.Table:
    if len(game_ids) > _FEW_GAMES:
        columns = [batch.columns for batch in snapshot.search.games(_LISTED.names[1:], game_ids)]
        rows = pa.Table.from_batches([pa.RecordBatch.from_arrays(each, schema=_LISTED) for each in columns], _LISTED)
    else:
        rows = _list_few(snapshot, game_ids)
    if len(rows) != len(game_ids):
        raise DatabaseError(f"{snapshot.folder} has an index that does not agree with its games; run pgnlake verify")
    return rows


def _list_few(snapshot: Snapshot, game_ids: GameIds) -> pa.Table:
    """Text is left in its dictionaries, since spelling out a whole row group's would take longer than reading it."""
    texts = tuple(field.name for field in _LISTED if field.type == pa.string())
    batches = list(snapshot.search.games(_LISTED.names[1:], game_ids, texts))
    columns = [
        arrow.string_array([text.as_py() for batch in batches for text in batch[field.name]])
        if field.name in texts
        else pa.concat_arrays([pa.nulls(0, field.type), *(batch[field.name] for batch in batches)])
        for field in _LISTED
    ]
    return pa.Table.from_arrays(columns, schema=_LISTED)


def count_games(snapshot: Snapshot, selection: Selection) -> int:
    condition = selection.condition(has_position=selection.has_position)
    if selection.scan or selection.has_players or (selection.has_position and condition):
        return len(select_ids(snapshot, selection, None))
    if selection.has_position:
        return snapshot.search.count(selection.position)
    _require_variant(snapshot, selection)
    return int(_query(snapshot, f"SELECT count(*) FROM games WHERE {condition or 'true'}", condition)[0][0].as_py())


def give_notes(snapshot: Snapshot, selection: Selection) -> None:
    """Say which spellings are taken, and how many games are left out only because their dates are too vague."""
    for role, text in (("Player", selection.player), ("Opponent", selection.opponent)):
        if text is not None:
            player = snapshot.player(text).described()
            selection.note(f"{role}: {player}", is_warning=bool(player.left_out))
    if selection.period and (count := count_games(snapshot, selection.undecided())):
        games = "1 game" if count == 1 else f"{count:,} games"
        selection.note(f"Left out {games} as undecidable: the date is missing, or too vague for {selection.period}")


def select_ids(snapshot: Snapshot, selection: Selection, limit: int | None) -> GameIds:
    if selection.has_position or selection.scan:
        return ids_of(arrivals_of(snapshot, selection, limit))
    game_ids = _filtered_ids(snapshot, selection, limit, has_position=False)
    return (_meeting(snapshot, "true", None, limit) if game_ids is None else game_ids)[:limit]


def ids_where(snapshot: Snapshot, where: Where) -> GameIds:
    """The games that meet every condition, in order. With no condition, that is every game."""
    return select_ids(snapshot, Selection(where=where), None)


def arrivals_of(snapshot: Snapshot, selection: Selection, limit: int | None) -> Arrivals:
    """Where the games reach the position or, if there is a scan, where they match that."""
    scan = selection.scan
    position = selection.position if selection.has_position else None
    among = narrowed(snapshot, selection, position)
    if position:
        found = snapshot.search.arrivals(position, among, None if scan else limit)
        among = Among(ids_of(found))
    if scan:
        with cluster_client(selection.scheduler, selection.client) as client:
            found = snapshot.search.matches(scan, among, limit, thread_count(selection.threads), client)
    return found


def ids_of(arrivals: Arrivals) -> GameIds:
    return np.ascontiguousarray(arrivals["game_id"])


def narrowed(snapshot: Snapshot, selection: Selection, position: native.Position | None) -> Among:
    """What the player and the condition leave, for a search for the position or, with none, for the scan."""
    condition = selection.condition(has_position=position is not None)
    if condition is None and not selection.has_players:
        return ALL
    search = snapshot.search
    if not search.is_indexed or (
        position.ignores_pockets_and_checks if position else not (selection.scan and selection.scan.is_in_material_log)
    ):
        return Among(_filtered_ids(snapshot, selection, None, has_position=position is not None))
    game_ids = _games_of_players(snapshot, selection, by_index=True)
    bounds = selection.bounds if condition == selection.condition_as_given else None
    if condition is None or bounds:
        return Among(game_ids, bounds)
    if position and (game_ids is not None or search.count(position) <= _FEW_GAMES):
        game_ids = ids_of(search.arrivals(position, Among(game_ids)))
    return Among(_meeting(snapshot, condition, game_ids, None))


def _filtered_ids(snapshot: Snapshot, selection: Selection, limit: int | None, *, has_position: bool) -> GameIds | None:
    """By SQL alone: the games of the player that meet the condition, or None for all."""
    _require_variant(snapshot, selection)
    game_ids = _games_of_players(snapshot, selection, by_index=False)
    condition = selection.condition(has_position=has_position)
    return game_ids if condition is None else _meeting(snapshot, condition, game_ids, limit)


def _games_of_players(snapshot: Snapshot, selection: Selection, *, by_index: bool) -> GameIds | None:
    """None if no player is named. The index knows only the games that have positions."""
    if not selection.has_players:
        return None
    from pgnlake.queries.players.games import games_between

    player, opponent = (
        None if text is None else snapshot.player(text) for text in (selection.player, selection.opponent)
    )
    return games_between(snapshot, player, opponent, selection.color, by_index=by_index)


def _require_variant(snapshot: Snapshot, selection: Selection) -> None:
    """One whose rules are not known must be some game's, or it is a slip."""
    if selection.variant is not None and native.canonical_variant(selection.variant) is None:
        condition = Selection(variant=selection.variant).condition(has_position=False)
        if not len(_query(snapshot, f"SELECT game_id FROM games WHERE {condition} LIMIT 1")):
            raise UsageError(f"there is no variant {selection.variant!r}; there are {', '.join(native.VARIANTS)}")


def _meeting(snapshot: Snapshot, condition: str, among: GameIds | None, limit: int | None) -> GameIds:
    ending = f" ORDER BY game_id LIMIT {limit:d}" if among is None and limit is not None else ""
    query = f"SELECT game_id FROM games WHERE {_among(among)} AND {condition}{ending}"
    game_ids = arrow.table_numbers(_query(snapshot, query, condition), "game_id")
    game_ids.sort(kind="stable")  # they are in order already, unless the condition made a join
    return game_ids if among is None else among[is_among(among, game_ids)]


def _among(game_ids: GameIds | None) -> str:
    """SQL that holds for at least these games."""
    if game_ids is None or len(game_ids) > _FEW_GAMES:
        return "true"
    return f"game_id IN ({', '.join(map(str, game_ids.tolist())) or 0})"


def _query(snapshot: Snapshot, query: str, condition: str | None = None) -> pa.Table:
    """`condition` is the part of the query that came from the user."""
    from pgnlake.queries.results import fetch
    from pgnlake.queries.views import query_errors

    with snapshot.connection() as connection:
        if condition is not None:
            with query_errors():
                require_boolean(connection, condition)
        return fetch(connection, query)
