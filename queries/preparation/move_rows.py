"""Rows that name one move of each of some games."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.search.game_list import game_rows
from pgnlake.queries.search.hits import hits_without_plies
from pgnlake.queries.search.replay.texts import fens_at, moves_from
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.number_sets import Numbers

_BATCH_GAMES = 1 << 16


def move_rows(snapshot: Snapshot, game_ids: GameIds, plies: Numbers) -> pa.Table:
    """Return the games' rows, with the `ply`, `color`, `san` and `fen_before` of a move each; NULLs for ply 0."""
    before = hits_without_plies(game_ids)
    before["ply"] = plies - 1
    fens, moves = fens_at(snapshot.partitions, before), moves_from(snapshot.partitions, before, 1, "san")
    rows = game_rows(snapshot, game_ids).add_column(1, "ply", arrow.number_array(plies.astype(np.int32), plies > 0))
    white, black = arrow.text_array("white", "black")  # pyarrow would load pandas, if it is there, to convert a str
    colors = pc.if_else(pc.match_substring(fens, " w "), white, black)
    return rows.append_column("color", colors).append_column("san", bare_san(moves)).append_column("fen_before", fens)


def bare_san(moves: Any) -> Any:
    """Take the number off each of some moves."""
    return pc.replace_substring_regex(moves, r"^\S+ ", "")


def main_lines(snapshot: Snapshot, game_ids: GameIds) -> Iterator[tuple[GameIds, arrow.Array, Numbers]]:
    """Yield some of these games at a time, with their moves and their numbers of plies. The ids must rise."""
    partitions = snapshot.partitions
    for first in range(0, len(game_ids), _BATCH_GAMES):
        ids = game_ids[first : first + _BATCH_GAMES]
        lines = [
            partition.packed_moves(file, in_file).cast(pa.large_binary())
            for partition, own in partitions.holding(ids)
            for file, in_file in partition.files_with(own)
            if in_file is not None
        ]
        lengths = arrow.table_numbers(pa.Table.from_batches(partitions.games(["ply_count"], ids)), "ply_count")
        yield ids, pa.concat_arrays(lines), lengths


def text_codes(texts: Any) -> tuple[Numbers, list[str]]:
    """Return the number of each text among the distinct ones, and those. Grouping rows would load far more."""
    encoded: Any = (arrow.as_one_array(texts) if isinstance(texts, pa.ChunkedArray) else texts).dictionary_encode()
    return arrow.borrow_numbers(encoded.indices), encoded.dictionary.to_pylist()
