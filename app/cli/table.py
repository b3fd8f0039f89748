"""Rows as aligned text. Rich only measures wide letters, since its tables are slow to load and to lay out."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO

from pgnlake._output import cast_to_text

from .terminal import printable

if TYPE_CHECKING:
    import pyarrow as pa

_GAP = "  "


def write_table(file: BinaryIO, rows: pa.Table) -> None:
    import pyarrow as pa

    if rows.column_names == ["explain_key", "explain_value"]:
        plans = "".join(map(str, rows["explain_value"].to_pylist()))
        file.write("".join(f"{printable(line)}\n" for line in plans.splitlines()).encode())
        return
    names = [printable(name) for name in rows.column_names]
    number_tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    write_aligned(file, names, _cells(rows), [any(test(kind) for test in number_tests) for kind in rows.schema.types])


def write_aligned(file: BinaryIO, names: list[str], cells: list[list[str]], to_right: list[bool]) -> None:
    """Write a header and rows, with no value cut short. On a terminal that is far too narrow, each cell gets a line."""
    widths = [max(map(_width, column)) for column in zip(names, *cells, strict=True)]
    if cells and file.isatty() and _is_far_too_wide(widths):
        lines = _records(names, cells)
    else:
        rule = ["-" * width for width in widths]
        lines = [_line(row, widths, to_right) for row in (names, rule, *cells)]
    file.write("".join(f"{line}\n" for line in lines).encode())


def _is_far_too_wide(widths: list[int]) -> bool:
    import shutil

    return sum(widths) + len(_GAP) * len(widths) > 2 * shutil.get_terminal_size().columns


def _cells(rows: pa.Table) -> list[list[str]]:
    import pyarrow as pa

    def as_cells(table: pa.Table) -> list[list[str]]:
        values = zip(*(column.to_pylist() for column in table.columns), strict=True)
        return [["" if value is None else printable(str(value)) for value in row] for row in values]

    # Python prints these types as DuckDB does, which is slow to load. Its dates have a smaller range, though.
    if all(pa.types.is_integer(kind) or kind in (pa.string(), pa.date32()) for kind in rows.schema.types):
        with suppress(OverflowError):
            return as_cells(rows)
    return as_cells(cast_to_text(rows))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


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
