"""Where rows go, and in which format."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from pgnlake._output.formats import format_for

from .table import write_table
from .terminal import TerminalBytes

if TYPE_CHECKING:
    import pyarrow as pa

FORMATS = ("table", "csv", "jsonl", "parquet")
TABLE_ROWS = 40
_GATHERED_BYTES = 4 << 20
NO_OUTPUT_OPTIONS = {"format_": None, "path": None, "raw": False, "limit": None}


class Output:
    """A command's destination: a file, or standard output if `path` is None. Make it before any work.

    It settles the format, and refuses a path that must not be written. Standard output gets the first of `formats`,
    and a file whose name shows no format gets `default`.
    """

    def __init__(
        self,
        format_: str | None,
        path: Path | None,
        raw: bool = False,
        limit: int | None = None,
        *,
        formats: Sequence[str] = FORMATS,
        default: str | None = None,
    ) -> None:
        if format_ == "pgn" and format_ not in formats:
            raise click.UsageError("only games can be written as PGN: use export, or find without --count")
        path = None if path == Path("-") else path
        if path is not None:
            from pgnlake._output import files, guard  # slow to load

            # DB and --where are taken from the running command, so that no command can forget to pass them.
            given = click.get_current_context().params
            guard.check_destination(path, given["db"], given.get("where"), given.get("order_by"))
            default = default if files.descriptor_named_by(path) is None else formats[0]
            format_ = format_for(path, formats, chosen=format_, default=default)
        format_ = format_ or formats[0]
        if format_ == "parquet" and not path and sys.stdout.isatty():
            raise click.UsageError("Parquet is not for a terminal: name a file with -o")
        self.format, self.path, self.raw = format_, path, raw
        self._is_cut = limit is None and format_ == "table" and not path and sys.stdout.isatty()
        self.has_rows = False
        self.rows_wanted = TABLE_ROWS + 1 if self._is_cut else limit
        """How many rows to fetch. A table that is cut takes one more than it shows, to know if there are more."""

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> Output:
        """Make one from a command's options, and leave in them only those for the API."""
        return cls(*(keywords.pop(name) for name in ("format_", "path", "raw", "limit")))

    def write(self, rows: pa.RecordBatchReader) -> None:
        import pyarrow as pa

        if not rows.schema:  # a statement such as COPY
            return
        batches = _gathered(self._first_rows(rows))
        if self.format != "table":
            from pgnlake._output.rows import write_rows  # it loads DuckDB

            with self.open() as file:
                write_rows(file, self.format, rows.schema, batches, self.raw)
            return
        if not self._is_cut:
            with self.open() as file:
                write_table(file, rows.schema, batches)
            return
        table = pa.Table.from_batches(list(batches), rows.schema)
        with self.open() as file:
            write_table(file, rows.schema, table.slice(0, TABLE_ROWS).to_batches())
        if len(table) > TABLE_ROWS:
            click.echo(f"Only the first {TABLE_ROWS} rows are shown; for more, use --limit or --format csv", err=True)

    def write_result(self, rows: pa.Table, *, for_reading: str) -> None:
        """Write a command's rows. A table is for people, and has the SQL expressions `for_reading` in their place."""
        if self.format == "table":
            from pgnlake._output.rows import evaluate

            rows = evaluate(rows, for_reading)
        self.write(rows.to_reader())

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
            from pgnlake._output.files import output_file

            with output_file(self.path) as file:
                yield file

    def _first_rows(self, rows: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
        limit = self.rows_wanted
        for batch in rows:
            self.has_rows |= len(batch) > 0
            yield batch[:limit]
            if limit is not None:
                limit -= len(batch)
                if limit <= 0:
                    return


def _gathered(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Join small batches, since each costs a query to write. A search gives one for each row group with a match."""
    import pyarrow as pa

    waiting: list[pa.RecordBatch] = []
    size = 0
    for batch in batches:
        waiting.append(batch)
        size += batch.nbytes
        if size >= _GATHERED_BYTES:
            yield from pa.Table.from_batches(waiting).combine_chunks().to_batches()
            waiting, size = [], 0
    if waiting:
        yield from pa.Table.from_batches(waiting).combine_chunks().to_batches()
