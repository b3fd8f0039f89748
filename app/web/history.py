"""How often a search's games were played, year by year."""

from collections import Counter, defaultdict
from typing import Any, cast

from pgnlake import Selection
from pgnlake._page.line import ORTHODOX
from pgnlake._page.pinned import PinnedDatabase

from .fields import Fields, line_in, selection_in

_MAX_MOVES = 3
# What a game is chosen by before any of its positions is looked at.
_ON_TAGS = ("player", "opponent", "color", "speed", "min_elo", "max_elo", "min_year", "max_year", "variant")


def describe_history(db: PinnedDatabase, fields: Fields) -> dict[str, Any]:
    """Return for each year the search's `games`, and their most played `moves`. A year has at most four digits.

    They are `among` those that meet the filters on tags. That is None if a share would say nothing: if no position or
    scan is given, or only the nearest games are taken.
    """
    selection = selection_in(fields, line_in(fields))
    search = db.rank(selection)
    found = among = search.count_by("year")
    if has_share := search.plan.has_hits and not search.plan.is_similar:
        among = _count_searched(db, selection)
    moves = defaultdict(list)
    for row in search.history().to_pylist() if search.plan.can_count_moves else []:
        moves[row["year"]].append({"san": row["san"], "share": row["share"]})
    years = [
        {
            "year": year,
            "games": found[year,],
            "among": among[year,] if has_share else None,
            "moves": moves[year][:_MAX_MOVES],
        }
        for year in sorted(year for (year,) in among if year)
    ]
    return {"years": years, "undated": found[None,]}


def _count_searched(db: PinnedDatabase, selection: Selection) -> Counter[tuple[Any, ...]]:
    """Count by year the games that were looked at. With no variant named, those are of standard chess and Chess960."""
    on_tags = cast(Selection, {name: value for name, value in selection.items() if name in _ON_TAGS})
    counts: Counter[tuple[Any, ...]] = Counter()
    for (year, variant), games in db.rank(on_tags).count_by("year", "variant").items():
        if selection.get("variant") or variant in ORTHODOX:
            counts[year,] += games
    return counts
