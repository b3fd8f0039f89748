"""From sources to a database: what is added, in which order, and what is kept when a source is damaged."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest
from helpers.support import ROOT, rows, write_pgn

import pgnlake
from pgnlake.ingest.import_options import ImportOptions
from pgnlake.ingest.importer import import_inputs
from pgnlake.ingest.sources.decompress import PIECE_SIZE
from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.queries.view_sql import VIEWS

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CLASSICS = ROOT / "examples/classics.pgn"
ILLEGAL = b'[White "Bad"]\n\n1. e4 e5 2. Ke3 *\n\n'
FAULTY = ILLEGAL * 2 + b'[White "Null"]\n\n1. e4 -- 2. d4 *\n\nthe end\n'
SPLITS = [
    {},
    {"chunk_bytes": 700, "segment_plies": 1},
    {"chunk_bytes": 1500, "segment_plies": 200, "threads": 3},
]
each_split = pytest.mark.parametrize("split", SPLITS, ids=["one segment", "tiny segments", "threads"])


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(prefix, count):
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def games(prefix, count=1):
    """Games of three plies, each with a comment, a glyph, a variation and a clock."""
    moves = "1. e4 {[%clk 0:03:00] first} e5 $1 (1... c5) 2. Nf3 1-0"
    return "".join(f'[White "{name}"]\n[Result "1-0"]\n\n{moves}\n\n' for name in names(prefix, count)).encode()


def save(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    return write_pgn(Path(name), data)


def zipped(**members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        for name, text in members.items():
            file.writestr(f"{name}.pgn", text)
    return archive.getvalue()


PACKERS = {
    "plain": bytes,
    "zst": zstd.compress,
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda text: zipped(games=text),
}


def cut_gzip(text):
    """Gives exactly `text`, and then ends too soon."""
    packer = zlib.compressobj(wbits=31)
    return packer.compress(text) + packer.flush(zlib.Z_SYNC_FLUSH)


def gzip_with_bad_checksum(text):
    """Padded, so that all of `text` is given out before the checksum is reached."""
    packed = bytearray(gzip.compress(text + b"\n" * 2 * PIECE_SIZE))
    packed[-8] ^= 1
    return bytes(packed)


def query(sql, db="db"):
    with pgnlake.open(db) as database:
        return rows(database, sql)


def info(db="db"):
    with pgnlake.open(db) as database:
        return database.info()


def whites():
    return [white for (white,) in query("SELECT white FROM games ORDER BY game_id")]


def import_split(sources, split):
    return import_inputs(Path("db"), find_inputs(sources), ImportOptions(**split), lambda *_: None)


def assert_every_table_holds(count):
    """For a database of `games`."""
    with pgnlake.open("db") as db:
        ids = db.find()["game_id"].to_pylist()
        for view, each in {"games": 1, "moves": 3, "comments": 1, "nags": 1, "variations": 1}.items():
            found = rows(db, f"SELECT game_id, count(*) FROM {view} GROUP BY ALL ORDER BY ALL")
            assert found == [(game_id, each) for game_id in ids], view
        assert db.find(moves="1. e4")["game_id"].to_pylist() == ids
        assert db.count(moves="1. e4") == db.info().games == count
        assert sum(path.stat().st_size for path in Path("db").glob("*/*")) == db.info().bytes


def python(program, *arguments):
    return subprocess.check_output([sys.executable, "-c", program, *arguments], text=True, timeout=60)


@pytest.mark.parametrize("packing", PACKERS)
def test_a_compression_is_told_by_content(packing):
    report = pgnlake.import_pgn("db", save("download", PACKERS[packing](games("a", 3))))
    assert (report.games, report.plies, report.failures) == (3, 9, [])
    assert whites() == names("a", 3)


@pytest.mark.parametrize("packing", PACKERS)
def test_standard_input_may_be_compressed(monkeypatch, packing):
    with save("piped", PACKERS[packing](games("a", 2))).open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        pgnlake.import_pgn("db", "-")
    source = "<stdin>/games.pgn" if packing == "zip" else "<stdin>"
    assert query("SELECT white, source FROM games") == [("a1", source), ("a2", source)]


@pytest.mark.parametrize("threads", [1, 4])
def test_ids_follow_the_order_of_files_folders_globs_and_members(threads):
    save("z.pgn", games("z", 2))
    save("folder/b.pgn.gz", gzip.compress(games("b")))
    save("folder/a/deep.pgn", games("deep"))
    save("folder/notes.txt", games("ignored"))
    save("week2.zip", zipped(y=games("y"), x=games("x")))
    save("week1.zip", zipped(w=games("w")))
    pgnlake.import_pgn("db", ["z.pgn", Path("folder"), "week*.zip", "z.pgn"], threads=threads)
    assert query("SELECT game_id, white, source, source_line FROM games") == [
        (1, "z1", "z.pgn", 1),
        (2, "z2", "z.pgn", 6),
        (3, "deep1", "folder/a/deep.pgn", 1),
        (4, "b1", "folder/b.pgn.gz", 1),
        (5, "w1", "week1.zip/w.pgn", 1),
        (6, "y1", "week2.zip/y.pgn", 1),
        (7, "x1", "week2.zip/x.pgn", 1),
    ]


def test_an_unfinished_game_does_not_run_on_into_the_next_source():
    pgnlake.import_pgn("db", [save("a.pgn", '[White "a"]\n\n1. e4 {never closed'), save("b.pgn", games("b"))])
    assert query("SELECT white, ply_count FROM games") == [("a", 1), ("b1", 3)]


def test_a_later_import_appends_and_leaves_the_old_files_alone():
    pgnlake.import_pgn("db", save("a.pgn", games("a", 2)))
    before = {path: path.read_bytes() for path in Path("db").glob("*/*")}
    assert pgnlake.import_pgn("db", save("b.pgn", games("b", 3))).games == 3
    assert whites() == names("a", 2) + names("b", 3)
    assert {path: path.read_bytes() for path in before} == before
    assert_every_table_holds(5)


def test_a_compact_database_stays_compact_and_has_no_moves_folder():
    pgnlake.import_pgn("db", save("a.pgn", games("a")), compact=True)
    pgnlake.import_pgn("db", save("b.pgn", games("b")))
    assert info().layout == "compact"
    assert not Path("db/moves").exists()
    assert_every_table_holds(2)


def test_compact_games_cannot_join_the_default_layout():
    pgnlake.import_pgn("db", save("a.pgn", games("a")))
    with pytest.raises(pgnlake.DatabaseError, match="has the default layout"):
        pgnlake.import_pgn("db", save("b.pgn", games("b")), compact=True)
    assert whites() == ["a1"]


def test_games_with_and_without_an_index_are_searched_together():
    pgnlake.import_pgn("db", save("a.pgn", games("a", 2)), no_index=True)
    assert not Path("db/index").exists()
    pgnlake.import_pgn("db", save("b.pgn", games("b", 3)))
    assert info().indexed_games == 3
    assert_every_table_holds(5)


@pytest.mark.parametrize("limit", [0, 1, 3, 4, 6, 100])
def test_a_limit_counts_games_across_sources(limit):
    sources = [save("a.pgn", games("a", 3)), save("b.pgn", games("b", 3))]
    assert pgnlake.import_pgn("db", sources, limit=limit).games == min(limit, 6)
    assert whites() == (names("a", 3) + names("b", 3))[:limit]


def test_what_lies_beyond_the_limit_is_not_judged():
    sources = [save("a.gz", cut_gzip(games("a", 2) + ILLEGAL)), save("b.pgn", "%PDF-1.7")]
    report = pgnlake.import_pgn("db", sources, limit=2, strict=True)
    assert (report.games, report.errors, report.failures) == (2, {}, [])


@pytest.mark.parametrize("options", [{"limit": -1}, {"threads": 0}, {"sources": []}], ids=str)
def test_a_bad_argument_makes_no_database(options):
    with pytest.raises(pgnlake.UsageError):
        pgnlake.import_pgn("db", **{"sources": CLASSICS} | options)
    assert not Path("db").exists()


def test_a_missing_source_stops_the_import_before_it_starts():
    with pytest.raises(pgnlake.SourceError, match=r"gone\.pgn: no such file"):
        pgnlake.import_pgn("db", [CLASSICS, "gone.pgn"])
    assert not Path("db").exists()


def test_the_report_counts_this_import_and_info_counts_all():
    pgnlake.import_pgn("db", save("first.pgn", ILLEGAL.replace(b"Bad", b"First")))
    report = pgnlake.import_pgn("db", [save("a.pgn", games("a", 2)), save("b.pgn", FAULTY)])
    assert (report.games, report.plies, report.failures) == (5, 13, [])
    assert (report.errors, report.warnings) == ({"illegal": 2}, {"null_move": 1, "stray_text": 1})
    held = info()
    assert (held.games, held.plies, held.errors, held.warnings, held.sources) == (6, 15, 3, 2, 3)


@pytest.mark.parametrize(
    ("data", "message"),
    [(ILLEGAL, r"bad:3:13: error: .*Ke3"), (cut_gzip(games("c")), "cut short"), (b"%PDF-1.7", "a PDF")],
    ids=["illegal move", "cut archive", "foreign file"],
)
def test_a_strict_import_adds_nothing_even_after_segments_were_written(data, message):
    pgnlake.import_pgn("db", save("a.pgn", games("a")))
    before = Path("db/manifest.json").read_bytes()
    with pytest.raises(pgnlake.SourceError, match=f"{message}.*\nnothing was imported"):
        import_split([save("b.pgn", games("b", 200)), save("bad", data)], SPLITS[2] | {"strict": True})
    assert Path("db/manifest.json").read_bytes() == before
    assert_every_table_holds(1)


def test_a_strict_import_allows_warnings():
    report = pgnlake.import_pgn("db", save("a.pgn", b"A title\n\n" + games("a")), strict=True)
    assert (report.games, report.warnings) == (1, {"stray_text": 1})


@pytest.mark.parametrize(
    "rest", [b"", b'[White "cu', b'[White "cut"]\n', b'[White "cut"]\n\n1. e4 e5', b'[White "cut"]\n\n1. e4 {so']
)
def test_a_cut_archive_keeps_the_whole_games_before_the_cut(rest):
    sources = [save("a.gz", cut_gzip(games("a", 3) + rest)), save("b.pgn", games("b"))]
    with pytest.raises(pgnlake.IncompleteImportError, match=r"a\.gz: .*cut short.*first 3 games") as raised:
        pgnlake.import_pgn("db", sources)
    assert raised.value.report.games == 4
    assert whites() == [*names("a", 3), "b1"]
    assert query("SELECT DISTINCT source, code, game_id FROM problems") == [("a.gz", "truncated", None)]
    assert query("SELECT unread FROM problems WHERE unread NOT NULL") == ([(rest.decode().strip(),)] if rest else [])


@pytest.mark.parametrize("packing", ["zst", "gz", "bz2", "xz"])
def test_a_cut_in_a_later_frame_keeps_the_earlier_ones(packing):
    pack = PACKERS[packing]
    with pytest.raises(pgnlake.IncompleteImportError, match="cut short"):
        pgnlake.import_pgn("db", save("a", pack(games("a", 50)) + pack(games("b", 50))[:20]))
    assert whites() == names("a", 50)


def test_an_incomplete_import_can_be_reported_from_another_process():
    with pytest.raises(pgnlake.IncompleteImportError) as raised:
        pgnlake.import_pgn("db", save("a.gz", cut_gzip(games("a"))))
    assert pickle.loads(pickle.dumps(raised.value)).report == raised.value.report


@each_split
def test_a_bad_checksum_takes_back_its_member_and_nothing_else(split):
    damaged = gzip.compress(games("sound", 90)) + gzip_with_bad_checksum(games("bad", 150) + ILLEGAL)
    sources = [save("a.pgn", games("a", 40)), save("b.gz", damaged), save("c.pgn", games("c", 40))]
    report = import_split(sources, split)
    assert whites() == names("a", 40) + names("sound", 90) + names("c", 40)
    assert (report.games, report.plies, report.errors) == (170, 510, {"unreadable": 1})
    [failure] = report.failures
    assert failure.startswith("b.gz: ")
    assert failure.endswith("only its first 90 games are sound")
    assert_every_table_holds(170)


@each_split
def test_a_bad_zip_member_spares_the_members_around_it(split):
    archive = zipped(a=games("a", 40), b=games("bad", 150), c=games("c", 40)).replace(b"bad77", b"bad7!")
    [failure] = import_split([save("all.zip", archive)], split).failures
    assert failure.startswith("all.zip/b.pgn: ")
    assert whites() == names("a", 40) + names("c", 40)
    assert_every_table_holds(80)


@each_split
def test_a_game_that_runs_into_a_bad_member_is_taken_back(split):
    text = games("a", 100)
    middle = text.index(b"Nf3", text.index(b'"a60"'))
    import_split([save("a.gz", gzip.compress(text[:middle]) + gzip_with_bad_checksum(text[middle:]))], split)
    assert whites() == names("a", 59)


@each_split
def test_stray_text_is_taken_back_with_its_member(split):
    damaged = gzip_with_bad_checksum((b"garbled\n\n" + games("bad", 30)) * 5)
    report = import_split([save("a.pgn", games("a") + b"the end\n"), save("b.gz", damaged)], split)
    assert query("SELECT source, unread FROM problems WHERE code = 'stray_text'") == [("a.pgn", "the end")]
    assert report.warnings == {"stray_text": 1}


@pytest.mark.parametrize(
    ("data", "seems"),
    [
        (b"%PDF-1.7\n1. e4 e5", "a PDF document"),
        (b"<!DOCTYPE html>\n<html><body>404 Not Found</body></html>\n", "an HTML page"),
        (gzip.compress(b'{"error": "too many requests"}'), "JSON"),
        (b"7z\xbc\xaf\x27\x1c\x00\x04", "a .7z file"),
        (b"Dear all,\nthe games will follow.\n", "text with no game in it"),
        (b"", "an empty file"),
    ],
    ids=["pdf", "html", "json", "7z", "letter", "empty"],
)
def test_a_foreign_file_says_what_it_seems_to_be_and_adds_no_row(data, seems):
    with pytest.raises(pgnlake.IncompleteImportError, match=f"^odd.pgn: .*it seems to be {seems}$"):
        pgnlake.import_pgn("db", [save("odd.pgn", data), save("a.pgn", games("a"))])
    assert query("SELECT white FROM games UNION ALL SELECT message FROM problems") == [("a1",)]


OUTSIDE_READERS = """
import json, sys, duckdb, polars
found = {}
for table, columns in {"games": "game_id white result ply_count", "moves": "game_id ply san uci fen"}.items():
    files = f"db/{table}/*.parquet"
    frame, relation = polars.read_parquet(files), duckdb.read_parquet(files)
    found[table] = {
        "polars": frame.select(columns.split()).rows(),
        "duckdb": relation.select(*columns.split()).fetchall(),
        "types": [str(kind.base_type()) for kind in frame.dtypes] + [str(kind) for kind in relation.types],
    }
