"""The SQL functions. Those whose names start with _ serve the views and are not for users."""

from collections.abc import Callable
from functools import partial
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from pgnlake.ext import native
from pgnlake.ext.arrow import Array, as_one_array, list_array, number_array, presence
from pgnlake.ext.game_summary import ARRIVAL, Arrivals
from pgnlake.store import schemas

from . import kernels

_SQL_TYPES: dict[pa.DataType, str] = {
    schemas.TEXT: "VARCHAR",
    schemas.LABEL: "VARCHAR",
    schemas.MOVE_TEXT: "VARCHAR",
    schemas.SOURCE: "VARCHAR",
    schemas.BLOB: "BLOB",
    schemas.WHOLE: "INTEGER",
    schemas.ID: "BIGINT",
    schemas.SECONDS: "DOUBLE",
    pa.bool_(): "BOOLEAN",
    pa.date32(): "DATE",
    pa.timestamp("ms", "UTC"): "TIMESTAMPTZ",
}

_PARAMETER_TYPES = {"packed_moves": "BLOB", "number": "BIGINT"}  # any other is text

# DuckDB frees a connection's functions as it closes, though a stream or a cursor may go on calling them, and crash.
# So each name has one function, for all connections and for good.
_functions: dict[str, Callable[..., Array]] = {}


def sql_type(arrow_type: pa.DataType) -> str:
    return _SQL_TYPES[arrow_type]


def create_functions(connection: duckdb.DuckDBPyConnection) -> None:
    for name, (parameters, returns, audience) in native.SQL_FUNCTIONS.items():
        if audience != "python":
            _create_scalar(connection, name, parameters, returns, is_public=audience == "users")
    for column, arrow_type in kernels.REPLAYED_TYPES.items():
        parameters = ["BLOB", "BLOB"] if column in schemas.READINGS.names else ["BLOB"]
        create_function(
            connection,
            f"_each_{column}",
            partial(kernels.replay, column),
            parameters,
            f"{sql_type(arrow_type)}[]",
        )
    cases = " ".join(f"WHEN {nag} THEN '{symbol}'" for nag, symbol in native.GLYPH_SIGNS)
    connection.execute(f"CREATE MACRO _glyph_symbol(nag) AS CASE nag {cases} END")


def _create_scalar(
    connection: duckdb.DuckDBPyConnection, name: str, parameters: list[str], returns: str, *, is_public: bool
) -> None:
    """Create a function of the core's table. A macro gives it its default variant, or makes a list of its words."""
    needs_macro = "variant" in parameters or returns == "VARCHAR[]"
    inner_name = name if is_public and not needs_macro else f"_{name}"
    types = [_PARAMETER_TYPES.get(parameter, "VARCHAR") for parameter in parameters]
    create_function(connection, inner_name, partial(kernels.call, name), types, returns.removesuffix("[]"))
    if is_public and needs_macro:
        signature = ", ".join(parameters)
        body = f"{inner_name}({signature})"
        if returns == "VARCHAR[]":
            body = f"list_sort(string_split({body}, ' ')[:-2])"
        signature = signature.replace("variant", "variant := ''")
        connection.execute(f"CREATE MACRO {name}({signature}) AS {body}")


def create_search_functions(
    connection: duckdb.DuckDBPyConnection,
    arrivals: Callable[[int, str, str], Arrivals],
    openings: Callable[[int, Array], Array],
) -> None:
    """Each is first given the number of the commit that its query began on. Every call must give the same two."""

    def name_games(commits: Array, packed_moves: Array) -> Array:
        return openings(commits[0].as_py(), packed_moves) if len(commits) else pa.nulls(0)

    def search(commits: Array, fens: Array, variants: Array) -> Array:
        rows = zip(commits, fens, variants, strict=True)
        parts = [arrivals(commit.as_py(), str(fen), str(variant)) for commit, fen, variant in rows]
        found = np.concatenate([np.empty(0, ARRIVAL), *parts])
        games = pa.StructArray.from_arrays(
            [number_array(found["game_id"]), number_array(found["ply"])], ["game_id", "ply"]
        )
        return list_array(np.array([len(part) for part in parts], np.int64), games)

    # Marked as having side effects, or DuckDB would fold a call into a constant, one slow value a game.
    games = "STRUCT(game_id BIGINT, ply INTEGER)[]"
    create_function(connection, "_arrivals", search, ["BIGINT", "VARCHAR", "VARCHAR"], games, side_effects=True)
    create_function(
        connection, "_opening", name_games, ["BIGINT", "BLOB"], "STRUCT(ply INTEGER, eco VARCHAR, name VARCHAR)[]"
    )


def create_function(
    connection: duckdb.DuckDBPyConnection,
    name: str,
    kernel: Callable[..., Array],
    parameters: list[str],
    returns: str,
    *,
    side_effects: bool = False,
) -> None:
    """Rows with a NULL argument give NULL, and the kernel may itself return NULL."""

    def over_chunks(*arguments: Any) -> Array:
        arrays = [as_one_array(each) for each in arguments]
        if not any(array.null_count for array in arrays):
            return kernel(*arrays)
        return _over_present_rows(kernel, arrays)

    # DuckDB counts a function's parameters, and does not understand *arguments.
    by_count = (lambda a: over_chunks(a), lambda a, b: over_chunks(a, b), lambda a, b, c: over_chunks(a, b, c))
    function: Any = _functions.setdefault(name, by_count[len(parameters) - 1])
    options: dict[str, Any] = {"type": "arrow", "null_handling": "special", "side_effects": side_effects}
    types: Any = [connection.sqltype(parameter) for parameter in parameters]
    connection.create_function(name, function, types, connection.sqltype(returns), **options)


def _over_present_rows(kernel: Callable[..., Array], arrays: list[Array]) -> Array:
    is_present = np.logical_and.reduce([presence(array) for array in arrays])
    rows = number_array(np.flatnonzero(is_present))
    values = kernel(*(array.take(rows) for array in arrays))
    return values.take(number_array(np.cumsum(is_present) - 1, is_present))
