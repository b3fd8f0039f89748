"""Every spelling in a database, which is a pair of a name and a FIDE id, with a summary of its games."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pgnlake.ext.arrow import as_one_array, number_array, table_numbers
from pgnlake.ext.game_summary import player_keys
from pgnlake.queries.players.names.index import NameIndex
from pgnlake.queries.results import fetch, fetch_with
from pgnlake.queries.view_sql import sql_file

from .careers import Career


@dataclass(frozen=True, order=True)
class Spelling:
    name: str
    """Empty if its games have none."""
    fide_id: int
    """0 if its games have none."""
    row: int = field(compare=False)
    games: int = field(compare=False)
    career: Career = field(compare=False)


class SpellingTable:
    """Holds the spellings as arrays, since there may be millions. One becomes an object only when asked for."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        rows = fetch(connection, sql_file("players/spellings"))
        self.names: Any = as_one_array(rows["name"])
        self.fide_ids = table_numbers(rows, "fide_id")
        self.games = table_numbers(rows, "games")
        self._years = [table_numbers(rows, name) for name in ("first_year", "last_year", "last_unrated_year")]
        self._ratings = as_one_array(rows["ratings"])
        self._rows_by_id = self.fide_ids.argsort(kind="stable")
        self._sorted_ids = self.fide_ids[self._rows_by_id]
        self._keys = player_keys(self.names, as_one_array(rows["fide_id"]))
        self.index = NameIndex(rows)
        self._meetings = self._find_meetings(connection)

    def name(self, row: int) -> str:
        return str(self.names[row].as_py())

    def spelling(self, row: int) -> Spelling:
        ratings = tuple((each["year"], each["rating"]) for each in self._ratings[row].as_py() or ())
        first, last, last_unrated = (int(years[row]) for years in self._years)
        career = Career(first, last, last_unrated, ratings)
        return Spelling(self.name(row), int(self.fide_ids[row]), row, int(self.games[row]), career)

    def rows_with_id(self, fide_id: int) -> list[int]:
        first, end = self._sorted_ids.searchsorted([fide_id, fide_id + 1]) if fide_id else (0, 0)
        rows: list[int] = self._rows_by_id[first:end].tolist()
        return rows

    def rows_with_name(self, name: str) -> list[int]:
        return [row for row in self.index.may_fit(name) if self.name(row) == name]

    def rows_sharing_an_id(self) -> NDArray[np.int64]:
        later = self._sorted_ids[1:]
        return self._rows_by_id[1:][np.flatnonzero((later == self._sorted_ids[:-1]) & (later != 0))]

    def index_keys(self, spellings: Iterable[Spelling]) -> list[int] | None:
        """Return the position index's keys for these spellings, or None if another spelling shares one of the keys."""
        rows = {spelling.row for spelling in spellings}
        keys = {int(self._keys[row]) for row in rows}
        is_exact = sum(int(np.count_nonzero(self._keys == key)) for key in keys) == len(rows)
        return sorted(keys) if is_exact else None

    def have_met(self, one: Spelling, other: Spelling) -> bool:
        return (one.row, other.row) in self._meetings or (other.row, one.row) in self._meetings

    def _find_meetings(self, connection: duckdb.DuckDBPyConnection) -> set[tuple[int, int]]:
        """Return the pairs of rows that share a surname and have played each other, and so are two people."""
        rows, surnames = self.index.namesakes()
        # Two FIDE ids are two people anyway.
        matters = np.isin(surnames, surnames[self.fide_ids[rows] == 0])
        rows, surnames = rows[matters], surnames[matters]
        if len(rows) == 0:
            return set()
        columns = {"row": rows, "surname": surnames, "fide_id": self.fide_ids[rows]}
        table = pa.table({name: number_array(numbers) for name, numbers in columns.items()})
        namesakes = table.append_column("name", self.names.take(table["row"]))
        pairs = fetch_with(connection, sql_file("players/namesakes_met"), {"_namesakes": namesakes})
        return set(zip(table_numbers(pairs, "white").tolist(), table_numbers(pairs, "black").tolist(), strict=True))
