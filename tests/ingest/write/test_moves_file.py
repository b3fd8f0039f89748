"""The moves files are written without pyarrow, so three other readers must get back just what went in."""

import io
import random

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers.command_line import CLASSICS
from hypothesis import given, settings
from hypothesis import strategies as st

import pgnlake
from pgnlake.ext import arrow, native, portable
from pgnlake.ingest.write.moves_file import write_moves
from pgnlake.store import schemas

START = b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def random_batch(seed, rows, different, share_null):
    """Each column has about `different` values."""
    generator = np.random.default_rng(seed)

    def column(field):
        picks = generator.integers(0, different, rows)
        is_null = generator.random(rows) < share_null * field.nullable
        if field.name == "game_id":
            return pa.array(np.sort(picks) + 2**40)
        if field.type == schemas.MOVE_TEXT:
            texts = pa.array([f"{number:x}" for number in range(different)], schemas.TEXT)
            return pa.DictionaryArray.from_arrays(picks.astype(np.int32), texts)
        if field.type == schemas.TEXT:
            return pa.array([f"8/{pick}/é w - - 0 {pick % 7}" for pick in picks], field.type, mask=is_null)
        return pa.array((picks - 3) * (0.1 if field.type == schemas.SECONDS else 7919), field.type, mask=is_null)

    return pa.RecordBatch.from_arrays([column(field) for field in schemas.MOVES], schema=schemas.MOVES)


def assert_read_back(path, batches):
    with path.open("wb") as file:
        write_moves(file, batches)
    written = pa.Table.from_batches(batches, schemas.MOVES)
    with duckdb.connect() as connection:
        by_duckdb = connection.read_parquet(str(path)).to_arrow_table()
    for table in (pq.read_table(path), pl.read_parquet(path).to_arrow(), by_duckdb):
        assert table.schema.names == written.schema.names
        for name in table.schema.names:
            assert table[name].equals(written[name].cast(table[name].type)), name
    types = [pa.string() if kind in (schemas.TEXT, schemas.MOVE_TEXT) else kind for kind in schemas.MOVES.types]
    assert pq.read_schema(path).types == types


@pytest.mark.parametrize("share_null", [0, 0.3, 0.9999, 1])
@pytest.mark.parametrize(("rows", "different"), [(1, 1), (7, 2), (8, 1), (9, 300), (5000, 256), (40_000, 9000)])
def test_every_reader_gets_the_rows_back(tmp_path, rows, different, share_null):
    assert_read_back(tmp_path / "moves.parquet", [random_batch(rows, rows, different, share_null)])


def test_a_dictionary_may_need_more_than_sixteen_bits(tmp_path):
    assert_read_back(tmp_path / "moves.parquet", [random_batch(1, 120_000, 200_000, 0.1)])


@pytest.mark.parametrize("sizes", [[], [0], [3, 0, 5], [2] * 15, [20] * 130], ids=len)
def test_a_file_may_have_any_number_of_row_groups(tmp_path, sizes):
    batches = [random_batch(seed, 25, 5, seed % 3 / 2)[3 : 3 + rows] for seed, rows in enumerate(sizes)]
    assert_read_back(tmp_path / "moves.parquet", batches)


def test_a_row_group_says_which_games_it_has():
    batch, file = random_batch(1, 100, 50, 0), io.BytesIO()
    write_moves(file, [batch[:40], batch[40:]])
    footer = pq.read_metadata(file)
    bounds = [footer.row_group(group).column(0).statistics for group in range(2)]
    ids = batch["game_id"].to_pylist()
    assert [(each.min, each.max, each.null_count) for each in bounds] == [(ids[0], ids[39], 0), (ids[40], ids[99], 0)]


def test_only_the_columns_that_gain_by_it_are_compressed():
    file = io.BytesIO()
    write_moves(file, [random_batch(1, 100, 50, 0)])
    columns = pq.read_metadata(file).row_group(0).to_dict()["columns"]
    plain = [column["path_in_schema"] for column in columns if column["compression"] == "UNCOMPRESSED"]
    assert plain == ["san", "uci", "clock_before", "clock", "eval_cp_before", "eval_cp"]


def compressed_by(core, levels, texts):
    array = pa.array(texts, pa.large_binary())
    size, page = core.fen_page(levels, core.BorrowedStrings(len(array), 0, *array.buffers()))
    return size, bytes(page)


@st.composite
def drifting_texts(draw):
    """Each is an edit of the one before, as FENs are, but of any bytes and size."""
    generator = random.Random(draw(st.integers(0, 2**32)))
    alphabet = draw(st.sampled_from([b"/", b"/ 8", b"pP1/ \0", bytes(range(256))]))
    text, texts = draw(st.sampled_from([b"", START, START * 3])), []
    for _ in range(draw(st.integers(0, 400))):
        for _ in range(generator.randrange(4)):
            at = generator.randint(0, len(text))
            cut, added = (generator.choice([0, 1, 1, 2, 3, 3, 40, 300]) for _ in range(2))
            text = text[:at] + bytes(generator.choices(alphabet, k=added)) + text[at + cut * 2 :]
        texts.append(text if generator.random() < 0.95 else None)
    return texts


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.binary(max_size=40), drifting_texts())
def test_any_text_survives_the_compressor_for_fens(levels, texts):
    plain = levels + b"".join(len(text).to_bytes(4, "little") + text for text in texts if text is not None)
    size, page = compressed_by(native, levels, texts)
    assert (size, page) == compressed_by(portable, levels, texts)
    assert pa.decompress(page, size, "snappy", asbytes=True) == plain


def test_real_fens_shrink_about_as_much_as_in_snappy_itself(tmp_path):
    pgnlake.import_pgn(tmp_path, CLASSICS)
    fens = pq.read_table(tmp_path / "moves")["fen"].to_pylist()
    plain = native.plain_page(arrow.borrow_strings(pa.array(fens)))
    assert len(compressed_by(native, b"", fens)[1]) < 1.1 * len(pa.compress(plain, "snappy"))
