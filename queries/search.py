"""Finding the games that reach a position: by the index, or by replay where a segment has none."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.errors import DatabaseError
from pgnlake.store.manifest import INDEX, Manifest

from . import kernels

ARRIVALS = pa.schema({"game_id": schemas.ID, "ply": schemas.WHOLE})


class PositionSearch:
    """Counts each game once, at its first arrival, and gives games in order of id."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._parts: list[_IndexedGames | _UnindexedGames] = []
        for segment in manifest.segments:
            self._parts += [_IndexedGames(folder / path) for path in segment.paths(INDEX)] or [
                _UnindexedGames(folder / path) for path in segment.paths("games")
            ]

    def count(self, fen: str) -> int:
        key = _search_key(fen)
        return sum(part.count(key) for part in self._parts)

    def arrivals(self, fen: str, limit: int | None = None) -> pa.Table:
        key = _search_key(fen)
        batches: list[pa.RecordBatch] = []
        for part in self._parts:
            for batch in part.arrivals(key, limit):
                batches.append(batch[:limit])
                limit = None if limit is None else limit - len(batches[-1])
                if limit == 0:
                    return pa.Table.from_batches(batches, ARRIVALS)
        return pa.Table.from_batches(batches, ARRIVALS)


def _search_key(fen: str) -> int:
    return kernels.position(fen, None).key


class _IndexedGames:
    def __init__(self, path: Path) -> None:
        self._path = path
        # Arrow's mapping outlives its file descriptor, so thousands of runs can be open at once.
        with _reading(path), pa.memory_map(str(path)) as file:
            self._run = native.Run(memoryview(file.read_buffer()).cast("B"))

    def count(self, key: int) -> int:
        with _reading(self._path):
            return self._run.count(key)

    def arrivals(self, key: int, limit: int | None) -> Iterator[pa.RecordBatch]:
        with _reading(self._path):
            raw = self._run.arrivals(key, limit)
        if raw["game_id"][0]:
            yield pa.RecordBatch.from_arrays(list(arrow.to_arrays(raw, ARRIVALS).values()), schema=ARRIVALS)


class _UnindexedGames:
    def __init__(self, path: Path) -> None:
        self._path = path

    def count(self, key: int) -> int:
        return sum(map(len, self.arrivals(key, None)))

    def arrivals(self, key: int, limit: int | None) -> Iterator[pa.RecordBatch]:
        import pyarrow.parquet as pq

        with _reading(self._path), self._path.open("rb") as file:
            games = pq.ParquetFile(file).read(["game_id", "packed_moves"])
        for batch in games.to_batches():
            keys = arrow.number_array(np.full(len(batch), key, np.int64))
            plies = kernels.call("first_arrival", batch["packed_moves"], keys)
            yield pa.RecordBatch.from_arrays([batch["game_id"], plies], schema=ARRIVALS).drop_null()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise DatabaseError(f"{path} is missing or damaged: {error}") from None
