"""A column that a later version appends to a table is NULL in the files that were written before it."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers.support import contents_of, numbered_games, rows, write_pgn
from msgspec.structs import replace

import pgnlake
from pgnlake.ingest.write.parquet import read_parquet, write_parquet
from pgnlake.store import schemas
from pgnlake.store.commit.transaction import new_stem, writing
from pgnlake.store.files import TableFile
from pgnlake.store.manifest import Segments

GAINED = {"note": schemas.TEXT, "kind": schemas.LABEL, "data": schemas.BLOB, "score": schemas.WHOLE}


@pytest.fixture
def db(tmp_path):
    for first in range(0, 40, 10):
        pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / f"{first}.pgn", numbered_games(first, 10)))
    return tmp_path / "db"


def gain_columns(monkeypatch, table):
    schema = pa.schema([*schemas.ALL_TABLES[table], *(pa.field(*each) for each in GAINED.items())])
    for tables in (schemas.READ_TABLES, schemas.SEGMENT_TABLES, schemas.TABLES, schemas.ALL_TABLES):
        if table in tables:
            monkeypatch.setitem(tables, table, schema)


def rewrite_with_scores(db, table, place):
    """Write one segment's file as the later version would, and return the ids of its games."""
    with writing(db) as transaction:
        segments = list(transaction.base.segments)
        [old] = segments[place].files_of(table)
        found = read_parquet(db / old.path, table)
        found = found.set_column(found.num_columns - 1, "score", found["game_id"].cast(schemas.WHOLE))
        path = f"{table}/{new_stem(segments[place].first_game_id)}.parquet"
        new = transaction.staging.make_durable(
            transaction.staging.write(path, lambda file: write_parquet(file, table, found))
        )
        files = [new if file == old else file for file in segments[place].files]
        segments[place] = replace(segments[place], files=files)
        transaction.commit(replace(transaction.base, segments=Segments(segments)))
    return found["game_id"].to_pylist()


@pytest.mark.parametrize("table", ["games", "comments"])
@pytest.mark.parametrize("place", [0, 1, -1])
def test_old_and_new_files_mix_in_any_order(db, monkeypatch, table, place):
    def scores():
        with pgnlake.open(db) as database:
            return rows(database, f"SELECT game_id, score, note FROM _stored.{table} ORDER BY game_id")

    gain_columns(monkeypatch, table)
    assert scores() == [(game, None, None) for game in range(1, 41)]
    scored = rewrite_with_scores(db, table, place)
    expected = [(game, game if game in scored else None, None) for game in range(1, 41)]
    assert scores() == expected
    pgnlake.remove(db, where="game_id = 40")
    assert pgnlake.optimize(db).segments == 1
    assert scores() == expected[:-1]
    assert pgnlake.verify(db).damaged == {}


def test_the_views_are_unchanged_when_every_table_has_gained_columns(db, monkeypatch):
    before = contents_of(db)
    for table in list(schemas.ALL_TABLES):
        gain_columns(monkeypatch, table)
    assert contents_of(db) == before


@pytest.mark.parametrize("columns", [None, ["score", "game_id", "kind"], ["note"]])
def test_an_old_file_reads_with_the_types_of_a_new_one(db, monkeypatch, columns):
    gain_columns(monkeypatch, "games")
    rewrite_with_scores(db, "games", 0)
    new, old, *_ = (TableFile(path) for path in sorted(db.glob("games/*")))
    found = old.read(columns, labels=["kind"])
    assert found.schema == new.read(columns, labels=["kind"]).schema
    assert found[columns[0] if columns else "data"].to_pylist() == [None] * pq.read_metadata(old.path).num_rows


def test_a_table_that_has_no_view_can_gain_columns(tmp_path, monkeypatch):
    edit = {"game_id": 1, "name": "Site", "value": "Here"}
    path = tmp_path / "edits/1-a.parquet"
    path.parent.mkdir()
    with path.open("wb") as file:
        write_parquet(file, "edits", pa.Table.from_pylist([edit], schemas.EDITS))
    gain_columns(monkeypatch, "edits")
    assert read_parquet(path, "edits").to_pylist() == [edit | dict.fromkeys(GAINED)]
