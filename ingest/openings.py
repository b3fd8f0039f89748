"""Loading a table of named openings: a TSV with the columns eco, name and pgn, or an eco.pgn."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.store import schemas
from pgnlake.store.errors import SourceError
from pgnlake.store.transaction import new_stem, writing

from .inputs import Input
from .parquet import write_parquet
from .report import first_error
from .sources import open_source
from .tables import to_batches

_MOST_BYTES = 64 << 20


def store_openings(folder: Path, input: Input) -> int:
    """It replaces any earlier table. Where two lines reach one position, the first names it."""
    text = _text_of(input)
    is_tsv = b"\t" in text.partition(b"\n")[0]
    named: dict[int, dict[str, str | None]] = {}
    for eco, name, fen in (_tsv_lines if is_tsv else _pgn_lines)(text, input.name):
        named.setdefault(native.Position(fen).key, {"eco": eco or None, "name": name, "fen": fen})
    if not named:
        raise SourceError(f"{input.name} names no opening: it must be a TSV with eco, name and pgn, or an eco.pgn")
    try:
        native.OpeningTable([str(row["fen"]) for row in named.values()])
    except ValueError as error:
        raise SourceError(f"{input.name}: {error}") from None
    with writing(folder) as transaction:
        path = f"openings/{new_stem(0)}.parquet"
        table = pa.Table.from_pylist(list(named.values()), schemas.OPENINGS)
        file = transaction.staging.write(path, lambda file: write_parquet(file, "openings", table))
        transaction.commit(replace(transaction.base, openings=[transaction.staging.seal(file)]))
        transaction.end()
    return len(named)


def _text_of(input: Input) -> bytes:
    with open_source(input, 0, None) as source:
        text = source.look_ahead(_MOST_BYTES)
    if source.damage or len(text) == _MOST_BYTES:
        raise SourceError(f"{input.name}: {source.damage.message if source.damage else 'a table is at most 64 MiB'}")
    return text


def _tsv_lines(text: bytes, source: str) -> Iterator[tuple[str | None, str, str]]:
    try:
        decoded = text.decode("utf-8-sig")
    except UnicodeDecodeError:
        decoded = text.decode("cp1252", "replace")
    rows = csv.DictReader(io.StringIO(decoded, newline=None), delimiter="\t", quoting=csv.QUOTE_NONE)
    try:
        rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or []]
        for row in rows:
            if not row.get("name") or not row.get("pgn"):
                raise ValueError("a line needs a name and a pgn")
            if row["pgn"].lower() != "pgn":  # joined files repeat their header
                packed = arrow.to_array(native.apply("pack", arrow.borrow_text(row["pgn"])), schemas.BLOB)
                yield row.get("eco"), row["name"], _last_fens(packed)[0]
    except (ValueError, csv.Error) as error:
        raise SourceError(f"{source}:{rows.line_num}: {error}") from None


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
