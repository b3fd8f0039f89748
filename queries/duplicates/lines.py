"""The candidates: games whose moves equal, begin or continue another's, where the two may be one game.

A long copy shares its first moves with its keeper, whatever the names. A short one shares its players too.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from pgnlake.ext import arrow, native
from pgnlake.ext.game_summary import PLAYER_COLUMNS
from pgnlake.store.matches import match_ids
from pgnlake.store.number_sets import Numbers
from pgnlake.store.rows import hash_columns
from pgnlake.store.schemas import BLOB, ID, WHOLE

from .identity import Relatives

LINE_COLUMNS = ["game_id", "packed_moves", "board", *PLAYER_COLUMNS]
_LINES: dict[str, pa.DataType] = {"bucket": ID, "game_id": ID, "opening": WHOLE, "codes": BLOB, "is_whole": pa.int8()}


class LineMaker:
    def __init__(self, relatives: Relatives) -> None:
        ids = np.array([fide_id for _, fide_id in relatives], np.int64)
        names = arrow.string_array([name for name, _ in relatives])
        hashes = hash_columns(pa.table({"name": names, "id": arrow.number_array(ids, ids != 0)}), ["name", "id"])
        order = hashes.argsort()
        self._spellings = hashes[order]
        self._components = _numbers(hash(component) for component, _ in relatives.values())[order]

    def lines(self, games: pa.Table) -> pa.Table:
        """Return the rows of `native.bucket_lines` for a table with LINE_COLUMNS. A match goes by its first board."""
        games = arrow.rows_where(games, match_ids(games) == arrow.table_numbers(games, "game_id"))
        players = np.zeros(len(games), np.uint64)
        for color in ("white", "black"):
            native.hash_numbers(self._player_keys(games, color), players)
        packed_moves = arrow.borrow_strings(arrow.as_one_array(games["packed_moves"]))
        raw = native.bucket_lines(arrow.table_numbers(games, "game_id"), packed_moves, players)
        return pa.table(arrow.to_arrays(raw, pa.schema(_LINES)))

    def _player_keys(self, games: pa.Table, color: str) -> Numbers:
        """Return a number that is the same for any two spellings that may be one person's."""
        keys = hash_columns(games, [color, f"{color}_fide_id"])
        if not len(self._spellings):
            return keys
        places = np.minimum(self._spellings.searchsorted(keys), len(self._spellings) - 1)
        return np.where(self._spellings[places] == keys, self._components[places], keys)


def shared_lines(lines: pa.Table) -> tuple[Numbers, Numbers]:
    """Return the id and the opening of each row that makes its game a candidate. The table has whole buckets."""
    if not len(lines):
        return _numbers(()), _numbers(())
    buckets, game_ids, openings = (arrow.table_numbers(lines, name) for name in ("bucket", "game_id", "opening"))
    is_whole, codes = (arrow.as_one_array(lines[name]) for name in ("is_whole", "codes"))
    flags = native.shared_lines(buckets.argsort(), buckets, arrow.raw_values(is_whole), arrow.borrow_strings(codes))
    is_shared = np.frombuffer(memoryview(flags), np.bool_)
    return game_ids[is_shared], openings[is_shared]


def _numbers(values: Iterable[int]) -> Numbers:
    return np.fromiter(values, np.int64)
