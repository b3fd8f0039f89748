"""The views: their columns, and what they make of tags and comments."""

import random
from datetime import UTC, date, datetime

import pytest
from helpers.reference import random_game
from helpers.support import rows, write_pgn

import pgnlake

COLUMNS = {
    "games": """game_id event site date year played_at round white black result white_score white_elo black_elo
        white_title black_title white_fide_id black_fide_id eco opening opening_variation time_control
        base_seconds increment_seconds speed termination variant notation start_fen final_fen ply_count ending
        complete match_id board source source_line packed_moves headers""",
    "player_games": """game_id player fide_id color elo opponent opponent_elo score person opponent_person
        opponent_fide_id""",
    "tags": "game_id seq name value",
    "moves": """game_id ply move_number color san uci piece from_square to_square captured promotion is_check
        is_mate is_castling is_en_passant fen_before fen clock_before clock elapsed eval_cp_before eval_cp
        eval_mate_before eval_mate eval_depth match_ply""",
    "positions": "game_id ply fen material",
    "variations": "game_id variation parent_variation ply san uci fen",
    "nags": "game_id variation ply seq nag symbol",
    "comments": "game_id variation ply seq text after_variation",
    "problems": "source source_line source_column game_id ply severity code token message unread",
}
COLUMNS[
    "move_details"
] = f"""{COLUMNS["moves"]} previous_san next_san piece_origin captured_origin material_balance phase
    legal_move_count player player_elo opponent_elo cp_loss win_percent accuracy judgment motifs"""
NOT_TEXT = {
    "BIGINT": "game_id match_id fide_id white_fide_id black_fide_id opponent_fide_id",
    "INTEGER": """year white_elo black_elo elo opponent_elo ply_count source_line source_column seq ply
        move_number eval_cp_before eval_cp eval_mate_before eval_mate eval_depth match_ply variation
        parent_variation after_variation nag material_balance legal_move_count player_elo cp_loss""",
    "DOUBLE": "white_score score base_seconds increment_seconds clock_before clock elapsed win_percent accuracy",
    "BOOLEAN": "complete is_check is_mate is_castling is_en_passant",
    "DATE": "date",
    "TIMESTAMP WITH TIME ZONE": "played_at",
    "BLOB": "packed_moves",
    "VARCHAR[]": "motifs",
    "MAP(VARCHAR, VARCHAR)": "headers",
}
TYPES = {name: kind for kind, names in NOT_TEXT.items() for name in names.split()}
GAMES = 40

both_layouts = pytest.mark.parametrize("compact", [False, True], ids=["default", "compact"])


def game(movetext="*", **tags):
    escaped = {name: value.replace("\\", "\\\\").replace('"', '\\"') for name, value in tags.items()}
    return "".join(f'[{name} "{value}"]\n' for name, value in escaped.items()) + f"\n{movetext}\n\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds the same annotated games in both layouts, and a database with no games."""
    rng = random.Random(11)
    games = [random_game(rng, chess960=n % 4 == 0, variations=True, notes=True, clocks=n % 2) for n in range(GAMES)]
    games += [game(Event="no moves"), game("1. e4 -- 2. Ke3 *", Event="bad move"), game("1. e4 *", FEN="bad")]
    folder = tmp_path_factory.mktemp("views")
    source = write_pgn(folder / "games.pgn", "".join(games))
    pgnlake.import_pgn(folder / "default", source)
    pgnlake.import_pgn(folder / "compact", source, compact=True)
    pgnlake.import_pgn(folder / "empty", source, limit=0)
    return folder


@pytest.mark.parametrize("name", ["default", "compact", "empty"])
def test_views_have_the_promised_columns_and_types(folder, name):
    with pgnlake.open(folder / name) as db:
        for view, columns in COLUMNS.items():
            described = rows(db, f"SELECT column_name, column_type FROM (DESCRIBE {view})")
            assert described == [(column, TYPES.get(column, "VARCHAR")) for column in columns.split()], view
            assert (len(db.sql(f"FROM {view}")) == 0) == (name == "empty"), view


def test_both_layouts_give_the_same_rows(folder):
    with pgnlake.open(folder / "default") as default, pgnlake.open(folder / "compact") as compact:
        for view in COLUMNS:
            assert rows(compact, f"FROM {view} ORDER BY ALL") == rows(default, f"FROM {view} ORDER BY ALL")


