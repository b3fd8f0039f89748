"""The finished games that play on from a position, which are what Lichess's API tells of."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import ARRIVAL, RESULTS, UNDECIDED, Arrivals, rating_sums, years_of
from pgnlake.queries.search.explore import list_moves
from pgnlake.queries.search.hits import ids_of
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.view_sql import sql_file
from pgnlake.store.forks import cached_property

_KNOWN_MONTHS = f"""
SELECT game_id, strftime(first_day, '%Y-%m') AS month FROM ({sql_file("partial_dates")})
WHERE month(first_day) = month(last_day)
"""


class FinishedGames(Search):
    """A search without the games that have no result, or that end at the position."""

    def arrivals(self) -> Iterator[Arrivals]:
        for batch in super().arrivals():
            if len(kept := batch.compress((batch["move"] != 0) & (_results(batch) != UNDECIDED))):
                yield kept

    def count(self) -> int:
        return sum(map(len, self.arrivals()))

    def count_undecided(self, name: str) -> int:
        return FinishedGames(self.snapshot, self.plan.undecided(name)).count() if name in self.plan.filters else 0

    def tally_moves(self) -> native.MoveTallies:
        return self._tallies

    def moves(self, color: str | None = None) -> pa.Table:
        """Return the table of `explore`, with the ratings and scores of this side in place of the mover's."""
        return list_moves(self, color)

    def top(self, count: int) -> list[tuple[int, str]]:
        """Return the id and the move in UCI of the games with the highest sums of ratings."""
        top = np.empty(0, ARRIVAL)
        for batch in self.arrivals() if count else ():
            top = np.concatenate([top, batch[_among_highest(rating_sums(batch), count)]])
            top = top[np.argsort(-rating_sums(top), kind="stable")[:count]]
        return self._with_moves(top)

    def recent(self, count: int) -> list[tuple[int, str]]:
        """Return the id and the move in UCI of the latest games: by year, date, time of day, and then id."""
        years = np.empty(0, np.int64)
        for batch in self.arrivals() if count else ():
            years = np.sort(np.concatenate([years, years_of(batch)]))[-count:]
        # The index has the years, so only the games of the last of them are read.
        recent, keys = np.empty(0, ARRIVAL), np.empty((4, 0), np.int64)
        for batch in self.arrivals() if len(years) else ():
            if len(late := batch.compress(years_of(batch) >= years[0])):
                days, times = self._read_times(late, "date", "played_at")
                keys = np.hstack([keys, [ids_of(late), times, days, years_of(late)]])
                order = np.lexsort(keys)[: -count - 1 : -1]
                recent, keys = np.concatenate([recent, late])[order], keys[:, order]
        return self._with_moves(recent)

    def results_by_month(self) -> Counter[tuple[str, str]]:
        """Count the games by month, such as 1985-10, and by result. The month is "" where the date has none."""
        counts: Counter[tuple[str, str]] = Counter()
        for batch in self.arrivals():
            [days] = self._read_times(batch, "date")
            months = days.view("M8[D]").astype("M8[M]")
            if (is_partial := np.isnat(months)).any():
                known = self._all_known_months
                months[is_partial] = [known.get(game_id, "NaT") for game_id in ids_of(batch)[is_partial].tolist()]
            for code, result in enumerate(RESULTS):
                found, games = np.unique(months[_results(batch) == code], return_counts=True)
                for month, number in zip(found, games.tolist(), strict=True):
                    counts["" if np.isnat(month) else str(month), result] += number
        return counts

    def months_of_partial_dates(self, game_ids: Sequence[int] | None = None) -> dict[int, str]:
        """Return the month of each of these games, or of all, whose date has a month but no day."""
        among = "" if game_ids is None else f"AND game_id IN ({', '.join(f'{each:d}' for each in game_ids)})"
        rows = self.snapshot.fetch(_KNOWN_MONTHS + among).to_pylist()
        return {row["game_id"]: row["month"] for row in rows}

    @cached_property
    def _all_known_months(self) -> dict[int, str]:
        return self.months_of_partial_dates()

    @cached_property
    def _tallies(self) -> native.MoveTallies:
        tallies = native.MoveTallies()
        for batch in self.arrivals():
            tallies.add(batch.view(np.uint8).data)
        return tallies

    def _read_times(self, arrivals: Arrivals, *columns: str) -> list[NDArray[np.int64]]:
        """Return some columns of dates or times as numbers. NULL is the lowest, which numpy takes for NaT."""
        batches = list(self.snapshot.partitions.games(columns, ids_of(arrivals)))
        if sum(map(len, batches)) != len(arrivals):
            raise self.snapshot.index_error()
        return [np.concatenate([_as_numbers(games[name]) for games in batches]) for name in columns]

    def _with_moves(self, arrivals: Arrivals) -> list[tuple[int, str]]:
        legal = self.plan.position.moves(any_drop=True)
        return [(int(each["game_id"]), legal[int(each["move"])][1]) for each in arrivals]


def _as_numbers(times: Any) -> NDArray[np.int64]:
    return arrow.numbers_or(times.view(pa.int32() if times.type == pa.date32() else pa.int64()), np.iinfo(np.int64).min)


def _results(arrivals: Arrivals) -> NDArray[np.int64]:
    results: NDArray[np.int64] = arrivals["summary"] & UNDECIDED
    return results


def _among_highest(values: NDArray[np.int64], count: int) -> NDArray[np.bool_]:
    is_high: NDArray[np.bool_] = values >= np.partition(values, -min(count, len(values)))[-min(count, len(values))]
    return is_high
