"""A search gives exactly the games, and the first plies, that a scan of `positions` gives."""

import random
from contextlib import suppress

import chess
import numpy as np
import pytest
from helpers.reference import game_text, random_game
from helpers.support import rows, write_pgn
from helpers.transpositions import opening

import pgnlake
from pgnlake.ingest.import_options import ImportOptions
from pgnlake.ingest.importer import import_inputs
from pgnlake.ingest.sources.inputs import find_inputs
from pgnlake.queries.search.bounds import bounds_of, terms_of

START = chess.Board()
SCAN = """
    SELECT epd, list([game_id, ply] ORDER BY game_id)
    FROM (SELECT epd(fen) AS epd, game_id, min(ply) AS ply FROM positions GROUP BY ALL)
    GROUP BY epd ORDER BY count(*) DESC, epd
"""
SMALL = {"segment_plies": 2000, "chunk_bytes": 8000}
# The options of each import that makes up a database.
BUILDS = {
    "default": [{}],
    "compact": [{"compact": True}],
    "many segments": [SMALL | {"threads": 2}],
    "no index": [{"index": False}],
    "partly indexed": [SMALL, {"index": False}, {}],
}


def found(db, fen=None, **options):
    table = db.find(fen, **options)
    return list(zip(table["game_id"].to_pylist(), table["ply"].to_pylist(), strict=True))


def assert_arrivals(db, fen, expected):
    assert found(db, fen) == expected, fen
    assert db.count(fen) == len(expected), fen
    assert rows(db, "SELECT game_id, ply FROM games_at(?) ORDER BY game_id", [fen]) == expected, fen


@pytest.fixture(scope="module")
def games():
    rng = random.Random(5)
    games = [opening(rng) for _ in range(1200)]
    games += [random_game(rng, chess960=n % 3 == 0, plies=30, variations=n % 5 == 0) for n in range(120)]
    games += ['[FEN "none"]\n\n1. e4 *\n\n', '[Variant "Sittuyin"]\n\n1. e4 *\n\n', '[Event "?"]\n\n1. e4 Ke3 *\n\n']
    games[::2] = [
        f'[BlackElo "{rng.randrange(1000, 2900)}"][Date "{rng.randrange(1950, 2025)}"]{each}' for each in games[::2]
    ]
    rng.shuffle(games)
    return games


@pytest.fixture(scope="module", params=BUILDS)
def db(request, tmp_path_factory, games):
    folder = tmp_path_factory.mktemp("search")
    imports = BUILDS[request.param]
    for part, options in enumerate(imports):
        source = write_pgn(folder / f"{part}.pgn", "".join(games[part :: len(imports)]))
        import_inputs(folder / "db", find_inputs([source]), ImportOptions(**options), lambda *progress: None)
    with pgnlake.open(folder / "db") as db:
        info = db.info()
        assert info.games == len(games)
        assert (info.segments > 2) == (request.param in ("many segments", "partly indexed"))
        assert (info.indexed_games < info.games) == (request.param in ("no index", "partly indexed"))
        yield db


@pytest.fixture(scope="module")
def scan(db):
    """Each position's arrivals, the most popular position first."""
    return {epd: [tuple(arrival) for arrival in arrivals] for epd, arrivals in rows(db, SCAN)}


def test_find_count_and_games_at_agree_with_a_scan(db, scan):
    positions = list(scan)
    assert len(scan[positions[0]]) > 4 * 256  # an index block holds 256 entries
    assert len({ply for _, ply in scan[positions[1]]}) > 1
    for epd in positions[:6] + random.Random(6).sample(positions, 10):
        assert_arrivals(db, epd, scan[epd])


def test_positions_of_any_popularity_have_the_arrivals_of_a_scan(db, scan):
    is_indexed = db.info().indexed_games == db.info().games
    positions = list(scan)[:: 1 if is_indexed else 20]
    assert {epd: db.count(epd) for epd in positions} == {epd: len(scan[epd]) for epd in positions}
    arrivals = rows(db, "SELECT epd, game_id, ply FROM unnest(?) AS asked(epd), games_at(epd)", [positions])
    assert sorted(arrivals) == sorted((epd, *arrival) for epd in positions for arrival in scan[epd])


