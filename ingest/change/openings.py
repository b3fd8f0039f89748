"""Loading a table of named openings: one with the columns eco, name and pgn, or an eco.pgn."""

import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from msgspec.structs import replace

from pgnlake.ext import arrow, native
from pgnlake.ingest.parse.tables import to_batches
from pgnlake.ingest.report import first_error
from pgnlake.ingest.sources.inputs import Input
from pgnlake.ingest.sources.source import open_source
from pgnlake.ingest.write.parquet import write_parquet
from pgnlake.store import schemas
from pgnlake.store.commit.transaction import new_stem, writing
from pgnlake.store.errors import SourceError

from .opening_table import Row, find_header, rows_under

_MAX_BYTES = 64 << 20
_EXPECTED = "it must be an eco.pgn, or rows under a header with name, pgn and perhaps eco, as TSV or CSV"


def store_openings(folder: Path, input: Input) -> int:
    """Replace the database's table of openings, and return its size. The first line to reach a position names it."""
    named: dict[int, dict[str, str | None]] = {}
    for eco, name, fen in _named_lines(_text_of(input), input.name):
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


def _text_of(input: Input) -> bytes:
    with open_source(input, 0, None) as source:
        text = source.look_ahead(_MAX_BYTES)
    if source.damage or len(text) == _MAX_BYTES:
        raise SourceError(f"{input.name}: {source.damage.message if source.damage else 'a table is at most 64 MiB'}")
    return text


def _named_lines(text: bytes, source: str) -> Iterator[tuple[str | None, str, str]]:
    """Yield each opening's code, name and FEN."""
    lines = _decoded_lines(text)
    if header := find_header(lines):
        return _table_lines(rows_under(header, lines, source), source)
    # Without a tag it is no eco.pgn, and its cells would be blamed as bad moves.
    return _pgn_lines(text, source) if re.search(rb'\[\s*\w+\s*"', text) else iter(())


def _decoded_lines(text: bytes) -> list[str]:
    """Decode each line as the core decodes PGN, so that a name is the same in either kind of file."""
    lines = pa.array(text.splitlines(keepends=True), schemas.BLOB)
    decoded = arrow.to_array(native.apply("decode", arrow.borrow_strings(lines)), schemas.TEXT)
    return [str(line).removeprefix("\N{BYTE ORDER MARK}") for line in decoded.to_pylist()]


def _table_lines(rows: Iterator[Row], source: str) -> Iterator[tuple[str | None, str, str]]:
    for row in rows:
        try:
            packed = arrow.to_array(native.apply("pack", arrow.borrow_text(row.pgn)), schemas.BLOB)
        except ValueError as error:
            raise SourceError(f"{source}:{row.line}: {error}") from None
        yield row.eco, row.name, _last_fens(packed)[0]


def _pgn_lines(text: bytes, source: str) -> Iterator[tuple[str | None, str, str]]:
    batch = native.Batch(text, stop=len(text), end="end", column=0, keep_games=True)
    batch.renumber(1, 1)
    if error := first_error(batch, source):
        raise SourceError(error)
    games = to_batches(batch, source).get("games")
    if not games:
        return
    for game, fen in zip(games.to_pylist(), _last_fens(games["packed_moves"]), strict=True):
        names, values = ((game[column] or "").split("\n") for column in ("tag_names", "tag_values"))
        further = (value[1:] for name, value in zip(names, values, strict=True) if name.lower() == "subvariation")
        details = ", ".join(filter(None, [game["opening_variation"], *further]))
        if name := ": ".join(filter(None, [game["opening"], details])):
            yield game["eco"], name, fen


def _last_fens(packed_moves: arrow.Array) -> list[str]:
    fens = arrow.to_array(native.apply("last_fen", arrow.borrow_strings(packed_moves)), schemas.TEXT)
    return [str(fen) for fen in fens.to_pylist()]
