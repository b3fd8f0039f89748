"""Bad input: each problem has its place and its reason, and harms no other game."""

import pytest
from helpers.support import rows

BEFORE = '[Event "before"]\n\n1. d4 d5 1-0\n\n'
AFTER = '\n\n[Event "after"]\n[Site "?"]\n\n1. c4 {sound} c5 0-1\n'
HEADER = '[Event "bad"]\n\n'
PROBLEMS = """SELECT severity, code, source_line, source_column, ply, token, unread FROM problems
    ORDER BY source_line, source_column"""
SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


@pytest.fixture
def between(imported):
    """Imports text that starts on line 5, between two sound games, and checks that they are unharmed."""

    def import_between(text):
        db = imported(BEFORE + text + AFTER)
        query = """SELECT event, movetext(packed_moves), result, complete, source_line FROM games
            WHERE event IN ('before', 'after') AND game_id NOT IN (FROM problems SELECT coalesce(game_id, 0))
            ORDER BY game_id"""
        assert rows(db, query) == [
            ("before", "1. d4 d5", "1-0", True, 1),
            ("after", "1. c4 c5", "0-1", True, 7 + text.count("\n")),
        ]
        return db

    return import_between


def kept(db):
    [row] = rows(db, "SELECT movetext(packed_moves), complete FROM games WHERE event = 'bad'")
    return row


def message(db):
    [(text,)] = rows(db, "SELECT message FROM problems")
    return text


@pytest.mark.parametrize(
    ("movetext", "problem", "reason", "moves"),
    [
        (
            "1. e4 e5\n2. Ke3 Nc6 {rest} 1-0",
            ("illegal", 8, 4, 3, "Ke3", "Ke3 Nc6 {rest} 1-0"),
            "2. Ke3 is illegal: White has no king that can go to e3"
            " (position: rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2)",
            "1. e4 e5",
        ),
        (
            "1. Nf3 a6 2. d3 a5 3. Nd2 a4 *",
            ("ambiguous", 7, 23, 5, "Nd2", "Nd2 a4 *"),
            "3. Nd2 is ambiguous: it could be Nbd2 or Nfd2",
            "1. Nf3 a6 2. d3 a5",
        ),
        (
            "1. e4 {Grünfeld ♔} xyzzy 2. d4 *",
            ("unreadable", 7, 20, 2, "xyzzy", "xyzzy 2. d4 *"),
            "'xyzzy' is not a move",
            "1. e4",
        ),
        (
            "1. e4 e5 {never closed 2. Nf3 *",
            ("truncated", 7, 10, 3, "{never closed 2. Nf3 *", "{never closed 2. Nf3 *"),
            "a comment is never closed",
            "1. e4 e5",
        ),
    ],
    ids=["illegal", "ambiguous", "unreadable", "truncated"],
)
def test_a_main_line_error_keeps_the_moves_before_it_and_the_text_after(between, movetext, problem, reason, moves):
    db = between(HEADER + movetext)
    assert rows(db, PROBLEMS) == [("error", *problem)]
    assert message(db).startswith(reason)
    assert kept(db) == (moves, False)
    assert rows(db, "SELECT game_id FROM problems JOIN games USING (game_id, source)") == [(2,)]


def test_an_illegal_move_is_explained_in_chess_terms(imported):
    cases = [
        ("4k3/8/8/8/8/8/4P3/4K3 w - -", "Ke2", "White's own pawn is on e2"),
        ("4k3/8/8/8/8/8/8/4K3 b - -", "Nf6", "Black has no knight that can go to f6"),
        ("4k3/8/8/8/8/8/8/4K1N1 w - -", "Nbf3", "White has no knight there that can go to f3"),
        ("4k3/4r3/8/8/8/8/4N3/4K3 w - -", "Nc3", "White's king would be in check"),
        ("4k3/P7/8/8/8/8/8/4K3 w - -", "a8=K", "must become a queen, rook, bishop or knight"),
        ("4k3/8/8/8/8/8/8/4K2R w - -", "O-O", "White has no right to castle on that side"),
        ("4k3/8/8/8/8/8/8/RN2K3 w Q -", "O-O-O", "a piece is in the way of White's castling"),
        ("4k3/4r3/8/8/8/8/8/4K2R w K -", "O-O", "White cannot castle out of check"),
        ("4k3/5r2/8/8/8/8/8/4K2R w K -", "O-O", "would pass through or land in check"),
        ("4k3/4r3/8/8/8/8/8/4K3 w - -", "--", "White is in check and cannot pass"),
        ("R3k3/8/4K3/8/8/8/8/8 b - -", "Kd7", "Black is already checkmated"),
    ]
    db = imported("".join(f'[FEN "{epd} 0 1"]\n\n{san} *\n\n' for epd, san, _ in cases))
    problems = rows(db, "SELECT code, token, message FROM problems ORDER BY game_id")
    assert [problem[:2] for problem in problems] == [("illegal", san) for _, san, _ in cases]
    pairs = zip(cases, problems, strict=True)
    assert [(reason, text) for (_, _, reason), (_, _, text) in pairs if reason not in text] == []


