"""The iterator that `Database.tensors` returns, and the checks of its arguments."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from numbers import Integral
from typing import TYPE_CHECKING, Self

from pgnlake.queries.search.selection import OPTIONS, Selection
from pgnlake.store.errors import DatabaseError, QueryError, UsageError
from pgnlake.store.forks import after_fork, never_free

if TYPE_CHECKING:
    from pgnlake.queries.snapshot import Snapshot
    from pgnlake.queries.tensors.batches import Batch

    from ._database import Database

BATCH_SIZE = 1024

_KEYWORDS = ("batch_size", "shuffle", "shard", "unique", "legal", "drop_last", "limit")
_CHOOSING_ROWS = "to choose rows, mask each batch, as with batch['ply'] > 10, or give a pattern and every=True"
# What other loaders call things.
_HINTS = {
    **dict.fromkeys(("seed", "random_state", "generator", "epoch"), "the seed is shuffle's value, as in shuffle=7"),
    **dict.fromkeys(
        ("rank", "world_size", "num_replicas", "num_shards", "num_workers", "workers"),
        "call tensors in each of n workers, with shard=(i, n)",
    ),
    **dict.fromkeys(("ply", "plies", "min_ply", "max_ply"), _CHOOSING_ROWS),
    "drop_remainder": "did you mean drop_last?",
}


class Tensors:
    """An iterator of batches. It holds one commit until it ends, is closed or is dropped."""

    def __init__(
        self, database: Database, batches: Generator[Batch, None, None], count: int | None, held: ExitStack
    ) -> None:
        self._database = database  # one that was made of a PGN file is deleted once it is dropped
        self._batches = batches
        self._count = count
        self._held = held
        self._process = os.getpid()
        after_fork(batches, never_free)

    def __len__(self) -> int:
        """Return the number of batches, with those that have been taken."""
        if self._count is None:  # `list` and progress bars take a TypeError to mean that there is no length
            raise TypeError("unique tensors have no len: repeats are found only as the games are replayed")
        return self._count

    def __bool__(self) -> bool:
        return True  # as any iterator is; Python would otherwise ask for the length

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Batch:
        if os.getpid() != self._process:  # it has neither the commit's lock nor a temporary file of its own
            raise UsageError("these tensors belong to another process; call tensors in each worker, with its shard")
        try:
            return next(self._batches)
        except BaseException as error:
            self.close()
            if isinstance(error, DatabaseError) and not self._database._reader.folder.exists():
                raise DatabaseError(f"{self._database!r} was closed or deleted before its tensors were read") from None
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if os.getpid() == self._process:  # a child that closed the temporary file would move its parent's place in it
            self._batches.close()
            self._held.close()


def open_tensors(
    database: Database,
    selection: Selection,
    batch_size: int,
    shuffle: int | None,
    shard: tuple[int, int] | None,
    unique: bool,
    legal: bool,
    drop_last: bool,
    limit: int | None,
) -> Tensors:
    from pgnlake.ext import native
    from pgnlake.queries.search.notes import send_note
    from pgnlake.queries.search.pipeline import Search
    from pgnlake.queries.search.plan import Plan
    from pgnlake.queries.tensors.batches import BatchOptions, batch_count, tensor_batches
    from pgnlake.queries.tensors.games import WHOLE, ChosenGames, Shard, check_plan
    from pgnlake.store.workers import thread_count

    _check_keywords(selection)
    if shuffle is True:
        raise UsageError("shuffle takes a seed, such as the epoch's number, so that the order can be repeated")
    batch_size = _whole_number("batch_size", batch_size, range(1, 2**63))
    limit = None if limit is None else _whole_number("limit", limit, range(2**63))
    # False is 0 to Python, but whoever writes it means no shuffle.
    seed = None if shuffle is None or shuffle is False else _whole_number("shuffle's seed", shuffle, range(2**64))
    own = WHOLE
    if shard is not None:
        if not isinstance(shard, Sequence) or len(shard) != 2:
            raise UsageError(f"shard must be a pair, such as (0, 4) for the first of four; it is {shard!r}")
        shards = _whole_number("the number of shards", shard[1], range(1, native.MAX_TENSOR_SHARDS + 1))
        own = Shard(_whole_number("a shard's number", shard[0], range(shards)), shards)
    for name, switch in (("unique", unique), ("legal", legal), ("drop_last", drop_last)):
        if switch not in (True, False):
            raise UsageError(f"{name} must be True or False; it is {switch!r}")
    plan = Plan(selection)
    check_plan(plan, limit)
    thread_count(selection.get("threads"))
    with ExitStack() as held:
        snapshot = held.enter_context(database._snapshot())
        try:
            search = Search(snapshot, plan)
            search.send_notes()
            games = ChosenGames(search, limit)
        except QueryError as error:
            _explain_column_of_moves(error, plan.where, snapshot)
            raise
        for note in games.notes:
            send_note(selection.get("on_note"), note)
        options = BatchOptions(batch_size, seed, own, unique, legal, drop_last)
        return Tensors(database, tensor_batches(games, options), batch_count(games, options), held.pop_all())


def _check_keywords(selection: Selection) -> None:
    if not (unknown := selection.keys() - OPTIONS.keys()):
        return
    from difflib import get_close_matches

    name = min(unknown)
    near = get_close_matches(name, [*_KEYWORDS, *OPTIONS], n=1, cutoff=0.75)
    guess = f"did you mean {near[0]}?" if near else f"it takes {', '.join(_KEYWORDS)}, and the keywords of find"
    raise TypeError(f"tensors has no keyword {name!r}; {_HINTS.get(name, guess)}")


def _explain_column_of_moves(error: QueryError, conditions: Sequence[str], snapshot: Snapshot) -> None:
    """Raise a clearer error if a condition failed for naming a column of moves. DuckDB would suggest one of games."""
    missing = re.search(r'column "(\w+)" not found', str(error))
    if not missing or not re.search(rf"\b{missing[1]}\b", " ".join(conditions)):
        return
    if missing[1].lower() in snapshot.fetch("FROM move_details LIMIT 0").column_names:
        problem = f"where chooses whole games by the columns of games, and {missing[1]} belongs to a move"
        raise QueryError(f"{problem}; {_CHOOSING_ROWS}") from None


def _whole_number(name: str, value: object, allowed: range) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) not in allowed:
        raise UsageError(f"{name} must be a whole number from {allowed[0]} to {allowed[-1]:,}; it is {value!r}")
    return int(value)
