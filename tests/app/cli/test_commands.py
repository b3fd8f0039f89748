"""What import, check, info, find and show print, on which stream, and how they exit."""

import gzip
import json
import re
from pathlib import Path

import pytest
from helpers.command_line import AFTER_D4_D5_NF3, CLASSICS, CLUB, child, game_count
from helpers.support import write_pgn

import pgnlake.cli

pytestmark = pytest.mark.usefixtures("club")


def test_import_prints_its_totals(run):
    status, out, err = run("import", "new", CLASSICS)
    assert (status, err) == (0, "")
    assert re.fullmatch(r"Imported 14 games \(717 plies\) into new in \d+\.\d s\n", out)


def test_import_counts_problems_on_standard_error_and_still_succeeds(run):
    status, out, err = run("import", "my games", "club.pgn")
    assert status == 0
    assert out.startswith("Imported 3 games (9 plies) into my games")
    assert err == "1 error: 1 illegal\nTo see them: pgnlake sql 'my games' \"FROM problems\"\n"


def test_import_passes_on_its_options(run):
    assert run("import", "new", CLASSICS, "--compact", "--no-index", "--threads", 1, "--limit", 5).status == 0
    info = json.loads(run("info", "new", "--format", "jsonl").out)
    assert (info["layout"], info["indexed_games"], info["games"]) == ("compact", 0, 5)


def test_import_reads_a_pipe():
    with child("import", "db", "-") as process:
        out, err = process.communicate(gzip.compress(CLASSICS.read_bytes()), timeout=60)
    assert (process.returncode, err, game_count()) == (0, b"", 17)
    assert out.startswith(b"Imported 14 games")


def test_a_strict_import_fails_at_the_first_error(run):
    status, out, err = run("import", "db", CLASSICS, write_pgn(Path("more.pgn"), CLUB.replace("Bo", "Al")), "--strict")
    assert (status, out, game_count()) == (1, "", 3)
    assert err.startswith("pgnlake: more.pgn:16:13: error: 2. Ke3 is illegal")


@pytest.mark.parametrize("command", [["import", "new"], ["check"]], ids=["import", "check"])
def test_each_damaged_source_gets_a_line_and_the_status_is_1(run, command):
    write_pgn(Path("cut.gz"), gzip.compress(CLASSICS.read_bytes())[:-4])
    write_pgn(Path("paper.pgn"), "%PDF-1.7")
    status, out, err = run(*command, "cut.gz", "paper.pgn")
    assert status == 1
    assert "14 games (717 plies)" in out + err
    assert re.search(r"^pgnlake: cut\.gz: .*cut short.*\npgnlake: paper\.pgn: .*a PDF document\n\Z", err, re.M)


def test_check_lists_problems_on_standard_output_and_fails_on_an_error(run):
    status, out, err = run("check", "club.pgn")
    assert status == 1
    assert re.fullmatch(r"club\.pgn:16:13: error: 2\. Ke3 is illegal: .* \[illegal\]\n", out)
    assert re.fullmatch(r"Checked 3 games \(9 plies\) in \d+\.\d s\n1 error: 1 illegal\n", err)


def test_check_passes_sound_games_and_warnings(run):
    assert run("check", CLASSICS)[:2] == (0, "")
    titled = write_pgn(Path("a.pgn"), 'A title\n\n[White "a"]\n\n1. e4 *')
    assert run("check", titled)[:2] == (0, "a.pgn:1:1: warning: this text belongs to no game [stray_text]\n")


def test_info_says_what_the_database_holds(run):
    status, out, err = run("info", "db")
    assert (status, err) == (0, "")
    shown = dict(line.split() for line in out.splitlines())
    assert shown["bytes"] == f"{sum(path.stat().st_size for path in Path('db').glob('*/*')):,}"
    expected = {"layout": "default", "games": "3", "plies": "9", "errors": "1", "warnings": "0"}
    assert {name: shown[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("options", "found"),
    [
        (["--moves", "1. d4 d5 2. Nf3"], [(1, 3), (2, 3)]),
        (["--fen", AFTER_D4_D5_NF3], [(1, 3), (2, 3)]),
        (["--fen", AFTER_D4_D5_NF3, "--limit", 1], [(1, 3)]),
        (["--fen", AFTER_D4_D5_NF3, "--where", "white = 'Cy'", "--limit", 1], [(2, 3)]),
        (["--where", "NOT complete"], [(3, None)]),
        (["--moves", "1. h4"], []),
    ],
)
def test_find_lists_or_counts_the_games(run, options, found):
    games = map(json.loads, run("find", "db", *options, "--format", "jsonl").out.splitlines())
    assert [(game["game_id"], game["ply"]) for game in games] == found
    assert run("find", "db", *options, "--count") == (0, f"{len(found)}\n", "")


def test_find_lists_and_counts_every_game(run):
    run("import", "db", write_pgn(Path("many.pgn"), "1. c4 *\n\n" * 50))
    _, out, err = run("find", "db", "--moves", "1. c4")
    assert (len(out.splitlines()), err) == (2 + 50, "")
    assert run("find", "db", "--moves", "1. c4", "--count").out == "50\n"
    assert run("find", "db", "--moves", "1. c4", "--count", "--format", "csv").out == "count\n50\n"


def test_show_prints_tags_moves_and_a_board(run):
    expected = f"""[White "Cy"]
[Black "Di"]

1. d4 d5 2. Nf3 Nf6 *

8  r n b q k b n r
7  p p p . p p p p
6  . . . . . . . .
5  . . . p . . . .
4  . . . P . . . .
3  . . . . . N . .
2  P P P . P P P P
1  R N B Q K B . R
   a b c d e f g h

Ply 3: {AFTER_D4_D5_NF3}
"""
    assert run("show", "db", 2, "--ply", 3) == (0, expected, "")


def test_show_draws_the_last_position_and_says_why_a_game_stops(run):
    out = run("show", "db", 3).out
    assert "\nerror: 2. Ke3 is illegal" in out
    assert out.endswith("Ply 2: rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2\n")


def test_help_lists_every_command_once_under_its_task(run):
    sections = run("--help").out.partition("Get games in:")[2]
    assert sorted(re.findall(r"^  (\w+)  ", sections, re.MULTILINE)) == sorted(pgnlake.cli.cli.commands)


def test_find_lists_the_presets_with_no_database(run):
    status, out, _ = run("find", "--presets")
    assert status == 0
    assert all(f"{name:24}{preset.description}" in out for name, preset in pgnlake.presets().items())
