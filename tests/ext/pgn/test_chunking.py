"""However the input is cut up and shared out, the rows are those of one pass over the whole of it."""

import os
import random
import subprocess
import sys
from collections import defaultdict

import pyarrow.parquet as pq
import pytest
from helpers.awkward_files import AWKWARD, CASES, CLASSICS, GAME, LOOKAHEAD, joined, quoting_game

import pgnlake
from pgnlake.ext import arrow, cpu, native, portable
from pgnlake.ingest.import_options import ImportOptions
from pgnlake.ingest.importer import import_inputs
from pgnlake.ingest.parse.chunk_parser import ChunkParser, ParsedChunk, SourceEnd, read_sources
from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.ingest.sources.resume import plan_from_start
from pgnlake.store import schemas
from pgnlake.store.workers import start_workers

ONE_CHUNK = 1 << 20
SPLITS = [(1, 1), (1, 61), (2, 509), (3, LOOKAHEAD), (2, 3 * LOOKAHEAD + 1)]  # threads, bytes a chunk

FRAGMENTS = [
    *(bytes([byte]) for byte in b'{}()[]";%\\$*.\r\n\0\x1a\xff\xc3'),
    *(b"\n\n", b"\r\n", b"\n%", b"\n\n[", b'\n\n[Event "x"]\n', b"\n1. e4 ", b" 1-0 ", b" -- "),
    *(b"\xef\xbb\xbf", b"\xc2\xa0", "\N{LEFT DOUBLE QUOTATION MARK}".encode()),
]

needs_avx2 = pytest.mark.skipif(not cpu.has_avx2(), reason="this processor has no AVX2")


def mutated(seed):
    chance = random.Random(seed)
    text = bytearray(joined(seed, [*(case for case in CASES if len(case) < LOOKAHEAD), CLASSICS], size=1))
    for _ in range(chance.choice([10, 100, 400])):
        at = chance.randrange(len(text))
        run = chance.choice([*FRAGMENTS[:8], b" ", b"\n", b"a", b"1"]) * chance.randrange(2 * LOOKAHEAD)
        choices = [b"", chance.randbytes(1), chance.choice(FRAGMENTS), run]
        text[at : at + chance.randrange(4)] = chance.choices(choices, [20, 20, 60, 1])[0]
    return GAME + bytes(text)


def add_rows(tables, batch):
    for table, raw in batch.export().items():
        for name, column in arrow.to_arrays(raw, schemas.READ_TABLES[table]).items():
            tables[f"{table}.{name}"] += column.to_pylist()


def read_columns(path, threads=1, chunk_bytes=ONE_CHUNK, limit=None):
    """Return each stored column as a list, and how the source ended."""
    columns = defaultdict(list)
    with start_workers(threads) as workers:
        inputs = find_inputs([path])
        for event in read_sources(
            plan_from_start(inputs, None), workers, ChunkParser(True, chunk_bytes=chunk_bytes), limit=limit
        ):
            if isinstance(event, SourceEnd):
                columns["end"].append((event.record.read_to, event.record.failure))
            elif isinstance(event, ParsedChunk) and (event.batch.games or event.batch.problems()):
                add_rows(columns, event.batch)
    return dict(columns)


def assert_same(columns, expected, note):
    assert columns.keys() == expected.keys(), note
    for name in expected:
        assert columns[name] == expected[name], f"{name}, {note}"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "games.pgn"
        path.write_bytes(text)
        return path

    return save


@pytest.mark.parametrize("name", AWKWARD)
def test_rows_do_not_depend_on_threads_or_chunk_size(saved, name):
    path = saved(AWKWARD[name])
    whole = read_columns(path)
    games = len(whole["games.game_id"])
    assert games > 5
    assert whole["games.game_id"] == list(range(1, games + 1))
    assert whole["end"][0][0].offset == len(AWKWARD[name])
    for split in SPLITS:
        assert_same(read_columns(path, *split), whole, split)


@pytest.mark.parametrize("seed", range(25))
def test_mutated_text_gives_the_same_rows_at_any_split(saved, seed):
    path = saved(mutated(seed))
    whole = read_columns(path)
    chance = random.Random(seed)
    for split in [(1, chance.randrange(1, 200)), (2, chance.randrange(200, 5000))]:
        assert_same(read_columns(path, *split), whole, split)


@pytest.mark.parametrize(("threads", "chunk_bytes"), SPLITS)
def test_tags_quoted_in_a_comment_start_no_game(saved, threads, chunk_bytes):
    columns = read_columns(saved((quoting_game(3) + GAME) * 100), threads, chunk_bytes)
    assert columns["games.event"] == ["Real", "Plain"] * 100
    assert columns["games.ply_count"] == [2, 3] * 100
    assert columns["problems.code"] == []


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_lines_are_counted_across_chunks(saved, line_end):
    text = b'[Event "Bad"]\n\n1. e4 e5\n2. Ke3 *\n\n'.replace(b"\n", line_end) * 400
    columns = read_columns(saved(text), 2, 333)
    assert columns["games.source_line"] == list(range(1, 2000, 5))
    assert columns["problems.source_line"] == list(range(4, 2000, 5))
    assert set(columns["problems.source_column"]) == {4}


def test_columns_are_counted_in_characters_across_chunks(saved):
    game = '[White "Réti"] 1. e4 e5 2. Ke3 * '
    columns = read_columns(saved(game.encode() * 400), 2, 333)
    assert set(columns["problems.source_line"]) == {1}
    assert columns["problems.source_column"] == [game.index("Ke3") + 1 + n * len(game) for n in range(400)]


