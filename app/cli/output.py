"""Where rows go, and in which format."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from pgnlake.queries.output_files import COMPRESSION_SUFFIXES, output_file

from .terminal import TerminalBytes

if TYPE_CHECKING:
    import pyarrow as pa

FORMATS = ("table", "csv", "jsonl", "parquet")
TABLE_ROWS = 40

_SUFFIX_FORMATS = {f".{name}": name for name in (*FORMATS, "pgn")} | {".ndjson": "jsonl", ".txt": "table"}


@dataclass(frozen=True)
class Output:
    format: str
    path: Path | None
    raw: bool
    limit: int | None

    @staticmethod
    def choose(format_: str | None, path: Path | None, raw: bool, limit: int | None) -> Output:
        path = None if path == Path("-") else path
        format_ = format_ or (_format_named_by(path) if path else "table")
        if format_ == "parquet" and not path and sys.stdout.isatty():
            raise click.UsageError("Parquet is not for a terminal: name a file with -o")
        return Output(format_, path, raw, limit)

    @property
    def rows_wanted(self) -> int | None:
        """A table that limits itself needs one row more than it shows, to know that there are more."""
        return TABLE_ROWS + 1 if self.limit is None and self.format == "table" else self.limit

    def write(self, rows: pa.RecordBatchReader) -> None:
        import pyarrow as pa

        from . import table

        if self.format == "pgn":
            raise click.UsageError("only games can be written as PGN: use export, or find without --count")
        if not rows.schema:  # a statement such as COPY
            return
        batches = _first_rows(rows, self.rows_wanted)
        if self.format == "table":
            shown = pa.Table.from_batches(list(batches), rows.schema)
            with self.open() as file:
                table.write_table(file, shown.slice(0, TABLE_ROWS if self.limit is None else None))
            if self.limit is None and len(shown) > TABLE_ROWS:
                click.echo(
                    f"Only the first {TABLE_ROWS} rows are shown; for more, use --limit or --format csv",
                    err=True,
                )
            return
        from . import formats

        with self.open() as file:
            if self.format == "csv":
                formats.write_csv(file, rows.schema, batches, raw=self.raw)
            elif self.format == "jsonl":
                formats.write_jsonl(file, rows.schema, batches)
            else:
                formats.write_parquet(file, rows.schema, batches)

    def write_record(self, record: Mapping[str, object]) -> None:
        if self.format != "table":
            import pyarrow as pa

            self.write(pa.Table.from_pylist([dict(record)]).to_reader())
            return
        width = max(map(len, record))
        with self.open() as file:
            for name, value in record.items():
                file.write(f"{name:{width}}  {value:{',' if isinstance(value, int) else ''}}\n".encode())

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        if self.path is None:
            yield TerminalBytes(sys.stdout.buffer) if sys.stdout.isatty() else sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            with output_file(self.path) as file:
                yield file


def _format_named_by(path: Path) -> str:
    name = Path(path.stem) if path.suffix.lower() in COMPRESSION_SUFFIXES else path
    if name.suffix.lower() not in _SUFFIX_FORMATS:
        raise click.UsageError(f"the name {path.name!r} does not show a format: add --format")
    return _SUFFIX_FORMATS[name.suffix.lower()]


def _first_rows(rows: pa.RecordBatchReader, limit: int | None) -> Iterator[pa.RecordBatch]:
    for batch in rows:
        yield batch[:limit]
        if limit is not None:
            limit -= len(batch)
            if limit <= 0:
                return
