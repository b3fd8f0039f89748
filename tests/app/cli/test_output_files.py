"""What -o may write, and what it must leave alone."""

import gzip
import io
import os
import shutil
import stat
import struct
import zipfile
from pathlib import Path

import pytest
from helpers.command_line import CLASSICS, CLUB, child, posix_only

import pgnlake
from pgnlake._output.files import output_file
from pgnlake.store import schemas

pytestmark = pytest.mark.usefixtures("club")

WRITERS = [
    ("sql", "db", "SELECT 1", "--format", "csv"),
    ("find", "db", "--format", "pgn"),
    ("find", "db", "--count", "--format", "csv"),
    ("explore", "db", "--format", "table"),
    ("duplicates", "db", "--format", "parquet"),
    ("info", "db", "--format", "jsonl"),
    ("show", "db", "1"),
    ("export", "db"),
    ("book", "db"),
]


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(run, path, cause):
    before = everything()
    for writer in WRITERS:
        status, out, err = run(*writer, "-o", path)
        assert (status, out) == (1, ""), writer
        assert cause in err
    with pgnlake.open("db") as db:
        for write in (db.export, db.book):
            with pytest.raises(pgnlake.OutputError, match=cause):
                write(path)
    assert everything() == before


def games_file():
    return next(Path("db/games").iterdir())


def test_the_database_is_spared(run):
    places = ["db/manifest.json", games_file(), "db/.writer.lock", "db/games/stray.parquet", "db/index/../games/x"]
    tables = schemas.ALL_TABLES
    for path in (*places, "db/.staging/x", "db/openings", "db/index/x", *(f"db/{name}/x" for name in tables)):
        assert_refused(run, path, "belongs to the database")


@posix_only
def test_the_database_is_spared_through_links(run):
    Path("soft").symlink_to("db/manifest.json")
    Path("dangling").symlink_to("db/games/new.parquet")
    Path("folder").symlink_to("db/games")
    Path("db/moves").rename("elsewhere")
    Path("db/moves").symlink_to("../elsewhere")
    for path in ("soft", "dangling", "folder/new", "elsewhere/new", "db/moves/new"):
        assert_refused(run, path, "belongs to the database")
    for number, file in enumerate((games_file(), "db/manifest.json")):
        os.link(file, f"hard{number}")
        assert_refused(run, f"hard{number}", "is a file of the database")


def test_a_file_beside_the_manifest_is_the_users(run):
    for _ in range(2):
        assert run("export", "db", "-o", "db/all.pgn").status == 0
    assert Path("db/all.pgn").read_text(encoding="utf-8") == run("export", "db").out


@posix_only
def test_sources_are_spared(run):
    shutil.copy("club.pgn", "copy.pgn")
    with zipfile.ZipFile("issue.zip", "w") as archive:
        archive.write(CLASSICS, "inner/classics.pgn")
    odd = os.fsdecode(b"caf\xe9.pgn")
    Path(odd).write_text('[White "odd"]\n\n1. a3 *\n')
    pgnlake.import_pgn("db", ["copy.pgn", "issue.zip", odd])
    Path("soft").symlink_to("club.pgn")
    os.link("club.pgn", "hard")
    for path in ("club.pgn", "copy.pgn", "issue.zip", "soft", "hard"):
        assert_refused(run, path, "is a source of the database")
    with pgnlake.open("db") as db, pytest.raises(pgnlake.OutputError, match="is a source"):
        db.export(odd)


def test_the_file_of_a_query_is_spared(run):
    Path("query.txt").write_text("SELECT 1")
    assert "the query is read from it" in run("sql", "db", "--file", "query.txt", "-o", "query.txt").err
    with Path("query.txt").open() as file, child("sql", "db", "-o", "query.txt", stdin=file) as process:
        assert process.wait(60) == 1
    assert Path("query.txt").read_text() == "SELECT 1"


