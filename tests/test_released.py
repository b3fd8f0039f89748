"""The databases that a release wrote give the answers that it gave."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import pgnlake

FROZEN = Path(__file__).parent / "stored/release-1"
NAMES = ("default", "merged", "gaps", "copies", "unfinished")


def assert_answers_as_released(name):
    answers = runpy.run_path(str(FROZEN / "questions.py"))["answers"]
    columns, expected = (json.loads((FROZEN / f"{each}.json").read_text()) for each in ("columns", name))
    assert answers(name, columns) == expected


@pytest.fixture(autouse=True)
def thawed(tmp_path, monkeypatch):
    """The working folder holds each database and its sources, as /games did."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FROZEN / "sources", ".", dirs_exist_ok=True)
    for name in NAMES:
        manifest = Path(shutil.copytree(FROZEN / name, name), "manifest.json")
        manifest.write_text(manifest.read_text().replace('"/games/', json.dumps(f"{tmp_path.resolve()}/")[:-1]))


@pytest.mark.parametrize("name", NAMES)
def test_a_released_database_gives_its_answers(name):
    assert_answers_as_released(name)
    found = pgnlake.verify(name)
    assert (found.damaged, found.rebuilt) == ({}, {})
    pgnlake.optimize(name, compact=name == "default", index=True)
    assert_answers_as_released(name)
