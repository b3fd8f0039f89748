"""Files, folders and globs become an ordered list of inputs."""

import os
import sys
from pathlib import Path

import pytest

from pgnlake.ingest.sources.inputs import Input, find_inputs
from pgnlake.store.errors import SourceError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def create(*names: str) -> None:
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"1. e4 *")


def found(*sources: str) -> list[str]:
    return [input.name.replace(os.sep, "/") for input in find_inputs(sources)]


def test_files_keep_their_order_whatever_their_names() -> None:
    create("b.txt", ".a")
    assert find_inputs([Path("b.txt"), "-", ".a"]) == [
        Input("b.txt", Path("b.txt"), 7),
        Input("<stdin>", None, None),
        Input(".a", Path(".a"), 7),
    ]


def test_folder_gives_its_pgn_files_sorted() -> None:
    wanted = ["d/A.PGN", "d/a/x.pgn.gz", "d/a.bpgn", "d/b.pgn.ZST", "d/c.pgn.bz2", "d/d.pgn.xz", "d/e.Zip"]
    create(*reversed(wanted), "d/notes.txt", "d/log.gz", "d/x.pgn.part", "d/.x.pgn", "d/.git/x.pgn")
    assert found("d") == sorted(wanted, key=Path)


def test_globs() -> None:
    create("d/b.pgn", "d/a.pgn", "d/deep/er/c.pgn", "d/notes.txt")
    assert found("d/*.pgn") == ["d/a.pgn", "d/b.pgn"]
    assert found("**/*.pgn") == ["d/a.pgn", "d/b.pgn", "d/deep/er/c.pgn"]
    assert found("d/de*") == ["d/deep/er/c.pgn"]


def test_literal_name_wins_over_glob() -> None:
    create("games[1].pgn", "games1.pgn", "games2.pgn")
    assert found("games[1].pgn") == ["games[1].pgn"]
    assert found("games[2].pgn") == ["games2.pgn"]


@posix_only
def test_home_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    create("home/a.pgn", "~b.pgn")
    assert found("~/a.pgn") == found("~/*.pgn") == found("~") == [f"{tmp_path}/home/a.pgn"]
    assert found("~b.pgn") == ["~b.pgn"]


@posix_only
def test_file_reached_twice_is_listed_once() -> None:
    create("d/a.pgn", "d/b.pgn")
    Path("d/link.pgn").symlink_to("a.pgn")
    Path("d/circle").symlink_to(".")
    assert found("d/b.pgn", "-", "d", "d/../d/*.pgn", "-") == ["d/b.pgn", "<stdin>", "d/a.pgn"]


@posix_only
def test_fifo_is_listed_without_being_opened() -> None:
    os.mkfifo("pipe")
    assert find_inputs(["pipe"]) == [Input("pipe", Path("pipe"), None)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_name_that_is_not_utf8() -> None:
    name = os.fsdecode(b"R\xe9ti.pgn")
    create(name)
    assert find_inputs(["."]) == [Input("R\\xe9ti.pgn", Path(name), 7)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("absent.pgn", "absent.pgn: no such file or folder"),
        ("*.zst", r"\*.zst: no file matches"),
        ("d", "d: no PGN files in the folder"),
        ("", "'' is not a file name"),
        pytest.param("a.pgn/x", "a.pgn/x: cannot be read: Not a directory", marks=posix_only),
    ],
)
def test_bad_source(source: str, message: str) -> None:
    create("a.pgn", "d/notes.txt")
    with pytest.raises(SourceError, match=message):
        find_inputs(["a.pgn", source])


@posix_only
def test_broken_link_in_a_folder_is_not_passed_over() -> None:
    create("d/a.pgn")
    Path("d/b.pgn").symlink_to("absent")
    with pytest.raises(SourceError, match=r"d/b\.pgn: the link leads nowhere"):
        find_inputs(["d"])


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs file permissions to apply")
def test_unreadable_file() -> None:
    create("a.pgn")
    Path("a.pgn").chmod(0)
    with pytest.raises(SourceError, match=r"a\.pgn: cannot be read: Permission denied"):
        find_inputs(["a.pgn"])
