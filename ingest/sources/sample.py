"""What a source's first games show of how the rest is written.

Only the source's first bytes are used, so the result is the same on any thread or machine, and after resuming.
"""

from collections.abc import Callable
from typing import NamedTuple

from pgnlake.ext import native

# The second is for a source of very long games, such as engines write.
_SAMPLE_SIZES = (64 << 10, 1 << 20)
_ENOUGH_GAMES = 3


class Conventions(NamedTuple):
    language: str | None = None
    """The notation that each game is tried in first, unless that is English."""
    results: int = 0
    """How many of the first games end in a result, if they all do."""


class Sample(NamedTuple):
    text: bytes
    conventions: Conventions
    is_table: bool

    def language_up_to(self, size: int) -> str | None:
        """Return the language that the source showed when it had only `size` bytes."""
        if size >= len(self.text):
            return self.conventions.language
        return native.sample_conventions(self.text[:size], self.is_table)[0]


def take_sample(peek: Callable[[int], bytes], *, is_table: bool = False) -> Sample:
    for size in _SAMPLE_SIZES:
        text = peek(size)
        language, results, games = native.sample_conventions(text, is_table)
        if games >= _ENOUGH_GAMES or len(text) < size:
            break
    return Sample(text, Conventions(language, results), is_table)
