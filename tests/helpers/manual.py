"""The README and the docs, as the tests read them."""

import re
from itertools import pairwise
from typing import NamedTuple

from helpers.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUNNABLE_LANGUAGES = ("sh", "python", "sql")


class Example(NamedTuple):
    language: str
    code: str
    shown_output: str | None


def blocks(page):
    """Return each fenced block's language, which may be empty, and its text."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def examples(page):
    """Return the blocks that run as they are written. If the next block is `text`, it is the example's output."""
    return [
        Example(language, code, next_text if next_language == "text" else None)
        for (language, code), (next_language, next_text) in pairwise([*blocks(page), ("", "")])
        if language in RUNNABLE_LANGUAGES
    ]


def console_commands(beginning=""):
    """Return the commands of `console` blocks, which need a network port, a cluster, a build or large files."""
    texts = (text for page in PAGES for language, text in blocks(page) if language == "console")
    commands = (command for text in texts for command in re.findall(r"^\$ (.*?)(?: +#.*)?$", text, re.MULTILINE))
    return [command for command in commands if command.startswith(beginning)]
