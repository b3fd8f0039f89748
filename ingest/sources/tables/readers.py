"""Reading a Parquet file or an Arrow stream a batch at a time, as PGN text in which each row is one game."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any, cast

import pyarrow as pa
import pyarrow.parquet as pq

from pgnlake.ext import arrow, native
from pgnlake.ingest.sources.streams import ByteStream, DamageError, DamageKind, Pieces, read_failed

from .columns import MOVETEXT, as_text, layout_of

if TYPE_CHECKING:
    from pgnlake.ingest.sources.inputs import ArrowTable

_BATCH_ROWS = 4096
_BATCH_BYTES = 16 << 20  # which bounds a batch of very long games
# Few enough that their text is still in the cache when it is copied into a chunk.
_PIECE_ROWS = 1024
# Of each column. Without a buffer, a whole row group would be read at once, whatever its size.
_BUFFER_BYTES = 4 << 20


class ParquetText:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._size = file.seek(0, os.SEEK_END)
        self._share_read = 0.0

    def open(self) -> ByteStream:
        return ByteStream(self._pieces())

    def tell(self) -> int:
        """Estimate how many of the file's bytes have been read."""
        return int(self._size * self._share_read)

    def _pieces(self) -> Pieces:
        with _as_damage("the Parquet file is cut short or damaged"):
            parquet = _open_parquet(self._file)
            yield from _text_of(parquet.schema_arrow, self._batches(parquet))

    def _batches(self, parquet: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
        rows = 0
        # A reader of several row groups keeps the buffers of them all.
        for group in range(parquet.num_row_groups):
            sizes = parquet.metadata.row_group(group)
            fitting = _BATCH_BYTES * sizes.num_rows // max(sizes.total_byte_size, 1)
            for batch in parquet.iter_batches(max(1, min(fitting, _BATCH_ROWS)), [group], use_threads=False):
                rows += len(batch)
                self._share_read = rows / max(rows, parquet.metadata.num_rows, 1)
                yield batch
        if rows != parquet.metadata.num_rows:
            raise pa.ArrowInvalid(f"it has {rows:,} of its {parquet.metadata.num_rows:,} rows")


def stream_text(table: "ArrowTable") -> ByteStream:
    def pieces() -> Pieces:
        with _as_damage("the table cannot be read"):
            reader = pa.RecordBatchReader.from_stream(cast(Any, table))
            yield from _text_of(reader.schema, reader)

    return ByteStream(pieces())


def has_movetext(open_file: Callable[[], IO[bytes]]) -> bool | None:
    """Tell whether a Parquet file has a column of moves; None if it cannot be read."""
    try:
        with open_file() as file:
            return MOVETEXT in map(str.lower, _open_parquet(file).schema_arrow.names)
    except (pa.ArrowException, OSError, ValueError):
        return None


def _open_parquet(file: IO[bytes]) -> pq.ParquetFile:
    return pq.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False, page_checksum_verification=True)


def _text_of(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Pieces:
    layout = layout_of(schema)
    names = arrow.borrow_strings(arrow.string_array(list(layout.tags.values())))
    has_rows = False
    for batch in batches:
        for first in range(0, len(batch), _BATCH_ROWS):
            has_rows = True
            rows = batch.slice(first, _BATCH_ROWS)
            columns = [as_text(rows.column(number), name) for number, name in layout.tags.items()]
            columns.append(as_text(rows.column(layout.movetext), MOVETEXT))
            for start in range(0, len(rows), _PIECE_ROWS):
                *tags, movetexts = (arrow.borrow_strings(each.slice(start, _PIECE_ROWS)) for each in columns)
                yield cast(bytes, memoryview(native.rows_as_text(names, tags, movetexts)))
    if not has_rows:
        raise DamageError(DamageKind.UNREADABLE, "no game found: the table has no rows")


@contextmanager
def _as_damage(message: str) -> Iterator[None]:
    """The rows before an error are whole, so they are kept."""
    try:
        yield
    except (pa.ArrowException, OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno:
            raise read_failed(error) from error
        reason = "; ".join(str(each).strip().partition("\n")[0] for each in error.args)
        raise DamageError(DamageKind.UNREADABLE, f"{message} ({reason})") from error
