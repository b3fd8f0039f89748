"""What a search implies for its sheet of diagrams: a title, and how long the solutions are."""

import re

from pgnlake.queries.search.names import preset_named, split_side
from pgnlake.queries.search.plan import Plan

from .export_options import ExportOptions

_PUZZLE_PLIES = 9
_TACTIC_PLIES = 3  # the move, the reply, and the move that collects
_SACRIFICE_PLIES = 7  # its point comes later
_MAX_PLIES = 2**31


def sheet_title(plan: Plan) -> str:
    """Name the motif, the preset and the material that are searched for."""
    if not (scan := plan.scan):
        return "Diagrams"
    preset = plan.selection.get("preset")
    names = [scan.motif, preset and preset_named(split_side("preset", preset)[0])]
    words = [name.replace("_", " ").replace("queens", "queen's").capitalize() for name in names if name]
    return ", ".join(filter(None, (*words, scan.material))) or "Diagrams"


def solution_plies(plan: Plan, options: ExportOptions) -> int:
    """Return how many plies a solution shows, or 0 if the diagrams have nothing to solve."""
    if options.is_at_ply:
        return 0
    if not plan.has_hits:
        return _PUZZLE_PLIES
    return min((options.before or 0) + _plies_from_match(plan) if options.plies is None else options.plies, _MAX_PLIES)


def _plies_from_match(plan: Plan) -> int:
    if not (plan.scan and plan.line_search.is_about_move):
        return 0
    scan = plan.scan
    text = " ".join(filter(None, (*scan.patterns[-1:], scan.preset and scan.preset.pattern)))
    series = [moves.count(",") + 1 for moves in re.findall(r"move:[^\s|]+", text)]
    is_sacrifice = scan.motif == "sacrifice" or "motif:sacrifice" in text
    return max([_SACRIFICE_PLIES if is_sacrifice else _TACTIC_PLIES, *series])
