"""Conditions on ratings, year and result as bounds, which an index run decides far faster than DuckDB can."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from pgnlake.ext.game_summary import MAX_SUMMARY_VALUE, RESULTS, Bounds
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.conditions import Node, enclosed, one_condition, syntax_tree

Term: TypeAlias = tuple[str | None, str, int | str | None]
"""An operand of AND, as a column, an operator and a constant. None stands for any other expression."""

IS_NULL = "IS NULL"
_OTHER_TERM: Term = None, "", None

_OPERATORS = {
    "COMPARE_EQUAL": "=",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
}
_BARE_TERM = re.compile(
    r"\s*(\w+)(?:\s*([<>]=?|=)\s*(?:(\d{1,9})|'([^']*)')|\s+is\s+null)\s*", re.ASCII | re.IGNORECASE
)
_BARE_BETWEEN = re.compile(r"\b(\w+)\s+between\s+(\d+)\s+and\s+(\d+)", re.ASCII | re.IGNORECASE)
_AND = re.compile(r"\sand\s", re.ASCII | re.IGNORECASE)

_MAX_CACHED = 256
_parsed_terms: dict[str, list[Term]] = {}  # they depend on the text alone, so every database shares them


class Filter(NamedTuple):
    """The condition on `games` that a keyword stands for. `terms` says the same in a form that the index can test."""

    sql: str
    terms: Sequence[Term] = (_OTHER_TERM,)


def range_filter(columns: Iterable[str], least: int | None, most: int | None) -> Filter:
    """Return the filter that keeps each of the columns within a range, which includes its ends."""
    ends = [(operator, int(number)) for operator, number in ((">=", least), ("<=", most)) if number is not None]
    terms = [(column, operator, number) for column in columns for operator, number in ends]
    return Filter(" AND ".join(f"{column} {operator} {number}" for column, operator, number in terms), terms)


def bounds_of(terms: Iterable[Term]) -> Bounds | None:
    """Return the bounds within which all the terms hold, or None as soon as a run cannot decide one."""
    ranges = dict.fromkeys(("white_elo", "black_elo", "year"), (0, MAX_SUMMARY_VALUE))
    results = Bounds().results
    for column, operator, value in terms:
        if column == "result" and operator == "=" and isinstance(value, str):
            results &= 1 << RESULTS.index(value) if value in RESULTS else 0
        elif column in ranges and (allowed := _range_of(operator, value)):
            least, most = max(allowed[0], ranges[column][0]), min(allowed[1], ranges[column][1])
            ranges[column] = (least, most) if least <= most else (1, 0)  # an empty range, with ends that fit a run's
        else:
            return None
    return Bounds(**ranges, results=results)


def terms_of(snapshot: Snapshot, condition: str) -> list[Term]:
    """Split a user's condition at its ANDs. Raises QueryError unless it is one expression."""
    # Loading DuckDB's parser takes 0.1 s, far longer than the search, so plain comparisons are read without it.
    texts = _AND.split(_BARE_BETWEEN.sub(r"\1 >= \2 and \1 <= \3", condition))
    bare = [term for text in texts if (term := _BARE_TERM.fullmatch(text))]
    if len(bare) == len(texts):
        return [(term[1].lower(), term[2] or IS_NULL, int(term[3]) if term[3] else term[4]) for term in bare]
    if (terms := _parsed_terms.get(condition)) is None:
        one_condition(condition)
        with snapshot.connection() as connection:
            tree = syntax_tree(connection, f"SELECT {enclosed(condition)}")
        if len(_parsed_terms) >= _MAX_CACHED:
            _parsed_terms.clear()
        terms = _parsed_terms[condition] = _node_terms(tree["statements"][0]["node"]["select_list"][0])
    return terms


def _range_of(operator: str, value: int | str | None) -> tuple[int, int] | None:
    """Return the numbers that meet a term. A run stores NULL as 0, and NULL meets no comparison."""
    if operator == IS_NULL:
        return 0, 0
    if not isinstance(value, int):
        return None
    least = 1 if "<" in operator else max(value + (operator == ">"), 1)
    return least, MAX_SUMMARY_VALUE if ">" in operator else value - (operator == "<")


def _node_terms(node: Node) -> list[Term]:
    match node["type"]:
        case "CONJUNCTION_AND":
            return [term for child in node["children"] for term in _node_terms(child)]
        case "COMPARE_BETWEEN":
            column = _column(node["input"])
            return [(column, ">=", _constant(node["lower"])), (column, "<=", _constant(node["upper"]))]
        case "OPERATOR_IS_NULL":
            return [(_column(node["children"][0]), IS_NULL, None)]
        case kind if kind in _OPERATORS:
            return [(_column(node["left"]), _OPERATORS[kind], _constant(node["right"]))]
    return [_OTHER_TERM]


def _column(node: Node) -> str | None:
    return ".".join(node["column_names"]).lower() if node["class"] == "COLUMN_REF" else None


def _constant(node: Node) -> int | str | None:
    literal = node["literal"] if node["class"] == "CONSTANT" else {}
    if literal.get("kind") == "INTEGER" and re.fullmatch("[0-9]{1,9}", literal["text"]):
        return int(literal["text"])
    return literal["text"] if literal.get("kind") == "STRING" else None
