"""A search's games from the highest rated down, and what else a list of them shows."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from .explore import list_moves
from .game_list import read_batches
from .pipeline import RatedGames, Search


class RankedSearch(Search):
    """Its games go by the sum of their two ratings, and then by id. However much is asked of it, it scans once."""

    def top(self, count: int) -> tuple[int, RatedGames]:
        """Return the number of all the games, and the first `count`."""
        total = 0
        top = RatedGames(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int32))
        for batch in self.rated_games():
            total += len(batch.game_ids)
            top = _merge_top(top, batch, count)
        return total, top

    def page(self, number: int, size: int, columns: tuple[str, ...]) -> tuple[int, int, list[dict[str, Any]]]:
        """Return the number of all games, and a page's first place and its rows. A page past the end is the last."""
        total, top = self.top((number + 1) * size)
        first = min(number, max(total - 1, 0) // size) * size
        game_ids, plies = top.game_ids[first:], top.plies[first:].tolist()
        batches = read_batches(self.snapshot, columns, np.sort(game_ids))
        rows = {row["game_id"]: row for batch in batches for row in batch.to_pylist()}
        return total, first, [rows[each] | {"ply": ply} for each, ply in zip(game_ids.tolist(), plies, strict=True)]

    def moves(self) -> pa.Table:
        return list_moves(self)

    def count_by(self, *columns: str) -> Counter[tuple[str | None, ...]]:
        """Count the games by the values of some text columns."""
        counts: Counter[tuple[str | None, ...]] = Counter()
        for games in self.snapshot.partitions.games(columns, self.game_ids_unless_all):
            groups = pa.Table.from_batches([games]).group_by(list(columns), use_threads=False)
            for row in groups.aggregate([([], "count_all")]).to_pylist():
                counts[tuple(row[name] for name in columns)] += row["count_all"]
        return counts


def _merge_top(top: RatedGames, later: RatedGames, count: int) -> RatedGames:
    """Merge games with higher ids into the top so far, which is in order."""
    ratings = later.rating_sums
    if len(top.rating_sums) == count:
        places = np.flatnonzero(ratings > top.rating_sums[-1])
    else:
        places = np.flatnonzero(ratings >= (np.partition(ratings, -count)[-count] if len(ratings) > count else 0))
    pairs: Iterator[tuple[Any, Any]] = zip(top, later, strict=True)
    columns = [np.concatenate([old, new[places]]) for old, new in pairs]
    order = np.argsort(-columns[0], kind="stable")[:count]
    return RatedGames(*(column[order] for column in columns))
