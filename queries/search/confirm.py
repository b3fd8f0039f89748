"""Searching games for patterns or material, by replay. One file of games is one task."""

import numpy as np

from pgnlake.ext import arrow
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import ARRIVAL, Arrivals
from pgnlake.queries.game_rows import games_in
from pgnlake.store.files import TableFile, as_database_error

from .patterns import Scan


def scan_file(scan: Scan, file: TableFile, game_ids: GameIds | None) -> Arrivals:
    found = [np.empty(0, ARRIVAL)]
    with as_database_error(file.path):
        for batch in games_in(file, ["packed_moves"], game_ids):
            plies = scan.first_plies(batch["packed_moves"], trusted=True)
            matches = np.zeros(np.count_nonzero(plies >= 0), ARRIVAL)
            matches["game_id"] = arrow.borrow_numbers(batch["game_id"])[plies >= 0]
            matches["ply"] = plies[plies >= 0]
            found.append(matches)
    return np.concatenate(found)
