"""``python -m benchmarks.generate REAL.pgn COUNT OUT.pgn [--seed N]``: write any number of distinct legal games.

Each takes the tags and the opening of a real game, and continues with random moves. So players, openings and
popular positions are those of a real archive, and later positions are rare, as they are there.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import pgnlake
from pgnlake.ext import arrow, native

BATCH_GAMES = 20_000

REAL_GAMES_SQL = r"""
SELECT packed_moves, header || chr(10) AS header, result || chr(10) || chr(10) AS ending
FROM games JOIN (
    SELECT game_id, string_agg(
        '[' || name || ' "' || replace(replace(value, '\', '\\'), '"', '\"') || '"]' || chr(10), '' ORDER BY seq
    ) AS header
    FROM tags GROUP BY game_id
) USING (game_id)
WHERE variant = 'standard' AND complete AND ply_count > 0
ORDER BY game_id
"""


def generate(source: Path, count: int, output: Path, seed: int) -> None:
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        pgnlake.import_pgn(Path(scratch, "db"), source, compact=True, no_index=True)
        with pgnlake.open(Path(scratch, "db")) as db:
            real = db.sql(REAL_GAMES_SQL).combine_chunks()
    if not len(real):
        raise SystemExit(f"{source} has no tagged game of standard chess")
    join: Any = pc.binary_join_element_wise
    with output.open("wb") as file:
        for first in range(0, count, BATCH_GAMES):
            numbers = np.arange(first, min(count, first + BATCH_GAMES))
            packed, header, ending = map(arrow.as_one_array, real.take(numbers % len(real)).columns)
            branched = native.apply("branch", arrow.borrow_strings(packed), numbers + (seed % 2**22 << 40))
            blobs = arrow.borrow_strings(arrow.to_array(branched, pa.large_binary()))
            moves = arrow.to_array(native.apply("movetext", blobs), pa.large_string()).cast(pa.string())
            file.write(arrow.joined_bytes(join(header, join(moves, ending, " "), "")))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.generate", description=__doc__)
    parser.add_argument("source", type=Path, help="real games")
    parser.add_argument("count", type=int)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args(argv)
    generate(arguments.source, arguments.count, arguments.output, arguments.seed)


if __name__ == "__main__":
    main()
