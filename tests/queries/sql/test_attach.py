"""A user's own DuckDB gets the rows that pgnlake's own does, from Python or from the printed SQL."""

import gc
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
from helpers.support import ROOT, import_with, numbered_games, rows, write_pgn

import pgnlake

UNSIGNED = {"allow_unsigned_extensions": True}
PEOPLE = """
[White "O'Kelly, Alberic"][WhiteFideId "77"][Black "Timman, Jan"] 1. e4 c5 1-0
[White "O'Kelly,Alb"][Black "Timman, Jan"] 1. d4 d5 1-0
[Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 *
"""
VIEWS = "games player_games players tags moves move_details positions variations nags comments problems game_openings"
QUERIES = [
    *(f"FROM {view}" for view in VIEWS.split()),
    "FROM games_at(fen_after('1. e4'))",
    "FROM games_at('rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b')",
    "FROM games_at('rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR w KQkq -', variant := 'crazyhouse')",
    "SELECT game_id FROM games WHERE is_player(white, white_fide_id, 77)",
    "SELECT epd(final_fen, variant), attackers(final_fen, 'e4'), headers['White'] FROM games",
]


@pytest.fixture(scope="module", params=[False, True], ids=["default", "compact"])
def folder(request, tmp_path_factory):
    """Several runs, a gap in the ids, and games that are in no run; in a folder whose name needs quoting."""
    scratch = tmp_path_factory.mktemp("attach")
    folder = scratch / "it's [a] {db}"
    sources = [ROOT / "examples/classics.pgn", write_pgn(scratch / "many.pgn", numbered_games(1, 900) + PEOPLE)]
    import_with(folder, sources, compact=request.param, segment_plies=1500, chunk_bytes=20_000)
    pgnlake.remove(folder, where="game_id % 7 = 0 AND game_id < 500")
    pgnlake.import_pgn(folder, ROOT / "examples/clocks.pgn", no_index=True)
    pgnlake.openings(folder, write_pgn(scratch / "names.csv", "name,pgn\nKing's Pawn,1. e4\nFrench,1. e4 e6\n"))
    return folder


def by_script(connection, folder, schema=None):
    connection.execute(pgnlake.attach_sql(folder, schema))


both_ways = pytest.mark.parametrize("attach", [pgnlake.attach, by_script])


def fetched(connection, query):
    return list(zip(*(column.to_pylist() for column in connection.sql(query).to_arrow_table().columns), strict=True))


@both_ways
def test_every_view_and_function_gives_the_same_rows(folder, attach):
    with duckdb.connect(config=UNSIGNED) as connection, pgnlake.open(folder) as db:
        connection.execute("SET TimeZone = 'Asia/Tokyo'; SET default_order = 'desc'; SET default_collation = 'nocase'")
        connection.execute("CREATE MACRO fen_at(moves, ply) AS 'mine'")
        attach(connection, folder)
        gc.collect()
        for query in QUERIES:
            expected = rows(db, query)
            assert expected, query
            assert sorted(fetched(connection, query), key=repr) == sorted(expected, key=repr), query


@both_ways
def test_games_at_agrees_with_find_for_each_row_of_a_users_table(folder, attach):
    with duckdb.connect(config=UNSIGNED) as connection, pgnlake.open(folder) as db:
        attach(connection, folder)
        fens = [fen for (fen,) in rows(db, "SELECT DISTINCT fen FROM positions WHERE ply < 4 AND fen NOT LIKE '%[%'")]
        connection.execute("CREATE TABLE wanted AS SELECT unnest(?) AS fen, 0 AS ply, '' AS path", [fens])
        found = fetched(connection, "SELECT fen, hits.* FROM wanted, games_at(fen) AS hits")
        expected = [(fen, game["game_id"], game["ply"]) for fen in fens for game in db.find(fen).to_pylist()]
        assert sorted(found) == sorted(expected)


@both_ways
def test_two_databases_are_compared(folder, tmp_path, attach):
    pgnlake.import_pgn(tmp_path / "other", write_pgn(tmp_path / "a.pgn", '[White "O\'Kelly,Alb"] 1. e4 e5 *'))
    with duckdb.connect(config=UNSIGNED) as connection:
        attach(connection, folder, "a")
        attach(connection, tmp_path / "other", 'b "2"')
        of_other = '"b ""2""".'
        assert fetched(connection, f"FROM {of_other}games_at(fen_after('e4'))") == [(1, 1)]
        assert fetched(connection, f"SELECT name, fide_id FROM {of_other}players") == [("O'Kelly,Alb", None)]
        assert fetched(connection.cursor(), "SELECT games FROM a.players WHERE fide_id = 77") == [(2,)]
        shared = f"SELECT san FROM a.moves WHERE ply = 2 INTERSECT SELECT san FROM {of_other}move_details"
        assert fetched(connection, shared) == [("e5",)]
        with pytest.raises(duckdb.CatalogException):
            connection.sql("FROM games")


