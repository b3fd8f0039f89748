"""Showing text from files on a terminal."""

# A name or a comment could otherwise move the cursor or retitle the window.
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], "\N{REPLACEMENT CHARACTER}") | dict.fromkeys(
    b"\t\n\r", " "
)


def printable(text: str) -> str:
    """The text on one line, with no control characters."""
    return text.translate(_CONTROLS)


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