FULL_TAGS = {
    "Event": "Open",
    "Site": "Reykjavík ISL",
    "Date": "2024.02.29",
    "Round": "3.1",
    "White": "Adams, A",
    "Black": "Baker, B",
    "Result": "0-1",
    "WhiteElo": "2750",
    "BlackElo": "987",
    "WhiteTitle": "GM",
    "BlackTitle": "WFM",
    "WhiteFideId": "1503014",
    "BlackFideId": "5000000000",
    "ECO": "A00",
    "Opening": "Barnes Opening",
    "Variation": "Fool's Mate",
    "TimeControl": "180+2",
    "Termination": "Normal",
    "UTCDate": "2024.03.01",
    "UTCTime": "00:15:07",
}


def test_tags_fill_the_typed_columns(imported):
    db = imported("\n\n" + game("1. f3 e5 2. g4 Qh4# 0-1", **FULL_TAGS))
    [row] = db.sql("SELECT * EXCLUDE (packed_moves, headers) FROM games").to_pylist()
    assert row.pop("source").endswith(".pgn")
    assert row == {
        "game_id": 1,
        "event": "Open",
        "site": "Reykjavík ISL",
        "date": date(2024, 2, 29),
        "year": 2024,
        "played_at": datetime(2024, 3, 1, 0, 15, 7, tzinfo=UTC),
        "round": "3.1",
        "white": "Adams, A",
        "black": "Baker, B",
        "result": "0-1",
        "white_score": 0,
        "white_elo": 2750,
        "black_elo": 987,
        "white_title": "GM",
        "black_title": "WFM",
        "white_fide_id": 1503014,
        "black_fide_id": 5_000_000_000,
        "eco": "A00",
        "opening": "Barnes Opening",
        "opening_variation": "Fool's Mate",
        "time_control": "180+2",
        "base_seconds": 180,
        "increment_seconds": 2,
        "speed": "blitz",
        "termination": "Normal",
        "variant": "standard",
        "notation": "san",
        "start_fen": None,
        "final_fen": "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3",
        "ply_count": 4,
        "ending": "checkmate",
        "complete": True,
        "match_id": None,
        "board": None,
        "source_line": 3,
    }
    assert rows(db, "FROM player_games ORDER BY color DESC") == [
        (1, "Adams, A", 1503014, "white", 2750, "Baker, B", 987, 0, "Adams, A", "Baker, B", 5_000_000_000),
        (1, "Baker, B", 5_000_000_000, "black", 987, "Adams, A", 2750, 1, "Baker, B", "Adams, A", 1503014),
    ]


def test_typed_columns_are_null_for_an_absent_or_unknown_tag(imported):
    games = [game(**dict.fromkeys(FULL_TAGS, value)) for value in ("?", "-", "")] + [game(Annotator="A")]
    for row in imported("".join(games)).sql("SELECT * EXCLUDE (headers) FROM games").to_pylist():
        filled = " ".join(name for name, value in row.items() if value is not None)
        assert filled == (
            "game_id result variant notation final_fen ply_count complete source source_line packed_moves"
        )


def typed(imported, columns, tag_sets):
    db = imported("".join(game(**tags) for tags in tag_sets))
    return rows(db, f"SELECT {columns} FROM games ORDER BY game_id")


def test_a_rating_is_a_positive_whole_number_or_null(imported):
    ratings = {"2700": 2700, "0800": 800, "0": None, "-5": None, "unrated": None, "9" * 30: None}
    found = typed(imported, "white_elo", [{"WhiteElo": text} for text in ratings])
    assert found == [(rating,) for rating in ratings.values()]


def test_a_date_must_be_whole_and_real(imported):
    cases = [
        ({"Date": "1851.06.21"}, date(1851, 6, 21), 1851),
        ({"Date": "2000.02.29"}, date(2000, 2, 29), 2000),
        ({"Date": "1900.02.29"}, None, 1900),
        ({"Date": "2023.04.31"}, None, 2023),
        ({"Date": "2023.13.01"}, None, 2023),
        ({"Date": "1999.??.??"}, None, 1999),
        ({"Date": "????.??.??"}, None, None),
        ({"Date": "????.??.??", "UTCDate": "2020.01.02"}, date(2020, 1, 2), 2020),
        ({"UTCDate": "2020.01.02", "UTCTime": "25:00:00"}, date(2020, 1, 2), 2020),
    ]
    found = typed(imported, "date, year, played_at", [tags for tags, _, _ in cases])
    assert found == [(day, year, None) for _, day, year in cases]