@both_ways
@pytest.mark.parametrize("read_only", [False, True])
def test_a_users_file_keeps_its_own_names_and_gains_none(folder, tmp_path, attach, read_only):
    with duckdb.connect(tmp_path / "mine.duckdb") as connection:
        connection.execute("CREATE VIEW players AS SELECT 'Morphy, Paul' AS white")
    with duckdb.connect(tmp_path / "mine.duckdb", read_only, UNSIGNED) as connection:
        attach(connection, folder)
        attach(connection, folder)
        assert fetched(connection, "SELECT year FROM games JOIN players USING (white)") == [(1858,)]
        assert fetched(connection, "SELECT count(*) > 800 FROM pgnlake.players") == [(True,)]
        assert fetched(connection, "SELECT current_setting('search_path')") == [("mine.main,pgnlake.main",)]
    with duckdb.connect(tmp_path / "mine.duckdb") as connection:
        assert fetched(connection, "SELECT database, name FROM (SHOW ALL TABLES)") == [("mine", "players")]


@both_ways
def test_a_client_sees_the_commit_that_it_attached(tmp_path, attach):
    db = tmp_path / "db"
    pgnlake.import_pgn(db, write_pgn(tmp_path / "a.pgn", numbered_games(1, 4)))
    counts = "SELECT count(*) FROM games UNION ALL SELECT count(*) FROM games_at(fen_after(''))"
    with duckdb.connect(config=UNSIGNED) as connection:
        attach(connection, db)
        pgnlake.import_pgn(db, write_pgn(tmp_path / "b.pgn", numbered_games(5, 2)))
        assert fetched(connection, counts) == [(4,), (4,)]
        pgnlake.remove(db, where="game_id = 1")
        for query in ("SELECT white FROM games", "FROM games_at(fen_after(''))"):
            with pytest.raises(duckdb.Error):
                fetched(connection, query)
        attach(connection, db)
        assert fetched(connection, counts) == [(5,), (5,)]


@pytest.mark.parametrize(
    ("config", "setting"),
    [({}, "allow_unsigned_extensions"), (UNSIGNED | {"enable_external_access": False}, "enable_external_access")],
)
def test_a_connection_that_forbids_the_extension_is_told_the_setting(folder, config, setting):
    with duckdb.connect(config=config) as connection, pytest.raises(pgnlake.UsageError, match=f'"{setting}": True'):
        pgnlake.attach(connection, folder)


def test_the_index_is_read_only_where_the_connection_may_read(folder):
    with duckdb.connect(config=UNSIGNED) as connection:
        pgnlake.attach(connection, folder)
        [run, *_] = fetched(connection, "FROM pgnlake._stored.runs")
        connection.execute("SET enable_external_access = false")
        with pytest.raises(duckdb.Error, match="disabled by configuration"):
            connection.execute("SELECT _arrivals(fen_after(''), '', ?, ?, ?)", run)


@pytest.mark.parametrize("schema", ["", "main", "Memory", "mine", "own", 5])
def test_a_schema_that_is_taken_is_refused(folder, schema):
    with duckdb.connect(config=UNSIGNED) as connection:
        connection.execute("CREATE SCHEMA mine; ATTACH ':memory:' AS own")
        with pytest.raises(pgnlake.UsageError):
            pgnlake.attach(connection, folder, schema)


def test_the_script_writes_nothing_into_a_file_that_has_the_schemas_name(folder, tmp_path):
    with duckdb.connect(tmp_path / "chess.duckdb", config=UNSIGNED) as connection:
        with pytest.raises(duckdb.Error, match="of its own called chess"):
            by_script(connection, folder, "chess")
        assert fetched(connection, "SHOW ALL TABLES") == []


def test_a_transaction_is_refused_and_keeps_its_rows(folder):
    with duckdb.connect(config=UNSIGNED) as connection:
        connection.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
        with pytest.raises(pgnlake.UsageError, match="in a transaction"):
            pgnlake.attach(connection, folder)
        connection.commit()
        assert fetched(connection, "FROM mine") == [(1,)]


def test_cursors_attach_at_once_and_may_then_go(folder):
    def attach_and_count(_):
        with connection.cursor() as cursor:
            pgnlake.attach(cursor, folder)
            return fetched(cursor, "SELECT count(*) FROM games WHERE is_player(white, white_fide_id, 'Morphy')")

    with duckdb.connect(config=UNSIGNED) as connection, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(attach_and_count, range(8))) == [[(1,)]] * 8
        gc.collect()
        assert fetched(connection, "SELECT games FROM pgnlake.players WHERE fide_id = 77") == [(2,)]


def test_an_open_database_is_attached_again_after_a_detach(folder):
    with duckdb.connect(config=UNSIGNED) as connection, pgnlake.open(folder) as db:
        pgnlake.attach(connection, db)
        connection.execute("DETACH pgnlake")
        pgnlake.attach(connection, db)
        assert fetched(connection, "SELECT count(*) FROM games") == [(db.count(),)]


def test_outside_python_a_name_is_refused_and_not_guessed(folder):
    with duckdb.connect(config=UNSIGNED) as connection:
        by_script(connection, folder)
        with pytest.raises(duckdb.Error, match="takes only a FIDE id"):
            fetched(connection, "FROM games WHERE is_player(white, white_fide_id, 'Morphy')")


def test_the_command_prints_the_script(run, folder):
    assert run("attach", folder, "--schema", "club") == (0, pgnlake.attach_sql(folder, "club"), "")
