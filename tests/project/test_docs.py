"""The manual's examples find something and print what it shows, and its links and lists are up to date."""

import contextlib
import importlib.util
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path
from subprocess import PIPE, STDOUT
from types import SimpleNamespace

import pytest
from helpers.manual import PAGES, RUNNABLE_LANGUAGES, Example, blocks, console_commands, examples
from helpers.support import ROOT

import pgnlake

ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
LINKING_PAGES = [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]
PYTORCH_GUIDE = ROOT / "docs/guides/train-with-pytorch.md"
# A table that ends at the rule under its header, a count of 0, or a report such as "Exported 0 games".
NO_RESULTS = re.compile(r"^[-─ ]+\n\Z|^0$|(Imported|Exported|[Rr]emoved?|Edited|Checked|Wrote|sound:) 0 ", re.MULTILINE)
DURATION = re.compile(r"\bin [\d.]+ s\b")

# What the samples lack and some examples look for: namesakes, a duplicate, variants, an error and a warning.
EXTRA_GAMES = """
[White "Karpov, Anatoly"] [WhiteFideId "4100026"] [Black "Timman, Jan"] 1. e4 c5 1-0
[White "Karpov, Anatoly"] [WhiteFideId "4100026"] [Black "Timman, Jan"] 1. e4 c5 1-0
[White "Karpov,Ana"] [Black "Timman, Jan"] 1. d4 d5 1-0
[White "Karpov,A"] [Black "Timman, Jan"] 1. c4 e5 1-0
[White "Karpov, Alexander"] [Black "Timman, Jan"] 1. Nf3 d5 0-1
[Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. P@e4 *
[Variant "Bughouse"] 1A. e4 1B. d4 1a. e5 1b. d5 *
[Event "An illegal move"] 1. e4 e5 2. Ke3 *
[TimeControl "90+30"] 1. e4 {[%eval 0.2]} e5 *
"""

needs_shell = pytest.mark.skipif(not shutil.which("sh"), reason="the examples are for a POSIX shell")


def page_name(page):
    return page.stem


def headings(page):
    titles = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.fixture
def folder(tmp_path):
    """The examples, and the two databases that the pages assume.

    `classics` is what scripts/demo leaves. `masters` stands for a reader's own games, and SQL blocks are run on it.
    """
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "extra.pgn").write_text(EXTRA_GAMES, encoding="utf-8")
    with contextlib.chdir(tmp_path):
        pgnlake.import_pgn("classics", "examples/classics.pgn")
        pgnlake.import_pgn("masters", ["examples/classics.pgn", "extra.pgn"])
    return tmp_path


def output_of(command, folder, status=0, **variables):
    """Run a command, and return its standard output and standard error as a terminal would show them."""
    environment = ENVIRONMENT | {"PYTHONUNBUFFERED": "1"} | variables
    done = subprocess.run(command, cwd=folder, env=environment, stdout=PIPE, stderr=STDOUT, text=True, check=False)
    assert done.returncode == status, f"{command[-1]}\n{done.stdout}"
    return done.stdout


def comparable_lines(output):
    return [line.rstrip() for line in DURATION.sub("in some time", output).splitlines()]


def check_example(example, folder):
    """Fail unless the example prints just what its page shows or, if the page shows nothing, has some results."""
    language, code, shown_output = example
    program = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
    if language == "sql":
        with pgnlake.open(folder / "masters") as db:
            assert db.sql(code).num_rows, code
    elif shown_output is not None:
        output = output_of([*program, code], folder, status=1 if ": error: " in shown_output else 0)
        assert comparable_lines(output) == comparable_lines(shown_output), code
    else:
        for command in code.splitlines() if language == "sh" else [code]:
            output = output_of([*program, command], folder)
            written = re.search(r" -o (\S+)", command)
            assert (folder / written[1]).stat().st_size if written else output, command
            assert not NO_RESULTS.search(output), f"{command}\n{output}"


@needs_shell
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=page_name)
def test_examples_have_results_and_print_what_the_page_shows(page, folder):
    for example in examples(page):
        check_example(example, folder)


@needs_shell
def test_an_example_with_no_results_or_other_output_fails(folder):
    for example in [
        Example("sql", "FROM games WHERE year = 1", None),
        Example("sh", "pgnlake find classics --since 2000", None),
        Example("sh", "pgnlake remove classics --where 'year = 1' --dry-run", None),
        Example("sh", "echo 1", "2\n"),
    ]:
        with pytest.raises(AssertionError, match=re.escape(example.code)):
            check_example(example, folder)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_every_text_block_is_the_output_of_an_example(page):
    checked = [each.shown_output for each in examples(page) if each.shown_output and each.language != "sql"]
    assert [text for language, text in blocks(page) if language == "text"] == checked


