"""The benchmark's own logic. Nothing here depends on a timing, or on any peer but python-chess."""

import bz2
import gzip
import json
import lzma
import os
import sys
import tracemalloc
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest
from helpers.support import ROOT

import pgnlake
from benchmarks import generate
from benchmarks.__main__ import main, run_groups
from benchmarks.chart import chart
from benchmarks.children import files, inputs, python_chess, rust_binding
from benchmarks.harness import report
from benchmarks.harness.comparison import Group, Row, against_release, peers_of, without_missing_peers
from benchmarks.harness.job import Job
from benchmarks.harness.metrics import CPU, LATENCY, MIB, PEAK_MEMORY, SIZE, Sample
from benchmarks.harness.peers import WEB_EXTRA, Peer
from benchmarks.harness.process import CAN_PIN, Failure, run
from benchmarks.harness.race import race
from benchmarks.harness.workload import NotApplicable, Totals, Workload
from benchmarks.jobs import commands, duplicates, filters, searches
from benchmarks.rows import GROUPS

pytestmark = pytest.mark.skipif(not hasattr(os, "wait4"), reason="the benchmark needs os.wait4")

TOTALS = Totals(games=10_000, plies=1_000_000)
ABSENT = Peer("Ghost", "apt install ghost", is_installed=lambda: False, version=lambda: "0")
TWO_GAMES = (
    '[Event "First"]\n[Result "*"]\n\n1. e4 (1. d4 d5) e5 {\n[%clk 0:01:00] } 2. Nf3 *\n\n',
    '[Event "Second"]\n\n1. d4 d5 2. Ke3 Nf6 *\n',
)


@pytest.fixture
def workload(tmp_path: Path) -> Workload:
    source = tmp_path / "source.pgn"
    source.write_text("".join(TWO_GAMES))
    workload = Workload(source, tmp_path, seed=1)
    workload.totals = TOTALS
    return workload


def scripted(name: str, *results: Sample | Exception, log: list[str] | None = None, peer: Peer | None = None) -> Job:
    """A job that gives these results in turn, and must not be run more often."""
    remaining = list(results)

    def measure(workload: Workload) -> Sample:
        if log is not None:
            log.append(name)
        result = remaining.pop(0)
        if isinstance(result, Exception):
            raise result
        return result

    return Job(name, measure, peer)


def cpu(*seconds: float) -> list[Sample]:
    return [Sample(cpu_seconds=value) for value in seconds]


def raced_cells(row: Row, workload: Workload, runs: int = 1) -> tuple[str, ...]:
    return report.cells(row, race(Group("g", "", [row]).jobs, workload, runs), TOTALS)


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def test_rivals_take_turns_and_a_shared_job_runs_once_a_round(workload: Workload) -> None:
    log: list[str] = []
    ours, first, second = (scripted(name, *cpu(1, 1, 1), log=log) for name in "ABC")
    race(Group("g", "", [Row(ours, first, CPU), Row(ours, second, CPU)]).jobs, workload, runs=3)
    assert "".join(log) == "ABCABCABC"


@pytest.mark.parametrize(("min_ratio", "verdict"), [(4, "4x met"), (4.5, "4.5x missed"), (None, "")])
def test_the_ratio_is_their_best_over_our_best(workload: Workload, min_ratio: float | None, verdict: str) -> None:
    row = Row(scripted("us", *cpu(0.9, 0.5, 0.7)), scripted("them", *cpu(2, 3, 4)), CPU, min_ratio)
    expected = ("us", "0.50 s, 500 ns/ply", "them", "2.00 s, 2,000 ns/ply", "4.00x", verdict)
    assert raced_cells(row, workload, runs=3) == expected


def test_memory_is_the_highest_of_the_runs(workload: Workload) -> None:
    job = scripted("us", Sample(peak_bytes=90 * MIB), Sample(peak_bytes=120 * MIB))
    row = Row(job, None, PEAK_MEMORY, ceiling=lambda totals: 100 * MIB)
    assert raced_cells(row, workload, runs=2) == ("us", "120 MiB", "", "", "", "100 MiB missed")


def test_sizes_are_given_per_game_and_per_ply(workload: Workload) -> None:
    row = Row(scripted("us", Sample(database_bytes=2_500_000)), None, SIZE)
    assert raced_cells(row, workload)[1] == "250 B/game, 2.50 B/ply"


def test_a_failure_is_shown_and_never_timed(workload: Workload, capsys: pytest.CaptureFixture[str]) -> None:
    row = Row(scripted("us", *cpu(1, 1, 1)), scripted("them", *cpu(7), Failure("disk full")), CPU, 2)
    assert not run_groups([Group("g", "", [row])], workload, runs=3)
    printed = capsys.readouterr().out
    assert "them FAILED: disk full" in printed
    assert "1.00 s" in printed
    assert "7.00" not in printed


