"""The rows of a table of openings, as a spreadsheet saves it."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from pgnlake.store.errors import SourceError

_DELIMITERS = "\t,;"
_COLUMNS = ("eco", "name", "pgn")
_NEEDED = {"name", "pgn"}


class Header(NamedTuple):
    line: int
    """Counted from 1."""
    delimiter: str


class Row(NamedTuple):
    line: int
    eco: str
    name: str
    pgn: str


def find_header(lines: list[str]) -> Header | None:
    """Find the first line that names the columns. Whatever is above it is a title."""
    for number, line in enumerate(lines, 1):
        if "pgn" in line.lower() and len(line) < csv.field_size_limit():
            for delimiter in _DELIMITERS:
                if _is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))):
                    return Header(number, delimiter)
    return None


def rows_under(header: Header, lines: list[str], source: str) -> Iterator[Row]:
    """Yield the rows below the header. Raises SourceError, with the line, for a malformed one."""
    names: list[str] = []
    for line, cells in _records(header, lines, source):
        if _is_header(cells):  # joined files repeat it
            names = [cell.lower() for cell in cells]
            if twice := [name for name in _COLUMNS if names.count(name) > 1]:
                raise SourceError(f"{source}:{line}: two columns are named {twice[0]}")
        elif any(cells):
            if header.delimiter != "\t" and any(cells[len(names) :]):
                cause = f"it has more cells than the header; put a cell that holds {header.delimiter!r} in quotes"
                raise SourceError(f"{source}:{line}: {cause}")
            values = dict(zip(names, cells, strict=False))
            if missing := [name for name in sorted(_NEEDED) if not values.get(name)]:
                raise SourceError(f"{source}:{line}: the row has no {' and no '.join(missing)}")
            yield Row(line, values.get("eco", ""), " ".join(values["name"].split()), values["pgn"])


def _is_header(cells: list[str]) -> bool:
    return {cell.strip().lower() for cell in cells} >= _NEEDED


def _records(header: Header, lines: list[str], source: str) -> list[tuple[int, list[str]]]:
    """Return the cells of each row from the header on, with the line that the row starts on."""
    try:
        return list(_split(header, lines, source, has_quoting=True))
    except SourceError:
        if header.delimiter != "\t" or '"' in lines[header.line - 1]:
            raise
    # A plain TSV has no quoting, so a name may begin with a quotation mark.
    return list(_split(header, lines, source, has_quoting=False))


def _split(header: Header, lines: list[str], source: str, *, has_quoting: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        lines[header.line - 1 :],
        delimiter=header.delimiter,
        quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = header.line
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = header.line + reader.line_num
    except csv.Error as error:
        raise SourceError(f"{source}:{line}: a cell is too long, or its quotes do not pair up ({error})") from None
