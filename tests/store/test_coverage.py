"""Whether one game has all the moves, notes and clocks of another."""

from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers.support import numbered_games, write_pgn

import pgnlake
from pgnlake.store.coverage import main_line, read_contents
from pgnlake.store.schemas import READ_TABLES


def has_all(keepers, keeper_ids, copies, copy_ids, **options):
    """Tell for each pair of ids whether the keeper has everything of the copy."""
    kept, copied = read_contents(keepers, keeper_ids, **options), read_contents(copies, copy_ids, **options)
    return np.array([kept[keeper].has_all(copied[copy]) for keeper, copy in zip(keeper_ids, copy_ids, strict=True)])


@pytest.fixture
def stored(tmp_path):
    numbers = count()

    def tables_of(pgn):
        folder = tmp_path / f"db-{next(numbers)}"
        pgnlake.import_pgn(folder, write_pgn(folder.with_suffix(".pgn"), pgn), compact=True)
        return {
            name: pq.read_table(folder / name).cast(schema)
            for name, schema in READ_TABLES.items()
            if any(folder.glob(f"{name}/*.parquet"))
        }

    return tables_of


def ids(*numbers):
    return np.array(numbers, np.int64)


ENDING = '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n'
MATCH = '[WhiteA "a"][BlackA "b"][WhiteB "c"][BlackB "d"]\n'
CLOCKS = "1. e4 {[%clk 0:03:00]} e5 {[%clk 0:02:59.9]} 2. Nf3 {[%clk 0:02:58]}"

# The first has all of the second, and more.
RICHER = {
    "an odd beginning": ("1. e4 e5 2. Nf3 Nc6", "1. e4 e5 2. Nf3"),
    "an even beginning": ("1. e4 e5 2. Nf3", "1. e4 e5"),
    "no moves": ("1. e4", '[Event "e"]'),
    "from a FEN": (ENDING + "1. e4 Kd7", ENDING + "1. e4"),
    "a comment": ("1. e4 {a} {b} e5", "1. e4 {b} e5"),
    "a glyph": ("1. e4! e5?", "1. e4 e5 $2"),
    "an earlier variation": ("1. e4 (1. d4) e5 (1... c5 {a} 2. c3!)", "1. e4 e5 (1... c5 {a} 2. c3!)"),
    "a longer variation": ("1. e4 (1. d4 {a} d5)", "1. e4 (1. d4 {a})"),
    "a nested variation": ("1. e4 (1. c4) (1. d4 d5 (1... f5) (1... e6 {a}))", "1. e4 (1. d4 d5 (1... e6 {a}))"),
    "clocks": (CLOCKS, "1. e4 e5 2. Nf3"),
    "more clocks": (CLOCKS, "1. e4 e5 {[%clk 0:02:59.9]} 2. Nf3"),
    "clocks cut short": (CLOCKS, CLOCKS.partition(" 2.")[0]),
    "an evaluation too": ("1. e4 {[%clk 0:03:00] [%eval -0.3]}", "1. e4 {[%clk 0:03:00]}"),
    "a depth": ("1. e4 {[%eval 0.3,20]}", "1. e4 {[%eval 0.3]}"),
    "unread text": ("1. e4 e5 2. Ke3 Nc6", "1. e4 e5"),
    "a cut match": (MATCH + "1A. e4 1B. d4 1a. d5 2A. exd5 1b. e6", MATCH + "1A. e4 1B. d4 1a. d5"),
}
# Each has something that the other lacks.
APART = {
    "moves": ("1. e4 e5", "1. e4 c5"),
    "starts": (ENDING + "1. e4", "1. e4"),
    "variants": ('[Variant "Atomic"]\n1. e4', "1. e4"),
    "a comment's text": ("1. e4 {a}", "1. e4 {b}"),
    "a comment's ply": ("1. e4 {a} e5", "1. e4 e5 {a}"),
    "a comment's line": ("1. e4 {a} (1. d4)", "1. e4 (1. d4 {a})"),
    "a comment's variation": ("1. e4 (1. d4 {a}) (1. c4)", "1. e4 (1. d4) (1. c4 {a})"),
    "an opening comment's variation": ("1. e4 ({a} 1. d4) (1. c4)", "1. e4 (1. d4) ({a} 1. c4)"),
    "glyphs": ("1. e4!", "1. e4?"),
    "a variation's ply": ("1. e4 (1. Nf3) e5 2. d4", "1. e4 e5 2. d4 (2. Nf3)"),
    "a variation's parent": ("1. e4 (1. d4 d5 (1... e6)) (1. c4 d5)", "1. e4 (1. d4 d5) (1. c4 d5 (1... e6))"),
    "moves against notes": ("1. e4 e5", "1. e4 {a}"),
    "a tenth of a second": (CLOCKS, CLOCKS.replace("59.9", "59.8")),
    "a clock's ply": ("1. e4 {[%clk 0:03:00]} e5", "1. e4 e5 {[%clk 0:03:00]}"),
    "time left and spent": ("1. e4 {[%clk 0:00:03]}", "1. e4 {[%emt 0:00:03]}"),
    "centipawns and mate": ("1. e4 {[%eval 0.03]}", "1. e4 {[%eval #3]}"),
    "unread texts": ("1. e4 Ke3 a", "1. e4 Ke3 b"),
    "unknown variants": ('[Variant "Duck"]\n1. e4', '[Variant "Fog"]\n1. e4'),
    "an unknown variant's moves": ('[Variant "Duck"]\n1. e4', '[Variant "Duck"]\n1. d4'),
    "bad FENs": ('[FEN "8/8"]\n1. e4', '[FEN "8/7"]\n1. e4'),
    "a match's order": (MATCH + "1A. e4 1B. d4", MATCH + "1B. d4 1A. e4"),
}


