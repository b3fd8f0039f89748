"""Score the motifs against the themes of Lichess's puzzles: python -m benchmarks.motifs PUZZLES

PUZZLES is a CSV file, perhaps packed, with Lichess's columns FEN, Moves and Themes. A puzzle's moves start with the
opponent's, so it has a motif if one of its even plies has.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

import duckdb

import pgnlake
from pgnlake.ext import native


class Puzzle(NamedTuple):
    themes: set[str]
    found: set[str]


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def theme_of(motif: str) -> str:
    first, *others = motif.split("_")
    return first + "".join(word.title() for word in others)


def judged_puzzles(path: Path) -> list[Puzzle]:
    """Import the puzzles as games, and return each one's themes and the motifs of its solver's moves."""
    rows = duckdb.execute("SELECT FEN, Moves, Themes FROM read_csv(?)", [str(path)]).fetchall()
    games = (f'[Round "{number}"]\n[FEN "{fen}"]\n\n{moves} *\n\n' for number, (fen, moves, _) in enumerate(rows))
    puzzles = [Puzzle(set(themes.split()), set()) for _, _, themes in rows]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "puzzles.pgn")
        source.write_text("".join(games), encoding="utf-8")
        pgnlake.import_pgn(Path(folder, "db"), source, compact=True, no_index=True, strict=True)
        with pgnlake.open(Path(folder, "db")) as db:
            hits = db.sql(
                "SELECT round::INTEGER AS number, unnest(motifs) AS motif "
                "FROM move_details JOIN games USING (game_id) WHERE ply % 2 = 0"
            )
    for hit in hits.to_pylist():
        puzzles[hit["number"]].found.add(hit["motif"])
    return puzzles


def score(puzzles: list[Puzzle], motif: str) -> Score:
    theme = theme_of(motif)
    labelled = sum(theme in puzzle.themes for puzzle in puzzles)
    found = sum(motif in puzzle.found for puzzle in puzzles)
    both = sum(theme in puzzle.themes and motif in puzzle.found for puzzle in puzzles)
    return Score(both / max(found, 1), both / max(labelled, 1), 2 * both / max(found + labelled, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", type=Path)
    puzzles = judged_puzzles(parser.parse_args().puzzles)
    print("| motif | precision | recall | F1 | F1, odd rows | F1, even rows |\n|---|---|---|---|---|---|")
    for motif in native.MOTIFS:
        figures = [*score(puzzles, motif), score(puzzles[::2], motif).f1, score(puzzles[1::2], motif).f1]
        print(f"| `{motif}` | {' | '.join(f'{figure:.3f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
