"""What a server answers, whatever the protocol."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256


@dataclass(frozen=True)
class Version:
    """Which state of a file a server has."""

    size: int | None
    mark: str = ""
    """A digest of whatever changes with the file, such as its ETag. It is empty if the server gives nothing."""
    is_reliable: bool = field(default=True, compare=False)
    """False if the file could still change and keep its mark."""

    @property
    def stamp(self) -> str:
        return f"{self.size} {self.mark}" if self.mark and self.is_reliable else ""

    def contradicts(self, later: "Version") -> bool:
        """Compare only what both tell, since the answer to HEAD may lack what that to GET has."""
        has_other_mark = bool(self.stamp and later.mark) and self.mark != later.mark
        return has_other_mark or len({self.size, later.size} - {None}) > 1


@dataclass(frozen=True)
class Response:
    version: Version
    start: int
    """Where in the file its bytes begin. It is 0 if the server ignored the range."""
    read: Callable[[], bytes]
    """Returns the next bytes, and none at the end. Raises DownloadError."""
    close: Callable[[], None] = lambda: None
    is_range: bool = True
    marks_its_end: bool = True
    """False if a dropped connection looks just like the end."""
    has_content_encoding: bool = False


def mark_of(*values: object) -> str:
    """Return a digest, since a server's words are not ours to store."""
    return sha256(repr(values).encode()).hexdigest()[:32] if any(values) else ""
