"""Rows as aligned text."""

import shutil
from contextlib import suppress
from typing import BinaryIO

import pyarrow as pa

from .terminal import printable

_GAP = "  "


def write_table(file: BinaryIO, rows: pa.Table) -> None:
    """Cuts no value short. Where a terminal is far too narrow for the columns, each gets a line."""
    if rows.column_names == ["explain_key", "explain_value"]:
        plans = "".join(map(str, rows["explain_value"].to_pylist()))
        file.write("".join(f"{printable(line)}\n" for line in plans.splitlines()).encode())
        return
    names = [printable(name) for name in rows.column_names]
    write_aligned(file, names, _as_text(rows), [_is_number(arrow_type) for arrow_type in rows.schema.types])


def write_aligned(file: BinaryIO, names: list[str], cells: list[list[str]], to_right: list[bool]) -> None:
    widths = [max(map(_width, column)) for column in zip(names, *cells, strict=True)]
    is_too_wide = file.isatty() and sum(widths) + len(_GAP) * len(widths) > 2 * shutil.get_terminal_size().columns
    if is_too_wide and cells:
        lines = _records(names, cells)
    else:
        rule = ["-" * width for width in widths]
        lines = [_line(row, widths, to_right) for row in (names, rule, *cells)]
    file.write("".join(f"{line}\n" for line in lines).encode())


def _as_text(rows: pa.Table) -> list[list[str]]:
    if all(pa.types.is_integer(kind) or kind in (pa.string(), pa.date32()) for kind in rows.schema.types):
        with suppress(OverflowError):  # Python's dates are fewer than DuckDB's, which is slow to load
            cells = zip(*(column.to_pylist() for column in rows.columns), strict=True)
            return [["" if cell is None else printable(str(cell)) for cell in row] for row in cells]

    from pgnlake.store.duck import connect_bare

    from .formats import numbered, select

    rows = numbered(rows)
    texts = [
        f"'(' || octet_length({field.name}) || ' bytes)'"
        if pa.types.is_binary(field.type)
        else f"{field.name}::VARCHAR"
        for field in rows.schema
    ]
    with connect_bare() as connection:
        columns = [column.to_pylist() for column in select(connection, rows, ", ".join(texts)).columns]
    return [[printable(cell or "") for cell in row] for row in zip(*columns, strict=True)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _is_number(arrow_type: pa.DataType) -> bool:
    return pa.types.is_integer(arrow_type) or pa.types.is_floating(arrow_type) or pa.types.is_decimal(arrow_type)


def _line(cells: list[str], widths: list[int], to_right: list[bool]) -> str:
    padded = []
    for cell, width, is_right in zip(cells, widths, to_right, strict=True):
        padding = " " * (width - _width(cell))
        padded.append(padding + cell if is_right else cell + padding)
    return _GAP.join(padded).rstrip()


def _records(names: list[str], cells: list[list[str]]) -> list[str]:
    widths = [max(map(_width, names)), 0]
    lines = []
    for row in cells:
        lines += [_line([name, cell], widths, [False, False]) for name, cell in zip(names, row, strict=True)] + [""]
    return lines[:-1]