def test_a_pinned_en_passant_capture_is_explained_by_the_pin(imported):
    db = imported('[FEN "7k/2p5/8/K2P3r/8/8/8/8 b - - 0 1"]\n\n1... c5 2. dxc6 *\n')
    assert "dxc6 is illegal: White's king would be in check" in message(db)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_places_are_the_same_with_any_line_end(imported, line_end):
    db = imported(f"{BEFORE}{HEADER}1. e4 {{a\nb}}\n  Ke3 *{AFTER}".replace("\n", line_end))
    assert rows(db, PROBLEMS) == [("error", "illegal", 9, 3, 2, "Ke3", "Ke3 *")]


def test_a_bad_move_in_a_variation_cuts_only_that_variation(between):
    db = between(HEADER + "1. e4 (1. d4 d5 (1... Nf6 2. Ke3 e6 (2... g6)) 2. c4) (1. c4) e5 *")
    assert rows(db, PROBLEMS) == [("error", "illegal", 7, 30, 3, "Ke3", "Ke3 e6 (2... g6)")]
    assert "Ke3 in a variation is illegal" in message(db)
    assert kept(db) == ("1. e4 e5", True)
    lines = rows(db, "SELECT list(san ORDER BY ply) FROM variations GROUP BY variation ORDER BY variation")
    assert lines == [(["d4", "d5", "c4"],), (["Nf6"],), (["c4"],)]


@pytest.mark.parametrize(
    ("text", "reason", "moves"),
    [
        (HEADER + "1. e4 e5 2. Nf", "'Nf' is not a move, and the text ends there", "1. e4 e5"),
        (HEADER + "1. e4 e5 2. N", "'N' is not a move, and the text ends there", "1. e4 e5"),
        (HEADER + "1. e4 e5 {cut", "a comment is never closed", "1. e4 e5"),
        (HEADER + "1. e4 e5 (1... c5 2. Nf3", "a variation is never closed", "1. e4 e5"),
        ('[Event "bad"]\n[White "Ada', "the text ends in the middle of a tag", None),
    ],
    ids=["move", "knight's letter", "comment", "variation", "tag"],
)
def test_text_that_ends_inside_a_game_is_truncated(imported, text, reason, moves):
    db = imported(BEFORE + text)
    assert rows(db, "SELECT game_id, severity, code, message FROM problems WHERE severity = 'error'") == [
        (2, "error", "truncated", reason)
    ]
    assert kept(db) == (moves, False)


@pytest.mark.parametrize(
    ("tag", "problem", "reason", "variant"),
    [
        ('[FEN "8/8 w"]', ("bad_fen", 6, 7, 0, "8/8 w"), "not 8 ranks of 8 squares", "standard"),
        ('[Variant "Sittuyin"]', ("unsupported_variant", 8, 4, 1, "e4"), "'Sittuyin'", "sittuyin"),
    ],
)
def test_a_game_that_cannot_be_set_up_keeps_its_tags_and_text(between, tag, problem, reason, variant):
    db = between(f'[Event "bad"]\n{tag}\n\n1. e4 e5 1-0')
    assert rows(db, PROBLEMS) == [("error", *problem, "1. e4 e5 1-0")]
    assert reason in message(db)
    query = "SELECT variant, result, packed_moves, final_fen, ply_count, complete FROM games WHERE game_id = 2"
    assert rows(db, query) == [(variant, "1-0", None, None, 0, False)]
    for view, count in {"tags": 2, "moves": 0, "positions": 0}.items():
        assert len(db.sql(f"FROM {view} WHERE game_id = 2")) == count


INNER_ROOKS = "1k3r2/8/8/8/8/8/8/1K3R2 w Ff - 0 1"
NO_ROOKS = "4k3/8/8/8/8/8/8/4K3 w KQkq - 0 1"


@pytest.mark.parametrize(
    ("text", "problem", "reason", "moves"),
    [
        ("\n1. e4 -- 2. d4 -- *", ("null_move", 7, 7, 2, "--"), "null move", "1. e4 -- 2. d4 --"),
        ("\n1. e4 e5 7. d4 *", ("move_number", 7, 10, 3, "7."), "move 2 is numbered 7", "1. e4 e5 2. d4"),
        ("\n1. Nxf3 *", ("repaired", 7, 4, 1, "Nxf3"), "takes nothing", "1. Nf3"),
        ("\n1. e4 ) e5 *", ("repaired", 7, 7, 1, ")"), "closes nothing", "1. e4 e5"),
        ("\n1. e4 (1. d4 1-0", ("repaired", 7, 14, None, "1-0"), "still open", "1. e4"),
        ('[Result "1-0"]\n\n1. e4 0-1', ("result_conflict", 8, 7, None, "0-1"), "says 1-0", "1. e4"),
        (
            "\n1. f3 e5 2. g4 Qh4 1-0",
            ("result_conflict", 7, 20, 4, "1-0"),
            "White is checkmated",
            "1. f3 e5 2. g4 Qh4#",
        ),
        (f'[FEN "{NO_ROOKS}"]\n\n1. Kd1 *', ("repaired", 6, 7, 0, NO_ROOKS), "castling rights", "1. Kd1"),
        (f'[FEN "{INNER_ROOKS}"]\n\n1. Ka1 *', ("guessed_variant", 6, 7, 0, INNER_ROOKS), "Chess960", "1. Ka1"),
    ],
)
def test_what_has_one_sensible_meaning_is_read_with_a_warning(between, text, problem, reason, moves):
    db = between(f'[Event "bad"]\n{text}')
    assert rows(db, PROBLEMS) == [("warning", *problem, None)]
    assert reason in message(db)
    assert kept(db) == (moves, True)


