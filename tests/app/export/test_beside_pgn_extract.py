"""The manual's commands for pgn-extract's flags give the games that it does."""

import random
import subprocess
from pathlib import Path

import pytest
from helpers.command_line import CLASSICS
from helpers.export_format import PGN_EXTRACT
from helpers.support import rows, write_pgn
from helpers.trees import random_tree

import pgnlake

pytestmark = pytest.mark.skipif(not PGN_EXTRACT, reason="pgn-extract is not installed")

CONTENTS = [
    "SELECT white, black, result, list(fen ORDER BY ply) FROM games JOIN positions USING (game_id) "
    "GROUP BY game_id, white, black, result ORDER BY game_id",
    "SELECT game_id, fen FROM variations ORDER BY ALL",
    "SELECT game_id, ply, nag FROM nags ORDER BY ALL",
    "SELECT game_id, ply, text FROM comments ORDER BY ALL",
]


def contents(folder):
    found = {}
    for path in Path(folder).glob("*.pgn"):
        with pgnlake.open(path) as db:
            found[path.name] = [rows(db, query) for query in CONTENTS]
    return found


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["--no-comments", "--no-nags", "--no-variations"], ["-C", "-N", "-V"]),
        (["--where", "white LIKE 'Anderssen%'"], ["-TwAnderssen"]),
        (["--where", "ply_count BETWEEN 40 AND 60"], ["-pl40", "-pu60"]),
        (["--moves", "1. e4 e5 2. Nf3"], ["-xline"]),
        (["--pattern", "mate"], ["--checkmate"]),
        (["--plies", "9", "--no-variations", "--limit", "12"], ["--plylimit", "9", "-V", "--stopafter", "12"]),
        (["--split-every", "10"], ["-#10"]),
        (["--split-by", "eco[1]", "--where", "eco IS NOT NULL"], ["-E1", "-teco"]),
    ],
    ids=lambda flags: flags[0],
)
def test_the_games_are_the_same(run, in_scratch, ours, theirs):
    rng = random.Random(8)
    source = write_pgn(Path("in.pgn"), "\n\n".join([CLASSICS.read_text(), *(str(random_tree(rng)) for _ in range(9))]))
    is_split = "split" in ours[0]
    for folder in ("ours", "theirs"):
        Path(folder).mkdir()
    Path("theirs/line").write_text("1. e4 e5 2. Nf3\n")
    Path("theirs/eco").write_text("".join(f'ECO "{letter}"\n' for letter in "ABCDE"))
    assert run("export", source, *ours, "-o", "ours" if is_split else "ours/out.pgn").status == 0
    output = [] if is_split else ["-o", "out.pgn"]
    subprocess.run([PGN_EXTRACT, "-s", "--quiet", *theirs, *output, "../in.pgn"], cwd="theirs", check=True)
    assert contents("ours") == contents("theirs") != {}
