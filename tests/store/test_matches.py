"""The boards of a bughouse match are paired the same way in Python and in SQL."""

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from pgnlake.store.matches import MATCH_ID_SQL, in_matches_of, match_ids

GAMES = pa.table({"game_id": [1, 2, 3, 4, 5, 7], "board": [None, "A", "B", "A", "B", None]})


def test_a_match_has_the_id_of_board_a():
    assert match_ids(GAMES).tolist() == [1, 2, 2, 4, 4, 7]
    with duckdb.connect() as connection:
        in_sql = connection.from_arrow(GAMES).select(MATCH_ID_SQL).fetchall()
    assert [match_id for (match_id,) in in_sql] == [None, 2, 2, 4, 4, None]


@pytest.mark.parametrize(("chosen", "whole"), [([], []), ([1], [1]), ([2], [2, 3]), ([3, 7], [2, 3, 7]), ([6], [])])
def test_either_board_brings_the_other(chosen, whole):
    assert GAMES.filter(in_matches_of(GAMES, np.array(chosen, np.int64)))["game_id"].to_pylist() == whole
