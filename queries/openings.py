"""The names that a database's table of openings gives to positions and games."""

from pathlib import Path

import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.files import TableFile, as_database_error

OpeningName = tuple[str | None, str | None]
"""The ECO code and the name."""

NO_NAME: OpeningName = None, None


class Openings:
    def __init__(self, path: Path | None) -> None:
        self._rows = TableFile(path).read() if path else pa.Table.from_batches([], schemas.OPENINGS)
        with as_database_error(path or Path()):
            self._table = native.OpeningTable([str(fen) for fen in self._rows["fen"].to_pylist()])

    def of_position(self, position: native.Position) -> OpeningName:
        return self._name(self._table.row_of(position))

    def of_line(self, packed_moves: arrow.Array) -> OpeningName:
        # The last named ply times 2**32, plus the row of its name.
        found = arrow.to_array(self._table.deepest(arrow.borrow_strings(packed_moves)), pa.int64())[0].as_py()
        return self._name(None if found is None else found % 2**32)

    def _name(self, row: int | None) -> OpeningName:
        return NO_NAME if row is None else (self._rows["eco"][row].as_py(), self._rows["name"][row].as_py())