def test_stray_text_is_kept_and_belongs_to_no_game(between):
    db = between("Round two\nwas played on Monday.")
    assert rows(db, PROBLEMS) == [
        ("warning", "stray_text", 5, 1, None, "Round two", "Round two\nwas played on Monday.")
    ]
    assert rows(db, "SELECT game_id FROM problems") == [(None,)]
    assert db.count() == 2


def test_a_game_may_have_20000_plies_and_no_more(between):
    db = between(f'[Event "long"]\n\n{SHUFFLE * 5000}*\n\n{HEADER}{SHUFFLE * 5000}\ne4 e5 *')
    assert rows(db, PROBLEMS) == [("error", "limit", 12, 1, 20_001, "e4", "e4 e5 *")]
    assert "20,000 plies" in message(db)
    query = "SELECT ply_count, complete FROM games WHERE game_id IN (2, 3) ORDER BY game_id"
    assert rows(db, query) == [(20_000, True), (20_000, False)]
    assert rows(db, "SELECT max(ply), max(move_number) FROM moves") == [(20_000, 10_000)]


def nested(depth):
    return HEADER + "1. e4 " + "(1. d4\n" * depth + ")" * depth + " e5 *"


def test_variations_may_nest_1000_deep(between):
    db = between(nested(1000))
    assert rows(db, PROBLEMS) == []
    found = rows(db, "SELECT variation, parent_variation FROM variations ORDER BY variation")
    assert found == [(depth, depth - 1) for depth in range(1, 1001)]


@pytest.mark.parametrize("depth", [1001, 100_000])
def test_deeper_variations_are_cut_and_the_main_line_goes_on(between, depth):
    db = between(nested(depth))
    [(*problem, unread)] = rows(db, PROBLEMS)
    assert problem == ["error", "limit", 1007, 1, 2, "("]
    assert unread.count("d4") == depth - 1000
    assert "1,000 deep" in message(db)
    assert len(db.sql("FROM variations")) == 1000
    assert kept(db) == ("1. e4 e5", True)


def tagged(count):
    return '[Event "bad"]\n' + "".join(f'[Tag{n} "{n}"]\n' for n in range(2, count + 1)) + "\n1. e4 *"


def test_a_game_may_have_1000_tags(between):
    db = between(tagged(1000))
    assert rows(db, PROBLEMS) == []
    assert rows(db, "SELECT name, value FROM tags WHERE seq = 1000") == [("Tag1000", "1000")]
    assert kept(db) == ("1. e4", True)


def test_further_tags_are_refused_and_kept_as_text(between):
    db = between(tagged(1002))
    surplus = '[Tag1001 "1001"]'
    unread = f'{surplus}\n[Tag1002 "1002"]\n\n1. e4 *'
    assert rows(db, PROBLEMS) == [("error", "limit", 1005, 1, None, surplus, unread)]
    assert "1,000 tags" in message(db)
    assert len(db.sql("FROM tags WHERE game_id = 2")) == 1000
    assert kept(db) == (None, False)


def commented(mebibytes):
    return HEADER + "1. e4 {" + ("x" * 1023 + "\n") * (mebibytes << 10) + "} e5 *"


def test_a_game_of_63_mib_is_read(between):
    db = between(commented(63))
    assert rows(db, "SELECT code FROM problems") == []
    assert rows(db, "SELECT strlen(text) FROM comments WHERE game_id = 2") == [((63 << 20) - 1,)]
    assert kept(db) == ("1. e4 e5", True)


def test_a_game_of_more_than_64_mib_is_refused(between):
    db = between(commented(65))
    errors = rows(db, "SELECT game_id, code, source_line, message FROM problems WHERE severity = 'error'")
    assert errors == [(2, "limit", 7, "a game may take at most 64 MiB")]
    assert kept(db) == (None, False)
    assert db.count() == 3


def test_an_unclosed_comment_does_not_borrow_the_next_games_brace(imported):
    db = imported('[Event "a"]\n\n1. e4 {lost\n\n[Event "b"]\n\n1. d4 {fine} d5 *\n')
    assert rows(db, "SELECT event, movetext(packed_moves), complete FROM games") == [
        ("a", "1. e4", False),
        ("b", "1. d4 d5", True),
    ]