@pytest.mark.parametrize("limit", [1, 17, 60])
def test_a_limit_stops_at_the_same_place_at_any_split(saved, limit):
    path = saved(AWKWARD["cases"])
    whole = read_columns(path, limit=limit)
    assert whole["games.game_id"] == list(range(1, limit + 1))
    for split in SPLITS:
        assert_same(read_columns(path, *split, limit=limit), whole, split)


def test_check_finds_the_problems_that_an_import_stores(saved):
    path = saved(AWKWARD["cases with gaps"])
    stored = read_columns(path, 2, 509)
    problems = []
    report = pgnlake.check(path, on_problem=problems.append)
    assert (report.games, report.plies) == (len(stored["games.game_id"]), sum(stored["games.ply_count"]))
    for name in pgnlake.Problem._fields[1:]:
        assert [getattr(problem, name) for problem in problems] == stored[f"problems.{name}"], name


def stored_tables(db):
    return {
        table: [row for file in sorted(db.glob(f"{table}/*")) for row in pq.read_table(file).to_pylist()]
        for table in (*schemas.READ_TABLES, "moves")
    }


@pytest.mark.parametrize(("threads", "chunk_bytes", "segment_plies"), [(1, 3000, 1), (3, 500, 150)])
def test_files_and_searches_do_not_depend_on_segment_size(saved, tmp_path, threads, chunk_bytes, segment_plies):
    inputs = find_inputs([saved(joined(12, [*CASES, CLASSICS], [b"\n\n"]))])
    options = ImportOptions(threads=threads, chunk_bytes=chunk_bytes, segment_plies=segment_plies)
    one = import_inputs(tmp_path / "one", inputs, ImportOptions(), lambda *_: None)
    many = import_inputs(tmp_path / "many", inputs, options, lambda *_: None)
    assert {**vars(many), "seconds": 0} == {**vars(one), "seconds": 0}
    assert all(stored_tables(tmp_path / "one").values())
    assert_same(stored_tables(tmp_path / "many"), stored_tables(tmp_path / "one"), options)
    with pgnlake.open(tmp_path / "one") as whole, pgnlake.open(tmp_path / "many") as split:
        assert whole.info().segments == 1
        assert split.info().segments > 3
        for limit in (None, 25):
            assert split.find(moves="1. e4 e5", limit=limit) == whole.find(moves="1. e4 e5", limit=limit)
        assert split.count(moves="1. e4 e5") == whole.count(moves="1. e4 e5") > 25


@needs_avx2
@pytest.mark.parametrize("end", ["end", "cut", "more"])
def test_the_portable_and_avx2_builds_give_the_same_rows(end):
    avx2 = pytest.importorskip("pgnlake.ext.avx2")
    for name, text in [*AWKWARD.items(), *((seed, mutated(seed)) for seed in range(5))]:
        results = []
        for build in (portable, avx2):
            batch = build.Batch(text, stop=len(text), end=end, column=0, keep_games=True)
            columns = defaultdict(list, place=[batch.consumed, batch.lines, batch.column])
            add_rows(columns, batch)
            results.append(columns)
        assert_same(*results, name)


def test_an_environment_variable_picks_the_portable_build_which_writes_the_same_files(saved, tmp_path):
    path = saved(AWKWARD["CRLF"])
    program = "import sys, pgnlake.ext; pgnlake.import_pgn(*sys.argv[1:]); print(pgnlake.ext.native.__name__)"
    build = subprocess.check_output(
        [sys.executable, "-c", program, tmp_path / "portable", path],
        env=os.environ | {"PGNLAKE_PORTABLE": "1"},
        text=True,
        timeout=60,
    )
    assert build == "pgnlake.ext.portable\n"
    pgnlake.import_pgn(tmp_path / "native", path)
    assert_same(stored_tables(tmp_path / "portable"), stored_tables(tmp_path / "native"), "portable")
    [portable_run], [native_run] = ((tmp_path / name).glob("index/*") for name in ("portable", "native"))
    assert portable_run.read_bytes() == native_run.read_bytes()


@pytest.mark.parametrize("name", [*AWKWARD, *range(25)])
def test_a_skim_finds_the_games_that_replaying_finds(name):
    text = AWKWARD[name] if name in AWKWARD else mutated(name)
    found = []
    for skim in (False, True):
        batch = native.Batch(text, stop=len(text), end="end", column=0, keep_games=True, skim=skim)
        ends = [batch.progress_by(text, offset, 0)[3:] for offset in range(0, len(text), 37)]
        columns = defaultdict(list)
        add_rows(columns, batch)
        found.append([ends, *(columns[f"games.{column}"] for column in ("source_line", "white", "result", "variant"))])
    assert found[0] == found[1]


@pytest.mark.parametrize("build", [native, portable], ids=["native", "portable"])
@pytest.mark.parametrize("comment", ["{ 1-0 (é) }", "{}", "{ a { b }", "{ a\n\n1. d4 }", "{ a } }", "{ a"])
def test_a_skim_passes_over_a_comment_wherever_it_lies_in_a_block(build, comment):
    for gap in range(130):
        text = f'[White "a"]\n\n1. e4 {{}}{" " * gap}{comment} e5 1-0\n\n[White "b"]\n\n1. d4 {comment} *'.encode()
        full, skim = (
            build.Batch(text, stop=len(text), end="end", column=0, keep_games=True, skim=skim) for skim in (False, True)
        )
        assert [full.progress_by(text, at, 0) for at in range(0, len(text) + 1, 5)] == [
            skim.progress_by(text, at, 0) for at in range(0, len(text) + 1, 5)
        ]
        assert (skim.plies == 0) == (comment in ("{ 1-0 (é) }", "{}"))
