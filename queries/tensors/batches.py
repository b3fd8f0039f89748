"""Pools of samples as batches: dictionaries of arrays, which docs/tensors.md describes."""

from collections.abc import Generator
from contextlib import closing
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pgnlake.ext import native

from .games import ChosenGames, Shard
from .pools import pools_in_order, shuffled_pools, unique_pools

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


def tensor_batches(
    games: ChosenGames, batch_size: int, seed: int | None, shard: Shard, unique: bool, legal: bool
) -> Generator[Batch, None, None]:
    """Yield the shard's samples. Only the last batch may be short, and none is empty."""
    if unique:
        pools = unique_pools(games, shard, seed)
    else:
        pools = pools_in_order(games, shard) if seed is None else shuffled_pools(games, shard, seed)
    size, filled = min(batch_size, games.samples), 0
    batch: Batch = {}
    with closing(pools):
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
