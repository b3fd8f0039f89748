"""How each search is timed: on one core, in a process that has warmed up on other searches."""

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from benchmarks.harness import peers
from benchmarks.harness.job import Job
from benchmarks.harness.metrics import Sample
from benchmarks.harness.peers import program, scid_script
from benchmarks.harness.process import Command, Failure, child, run
from benchmarks.harness.workload import Position, Workload, json_lines

PATTERN_SAMPLE_GAMES = 30_000
# The same squares for both: a fianchetto on each side. pgn-extract's * is any run of squares.
PATTERN = "*/??????b?/??????p?/*/*/??????P?/??????B?/*"
PAWN_STRUCTURE = "8/pp3ppp/2p5/3p4/3P4/4P3/PP3PPP/8"
PARTIAL_FEN = "8/8/p7/8/8/1B3N2/8/8"
ATTACK_PATTERNS = ("q:attacked(N) k:attacked(N)", "n:pinned", "Qq:hanging>=2")
TACTICS = ("fork", "pin", "skewer", "discovered_attack", "double_check", "sacrifice")

Filter = Callable[[Position], tuple[dict[str, object], list[str]]]
"""Returns one condition on the games in two forms: pgnlake's keywords, and Scid's header search."""


def no_filter(position: Position) -> tuple[dict[str, object], list[str]]:
    return {}, []


def by_player(position: Position) -> tuple[dict[str, object], list[str]]:
    return {"player": position.fide_id or position.white, "color": "white"}, ["-white", f'"{position.white}"']


def by_rating(position: Position) -> tuple[dict[str, object], list[str]]:
    least = 2200 + position.game_id % 400
    return {"where": f"white_elo >= {least}"}, ["-welo", f"{least} 4000"]


def position_query(
    method: str, *, ply: int, optimized: bool = True, only: Filter = no_filter, **keywords: object
) -> Job:
    def measure(workload: Workload) -> Sample:
        positions = workload.positions(ply)
        calls = [
            {"fen": position.fen, **only(position)[0], **keywords} for position in positions.warm_up + positions.timed
        ]
        return _mean_time(_our_calls(workload, optimized, method, calls), len(positions.warm_up), len(calls))

    arguments = ", ".join(["fen=", *(f"{name}={value!r}" for name, value in keywords.items())])
    return Job(f"{method}({arguments}){_describe(ply, only)}{'' if optimized else ', before optimize'}", measure)


def scid_search(*, ply: int, tree: bool = False, only: Filter = no_filter) -> Job:
    def measure(workload: Workload) -> Sample:
        positions = workload.positions(ply)
        procedure = "explore" if tree else "position"
        warm_up = positions.warm_up[:2]  # Scid loads all that it caches when it opens the database
        calls = [[procedure, position.fen, *only(position)[1]] for position in warm_up + positions.timed]
        return _mean_time(_scid_calls(workload, calls), len(warm_up), len(calls))

    return Job(f"Scid search{' and tree' * tree}{_describe(ply, only)}", measure, peers.SCID)


def page_refresh(*, ply: int) -> Job:
    def measure(workload: Workload) -> Sample:
        positions = workload.positions(ply)
        fens = [position.fen for position in positions.warm_up + positions.timed]
        command = child("page", _in_page_cache(workload.database), *fens, python=workload.python)
        return _mean_time(command, len(positions.warm_up), len(fens))

    return Job(f"a move in the explorer, ply {ply}", measure, peers.WEB_EXTRA)


def material_count(material: str) -> Job:
    def measure(workload: Workload) -> Sample:
        return _mean_time(_our_calls(workload, True, "count", [{"material": "KQvK"}, {"material": material}]), 1, 2)

    return Job(f"count(material={material!r})", measure)


def scid_material(material: str) -> Job:
    def call(text: str) -> list[str]:
        words = ["material"]
        for side, pieces in zip("wb", text.split("v"), strict=True):
            counts = {letter: pieces.count(letter) for letter in "QRBNP"} | {"M": pieces.count("B") + pieces.count("N")}
            for letter, count in counts.items():
                words += [f"-{side}{letter.lower()}", "0 8" if f"{letter}*" in pieces else f"{count} {count}"]
        return words

    def measure(workload: Workload) -> Sample:
        return _mean_time(_scid_calls(workload, [call("KQvK"), call(material)]), 1, 2)

    return Job(f"Scid material, {material}", measure, peers.SCID)


@cache  # so that rows which share a job have it timed once
def scan_count(keyword: str, text: str) -> Job:
    def measure(workload: Workload) -> Sample:
        calls = [{"pattern": "K:a8", "where": "game_id < 100"}, {keyword: text}]
        return _mean_time(_our_calls(workload, True, "count", calls), 1, 2)

    return Job(f"count({keyword}={text!r})", measure)


def pattern_count(pattern: str = PATTERN) -> Job:
    return scan_count("pattern", pattern)


def second_call(workload: Workload, method: str, calls: Sequence[object]) -> Sample:
    """Time the second of two calls, on the database as it was imported."""
    return _mean_time(_our_calls(workload, False, method, calls), 1, 2)


def pgn_extract_pattern() -> Job:
    """Time pgn-extract on a sample and scale the result, since it would take minutes over millions of games."""

    def measure(workload: Workload) -> Sample:
        sample, share = workload.sample(PATTERN_SAMPLE_GAMES)
        criteria, matches = workload.scratch / "pattern.txt", workload.scratch / "matches.pgn"
        criteria.write_text(f'FENPattern "{PATTERN}"\n')
        finished = run([program("pgn-extract"), "-s", "--quiet", f"-t{criteria}", "-o", matches, sample], pinned=True)
        found = len(re.findall(rb"^\[Event ", matches.read_bytes(), re.MULTILINE))
        note = f"timed on {share:.1%} of the plies and scaled; at that rate it would find {found / share:,.0f}"
        return Sample(wall_seconds=finished.cpu_seconds / share, note=note)

    return Job("pgn-extract FENPattern", measure, peers.PGN_EXTRACT)


def _describe(ply: int, only: Filter) -> str:
    return f", ply {ply}" + ("" if only is no_filter else f", {only.__name__.replace('_', ' ')}")


def _our_calls(workload: Workload, optimized: bool, method: str, calls: Sequence[object]) -> Command:
    database = _in_page_cache(workload.optimized if optimized else workload.database)
    return child("queries", database, method, *map(json.dumps, calls), python=workload.python)


def _scid_calls(workload: Workload, calls: list[list[str]]) -> Command:
    scripts = (" ".join(re.sub(r"[^\w/]", r"\\\g<0>", word) for word in call) for call in calls)
    return scid_script("search.tcl", _in_page_cache(workload.scid_database), *scripts)


def _in_page_cache(database: Path) -> Path:
    """Read a database's files and return its path, so that no search waits for the disk."""
    block = bytearray(1 << 20)
    for path in [*database.glob("*/*"), *database.parent.glob(f"{database.name}.*")]:
        with path.open("rb", buffering=0) as file:
            while file.readinto(block):
                pass
    return database


def _mean_time(command: Command, warm_up: int, calls: int) -> Sample:
    searches = json_lines(run(command, pinned=True).stdout)
    if len(searches) != calls:
        raise Failure(f"answered {len(searches)} of {calls} searches")
    timed = searches[warm_up:]
    note = "matches " + " ".join(str(search["matches"]) for search in timed)
    return Sample(wall_seconds=sum(search["seconds"] for search in timed) / len(timed), note=note)
