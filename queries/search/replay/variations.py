"""The variations of one segment's games, each as a *line*: all the moves from its game's start to its own end."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.queries.partitions import GameFile, read_packed_moves
from pgnlake.store.files import as_database_error
from pgnlake.store.number_sets import Numbers, distinct, is_in

_COLUMNS = ["game_id", "variation", "parent_variation", "start_ply", "ply_count", "packed_moves"]
_BATCH_PLIES = 1 << 22
_LINE_OVERHEAD = 16  # in plies
_MAIN_LINE = -1


class Variations:
    """A row for each variation, in order of game and number. So each comes after the one that it branches from."""

    def __init__(self, file: GameFile, game_ids: GameIds | None) -> None:
        """The file must have variations. Only those of `game_ids` are read, unless that is None."""
        assert file.variations
        self._path = file.variations.path
        rows = file.variations.read(_COLUMNS)
        if game_ids is not None:
            rows = arrow.rows_where(rows, is_in(arrow.table_numbers(rows, "game_id"), game_ids))
        ids, numbers = arrow.table_numbers(rows, "game_id"), arrow.table_numbers(rows, "variation")
        order = np.lexsort([numbers, ids])
        self.game_ids, self.numbers = ids[order], numbers[order]
        parents, self.start_plies, lengths = (arrow.table_numbers(rows, name)[order] for name in _COLUMNS[2:5])
        self._last_plies = self.start_plies + lengths
        self._packed_moves = arrow.as_one_array(rows["packed_moves"]).take(arrow.number_array(order))
        self._parents = np.where(parents > 0, self.rows_of(self.game_ids, parents), _MAIN_LINE)
        self._games = distinct(self.game_ids)
        self._main_lines = read_packed_moves(file.table, self._games)

    def rows_of(self, game_ids: GameIds, numbers: Numbers) -> Numbers:
        """Return the rows of some variations. A game's are numbered from 1, with no gap."""
        rows: Numbers = self.game_ids.searchsorted(game_ids) + numbers - 1
        return rows

    def batches(self) -> Iterator[Numbers]:
        """Yield the numbers of all the rows, in batches whose lines are of a bounded size."""
        sizes = np.cumsum(self._last_plies + _LINE_OVERHEAD) // _BATCH_PLIES
        if len(sizes):
            yield from np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(sizes)) + 1)

    def lines(self, rows: Numbers) -> arrow.Array:
        """Return the packed moves of these rows' lines."""
        main_lines, own_moves = arrow.borrow_strings(self._main_lines), arrow.borrow_strings(self._packed_moves)
        games = self._games.searchsorted(self.game_ids[rows])
        with as_database_error(self._path):
            lines = native.variation_lines(main_lines, own_moves, self._parents, self.start_plies, rows, games)
        return arrow.to_array(lines, pa.large_binary())

    def owners(self, rows: Numbers, plies: Numbers) -> Numbers:
        """Return the number of the variation that has the move to each ply of these rows' lines; 0 is the main line."""
        rows = rows.copy()
        climbing = np.arange(len(rows))
        while len(climbing := climbing[plies[climbing] <= self.start_plies[rows[climbing]]]):
            rows[climbing] = self._parents[rows[climbing]]
            climbing = climbing[rows[climbing] != _MAIN_LINE]
        return np.where(rows == _MAIN_LINE, 0, self.numbers[rows])
