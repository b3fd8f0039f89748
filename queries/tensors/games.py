"""The games of a search, each with the positions that become samples. A sample is a position and its move."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.partitions import read_games
from pgnlake.queries.search.hits import ids_of, sorted_by
from pgnlake.queries.search.pipeline import Search
from pgnlake.queries.search.plan import Plan
from pgnlake.queries.search.replay.probes import ORTHODOX
from pgnlake.store import schemas
from pgnlake.store.errors import UsageError
from pgnlake.store.files import TableFile, as_database_error
from pgnlake.store.number_sets import Numbers, distinct

_WHITE_SCORES = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}


class Shard(NamedTuple):
    number: int
    shards: int

    def share_of(self, samples: int) -> int:
        """Return how many of so many samples ext/tensors/chosen_plies.pxi deals to this shard."""
        first, end = (-(-number * samples // self.shards) for number in (self.number, self.number + 1))
        return end - first


WHOLE = Shard(0, 1)


def check_plan(plan: Plan, limit: int | None) -> None:
    """Raise UsageError for a selection that tensors cannot honour."""
    if plan.position.variant not in ORTHODOX:
        raise UsageError("tensors can hold only standard chess and Chess960")
    if plan.finds_every and plan.in_variations:
        raise UsageError("tensors hold only main lines, so every does not go with variations")
    if plan.order_by is not None and limit is None:
        raise UsageError("order_by only chooses the games that limit keeps, and does not order tensors; give a limit")


class ChosenGames:
    """It runs the search and counts the samples at once. After that it needs only the commit's files, not DuckDB."""

    def __init__(self, search: Search, limit: int | None) -> None:
        self.folder = search.snapshot.folder
        self._partitions = search.snapshot.partitions
        self._matches: tuple[Numbers, Numbers] | None = None
        self._game_ids: GameIds | None
        if search.plan.finds_every:
            hits = sorted_by(search.rows(limit), "game_id")
            self._matches = ids_of(hits), hits["ply"].astype(np.int64)
            self._game_ids = distinct(self._matches[0])
        else:
            self._game_ids = search.game_ids_unless_all if limit is None else search.game_ids(limit)
        self.samples = 0
        """How many there are in all shards, repeated positions included."""
        chooser, incomplete = native.SampleChooser(), 0
        for games in self._read(chooser, "complete"):
            self.samples += int(arrow.table_numbers(games, "samples").sum())
            complete: Any = arrow.as_one_array(games["complete"])
            incomplete += complete.false_count
        self.notes = list(_notes(*chooser.left_out, incomplete))
        if search.plan.in_variations:
            self.notes.append("Variations only choose the games: the tensors hold their main lines")

    def tables(self, shard: Shard) -> Iterator[pa.Table]:
        """Yield the games that have samples in the shard, in order of id, with all that goes into those."""
        chooser = native.SampleChooser(*shard, self.samples)
        for games in self._read(chooser, "packed_readings", "white_elo", "black_elo", "result"):
            codes, results = arrow.table_labels(games, "result")
            scores = np.array([*(_WHITE_SCORES.get(result, np.nan) for result in results), np.nan], np.float32)
            columns: dict[str, Any] = {name: games[name] for name in games.column_names if name != "result"}
            columns |= {name: arrow.number_array(_floats(games[name])) for name in ("white_elo", "black_elo")}
            yield pa.table(columns | {"white_score": arrow.number_array(scores[codes])})

    def _read(self, chooser: native.SampleChooser, *columns: str) -> Iterator[pa.Table]:
        """Yield the games of which the chooser takes any positions, with those as `chosen` and their number."""
        labels = [name for name in columns if name == "result"]
        for file, own in self._partitions.files_with(self._game_ids):
            # A TableFile of its own, since the snapshot's would keep the footer of every file in memory.
            batches = read_games(TableFile(file.table.path), ["packed_moves", *columns], own, labels)
            for batch in filter(len, batches):
                game_ids, moves = arrow.borrow_numbers(batch["game_id"]), arrow.borrow_strings(batch["packed_moves"])
                with as_database_error(file.table.path):
                    counts, chosen = chooser.choose(game_ids, moves, self._matches_from(game_ids[0]))
                games = pa.Table.from_batches([batch]).append_column("samples", arrow.to_array(counts, pa.int64()))
                games = games.append_column("chosen", arrow.to_array(chosen, schemas.BLOB))
                if len(games := arrow.rows_where(games, arrow.table_numbers(games, "samples") > 0)):
                    yield games

    def _matches_from(self, game_id: int) -> tuple[Numbers, Numbers] | None:
        if self._matches is None:
            return None
        game_ids, plies = self._matches
        first = game_ids.searchsorted(game_id)
        return game_ids[first:], plies[first:]


def _floats(column: Any) -> NDArray[np.float32]:
    numbers = arrow.as_one_array(column)
    return np.where(arrow.presence(numbers), arrow.borrow_numbers(numbers), np.nan).astype(np.float32)


def _notes(other_games: int, null_moves: int, final_positions: int, incomplete: int) -> Iterator[str]:
    for count, noun, text in (
        (other_games, "game", "Left out {} of another variant than standard chess and Chess960, or with a bad FEN"),
        (null_moves, "null move", "Left out {}; the moves after a null move are kept"),
        (final_positions, "matching position", "Left out {} from which no move was played"),
        (incomplete, "game", "Took {} only as far as an error; where='complete' leaves such games out"),
    ):
        if count:
            yield text.format(f"{count:,} {noun}" + "s" * (count > 1))
