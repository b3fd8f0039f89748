"""Pairs of a copy and its keeper: what the search of a whole database shares with the search for a few games."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pyarrow as pa

from pgnlake.ext.arrow import number_array
from pgnlake.store.manifest import Manifest
from pgnlake.store.number_sets import NO_NUMBERS, Numbers, is_in
from pgnlake.store.rows import Tables

from .copies import find_copies
from .identity import Relatives
from .rows import Locate, games_of

if TYPE_CHECKING:
    from pgnlake.queries.players.people import People

Pairs: TypeAlias = tuple[Numbers, Numbers]
"""The ids of some copies, and of each one's keeper."""


def pairs_among(tables: Tables, compared: Numbers, exact: Pairs, relatives: Relatives) -> Pairs:
    """Compare some games of the tables. An exact copy is not among them, and goes where its first copy goes."""
    keeper_of: dict[int, int] = {}
    for copy, keeper in find_copies(games_of(tables, compared, relatives)):
        keeper_of.update((a.game_id, b.game_id) for a, b in zip(copy.boards, keeper.boards, strict=True))
    copies, keepers = (np.fromiter(ids, np.int64) for ids in (keeper_of, keeper_of.values()))
    exact_copies, firsts = exact[0], exact[1].copy()
    is_copy = is_in(firsts, copies)
    firsts[is_copy] = [keeper_of[first] for first in firsts[is_copy].tolist()]
    return np.concatenate([copies, exact_copies]), np.concatenate([keepers, firsts])


def pair_table(parts: Sequence[Pairs]) -> pa.Table:
    """Return `game_id` and `duplicate_of`, in order of `game_id`."""
    copies, keepers = map(np.concatenate, zip((NO_NUMBERS, NO_NUMBERS), *parts, strict=True))
    order = copies.argsort()
    return pa.table({"game_id": number_array(copies[order]), "duplicate_of": number_array(keepers[order])})


def people_of(manifest: Manifest, locate: Locate) -> "People":
    """Read every game's players. The imports are here, since a small import seldom needs them."""
    from pgnlake.queries.players.people import People
    from pgnlake.queries.players.spellings import SpellingTable
    from pgnlake.queries.views import stored_games

    paths = [locate(file) for segment in manifest.segments for file in segment.files_of("games")]
    with stored_games(paths) as connection:
        return People(SpellingTable(connection), manifest.rulings)
