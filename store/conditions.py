"""What counts as a condition: one SQL expression, of type BOOLEAN. DuckDB is imported when first needed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from .errors import QueryError, UsageError

if TYPE_CHECKING:
    import duckdb

Where: TypeAlias = str | Sequence[str] | None
Node: TypeAlias = dict[str, Any]

_BOOLEAN_FUNCTIONS = {
    *("~~", "!~~", "~~*", "!~~*", "~~~", "^@"),  # LIKE and ILIKE, with and without NOT; GLOB; and starts_with
    *("contains", "starts_with", "ends_with", "regexp_matches", "regexp_full_match"),
}
_MAX_REMEMBERED = 256
_known_boolean: set[str] = set()


def condition_list(where: Where) -> tuple[str, ...]:
    """Return the conditions as a tuple, without checking their SQL."""
    if where is None or isinstance(where, str):
        return () if where is None else (where,)
    if isinstance(where, bytes) or not isinstance(where, Sequence) or not all(isinstance(each, str) for each in where):
        raise UsageError("where is a condition as text, or a list of them")
    return tuple(where)


def one_condition(where: Where) -> str | None:
    """Join conditions by AND; a single one comes back as given. Raises QueryError unless each is one expression.

    Put the result in a query with `enclosed`, and test its type there with `require_boolean`.
    """
    conditions = condition_list(where)
    for condition in conditions:
        require_one_expression(condition, "condition")
    return conditions[0] if len(conditions) == 1 else " AND ".join(map(enclosed, conditions)) or None


def enclosed(condition: str) -> str:
    """Put a condition in brackets, on a line of its own: it may end with a comment, and errors quote the line."""
    return f"(\n{condition}\n)"


def require_boolean(connection: duckdb.DuckDBPyConnection, condition: str, table: str = "games") -> None:
    """Raise QueryError unless a condition on `table` is BOOLEAN, and so is each operand of its AND, OR and NOT.

    DuckDB would cast a number or a text, so that `year = 2023 OR 2024` held for every game. No row is read.
    """
    query = f"SELECT {enclosed(condition)} FROM {table}"
    if query in _known_boolean:
        return
    tree = syntax_tree(connection, query)
    select = tree["statements"][0]["node"]
    # Binding takes as long as a small search, so it is left for what the syntax does not settle.
    doubtful = [node for node in _operands(select["select_list"][0]) if not _is_always_boolean(node)]
    if doubtful:
        select["select_list"] = doubtful
        operands = connection.sql(_call(connection, "json_deserialize_sql", json.dumps(tree)))
        for name, sql_type in zip(operands.columns, map(str, operands.types), strict=True):
            if sql_type != "BOOLEAN":
                raise QueryError(f"a condition must be true or false, but {name} is of type {sql_type}")
    # A subquery's table may have other types the next time.
    if not any(node.get("class") == "SUBQUERY" for node in nodes_in(doubtful)):
        if len(_known_boolean) >= _MAX_REMEMBERED:
            _known_boolean.clear()
        _known_boolean.add(query)


def require_text(sql: str, subject: str) -> None:
    """Raise QueryError for SQL that is empty, or that DuckDB could not be given."""
    if not sql.strip():
        raise QueryError(f"a {subject} cannot be empty")
    if re.search("[\0\ud800-\udfff]", sql):
        raise QueryError(f"the {subject} is not UTF-8 text")


def syntax_tree(connection: duckdb.DuckDBPyConnection, query: str) -> Node:
    """Parse a SELECT statement with DuckDB's parser."""
    try:
        tree: Node = json.loads(_call(connection, "json_serialize_sql", query))
    except RecursionError:
        raise QueryError("the SQL is nested too deeply") from None
    if tree["error"]:
        raise QueryError(tree["error_message"])
    return tree


def nodes_in(tree: Node | list[Node]) -> Iterator[Node]:
    """Yield every node of a syntax tree, in no set order."""
    waiting: list[object] = [tree]
    while waiting:
        part = waiting.pop()
        if isinstance(part, dict):
            yield part
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part


@lru_cache(_MAX_REMEMBERED)
def require_one_expression(sql: str, subject: str) -> None:
    import duckdb

    require_text(sql, subject)
    fault = f"a {subject} must be one SQL expression, and {{!r}} is not: {{}}"
    try:
        duckdb.SQLExpression(sql)
    except duckdb.Error as error:
        cause = "it is a list" if isinstance(error, duckdb.InvalidInputException) else error
        raise QueryError(fault.format(sql, cause)) from None
    # SQLExpression parses an item of a SELECT list, which may also have an alias. CASE takes only an expression.
    try:
        duckdb.SQLExpression(f"CASE WHEN\n{sql}\nTHEN 1 END")
    except duckdb.Error:
        raise QueryError(fault.format(sql, "it has an alias, or a stray word, comma or semicolon")) from None


def _operands(expression: Node) -> Iterator[Node]:
    waiting = [expression]
    while waiting:
        node = waiting.pop()
        if node["class"] == "CONJUNCTION" or node["type"] == "OPERATOR_NOT":
            waiting += reversed(node["children"])
        else:
            yield node


def _is_always_boolean(node: Node) -> bool:
    """Tell whether the syntax alone shows a BOOLEAN: a comparison, IS NULL, a test of text, EXISTS or IN."""
    return (
        node["type"].startswith(("COMPARE_", "OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL"))
        or node.get("function_name") in _BOOLEAN_FUNCTIONS
        or node.get("subquery_type") in ("EXISTS", "ANY")
    )


def _call(connection: duckdb.DuckDBPyConnection, function: str, text: str) -> str:
    # A literal, since DuckDB loads pandas, if it is there, to look at a parameter.
    literal = "'" + text.replace("'", "''") + "'"
    return str(connection.execute(f"SELECT {function}({literal})").fetchall()[0][0])
