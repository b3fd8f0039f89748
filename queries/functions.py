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

_PARAMETERS = {
    "_variant_number": ["VARCHAR"],
    "_position_key": ["VARCHAR", "BIGINT"],
    "_epd": ["VARCHAR", "BIGINT"],
    "_pack": ["VARCHAR", "BIGINT"],
    "_last_fen": ["BLOB"],
    "_legal_moves": ["VARCHAR", "BIGINT"],
    "_square_number": ["VARCHAR"],
    "_piece_at": ["VARCHAR", "BIGINT"],
    "material": ["VARCHAR"],
    "fen_at": ["BLOB", "BIGINT"],
    "movetext": ["BLOB"],
    "_fen_before": ["VARCHAR", "BIGINT"],
}

# DuckDB frees a connection's functions as it closes, though a stream or a cursor may go on calling them, and crash.
# So each name has one function, for all connections and for good.
_functions: dict[str, Callable[..., Array]] = {}


def sql_type(arrow_type: pa.DataType) -> str:
    return _SQL_TYPES[arrow_type]


def create_functions(connection: duckdb.DuckDBPyConnection) -> None:
    for name, parameters in _PARAMETERS.items():
        kernel = name.lstrip("_")
        create_function(
            connection,
            name,
            partial(kernels.call, kernel),
            parameters,
            sql_type(kernels.FUNCTION_TYPES[kernel]),
        )
    for column, arrow_type in kernels.REPLAYED_TYPES.items():
        parameters = ["BLOB", "BLOB"] if column in schemas.READINGS.names else ["BLOB"]
        create_function(
            connection,
            f"_each_{column}",
            partial(kernels.replay, column),
            parameters,
            f"{sql_type(arrow_type)}[]",
        )
    create_function(connection, "pattern_ply", kernels.pattern_ply, ["BLOB", "VARCHAR"], "INTEGER")
    symbols = dict(reversed(native.GLYPH_SIGNS))
    cases = " ".join(f"WHEN {nag} THEN '{symbol}'" for nag, symbol in sorted(symbols.items()))
    connection.execute(f"CREATE MACRO _glyph_symbol(nag) AS CASE nag {cases} END")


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
