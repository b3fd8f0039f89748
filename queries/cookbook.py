"""Ready-made queries: one file each in recipes/.

A file's first line says what it answers. A line such as `-- $seed = 1: ...` gives a parameter its default. A
sentence that begins `It counts` or `It uses` says which games it takes, and is shown if it gives no rows.
"""

import re
from collections.abc import Mapping
from importlib import resources

from pgnlake.store.errors import UsageError

_PEOPLE = ("player", "opponent")


def recipe_texts() -> dict[str, str]:
    files = sorted(resources.files(__package__).joinpath("recipes").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".sql"): file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


def load_recipe(
    name: str, parameters: Mapping[str, object], options: Mapping[str, object]
) -> tuple[str, dict[str, object]]:
    """Return a recipe's query, and a value for each of its parameters.

    `player` and `opponent` are those of the search options, unless they are given values of their own.
    """
    text = recipe_text(name)
    defaults = dict(re.findall(r"^-- \$(\w+) = (.*?):", text, re.MULTILINE))
    for key, value in parameters.items():
        if key not in defaults:
            advice = f". To choose games, use the search option {key}" * (key in _PEOPLE)
            raise UsageError(f"{name} has no parameter {key!r}; it has {', '.join(defaults) or 'none'}{advice}")
        if re.search(rf"\${key}::(INTEGER|DOUBLE)", text) and not _is_number(value):
            raise UsageError(f"the parameter {key} must be a number; it is {value!r}")
    people = {key: options[key] for key in _PEOPLE if key in defaults and key in options}
    return text, defaults | people | dict(parameters)


def recipe_text(name: str) -> str:
    texts = recipe_texts()
    text = texts.get(name.lower().replace("-", "_"))
    if text is None:
        raise UsageError(f"there is no recipe {name!r}; the recipes are {', '.join(texts)}")
    return text


def _is_number(value: object) -> bool:
    try:
        float(str(value))
    except ValueError:
        return False
    return True
