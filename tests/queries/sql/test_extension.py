"""The DuckDB extension as a file, and how queries on it fail, stop and stay quiet."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import _duckdb
import chess
import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers.support import ROOT, numbered_games, rows, write_pgn

import pgnlake
from pgnlake.ext import DUCKDB_EXTENSION, cpu, native

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's compiler and signals")

# An extension that only keeps DuckDB's table of functions.
PROBE = """
#include <string.h>
void *table[546];
struct access { void *set_error, *get_database; void *(*get_api)(void *info, const char *version); };
char probe_init_c_api(void *info, struct access *access) {
    memcpy(table, access->get_api(info, "v1.5.6"), sizeof(table));
    return 1;
}
"""


@needs_linux
def test_each_slot_holds_the_function_that_it_is_taken_for(tmp_path):
    probe = tmp_path / "probe.duckdb_extension"
    subprocess.run(["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", probe], input=PROBE, text=True, check=True)
    probe.write_bytes(probe.read_bytes() + Path(DUCKDB_EXTENSION).read_bytes()[-512:])
    with duckdb.connect(config={"allow_unsigned_extensions": True}) as connection:
        connection.load_extension(str(probe))
        table = (ctypes.c_void_p * 546).in_dll(ctypes.CDLL(probe), "table")
    source = (ROOT / "ext/duckdb/api.pxi").read_text()
    slots = dict(re.findall(r"take_slot\(&duckdb\.(\w+), table, (\d+)\)", source))
    assert [*slots] == re.findall(r"\(\*(\w+)\)", source.partition("cdef struct DuckDB")[2])
    library = ctypes.CDLL(_duckdb.__file__)
    for name, slot in slots.items():
        assert table[int(slot)] == ctypes.cast(library[f"duckdb_{name}"], ctypes.c_void_p).value, name


@needs_linux
@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer keeps all of the code")
def test_it_has_no_python_in_it():
    symbols = subprocess.check_output(["nm", "--dynamic", DUCKDB_EXTENSION], text=True)
    assert re.findall(r" T (\w+)", symbols) == ["pgnlake_init_c_api"]
    assert [name for name in re.findall(r" U (\S+)", symbols) if "@GLIBC" not in name] == []


def test_each_build_loads_and_the_fastest_is_chosen(tmp_path):
    assert Path(DUCKDB_EXTENSION).parent.name == native.__name__.rpartition(".")[2]
    pgnlake.import_pgn(tmp_path / "db", ROOT / "examples/classics.pgn", compact=True)
    query = "SELECT sum(hash(move_details))::VARCHAR FROM move_details"
    code = f"import pgnlake.ext; print(pgnlake.ext.DUCKDB_EXTENSION, pgnlake.open('db').sql('{query}')[0][0])"
    portable = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"PGNLAKE_PORTABLE": "1"}
    )
    with pgnlake.open(tmp_path / "db") as db:
        assert portable.decode().endswith(f"{Path('portable', 'pgnlake.duckdb_extension')} {db.sql(query)[0][0]}\n")
    assert ("avx2" in DUCKDB_EXTENSION) == (cpu.has_avx2() and "PGNLAKE_PORTABLE" not in os.environ)


def test_our_connection_loads_no_other_unsigned_extension(imported):
    assert rows(imported("1. e4 *"), "SELECT current_setting('allow_unsigned_extensions')") == [(False,)]


@pytest.fixture
def damaged(tmp_path):
    """A compact database in which the third move of game 7 is illegal, and the clocks of game 8 are cut short."""
    games = numbered_games(1, 7) + "1. e4 {[%clk 0:01:00]} e5 *"
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", games), compact=True)
    [path] = (tmp_path / "db/games").iterdir()
    table = pq.read_table(path)
    moves, readings = table["packed_moves"].to_pylist(), table["packed_readings"].to_pylist()
    moves[6], readings[7] = moves[6][:-2] + moves[6][3:4] + bytes([moves[6][4] & 0xF0]), readings[7][:-1]
    for name, blobs in (("packed_moves", moves), ("packed_readings", readings)):
        table = table.set_column(table.column_names.index(name), name, pa.array(blobs, pa.binary()))
    pq.write_table(table, path)
    with pgnlake.open(tmp_path / "db") as db:
        yield db


def test_a_damaged_blob_is_an_error_in_each_column_that_needs_it(damaged):
    for column in damaged.sql("FROM move_details LIMIT 0").column_names[2:]:
        if column not in ("match_ply", "is_mate", "fen_before", "previous_san"):  # these never reach that move
            with pytest.raises(pgnlake.QueryError, match="or is damaged"):
                damaged.sql(f"SELECT {column} FROM move_details")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT count(*) FROM move_details",
        "SELECT clock FROM move_details WHERE game_id <> 8",
        "SELECT san, next_san, phase FROM move_details WHERE game_id BETWEEN 2 AND 6",
        "SELECT fen, piece FROM moves WHERE ply = 2",
        "FROM positions WHERE game_id IN (3, 8)",
        "SELECT san FROM games JOIN moves USING (game_id) WHERE white = 'w2'",
    ],
)
def test_only_the_games_plies_and_columns_that_are_asked_for_are_replayed(damaged, query):
    assert len(damaged.sql(query)) > 0


@pytest.mark.parametrize("function", ["_san", "_piece", "_is_check", "_fen", "_material", "_phase"])
def test_a_damaged_move_never_takes_a_king(imported, function):
    def code(uci):
        move = chess.Move.from_uci(uci)
        return f"{move.from_square | move.to_square << 6:03x}"

    blob = bytes.fromhex("010000" + "".join(map(code, ["e2e4", "f7f6", "d1h5", "a7a6", "h5e8", "a6a5"])))
    db = imported("1. e4 *")
    assert len(db.sql(f"SELECT {function}(?, 4)", [blob])) == 1
    with pytest.raises(pgnlake.QueryError, match="is damaged"):
        db.sql(f"SELECT {function}(?, 6)", [blob])


def test_a_damaged_run_is_named(tmp_path):
    pgnlake.import_pgn(tmp_path / "db", ROOT / "examples/classics.pgn")
    [run] = (tmp_path / "db/index").iterdir()
    run.write_bytes(run.read_bytes()[:-1])
    with pgnlake.open(tmp_path / "db") as db, pytest.raises(pgnlake.QueryError, match=f"{run.name}: .*pgnlake verify"):
        db.sql("FROM games_at(fen_after('e4'))")


ENDLESS = "SELECT max(fen_at(packed_moves, n % 30)) FROM games, range(1000000000) AS numbers(n)"


@needs_linux
@pytest.mark.parametrize("call", ["db.sql(query)", "db.stream(query).read_all()"])
def test_ctrl_c_stops_a_long_query_and_nothing_is_drawn(tmp_path, call):
    pgnlake.import_pgn(tmp_path / "db", ROOT / "examples/classics.pgn")
    code = f"""
import pgnlake
db, query = pgnlake.open('db'), {ENDLESS!r}
print(db.sql("SELECT current_setting('enable_progress_bar')")[0][0], flush=True)
try:
    {call}
except KeyboardInterrupt:
    print(db.sql('SELECT count(san) FROM moves')[0][0])
"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "False\n"
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == "717\n"
        finally:
            child.kill()
