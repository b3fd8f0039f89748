"""The named structures and endings of presets.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class Preset(NamedTuple):
    """What a name stands for. It is written as White has it."""

    description: str
    material: str | None = None
    pattern: str | None = None
    lasts: int = 1
    """For how many plies in a row it must hold, unless the game ends first."""
    other_names: tuple[str, ...] = ()
    group: str = "Others"
    """The heading that the page lists it under."""


@cache
def load_presets() -> dict[str, Preset]:
    tables = tomllib.loads(files(__package__).joinpath("presets.toml").read_text("utf-8"))
    return {name: Preset(**row | {"other_names": tuple(row.get("other_names", ()))}) for name, row in tables.items()}
