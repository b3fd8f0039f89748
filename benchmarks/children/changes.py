"""``ACTION DATABASE ARGUMENTS...``: make a database of many imports or segments, or time a call on one.

A timed action prints a line of JSON with the shortest wall time of several calls, in a warm process.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import pgnlake

GAMES_AN_IMPORT = 100
CALLS = 7


def gather(database: Path, source: str, imports: str) -> None:
    """Import the first games of a file, in many small files and an import for each."""
    games = _games_in(Path(source))
    with tempfile.TemporaryDirectory() as folder:
        for number in range(int(imports)):
            if text := b"".join(islice(games, GAMES_AN_IMPORT)):
                path = Path(folder, f"{number}.pgn")
                path.write_bytes(text)
                pgnlake.import_pgn(database, path, compact=True, threads=1)


def _games_in(path: Path) -> Iterator[bytes]:
    game = b""
    with path.open("rb") as file:
        for line in file:
            if game and line.startswith(b"[Event "):
                yield game
                game = b""
            game += line
    yield game


def invent(database: Path, segments: str | int) -> None:
    """Add entries for full segments to a compact database's manifest. Their files are not made."""
    from msgspec.structs import replace

    from pgnlake.store.commit.transaction import new_stem, writing
    from pgnlake.store.manifest import SEGMENT_PLIES, RunPart, Segment, StoredFile

    games, invented = SEGMENT_PLIES // 64, []
    with writing(database, create=True) as transaction:
        base = transaction.base
        end = base.next_game_id + int(segments) * games
        for first in range(base.next_game_id, end, games):
            stem = new_stem(first)
            file, run = (StoredFile(path, 10**7, "0" * 16) for path in (f"games/{stem}.parquet", f"index/{stem}.run"))
            month = f"month-{first // 10**8}.pgn.zst"
            invented.append(
                Segment(first, first + games, games, SEGMENT_PLIES, {}, {}, [file], [month], RunPart(run, 0, 1))
            )
        manifest = replace(base, compact=True, next_game_id=end, segments=base.segments.appended(invented))
        # As the base, they are not taken for new files that must be moved in.
        transaction.base = manifest
        transaction.commit(manifest)


def time_open(database: Path) -> None:
    _time(lambda number: pgnlake.open(database).close())


def time_find(database: Path, where: str) -> None:
    def find(number: int) -> None:
        with pgnlake.open(database) as opened:
            opened.find(where=where, limit=20)

    _time(find)


def time_import(database: Path) -> None:
    def import_game(number: int) -> None:
        path = database.with_name(f"{number}.pgn")
        path.write_text(f'[White "New {number}"]\n\n1. e4 e5 *\n')
        pgnlake.import_pgn(database, path, threads=1)

    _time(import_game)


def _time(call: Callable[[int], object]) -> None:
    times = []
    for number in range(CALLS):
        started = time.perf_counter()
        call(number)
        times.append(time.perf_counter() - started)
    print(json.dumps({"seconds": min(times)}))


if __name__ == "__main__":
    actions: list[Callable[..., None]] = [gather, invent, time_open, time_find, time_import]
    {action.__name__: action for action in actions}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
