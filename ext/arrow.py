"""Between the core's buffers and Arrow arrays, without copying the data."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from . import native

_FEW_ROWS = 64

GameIds: TypeAlias = NDArray[np.int64]
"""Rising, with none twice."""

if TYPE_CHECKING:
    from .portable import RawColumn

    Array: TypeAlias = pa.Array[Any]
else:
    Array = pa.Array  # generic only in the stubs


def string_array(texts: Sequence[str | None]) -> Array:
    """Built from buffers, because `pyarrow.array` would import pandas wherever that is installed."""
    encoded = [(text or "").encode() for text in texts]
    offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int32)
    validity = np.packbits(np.array([text is not None for text in texts], bool), bitorder="little")
    return _from_buffers(pa.string(), len(texts), [validity, offsets, b"".join(encoded)], -1)


@lru_cache
def text_array(*texts: str) -> Array:
    return string_array(texts)


def number_array(numbers: NDArray[Any], is_present: NDArray[np.bool_] | None = None) -> Array:
    validity = None if is_present is None else np.packbits(is_present, bitorder="little")
    return _from_buffers(
        pa.from_numpy_dtype(numbers.dtype), len(numbers), [validity, np.ascontiguousarray(numbers)], -1
    )


def rows_where(table: pa.Table, is_kept: NDArray[np.bool_]) -> pa.Table:
    return rows_at(table, np.flatnonzero(is_kept))


def rows_at(table: pa.Table, rows: NDArray[np.intp]) -> pa.Table:
    """`rows` rise."""
    if len(rows) == 0 or rows[-1] - rows[0] + 1 == len(rows):
        return table.slice(int(rows[0]) if len(rows) else 0, len(rows))
    if len(rows) <= _FEW_ROWS:  # `take` would load pyarrow.compute, which is slower than a whole search
        return pa.concat_tables([table.slice(row, 1) for row in rows.tolist()])
    return table.take(number_array(rows))


def list_array(sizes: NDArray[np.int64], values: Array) -> Array:
    """`values` cut into lists of these sizes."""
    offsets: Any = number_array(np.concatenate([[0], np.cumsum(sizes)]))
    lists: Array = pa.LargeListArray.from_arrays(offsets, values)
    return lists


def to_array(raw: "RawColumn", arrow_type: pa.DataType) -> Array:
    """A column of labels becomes a dictionary array whatever `arrow_type` says; one of words, if it says so."""
    rows, nulls, bits, buffers, labels = raw
    if labels is not None:
        indexes = _from_buffers(pa.int8(), rows, buffers, nulls)
        return pa.DictionaryArray.from_arrays(indexes, text_array(*labels), safe=False)
    if pa.types.is_dictionary(arrow_type):
        numbers, texts = native.as_dictionary(buffers[1] or b"", are_moves=True)
        return pa.DictionaryArray.from_arrays(
            to_array(numbers, arrow_type.index_type), to_array(texts, arrow_type.value_type), safe=False
        )
    is_text = arrow_type in (pa.large_string(), pa.large_binary())
    if len(buffers) != 2 + is_text or (not is_text and arrow_type.bit_width != bits):
        raise TypeError(f"a native column of {bits}-bit values cannot be {arrow_type}")
    return _from_buffers(arrow_type, rows, buffers, nulls)


def to_arrays(raw: Mapping[str, "RawColumn"], schema: pa.Schema) -> dict[str, Array]:
    return {name: to_array(column, schema.field(name).type) for name, column in raw.items()}


def as_one_array(chunks: Any) -> Array:
    """A chunked array's values, copied only if there are several chunks."""
    if chunks.num_chunks == 0:  # `combine_chunks` would load pandas
        empty: Array = pa.nulls(0, chunks.type)
        return empty
    array: Array = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    return array


def borrow_strings(array: Array) -> native.BorrowedStrings:
    if array.type not in (pa.large_string(), pa.large_binary()):
        array = array.cast(pa.large_binary())
    return native.BorrowedStrings(len(array), array.offset, *array.buffers())


def borrow_text(text: str) -> native.BorrowedStrings:
    data = text.encode(errors="replace")
    return native.BorrowedStrings(1, 0, None, np.array([0, len(data)], np.int64).data, data)


