"""Showing text from files on a terminal."""

import io
import re
from typing import Any, BinaryIO

import click

_MAX_NOTES = 20

# A name or a comment could otherwise move the cursor or retitle the window.
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], "\N{REPLACEMENT CHARACTER}")
_CONTROLS |= dict.fromkeys(b"\t\n\r", " ")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]")


def printable(text: str) -> str:
    """Return the text on one line, with no control characters."""
    return text.translate(_CONTROLS)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def echo_notes(notes: list[str]) -> None:
    for note in notes[:_MAX_NOTES]:
        click.echo(printable(note), err=True)
    if notes[_MAX_NOTES:]:
        click.echo(f"... and {counted(len(notes) - _MAX_NOTES, 'more note')} like these", err=True)


class TerminalBytes(io.BytesIO):
    """A stream that passes UTF-8 on to a terminal, and replaces control characters other than line breaks and tabs."""

    def __init__(self, terminal: BinaryIO) -> None:
        self._terminal = terminal

    def isatty(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return self._terminal.write(_CONTROL_BYTES.sub("\N{REPLACEMENT CHARACTER}".encode(), data))
