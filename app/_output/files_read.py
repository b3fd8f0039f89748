"""The files that a query reads, as far as its text shows."""

import glob
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import duckdb

from pgnlake.store.conditions import Node, nodes_in, syntax_tree
from pgnlake.store.duck import connect_bare
from pgnlake.store.errors import QueryError

# A text, a quoted name, a parameter, or a bare name such as list.csv.
_WORD = re.compile(r"""'((?:[^']|'')*)'|"((?:[^"]|"")*)"|\$(\w+)|([\w.]+)|--.*""")


def files_read_by(query: str, parameters: Mapping[str, str]) -> Iterator[str]:
    """Yield the paths that a query names, with globs expanded. A name that it computes cannot be seen."""
    for name in _names_read(query, {name.lower(): text for name, text in parameters.items()}):
        pattern = os.path.expanduser(name)  # noqa: PTH111 (a Path raises for an unknown user)
        yield pattern
        yield from glob.iglob(pattern, recursive=True)  # noqa: PTH207 (it may be absolute)


def _names_read(query: str, parameters: Mapping[str, str]) -> Iterator[str]:
    """Yield the names in `FROM 'a.csv'`, and in the first argument of functions such as read_csv."""
    trees, others = [], []
    # What cannot be parsed is reported when it is run.
    with connect_bare(threads=1) as connection, suppress(duckdb.Error, UnicodeError, TypeError):
        for statement in connection.extract_statements(query):
            try:
                trees.append(syntax_tree(connection, statement.query))
            except QueryError:
                others.append(statement.query or query)  # those that a PIVOT becomes have no text of their own
    for text in others:
        yield from _possible_names(text, parameters)
    for node in nodes_in(trees):
        if node.get("type") == "BASE_TABLE" and "." in (name := ".".join(node["qualified_name"]["path"])):
            yield name
        elif node.get("type") == "TABLE_FUNCTION":
            function = node["function"].get("function_name", "").lower()
            if function.startswith(("read_", "parquet_", "sniff_")):
                for first in node["function"]["arguments"][:1]:
                    yield from _texts_of(first["expression"], parameters)


def _possible_names(statement: str, parameters: Mapping[str, str]) -> Iterator[str]:
    """Yield all that looks like a file's name. This is for statements other than SELECT, which have no syntax tree."""
    for text, quoted, parameter, bare in _WORD.findall(statement):
        name = text.replace("''", "'") or quoted.replace('""', '"') or parameters.get(parameter.lower(), bare)
        if "." in name or (name.strip("*") and not bare):  # '*' is a result, and a bare word is a table or a column
            yield name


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