def raw_values(array: Array) -> NDArray[Any]:
    """The bits of each value, as a signed integer of the same width; those of nulls mean nothing."""
    values: Any = array.buffers()[1]
    return np.frombuffer(values, f"i{array.type.byte_width}", array.offset + len(array))[array.offset :]


def borrow_numbers(array: Array) -> NDArray[np.int64]:
    """The values of an array of signed integers; those of nulls mean nothing."""
    return raw_values(array).astype(np.int64, copy=False) if len(array) else np.empty(0, np.int64)


def dictionary_of(numbers: NDArray[Any]) -> tuple[NDArray[np.int32], NDArray[Any]]:
    """For each of these integers its index among the different ones; and those."""
    indexes, words = native.as_dictionary(numbers.view(np.uint8).data, numbers.itemsize, are_moves=False)
    return raw_values(to_array(indexes, pa.int32())), raw_values(to_array(words, pa.int64())).astype(numbers.dtype)


def presence(array: Array) -> NDArray[np.bool_]:
    """Which values are not null."""
    validity: Any = array.buffers()[0]
    if validity is None:
        return np.full(len(array), not array.null_count)
    bits = np.unpackbits(np.frombuffer(validity, np.uint8), count=array.offset + len(array), bitorder="little")
    return bits[array.offset :].view(np.bool_)


def numbers_or(array: Array, for_null: int) -> NDArray[np.int64]:
    return np.where(presence(array), borrow_numbers(array), for_null) if array.null_count else borrow_numbers(array)


def table_numbers(table: pa.Table, column: str) -> NDArray[np.int64]:
    return np.concatenate([np.empty(0, np.int64), *map(borrow_numbers, table[column].chunks)])


def table_labels(table: pa.Table, column: str) -> tuple[NDArray[np.int64], list[str]]:
    """A column of dictionary arrays as each row's index into a list of texts, or -1 for null; and that list."""
    codes = [np.empty(0, np.int64)]
    labels: dict[str, int] = {}
    chunks: list[Any] = table[column].chunks
    for chunk in chunks:
        own = [labels.setdefault(label, len(labels)) for label in chunk.dictionary.to_pylist()]
        codes.append(np.array([*own, -1])[numbers_or(chunk.indices, -1)])
    return np.concatenate(codes), list(labels)


def label_array(codes: NDArray[Any], labels: Sequence[str]) -> Array:
    return pa.DictionaryArray.from_arrays(number_array(codes.astype(np.int32)), string_array(labels), safe=False)


def text_parts(texts: Array) -> tuple[NDArray[np.int64], memoryview]:
    """Return the offsets of an array of text or bytes, and the bytes that they point into."""
    width = 8 if texts.type in (pa.large_string(), pa.large_binary()) else 4
    buffers: list[Any] = texts.buffers()
    offsets = np.frombuffer(buffers[1], f"i{width}", texts.offset + len(texts) + 1)[texts.offset :]
    return offsets.astype(np.int64), memoryview(buffers[2] or b"")


def joined_bytes(texts: Array) -> memoryview:
    """The bytes of a string array's values, end to end."""
    if len(texts) == 0:
        return memoryview(b"")
    offsets, data = text_parts(texts)
    return data[offsets[0] : offsets[-1]]


def to_string_array(raw: "RawColumn") -> Array:
    """Return a column of under 2 GiB of text as `string`. A cast would first have to load pyarrow.compute."""
    rows, nulls, _, (present, offsets, text), _ = raw
    narrow_offsets = np.frombuffer(memoryview(offsets or bytes(8)), np.int64).astype(np.int32)
    return _from_buffers(pa.string(), rows, [present, narrow_offsets, text], nulls)


class ArrowStream:
    """A table as nothing but Arrow's stream protocol."""

    def __init__(self, table: pa.Table) -> None:
        self._table: Any = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)


def _from_buffers(arrow_type: pa.DataType, rows: int, buffers: list[Any], nulls: int) -> Array:
    wrapped: list[Any] = [None if buffer is None else pa.py_buffer(buffer) for buffer in buffers]
    return pa.Array.from_buffers(arrow_type, rows, wrapped, nulls)
