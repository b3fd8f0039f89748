"""Checking the arguments that several public functions take."""

import io
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, TypeAlias

from pgnlake.ingest.parse.parse_options import ParseOptions
from pgnlake.ingest.sources.inputs import ArrowTable, is_named_like_pgn, is_url
from pgnlake.ingest.sources.inputs import shown_name as shown_name
from pgnlake.queries.output.export_options import EXPORT_FORMATS as EXPORT_FORMATS
from pgnlake.queries.search.selection import OPTIONS as OPTIONS
from pgnlake.queries.search.selection import UNKNOWN_SPEED as UNKNOWN_SPEED
from pgnlake.store.errors import UsageError

PathName: TypeAlias = str | os.PathLike[str]
SourceNames: TypeAlias = PathName | Iterable[PathName]
Sources: TypeAlias = PathName | ArrowTable | Iterable[PathName | ArrowTable]
Destination: TypeAlias = PathName | BinaryIO
Parameters: TypeAlias = Sequence[object] | Mapping[str, object] | None

_OTHER_NOTATION_NAMES = {"en": "san", "uci": "coordinates", "iccf": "numeric", "sk": "cs", "ca": "es"}
_OTHER_NOTATION_NAMES |= dict.fromkeys(("sv", "da", "no", "hr", "sl", "sr"), "de")


def source_list(sources: Sources) -> list[PathName | ArrowTable]:
    if isinstance(sources, io.IOBase):
        raise UsageError("a source is the name of a file, a folder or a glob, and not an open file")
    names = list(sources) if isinstance(sources, Iterable) and not isinstance(sources, str | ArrowTable) else [sources]
    if not names:
        raise UsageError("no source was named")
    for each in names:
        if not isinstance(each, str | os.PathLike | ArrowTable):
            kind = type(each).__name__
            raise UsageError(f"a source is a path, a URL, or a table with Arrow's stream interface, and not a {kind}")
    return names


def source_names(sources: SourceNames) -> list[str]:
    given = source_list(sources)
    names = [os.fspath(each) for each in given if not isinstance(each, ArrowTable)]
    if len(names) < len(given):
        raise UsageError("an imported table is known by its name in games.source, such as <table>")
    return names


def is_source(db: PathName | ArrowTable) -> bool:
    """Tell whether a name stands for games that have yet to be imported, and not for a database, which is a folder."""
    if not isinstance(db, str | os.PathLike):
        return True
    name = os.fspath(db)
    path = os.path.expanduser(name)  # noqa: PTH111 (Path would raise for a name such as "~games.pgn")
    if os.path.isdir(path):  # noqa: PTH112
        return False
    return name == "-" or os.path.lexists(path) or is_url(name) or is_named_like_pgn(name) or "*" in name


def local_path(name: PathName, subject: str = "database") -> Path:
    """Return the path of a database or an output. Raises UsageError for a URL, without quoting its secrets."""
    # A Path has made one slash of the two.
    text = re.sub(r"^(https?|s3|gs|hf):/(?!/)", r"\1://", os.fspath(name), flags=re.IGNORECASE)
    if is_url(text):
        raise UsageError(f"{shown_name(text)} is a URL, and a {subject} must be on this machine's file system")
    return Path(name).expanduser()


def check_limit(limit: int | None, name: str = "limit") -> None:
    if limit is not None and (limit % 1 or not 0 <= limit < 2**63):
        raise UsageError(f"{name} must be a whole number, 0 or more, and fit in 64 bits; it is {limit}")


def known_notation(name: str) -> str:
    from pgnlake.ext import native

    notation = _OTHER_NOTATION_NAMES.get(name.lower(), name.lower())
    if notation not in native.NOTATIONS:
        raise UsageError(f"there is no notation {name!r}; the notations are {', '.join(native.NOTATIONS)}")
    return notation


def known_parse_options(notation: str | None, encoding: str | None) -> ParseOptions:
    if encoding is not None:
        try:
            b"[Event".decode(encoding, "replace")
        except (LookupError, ValueError):
            raise UsageError(f"there is no text encoding {encoding!r}; try a name such as cp1251") from None
    return ParseOptions(None if notation is None else known_notation(notation), encoding)
