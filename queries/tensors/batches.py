"""Pools of samples as batches: dictionaries of arrays, which docs/tensors.md describes."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pgnlake.ext import native

from .games import ChosenGames, Shard
from .pools import Pools, pools_in_order, shuffled_pools, unique_pools

Batch: TypeAlias = dict[str, NDArray[Any]]

# Each array's type, and the shape of one of its rows. ext/tensors/arrays.pxi fills them.
_ARRAYS: dict[str, tuple[type, tuple[int, ...]]] = {
    "game_id": (np.int64, ()),
    "ply": (np.int32, ()),
    "bitboards": (np.uint64, (12,)),
    "color": (np.int8, ()),
    "castling": (np.bool_, (4,)),
    "castling_rooks": (np.uint64, ()),
    "en_passant": (np.int8, ()),
    "halfmove_clock": (np.int32, ()),
    "move_number": (np.int32, ()),
    "is_chess960": (np.bool_, ()),
    "move": (np.int64, ()),
    "legal": (np.bool_, (native.MOVE_COUNT,)),
    "white_score": (np.float32, ()),
    "white_elo": (np.float32, ()),
    "black_elo": (np.float32, ()),
    "clock_before": (np.float32, ()),
    "clock": (np.float32, ()),
    "eval_cp_before": (np.float32, ()),
    "eval_cp": (np.float32, ()),
    "eval_mate_before": (np.float32, ()),
    "eval_mate": (np.float32, ()),
}


class BatchOptions(NamedTuple):
    batch_size: int
    seed: int | None
    shard: Shard
    unique: bool
    legal: bool
    drop_last: bool


def batch_count(games: ChosenGames, options: BatchOptions) -> int | None:
    """Return how many batches there will be, or None with `unique`, where only a replay of every game could tell."""
    if options.unique:
        return None
    if options.drop_last:  # as many as the smallest shard has: processes that train together must take the same steps
        return games.samples // options.shard.shards // options.batch_size
    return -(-options.shard.share_of(games.samples) // options.batch_size)


def tensor_batches(games: ChosenGames, options: BatchOptions) -> Generator[Batch, None, None]:
    """Yield the shard's samples. Only the last batch may be short, and none is empty."""
    batch_size, seed, shard, unique, legal, drop_last = options
    if unique:
        pools = unique_pools(games, shard, seed)
    else:
        pools = pools_in_order(games, shard) if seed is None else shuffled_pools(games, shard, seed)
    with closing(pools):
        batches = _cut_batches(pools, min(batch_size, games.samples), legal)
        if drop_last:
            batches = islice((each for each in batches if len(each["ply"]) == batch_size), batch_count(games, options))
        yield from batches


def _cut_batches(pools: Pools, size: int, legal: bool) -> Iterator[Batch]:
    batch: Batch = {}
    filled = 0
    for samples, order in pools:
        while len(order):
            batch = batch or empty_batch(size, legal)
            taken, order = order[: size - filled], order[size - filled :]
            native.fill_tensors(batch, filled, samples, taken)
            filled += len(taken)
            if filled == size:
                yield batch
                batch, filled = {}, 0
    if filled:
        yield {name: array[:filled].copy() for name, array in batch.items()}


def empty_batch(size: int, legal: bool) -> Batch:
    return {name: np.empty((size, *row), kind) for name, (kind, row) in _ARRAYS.items() if legal or name != "legal"}
