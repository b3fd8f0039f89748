"""What the public functions accept."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from .store.errors import UsageError

PathName: TypeAlias = str | os.PathLike[str]
Sources: TypeAlias = PathName | Iterable[PathName]


def source_list(sources: Sources) -> list[PathName]:
    names = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    if not names:
        raise UsageError("no source was named")
    return names


def check_limit(limit: int | None) -> None:
    if limit is not None and not 0 <= limit < 2**63:
        raise UsageError(f"limit must be 0 or more, and fit in 64 bits; it is {limit}")
