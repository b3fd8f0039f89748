"""Where games leave a repertoire is where python-chess finds that they do."""

import random
import re
from collections import defaultdict
from pathlib import Path

import chess
import pytest
from helpers.builds import built
from helpers.scans import positions_of
from helpers.support import write_pgn
from helpers.trees import random_tree

import pgnlake

REPERTOIRE = "1. e4 e5 (1... c5 2. Nf3 d6 3. d4) 2. Nf3 Nc6 3. Bb5 (3. Bc4) *\n\n1. e4 e6 2. d4 *\n\n"
GAMES = """1. e4 e5 2. Nf3 Nf6 1-0

1. Nf3 Nc6 2. e4 e5 3. d4 0-1

1. e4 e5 2. Nf3 d6 1/2-1/2

1. e4 e5 2. Nf3 d6 3. d4 1-0

1. e4 c5 2. Nf3 d6 3. d4 cxd4 *

1. e4 e5 *

[Variant "Atomic"]

1. d4 *
"""

pytestmark = pytest.mark.usefixtures("in_scratch")


def moves_by_position(trees):
    moves, waiting = defaultdict(set), list(trees)
    while waiting:
        node = waiting.pop()
        moves[node.board().epd()] |= {each.san() for each in node.variations}
        waiting += node.variations
    return moves


@pytest.mark.parametrize("build", ["segments", "no index"])
def test_exits_agree_with_python_chess(tmp_path, build):
    rng = random.Random(21)
    trees = [random_tree(rng) for _ in range(30)]
    texts = [f"{random_tree(rng)}\n\n" for _ in range(150)] + [f"{tree}\n\n" for tree in trees[:5]]
    moves, wanted = moves_by_position(trees), []
    for positions in map(positions_of, texts):
        ply = max(ply for ply, (board, _) in enumerate(positions) if board.epd() in moves)
        board, move = positions[ply]
        expected = moves[board.epd()]
        wanted.append(
            (ply + 1, chess.COLOR_NAMES[board.turn], board.san(move), expected) if move and expected else None
        )
    with built(tmp_path, texts, build) as db:
        rows = db.repertoire(write_pgn(Path("lines.pgn"), "\n\n".join(map(str, trees)))).to_pylist()
    assert [row["ply"] and (row["ply"], row["color"], row["san"], set(row["expected"])) for row in rows] == wanted
    assert 0 < wanted.count(None) < 100


def test_a_game_that_comes_back_is_judged_where_it_last_leaves(imported):
    rows = imported(GAMES).repertoire(write_pgn(Path("lines.pgn"), REPERTOIRE)).to_pylist()
    assert [(row["ply"], row["color"], row["san"], row["expected"]) for row in rows] == [
        (4, "black", "Nf6", ["Nc6"]),
        (5, "white", "d4", ["Bb5", "Bc4"]),
        *[(4, "black", "d6", ["Nc6"])] * 2,
        *[(None, None, None, None)] * 3,
    ]


def test_the_summary_has_the_most_frequent_gap_first(imported):
    db, file = imported(GAMES), write_pgn(Path("lines.pgn"), REPERTOIRE)
    names = ["line", "color", "games", "white_score", "played", "expected"]
    assert [tuple(row.values()) for row in db.repertoire(file, summary=True).select(names).to_pylist()] == [
        ("1. e4 e5 2. Nf3", "black", 3, 2.5 / 3, ["d6", "Nf6"], ["Nc6"]),
        ("1. Nf3 Nc6 2. e4 e5", "white", 1, 0, ["d4"], ["Bb5", "Bc4"]),
    ]
    assert db.repertoire(file, summary=True, limit=1)["games"].to_pylist() == [3]
    assert len(db.repertoire(file, summary=True, where="false")) == len(db.repertoire(file, where="false")) == 0


def test_a_summary_accounts_for_the_games_that_are_in_no_row(imported):
    db, file, notes = imported(f"{GAMES}\n1. e4 e6 2. d4 *"), write_pgn(Path("lines.pgn"), REPERTOIRE), []
    assert db.repertoire(file, summary=True, left_by="white", on_note=notes.append)["games"].to_pylist() == [1]
    [note] = notes
    assert re.search("7 of the 8 games: 1 followed .*; 2 ended .*; 1 had no position .*; 3 left by .* other side", note)


def test_the_ends_of_lines_count_if_asked_for_and_one_side_can_be_taken(imported):
    db, file = imported(GAMES), write_pgn(Path("lines.pgn"), REPERTOIRE)

    def exits(**options):
        return [(row["game_id"], row["san"], row["expected"]) for row in db.repertoire(file, **options).to_pylist()]

    assert exits(ends=True)[4:6] == [(5, "cxd4", []), (6, None, None)]
    assert exits(left_by="white", limit=1) == [(2, "d4", ["Bb5", "Bc4"])]
    assert [game_id for game_id, *_ in exits(left_by="black", ends=True)] == [1, 3, 4, 5]
    summary = db.repertoire(file, summary=True, left_by="black", ends=True)
    assert summary["played_games"].to_pylist() == [[2, 1], [1]]
    with pytest.raises(pgnlake.UsageError, match="white or black"):
        exits(left_by="w")


def test_a_table_writes_moves_and_scores_as_players_do(run):
    run("import", "db", write_pgn(Path("games.pgn"), GAMES))
    file = write_pgn(Path("lines.pgn"), REPERTOIRE)
    assert re.search(r"4  2\.\.\. Nf6 +Nc6\n.* 5  3\. d4 +Bb5, Bc4\n", run("repertoire", "db", file).out)
    assert re.search(r"Nf3 +black +3 +83\.3% +d6 \(2\), Nf6 \(1\) ", run("repertoire", "db", file, "--summary").out)


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("1. e4 e5 (1... Ke7) *", pgnlake.SourceError, "lines.pgn:1:16"),
        ('[Variant "Atomic"]\n\n1. e4 *', pgnlake.QueryError, "only standard chess"),
        ('[Event "x"]\n\n*', pgnlake.QueryError, "no moves"),
        ("", pgnlake.SourceError, "no game"),
    ],
)
def test_a_file_that_is_no_whole_repertoire_is_refused(imported, text, error, words):
    with pytest.raises(error, match=words):
        imported(GAMES).repertoire(write_pgn(Path("lines.pgn"), text))


def test_a_repair_of_the_file_is_told_of(imported):
    notes = []
    imported(GAMES).repertoire(write_pgn(Path("lines.pgn"), "1. e4 e5 (1... c5 2. Nf3 *"), on_note=notes.append)
    assert [note.startswith("lines.pgn:1:") for note in notes] == [True]


def test_a_summary_names_a_position_by_its_shortest_line(imported):
    db = imported("1. e4 e5 2. Nf3 Nf6 3. Ng1 Ng8 4. a3 *\n\n1. e4 e5 2. a4 *")
    [row] = db.repertoire(write_pgn(Path("lines.pgn"), REPERTOIRE), summary=True).to_pylist()
    assert (row["line"], row["ply"], row["first_game"], row["games"]) == ("1. e4 e5", 3, 2, 2)


def test_the_commands_run_and_spare_the_file(run):
    run("import", "db", write_pgn(Path("games.pgn"), f'[Date "2020"]\n\n{GAMES}'))
    file = write_pgn(Path("lines.txt"), REPERTOIRE)
    assert run("repertoire", "db", file, "--summary", "--format", "csv").out.count("\n") == 3
    assert run("novelties", "db", "--format", "csv").out.count("\n") == 8
    assert run("repertoire", "db", file, "-o", file).status == 1
    assert file.read_text() == REPERTOIRE
