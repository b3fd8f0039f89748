"""Building index runs. A run points into the files of games that it was built from, and serves no others."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import PLAYER_COLUMNS, SUMMARY_COLUMNS, game_summaries, player_keys
from pgnlake.store.commit.transaction import Staging, new_stem
from pgnlake.store.files import TableFile, as_database_error, map_file
from pgnlake.store.manifest import INDEX, RunPart, Segment

KEY_BITS = native.INDEX_KEY_BITS
MAX_RUN_IDS = 2**32  # between its first game and its last
# Sorting takes 8 bytes a position. A run with more than this is built in several passes.
PASS_POSITIONS = 36_000_000

_INDEXED_COLUMNS = ["game_id", "packed_moves", *SUMMARY_COLUMNS, *PLAYER_COLUMNS]


def write_run_of_rows(file: BinaryIO, writer: native.RunWriter, games: pa.Table, path: Path) -> None:
    """Write the run of rows that have just been written to the file at `path`."""
    writer.begin_part(map_file(path))
    _add_games(writer, games)
    writer.finish(file.write, key_bits=KEY_BITS, pass_positions=PASS_POSITIONS, checks_moves=False)


def write_run_of_files(file: BinaryIO, paths: Sequence[Path], *, checks_moves: bool = False) -> None:
    """Write a run with a part for each file of games."""
    writer = native.RunWriter()
    for path in paths:
        with as_database_error(path):
            writer.begin_part(map_file(path))
            for games in TableFile(path).groups(_INDEXED_COLUMNS, labels=["result"]):
                _add_games(writer, games)
    with as_database_error(paths[0] if len(paths) == 1 else paths[0].parent, only_values=True):
        writer.finish(file.write, key_bits=KEY_BITS, pass_positions=PASS_POSITIONS, checks_moves=checks_moves)


def index_together(staging: Staging, segments: Sequence[Segment]) -> list[Segment]:
    """Build one run for consecutive segments that have games, and return them with their parts of it."""
    paths = [staging.locate_undamaged(segment.games_file) for segment in segments]
    name = f"{INDEX}/{new_stem(segments[0].first_game_id)}.run"
    run = staging.make_durable(staging.write(name, partial(write_run_of_files, paths=paths)))
    return [replace(segment, index=RunPart(run, part, len(segments))) for part, segment in enumerate(segments)]


def _add_games(writer: native.RunWriter, games: pa.Table) -> None:
    for batch in games.to_batches():
        ids = arrow.borrow_numbers(batch["game_id"])
        players = np.stack([player_keys(batch[side], batch[f"{side}_fide_id"]) for side in ("white", "black")])
        writer.add(ids, arrow.borrow_strings(batch["packed_moves"]), game_summaries(batch), players)
