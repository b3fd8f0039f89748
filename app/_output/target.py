"""Where an export or a book goes: a path, which is checked before any work, or a file that the caller has opened."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from pgnlake._arguments import Destination, PathName, local_path
from pgnlake.ingest.sources.inputs import ArrowTable
from pgnlake.queries.search.selection import Selection
from pgnlake.store.errors import UsageError

from .files import output_file
from .formats import COMPRESSION_SUFFIXES, format_for
from .guard import check_destination, check_open_destination
from .split_folder import SplitFolder, split_folder


class Target:
    """Raises OutputError for a path that belongs to the database `db`, or that the selection reads."""

    def __init__(self, output: Destination, db: PathName | ArrowTable, selection: Selection) -> None:
        self._output = local_path(output, "file to write") if isinstance(output, str | os.PathLike) else output
        if isinstance(self._output, Path):
            check_destination(self._output, db, selection.get("where"), selection.get("order_by"))
        else:
            check_open_destination(self._output, db)

    def format_among(self, formats: Sequence[str], chosen: str | None = None) -> str:
        """Return the format that was chosen, else the one that a path's suffix names, else the first."""
        if not isinstance(self._output, Path) or chosen not in (None, *formats):
            return chosen or formats[0]
        return format_for(self._output, formats, chosen=chosen, default=formats[0])

    def as_file(self) -> AbstractContextManager[BinaryIO]:
        return output_file(self._output) if isinstance(self._output, Path) else nullcontext(self._output)

    def as_folder(self) -> AbstractContextManager[SplitFolder]:
        if not isinstance(self._output, Path):
            raise UsageError("a split is written into a folder, so name one as the output")
        if self._output.suffix.lower() in (".pgn", ".epd", ".fen", ".html", *COMPRESSION_SUFFIXES):
            raise UsageError(f"a split is written into a folder, and {self._output.name} is the name of a file")
        return split_folder(self._output)
