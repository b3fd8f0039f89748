"""What a user may say about how sources are written. Whatever is left unsaid is detected."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    notation: str | None = None
    encoding: str | None = None


DETECTED = Dialect()
