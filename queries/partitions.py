"""Fetching games by id, straight from their row groups."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.store.files import TableFile


def games_in(
    file: TableFile, columns: Sequence[str], game_ids: GameIds | None, labels: Sequence[str] = ()
) -> Iterator[pa.RecordBatch]:
    """All, or just these. `game_id` comes first."""
    for rows in file.groups(["game_id", *columns], game_ids, labels=labels):
        if game_ids is not None:
            present = arrow.borrow_numbers(arrow.as_one_array(rows.column(0)))
            wanted = game_ids[game_ids.searchsorted(present[0]) : game_ids.searchsorted(present[-1], "right")]
            places = present.searchsorted(wanted)
            rows = arrow.rows_at(rows, places[present[places] == wanted])
        yield from rows.to_batches()


def is_among(game_ids: NDArray[np.int64], wanted: GameIds) -> NDArray[np.bool_]:
    if len(wanted) == 0:
        return np.zeros(len(game_ids), bool)
    found: NDArray[np.bool_] = wanted[np.minimum(np.searchsorted(wanted, game_ids), len(wanted) - 1)] == game_ids
    return found


def ids_between(game_ids: GameIds | None, first: int, end: int) -> GameIds | None:
    return None if game_ids is None else game_ids[game_ids.searchsorted(first) : game_ids.searchsorted(end)]
