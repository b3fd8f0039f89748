"""A search's games in one of the page's fixed orders. Only the head of the list is kept, and no SQL sorts it."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import Arrivals, rating_sums
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.forks import cached_property
from pgnlake.store.number_sets import Numbers

from .explore import SIMILAR_GAMES, list_history, list_moves
from .game_list import read_batches
from .hits import NO_HITS, Hits, hits_of, hits_without_plies, ids_of, joined
from .pipeline import Search
from .plan import Plan

_LAST_RANK = np.iinfo(np.int64).min + 1
_DAY_BITS = 24  # enough for the days from 1970 to any year, either way


def _by_rating(games: pa.RecordBatch) -> Numbers:
    return arrow.numbers_or(games["white_elo"], 0) + arrow.numbers_or(games["black_elo"], 0)


def _by_date(sign: int, games: pa.RecordBatch) -> Numbers:
    """In either direction, a partial date comes last in its year, and a game with no year last of all."""
    years = arrow.numbers_or(games["year"], 0)
    days = arrow.numbers_or(games["date"], -sign << (_DAY_BITS - 2))
    return np.where(years > 0, sign * ((years << _DAY_BITS) + days), _LAST_RANK)


def _by_length(sign: int, games: pa.RecordBatch) -> Numbers:
    return sign * arrow.numbers_or(games["ply_count"], 0)


ORDERS: dict[str, tuple[list[str], Callable[[pa.RecordBatch], Numbers]]] = {
    "rating": (["white_elo", "black_elo"], _by_rating),
    "newest": (["year", "date"], partial(_by_date, 1)),
    "oldest": (["year", "date"], partial(_by_date, -1)),
    "longest": (["ply_count"], partial(_by_length, 1)),
    "shortest": (["ply_count"], partial(_by_length, -1)),
}
"""The columns that each order reads, and how it ranks games by them. The highest rank comes first."""


class TopGames(NamedTuple):
    """The head of a list. If the plan finds only games, the hits' other fields are 0."""

    ranks: Numbers
    hits: Hits

    @property
    def game_ids(self) -> GameIds:
        return ids_of(self.hits)


class RankedSearch(Search):
    """Each game comes once, in one of ORDERS and then by id. The list, its counts and its pages share one scan.

    A search for a similar position has only the games whose moves `explore` counts, and always the nearest first.
    """

    def __init__(self, snapshot: Snapshot, plan: Plan, order: str) -> None:
        if plan.in_variations and not any(file.variations for file, _ in snapshot.partitions.files_with(None)):
            plan = Plan(plan.selection | {"variations": False})  # so that the index can answer by itself
        super().__init__(snapshot, plan.for_games())
        self._order = order

    def top(self, count: int) -> tuple[int, TopGames]:
        """Return the number of all the games, and the first `count`."""
        if self.plan.is_similar:
            hits = self._nearest[:count]
            return len(self._nearest), TopGames(-hits["distance"].astype(np.int64), hits)
        total, top = 0, TopGames(np.empty(0, np.int64), NO_HITS)
        for ranks, found in self._ranked_batches():
            total += len(ranks)
            top = _merge_top(top, ranks, found, count)
        return total, top

    def page(self, number: int, size: int, columns: tuple[str, ...]) -> tuple[int, int, list[dict[str, Any]]]:
        """Return the number of all games, and a page's first place and its rows. A page past the end is the last."""
        total, top = self.top((number + 1) * size)
        first = min(number, max(total - 1, 0) // size) * size
        hits, fields = top.hits[first:], self.plan.hit_columns or ("ply",)
        batches = read_batches(self.snapshot, columns, np.sort(ids_of(hits)))
        rows = {row["game_id"]: row for batch in batches for row in batch.to_pylist()}
        return total, first, [rows[int(hit["game_id"])] | {name: int(hit[name]) for name in fields} for hit in hits]

    def moves(self) -> pa.Table:
        return list_moves(self)

    def history(self) -> pa.Table:
        return list_history(self)

    def count_by(self, *columns: str) -> Counter[tuple[Any, ...]]:
        """Count the games by the values of some columns."""
        counts: Counter[tuple[Any, ...]] = Counter()
        for games in self.snapshot.partitions.games(columns, self.game_ids_unless_all):
            groups = pa.Table.from_batches([games]).group_by(list(columns), use_threads=False)
            for row in groups.aggregate([([], "count_all")]).to_pylist():
                counts[tuple(row[name] for name in columns)] += row["count_all"]
        return counts

    @cached_property
    def _nearest(self) -> Hits:
        return super()._hits(SIMILAR_GAMES)

    def _hits(self, limit: int | None) -> Hits:
        return self._nearest[:limit] if self.plan.is_similar else super()._hits(limit)

    def _ranked_batches(self) -> Iterator[tuple[Numbers, Hits | Arrivals]]:
        """Yield the games in order of id, with their ranks, in batches of bounded size."""
        if self._ends_at_position and self._order == "rating":  # the index has the ratings
            yield from ((rating_sums(batch), batch) for batch in self.arrivals())
            return
        columns, rank = ORDERS[self._order]
        hits, done = self._hits(None) if self.plan.has_hits else None, 0
        for games in self.snapshot.partitions.games(
            columns, self.game_ids_unless_all if hits is None else ids_of(hits)
        ):
            if hits is None:
                yield rank(games), hits_without_plies(arrow.borrow_numbers(games["game_id"]))
            else:
                yield rank(games), hits[done : done + len(games)]
            done += len(games)
        if hits is not None and done != len(hits):
            raise self.snapshot.index_error()


def _merge_top(top: TopGames, ranks: Numbers, found: Hits | Arrivals, count: int) -> TopGames:
    """Merge games with higher ids into the top so far, which is in order."""
    if len(top.ranks) == count:
        places = np.flatnonzero(ranks > top.ranks[-1])
    else:
        places = np.flatnonzero(ranks >= (np.partition(ranks, -count)[-count] if len(ranks) > count else _LAST_RANK))
    chosen = found.take(places)
    hits = joined([top.hits, chosen if chosen.dtype == NO_HITS.dtype else hits_of(chosen)])
    ranks = np.concatenate([top.ranks, ranks[places]])
    order = np.argsort(-ranks, kind="stable")[:count]
    return TopGames(ranks[order], hits.take(order))
