"""The manual's examples run, its links lead somewhere, and its lists of columns are the views' own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pgnlake

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python|sql)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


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


@pytest.mark.skipif(not shutil.which("sh"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=page_name)
def test_examples_run(page, classics, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        if language == "sql":
            assert classics.sql(code).num_columns, code
            continue
        command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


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
