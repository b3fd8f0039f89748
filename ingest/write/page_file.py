"""A Parquet file of flat columns, put together from pages that are already encoded.

The numbers of fields and of enums are those of parquet.thrift, in Apache's parquet-format.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import pyarrow as pa

from .thrift import Value, binary, i32, i64, list_of, struct

if TYPE_CHECKING:
    from typing_extensions import Buffer

_MAGIC = b"PAR1"
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_PLAIN, _RLE, _RLE_DICTIONARY = 0, 3, 8
_NUMBER_TYPES = {pa.int32(): 1, pa.int64(): 2, pa.float64(): 5}
_BYTE_ARRAY = 6
_FIRST_OF_UNION = struct({1: struct({})})  # among logical types, a string; among orders, the type's own


class Codec(IntEnum):
    NONE = 0
    SNAPPY = 1
    ZSTD = 6


class Page(NamedTuple):
    values: int
    """How many it has, nulls included."""
    size: int
    """Its bytes before compression."""
    data: "Buffer"


class ColumnChunk(NamedTuple):
    """One column of a row group. Its pages are plain unless there is a dictionary."""

    codec: Codec
    dictionary: Page | None
    pages: Sequence[Page]
    bounds: tuple[bytes, bytes] | None = None
    """The least and greatest value, of a column with no null."""


def write_page_file(file: BinaryIO, schema: pa.Schema, groups: Iterable[Iterable[ColumnChunk]]) -> None:
    """Write the row groups, each chunk before the next is asked for. A column that is no number is text."""
    file.write(_MAGIC)
    written = [_write_group(file, schema, chunks) for chunks in groups]
    root = struct({4: binary(b"schema"), 5: i32(len(schema))})
    fields = {
        1: i32(1),
        2: list_of([root, *map(_describe_column, schema)]),
        3: i64(sum(rows for rows, _ in written)),
        4: list_of([group for _, group in written]),
        6: binary(b"pgnlake version 1"),
        7: list_of([_FIRST_OF_UNION] * len(schema)),
    }
    _, footer = struct(fields)
    file.write(footer + len(footer).to_bytes(4, "little") + _MAGIC)


def _describe_column(field: "pa.Field[Any]") -> Value:
    as_text = {} if field.type in _NUMBER_TYPES else {6: i32(0), 10: _FIRST_OF_UNION}
    return struct({1: _physical_type(field), 3: i32(field.nullable), 4: binary(field.name.encode())} | as_text)


def _physical_type(field: "pa.Field[Any]") -> Value:
    return i32(_NUMBER_TYPES.get(field.type, _BYTE_ARRAY))


def _write_group(file: BinaryIO, schema: pa.Schema, chunks: Iterable[ColumnChunk]) -> tuple[int, Value]:
    """Write a row group, and return its number of rows and its entry in the footer."""
    start = file.tell()
    written = [_write_chunk(file, field, chunk) for field, chunk in zip(schema, chunks, strict=True)]
    rows, sizes, columns = zip(*written, strict=True)
    fields = {1: list_of(columns), 2: i64(sum(sizes)), 3: i64(rows[0]), 5: i64(start), 6: i64(file.tell() - start)}
    return rows[0], struct(fields)


def _write_chunk(file: BinaryIO, field: "pa.Field[Any]", chunk: ColumnChunk) -> tuple[int, int, Value]:
    """Write a column chunk, and return its number of rows, its uncompressed size and its entry in the footer."""
    start = file.tell()
    size = 0
    if chunk.dictionary:
        details = struct({1: i32(chunk.dictionary.values), 2: i32(_PLAIN)})
        size += _write_page(file, _DICTIONARY_PAGE, chunk.dictionary, {7: details})
    first_page = file.tell()
    encoding = _RLE_DICTIONARY if chunk.dictionary else _PLAIN
    for page in chunk.pages:
        details = struct({1: i32(page.values), 2: i32(encoding), 3: i32(_RLE), 4: i32(_RLE)})
        size += _write_page(file, _DATA_PAGE, page, {5: details})
    rows = sum(page.values for page in chunk.pages)
    fields = {
        1: _physical_type(field),
        2: list_of([i32(each) for each in sorted({_PLAIN, _RLE, encoding})]),
        3: list_of([binary(field.name.encode())]),
        4: i32(chunk.codec),
        5: i64(rows),
        6: i64(size),
        7: i64(file.tell() - start),
        9: i64(first_page),
    }
    if chunk.dictionary:
        fields[11] = i64(start)
    if chunk.bounds:
        least, greatest = chunk.bounds
        fields[12] = struct({3: i64(0), 5: binary(greatest), 6: binary(least)})
    return rows, size, struct({2: i64(0), 3: struct(fields)})


def _write_page(file: BinaryIO, kind: int, page: Page, details: dict[int, Value]) -> int:
    """Write a page, and return its uncompressed size with the header."""
    data = memoryview(page.data)
    _, header = struct({1: i32(kind), 2: i32(page.size), 3: i32(data.nbytes)} | details)
    file.write(header)
    file.write(data)
    return len(header) + page.size