def test_a_position_that_no_game_reaches_finds_nothing(db):
    assert_arrivals(db, "k7/8/8/8/8/8/8/KBBBBBBB b - - 0 1", [])


@pytest.mark.parametrize("limit", [0, 1, 256, 257, 700, 10**6])
def test_limit_keeps_the_first_games(db, scan, limit):
    expected = scan[START.epd()][:limit]
    assert found(db, START.fen(), limit=limit) == expected
    assert db.count(START.fen(), limit=limit) == len(expected)


@pytest.mark.parametrize("limit", [None, 7])
def test_where_is_applied_before_limit(db, scan, limit):
    strong = {game_id for (game_id,) in rows(db, "SELECT game_id FROM games WHERE white_elo > 2500")}
    epd = list(scan)[1]
    expected = [arrival for arrival in scan[epd] if arrival[0] in strong]
    assert 7 < len(expected) < len(scan[epd])
    assert found(db, epd, where="white_elo > 2500", limit=limit) == expected[:limit]
    assert db.count(epd, where="white_elo > 2500", limit=limit) == len(expected[:limit])


@pytest.fixture(params=[False, True], ids=["indexed", "replayed"])
def holding(request, imported):
    """A database of games, each given as its movetext or as a start and its movetext."""

    def import_games(*games):
        pairs = [(START, game) if isinstance(game, str) else game for game in games]
        return imported("".join(game_text(start, f"{text} *") for start, text in pairs), no_index=request.param)

    return import_games


def after(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board.fen(en_passant="fen")


def test_transpositions_are_found_whatever_the_counters(holding):
    db = holding("1. e4 e5 2. Nf3", "1. Nf3 e5 2. e4", "1. e3 e6 2. e4 e5 3. Nf3", "1. e4 e5 2. Nc3")
    assert_arrivals(db, after("e4 e5 Nf3"), [(1, 3), (2, 3), (3, 5)])
    assert found(db, moves="1. Nf3 e5 2. e4") == [(1, 3), (2, 3), (3, 5)]
    assert db.count(moves="e4 e5") == 3


def test_a_game_that_repeats_a_position_counts_once_at_its_first_arrival(holding):
    db = holding("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8", "1. Nc3 Nc6 2. Nb1 Nb8 3. Nf3")
    assert_arrivals(db, START.fen(), [(1, 0), (2, 0)])
    assert_arrivals(db, after("Nf3"), [(1, 1), (2, 5)])


def test_the_side_to_move_is_part_of_a_position(holding):
    db = holding("1. e4 e5", "1. e3 e5 2. e4", "1. e4 e5 2. --")
    assert_arrivals(db, after("e4 e5"), [(1, 2), (3, 2)])
    assert_arrivals(db, after("e3 e5 e4"), [(2, 3), (3, 3)])


def test_a_legal_en_passant_capture_is_part_of_a_position(holding):
    db = holding("1. e4 e6 2. e5 d5", "1. e4 d5 2. e5 e6", "1. e4 e6 2. e5 d5 3. Nf3 Nc6 4. Ng1 Nb8")
    assert_arrivals(db, after("e4 e6 e5 d5"), [(1, 4), (3, 4)])
    assert_arrivals(db, after("e4 d5 e5 e6"), [(2, 4), (3, 8)])


def test_a_pinned_en_passant_capture_is_not_part_of_a_position(holding):
    db = holding(
        (chess.Board("7k/2p5/8/K2P3r/8/8/8/8 b - - 0 1"), "1... c5"),
        (chess.Board("7k/8/2p5/K2P3r/8/8/8/8 b - - 0 1"), "1... c5"),
    )
    for square in ("c6", "-"):
        assert_arrivals(db, f"7k/8/8/K1pP3r/8/8/8/8 w - {square} 0 2", [(1, 1), (2, 1)])


def test_castling_rights_are_part_of_a_position(holding):
    lines = ["Nf3 Nf6 Rg1 Ng8 Rh1 Nf6", "Nf3 Nf6 Rg1 Rg8 Rh1 Rh8"]
    db = holding(*lines)
    assert_arrivals(db, after("Nf3 Nf6"), [(1, 2), (2, 2)])
    assert_arrivals(db, after(lines[0]), [(1, 6)])
    assert_arrivals(db, after(lines[1]), [(2, 6)])


def test_chess960_tells_an_inner_castling_rook_from_an_outer_one(holding):
    fen = "4k3/8/8/8/8/8/8/1K3R1R w {} - 0 1".format
    db = holding(*((chess.Board(fen(rights), chess960=True), "") for rights in "FH-"))
    for rights, game_id in {"F": 1, "H": 2, "K": 2, "-": 3}.items():
        assert_arrivals(db, fen(rights), [(game_id, 0)])


def test_games_from_a_fen_and_chess960_games_meet_standard_ones(holding):
    db = holding("1. e4 c5", (chess.Board(after("e4")), "1... c5"), (chess.Board(chess960=True), "1. e4 c5"))
    assert_arrivals(db, after("e4"), [(1, 1), (2, 0), (3, 1)])
    assert_arrivals(db, after("e4 c5"), [(1, 2), (2, 1), (3, 2)])
    assert_arrivals(db, START.fen(), [(1, 0), (3, 0)])


def test_only_the_legal_part_of_the_main_line_is_searched(holding):
    db = holding("1. e4 (1. d4) e5 2. Ke3 Nc6")
    assert_arrivals(db, after("d4"), [])
    assert_arrivals(db, after("e4 e5"), [(1, 2)])


def test_a_bad_position_is_refused_and_null_finds_nothing(holding):
    db = holding("1. e4")
    for search in (db.find, db.count, lambda fen: db.sql("FROM games_at(?)", [fen])):
        with pytest.raises(pgnlake.QueryError, match="bad FEN '8/8 w'"):
            search("8/8 w")
    with pytest.raises(pgnlake.QueryError, match="e5 is illegal"):
        db.count(moves="1. e5")
    assert rows(db, "FROM games_at(NULL)") == []


@pytest.fixture
def run_file(tmp_path, games):
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "games.pgn", "".join(games[:300])))
    [path] = (tmp_path / "db").glob("index/*.run")
    return path


