"""Conditions on ratings, year and result as bounds, which an index run decides far faster than DuckDB can."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pgnlake.ext.game_summary import MAX_SUMMARY_VALUE, RESULTS, Bounds
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.conditions import Node, enclosed, one_condition, syntax_tree

_NUMBER_COLUMNS = ("white_elo", "black_elo", "year")
_OPERATORS = {
    "COMPARE_EQUAL": "=",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
}
_BARE_COMPARISON = re.compile(r"\s*(\w+)\s*([<>]=?|=)\s*(?:(\d{1,9})|'([^']*)')\s*", re.ASCII)
_BARE_BETWEEN = re.compile(r"\b(\w+)\s+between\s+(\d+)\s+and\s+(\d+)", re.ASCII | re.IGNORECASE)
_AND = re.compile(r"\sand\s", re.ASCII | re.IGNORECASE)

_MAX_CACHED = 256
_cached_bounds: dict[str, Bounds | None] = {}


class Filter(NamedTuple):
    """A condition on `games` that a keyword stands for: as SQL and, if a run can decide it, as bounds."""

    sql: str
    bounds: Bounds | None = None


def range_filter(columns: Iterable[str], least: int | None, most: int | None) -> Filter:
    """Return the filter that keeps each of the columns within a range, which includes its ends."""
    ends = [(operator, number) for operator, number in ((">=", least), ("<=", most)) if number is not None]
    terms = [(column, operator, number) for column in columns for operator, number in ends]
    sql = " AND ".join(f"{column} {operator} {number:d}" for column, operator, number in terms)
    return Filter(sql, intersection(_comparison_bounds(*term) for term in terms))


def intersection(all_bounds: Iterable[Bounds | None]) -> Bounds | None:
    """Return the bounds that hold where all of these do, or None as soon as one of them is None."""
    joint = None
    for bounds in all_bounds:
        if bounds is None:
            return None
        if joint is not None:
            white, black, year = (
                (max(a[0], b[0]), min(a[1], b[1])) for a, b in zip(joint[:3], bounds[:3], strict=True)
            )
            bounds = Bounds(white, black, year, joint.results & bounds.results)
        joint = bounds
    return joint


def bounds_of_sql(snapshot: Snapshot, condition: str) -> Bounds | None:
    """Return the bounds that mean the same as a user's condition, or None if there are none.

    Raises QueryError unless the condition is one expression.
    """
    # DuckDB takes 0.1 s to load and 0.4 ms to parse, which is longer than such a search. Bare comparisons do without.
    terms = _AND.split(_BARE_BETWEEN.sub(r"\1 >= \2 and \1 <= \3", condition))
    if bounds := intersection(map(_bare_comparison_bounds, terms)):
        return bounds
    if condition in _cached_bounds:
        return _cached_bounds.get(condition)
    one_condition(condition)
    with snapshot.connection() as connection:
        tree = syntax_tree(connection, f"SELECT {enclosed(condition)}")
    if len(_cached_bounds) >= _MAX_CACHED:
        _cached_bounds.clear()
    bounds = _cached_bounds[condition] = _node_bounds(tree["statements"][0]["node"]["select_list"][0])
    return bounds


def _bare_comparison_bounds(text: str) -> Bounds | None:
    if not (term := _BARE_COMPARISON.fullmatch(text)):
        return None
    return _comparison_bounds(term[1].lower(), term[2], int(term[3]) if term[3] else term[4])


def _node_bounds(node: Node) -> Bounds | None:
    kind = node["type"]
    if kind == "CONJUNCTION_AND":
        return intersection(map(_node_bounds, node["children"]))
    if kind == "COMPARE_BETWEEN":
        ends = ((">=", node["lower"]), ("<=", node["upper"]))
        return intersection(_comparison_bounds(_column(node["input"]), sign, _constant(end)) for sign, end in ends)
    if kind == "OPERATOR_IS_NULL":
        return _column_bounds(_column(node["children"][0]), 0, 0)
    if kind in _OPERATORS:
        return _comparison_bounds(_column(node["left"]), _OPERATORS[kind], _constant(node["right"]))
    return None


def _column(node: Node) -> str | None:
    return ".".join(node["column_names"]).lower() if node["class"] == "COLUMN_REF" else None


def _constant(node: Node) -> int | str | None:
    literal = node["literal"] if node["class"] == "CONSTANT" else {}
    if literal.get("kind") == "INTEGER" and re.fullmatch("[0-9]{1,9}", literal["text"]):
        return int(literal["text"])
    return literal["text"] if literal.get("kind") == "STRING" else None


def _comparison_bounds(column: str | None, operator: str, value: int | str | None) -> Bounds | None:
    if column == "result" and operator == "=" and isinstance(value, str):
        return Bounds(results=1 << RESULTS.index(value) if value in RESULTS else 0)
    if not isinstance(value, int):
        return None
    # A run stores NULL as 0, and NULL meets no comparison.
    least = 1 if "<" in operator else max(value + (operator == ">"), 1)
    most = MAX_SUMMARY_VALUE if ">" in operator else min(value - (operator == "<"), MAX_SUMMARY_VALUE)
    return _column_bounds(column, least, most) if least <= most else _column_bounds(column, 1, 0)


def _column_bounds(column: str | None, least: int, most: int) -> Bounds | None:
    return Bounds(**{column: (least, most)}) if column in _NUMBER_COLUMNS else None  # type: ignore[arg-type]
