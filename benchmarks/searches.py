"""How each search is timed: in a warm process, on one core, after a few others that fill no cache for it."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import peers
from benchmarks.jobs import Job
from benchmarks.metrics import Sample
from benchmarks.peers import program, scid_script
from benchmarks.process import Command, Failure, child, run
from benchmarks.workload import Drawn, Workload, json_lines

PATTERN_SAMPLE_GAMES = 30_000
# The same squares for both: a fianchetto on each side. pgn-extract's * is any run of squares.
PATTERN = "*/??????b?/??????p?/*/*/??????P?/??????B?/*"

Filter = Callable[[Drawn], tuple[dict[str, object], list[str]]]
"""Our keywords, and Scid's header search."""


def no_filter(drawn: Drawn) -> tuple[dict[str, object], list[str]]:
    return {}, []


def by_player(drawn: Drawn) -> tuple[dict[str, object], list[str]]:
    return {"player": drawn.fide_id or drawn.white, "color": "white"}, ["-white", f'"{drawn.white}"']


def by_rating(drawn: Drawn) -> tuple[dict[str, object], list[str]]:
    least = 2200 + drawn.lot % 400
    return {"where": f"white_elo >= {least}"}, ["-welo", f"{least} 4000"]


def position_query(
    method: str, *, ply: int, optimized: bool = True, only: Filter = no_filter, **keywords: object
) -> Job:
    def measure(workload: Workload) -> Sample:
        positions = workload.positions(ply)
        calls = [{"fen": drawn.fen, **only(drawn)[0], **keywords} for drawn in positions.warm_up + positions.timed]
        return _mean(_our_calls(workload, optimized, method, calls), len(positions.warm_up), len(calls))

    arguments = ", ".join(["fen=", *(f"{name}={value!r}" for name, value in keywords.items())])
    return Job(f"{method}({arguments}){_describe(ply, only)}{'' if optimized else ', before optimize'}", measure)


def scid_search(*, ply: int, tree: bool = False, only: Filter = no_filter) -> Job:
    def measure(workload: Workload) -> Sample:
        positions = workload.positions(ply)
        procedure = "explore" if tree else "position"
        warm_up = positions.warm_up[:2]  # it has loaded all that it keeps on opening the database
        calls = [[procedure, drawn.fen, *only(drawn)[1]] for drawn in warm_up + positions.timed]
        return _mean(_scid_calls(workload, calls), len(warm_up), len(calls))

    return Job(f"Scid search{' and tree' * tree}{_describe(ply, only)}", measure, peers.SCID)


def page_refresh(*, ply: int) -> Job:
    def measure(workload: Workload) -> Sample:
        positions = workload.positions(ply)
        fens = [drawn.fen for drawn in positions.warm_up + positions.timed]
        return _mean(child("child_page", _cached(workload.database), *fens), len(positions.warm_up), len(fens))

    return Job(f"a move in the explorer, ply {ply}", measure, peers.WEB_EXTRA)


def material_count(material: str) -> Job:
    def measure(workload: Workload) -> Sample:
        return _mean(_our_calls(workload, True, "count", [{"material": "KQvK"}, {"material": material}]), 1, 2)

    return Job(f"count(material={material!r})", measure)


def scid_material(material: str) -> Job:
    def call(text: str) -> list[str]:
        words = ["material"]
        for side, army in zip("wb", text.split("v"), strict=True):
            counts = {letter: army.count(letter) for letter in "QRBNP"} | {"M": army.count("B") + army.count("N")}
            for letter, count in counts.items():
                words += [f"-{side}{letter.lower()}", "0 8" if f"{letter}*" in army else f"{count} {count}"]
        return words

    def measure(workload: Workload) -> Sample:
        return _mean(_scid_calls(workload, [call("KQvK"), call(material)]), 1, 2)

    return Job(f"Scid material, {material}", measure, peers.SCID)


def pattern_count() -> Job:
    def measure(workload: Workload) -> Sample:
        calls = [{"pattern": "K:a8", "limit": 1}, {"pattern": PATTERN}]
        return _mean(_our_calls(workload, True, "count", calls), 1, 2)

    return Job("count(pattern=)", measure)


def pgn_extract_pattern() -> Job:
    """It would take minutes over millions of games."""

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
    return child(
        "child_queries",
        _cached(workload.optimized if optimized else workload.database),
        method,
        *map(json.dumps, calls),
    )


def _scid_calls(workload: Workload, calls: list[list[str]]) -> Command:
    scripts = (" ".join(re.sub(r"[^\w/]", r"\\\g<0>", word) for word in call) for call in calls)
    return scid_script("scid_search.tcl", _cached(workload.scid_database), *scripts)


def _cached(database: Path) -> Path:
    """Read its files first, so that neither side waits for the disk."""
    block = bytearray(1 << 20)
    for path in [*database.glob("*/*"), *database.parent.glob(f"{database.name}.*")]:
        with path.open("rb", buffering=0) as file:
            while file.readinto(block):
                pass
    return database


def _mean(command: Command, warm_up: int, calls: int) -> Sample:
    searches = json_lines(run(command, pinned=True).stdout)
    if len(searches) != calls:
        raise Failure(f"answered {len(searches)} of {calls} searches")
    timed = searches[warm_up:]
    note = "matches " + " ".join(str(search["matches"]) for search in timed)
    return Sample(wall_seconds=sum(search["seconds"] for search in timed) / len(timed), note=note)
