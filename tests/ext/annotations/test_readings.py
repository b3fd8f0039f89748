"""Clocks and evaluations come back from their blob as they were written, however they jump about."""

import random

import pytest
from helpers.support import rows

SHUFFLE = ["Nf3", "Nf6", "Ng1", "Ng8"]
MAX_MILLIS = 2**31 - 2
MAX_CENTIPAWNS = 2**30 - 1


def series_of(rng, plies, least, greatest):
    spread, share_missing = 2 ** rng.randrange(33), rng.choice([0, 0, 0.1, 0.5, 0.95])
    unit, value = rng.choice([1, 100, 1000]), rng.choice([0, least, greatest, rng.randint(least, greatest)])
    for _ in range(plies):
        value = min(greatest, max(least, value + rng.randrange(spread) - spread // 2))
        yield None if rng.random() < share_missing else int(value / unit) * unit


def comment_for(millis, centipawns):
    evaluation = "" if centipawns is None else f"[%eval {centipawns / 100:.2f}]"
    return "{" + evaluation + ("" if millis is None else f"[%clk {millis / 1000:.3f}]") + "}"


@pytest.mark.parametrize("compact", [False, True], ids=["default", "compact"])
def test_every_size_of_step_and_gap_comes_back(imported, compact):
    rng, text, expected = random.Random(3), "", []
    for plies in [*range(1, 35)] * 12 + [20_000]:
        clocks = series_of(rng, plies, 0, MAX_MILLIS)
        readings = list(zip(clocks, series_of(rng, plies, -MAX_CENTIPAWNS, MAX_CENTIPAWNS), strict=True))
        moves = (f"{SHUFFLE[ply % 4]} {comment_for(*reading)}" for ply, reading in enumerate(readings))
        text += f'[Event "?"]\n\n{" ".join(moves)} *\n\n'
        expected += [(None if millis is None else millis / 1000, centipawns) for millis, centipawns in readings]
    db = imported(text, compact=compact)
    assert rows(db, "SELECT clock, eval_cp FROM moves ORDER BY game_id, ply") == expected
    assert rows(db, "FROM comments") == []
