"""Where an export or a book goes. A path is checked now, before any work, and opened later."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from pgnlake._arguments import Destination, PathName
from pgnlake.queries.output.export_options import ExportOptions
from pgnlake.queries.search.selection import Selection
from pgnlake.store.errors import UsageError

from .files import output_file
from .formats import COMPRESSION_SUFFIXES, format_for
from .guard import check_destination
from .split_folder import SplitFolder, split_folder


def format_of(output: Destination, formats: Sequence[str], chosen: str | None) -> str:
    """Return the format that was chosen, else the one that a path's suffix names, else the first."""
    if not isinstance(output, str | os.PathLike) or chosen not in (None, *formats):
        return chosen or formats[0]
    return format_for(Path(output), formats, chosen=chosen, default=formats[0])


def file_destination(output: Destination, db: PathName, selection: Selection) -> AbstractContextManager[BinaryIO]:
    if not isinstance(output, str | os.PathLike):
        return nullcontext(output)
    return output_file(_checked(output, db, selection))


def export_destination(
    output: Destination, db: PathName, selection: Selection, options: ExportOptions
) -> AbstractContextManager[BinaryIO | SplitFolder]:
    if not options.is_split:
        return file_destination(output, db, selection)
    if not isinstance(output, str | os.PathLike):
        raise UsageError("a split is written into a folder, so name one as the output")
    if Path(output).suffix.lower() in (".pgn", *COMPRESSION_SUFFIXES):
        raise UsageError(f"a split is written into a folder, and {Path(output).name} is the name of a file")
    return split_folder(_checked(output, db, selection))


def _checked(output: PathName, db: PathName, selection: Selection) -> Path:
    path = Path(output).expanduser()
    check_destination(path, db, selection.get("where"), selection.get("order_by"))
    return path
