"""What a user may say about how sources are written. Whatever is left unsaid is detected."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ParseOptions:
    notation: str | None = None
    encoding: str | None = None
