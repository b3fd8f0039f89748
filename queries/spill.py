"""Dividing rows into parts that each fit in memory, through a temporary file if they are many."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext.arrow import number_array
from pgnlake.store.errors import QueryError

_BUFFER_BYTES = 32 << 20
_OFFSET = np.dtype(np.int64)


class Spill(ExitStack):
    """Rows are added by one thread, and can then be read by any. Those of a part keep their order.

    The file is a series of blocks. Each has a batch for each part, and then the offsets of those batches.
    """

    def __init__(self, parts: int) -> None:
        super().__init__()
        self.parts = parts
        self._rows: list[pa.Table] = []
        self._row_parts: list[NDArray[Any]] = []
        self._buffered_bytes = 0
        self._schema: pa.Schema | None = None
        self._file: IO[bytes] | None = None
        self._block_offsets: list[int] = []
        self._last_block: list[pa.RecordBatch] | None = None
        self._lock = threading.Lock()

    def add(self, rows: pa.Table, parts: NDArray[Any]) -> None:
        """Add each row to the part with that number."""
        if len(rows):
            self._rows.append(rows)
            self._row_parts.append(parts.astype(np.min_scalar_type(self.parts)))  # small numbers sort by radix
            self._buffered_bytes += rows.nbytes
            self._schema = rows.schema
        if self._buffered_bytes >= _BUFFER_BYTES:
            self._write(self._take_block())

    def read(self, part: int) -> pa.Table | None:
        """Return a part's rows, each column as one array, or None if it has none."""
        with self._lock:
            if self._last_block is None:
                self._last_block = self._take_block()
            batches = [*self._stored_batches(part), *self._last_block[part : part + 1]]
        return pa.Table.from_batches(batches).combine_chunks() if any(batches) else None

    def _take_block(self) -> list[pa.RecordBatch]:
        if not self._rows:
            return []
        parts = np.concatenate(self._row_parts)
        rows = pa.concat_tables(self._rows).combine_chunks()
        self._rows, self._row_parts, self._buffered_bytes = [], [], 0
        [batch] = rows.take(number_array(parts.argsort(kind="stable"))).to_batches()
        ends = np.bincount(parts, minlength=self.parts).cumsum().tolist()
        return [batch[first:end] for first, end in pairwise([0, *ends])]

    def _write(self, block: list[pa.RecordBatch]) -> None:
        with _as_query_error():
            file = self._file = self._file or self.enter_context(_temporary_file())
            offsets = [file.tell()]
            for batch in block:
                offsets.append(offsets[-1] + (file.write(batch.serialize()) if len(batch) else 0))
            file.write(np.array(offsets, _OFFSET).data)
            file.flush()
        self._block_offsets.append(offsets[-1])

    def _stored_batches(self, part: int) -> Iterator[pa.RecordBatch]:
        for offsets in self._block_offsets:
            first, end = np.frombuffer(self._bytes_at(offsets + part * _OFFSET.itemsize, 2 * _OFFSET.itemsize), _OFFSET)
            if first < end:
                assert self._schema
                yield pa.ipc.read_record_batch(pa.py_buffer(self._bytes_at(first, end - first)), self._schema)

    def _bytes_at(self, offset: int, size: int) -> bytes:
        assert self._file
        with _as_query_error():
            self._file.seek(offset)
            return self._file.read(size)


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