@pytest.mark.parametrize(
    "arguments",
    [
        ("sql", "db", "FROM 'list.csv'"),
        ("sql", "db", "FROM list.csv"),
        ("sql", "db", "SET threads = 1; WITH a AS (FROM read_csv(['./list.csv'], header = true)) FROM a"),
        ("sql", "db", "FROM 'l*.csv'"),
        ("sql", "db", "TABLE 'list.csv'"),
        ("sql", "db", "SUMMARIZE 'list.csv'"),
        ("sql", "db", "PIVOT 'list.csv' ON name USING count(*)"),
        ("sql", "db", "CREATE TABLE t AS FROM 'l*.csv' WHERE name <> '*'; FROM t"),
        ("sql", "db", "CREATE VIEW t AS -- it's mine\nFROM list.csv; FROM t"),
        ("sql", "db", 'CREATE TABLE t (name TEXT); COPY t FROM "list.csv"; FROM t'),
        ("sql", "db", "FROM read_csv($File)", "--parameter", "file=list.csv"),
        ("find", "db", "--where", "true", "--where", "white IN (FROM 'list.csv')"),
    ],
)
def test_a_file_that_the_query_reads_is_spared(run, arguments):
    Path("list.csv").write_text("name\nCy\n")
    assert run(*arguments, "-o", "list.csv") == (1, "", "pgnlake: cannot write list.csv: the query reads it\n")
    assert Path("list.csv").read_text() == "name\nCy\n"
    Path("other.csv").write_text("old")
    assert run(*arguments, "-o", "other.csv").status == 0
    assert "Cy" in Path("other.csv").read_text()


def test_a_name_that_is_only_text_is_not_read(run):
    Path("out.csv").write_text("old")
    assert run("sql", "db", "SELECT 'out.csv' AS name FROM games LIMIT 1", "-o", "out.csv").status == 0
    assert Path("out.csv").read_text() == "name\nout.csv\n"
    for query, cause in (("FROM (", "syntax error"), ("FROM '\udce9'", "UTF-8")):
        assert cause in run("sql", "db", query, "-o", "out.csv").err


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666, 0o444, 0o755])
def test_a_file_keeps_its_mode(run, mode):
    path = Path("out.pgn")
    path.write_text("old")
    path.chmod(mode)
    with output_file(path):
        (partial,) = Path().glob(".*.partial")
        assert stat.S_IMODE(partial.stat().st_mode) & ~mode == 0
    assert run("export", "db", "-o", path).status == 0
    assert stat.S_IMODE(path.stat().st_mode) == mode
    assert path.read_text(encoding="utf-8") == run("export", "db").out


