"""Imports and scans on real Dask worker processes, all bound to this machine."""

import gzip
import os
import re
import shlex
import shutil
import signal
import zipfile
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from helpers.awkward_files import AWKWARD
from helpers.file_server import file_server
from helpers.frames import flipped, frames_of, in_frames
from helpers.manual import console_commands
from helpers.support import ROOT, contents_of, import_with, numbered_games, write_pgn
from helpers.tables import as_parquet, lichess_games
from msgspec.structs import replace

import pgnlake
from pgnlake.cli import run
from pgnlake.ingest import cluster
from pgnlake.ingest.import_options import ImportOptions
from pgnlake.ingest.importer import import_inputs
from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.store.manifest import read_manifest

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")

SMALL = {"part_bytes": 9000, "chunk_bytes": 2500, "segment_plies": 200}


@pytest.fixture(scope="module")
def client():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **local) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_as_local(sources, **options):
    import_with(Path("local"), sources, **options)
    assert contents_of("db") == contents_of("local")
    assert pgnlake.verify("db").damaged == {}


@pytest.mark.parametrize(("name", "has_ranges"), [("pgn", True), ("pgn", False), ("zst", True), ("parquet", True)])
def test_a_url_gives_the_rows_of_a_local_import(client, monkeypatch, name, has_ranges):
    table, text = lichess_games(60)
    files = {"pgn": text, "zst": in_frames(text.encode(), 3000), "parquet": as_parquet(table)}
    monkeypatch.setenv("no_proxy", "*")
    client.run(lambda: os.environ.update(no_proxy="*"))
    with file_server() as server:
        server.has_ranges = has_ranges
        url = server.serve(name, files[name])
        import_with(Path("db"), [url], client=client, **SMALL)
        assert_as_local([url])
    with pytest.raises(pgnlake.UsageError, match="in this process's memory"):
        pgnlake.import_pgn("db", table, client=client)


def test_a_download_that_fails_in_one_range_leaves_no_gap(client, monkeypatch):
    def refuse_second_range():
        start = re.match(r"bytes=(\d+)", server.requests[-1][2].get("Range", "bytes=0"))[1]
        return 403 if 8000 < int(start) < 9001 else text

    text = lichess_games(100)[1].encode()
    monkeypatch.setenv("no_proxy", "*")
    client.run(lambda: os.environ.update(no_proxy="*"))
    with file_server() as server, pytest.raises(pgnlake.SourceError, match="403 Forbidden"):
        import_with(Path("db"), [server.serve("a.pgn", refuse_second_range)], client=client, **SMALL)


@pytest.mark.parametrize("name", ["cases with gaps", "quoted tags", "CR", "no tags", "unclosed comments", "long gaps"])
def test_ranges_of_a_file_give_the_rows_of_a_local_import(client, name):
    source = write_pgn(Path("a.pgn"), AWKWARD[name])
    import_with(Path("db"), [source], client=client, **SMALL)
    assert_as_local([source])
    source.touch()
    assert pgnlake.import_pgn("db", source).games == 0


@pytest.fixture
def parts(monkeypatch):
    """The parts that the last import was divided into."""
    found, write_parts = [], cluster._write_parts

    def note_and_write(parts, *others):
        found[:] = parts
        return write_parts(parts, *others)

    monkeypatch.setattr(cluster, "_write_parts", note_and_write)
    return found


def records_of(folder):
    """The sources' records. Whether blank lines come before `resume_at` depends on the chunks, so it is left out."""
    return [replace(record, resume_at=None) for record in read_manifest(Path(folder)).sources]


@pytest.mark.parametrize("name", ["cases with gaps", "quoted tags", "CR", "no tags", "unclosed comments"])
def test_frames_of_a_file_give_the_rows_of_a_local_import(client, parts, name):
    source = write_pgn(Path("a.zst"), in_frames(AWKWARD[name], 701))
    import_with(Path("db"), [source], client=client, **SMALL | {"part_bytes": 2500})
    assert sum(part.frame is not None for part in parts) > 1
    assert_as_local([source])
    assert records_of("db") == records_of("local")


def test_frames_that_each_hold_one_game_are_divided(client, parts):
    games = (numbered_games(number, 1).encode() for number in range(400))
    source = write_pgn(Path("a.zst"), b"".join(in_frames(game, 1000, marked=False) for game in games))
    import_with(Path("db"), [source], client=client, where="white_elo % 7 > 0", **SMALL)
    assert len(parts) > 2
    assert_as_local([source], where="white_elo % 7 > 0")


