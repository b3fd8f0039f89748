"""A selection, checked and turned into what a search works with: a position, a scan, players and filters."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from numbers import Integral

from pgnlake.ext import arrow, native
from pgnlake.queries import kernels
from pgnlake.store.conditions import condition_list
from pgnlake.store.errors import QueryError, UsageError
from pgnlake.store.forks import cached_property

from .bounds import Filter, range_filter
from .names import motif_named, preset_named
from .periods import Period, period_between
from .replay.probes import ORTHODOX, ExactPosition, LineSearch, Scan, SimilarPosition
from .selection import OPTIONS, UNKNOWN_SPEED, Selection

_TEXTS = ("fen", "moves", "variant", "material", "motif", "preset", "order_by")


class Plan:
    """What to search for, in any database. Raises UsageError for options that are wrong, or do not go together."""

    def __init__(self, selection: Selection) -> None:
        if not selection.keys() <= OPTIONS.keys():
            unknown = min(selection.keys() - OPTIONS.keys())
            raise TypeError(f"unexpected keyword argument {unknown!r}; games are chosen by {', '.join(OPTIONS)}")
        self.selection = selection
        pattern = selection.get("pattern")
        self._patterns: Sequence[str] = [pattern] if isinstance(pattern, str) else pattern or []
        self.has_position = self._is_given("fen") or self._is_given("moves")
        self.has_scan = bool(self._patterns) or any(map(self._is_given, ("material", "motif", "preset")))
        self.has_players = self._is_given("player") or self._is_given("opponent")
        self.has_hits = self.has_position or self.has_scan
        """Whether it finds places in games, and not just games."""
        self.is_similar = bool(selection.get("similar"))
        self.in_variations = bool(selection.get("variations"))
        self.finds_every = bool(selection.get("every"))
        self.order_by = selection.get("order_by")
        self._check_types()
        self._check_together()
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
        return kernels.position(self._fen, self._known_variant())

    @cached_property
    def scan(self) -> Scan | None:
        """Raises QueryError if a pattern or the material is bad."""
        if not self.has_scan:
            return None
        selection = self.selection
        variant = self._known_variant() or (self.position.variant if self.has_position else ORTHODOX[0])
        motif, preset = selection.get("motif"), selection.get("preset")
        if motif is not None and variant not in ORTHODOX:
            raise UsageError("motifs are found only in standard chess and Chess960")
        scan = Scan(
            patterns=tuple(self._patterns),
            material=selection.get("material"),
            motif=None if motif is None else motif_named(motif),
            preset=None if preset is None else preset_named(preset),
            variants=ORTHODOX if variant in ORTHODOX else (variant,),
            either_color=bool(selection.get("either_color")),
            mirror=bool(selection.get("mirror")),
            plies_in_a_row=selection.get("for_") or 1,
            within=selection.get("within"),
            every=self.finds_every,
        )
        try:
            scan.matcher()
        except ValueError as error:
            raise QueryError(str(error)) from None
        return scan

    @property
    def position_search(self) -> LineSearch:
        """The search for the position, in the lines that match the scan."""
        scan = self.scan and replace(self.scan, every=False)
        if self.is_similar:
            return LineSearch(SimilarPosition(self._fen, self.position.variant), scan)
        return LineSearch(ExactPosition(self._fen, self.position.variant, self.finds_every), scan)

    @property
    def line_search(self) -> LineSearch:
        """The search that gives the hits. Those are the scan's, unless the position need only be similar."""
        if self.is_similar or not self.scan:
            return self.position_search
        position = ExactPosition(self._fen, self.position.variant, every=False) if self.has_position else None
        return LineSearch(self.scan, position)

    def undecided(self, name: str) -> "Plan":
        """Return a plan for the games that meet all the rest, but whose tags cannot decide the filter of this name."""
        plan = copy(self)
        is_null = Filter(f"({self.filters[name].sql}) IS NULL")
        plan.filters = self.filters | {name: self.period.undecided() if self.period and name == "period" else is_null}
        return plan

    @cached_property
    def _fen(self) -> str:
        fen = self.selection.get("fen")
        return str(kernels.call("last_fen", self.packed_moves)[0]) if fen is None else fen

    def _is_given(self, name: str) -> bool:
        return self.selection.get(name) is not None

    def _check_types(self) -> None:
        selection = self.selection
        if not all(isinstance(text, str | None) for text in (*map(selection.get, _TEXTS), *self._patterns)):
            raise UsageError(f"{', '.join(_TEXTS)} and each pattern are text")
        for name in ("for_", "within"):
            plies = selection.get(name)
            if plies is not None and not (isinstance(plies, int) and 1 <= plies < 2**31):
                raise UsageError(f"{name.rstrip('_')} must be a whole number of plies, 1 or more; it is {plies!r}")

    def _check_together(self) -> None:
        selection, color = self.selection, self.selection.get("color")
        if self._is_given("fen") and self._is_given("moves"):
            raise UsageError("give a position as a FEN or as moves, not both")
        if color is not None and (not self.has_players or color not in OPTIONS["color"].choices):
            raise UsageError("color is white or black, and is the side that a player had, so name the player too")
        if any(map(selection.get, ("either_color", "mirror", "for_"))) and not self.has_scan:
            raise UsageError("either-color, mirror and for apply to a material or a pattern, so give one")
        if self._is_given("within") and len(self._patterns) < 2:
            raise UsageError("within bounds the plies from one pattern to the next, so give two or more")
        if self._is_given("motif") and (selection.get("for_") or 1) > 1:
            raise UsageError("a motif is one move, so it cannot hold for several plies; leave out for")
        if self.is_similar and not self.has_position:
            raise UsageError("similar needs a position, as a FEN or as moves")
        if self.finds_every and (self.is_similar or not self.has_hits):
            raise UsageError("every lists the plies that match a pattern or an exact position, so give one")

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
            if variant in ORTHODOX or not self.has_hits:
                filters["variant"] = Filter("variant = '" + variant.replace("'", "''") + "'")
        return filters

    def _known_variant(self) -> str | None:
        """Return the variant's canonical name, if one is given. Raises UsageError if its rules are not known."""
        if (given := self.selection.get("variant")) is None:
            return None
        if not (variant := native.canonical_variant(given)):
            raise UsageError(f"the rules of {given!r} are not known; the variants are {', '.join(native.VARIANTS)}")
        return variant