@pytest.mark.parametrize("case", RICHER | APART)
def test_which_game_has_all_of_the_other(stored, case):
    one, other = (stored(text + " *\n") for text in (RICHER | APART)[case])
    pairs = [(one, other), (other, one), (one, one), (other, other)]
    assert [has_all(a, ids(1), b, ids(1)).item() for a, b in pairs] == [case in RICHER, False, True, True]


def test_unread_text_may_be_left_aside(stored):
    games = stored("1. e4 e5 2. Nf3 *\n\n1. e4 e5 2. N")
    assert has_all(games, ids(1), games, ids(2)).tolist() == [False]
    assert has_all(games, ids(1), games, ids(2), with_unread=False).tolist() == [True]


def test_ids_come_in_any_order_from_tables_in_pieces(stored):
    def clocked(first, count):
        return "".join(f'[Round "{n}"]\n1. e4 {{[%emt 0:00:{n % 60:02}]}} *\n\n' for n in range(first, count))

    def in_pieces(table):
        return pa.concat_tables([table.slice(0, 3), table.slice(3, 0), table.slice(3)])

    keepers = stored(numbered_games(1, 20) + "stray\n\n" + clocked(0, 600).replace("*", "e5 {[%clk 0:01:00]} *"))
    keepers = {name: in_pieces(table) for name, table in keepers.items()}
    copies = stored(numbered_games(6, 15) + clocked(0, 600))
    copies["games"] = copies["games"].slice(1)
    assert has_all(keepers, ids(20, 7, 7, 10), copies, ids(15, 2, 3, 5)).tolist() == [True, True, False, True]
    rounds = np.random.default_rng(1).integers(600, size=(2, 3000))
    found = has_all(keepers, rounds[0] + 21, copies, rounds[1] + 16)
    assert found.tolist() == (rounds[0] % 60 == rounds[1] % 60).tolist()
    assert has_all(keepers, ids(), {}, ids()).tolist() == []


def test_a_main_line_begins_those_of_longer_games(stored):
    texts = ["1. e4 e5 2. Nf3", "1. e4 e5", ENDING + "1. e4", '[Variant "Duck"]\n1. e4']
    texts += [MATCH + "1A. e4 1B. d4 1a. d5", MATCH + "1A. e4 1B. d4"]
    games = stored("".join(text + " *\n\n" for text in texts))["games"]
    lines = list(map(main_line, games["packed_moves"].to_pylist(), games["ply_count"].to_pylist()))
    begun = [(a, b) for a in range(8) for b in range(8) if a != b and lines[b].startswith(lines[a])]
    assert begun == [(1, 0), (5, 7), (6, 4), (7, 5)]
    assert len(lines[0]) - len(lines[1]) == 3
