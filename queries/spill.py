"""Dividing rows into parts that each fit in memory, through a temporary file if they are many."""

import tempfile
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, pairwise
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext.arrow import number_array, raw_values
from pgnlake.store.errors import QueryError

_BUFFER_BYTES = 32 << 20
_MAX_GROUPS = 1024  # with more, the file would be read in ever smaller pieces as it grew
_PART_COLUMN = "_part"


class Spill(ExitStack):
    """Rows are added to numbered parts, and then read once, a part at a time. Those of a part keep their order.

    The file is a series of blocks, each with a batch for each group. A group is one part or, if those are very many,
    several, which are divided again as they are read.
    """

    def __init__(self, parts: int) -> None:
        super().__init__()
        self.parts = parts
        self._group_size = -(-parts // _MAX_GROUPS)
        self._groups = -(-parts // self._group_size)
        self._rows: list[pa.Table] = []
        self._row_groups: list[NDArray[Any]] = []
        self._buffered_bytes = 0
        self._schema: pa.Schema | None = None
        self._file: IO[bytes] | None = None
        self._offsets = array("q", [0])  # of every batch in turn. One array, since many would fragment the heap

    def add(self, rows: pa.Table, parts: NDArray[Any]) -> None:
        """Add each row to the part with that number."""
        if self._group_size > 1:
            parts, places = np.divmod(parts, self._group_size)
            rows = rows.append_column(_PART_COLUMN, number_array(places.astype(np.min_scalar_type(-self.parts))))
        if len(rows):
            self._rows.append(rows)
            self._row_groups.append(parts.astype(np.uint8 if self._groups <= 256 else np.uint16))  # these sort by radix
            self._buffered_bytes += rows.nbytes
            self._schema = rows.schema
        if self._buffered_bytes >= _BUFFER_BYTES:
            self._write(self._take_block())

    def read_parts(self) -> Iterator[pa.Table | None]:
        """Yield each part's rows, with each column as one array, or None if it has none."""
        last_block = self._take_block()
        for group, first in enumerate(range(0, self.parts, self._group_size)):
            batches = filter(len, chain(self._stored_batches(group), last_block[group : group + 1]))
            if self._group_size == 1:
                own = list(batches)
                yield pa.Table.from_batches(own).combine_chunks() if own else None
                continue
            with Spill(min(self._group_size, self.parts - first)) as inner:
                for batch in batches:
                    rows = pa.Table.from_batches([batch.drop_columns(_PART_COLUMN)])
                    inner.add(rows, raw_values(batch[_PART_COLUMN]))
                yield from inner.read_parts()

    def _take_block(self) -> list[pa.RecordBatch]:
        if not self._rows:
            return []
        groups = np.concatenate(self._row_groups)
        rows = pa.concat_tables(self._rows).combine_chunks()
        self._rows, self._row_groups, self._buffered_bytes = [], [], 0
        [batch] = rows.take(number_array(groups.argsort(kind="stable"))).to_batches()
        ends = np.bincount(groups, minlength=self._groups).cumsum().tolist()
        return [batch[first:end] for first, end in pairwise([0, *ends])]

    def _write(self, block: list[pa.RecordBatch]) -> None:
        with _as_query_error():
            file = self._file = self._file or self.enter_context(_temporary_file())
            for batch in block:
                self._offsets.append(self._offsets[-1] + (file.write(batch.serialize()) if len(batch) else 0))
            file.flush()

    def _stored_batches(self, group: int) -> Iterator[pa.RecordBatch]:
        for place in range(group, len(self._offsets) - 1, self._groups):
            first, end = self._offsets[place : place + 2]
            if first < end:
                assert self._file
                assert self._schema
                with _as_query_error():
                    self._file.seek(first)
                    data = self._file.read(end - first)
                yield pa.ipc.read_record_batch(pa.py_buffer(data), self._schema)


@contextmanager
def _temporary_file() -> Iterator[IO[bytes]]:
    file = tempfile.TemporaryFile(prefix="pgnlake-")  # noqa: SIM115
    try:
        yield file
    finally:
        with suppress(OSError):  # closing tries a failed write again, and that has been reported
            file.close()


@contextmanager
def _as_query_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise QueryError(f"cannot use a temporary file ({error.strerror}); TMPDIR can name another folder") from None