def test_time_controls_give_seconds_and_a_speed(imported):
    controls = {
        "29+0": (29, 0, "ultrabullet"),
        "30+0": (30, 0, "bullet"),
        "0+1": (0, 1, "bullet"),
        "60+0.5": (60, 0.5, "bullet"),
        "179": (179, 0, "bullet"),
        "140+1": (140, 1, "blitz"),
        "479+0": (479, 0, "blitz"),
        "480+0": (480, 0, "rapid"),
        "1499+0": (1499, 0, "rapid"),
        "1500+0": (1500, 0, "classical"),
        "40/5400+30:1800+30": (5400, 30, "classical"),
        "1/259200": (259200, 0, "correspondence"),
        "-": (None, None, None),
        "300+": (None, None, None),
        "quick": (None, None, None),
    }
    found = typed(imported, "base_seconds, increment_seconds, speed", [{"TimeControl": text} for text in controls])
    assert dict(zip(controls, found, strict=True)) == controls


def test_the_result_comes_from_the_tag_or_else_the_movetext(imported):
    games = [game("1. e4 0-1", Result="1-0"), game("1. e4 1/2-1/2", Event="?"), game("1. e4", Result="+/-")]
    found = rows(imported("".join(games)), "SELECT result, white_score FROM games ORDER BY game_id")
    assert found == [("1-0", 1), ("1/2-1/2", 0.5), ("*", None)]


def test_every_tag_comes_back_exactly_as_written(imported):
    rng = random.Random(12)
    names = [*FULL_TAGS, "Annotator", "white", "DATE", "Variant", "FEN"]
    values = [
        *FULL_TAGS.values(),
        *["", "?", "-", "*", "0", "007", " 2750 ", "=", "=x", 'the "Immortal"', "a\\b", "a]b", "名人", "x" * 5000],
        *["2024.3.9", "2024-03-09", "2024.??.??", "1000.01.01", "9999.12.31", "1:02:03", "½-½", "1/2"],
        *["Chess960", "4k3/8/8/8/8/8/8/4K3 w - - 0 1", "4k3/8/8/8/8/8/8/4K3 w KQ -"],
    ]
    headers = [FULL_TAGS, *(dict.fromkeys(names, value) for value in values)]
    headers += [FULL_TAGS | {name: value} for name in ("UTCDate", "UTCTime") for value in values]
    headers += [{name: rng.choice(values) for name in rng.sample(names, 12)} for _ in range(200)]
    db = imported("".join(game(**tags) for tags in headers))
    db.sql("SET TimeZone = 'Pacific/Auckland'")
    assert rows(db, "FROM tags ORDER BY game_id, seq") == [
        (game_id, seq, *tag) for game_id, tags in enumerate(headers, 1) for seq, tag in enumerate(tags.items(), 1)
    ]


def test_a_repeated_tag_keeps_both_values(imported):
    db = imported('[White "A"]\n[White "B"]\n\n*\n\n1. e4 *\n')
    assert rows(db, "FROM tags ORDER BY seq") == [(1, 1, "White", "A"), (1, 2, "White", "B")]
    assert rows(db, "SELECT white FROM games ORDER BY game_id") == [("B",), (None,)]


@both_layouts
def test_elapsed_is_emt_or_else_follows_from_the_clocks_and_the_increment(imported, compact):
    movetext = """1. e4 {[%clk 1:00:00]} e5 {[%clk 0:03:00]} 2. Nf3 {[%clk 0:59:50.5]} Nc6 {[%clk 0:03:02]}
        3. Bb5 {[%clk 0:59:00] [%emt 0:00:07]} a6 {[%clk 0:03:19]} 4. Ba4 Nf6 {[%emt 0:01:01.25]}
        5. O-O {[%clk 0:00:00]} *"""
    db = imported(game(movetext, TimeControl="180+2") + game(movetext, Event="?"), compact=compact)
    assert rows(db, "SELECT clock_before, clock, elapsed FROM moves WHERE game_id = 1 ORDER BY ply") == [
        (None, 3600, None),
        (None, 180, None),
        (3600, 3590.5, 11.5),
        (180, 182, 0),
        (3590.5, 3540, 7),
        (182, 199, None),
        (3540, None, None),
        (199, None, 61.25),
        (None, 0, None),
    ]
    known = rows(db, "SELECT ply, elapsed FROM moves WHERE game_id = 2 AND elapsed IS NOT NULL ORDER BY ply")
    assert known == [(5, 7), (8, 61.25)]
    assert rows(db, "FROM comments") == []


