"""Loading a table of named openings: one with the columns eco, name and pgn, or an eco.pgn."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
from msgspec.structs import replace

from pgnlake.ext import arrow, native
from pgnlake.ingest.parse.tables import to_batches
from pgnlake.ingest.report import first_error
from pgnlake.ingest.revise.tags import tags_of
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.source import open_source
from pgnlake.ingest.write.parquet import write_parquet
from pgnlake.store import schemas
from pgnlake.store.commit.transaction import new_stem, writing
from pgnlake.store.errors import SourceError

_MAX_BYTES = 64 << 20
_EXPECTED = "it must be an eco.pgn, or rows under a header with name, pgn and perhaps eco, as TSV or CSV"
_DELIMITERS = "\t,;"
_NEEDED_COLUMNS = {"name", "pgn"}

_Opening: TypeAlias = tuple[str | None, str, str]
"""Its code, its name and its FEN."""


def store_openings(folder: Path, input: Input) -> int:
    """Replace the database's table of openings, and return its size. The first line to reach a position names it."""
    named: dict[int, dict[str, str | None]] = {}
    for eco, name, fen in _read_openings(input):
        named.setdefault(native.Position(fen).key, {"eco": eco or None, "name": name, "fen": fen})
    if not named:
        raise SourceError(f"{input.name} names no opening: {_EXPECTED}")
    try:
        native.OpeningTable([str(row["fen"]) for row in named.values()])
    except ValueError as error:
        raise SourceError(f"{input.name}: {error}") from None
    with writing(folder) as transaction:
        path = f"openings/{new_stem(0)}.parquet"
        table = pa.Table.from_pylist(list(named.values()), schemas.OPENINGS)
        file = transaction.staging.write(path, lambda file: write_parquet(file, "openings", table))
        transaction.commit(replace(transaction.base, openings=[transaction.staging.make_durable(file)]))
        transaction.end()
    return len(named)


def _read_openings(input: Input) -> Iterator[_Opening]:
    with open_source(input, 0, None) as source:
        text = source.look_ahead(_MAX_BYTES)
    if source.damage or len(text) == _MAX_BYTES:
        raise SourceError(f"{input.name}: {source.damage.message if source.damage else 'a table is at most 64 MiB'}")
    # The core decodes the lines as it does PGN, so that a name is the same in either kind of file.
    decoded = _apply_for_texts("decode", pa.array(text.splitlines(keepends=True), schemas.BLOB))
    lines = [line.removeprefix("\N{BYTE ORDER MARK}") for line in decoded]
    for number, line in enumerate(lines, 1):  # whatever is above the header is a title
        for delimiter in _DELIMITERS if "pgn" in line.lower() and len(line) < csv.field_size_limit() else ():
            if _is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))):
                return _table_openings(_split_rows(lines, number, delimiter, input.name), delimiter, input.name)
    # Without a tag it is no eco.pgn, and its cells would be blamed as bad moves.
    return _pgn_openings(text, input.name) if re.search(rb'\[\s*\w+\s*"', text) else iter(())


def _is_header(cells: list[str]) -> bool:
    return {cell.strip().lower() for cell in cells} >= _NEEDED_COLUMNS


def _split_rows(
    lines: list[str], header_line: int, delimiter: str, source: str, *, has_quoting: bool = True
) -> dict[int, list[str]]:
    """Return the cells of each row from the header on, by the line that the row starts on."""
    quoting: Any = csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE
    table = lines[header_line - 1 :]
    reader = csv.reader(table, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    rows, line = {}, header_line
    try:
        for cells in reader:
            rows[line] = [cell.strip() for cell in cells]
            line = header_line + reader.line_num
    except csv.Error as error:
        # A plain TSV has no quoting, so a name may begin with a quotation mark.
        if has_quoting and delimiter == "\t" and '"' not in table[0]:
            return _split_rows(lines, header_line, delimiter, source, has_quoting=False)
        raise SourceError(f"{source}:{line}: a cell is too long, or its quotes do not pair up ({error})") from None
    return rows


def _table_openings(rows: dict[int, list[str]], delimiter: str, source: str) -> Iterator[_Opening]:
    names: list[str] = []
    for line, cells in rows.items():
        try:
            if _is_header(cells):  # joined files repeat it
                names = [cell.lower() for cell in cells]
                if twice := [name for name in ("eco", "name", "pgn") if names.count(name) > 1]:
                    raise ValueError(f"two columns are named {twice[0]}")
            elif delimiter != "\t" and any(cells[len(names) :]):
                raise ValueError(f"it has more cells than the header; put a cell that holds {delimiter!r} in quotes")
            elif any(cells):
                yield _row_opening(dict(zip(names, cells, strict=False)))
        except ValueError as error:
            raise SourceError(f"{source}:{line}: {error}") from None


def _row_opening(row: dict[str, str]) -> _Opening:
    if missing := [name for name in sorted(_NEEDED_COLUMNS) if not row.get(name)]:
        raise ValueError(f"the row has no {' and no '.join(missing)}")
    packed_moves = arrow.to_array(native.apply("pack", arrow.borrow_text(row["pgn"])), schemas.BLOB)
    return row.get("eco"), " ".join(row["name"].split()), _apply_for_texts("last_fen", packed_moves)[0]


def _pgn_openings(text: bytes, source: str) -> Iterator[_Opening]:
    batch = native.Batch(text, stop=len(text), end="end", column=0, keep_games=True)
    batch.renumber(1, 1)
    if error := first_error(batch, source):
        raise SourceError(error)
    if games := to_batches(batch, source).get("games"):
        fens, headers = _apply_for_texts("last_fen", games["packed_moves"]), tags_of(pa.Table.from_batches([games]))
        for game, tags, fen in zip(games.to_pylist(), headers, fens, strict=True):
            further = (value for name, value in tags if name.lower() == "subvariation")
            details = ", ".join(filter(None, [game["opening_variation"], *further]))
            if name := ": ".join(filter(None, [game["opening"], details])):
                yield game["eco"], name, fen


def _apply_for_texts(function: str, values: arrow.Array) -> list[str]:
    """Call one of the core's functions on each value."""
    texts = arrow.to_array(native.apply(function, arrow.borrow_strings(values)), schemas.TEXT)
    return [str(text) for text in texts.to_pylist()]
