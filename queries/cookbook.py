"""Ready-made queries: one file each in recipes/.

A file's first line says what it answers. A line such as `-- $seed = 1: ...` gives a parameter its default.
"""

import re
from collections.abc import Mapping
from importlib import resources

from pgnlake.store.errors import UsageError


def recipe_texts() -> dict[str, str]:
    files = sorted(resources.files(__package__).joinpath("recipes").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".sql"): file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


def load_recipe(name: str, parameters: Mapping[str, object]) -> tuple[str, dict[str, object]]:
    """Return a recipe's query, and a value for each of its parameters."""
    texts = recipe_texts()
    text = texts.get(name.lower().replace("-", "_"))
    if text is None:
        raise UsageError(f"there is no recipe {name!r}; the recipes are {', '.join(texts)}")
    defaults = dict(re.findall(r"^-- \$(\w+) = (.*?):", text, re.MULTILINE))
    if unknown := parameters.keys() - defaults.keys():
        raise UsageError(f"{name} has no parameter {min(unknown)!r}; it has {', '.join(defaults) or 'none'}")
    return text, defaults | dict(parameters)
