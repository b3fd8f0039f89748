"""Sources by URL, from a server on 127.0.0.1 or from fsspec's file system in memory."""

import gzip
import io
import random
import subprocess
import sys
import traceback
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import fsspec
import pytest
from helpers.file_server import file_server
from helpers.support import import_with, rows, write_pgn
from helpers.tables import as_parquet, games_in, lichess_games

import pgnlake
from pgnlake.ingest.sources.inputs import find_inputs, is_url, shown_name
from pgnlake.ingest.sources.remote import download, web

TABLE, TEXT = lichess_games(400)
PGN = TEXT.encode()
FIRST_HALF = PGN[: PGN.index(b"[Event", len(PGN) // 2)]


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("1.pgn", FIRST_HALF)
        archive.writestr("2.pgn", data[len(FIRST_HALF) :])
    return file.getvalue()


FORMATS = {
    "pgn": PGN,
    "gz": gzip.compress(PGN),
    "zip": zipped(PGN),
    "parquet": as_parquet(TABLE, row_group_size=100, compression="none", use_dictionary=False),
}
SERVERS = {
    "usual": {},
    "bare": {"has_etag": False, "has_head": False},
    "no ranges": {"has_ranges": False},
    "chunked": {"has_ranges": False, "has_etag": False, "framing": "chunked"},
    "no length": {"has_ranges": False, "framing": "close"},
    "ranges with no length": {"framing": "close"},
    "gzip": {"gzips": True, "framing": "chunked"},
}


@pytest.fixture
def server(in_scratch, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(download, "PAUSES", [0] * 8)
    with file_server() as server:
        yield server


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("expected")
    pgnlake.import_pgn(folder / "db", write_pgn(folder / "a.pgn", PGN))
    return games_in(folder / "db")


def moves_of(source):
    return pgnlake.read(source, "moves", threads=1).read_all()


@pytest.mark.parametrize("kind", SERVERS)
def test_a_dropped_connection_is_never_the_end(server, kind):
    vars(server).update(SERVERS[kind])
    rng = random.Random(kind)
    server.cut = lambda start, size: rng.randrange(size) if rng.random() < 0.5 else None
    whole = pgnlake.check(write_pgn(Path("a.pgn"), PGN))
    for name, data in FORMATS.items():
        report = pgnlake.check(server.serve(name, data))
        assert (report.failures, report.games, report.plies) == ([], whole.games, whole.plies), name


def test_a_retry_starts_where_the_connection_dropped_or_stalled(server, monkeypatch):
    url = server.serve("a.pgn", PGN)
    server.cut = lambda start, size: 5000 if size > 5000 else None
    assert pgnlake.check(url).games == 400
    assert server.sent < 1.1 * len(PGN)
    monkeypatch.setattr(web, "STALL_SECONDS", 0.2)
    server.stalls, server.cut = True, lambda start, size: None if start else 5000
    assert moves_of(url) == moves_of(write_pgn(Path("a.pgn"), PGN))


@pytest.mark.parametrize(("name", "kind"), [*((name, "usual") for name in FORMATS), ("pgn", "chunked")])
def test_an_import_that_is_cut_off_at_random_resumes_to_the_same_rows(server, expected, name, kind):
    vars(server).update(SERVERS[kind])
    data = FORMATS[name]
    url, rng = server.serve(name, data), random.Random(name)
    for lost in sorted(rng.sample(range(len(data) - 2000), 3)):  # no connection gets past this byte
        server.cut = lambda start, size, lost=lost: lost - start if start <= lost < start + size else None
        report = import_with(Path("db"), [url], chunk_bytes=5000)
        assert "the connection was lost" in report.failures[0]
    server.cut = lambda start, size: None
    pgnlake.import_pgn("db", url)
    assert games_in("db") == expected


@pytest.mark.parametrize("kind", ["usual", "bare", "no ranges", "chunked"])
def test_a_file_that_changes_in_mid_download(server, kind):
    vars(server).update(SERVERS[kind])

    def changing_to(data):
        def cut(start, size):
            if size > 1 and server.files["/a.pgn"] is FIRST_HALF:
                server.serve("a.pgn", data)
                return 20000
            return None

        server.cut = cut
        return pgnlake.check(server.serve("a.pgn", FIRST_HALF))

    for changed in (FIRST_HALF.replace(b"Blitz", b"Rapid"), PGN[500:], PGN[:100]):
        assert "it changed on the server" in changing_to(changed).failures[0]
    grown = changing_to(PGN)
    assert (grown.games, grown.failures) == (400, [])


def test_a_url_is_known_again_as_a_file_is(server, expected):
    url = server.serve("a.pgn", FIRST_HALF)
    half = pgnlake.import_pgn("db", f"{url}?X-Amz-Signature=1&X-Amz-Date=1").games
    server.sent = 0
    assert pgnlake.import_pgn("db", f"{url}?X-Amz-Signature=2&X-Amz-Date=2").notes == [f"{url} is already imported"]
    assert server.sent == 0
    assert "is read on from line" in pgnlake.import_pgn("db", server.serve("a.pgn", PGN)).notes[0]
    assert games_in("db") == expected
    assert pgnlake.import_pgn("db", server.serve("a.pgn", FIRST_HALF), prune=True).pruned == 400 - half
    assert pgnlake.remove("db", source=server.url("a.pgn?token=3", "me:pw@")).games_removed == half


def test_a_failed_download_prunes_nothing(server):
    url = server.serve("a.pgn", PGN)
    pgnlake.import_pgn("db", url)
    changed = PGN.replace(b"Sicilian", b"defence")
    for sound_downloads in range(4):  # A condition makes it read the file once more, for the games that it left out.
        calls = count()
        server.cut = lambda start, size, calls=calls, sound=sound_downloads: None if next(calls) < sound else 0
        with suppress(pgnlake.SourceError):
            pgnlake.import_pgn("db", server.serve("a.pgn", changed), where="white_elo > 2000", prune=True)
        with pgnlake.open("db") as db:
            assert db.count() == 400


def test_without_an_etag_a_change_is_still_seen(server):
    server.has_etag = False
    pgnlake.import_pgn("db", server.serve("a.pgn", PGN))
    assert pgnlake.import_pgn("db", server.serve("a.pgn", PGN.replace(b'"w7"', b'"x7"'))).replaced == 1
    server.headers = {"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
    assert find_inputs([server.url("a.pgn")])[0].stamp()
    server.headers = {"Last-Modified": "Mon, 01 Jan 2120 00:00:00 GMT"}  # not before the answer's own time
    assert not find_inputs([server.url("a.pgn")])[0].stamp()


def test_a_query_may_name_the_file(server):
    urls = [server.serve(f"get?token={n}", lichess_games(3, n)[1]) for n in (1, 2)]
    for url in urls:
        assert pgnlake.import_pgn("db", url, prune=True).games == 3
    assert pgnlake.remove("db", source=shown_name(urls[0])).games_removed == 3
    with pgnlake.open("db") as db:
        assert rows(db, "SELECT source, count(*) FROM games GROUP BY 1") == [(shown_name(urls[1]), 3)]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("HTTPS://me:p@ss@host:8/a.pgn?token=1#part", "https://host:8/a.pgn"),
        ("https://me:p/s?s#@host/a.pgn", "https://host/a.pgn"),
        ("https://host/a?sv=1&se=2&sp=r&sig=3", "https://host/a"),
        ("https://host/a?Expires=1&Signature=2&Key-Pair-Id=3&Policy=4", "https://host/a"),
        ("https://host/get?b=2&access_token=1&id=7&token=2", shown_name("https://host/get?id=7&b=2")),
        ("hf://datasets/a/b@main/0?.parquet", "hf://datasets/a/b@main/0?.parquet"),
        ("C://a?token=1", "C://a?token=1"),
    ],
)
def test_names(url, name):
    assert shown_name(url) == name == shown_name(name)
    assert is_url(url) == (url[0] != "C")


def test_secrets_are_sent_but_neither_stored_nor_printed(server, run):
    server.serve("real.pgn", PGN)
    targets = {"ok": "real.pgn", "gone": "nothing", "loop": "loop", "cut": "real.pgn"}
    server.files |= {f"/{name}": server.url(f"{target}?odd=hush%2F") for name, target in targets.items()}
    server.files["/invalid"] = "http://127.0.0.1:hush/"
    shown = ""
    for name in (*targets, "invalid"):
        url = server.url(f"{name}?sig=hush%2F&odd=hush", "hush:hush@")
        server.cut = lambda start, size, name=name: max(0, 999 - start) if name == "cut" else None
        outcome = run("import", "db", url)
        assert (outcome.status == 0) == (name == "ok")
        shown += outcome.out + outcome.err + run("remove", "db", "--source", url + "x").err
        with suppress(pgnlake.SourceError):
            shown += repr(find_inputs([url]))
        try:
            moves_of(url)
        except pgnlake.SourceError as error:
            shown += "".join(traceback.format_exception(error))
    assert [path for _, path, _ in server.requests[:2]] == ["/ok?sig=hush%2F&odd=hush", "/real.pgn?odd=hush%2F"]
    assert server.requests[0][2]["Authorization"] == "Basic aHVzaDpodXNo"
    assert "hush" not in shown
    assert not any(b"hush" in path.read_bytes() for path in Path("db").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (404, "404 Not Found: there is no such file"),
        (403, "403 Forbidden: access is refused"),
        (503, "503 Service Unavailable"),
        (b"<!DOCTYPE html><html>Log in</html>", "it seems to be an HTML page"),
        (b"", "it seems to be an empty file"),
    ],
)
def test_messages(server, answer, message):
    with pytest.raises(pgnlake.SourceError, match=f"^{server.url('a.pgn')}: .*{message}"):
        moves_of(server.serve("a.pgn", answer))


def test_a_busy_server_is_asked_again(server):
    calls = count()
    assert pgnlake.check(server.serve("a.pgn", lambda: PGN if next(calls) % 3 == 2 else 429)).games == 400


def test_a_missing_package_is_named(monkeypatch):
    def missing(scheme):
        raise ImportError

    monkeypatch.setattr(fsspec, "get_filesystem_class", missing)
    for scheme, package in (("s3", "s3fs"), ("gs", "gcsfs"), ("hf", "huggingface_hub")):
        with pytest.raises(pgnlake.SourceError, match=f"pip install {package}"):
            find_inputs([f"{scheme}://a/b.pgn"])


def test_folders_and_globs_of_a_store(server, expected, monkeypatch):
    fs = fsspec.filesystem("memory")
    files = {"1.pgn": FIRST_HALF, "sub/2.parquet": as_parquet(TABLE[FIRST_HALF.count(b"[Event") :])}
    files |= {".hidden.pgn": PGN, "notes.txt": b"", "results.parquet": as_parquet(TABLE.drop_columns("movetext"))}
    fs.pipe({f"/games/{name}": data for name, data in files.items()})
    pgnlake.import_pgn("db", "memory://games")
    assert games_in("db") == expected
    assert pgnlake.import_pgn("db", "memory://games/?.pgn").notes == ["memory://games/1.pgn is already imported"]
    assert pgnlake.remove("db", source="memory://games/").games_removed == 400

    def fail(*arguments, **options):
        raise RuntimeError("http://127.0.0.1/?signature=hush")

    monkeypatch.setattr(type(fs), "cat_file", fail)
    assert pgnlake.check("memory://games/1.pgn").failures[0].endswith("raised RuntimeError")
    fs.rm("/games", recursive=True)
    with pytest.raises(pgnlake.SourceError, match="no such file"):
        pgnlake.check("memory://games")


def test_a_file_loads_no_library_for_urls(in_scratch):
    code = "import pgnlake, sys; pgnlake.check('a.pgn'); print({'fsspec', 'aiohttp', 'pyarrow'} & set(sys.modules))"
    write_pgn(Path("a.pgn"), PGN)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
