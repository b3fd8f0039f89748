"""Building index runs from stored games, and merging them."""

import mmap
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import PLAYER_COLUMNS, SUMMARY_COLUMNS, game_summaries, player_keys
from pgnlake.store.commit.transaction import Staging, WriteContent, new_stem
from pgnlake.store.files import TableFile, as_database_error
from pgnlake.store.manifest import INDEX, IndexRun, Segment
from pgnlake.store.workers import Workers

_PIECES_BETWEEN_RELEASES = 64
_INDEXED_COLUMNS = ["game_id", "packed_moves", *SUMMARY_COLUMNS, *PLAYER_COLUMNS]


def add_games(writer: native.RunWriter, games: pa.Table, *, trusted: bool) -> None:
    for batch in games.to_batches():
        ids = arrow.borrow_numbers(batch["game_id"])
        players = np.stack([player_keys(batch[side], batch[f"{side}_fide_id"]) for side in ("white", "black")])
        writer.add(ids, arrow.borrow_strings(batch["packed_moves"]), game_summaries(batch), players, trusted=trusted)


def index_games(path: Path, file: BinaryIO) -> None:
    """Write the run of one file of games."""
    writer = native.RunWriter()
    with as_database_error(path):
        for games in TableFile(path).groups(_INDEXED_COLUMNS, labels=["result"]):
            add_games(writer, games, trusted=False)
    writer.finish(file.write)


def build_run(staging: Staging, workers: Workers, segments: Sequence[Segment]) -> IndexRun:
    """Build one run for consecutive segments."""

    def index_segment(segment: Segment) -> IndexRun:
        [games] = segment.files_of("games")
        write = partial(index_games, staging.locate_undamaged(games))
        return _stage(staging, segment.first_game_id, segment.next_game_id, write)

    runs = list(workers.executor.map(index_segment, segments))
    while len(runs) > 1:
        parts = runs[: native.MAX_MERGED_RUNS]
        runs[: len(parts)] = [merge_runs(staging, parts)]
        for part in parts:
            staging.locate(part.file).unlink()
    return runs[0]


def merge_runs(staging: Staging, runs: Sequence[IndexRun]) -> IndexRun:
    def merge(file: BinaryIO) -> None:
        pieces = count(1)

        def write_and_release(piece: memoryview) -> None:
            file.write(piece)
            # Pages that have been read would otherwise count as this process's memory.
            if next(pieces) % _PIECES_BETWEEN_RELEASES == 0 and hasattr(mmap, "MADV_DONTNEED"):
                for each in mapped:
                    each.madvise(mmap.MADV_DONTNEED)

        native.RunWriter().merge([native.Run(each) for each in mapped], write_and_release)

    mapped = []
    for run in runs:
        with staging.locate_undamaged(run.file).open("rb") as file:
            mapped.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return _stage(staging, runs[0].first_game_id, runs[-1].next_game_id, merge)


def _stage(staging: Staging, first_game_id: int, next_game_id: int, write_content: WriteContent) -> IndexRun:
    path = f"{INDEX}/{new_stem(first_game_id)}.run"
    return IndexRun(first_game_id, next_game_id, staging.make_durable(staging.write(path, write_content)))
