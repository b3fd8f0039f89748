"""A selection, checked and turned into what a search works with: a position, a scan, players and filters."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import product
from numbers import Integral
from typing import Literal

from pgnlake.ext import arrow, native
from pgnlake.queries import kernels
from pgnlake.store.conditions import condition_list
from pgnlake.store.errors import QueryError, UsageError
from pgnlake.store.forks import cached_property

from .bounds import Filter, range_filter
from .names import COLORS, PLAYER_SIDES, motif_named, preset_named, split_side
from .periods import Period, period_between
from .replay.presets import load_presets
from .replay.probes import ORTHODOX, ExactPosition, LineSearch, Scan, SimilarPosition
from .selection import OPTIONS, UNKNOWN_SPEED, Selection
from .tag_filters import PLAYER_RESULTS, eco_filter, result_filter

_TEXTS = ("fen", "moves", "variant", "material", "motif", "preset", "order_by", "result", "eco")
_MATERIAL_FORM = "Rook and pawn against rook is KRPvKR; R+ means one or more rooks"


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
        self._motif, self._motif_side = self._name_and_side("motif")
        self._preset, self._preset_side = self._name_and_side("preset")
        result = (selection.get("result") or "").lower()
        self.player_result = result if result in PLAYER_RESULTS else None
        """A win or a loss, which is no filter, since it depends on the player's colour in each game."""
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

    @property
    def can_count_moves(self) -> bool:
        """False if similar games may have the colours or the wings swapped, so that their moves are not ours."""
        return not (self.is_similar and (self.selection.get("either_color") or self.selection.get("mirror")))

    @property
    def scans_by_color(self) -> bool:
        """Whether the scan depends on the player's colour, and that is not given. Then search each of `by_color`."""
        is_relative = self._motif_side in PLAYER_SIDES or self._preset_side in PLAYER_SIDES
        return is_relative and not self._is_given("color")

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
        motif, plies = self._motif, selection.get("for_")
        if variant not in ORTHODOX and (motif is not None or any("motif:" in each for each in self._patterns)):
            raise UsageError("motifs are found only in standard chess and Chess960")
        preset = None if self._preset is None else load_presets()[preset_named(self._preset)]
        preset_color = self._color_of(self._preset_side)
        scan = Scan(
            patterns=tuple(self._patterns),
            material=selection.get("material"),
            motif=None if motif is None else motif_named(motif),
            motif_color=self._color_of(self._motif_side),
            preset=preset._replace(lasts=plies) if preset and plies else preset,
            preset_colors=tuple(n for n, color in enumerate(COLORS) if preset and preset_color in (color, None)),
            variants=ORTHODOX if variant in ORTHODOX else (variant,),
            either_color=bool(selection.get("either_color")),
            mirror=bool(selection.get("mirror")),
            plies_in_a_row=(plies or 1) if motif is None else 1,
            within=selection.get("within"),
            every=self.finds_every,
        )
        try:
            scan.matcher()
        except ValueError as error:
            reason, newline, place = str(error).partition("\n")
            advice = f". {_MATERIAL_FORM}" if reason.startswith("bad material") else ""
            raise QueryError(reason + advice + newline + place) from None
        return scan

    @property
    def position_search(self) -> LineSearch:
        """The search for the position, in the lines that match the scan."""
        scan = self.scan and replace(self.scan, every=False)
        if self.is_similar:
            swaps = bool(self.selection.get("either_color")), bool(self.selection.get("mirror"))
            probe = SimilarPosition(self._fen, self.position.variant, *swaps, self.selection.get("max_distance"))
            return LineSearch(probe, scan)
        return LineSearch(ExactPosition(self._fen, self.position.variant, self.finds_every), scan)

    @property
    def line_search(self) -> LineSearch:
        """The search that gives the hits. Those are the scan's, unless the position need only be similar."""
        if self.is_similar or not self.scan:
            return self.position_search
        position = ExactPosition(self._fen, self.position.variant, every=False) if self.has_position else None
        return LineSearch(self.scan, position)

    @property
    def hit_columns(self) -> tuple[str, ...]:
        """What a hit tells beside its game, by the names of the columns of `find`."""
        wanted = {"ply": True, "variation": self.in_variations, "distance": self.is_similar}
        return tuple(name for name, is_wanted in wanted.items() if is_wanted and self.has_hits)

    def for_games(self) -> "Plan":
        """Return a plan for the same games, each with its first hit alone."""
        return Plan(self.selection | {"every": False}) if self.finds_every else self

    def by_color(self) -> list["Plan"]:
        """Return a plan for the games that the player has with White, and one for those with Black."""
        plans = [Plan(self.selection | {"color": color}) for color in COLORS]
        for plan in plans:
            plan.filters = self.filters  # which `undecided` may have changed
        return plans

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

    def _name_and_side(self, option: Literal["motif", "preset"]) -> tuple[str | None, str | None]:
        text = self.selection.get(option)
        return (None, None) if text is None else split_side(option, text)

    def _color_of(self, side: str | None) -> str | None:
        """Return the colour that a side stands for, or None if it may be either."""
        if side not in PLAYER_SIDES:
            return side
        color = self.selection.get("color")
        return color and COLORS[COLORS.index(color) ^ PLAYER_SIDES.index(side)]

    def _check_types(self) -> None:
        selection = self.selection
        for name, text in (*((name, selection.get(name)) for name in _TEXTS), *product(["pattern"], self._patterns)):
            if not isinstance(text, str | None):
                raise UsageError(f"{name} must be text; it is {text!r}")
        for name in ("for_", "within", "max_distance"):
            number, least = selection.get(name), OPTIONS[name].least
            if number is not None and not (isinstance(number, int) and least <= number < 2**31):
                raise UsageError(f"{name.rstrip('_')} must be a whole number, {least} or more; it is {number!r}")

    def _check_together(self) -> None:
        selection, color = self.selection, self.selection.get("color")
        if self._is_given("fen") and self._is_given("moves"):
            raise UsageError("give a position as a FEN or as moves, not both")
        if color is not None and (not self.has_players or color not in OPTIONS["color"].choices):
            raise UsageError("color is white or black, and is the side that a player had, so name the player too")
        if self.player_result and not self._is_given("player"):
            raise UsageError(f"a {self.player_result} is a player's, so name the player too; or give 1-0 or 0-1")
        for side in (self._motif_side, self._preset_side):
            if side in PLAYER_SIDES and not self.has_players:
                raise UsageError(f":{side} needs a player, so name one; or give :white or :black")
        if self._motif_side and selection.get("either_color"):
            raise UsageError("either-color would swap the side that plays the motif; give one or the other")
        has_more_to_swap = self._patterns or self._is_given("material") or self.is_similar
        if self._preset_side and selection.get("either_color") and not has_more_to_swap:
            raise UsageError("either-color would swap the side that has the preset; give one or the other")
        is_swapped = selection.get("either_color") or selection.get("mirror")
        if (self._is_given("for_") or (is_swapped and not self.is_similar)) and not self.has_scan:
            raise UsageError("either-color, mirror and for apply to a material or a pattern, so give one")
        if self._is_given("within") and len(self._patterns) < 2:
            raise UsageError("within bounds the plies from one pattern to the next, so give two or more")
        is_for_preset = self._is_given("preset") and not (self._patterns or self._is_given("material"))
        if self._is_given("motif") and (selection.get("for_") or 1) > 1 and not is_for_preset:
            raise UsageError("a motif is one move, so it cannot hold for several plies; leave out for")
        if self.is_similar and not self.has_position:
            raise UsageError("similar needs a position, as a FEN or as moves")
        if self._is_given("max_distance") and not self.is_similar:
            raise UsageError("max-distance bounds how far a similar position may be, so give similar too")
        if self.finds_every and self.is_similar:
            raise UsageError("similar gives each game's nearest ply, so it does not go with every")
        if self.finds_every and not self.has_hits:
            raise UsageError("every lists the plies that match a position or a pattern, so give one")

    def _make_filters(self) -> dict[str, Filter]:
        selection = self.selection
        filters = {"period": self.period.filter()} if self.period else {}
        if (speed := selection.get("speed")) is not None:
            if (speed := str(speed).lower()) not in (*native.SPEEDS, UNKNOWN_SPEED):
                raise UsageError(f"there is no speed {speed!r}; there are {', '.join(native.SPEEDS)}, {UNKNOWN_SPEED}")
            filters["speed"] = Filter("speed IS NULL" if speed == UNKNOWN_SPEED else f"speed = '{speed}'")
        if (result := selection.get("result")) is not None and not self.player_result:
            filters["result"] = result_filter(result)
        if (eco := selection.get("eco")) is not None:
            filters["eco"] = eco_filter(eco)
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
