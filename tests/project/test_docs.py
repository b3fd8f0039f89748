"""The manual's examples run, its links lead somewhere, and its lists of columns are the views' own."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from helpers.manual import PAGES, blocks, console_commands
from helpers.support import ROOT

import pgnlake

RUN_AS_WRITTEN = ("sh", "python", "sql")
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

needs_shell = pytest.mark.skipif(not shutil.which("sh"), reason="the examples are for a POSIX shell")


def page_name(page):
    return page.stem


def headings(page):
    titles = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.fixture
def classics(tmp_path):
    """The database that scripts/demo leaves, which the pages take for granted."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    pgnlake.import_pgn(tmp_path / "classics", tmp_path / "examples/classics.pgn")
    with pgnlake.open(tmp_path / "classics") as db:
        yield db


def output_of(command, folder, **variables):
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT | variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def examples(page):
    return [(language, code) for language, code in blocks(page) if language in RUN_AS_WRITTEN]


@needs_shell
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=page_name)
def test_examples_run(page, classics, tmp_path):
    for language, code in examples(page):
        if language == "sql":
            assert classics.sql(code).num_columns, code
        else:
            output_of(["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code], tmp_path)


def test_no_command_is_left_out_of_the_tests():
    """test_installs.py runs the one for pip, and test_cluster.py those with a scheduler."""
    assert {language for page in PAGES for language, _ in blocks(page)} <= {*RUN_AS_WRITTEN, "console", "text", ""}
    for command in console_commands():
        assert re.match(r"scripts/(demo|test)$|pgnlake serve |python -m benchmarks |pip |.* --scheduler ", command)


@needs_shell
@pytest.mark.skipif(Path(sys.prefix) != ROOT / ".venv", reason="the scripts would first build into .venv")
@pytest.mark.parametrize(("script", "shown"), [("scripts/demo", "Morphy"), ("scripts/test", " passed")])
def test_the_scripts_of_the_readme_run(script, shown):
    [command] = console_commands(script)
    inner_run = {"PYTEST_ADDOPTS": "tests/ingest/sources/test_sniff.py -p no:cacheprovider"}
    assert shown in output_of(["sh", "-ec", command], ROOT, **inner_run)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("command", console_commands("pgnlake serve"))
def test_the_explorer_is_served(command, classics, tmp_path):
    arguments = [*shlex.split(command), "--port", "0"]
    with subprocess.Popen(arguments, cwd=tmp_path, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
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
    assert "count(pattern=)" in output_of(["sh", "-ec", f"{command} --runs 1 --games 100 --only scan page"], ROOT)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not heading or heading in headings(target), f"{path}#{heading}"


def test_the_sql_page_lists_each_view_and_its_columns_in_order(classics):
    text = (ROOT / "docs/sql.md").read_text(encoding="utf-8").partition("## Views")[2].partition("\n## ")[0]
    listed = {}
    for section in text.split("\n### ")[1:]:
        first_cells = " ".join(re.findall(r"^\| (`[^|]+)\|", section, re.MULTILINE))
        listed[section.split()[0]] = re.findall(r"`(\w+)`", first_cells)
    views = classics.sql("SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal")
    assert listed == {view: classics.sql(f"FROM {view} LIMIT 0").column_names for view in views[0].to_pylist()}
