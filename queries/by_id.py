"""Finding the segments to which a condition on `game_id` confines a query.

DuckDB would find them too, but only by reading the footer of every file.
"""

import re

import numpy as np

from pgnlake.store.conditions import Node, enclosed, nodes_in, syntax_tree
from pgnlake.store.duck import connect_bare
from pgnlake.store.manifest import ALL_IDS, Segment, Segments

# A subquery or a function may read other games than the one that is being tested.
_OWN_ROW_CLASSES = {"BETWEEN", "COLUMN_REF", "COMPARISON", "CONJUNCTION", "CONSTANT", "OPERATOR"}


def segments_allowed_by(condition: str, segments: Segments) -> list[Segment] | None:
    """Return the only segments that the condition need be tested on, or None if that may be all of them."""
    with connect_bare(1) as connection:
        tree = syntax_tree(connection, f"SELECT {enclosed(condition)}")["statements"][0]["node"]["select_list"][0]
    if not {node["class"] for node in nodes_in(tree) if "class" in node} <= _OWN_ROW_CLASSES:
        return None
    ids = ALL_IDS
    for term in tree["children"] if tree["type"] == "CONJUNCTION_AND" else [tree]:
        numbers = _numbers_compared_with_id(term)
        match term["type"], numbers:
            case "COMPARE_EQUAL" | "COMPARE_IN", [_, *_]:
                return [segment for segment, _ in segments.holding(np.array(sorted(numbers), np.int64))]
            case "COMPARE_BETWEEN", [least, most]:
                ids = range(max(ids.start, least), min(ids.stop, most + 1))
            case "COMPARE_GREATERTHAN" | "COMPARE_GREATERTHANOREQUALTO", [least]:
                ids = range(max(ids.start, least), ids.stop)
            case "COMPARE_LESSTHAN" | "COMPARE_LESSTHANOREQUALTO", [most]:
                ids = range(ids.start, min(ids.stop, most + 1))
    return None if ids == ALL_IDS else list(segments.within(ids))


def _numbers_compared_with_id(term: Node) -> list[int]:
    """Return a term's other operands if its first is `game_id` and those are all whole numbers; otherwise none."""
    operands = term.get("children") or [
        term[key] for key in ("left", "right", "input", "lower", "upper") if key in term
    ]
    if not operands or [name.lower() for name in operands[0].get("column_names", ())] != ["game_id"]:
        return []
    literals = [each.get("literal", {}) for each in operands[1:]]
    if all(each.get("kind") == "INTEGER" and re.fullmatch("[0-9]{1,18}", each["text"]) for each in literals):
        return [int(each["text"]) for each in literals]
    return []
