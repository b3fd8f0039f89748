"""Thrift's compact protocol, as far as Parquet's headers and footer need it. No number may be negative."""

from collections.abc import Sequence
from typing import TypeAlias

Value: TypeAlias = tuple[int, bytes]
"""Its type's number, and its bytes."""

_I32, _I64, _BINARY, _LIST, _STRUCT = 5, 6, 8, 9, 12
_LONG_LIST = 15


def varint(number: int) -> bytes:
    encoded = bytearray()
    while number >= 0x80:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def i32(number: int) -> Value:
    return _I32, varint(2 * number)


def i64(number: int) -> Value:
    return _I64, varint(2 * number)


def binary(data: bytes) -> Value:
    return _BINARY, varint(len(data)) + data


def list_of(values: Sequence[Value]) -> Value:
    """Encode a list. An empty one is taken to be of structs."""
    kind = values[0][0] if values else _STRUCT
    header = bytes([min(len(values), _LONG_LIST) << 4 | kind])
    size = varint(len(values)) if len(values) >= _LONG_LIST else b""
    return _LIST, b"".join([header, size, *(data for _, data in values)])


def struct(fields: dict[int, Value]) -> Value:
    """Encode a struct. Its field numbers must rise, by at most 15 at a time."""
    encoded = bytearray()
    last = 0
    for number, (kind, data) in fields.items():
        encoded.append((number - last) << 4 | kind)
        encoded += data
        last = number
    return _STRUCT, bytes(encoded + b"\0")
