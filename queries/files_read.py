"""The files that a query reads, as far as its text shows."""

import glob
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

import duckdb

from pgnlake.store.conditions import Node, nodes_in, syntax_tree
from pgnlake.store.duck import connect_bare
from pgnlake.store.errors import QueryError


def files_read_by(query: str, parameters: Mapping[str, str]) -> Iterator[str]:
    """A name that the query computes cannot be seen."""
    for name in _names_read(query, {name.lower(): text for name, text in parameters.items()}):
        pattern = os.path.expanduser(name)  # noqa: PTH111 (a Path raises for an unknown user)
        yield pattern
        yield from glob.iglob(pattern, recursive=True)  # noqa: PTH207 (it may be absolute)


def _names_read(query: str, parameters: Mapping[str, str]) -> Iterator[str]:
    """Those in `FROM 'a.csv'`, and in the first argument of functions such as read_csv."""
    trees = []
    # What cannot be parsed is reported when it is run. Only a SELECT has a tree.
    with connect_bare(threads=1) as connection, suppress(duckdb.Error, UnicodeError, TypeError):
        for statement in connection.extract_statements(query):
            with suppress(QueryError):
                trees.append(syntax_tree(connection, statement.query))
    for node in nodes_in(trees):
        if node.get("type") == "BASE_TABLE" and "." in (name := ".".join(node["qualified_name"]["path"])):
            yield name
        elif node.get("type") == "TABLE_FUNCTION":
            function = node["function"].get("function_name", "").lower()
            if function.startswith(("read_", "parquet_", "sniff_")):
                for first in node["function"]["arguments"][:1]:
                    yield from _texts_of(first["expression"], parameters)


def _texts_of(argument: Node, parameters: Mapping[str, str]) -> Iterator[str]:
    if argument["class"] == "CONSTANT" and argument["literal"]["kind"] == "STRING":
        yield argument["literal"]["text"]
    elif argument["class"] == "COLUMN_REF":  # a name in double quotes
        yield ".".join(argument["column_names"])
    elif argument["class"] == "PARAMETER" and argument["identifier"].lower() in parameters:
        yield parameters[argument["identifier"].lower()]
    elif argument.get("function_name") == "list_value":
        for item in argument["arguments"]:
            yield from _texts_of(item["expression"], parameters)
