"""Splitting an export into a folder."""

import io
import re
from pathlib import Path

import pytest
from helpers.builds import built

import pgnlake
from pgnlake._output import split_folder

pytestmark = pytest.mark.usefixtures("in_scratch")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    texts = [f'[Event "{n}"]\n[ECO "{"ABC"[n % 3]}0{n % 2}"]\n\n1. e4 e5 2. Nf3 *\n\n' for n in range(1, 2501)]
    with built(tmp_path_factory.mktemp("split"), texts, "segments") as db:
        yield db


def events_by_file():
    return {
        path.name: [*map(int, re.findall(r'Event "(\d+)', path.read_text()))] for path in sorted(Path("out").iterdir())
    }


@pytest.mark.parametrize("order_by", [None, "eco DESC"])
def test_files_of_so_many_games_together_are_the_whole_export(db, monkeypatch, order_by):
    monkeypatch.setattr(split_folder, "_BUFFER_BYTES", 50_000)
    assert db.export("out", split_every=240, order_by=order_by) == 2500
    assert {name: len(games) for name, games in events_by_file().items()} == {
        f"{number:02}.pgn": 240 if number < 11 else 100 for number in range(1, 12)
    }
    db.export(whole := io.BytesIO(), order_by=order_by)
    assert b"".join(path.read_bytes() for path in sorted(Path("out").iterdir())) == whole.getvalue()


@pytest.mark.parametrize(("order_by", "step"), [(None, 1), ("game_id DESC", -1)])
def test_each_value_gets_a_file(db, order_by, step):
    db.export("out", split_by="eco[1] -- its letter", where="game_id > 9", order_by=order_by)
    wanted = {f"{letter}.pgn": [n for n in range(10, 2501) if "ABC"[n % 3] == letter][::step] for letter in "ABC"}
    assert events_by_file() == wanted


def test_names_are_safe_and_differ(imported):
    names = [
        "../up",
        "/root",
        "a/b",
        "a\\\\b",
        "A_b",
        "-rf",
        ".hidden",
        "..",
        "CON",
        "nul.x",
        "Réti, R.",
        "é" * 300,
        "?",
    ]
    db = imported("".join(f'[Event "{n}"]\n[White "{name}"]\n\n1. e4 *\n\n' for n, name in enumerate(names)))
    db.export("out", split_by="white")
    assert [name for name, _ in sorted(events_by_file().items(), key=lambda each: each[1])] == [
        f"{name}.pgn"
        for name in (
            *("_up", "_root", "a_b", "a_b_2", "A_b_3", "_-rf", "hidden", "unknown", "_CON", "_nul.x", "Réti, R"),
            *("é" * 50, "unknown_2"),
        )
    ]


def test_a_match_is_never_parted(imported):
    db = imported("".join(f'[Event "{n}"]\n[Variant "Bughouse"]\n\n1A. e4 1B. d4 *\n\n' for n in (1, 2, 3)))
    assert db.export("out", split_every=2, where="board = 'B'") == 6
    assert events_by_file() == {"1.pgn": [1, 2], "2.pgn": [3]}
    db.export("by_board", split_by="board")
    assert [path.name for path in Path("by_board").iterdir()] == ["A.pgn"]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"split_by": "eco, white"}, pgnlake.QueryError, "one SQL expression"),
        ({"split_by": "ntile(2) OVER ()"}, pgnlake.QueryError, "window"),
        ({"split_by": "yaer", "where": "false"}, pgnlake.QueryError, "yaer"),
        ({"split_by": "game_id"}, pgnlake.OutputError, "more than 20 files"),
        ({"split_every": 1}, pgnlake.OutputError, "more than 20 files"),
    ],
)
def test_a_failure_leaves_nothing(db, monkeypatch, options, error, words):
    monkeypatch.setattr(split_folder, "MAX_FILES", 20)
    with pytest.raises(error, match=words):
        db.export("out", **options)
    assert not list(Path().iterdir())


def test_only_an_empty_folder_is_written_into(db):
    Path("out").mkdir()
    db.export("out", split_every=2000)
    with pytest.raises(pgnlake.OutputError, match="not empty"):
        db.export("out", split_every=10)
    with pytest.raises(pgnlake.UsageError, match="name of a file"):
        db.export("out/1.pgn", split_every=10)
    assert list(events_by_file()) == ["1.pgn", "2.pgn"]