@posix_only
def test_a_new_file_follows_the_umask(run):
    before = os.umask(0o027)
    try:
        run("export", "db", "-o", "out.pgn")
    finally:
        os.umask(before)
    assert stat.S_IMODE(Path("out.pgn").stat().st_mode) == 0o640


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs to give a file away")
def test_a_file_keeps_its_owner_or_shuts_out_a_new_group(run, monkeypatch):
    path = Path("out.pgn")
    path.touch()
    path.chmod(0o664)
    os.chown(path, 1234, 5678)
    run("export", "db", "-o", path)
    assert (path.stat().st_uid, path.stat().st_gid, stat.S_IMODE(path.stat().st_mode)) == (1234, 5678, 0o664)
    monkeypatch.setattr(os, "chown", lambda *arguments: None)
    run("export", "db", "-o", path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o644


def test_a_file_keeps_its_access_list(run):
    # The owner may write, user 1234 may read, and the group nothing, though the mode shows 640.
    entries = [(1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    Path("out.pgn").touch()
    try:
        os.setxattr("out.pgn", "system.posix_acl_access", access)
    except (OSError, AttributeError):
        pytest.skip("there are no access lists here")
    run("export", "db", "-o", "out.pgn")
    assert os.getxattr("out.pgn", "system.posix_acl_access") == access


@posix_only
@pytest.mark.parametrize("name", ["stdout", "stderr"])
def test_a_standard_stream_is_appended_to(name):
    log = Path("log")
    log.write_text("first\n")
    arguments = ("sql", "db", "SELECT 7 AS n", "--format", "csv", "-o", f"/dev/{name}")
    with log.open("ab", buffering=0) as file, child(*arguments, **{name: file}) as process:
        assert process.wait(60) == 0
        file.write(b"last\n")
    assert log.read_text() == "first\nn\n7\nlast\n"


@posix_only
def test_a_descriptor_goes_on_from_its_place(run):
    pgn = run("export", "db").out.encode()
    with Path("log").open("wb", buffering=0) as file, pgnlake.open("db") as db:
        file.write(b"first\n")
        assert run("export", "db", "-o", f"/dev/fd/{file.fileno()}").status == 0
        db.export(f"/dev/fd/{file.fileno()}")
        file.write(b"last\n")
    assert Path("log").read_bytes() == b"first\n" + pgn + pgn + b"last\n"
    with Path("packed").open("ab") as file:
        Path("link.zip").symlink_to(f"/dev/fd/{file.fileno()}")
        assert run("export", "db", "-o", "link.zip").status == 0
    assert zipfile.ZipFile(io.BytesIO(Path("packed").read_bytes())).read("link.pgn") == pgn


@posix_only
def test_a_zip_whose_name_is_not_utf_8(run):
    with pgnlake.open("db") as db:
        db.export(name := os.fsdecode(b"caf\xe9.zip"))
    with zipfile.ZipFile(name) as archive:
        assert archive.read("caf\ufffd.pgn") == run("export", "db").out.encode()


@posix_only
def test_descriptors_that_cannot_be_written(run):
    assert run("export", "db", "-o", "/dev/fd/987").err == "pgnlake: cannot write /dev/fd/987: it is not open\n"
    with Path("club.pgn").open("ab") as file:
        assert "is a source" in run("export", "db", "-o", f"/dev/fd/{file.fileno()}").err
    assert Path("club.pgn").read_text(encoding="utf-8") == CLUB
    Path("loop").symlink_to("loop")
    assert "cannot write loop" in run("export", "db", "-o", "loop").err


@pytest.mark.parametrize(
    ("arguments", "offer"),
    [
        (("show", "db", "99", "-o", "x.png"), ".txt or .svg"),
        (("show", "db", "1", "--format", "svg", "-o", "x.PNG"), ".txt or .svg"),
        (("show", "db", "1", "--format", "text", "-o", "x.svg"), ".txt"),
        (("export", "db", "--where", "2", "-o", "x.parquet"), ".pgn"),
        (("export", "db", "-o", "x.csv.gz"), ".pgn"),
        (("export", "db", "-o", "x.pgn.7z"), ".zst, .gz, .bz2, .xz or .zip"),
        (("export", "db", "-o", "x.tar.gz"), ".pgn"),
        (("book", "db", "-o", "x.pgn"), ".bin"),
        (("sql", "db", "FROM nowhere", "-o", "x.pgn"), ".txt, .csv, .jsonl or .parquet"),
        (("sql", "db", "SELECT 1", "--format", "csv", "-o", "x.xlsx"), ".csv"),
        (("sql", "db", "SELECT 1", "--format", "csv", "-o", "x.parquet"), ".csv"),
        (("find", "db", "--count", "-o", "x.pgn"), ".csv"),
        (("find", "db", "-o", "x.png"), ".parquet or .pgn"),
        (("duplicates", "db", "-o", "x"), "add --format"),
    ],
)
def test_a_suffix_that_cannot_be_written_is_refused_first(run, arguments, offer):
    before = everything()
    status, _, err = run(*arguments)
    assert status == 2
    assert offer in err
    assert everything() == before


def test_python_refuses_a_suffix_too():
    with pgnlake.open("db") as db:
        for write, name in ((db.export, "x.parquet"), (db.book, "x.pgn")):
            with pytest.raises(pgnlake.UsageError, match="cannot write"):
                write(name, where="2")


def test_harmless_names_are_written(run):
    for arguments, names in (
        (("export", "db"), ["out", "out.txt", "out.PGN", "out.pgn.bak", "out.2024", "tmp.Xq3f"]),
        (("sql", "db", "SELECT 1", "--format", "jsonl"), ["out", "out.json", "out.txt", "out.dat"]),
        (("show", "db", "1"), ["out", "out.txt"]),
    ):
        for name in names:
            assert run(*arguments, "-o", name).status == 0
            assert Path(name).read_text(encoding="utf-8") == run(*arguments).out
    assert run("show", "db", "1", "-o", "board.svg.gz").status == 0
    assert gzip.decompress(Path("board.svg.gz").read_bytes()).startswith(b"<svg")
