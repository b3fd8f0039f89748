"""A selection, checked and turned into what a search works with: a position, a scan, players and filters."""

from collections.abc import Sequence
from copy import copy
from numbers import Integral

from pgnlake.ext import arrow, native
from pgnlake.queries import kernels
from pgnlake.store.conditions import condition_list
from pgnlake.store.errors import UsageError
from pgnlake.store.forks import cached_property

from .bounds import Filter, range_filter
from .patterns import ORTHODOX, Scan
from .periods import Period, period_between
from .selection import OPTIONS, UNKNOWN_SPEED, Selection


class Plan:
    """What to search for, in any database. Raises UsageError for options that are wrong, or do not go together."""

    def __init__(self, selection: Selection) -> None:
        if not selection.keys() <= OPTIONS.keys():
            unknown = min(selection.keys() - OPTIONS.keys())
            raise TypeError(f"unexpected keyword argument {unknown!r}; games are chosen by {', '.join(OPTIONS)}")
        self.selection = selection
        pattern = selection.get("pattern")
        self._patterns: Sequence[str] = [pattern] if isinstance(pattern, str) else pattern or []
        self.has_position = selection.get("fen") is not None or selection.get("moves") is not None
        self.has_scan = selection.get("material") is not None or bool(self._patterns)
        self.has_players = selection.get("player") is not None or selection.get("opponent") is not None
        self._check()
        self.period: Period | None = period_between(selection.get("since"), selection.get("until"))
        self.where = condition_list(selection.get("where"))
        """The user's own SQL."""
        self.filters = self._make_filters()
        """The other conditions on `games`, by what they test."""

    @property
    def conditions(self) -> tuple[str, ...]:
        """All the conditions on `games`, as SQL."""
        return (*self.where, *(each.sql for each in self.filters.values()))

    @property
    def is_narrowed(self) -> bool:
        """Whether a player or a condition rules games out."""
        return bool(self.has_players or self.where or self.filters)

    @cached_property
    def packed_moves(self) -> arrow.Array:
        """`moves` as an array of one blob. With none, it is the variant's start."""
        return kernels.pack(self.selection.get("moves") or "", self._known_variant())

    @cached_property
    def position(self) -> native.Position:
        """The position that was given or, with none, the variant's start."""
        fen = self.selection.get("fen")
        if fen is None:
            fen = str(kernels.call("last_fen", self.packed_moves)[0])
        return kernels.position(fen, self._known_variant())

    @cached_property
    def scan(self) -> Scan | None:
        if not self.has_scan:
            return None
        selection = self.selection
        variant = self._known_variant() or (self.position.variant if self.has_position else None)
        either_color, plies = selection.get("either_color", False), selection.get("for_") or 1
        return Scan.of(self._patterns, selection.get("material"), either_color, plies, variant)

    def undecided(self, name: str) -> "Plan":
        """Return a plan for the games that meet all the rest, but whose tags cannot decide the filter of this name."""
        plan = copy(self)
        is_null = Filter(f"({self.filters[name].sql}) IS NULL")
        plan.filters = self.filters | {name: self.period.undecided() if self.period and name == "period" else is_null}
        return plan

    def _check(self) -> None:
        selection = self.selection
        texts = (*map(selection.get, ("fen", "moves", "variant", "material")), *self._patterns)
        plies, color = selection.get("for_"), selection.get("color")
        if not all(isinstance(text, str | None) for text in texts) or not isinstance(plies, int | None):
            raise UsageError("fen, moves, variant, material and each pattern are text, and for_ a whole number")
        if selection.get("fen") is not None and selection.get("moves") is not None:
            raise UsageError("give a position as a FEN or as moves, not both")
        if color is not None and (not self.has_players or color not in OPTIONS["color"].choices):
            raise UsageError("color is white or black, and is the side that a player had, so name the player too")
        if (selection.get("either_color") or plies is not None) and not self.has_scan:
            raise UsageError("either-color and for apply to a material or a pattern, so give one")
        if plies is not None and not 1 <= plies < 2**31:
            raise UsageError(f"for must be a number of plies, 1 or more; it is {plies}")

    def _make_filters(self) -> dict[str, Filter]:
        selection = self.selection
        filters = {"period": self.period.filter()} if self.period else {}
        if (speed := selection.get("speed")) is not None:
            if speed not in (*native.SPEEDS, UNKNOWN_SPEED):
                raise UsageError(f"there is no speed {speed!r}; there are {', '.join(native.SPEEDS)}, {UNKNOWN_SPEED}")
            filters["speed"] = Filter("speed IS NULL" if speed == UNKNOWN_SPEED else f"speed = '{speed}'")
        for name, columns, ends in (
            ("rating", ("white_elo", "black_elo"), (selection.get("min_elo"), selection.get("max_elo"))),
            ("year", ("year",), (selection.get("min_year"), selection.get("max_year"))),
        ):
            if ends != (None, None):
                if not all(isinstance(end, Integral | None) and not isinstance(end, bool) for end in ends):
                    raise UsageError("min_elo, max_elo, min_year and max_year are whole numbers")
                filters[name] = range_filter(columns, *ends)
        if (variant := selection.get("variant")) is not None:
            variant = native.canonical_variant(variant) or variant.lower()
            # A position or a scan keeps to its own variant, except that standard chess and Chess960 share theirs.
            if variant in ORTHODOX or not (self.has_position or self.has_scan):
                filters["variant"] = Filter("variant = '" + variant.replace("'", "''") + "'")
        return filters

    def _known_variant(self) -> str | None:
        """Return the variant's canonical name, if one is given. Raises UsageError if its rules are not known."""
        if (given := self.selection.get("variant")) is None:
            return None
        if not (variant := native.canonical_variant(given)):
            raise UsageError(f"the rules of {given!r} are not known; the variants are {', '.join(native.VARIANTS)}")
        return variant