@both_layouts
def test_evaluations_are_centipawns_or_mates_from_whites_side(imported, compact):
    movetext = "1. f3 {[%eval -0.57]} e5 {[%eval +0.29,22]} 2. g4 {[%eval #-1]} Qh4# 0-1"
    db = imported(game(movetext, Event="?"), compact=compact)
    query = "SELECT eval_cp_before, eval_cp, eval_mate_before, eval_mate, eval_depth FROM moves ORDER BY ply"
    assert rows(db, query) == [
        (None, -57, None, None, None),
        (-57, 29, None, None, 22),
        (29, None, None, -1, None),
        (None, None, -1, None, None),
    ]


@pytest.mark.parametrize("layout", ["default", "compact"])
def test_the_before_columns_equal_a_lag_window(folder, layout):
    with pgnlake.open(folder / layout) as db:
        for column, plies in {"clock": 2, "eval_cp": 1, "eval_mate": 1, "fen": 1}.items():
            first = "fen_before" if column == "fen" else "NULL"
            lag = f"lag({column}, {plies}, {first}) OVER (PARTITION BY game_id ORDER BY ply)"
            stored, lagged = zip(*rows(db, f"SELECT {column}_before, {lag} FROM moves"), strict=True)
            assert stored == lagged, column
            assert len(set(stored)) > 3


def test_comments_glyphs_and_variations_have_their_places(imported):
    movetext = """{Start [%clk 0:05:00]} 1. e4! $14 {two
        lines  [%clk 0:04:59] [%cal Ge2e4]} {} {again} ({Or} 1. d4 d5?! (1... Nf6 {deep [%eval 0.2]}) 2. c4 $200)
        (1. c4) 1... e5?? ; to the line's end
        2. Nf3 {[%clk soon]} * {after}"""
    db = imported(game(movetext, Event="?") + game("1. d4 $2 {next} *", Event="?"))
    assert rows(db, "SELECT * EXCLUDE (after_variation) FROM comments ORDER BY game_id, seq") == [
        (1, 0, 0, 1, "Start [%clk 0:05:00]"),
        (1, 0, 1, 2, "two lines [%cal Ge2e4]"),
        (1, 0, 1, 3, "again"),
        (1, 1, 0, 4, "Or"),
        (1, 2, 2, 5, "deep [%eval 0.2]"),
        (1, 0, 2, 6, "to the line's end"),
        (1, 0, 3, 7, "[%clk soon]"),
        (1, 0, 3, 8, "after"),
        (2, 0, 1, 1, "next"),
    ]
    assert rows(db, "FROM nags ORDER BY game_id, seq") == [
        (1, 0, 1, 1, 1, "!"),
        (1, 0, 1, 2, 14, "⩲"),
        (1, 1, 2, 3, 6, "?!"),
        (1, 1, 3, 4, 200, None),
        (1, 0, 2, 5, 4, "??"),
        (2, 0, 1, 1, 2, "?"),
    ]
    assert rows(db, "SELECT variation, parent_variation, ply, san FROM variations ORDER BY ALL") == [
        (1, 0, 1, "d4"),
        (1, 0, 2, "d5"),
        (1, 0, 3, "c4"),
        (2, 1, 2, "Nf6"),
        (3, 0, 1, "c4"),
    ]


@pytest.mark.parametrize("compact", [False, True])
def test_the_counters_of_a_fen_tag_may_run_on_past_their_limit(imported, compact):
    game = '[FEN "4k3/8/8/8/8/8/8/R3K3 b - - {0} {0}"]\n\nKd8 Kd1 (Kf1) *\n\n'
    db = imported(game.format(999_999) + game.format(1_000_000), compact=compact)
    after = "3k4/8/8/8/8/8/8/R3K3 w - - 1000000 1000000"
    assert rows(db, "SELECT fen_before FROM moves WHERE ply = 2") == [(after,)]
    assert rows(db, "SELECT san FROM variations") == [("Kf1",)]
    assert rows(db, "SELECT game_id, code FROM problems") == [(2, "bad_fen")]
