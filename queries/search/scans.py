"""Searching games for patterns or material, by replay. One file of games is one task."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.arrow import GameIds
from pgnlake.ext.game_summary import ARRIVAL, Arrivals
from pgnlake.queries.game_rows import games_in
from pgnlake.store.files import TableFile, as_database_error

from .patterns import Pattern, parse_material, parse_pattern

ORTHODOX = ("standard", "chess960")


@dataclass(frozen=True)
class Scan:
    series: tuple[tuple[Pattern, ...], ...]
    """A game matches if any of these does: each has patterns that must hold one after another."""
    plies_in_a_row: int
    variants: tuple[str, ...]
    is_only_material: bool

    @staticmethod
    def of(
        patterns: Sequence[str], material: str | None, either_color: bool, plies: int, variant: str | None
    ) -> "Scan":
        army = () if material is None else parse_material(material).terms
        parsed = [parse_pattern(text) for text in patterns] or [Pattern()]
        series = tuple(pattern._replace(terms=army + pattern.terms) for pattern in parsed)
        mirrored = [tuple(pattern.mirrored() for pattern in series)] if either_color else []
        variants = ORTHODOX if variant is None or variant in ORTHODOX else (variant,)
        return Scan((series, *mirrored), plies, variants, not patterns)

    @property
    def has_trails(self) -> bool:
        """Whether an index can answer it without the moves."""
        return self.is_only_material and self.variants == ORTHODOX

    def first_plies(self, packed_moves: arrow.Array, *, trusted: bool) -> NDArray[np.int32]:
        """-1 where there is no match."""
        variants = sum(1 << native.VARIANTS.index(name) for name in self.variants)
        games = arrow.borrow_strings(packed_moves)
        plies = np.empty((len(self.series), len(packed_moves)), np.int32)
        for series, found in zip(self.series, plies, strict=True):
            native.Matcher(series, self.plies_in_a_row).first_plies(games, found, variants=variants, trusted=trusted)
        earliest: NDArray[np.int32] = plies.view(np.uint32).min(axis=0).view(np.int32)
        return earliest


def scan_file(scan: Scan, file: TableFile, game_ids: GameIds | None) -> Arrivals:
    found = [np.empty(0, ARRIVAL)]
    with as_database_error(file.path):
        for batch in games_in(file, ["packed_moves"], game_ids):
            plies = scan.first_plies(batch["packed_moves"], trusted=True)
            matches = np.zeros(np.count_nonzero(plies >= 0), ARRIVAL)
            matches["game_id"] = arrow.borrow_numbers(batch["game_id"])[plies >= 0]
            matches["ply"] = plies[plies >= 0]
            found.append(matches)
    return np.concatenate(found)
