"""The games of a player, of an opponent, or between the two."""

import numpy as np

from pgnlake.ext.arrow import GameIds, table_numbers
from pgnlake.queries.results import fetch
from pgnlake.queries.snapshot import Snapshot

from .lookup import Choice

_OTHER_COLOR = {"white": "black", "black": "white"}


def games_between(
    snapshot: Snapshot, player: Choice | None, opponent: Choice | None, color: str | None, *, by_index: bool
) -> GameIds:
    """Return the ids of the games that have this player, this opponent or both. `color` is the player's."""
    found = []
    for own in [color] if color else _OTHER_COLOR:
        sides = [
            snapshot.partitions.games_of(each.index_keys, side)
            if by_index and each.index_keys
            else _scan(snapshot, each, side)
            for each, side in ((player, own), (opponent, _OTHER_COLOR[own]))
            if each
        ]
        found.append(np.intersect1d(sides[0], sides[1], assume_unique=True) if sides[1:] else sides[0])
    return np.union1d(found[0], found[1]) if found[1:] else found[0]


def _scan(snapshot: Snapshot, choice: Choice, color: str) -> GameIds:
    """Find a person's games in SQL, with a scan for each id or spelling, since DuckDB is fastest at one equality."""
    name, fide_id = color, f"{color}_fide_id"
    conditions: dict[str | int, str]
    if choice.is_spelling_alone:
        conditions = {choice.person.name: f"{name} = ?"}
    else:
        conditions = {
            each.fide_id or each.name: f"{fide_id} = ?" if each.fide_id else f"{name} = ? AND {fide_id} IS NULL"
            for each in choice.person.spellings
        }
    scans = (f"SELECT game_id FROM _stored.games WHERE {condition}" for condition in conditions.values())
    with snapshot.connection() as connection:
        return np.unique(table_numbers(fetch(connection, " UNION ALL ".join(scans), list(conditions)), "game_id"))