def test_a_job_that_does_not_apply_is_no_failure(workload: Workload, capsys: pytest.CaptureFixture[str]) -> None:
    row = Row(scripted("us", NotApplicable("games too short")), None, CPU)
    assert run_groups([Group("g", "", [row])], workload, runs=3)
    assert "us skipped: games too short" in capsys.readouterr().out


def test_sizes_reuse_earlier_runs_but_timings_do_not(workload: Workload) -> None:
    log: list[str] = []
    job = scripted("us", *[Sample(cpu_seconds=1, database_bytes=1)] * 4, log=log)
    groups = [Group("g", "", [Row(job, None, metric)]) for metric in (CPU, SIZE, CPU)]
    assert run_groups(groups, workload, runs=2)
    assert len(log) == 4


def test_a_missing_peer_is_skipped_with_a_way_to_install_it() -> None:
    ours = scripted("us")
    rows = [Row(ours, scripted(name, peer=ABSENT), CPU, min_ratio=2) for name in ("one", "two")]
    [group], missing = without_missing_peers([Group("g", "", rows)])
    assert group.rows == [Row(ours, None, CPU)]
    assert missing == [ABSENT]
    assert "Ghost is not installed; to get it: apt install ghost" in report.skipped(ABSENT)


def test_no_declared_row_compares_a_job_with_itself() -> None:
    assert all(row.ours != row.theirs for group in GROUPS for row in group.rows)


def test_every_row_can_be_raced_against_a_release_with_no_peer() -> None:
    for group in (group for group in GROUPS if group.is_raced_with_release):
        raced = against_release(group)
        assert set(peers_of([raced])) <= {WEB_EXTRA}
        stand_ins = {row.ours: row.release_job for row in group.rows if row.release_job}
        assert all(row.theirs.name == f"release: {stand_ins.get(row.ours, row.ours).name}" for row in raced.rows)
        expected = {(row.ours, row.metric) for row in group.rows if not row.ours.is_baseline}
        assert expected <= {(row.ours, row.metric) for row in raced.rows}


def test_a_release_makes_its_own_databases_and_searches_them(workload: Workload, tmp_path: Path) -> None:
    log, workload.release_python = tmp_path / "log", tmp_path / "python"
    workload.release_python.write_text(f'#!/bin/sh\necho "$2 $3 $4" >> "{log}"\nexec "{sys.executable}" "$@"\n')
    workload.release_python.chmod(0o755)
    row = Row(searches.position_query("count", ply=1, optimized=False), None, LATENCY)
    assert run_groups([against_release(Group("g", "", [row]))] * 2, workload, runs=1)
    database = tmp_path / "release"
    expected = [f"pgnlake import {database}", f"benchmarks.children.queries {database} count"]
    assert log.read_text().splitlines() == expected


def test_a_failed_command_is_quoted() -> None:
    with pytest.raises(Failure, match=r"exited with status 3\n +DISK FULL"):
        run(python("import sys; print('disk full'.upper(), file=sys.stderr); sys.exit(3)"))


def test_a_command_that_cannot_start_is_a_failure(tmp_path: Path) -> None:
    with pytest.raises(Failure, match="did not start"):
        run([tmp_path / "absent"])


def test_check_may_exit_1_for_bad_games() -> None:
    code = "print('a.pgn:3:14: illegal move'); raise SystemExit(1)"
    assert run(python(code), succeeded=commands.check_succeeded).status == 1


@pytest.mark.parametrize(
    "code",
    [
        "print('a.pgn:3:14: illegal move'); raise MemoryError",
        "print('a.pgn:3:14: illegal move'); raise SystemExit(2)",
        "raise SystemExit('a.pgn seems to be a PDF')",
    ],
)
def test_check_may_not_fail_otherwise(code: str) -> None:
    with pytest.raises(Failure):
        run(python(code), succeeded=commands.check_succeeded)


@pytest.mark.skipif(not CAN_PIN, reason="this system cannot pin a process")
def test_pinning_confines_only_the_child() -> None:
    allowed = os.sched_getaffinity(0)
    assert run(python("import os; print(len(os.sched_getaffinity(0)))"), pinned=True).stdout == "1\n"
    assert os.sched_getaffinity(0) == allowed


def test_the_parent_never_holds_a_file_that_a_job_wrote(tmp_path: Path) -> None:
    (tmp_path / "out.pgn").write_bytes(b'[White "A"]\n[Black "B"]\n\n1. e4 *\n\n' * 30_000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in filters.players_in(tmp_path)) == 60_000
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()


