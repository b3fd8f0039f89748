"""A search for patterns or for a material balance. The core reads their text; docs/searching.md gives the syntax."""

from collections.abc import Sequence
from dataclasses import dataclass

from pgnlake.ext import native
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
            scan.matcher()
        except ValueError as error:
            raise QueryError(str(error)) from None
        return scan

    def matcher(self) -> native.Matcher:
        return native.Matcher(
            self.patterns,
            self.material,
            either_color=self.either_color,
            plies_in_a_row=self.plies_in_a_row,
            variants=self.variants,
        )
