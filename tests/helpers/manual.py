"""The README and the docs, as the tests read them."""

import re

from helpers.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """Each fenced block's language, which may be empty, and its text."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def console_commands(beginning=""):
    """Those that need more than a folder with the examples: a network port, a cluster, a build or large files."""
    texts = (text for page in PAGES for language, text in blocks(page) if language == "console")
    commands = (command for text in texts for command in re.findall(r"^\$ (.*?)(?: +#.*)?$", text, re.MULTILINE))
    return [command for command in commands if command.startswith(beginning)]
