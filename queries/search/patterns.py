"""A search for patterns or for a material balance. The core reads their text; docs/searching.md gives the syntax."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import Arrivals, Bounds, as_arrivals
from pgnlake.store.errors import QueryError

ORTHODOX = ("standard", "chess960")


@dataclass(frozen=True)
class Scan:
    """It holds only text, so that it can be sent to a cluster."""

    patterns: tuple[str, ...]
    material: str | None
    either_color: bool
    plies_in_a_row: int
    variants: tuple[str, ...]

    @staticmethod
    def of(
        patterns: Sequence[str], material: str | None, either_color: bool, plies: int, variant: str | None
    ) -> "Scan":
        """Make a scan, or raise QueryError if its text is bad."""
        variants = ORTHODOX if variant is None or variant in ORTHODOX else (variant,)
        scan = Scan(tuple(patterns), material, bool(either_color), plies, variants)
        try:
            scan._matcher()
        except ValueError as error:
            raise QueryError(str(error)) from None
        return scan

    @property
    def is_in_material_log(self) -> bool:
        """Tell whether an index can answer it without the moves."""
        return not self.patterns and self.variants == ORTHODOX

    def first_plies(self, packed_moves: arrow.Array, *, trusted: bool) -> NDArray[np.int32]:
        """Return the ply at which each game first matches, or -1."""
        plies = np.empty(len(packed_moves), np.int32)
        self._matcher().first_plies(arrow.borrow_strings(packed_moves), plies, trusted=trusted)
        return plies

    def logged_arrivals(self, run: native.Run, game_ids: arrow.GameIds | None, bounds: Bounds | None) -> list[Arrivals]:
        """Search a run's material log. With `either_color` there are two lists, and a game may be in both."""
        matcher = self._matcher()
        return [as_arrivals(run.games_with(matcher, way, game_ids, bounds)) for way in range(1 + self.either_color)]

    def _matcher(self) -> native.Matcher:
        return native.Matcher(
            self.patterns,
            self.material,
            either_color=self.either_color,
            plies_in_a_row=self.plies_in_a_row,
            variants=self.variants,
        )