def test_a_download_of_frames_is_divided_while_it_is_cut_and_when_it_is_resumed(client, parts):
    packed = in_frames(numbered_games(0, 1200).encode(), 2001)
    for size in (len(packed) // 2, len(packed)):
        source = write_pgn(Path("a.zst"), packed[:size])
        report = import_with(Path("db"), [source], client=client, **SMALL)
        assert len(parts) > 2
        assert len(report.failures) == (size < len(packed))
        assert_as_local([source])
        assert records_of("db") == records_of("local")
    assert parts[0].frame.in_text > 30_000


def test_a_bad_frame_leaves_the_games_of_the_earlier_ones(client):
    frames = frames_of(numbered_games(0, 1200).encode(), 2001)
    frames[30] = flipped(frames[30], len(frames[30]) - 1)
    source = write_pgn(Path("a.zst"), b"".join(frames))
    report = import_with(Path("db"), [source], client=client, **SMALL)
    assert "corrupt" in report.failures[0]
    assert 600 < report.games < 900
    assert_as_local([source])


def test_packed_damaged_and_repeated_sources_give_the_rows_of_a_local_import(client):
    with zipfile.ZipFile("all.zip", "w") as archive:
        for member in range(2):
            archive.writestr(f"{member}.pgn", numbered_games(100 * member, 50))
    packed = gzip.compress(numbered_games(300, 200).encode())
    corrupt = gzip.compress(numbered_games(600, 20).encode()) + packed[:-8] + bytes(4) + packed[-4:]
    texts = {
        "a.gz": packed,
        "again.gz": packed,
        "bad.gz": corrupt,
        "no.pdf": "%PDF-1.7",
        "b.pgn": numbered_games(700, 400),
    }
    sources = ["all.zip", *(write_pgn(Path(name), text) for name, text in texts.items())]
    report = import_with(Path("db"), sources, client=client, where="white_elo % 7 > 0", compact=True, **SMALL)
    assert [failure.split(":")[0] for failure in report.failures] == ["bad.gz", "no.pdf"]
    assert_as_local(sources, where="white_elo % 7 > 0")


def test_a_cluster_resumes_a_file_that_has_grown(client):
    text = numbered_games(0, 700)
    for size in (5010, 30_030, len(text)):
        import_with(Path("db"), [write_pgn(Path("a.pgn"), text[:size])], client=client, **SMALL)
    assert_as_local(["a.pgn"])


def test_a_cluster_compares_changed_and_overlapping_sources(client):
    texts = {"a.pgn": numbered_games(0, 300), "b.pgn": numbered_games(1000, 20)}
    changed = {
        "a.pgn": numbered_games(2000, 40) + numbered_games(10, 290).replace("{c1", "{corrected "),
        "c.pgn": numbered_games(1000, 200),
        "d.pgn": numbered_games(3000, 20),
    }
    for files in (texts, changed):
        sources = [write_pgn(Path(name), text) for name, text in files.items()]
        report = import_with(Path("db"), sources, client=client, prune=True, **SMALL)
        assert_as_local(sources, prune=True)
    assert (report.games, report.replaced, report.pruned) == (240, 110, 10)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_worker_that_is_killed_midway_changes_nothing(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill(input_bytes, games):
        if games > 500 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    source = write_pgn(Path("a.pgn"), numbered_games(0, 4000))
    import_inputs(Path("db"), find_inputs([source]), ImportOptions(client=client, **SMALL), kill)
    assert not victims
    assert_as_local([source])


def test_the_command_line_imports_and_scans_on_a_scheduler(client, capsys):
    scheduler = ["--scheduler", client.scheduler.address]
    sources = [str(write_pgn(Path(f"{first}.pgn"), numbered_games(first, 50))) for first in (0, 50)]
    assert run(["import", "db", *sources, *scheduler]) == 0
    assert run(["find", "db", "--pattern", "P:e4 N:f3", "--count", *scheduler]) == 0
    assert capsys.readouterr().out.splitlines()[-1] == "40"
    assert run(["import", "db", *sources, "--limit", "1", *scheduler]) == 2


@pytest.mark.parametrize(
    "search",
    [
        {"motif": "sacrifice"},
        {"preset": "carlsbad", "pattern": ["move:B", "move:O-O"], "within": 9, "mirror": True, "every": True},
        {"moves": "1. e4 e5 2. Nf3 Nf6", "similar": True, "variations": True},
        {"pattern": "n:pinned", "variations": True, "order_by": "ply DESC"},
    ],
    ids=["motif", "preset", "similar", "variations"],
)
def test_a_search_gives_the_same_as_on_threads(client, monkeypatch, search):
    lines = write_pgn(Path("a.pgn"), "1. e4 (1. d4 Nf6 2. c4 e6 3. Nc3 Nc6 4. d5 d6 5. Qa4) *\n\n")
    write_pgn(lines, lines.read_text() + "1. d4 d5 2. c4 e6 3. cxd5 exd5 4. e3 c6 5. Bd3 Nf6 6. Ne2 Bd6 7. O-O *")
    import_with(Path("db"), [lines, ROOT / "examples/classics.pgn"], segment_plies=100, chunk_bytes=1000)
    with pgnlake.open("db") as db:
        local = db.find(**search), db.explore(**search | {"order_by": None})
        monkeypatch.setattr("pgnlake.queries.search.replay.replayer.start_workers", None)
        assert (db.find(client=client, **search), db.explore(client=client, **search | {"order_by": None})) == local
    assert len(local[0])


def test_the_commands_of_the_manual_run(client, capsys):
    Path("shared").mkdir()
    shutil.copytree(ROOT / "examples", "shared/dumps", ignore=shutil.ignore_patterns("*.tsv"))
    for command in (command for command in console_commands("pgnlake ") if "--scheduler" in command):
        command = re.sub(r"tcp://\S+", client.scheduler.address, command).replace(" /shared", " shared")
        assert run(shlex.split(command)[1:]) == 0
    with pgnlake.open("shared/lichess") as db:
        assert capsys.readouterr().out.splitlines()[-1] == str(db.count(pattern="P:d !P:c,e")) != "0"


def test_a_strict_import_adds_nothing(client):
    with pytest.raises(pgnlake.SourceError, match="strict"):
        pgnlake.import_pgn("db", write_pgn(Path("a.pgn"), numbered_games(1, 20)), client=client, strict=True)
    assert contents_of("db")["games"] == []