def test_the_parent_imports_nothing_heavy() -> None:
    modules = run(python("import sys, benchmarks.__main__; print(*sys.modules)")).stdout.split()
    assert not {"pgnlake", "numpy", "pyarrow", "duckdb", "chess"} & set(modules)


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_input_is_unpacked_by_content(tmp_path: Path, compress: Callable[[bytes], bytes]) -> None:
    (tmp_path / "packed").write_bytes(compress(b"1. e4 *\n"))
    files.unpack(tmp_path / "packed", tmp_path / "plain")
    assert (tmp_path / "plain").read_bytes() == b"1. e4 *\n"


def test_the_zstd_copy_holds_the_same_games(workload: Workload, tmp_path: Path) -> None:
    files.unpack(workload.zstd, tmp_path / "plain")
    assert not (tmp_path / "plain").is_symlink()
    assert (tmp_path / "plain").read_text() == "".join(TWO_GAMES)


def test_the_copy_in_frames_holds_the_same_games(workload: Workload, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(inputs, "FRAME_BYTES", 50)
    packed, plain = workload.scratch / "packed", workload.scratch / "plain"
    inputs.frames(packed, str(workload.source))
    files.unpack(packed, plain)
    assert packed.read_bytes().count(inputs.PZSTD_MARK) == 3
    assert plain.read_text() == "".join(TWO_GAMES)


def test_a_translation_changes_only_the_moves(workload: Workload) -> None:
    inputs.translation(workload.scratch / "foreign", str(workload.source), "R D T F C")
    expected = "".join(TWO_GAMES).replace("Nf", "Cf").replace("Ke3", "Re3")
    assert (workload.scratch / "foreign").read_text() == expected


def test_a_zip_gives_all_its_pgn_files(tmp_path: Path) -> None:
    with zipfile.ZipFile(tmp_path / "packed", "w") as archive:
        for name, text in {"a.pgn": "1. e4 *", "readme.txt": "Hello", "B.PGN": "1. d4 *"}.items():
            archive.writestr(name, text)
    files.unpack(tmp_path / "packed", tmp_path / "plain")
    assert (tmp_path / "plain").read_text() == "1. e4 *\n\n1. d4 *\n\n"


def test_games_are_split_at_tags_but_not_at_wrapped_comments() -> None:
    assert tuple(rust_binding.split_games("".join(TWO_GAMES).splitlines(keepends=True))) == TWO_GAMES


@pytest.mark.parametrize(("max_games", "games", "plies"), [(1, 1, 3), (9, 2, 5)])
def test_python_chess_counts_the_legal_main_line_of_its_sample(
    workload: Workload, capsys: pytest.CaptureFixture[str], max_games: int, games: int, plies: int
) -> None:
    python_chess.main(workload.source, max_games)
    sample = json.loads(capsys.readouterr().out)
    assert (sample["games"], sample["plies"]) == (games, plies)


@pytest.mark.parametrize("options", [["--runs", "0"], ["--only", "nothing"], ["--scratch", "absent"]])
def test_bad_options_are_usage_errors(workload: Workload, options: list[str]) -> None:
    with pytest.raises(SystemExit, match="2"):
        main([str(workload.source), *options])


def test_generated_games_are_legal_distinct_and_seeded(tmp_path: Path) -> None:
    classics = ROOT / "examples/classics.pgn"
    for name, seed in (("a", "1"), ("again", "1"), ("b", "2")):
        generate.main([str(classics), "2000", str(tmp_path / name), "--seed", seed])
    assert (tmp_path / "a").read_bytes() == (tmp_path / "again").read_bytes()
    report = pgnlake.import_pgn(tmp_path / "db", [tmp_path / "a", tmp_path / "b"], compact=True)
    assert (report.games, report.errors, report.warnings) == (4000, {}, {})
    with pgnlake.open(tmp_path / "db") as db:
        assert db.sql("SELECT count(DISTINCT packed_moves) FROM games")[0][0].as_py() == 4000


def test_the_chart_is_that_of_the_performance_page() -> None:
    docs = ROOT / "docs"
    assert (docs / "performance.svg").read_text("utf-8") == chart((docs / "performance.md").read_text("utf-8"))


@pytest.mark.parametrize(("added", "copies"), list(zip(duplicates.Added, (0, 5, 5), strict=True)))
def test_the_games_that_are_added_have_so_many_copies(tmp_path: Path, added: duplicates.Added, copies: int) -> None:
    workload = Workload(ROOT / "examples/classics.pgn", tmp_path, seed=1)
    games = duplicates.write_games(workload, added, tmp_path)
    report = pgnlake.import_pgn(workload.database, games, skip_duplicates=True)
    assert (report.games, report.duplicates) == (10 - copies, copies)
