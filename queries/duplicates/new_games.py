"""Finding the duplicates that an import's new games are part of, at a cost that goes by those games.

Which copy is kept depends only on the games that a chain of possible copies links to the new ones. So those are
gathered from the index, and then compared as the whole database would be.
"""

from collections.abc import Hashable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from pgnlake.ext.arrow import GameIds
from pgnlake.store.manifest import Manifest
from pgnlake.store.number_sets import difference, distinct
from pgnlake.store.rows import Tables, concat_tables

from .copies import Game, may_be_one_game
from .finder import duplicate_pairs
from .identity import Relatives, Side
from .look_up import look_up_key, similar_games
from .pairs import pair_table, pairs_among, people_of
from .rows import Locate, compared_rows, exact_copies, games_of

# Beyond these, it is faster to search the whole database.
_MAX_LOOK_UPS = 4_000
_MAX_PAIRS = 20_000


def pairs_of_new_games(manifest: Manifest, locate: Locate, first_id: int, threads: int | None) -> pa.Table:
    """Return at least those of `duplicate_pairs` that have a game from `first_id` on."""
    is_few = 2 * (manifest.next_game_id - first_id) <= _MAX_LOOK_UPS  # each may have a copy to look up as well
    if is_few and all(segment.index for segment in manifest.segments if segment.games):
        linked = _LinkedGames(manifest, locate)
        if linked.gather(np.arange(first_id, manifest.next_game_id)):
            return linked.pairs()
    return duplicate_pairs(manifest, locate, threads)


class _LinkedGames:
    def __init__(self, manifest: Manifest, locate: Locate) -> None:
        self._manifest = manifest
        self._locate = locate
        self._games: dict[int, Game] = {}
        self._similar: dict[Hashable, set[int]] = {}
        self._linked: set[int] = set()
        self._has_unlike_names = False

    def gather(self, new_ids: GameIds) -> bool:
        """Find the games that are linked to these. Return false if they are too many."""
        waiting = searched = new_ids
        pairs_left = _MAX_PAIRS
        while len(waiting):
            pairs = list(islice(self._similar_pairs(waiting), pairs_left + 1))
            if (pairs_left := pairs_left - len(pairs)) < 0:
                return False
            self._load(distinct({game_id for pair in pairs for game_id in pair} - self._games.keys()))
            for own_id, other_id in pairs:
                self._similar.setdefault(look_up_key(self._games[own_id]), set()).update((own_id, other_id))
                self._link(own_id, other_id)
            waiting = difference(distinct(self._linked), searched)
            if len(searched := distinct(searched, waiting)) > _MAX_LOOK_UPS:
                return False
        return True

    def pairs(self) -> pa.Table:
        if not self._linked:
            return pair_table([])
        game_ids = distinct(self._linked)
        tables = self._rows(game_ids)
        exact = exact_copies(tables)
        return pair_table([pairs_among(tables, difference(game_ids, exact[0]), exact, self._relatives())])

    def _similar_pairs(self, game_ids: GameIds) -> Iterator[tuple[int, int]]:
        """Look the games up. A stored copy seldom needs that, since it would find just what the new game has found."""
        unknown = []
        for game_id in game_ids.tolist():
            if game_id in self._games and (similar := self._similar.get(look_up_key(self._games[game_id]))):
                yield from ((game_id, other_id) for other_id in similar - {game_id})
            else:
                unknown.append(game_id)
        for own_ids, other_ids in similar_games(self._manifest, self._locate, distinct(unknown)) if unknown else ():
            yield from zip(own_ids.tolist(), other_ids.tolist(), strict=True)

    def _link(self, one_id: int, other_id: int) -> None:
        one, other = self._games[one_id], self._games[other_id]
        if may_be_one_game(one, other):
            self._linked.update((one_id, other_id))
            self._has_unlike_names |= [*map(_party, _sides(one))] != [*map(_party, _sides(other))]

    def _relatives(self) -> Relatives:
        """Tell who is who. That takes every game's names, unless ids and equal spellings settle it."""
        sides = {side for game_id in self._linked for side in _sides(self._games[game_id])}
        if not self._has_unlike_names:
            return {(side.name, side.fide_id): (_party(side), None) for side in sides}
        people = people_of(self._manifest, self._locate)
        spellings = ((side.name, side.fide_id) for side in sides)
        return {spelling: found for spelling in spellings if (found := people.resolve(*spelling))}

    def _load(self, game_ids: GameIds) -> None:
        if len(game_ids):
            self._games |= {game.boards[0].game_id: game for game in games_of(self._rows(game_ids), game_ids, {})}

    def _rows(self, game_ids: GameIds) -> Tables:
        parts = self._manifest.segments.holding(game_ids)
        return concat_tables(compared_rows(segment, self._locate, own) for segment, own in parts)


def _sides(game: Game) -> list[Side]:
    return [side for identity in game.identities for side in (identity.white, identity.black)]


def _party(side: Side) -> Hashable:
    return side.fide_id or side.name
