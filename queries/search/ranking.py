"""The games of a selection from the highest rated down, and what else a list of them shows."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import Arrivals, rating_sums
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store import schemas
from pgnlake.store.errors import DatabaseError

from .explore import moves_among
from .finding import arrivals_of, ids_of, narrowed, select_ids
from .index import Among
from .selection import Selection

_Columns = tuple[NDArray[np.int64], GameIds, NDArray[np.int32]]
"""Sums of ratings, ids and plies."""


class Ranking:
    """One search, whose games go by the sum of the two ratings. Of equals, the earlier imported comes first."""

    def __init__(self, snapshot: Snapshot, selection: Selection) -> None:
        self._snapshot = snapshot
        self._selection = selection

    def first(self, count: int) -> tuple[int, GameIds, NDArray[np.int32]]:
        """Give the number of all the games; and the ids of the first `count`, with the plies at which they match."""
        total = 0
        best: _Columns = np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int32)
        for part in self._parts():
            total += len(part[0])
            best = _highest(best, part, count)
        return total, best[1], best[2]

    def rows(self, game_ids: GameIds, plies: NDArray[np.int32], columns: list[str]) -> list[dict[str, Any]]:
        """Give some columns of a few games, with `game_id` and `ply`, in this order."""
        # Text is left in its dictionaries, since spelling out a whole row group's would take longer than reading it.
        texts = tuple(name for name in columns if not pa.types.is_primitive(schemas.GAMES.field(name).type))
        batches = self._snapshot.search.games(columns, np.sort(game_ids), texts)
        rows = {row["game_id"]: row for batch in batches for row in batch.to_pylist()}
        if len(rows) != len(game_ids):
            folder = self._snapshot.folder
            raise DatabaseError(f"{folder} has an index that does not agree with its games; run pgnlake verify")
        return [rows[game_id] | {"ply": ply} for game_id, ply in zip(game_ids.tolist(), plies.tolist(), strict=True)]

    def moves(self) -> pa.Table:
        """Give the moves that the games play from the position or, with none, from the usual start."""
        return moves_among(self._snapshot, self._selection, self._among)

    def counts_by(self, *columns: str) -> Counter[tuple[str | None, ...]]:
        """Count the games by some text columns. The selection must have a scan, or no position."""
        counts: Counter[tuple[str | None, ...]] = Counter()
        for games in self._snapshot.search.games(list(columns), self._game_ids):
            groups = pa.Table.from_batches([games]).group_by(list(columns), use_threads=False)
            for row in groups.aggregate([([], "count_all")]).to_pylist():
                counts[tuple(row[name] for name in columns)] += row["count_all"]
        return counts

    @cached_property
    def _matches(self) -> Arrivals | None:
        return arrivals_of(self._snapshot, self._selection, None) if self._selection.scan else None

    @cached_property
    def _game_ids(self) -> GameIds | None:
        """None for every game."""
        selection = self._selection
        if self._matches is not None:
            return ids_of(self._matches)
        is_narrowed = selection.has_players or selection.condition(has_position=False)
        return select_ids(self._snapshot, selection, None) if is_narrowed else None

    @cached_property
    def _among(self) -> Among:
        selection = self._selection
        if selection.has_position and not selection.scan:
            return narrowed(self._snapshot, selection, selection.position)
        return Among(self._game_ids)

    def _parts(self) -> Iterator[_Columns]:
        search, matches = self._snapshot.search, self._matches
        if self._selection.has_position and matches is None:
            for found in search.arrivals_in_parts(self._selection.position, self._among):
                yield rating_sums(found), found["game_id"], found["ply"]
            return
        done = 0
        for games in search.games(["white_elo", "black_elo"], self._game_ids):
            plies = np.zeros(len(games), np.int32) if matches is None else matches["ply"][done : done + len(games)]
            done += len(games)
            ratings = arrow.numbers_or(games["white_elo"], 0) + arrow.numbers_or(games["black_elo"], 0)
            yield ratings, arrow.borrow_numbers(games["game_id"]), plies


def _highest(best: _Columns, later: _Columns, count: int) -> _Columns:
    """Merge games with higher ids into the best so far, which are in order."""
    ratings = later[0]
    if len(best[0]) == count:
        places = np.flatnonzero(ratings > best[0][-1])
    else:
        places = np.flatnonzero(ratings >= (np.partition(ratings, -count)[-count] if len(ratings) > count else 0))
    ratings = np.concatenate([best[0], ratings[places]])
    game_ids, plies = np.concatenate([best[1], later[1][places]]), np.concatenate([best[2], later[2][places]])
    order = np.argsort(-ratings, kind="stable")[:count]
    return ratings[order], game_ids[order], plies[order]