def test_a_cut_or_missing_run_is_reported(run_file):
    sound = run_file.read_bytes()
    for size in (0, 1, 8, 23, 24, len(sound) // 2, len(sound) - 8, len(sound) - 1, None):
        run_file.unlink()
        if size is not None:
            run_file.write_bytes(sound[:size])
        with pytest.raises(pgnlake.DatabaseError, match=run_file.name), pgnlake.open(run_file.parents[1]) as db:
            db.count(START.fen())


def test_a_damaged_run_gives_an_error_or_an_answer(run_file):
    rng = random.Random(7)
    sound = run_file.read_bytes()
    with pgnlake.open(run_file.parents[1]) as db:
        positions = [epd for epd, _ in rows(db, SCAN)][::15]
        sound_counts = [db.count(epd) for epd in positions]
    answers = []
    for attempt in range(300):
        damaged = bytearray(sound)
        for _ in range(rng.choice([1, 4, 200])):
            # Offsets and sizes are at the end.
            damaged[-rng.randint(1, rng.choice([200, len(sound)]))] = rng.choice([0, 255, rng.randrange(256)])
        run_file.unlink()
        run_file.write_bytes(damaged)
        with suppress(pgnlake.DatabaseError), pgnlake.open(run_file.parents[1]) as db:
            counts = [db.count(epd) for epd in positions]
            if attempt % 15 == 0:
                assert set(db.find(START.fen())["game_id"].to_pylist()) <= set(range(1, 301))
            answers.append(counts)
    # Only verify reads a run's checksum, so a search may miss damage, or lie outside it.
    assert 0 < len(answers) < 300
    assert sound_counts in answers


def as_bounds(db, where):
    with db._reader.snapshot() as snapshot:
        return bounds_of(terms_of(snapshot, where))


def assert_the_index_agrees_with_duckdb(db, sql, **keywords):
    by_duckdb = f"({sql}\n) IS TRUE"
    assert as_bounds(db, by_duckdb) is None
    for search in ({"moves": "1. e4"}, {"material": "KA*vKA*"}):
        assert db.find(**keywords, **search) == db.find(where=by_duckdb, **search)
    assert db.explore(**keywords) == db.explore(where=by_duckdb)


@pytest.mark.parametrize(
    "where",
    [
        "white_elo>=2000",
        "WHITE_ELO between 1500 AND 2500 and white_elo < 2400 AND result = '*'",
        "white_elo <= 1800 AND white_elo > 1799",
        "white_elo > 2000 AND white_elo < 1000",
        "black_elo < 3000",
        "(year BETWEEN 1980 AND 1990)",
        "result = '1-0'",
        "result = 'a and result = b'",
        "white_elo < 0",
        "black_elo  Is Null and white_elo > 1500",
        "white_elo IS NULL AND white_elo < 3000",
        "white_elo > 2000 AND white_elo < 1000 AND (white_elo IS NULL)",
        "white_elo < 999999999",
        "white_elo = 999999999",
        '(("white_elo" > 1500) AND (white_elo < 2500 AND black_elo IS NULL)) -- in brackets',
    ],
)
def test_the_index_decides_a_simple_condition_as_duckdb_does(db, where):
    assert as_bounds(db, where)
    assert_the_index_agrees_with_duckdb(db, where, where=where)


@pytest.mark.parametrize(
    ("keywords", "where"),
    [
        ({"min_elo": 0}, "least(white_elo, black_elo) >= 0 AND white_elo + black_elo IS NOT NULL"),
        ({"min_elo": 1500, "max_elo": 2500}, "white_elo BETWEEN 1500 AND 2500 AND black_elo BETWEEN 1500 AND 2500"),
        ({"max_year": 1990, "where": "white_elo > 2000"}, "year <= 1990 AND white_elo > 2000"),
        ({"min_year": 1990, "max_year": 10**14}, "year >= 1990"),
        ({"min_year": np.int16(1990), "min_elo": -(10**20)}, "year >= 1990 AND white_elo + black_elo IS NOT NULL"),
    ],
)
def test_typed_bounds_mean_what_their_sql_does(db, keywords, where):
    assert 0 < db.count(**keywords) == db.count(where=where) < db.count()
    assert_the_index_agrees_with_duckdb(db, where, **keywords)


@pytest.mark.parametrize(
    "where",
    [
        *("year > 1 OR year < 3", "year > 2000.5", "year > 1e3", "NOT year > 1", "year > 1 + 1", "year <> 5"),
        *(
            "year NOT BETWEEN 1 AND 5",
            "year BETWEEN 1 AND 5.5",
            "year IS NOT NULL",
            "year = '2000'",
            "year > NULL",
            "year > white_elo",
        ),
        *("result > '1-0'", "result = '1-0' COLLATE nocase", "result IS NULL", "other.year > 1", "ply_count > 1"),
    ],
)
def test_any_other_condition_is_left_to_duckdb(imported, where):
    assert as_bounds(imported("1. e4 *"), where) is None


@pytest.mark.parametrize("where", ["year > 1 AND ", "", "year > 1) AND (year < 3", "year > 1 AS late"])
def test_what_is_not_one_condition_is_refused(imported, where):
    with pytest.raises(pgnlake.QueryError, match="a condition"):
        imported("1. e4 *").count(moves="1. e4", where=where)


def test_a_wrong_keyword_is_named(imported):
    db = imported("1. e4 *")
    with pytest.raises(TypeError, match=r"'colour'; games are chosen by .*color"):
        db.count(colour="white")
    with pytest.raises(TypeError, match="fen"):
        db.count(START.fen(), fen=START.fen())
    for wrong in ("1 OR true", 2000.5, True):
        with pytest.raises(pgnlake.UsageError, match="whole numbers"):
            db.count(min_elo=wrong)
    with pytest.raises(pgnlake.UsageError, match="there is no speed"):
        db.count(speed="' OR true")
