"""Between the core's buffers and Arrow arrays, without copying the data."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from . import native

if TYPE_CHECKING:
    from .portable import RawColumn

    Array: TypeAlias = pa.Array[Any]
else:
    Array = pa.Array  # generic only in the stubs


@lru_cache
def text_array(*texts: str) -> Array:
    """Built from buffers, because `pyarrow.array` would import pandas wherever that is installed."""
    encoded = [text.encode() for text in texts]
    offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int32)
    return _from_buffers(pa.string(), len(texts), [None, offsets, b"".join(encoded)], 0)


def number_array(numbers: NDArray[Any]) -> Array:
    return _from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, numbers], 0)


def list_array(sizes: NDArray[np.int64], values: Array) -> Array:
    """`values` cut into lists of these sizes."""
    offsets: Any = number_array(np.concatenate([[0], np.cumsum(sizes)]))
    lists: Array = pa.LargeListArray.from_arrays(offsets, values)
    return lists


def to_array(raw: "RawColumn", arrow_type: pa.DataType) -> Array:
    """A column of labels becomes a dictionary array whatever `arrow_type` says."""
    rows, nulls, bits, buffers, labels = raw
    if labels is not None:
        indexes = _from_buffers(pa.int8(), rows, buffers, nulls)
        return pa.DictionaryArray.from_arrays(indexes, text_array(*labels), safe=False)
    is_text = arrow_type in (pa.large_string(), pa.large_binary())
    if len(buffers) != 2 + is_text or (not is_text and arrow_type.bit_width != bits):
        raise TypeError(f"a native column of {bits}-bit values cannot be {arrow_type}")
    return _from_buffers(arrow_type, rows, buffers, nulls)


def to_arrays(raw: Mapping[str, "RawColumn"], schema: pa.Schema) -> dict[str, Array]:
    return {name: to_array(column, schema.field(name).type) for name, column in raw.items()}


def as_one_array(chunks: Any) -> Array:
    """A chunked array's values, copied only if there are several chunks."""
    array: Array = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    return array


def borrow_strings(array: Array) -> native.BorrowedStrings:
    if array.type not in (pa.large_string(), pa.large_binary()):
        array = array.cast(pa.large_binary())
    return native.BorrowedStrings(len(array), array.offset, *array.buffers())


def borrow_numbers(array: Array) -> NDArray[np.int64]:
    """The values of an int32 or int64 array; those of nulls mean nothing."""
    if len(array) == 0:
        return np.empty(0, np.int64)
    values: Any = array.buffers()[1]
    numbers = np.frombuffer(values, f"i{array.type.byte_width}", array.offset + len(array))
    return numbers[array.offset :].astype(np.int64, copy=False)


def table_numbers(table: pa.Table, column: str) -> NDArray[np.int64]:
    return np.concatenate([np.empty(0, np.int64), *map(borrow_numbers, table[column].chunks)])


def joined_bytes(texts: Array) -> memoryview:
    """The bytes of a string array's values, end to end."""
    if len(texts) == 0:
        return memoryview(b"")
    buffers: list[Any] = texts.buffers()
    offsets = np.frombuffer(buffers[1], np.int32, texts.offset + len(texts) + 1)
    return memoryview(buffers[2])[offsets[texts.offset] : offsets[-1]]


def _from_buffers(arrow_type: pa.DataType, rows: int, buffers: list[Any], nulls: int) -> Array:
    wrapped: list[Any] = [None if buffer is None else pa.py_buffer(buffer) for buffer in buffers]
    return pa.Array.from_buffers(arrow_type, rows, wrapped, nulls)