assert "pgnlake" not in sys.modules
print(json.dumps(found))
"""


def test_polars_and_bare_duckdb_read_games_and_moves_as_plain_values():
    for source in (CLASSICS, save("clocks.pgn", games("a", 2)), save("no moves.pgn", '[White "b"]\n\n*')):
        pgnlake.import_pgn("db", source)
    found = json.loads(python(OUTSIDE_READERS))
    plain = {"Int32", "Int64", "Float64", "Boolean", "String", "Binary", "Date", "Datetime"}
    plain |= {"INTEGER", "BIGINT", "DOUBLE", "BOOLEAN", "VARCHAR", "BLOB", "DATE", "TIMESTAMP WITH TIME ZONE"}
    for table, columns in {"games": "white, result, ply_count", "moves": "ply, san, uci, fen"}.items():
        expected = list(map(list, query(f"SELECT game_id, {columns} FROM {table} ORDER BY 1, 2")))
        assert found[table]["polars"] == found[table]["duckdb"] == expected
        assert set(found[table]["types"]) <= plain
    assert found["games"]["polars"][0] == [1, "Anderssen, Adolf", "1-0", 45]
    after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
    assert found["moves"]["polars"][0] == [1, 1, "e4", "e2e4", after_e4]


@pytest.mark.parametrize("view", VIEWS)
def test_read_gives_the_rows_of_the_view(view):
    sources = [CLASSICS, save("a.gz", gzip.compress(games("a", 2))), save("b.pgn", FAULTY)]
    pgnlake.import_pgn("db", sources)
    with pgnlake.open("db") as db:
        stored = db.sql(f"FROM {view}")
    streamed = pgnlake.read(sources, view).read_all()
    assert len(stored) > 0
    assert streamed.schema == stored.schema
    assert sorted(streamed.to_pylist(), key=repr) == sorted(stored.to_pylist(), key=repr)


def test_read_takes_a_limit_and_writes_nothing():
    assert pgnlake.read(CLASSICS, limit=2).read_all()["year"].to_pylist() == [1851, 1852]
    assert list(Path().iterdir()) == []


def test_read_raises_at_a_cut_after_giving_the_games_before_it():
    batches = pgnlake.read(save("a.gz", cut_gzip(games("a", 2) + b"[Whi")))
    assert next(batches)["white"].to_pylist() == names("a", 2)
    with pytest.raises(pgnlake.SourceError, match="cut short"):
        next(batches)


def test_read_names_the_views_when_given_another():
    with pytest.raises(pgnlake.UsageError, match="no view 'plies'; the views are games, "):
        pgnlake.read(CLASSICS, "plies")


def test_check_counts_as_an_import_does_and_gives_each_problem_in_order():
    problems = []
    report = pgnlake.check([save("a.pgn", games("a", 2)), save("b.pgn", FAULTY)], on_problem=problems.append)
    assert (report.games, report.plies, report.failures) == (5, 13, [])
    assert (report.errors, report.warnings) == ({"illegal": 2}, {"null_move": 1, "stray_text": 1})
    assert [(*problem[:4], problem.code) for problem in problems] == [
        ("b.pgn", 3, 13, 3, "illegal"),
        ("b.pgn", 7, 13, 4, "illegal"),
        ("b.pgn", 11, 7, 5, "null_move"),
        ("b.pgn", 13, 1, None, "stray_text"),
    ]
    assert sorted(map(str, Path().iterdir())) == ["a.pgn", "b.pgn"]


def test_check_reports_a_damaged_source_and_goes_on():
    report = pgnlake.check([save("a.pgn", "%PDF-1.7"), save("b.gz", cut_gzip(games("b", 2))), CLASSICS])
    assert report.games == 16
    assert [failure.split(":")[0] for failure in report.failures] == ["a.pgn", "b.gz"]


def test_check_loads_no_heavy_library():
    program = "import sys, pgnlake.cli; print(pgnlake.cli.run(['check', *sys.argv[1:]]), *sys.modules)"
    status, *modules = python(program, CLASSICS, save("a.zst", zstd.compress(games("a")))).split()
    assert status == "0"
    assert not {"numpy", "pyarrow", "duckdb"} & set(modules)