def test_no_command_is_left_out_of_the_tests():
    """test_installs.py runs those for pip and for DuckDB's client, and test_cluster.py those with a scheduler."""
    languages = {language for page in PAGES for language, _ in blocks(page)}
    assert languages <= {*RUNNABLE_LANGUAGES, "console", "text", "py", ""}
    assert [page for page in PAGES for language, _ in blocks(page) if language == "py"] == [PYTORCH_GUIDE]
    for command in console_commands():
        tested = r"scripts/(demo|test)$|pgnlake (serve|attach) |python -m benchmarks |pip |duckdb |.* --scheduler "
        assert re.match(tested, command)


def test_the_pytorch_guide_gives_its_workers_each_row_once_in_a_new_order_each_epoch(folder, monkeypatch):
    """PyTorch is no dependency, so the dataset runs on a stand-in. The next test runs the rest, where it can."""
    data = SimpleNamespace(DataLoader=None, IterableDataset=object, get_worker_info=lambda: worker)
    for name in ("torch", "torch.utils", "torch.utils.data"):
        monkeypatch.setitem(sys.modules, name, data)
    script = {"__name__": "guide"}
    exec(dict(blocks(PYTORCH_GUIDE))["py"], script)
    positions, orders = script["Positions"](folder / "classics", batch_size=100), [[], []]
    for positions.epoch, order in enumerate(orders):
        for number in range(3):
            worker = SimpleNamespace(id=number, num_workers=3)
            order.extend(place for batch in positions for place in zip(batch["game_id"], batch["ply"], strict=True))
    assert orders[0] != orders[1]
    assert [(len(order), len(set(order))) for order in orders] == [(717, 717)] * 2


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
def test_the_pytorch_guide_trains(folder):
    (folder / "classics").rename(folder / "training")
    (folder / "train.py").write_text(dict(blocks(PYTORCH_GUIDE))["py"], encoding="utf-8")
    first, _, last = map(float, re.findall(r"loss (.*)", output_of([sys.executable, "train.py"], folder)))
    assert last < first


@needs_shell
@pytest.mark.skipif(Path(sys.prefix) != ROOT / ".venv", reason="the scripts would first build into .venv")
@pytest.mark.parametrize(("script", "shown"), [("scripts/demo", "Morphy"), ("scripts/test", " passed")])
def test_the_scripts_of_the_readme_run(script, shown):
    [command] = console_commands(script)
    inner_run = {"PYTEST_ADDOPTS": "tests/ingest/sources/test_sniff.py -p no:cacheprovider"}
    assert shown in output_of(["sh", "-ec", command], ROOT, **inner_run)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("command", console_commands("pgnlake serve"))
def test_the_explorer_is_served(command, folder):
    arguments = [*shlex.split(command), "--port", "0"]
    with subprocess.Popen(arguments, cwd=folder, env=ENVIRONMENT, stdout=PIPE, text=True) as server:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=60) as reply:
                assert b"<title>pgnlake" in reply.read()
        finally:
            server.send_signal(signal.SIGTERM)


@pytest.mark.skipif(not hasattr(os, "wait4"), reason="the benchmark needs os.wait4")
def test_the_benchmark_runs_on_the_examples():
    [command] = console_commands("python -m benchmarks ")
    command = command.replace("games.pgn", "examples/classics.pgn").replace("lichess.pgn", "examples/clocks.pgn")
    assert "count(pattern=" in output_of(["sh", "-ec", f"{command} --runs 1 --games 100 --only scan page"], ROOT)


@pytest.mark.parametrize("page", LINKING_PAGES, ids=page_name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not heading or heading in headings(target), f"{path}#{heading}"


@pytest.mark.parametrize("page", LINKING_PAGES, ids=page_name)
def test_the_files_that_a_page_names_exist(page):
    pattern = r"[` ]((?:app|benchmarks|examples|ext|ingest|queries|scripts|store|tests)/[\w./]*)`"
    assert [path for path in re.findall(pattern, page.read_text(encoding="utf-8")) if not (ROOT / path).exists()] == []


def test_the_readme_links_every_page():
    linked = re.findall(r"\]\((docs/[^)#]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert {ROOT / path for path in linked} == set((ROOT / "docs").rglob("*.md"))


def test_the_sql_page_lists_each_view_and_its_columns_in_order(folder):
    text = (ROOT / "docs/sql.md").read_text(encoding="utf-8").partition("## Views")[2].partition("\n## ")[0]
    listed = {}
    for section in text.split("\n### ")[1:]:
        first_cells = " ".join(re.findall(r"^\| (`[^|]+)\|", section, re.MULTILINE))
        listed[section.split()[0]] = re.findall(r"`(\w+)`", first_cells)
    listed["move_details"][:0] = listed["moves"]
    with pgnlake.open(folder / "classics") as db:
        views = db.sql("SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal")
        assert listed == {view: db.sql(f"FROM {view} LIMIT 0").column_names for view in views[0].to_pylist()}
