"""Reading the stored files directly, where a query engine would cost more than the reading."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from . import schemas
from .commit.retirement import open_stored
from .errors import DatabaseError

if TYPE_CHECKING:
    import pyarrow.parquet as pq


@contextmanager
def as_database_error(path: Path, *, only_values: bool = False) -> Iterator[None]:
    """Blame a file for what goes wrong. Pass `only_values` if the block also writes, and so may find the disk full."""
    try:
        yield
    except (OSError, ValueError, pa.ArrowException) as error:
        if isinstance(error, MemoryError) or (only_values and isinstance(error, OSError)):
            raise
        cause = "there is no such file; run pgnlake verify" if isinstance(error, FileNotFoundError) else error
        raise DatabaseError(f"{path} is missing or damaged: {cause}") from None


def map_file(path: Path) -> memoryview:
    """Map a file into memory without keeping a descriptor, so that thousands can be open at once."""
    with as_database_error(path), open_stored(path, lambda found: pa.memory_map(str(found))) as file:
        return memoryview(file.read_buffer()).cast("B")


class TableFile:
    """A stored Parquet file. It caches the footer but does not stay open, so that there may be thousands.

    A column that the table has gained since the file was written reads as nulls.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._footer: pq.FileMetaData | None = None
        self._first_ids: NDArray[np.int64] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return TableFile, (self.path,)

    def read(self, columns: Sequence[str] | None = None, *, labels: Sequence[str] = ()) -> pa.Table:
        return pa.concat_tables(list(self.groups(columns, labels=labels)))

    def groups(
        self,
        columns: Sequence[str] | None = None,
        game_ids: NDArray[np.int64] | None = None,
        *,
        labels: Sequence[str] = (),
    ) -> Iterator[pa.Table]:
        """Yield each row group, or each that may hold one of `game_ids`. `labels` are read as dictionary arrays."""
        import pyarrow.parquet as pq

        with as_database_error(self.path), self._open() as file:
            # ParquetFile wraps this, and takes four times as long to open.
            reader: Any = pq.ParquetReader()
            if self._footer is None:
                reader.open(file, pre_buffer=False)
                self._footer, reader = reader.metadata, pq.ParquetReader()
            absent = self._absent_columns(labels)
            dictionaries = [name for name in labels if name not in absent]
            reader.open(file, metadata=self._footer, read_dictionary=dictionaries, pre_buffer=False)
            present = [name for name in columns or () if name not in absent]
            wanted = None if columns is None else [*map(reader.column_name_idx, present)]
            for group in range(reader.num_row_groups) if game_ids is None else self._groups_with(game_ids):
                rows = reader.read_row_group(group, wanted, use_threads=False)
                for name, kind in absent.items():
                    rows = rows.append_column(name, pa.nulls(reader.metadata.row_group(group).num_rows, kind))
                yield rows.select(columns) if absent and columns is not None else rows

    def count_rows(self) -> int:
        import pyarrow.parquet as pq

        with as_database_error(self.path), self._open() as file:
            return pq.read_metadata(file).num_rows

    def _open(self) -> pa.OSFile:
        return open_stored(self.path, lambda path: pa.OSFile(str(path), "r"))

    def _absent_columns(self, labels: Sequence[str]) -> dict[str, Any]:
        """Return the type of each column that the file lacks. Columns are only ever added at the end."""
        footer: Any = self._footer
        schema = schemas.ALL_TABLES.get(self.path.parent.name)
        if schema is None or footer.num_columns >= len(schema):
            return {}
        return {
            field.name: schemas.SOURCE if field.name in labels else _as_read(field.type)
            for field in list(schema)[footer.num_columns :]
        }

    def _groups_with(self, game_ids: NDArray[np.int64]) -> list[int]:
        if self._first_ids is None:
            footer: Any = self._footer
            firsts = [footer.row_group(group).column(0).statistics.min for group in range(footer.num_row_groups)]
            self._first_ids = np.array([*firsts, 2**62], np.int64)
        groups: list[int] = np.flatnonzero(np.diff(np.searchsorted(game_ids, self._first_ids))).tolist()
        return groups


def _as_read(kind: pa.DataType) -> pa.DataType:
    """Return the type that a column is read as: the files carry no Arrow schema, so text and bytes are plain."""
    if pa.types.is_dictionary(kind) or kind == schemas.TEXT:
        return pa.string()
    return pa.binary() if kind == schemas.BLOB else kind
