"""Ready-made queries: one file each in recipes/.

A file's first line says what it answers. A line such as `-- $seed = 1: ...` gives a parameter its default.
"""

import re
from collections.abc import Mapping
from importlib import resources

from pgnlake.queries.search.selection import OPTIONS
from pgnlake.store.errors import UsageError

_NUMBER = re.compile(r"[+-]?[\d_]*\.?\d+")


def recipe_texts() -> dict[str, str]:
    files = sorted(resources.files(__package__).joinpath("recipes").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".sql"): file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


def load_recipe(
    name: str, parameters: Mapping[str, object], options: Mapping[str, object]
) -> tuple[str, dict[str, object]]:
    """Return a recipe's query, and a value for each of its parameters.

    One that is named as a search option, such as `player`, has that option's value unless it is given its own.
    """
    text = _recipe_text(name)
    defaults = dict(re.findall(r"^-- \$(\w+) = (.*?):", text, re.MULTILINE))
    for key, value in parameters.items():
        if key not in defaults:
            advice = f". To choose games, use the search option {key}" * (key in OPTIONS)
            raise UsageError(f"{name} has no parameter {key!r}; it has {', '.join(defaults) or 'none'}{advice}")
        if defaults[key].isdecimal() and f"${key}::VARCHAR" not in text and not _NUMBER.fullmatch(str(value).strip()):
            raise UsageError(f"the parameter {key} must be a number; it is {value!r}")
    return text, defaults | {key: options[key] for key in defaults.keys() & options.keys()} | dict(parameters)


def _recipe_text(name: str) -> str:
    texts = recipe_texts()
    text = texts.get(name.lower().replace("-", "_"))
    if text is None:
        raise UsageError(f"there is no recipe {name!r}; the recipes are {', '.join(texts)}")
    return text
