"""Replaying games into *pools*: as many samples as are held in memory at once, with the order to give them in.

A shuffle deals whole games into pools at random, since a game is far smaller than its samples, and then
shuffles each pool. For unique positions it is samples that are dealt, by position, so that repeats meet in one pool.
"""

from collections.abc import Generator, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.queries.spill import Spill
from pgnlake.store.files import as_database_error
from pgnlake.store.number_sets import Numbers

from .games import WHOLE, ChosenGames, Shard

POOL_SAMPLES = 1 << 20  # to change it is to change the order that a seed gives
_SLICE_SAMPLES = 1 << 17
_SAMPLE = pa.binary(8 * native.SAMPLE_WORDS)

Samples: TypeAlias = NDArray[np.uint64]
Order: TypeAlias = NDArray[np.uint32]


class Pool(NamedTuple):
    """Its samples may be overwritten once the next pool is asked for."""

    samples: Samples
    order: Order


Pools: TypeAlias = Generator[Pool, None, None]


def pools_in_order(games: ChosenGames, shard: Shard) -> Pools:
    return _replayed(_slices(games.tables(shard)), games.folder)


def shuffled_pools(games: ChosenGames, shard: Shard, seed: int) -> Pools:
    with Spill(_pool_count(games, shard)) as spill:
        for table in games.tables(shard):
            spill.add(table, _pool_numbers(arrow.table_numbers(table, "game_id"), seed, spill.parts))
        yield from _shuffled(_replayed(filter(None, spill.read_parts()), games.folder), shard, seed)


def unique_pools(games: ChosenGames, shard: Shard, seed: int | None) -> Pools:
    """Each position is given by its first sample, in order of game and ply. So a shard must replay every game."""
    with Spill(_pool_count(games, shard)) as spill:
        for samples, _ in pools_in_order(games, WHOLE):
            # Or the pool that gets the starting position would have a sample from every game.
            order, hashes = _first_samples(samples, shard)
            buffers: list[Any] = [None, pa.py_buffer(samples.take(order, axis=0).data)]
            table = pa.table({"sample": pa.Array.from_buffers(_SAMPLE, len(order), buffers)})
            spill.add(table, _pool_numbers(hashes.view(np.int64), seed or 0, spill.parts))
        pools = map(_without_repeats, filter(None, spill.read_parts()))
        yield from pools if seed is None else _shuffled(pools, shard, seed)


def _pool_count(games: ChosenGames, shard: Shard) -> int:
    return games.samples // (shard.shards * POOL_SAMPLES) + 1


def _pool_numbers(keys: Numbers, seed: int, pools: int) -> NDArray[np.uint64]:
    return _hashes(keys, seed) % np.uint64(pools)


def _hashes(numbers: Numbers, seed: int) -> NDArray[np.uint64]:
    hashes = np.full(len(numbers), seed, np.uint64)
    native.hash_numbers(numbers, hashes)
    return hashes


def _shuffled(pools: Iterable[Pool], shard: Shard, seed: int) -> Iterator[Pool]:
    for number, pool in enumerate(pools):
        [own_seed] = _hashes(np.array([number * shard.shards + shard.number], np.int64), seed).tolist()
        native.shuffle(pool.order, own_seed)
        yield pool


def _slices(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Cut the tables so that none has many more samples than _SLICE_SAMPLES, however long its games are."""
    for games in tables:
        slice_numbers = arrow.table_numbers(games, "samples").cumsum() // _SLICE_SAMPLES
        cuts = (np.flatnonzero(np.diff(slice_numbers)) + 1).tolist()
        yield from (games[first:end] for first, end in pairwise([0, *cuts, len(games)]))


def _replayed(tables: Iterable[pa.Table], folder: Path) -> Pools:
    room = np.empty((0, native.SAMPLE_WORDS), np.uint64)
    for games in tables:
        count = int(arrow.table_numbers(games, "samples").sum())
        if count > len(room):  # pools differ a little in size, and memory that is not touched costs nothing
            room = np.empty((count + count // 8, native.SAMPLE_WORDS), np.uint64)
        columns = {name: arrow.as_one_array(games[name]) for name in games.column_names}
        moves, readings, chosen = (
            arrow.borrow_strings(columns[name]) for name in ("packed_moves", "packed_readings", "chosen")
        )
        scores, white_elos, black_elos = (
            arrow.raw_values(columns[name]).view(np.float32) for name in ("white_score", "white_elo", "black_elo")
        )
        game_ids = arrow.borrow_numbers(columns["game_id"])
        with as_database_error(folder / "games"):
            native.make_samples(room[:count], game_ids, moves, readings, chosen, scores, white_elos, black_elos)
        yield Pool(room[:count], np.arange(count, dtype=np.uint32))


def _first_samples(samples: Samples, shard: Shard) -> tuple[Order, NDArray[np.uint64]]:
    order, hashes = np.empty(len(samples), np.uint32), np.empty(len(samples), np.uint64)
    count = native.first_samples(samples, order, hashes, *shard)
    return order[:count], hashes[:count]


def _without_repeats(table: pa.Table) -> Pool:
    column = arrow.as_one_array(table["sample"])
    data: Any = column.buffers()[1]
    words = np.frombuffer(data, np.uint64, len(column) * native.SAMPLE_WORDS, column.offset * _SAMPLE.byte_width)
    samples = words.reshape(-1, native.SAMPLE_WORDS)
    return Pool(samples, _first_samples(samples, WHOLE)[0])
