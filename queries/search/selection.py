"""What a search asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import Bounds
from pgnlake.queries import kernels
from pgnlake.store.conditions import Where, condition_list, enclosed, one_condition
from pgnlake.store.errors import UsageError
from pgnlake.store.forks import cached_property

from .bounds import bounds_in
from .patterns import ORTHODOX, Scan
from .periods import Moment, Period


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The keywords of `Database.find`, which describes them."""

    fen: str | None = None
    moves: str | None = None
    where: Where = None
    player: str | int | None = None
    opponent: str | int | None = None
    color: str | None = None
    since: Moment | None = None
    until: Moment | None = None
    variant: str | None = None
    material: str | None = None
    pattern: str | Sequence[str] | None = None
    either_color: bool = False
    for_: int | None = None
    threads: int | None = None
    scheduler: str | None = None
    client: Any = None
    on_note: Callable[[str], object] | None = None

    def __post_init__(self) -> None:
        texts = (self.fen, self.moves, self.variant, self.material, *self.patterns)
        if not all(isinstance(text, str | None) for text in texts) or not isinstance(self.for_, int | None):
            raise UsageError("fen, moves, variant, material and each pattern are text, and for_ a whole number")
        if self.fen is not None and self.moves is not None:
            raise UsageError("give a position as a FEN or as moves, not both")
        if self.color is not None and (not self.has_players or self.color not in ("white", "black")):
            raise UsageError("color is white or black, and is the side that a player had, so name the player too")
        if (self.either_color or self.for_ is not None) and self.material is None and not self.patterns:
            raise UsageError("either-color and for apply to a material or a pattern, so give one")
        if self.for_ is not None and not 1 <= self.for_ < 2**31:
            raise UsageError(f"for must be a number of plies, 1 or more; it is {self.for_}")
        Period.of(self.since, self.until)  # so that a bad date is refused before any work

    @property
    def patterns(self) -> Sequence[str]:
        return [self.pattern] if isinstance(self.pattern, str) else self.pattern or []

    @property
    def has_players(self) -> bool:
        return self.player is not None or self.opponent is not None

    @property
    def has_position(self) -> bool:
        return self.fen is not None or self.moves is not None

    @cached_property
    def line(self) -> arrow.Array:
        """`moves`, packed; with none, the variant's start."""
        return kernels.pack(self.moves or "", self._rules())

    @cached_property
    def position(self) -> native.Position:
        fen = self.fen if self.fen is not None else str(kernels.call("last_fen", self.line)[0])
        return kernels.position(fen, self._rules())

    @cached_property
    def scan(self) -> Scan | None:
        if self.material is None and not self.patterns:
            return None
        variant = self._rules() or (self.position.variant if self.has_position else None)
        return Scan.of(self.patterns, self.material, self.either_color, self.for_ or 1, variant)

    @cached_property
    def period(self) -> Period | None:
        return Period.of(self.since, self.until)

    def undecided(self) -> "Selection":
        """The games that meet all the rest, but whose dates do not tell whether they are in the period."""
        assert self.period
        return replace(self, since=None, until=None, where=[*condition_list(self.where), self.period.undecided()])

    @cached_property
    def conditions(self) -> tuple[str, ...]:
        """`where`, and the period."""
        return condition_list(self.where) + ((self.period.condition(),) if self.period else ())

    @cached_property
    def bounds(self) -> Bounds | None:
        """The conditions, if the index can decide all of them."""
        return bounds_in(*self.conditions)

    @cached_property
    def condition_as_given(self) -> str | None:
        """The conditions as a term of a query. Bounds are known to be well formed, and need no DuckDB to parse them."""
        condition = " AND ".join(self.conditions) if self.bounds else one_condition(self.conditions)
        return condition and enclosed(condition)

    def condition(self, *, has_position: bool) -> str | None:
        """As SQL on `games`. Only standard chess and Chess960 share their positions' keys."""
        terms = [self.condition_as_given] if self.condition_as_given else []
        if self.variant is not None:
            name = native.canonical_variant(self.variant) or self.variant.lower()
            if name in ORTHODOX or not (has_position or self.scan):
                terms.append("variant = '" + name.replace("'", "''") + "'")
        return " AND ".join(terms) or None

    def note(self, text: str, *, is_warning: bool = True) -> None:
        """Tell the user something about the answer that its rows do not show."""
        if self.on_note:
            self.on_note(text)
        else:
            import logging

            logging.getLogger("pgnlake").log(logging.WARNING if is_warning else logging.INFO, "%s", text)

    def _rules(self) -> str | None:
        rules = self.variant and native.canonical_variant(self.variant)
        if self.variant is not None and not rules:
            known = ", ".join(native.VARIANTS)
            raise UsageError(f"the rules of {self.variant!r} are not known; the variants are {known}")
        return rules
