"""What a replay can look for in a line of moves. A probe is plain data, so that it can be sent to a cluster."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

from pgnlake.ext import arrow, native
from pgnlake.queries import kernels
from pgnlake.queries.search.hits import Hits, as_hits, ids_of
from pgnlake.store.number_sets import distinct

from .presets import Preset

ORTHODOX = ("standard", "chess960")

Tester: TypeAlias = Callable[[native.BorrowedStrings], object]


@dataclass(frozen=True)
class Scan:
    """Patterns, material, a motif or a preset. The core reads their text, and docs/patterns.md gives the syntax."""

    patterns: tuple[str, ...]
    material: str | None
    motif: str | None
    motif_color: str | None
    """The side that plays the motif, if only one may."""
    preset: Preset | None
    preset_colors: tuple[int, ...]
    variants: tuple[str, ...]
    either_color: bool
    mirror: bool
    plies_in_a_row: int
    within: int | None
    every: bool

    def matcher(self) -> native.Matcher:
        """Raises ValueError if a text is bad."""
        return native.Matcher(
            self.patterns,
            self.material,
            motif=f"{self.motif} turn:{self.motif_color}" if self.motif_color else self.motif,
            preset=self.preset and (self.preset.material, self.preset.pattern, self.preset.lasts, self.preset_colors),
            variants=self.variants,
            either_color=self.either_color,
            mirror=self.mirror,
            plies_in_a_row=self.plies_in_a_row,
            within=self.within,
            every=self.every,
        )

    def tester(self) -> Tester:
        return self.matcher().hits


@dataclass(frozen=True)
class ExactPosition:
    fen: str
    variant: str | None
    every: bool

    def tester(self) -> Tester:
        return partial(native.position_hits, position=kernels.position(self.fen, self.variant), every=self.every)


@dataclass(frozen=True)
class SimilarPosition:
    """Each line of its variant that comes near enough has one hit: where it is nearest."""

    fen: str
    variant: str | None
    either_color: bool
    mirror: bool
    max_distance: int | None

    def tester(self) -> Tester:
        position = kernels.position(self.fen, self.variant)

        def near_hits(lines: native.BorrowedStrings) -> Hits:
            hits = as_hits(native.nearest_hits(lines, position, either_color=self.either_color, mirror=self.mirror))
            return hits if self.max_distance is None else hits[hits["distance"] <= min(self.max_distance, 0xFFFF)]

        return near_hits


Probe: TypeAlias = Scan | ExactPosition | SimilarPosition


class LineSearch(NamedTuple):
    """The hits of one probe, in the lines where another has a hit too."""

    probe: Probe
    required: Probe | None = None

    @property
    def is_about_move(self) -> bool:
        """Whether a hit stands for the move from its position, and so lies in the line that has that move."""
        return isinstance(self.probe, Scan) and self.probe.matcher().is_about_move

    @property
    def finds_every(self) -> bool:
        return not isinstance(self.probe, SimilarPosition) and self.probe.every

    def hits_in(self, lines: arrow.Array) -> Hits:
        """Search an array of packed moves. Each hit has its line's row for `game_id`."""
        if self.required is None:
            return as_hits(self.probe.tester()(arrow.borrow_strings(lines))).copy()
        rows = distinct(ids_of(LineSearch(self.required).hits_in(lines)))
        hits = LineSearch(self.probe).hits_in(lines.take(arrow.number_array(rows)))
        hits["game_id"] = rows[hits["game_id"]]
        return hits
