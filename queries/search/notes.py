"""What a search has to tell its user besides the result."""

from collections.abc import Callable
from typing import TypeAlias

OnNote: TypeAlias = Callable[[str], object] | None


def send_note(on_note: OnNote, text: str, *, is_warning: bool = True) -> None:
    if on_note:
        on_note(text)
    else:
        import logging  # the command line, which always takes its notes, starts faster without it

        logging.getLogger("pgnlake").log(logging.WARNING if is_warning else logging.INFO, "%s", text)


def undecided_note(count: int, period: object) -> str:
    games = "1 game" if count == 1 else f"{count:,} games"
    return f"Left out {games} as undecidable: the date is missing, or too vague for {period}"
