"""A search's games from the highest rated down, and what else a list of them shows."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from pgnlake.store import schemas

from .pipeline import RatedGames, Search


def top_games(search: Search, count: int) -> tuple[int, RatedGames]:
    """Return the number of all the games, and the `count` with the highest sums of ratings. Ties go by id."""
    total = 0
    top = RatedGames(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int32))
    for batch in search.rated_games():
        total += len(batch.game_ids)
        top = _merge_top(top, batch, count)
    return total, top


def ranked_rows(search: Search, games: RatedGames, first: int, columns: list[str]) -> list[dict[str, Any]]:
    """Return some columns of a few games, with `game_id` and `ply`, in their order and from the place `first` on."""
    game_ids, plies = games.game_ids[first:], games.plies[first:]
    # Text is read as dictionaries, since decoding a whole row group's would take longer than reading it.
    texts = tuple(name for name in columns if not pa.types.is_primitive(schemas.GAMES.field(name).type))
    batches = search.snapshot.partitions.games(columns, np.sort(game_ids), texts)
    rows = {row["game_id"]: row for batch in batches for row in batch.to_pylist()}
    if len(rows) != len(game_ids):
        raise search.snapshot.index_error()
    return [rows[game_id] | {"ply": ply} for game_id, ply in zip(game_ids.tolist(), plies.tolist(), strict=True)]


def count_by(search: Search, columns: list[str]) -> Counter[tuple[str | None, ...]]:
    """Count the games by the values of some text columns."""
    counts: Counter[tuple[str | None, ...]] = Counter()
    for games in search.snapshot.partitions.games(columns, search.game_ids_unless_all):
        groups = pa.Table.from_batches([games]).group_by(columns, use_threads=False)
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
