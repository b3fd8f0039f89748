"""How the manifest names a file."""

import re

from msgspec import Struct

# A manifest may come from anywhere, and recovery deletes the files that it names.
_FILE_PATH = re.compile(r"[a-z]+/[0-9]+(-[0-9a-f]+){1,3}\.(parquet|run|json)")


def require_file_path(path: str) -> None:
    if not _FILE_PATH.fullmatch(path):
        raise ValueError(f"{path!r} is not the name of a database's file")


class StoredFile(Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    """Relative to the database's folder. No name is ever used for two files."""
    size: int
    checksum: str

    def __post_init__(self) -> None:
        require_file_path(self.path)

    @property
    def table(self) -> str:
        return self.path.partition("/")[0]
