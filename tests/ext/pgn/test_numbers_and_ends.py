"""Which side a move is given to, and where a game ends if no result says so."""

import chess
import pytest
from helpers.support import rows

TAGS = '[Event "Open"]\n\n'
ROOKS = '[FEN "3r2k1/8/8/8/8/8/8/3R2K1 {} - - 0 1"]\n\n'


def lines(db):
    return [line for (line,) in rows(db, "SELECT movetext(packed_moves) FROM games ORDER BY game_id")]


def codes(db):
    return [code for (code,) in rows(db, "SELECT code FROM problems")]


@pytest.mark.parametrize(
    ("text", "moves", "problems"),
    [
        *[
            (f"{ROOKS.format('w')}{number}Rd5 Kf8 *", "", ["ambiguous"])
            for number in ("1... ", "1...", "1.. ", "1. ... ", "1… ", "... ", "1... {see} ", "1.\n...\n")
        ],
        (f"{ROOKS.format('b')}1. Rd5 Kf1 *", "", ["ambiguous"]),
        (f"{ROOKS.format('w')}1... Kf8 *", "", ["illegal"]),
        (f"{ROOKS.format('w')}1... Kf1 Kf8 *", "1. Kf1 Kf8", ["move_number"]),
        (f"{ROOKS.format('w')}1. Kf1 Kf8 2... Rd5 *", "1. Kf1 Kf8", ["ambiguous"]),
        (f"{ROOKS.format('w')}1. Kf1 2. Rd5 *", "1. Kf1", ["move_number", "ambiguous"]),
        (f"{ROOKS.format('w')}1 Kf1 2 Rd5 *", "1. Kf1", ["move_number", "ambiguous"]),
        (f"{ROOKS.format('w')}1. Kf1 1. Kf8 2. Ke1 2. Ke8 *", "1. Kf1 Kf8 2. Ke1 Ke8", ["move_number"]),
        (f"{ROOKS.format('b')}1. Kf8 Kf1 2. Rd5 Ke1 *", "1... Kf8 2. Kf1 Rd5 3. Ke1", ["move_number"]),
        (f"{ROOKS.format('b')}1... Kf8 (1. Rd5) *", "1... Kf8", ["move_number"]),
        (f"{ROOKS.format('b')}1 Kf8 2 Kf1 ... Rd5 ... 3 Ke1 *", "1... Kf8 2. Kf1 Rd5 3. Ke1", []),
    ],
)
@pytest.mark.parametrize("before", ["", ROOKS.format("w") + "1. Rd5 Kf8 2. Kf1 Rd7 *\n\n"], ids=["first", "later"])
def test_a_move_is_never_silently_given_to_the_side_that_its_number_does_not_name(
    imported, before, text, moves, problems
):
    db = imported(before + text + "\n" * 200)  # far enough from the end for the fast path
    assert (lines(db)[-1], codes(db)) == (moves, problems)


@pytest.mark.parametrize(
    ("text", "variations"),
    [
        ("1. e4 e5 (2. Nf3 Nc6) *", [(0, 3, "Nf3 Nc6")]),
        ("1. e4 ({or} 1... c5 2. Nf3 (2... d6)) (1. d4) e5 *", [(0, 2, "c5 Nf3"), (1, 4, "d6"), (0, 1, "d4")]),
        ("1. e4 (1. ... c5) (... e6) 1... e5 (1... d5) *", [(0, 2, "c5"), (0, 2, "e6"), (0, 2, "d5")]),
        (f"{ROOKS.format('w')}1. Kf1 (1... Rd5) *", [(0, 2, "Rd5")]),
        ("1. e4 ($142 1... c5) *", [(0, 2, "c5")]),
        ("1. P-K4 P-K4 (2. P-KB4 PxP) *", [(0, 3, "f4 exf4")]),
    ],
)
def test_a_variation_goes_on_from_the_last_move_if_its_number_says_so(imported, text, variations):
    db = imported(text + "\n" * 200)
    found = "SELECT any_value(parent_variation), min(ply), string_agg(san, ' ' ORDER BY ply) FROM variations"
    assert (rows(db, found + " GROUP BY variation ORDER BY variation"), codes(db)) == (variations, [])


@pytest.mark.parametrize(
    ("text", "ply", "problems"),
    [("1. e4 e5 (Nf3 Nc6) *", 3, ["repaired"]), (f"{ROOKS.format('w')}1. Kf1 (Rd5) *", 1, [])],
)
def test_a_variation_with_no_number_goes_on_only_if_it_cannot_replace_the_last_move(imported, text, ply, problems):
    db = imported(text)
    assert (rows(db, "SELECT min(ply) FROM variations"), codes(db)) == ([(ply,)], problems)


@pytest.mark.parametrize(
    ("text", "moves", "problems"),
    [
        ("1.e4e52.Nf3Nc63.Bb5a6", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", ["repaired"]),
        ("1. e4 d6 2. Bb5+Bd7 3. Nf3e5", "1. e4 d6 2. Bb5+ Bd7 3. Nf3 e5", ["repaired"]),
        ("1 e4 c52 Nf3 d63 d4", "1. e4 c5 2. Nf3 d6 3. d4", ["repaired"]),
        ("1 e4 c57 Nf3", "1. e4", ["unreadable"]),
        ("1. e4 e5 2. Nf3Nc5", "1. e4 e5", ["unreadable"]),
        ("1. d4d5 2. c4e6 3. Nc3", "1. d4 d5 2. c4 e6 3. Nc3", ["repaired"]),
        ("1. d4d5 e6d5 2. c4d5", "", ["illegal"]),
        ("1. e2e4 e7e5 2. d4d5", "1. e4 e5", ["illegal"]),
    ],
)
def test_moves_with_no_space_between_them_are_parted_if_both_are_legal(imported, text, moves, problems):
    db = imported(f"{TAGS}{text} *" + "\n" * 200)
    assert (lines(db), codes(db)) == ([moves], problems)


@pytest.mark.parametrize(
    ("text", "result", "comment"),
    [
        ("1. e4 e5 2. Nf3 (Black resigns)", "1-0", "Black resigns"),
        ("1. e4 e5 2. Nf3 and Black resigned in a few moves.", "1-0", "and Black resigned in a few moves."),
        ("1. e4 e5 Game drawn by the 50-move rule", "1/2-1/2", "Game drawn by the 50-move rule"),
        ("1. e4 e5 Black wins on time 0-1", "0-1", "Black wins on time"),
        ("1. e4 e5 2. Sf3 Weiß gibt auf", "0-1", "Weiß gibt auf"),
        ("1. e4 e5 2. Кf3 Чёрные сдались", "1-0", "Чёрные сдались"),
        ("1. e4 e5 Adjourned.", "*", "Adjourned."),
        ("1. e4 e5 2. Nf3 Resigns.", "1-0", "Resigns."),
        ("1. e4 e5 2. resigns", "0-1", "resigns"),
        ("1. e4 e5 and Black resigned", "1-0", "and Black resigned"),
        ("1. P-K4 P-Q4 2. PxP Resigns", "1-0", "Resigns"),
        ("1. P - K 4  P - Q 4 2. P x P  Black resigns.", "1-0", "Black resigns."),
        ("1. e4 e5\n\nDraw agreed.\n", "1/2-1/2", "Draw agreed."),
        ("1. e4 e5 2. Sf3 aufgegeben 1-0", "1-0", "aufgegeben"),
        ("1. e4 e5 2. Ba6 loses", "*", "loses"),
        ("1. e4 e5 2. Ba6 and resigned", "*", "and resigned"),
        ("1. e4 e5 2. Ba6 and White lost", "0-1", "and White lost"),
        ("1. e4 e5 and wins", "*", "and wins"),
        ("1. e4 resigns 1... e5", "*", "resigns"),
    ],
)
def test_closing_words_are_kept_and_give_the_result(imported, text, result, comment):
    db = imported(TAGS + text)
    assert rows(db, "SELECT result, text FROM games JOIN comments USING (game_id)") == [(result, comment)]
    assert codes(db) == []


@pytest.mark.parametrize(
    "heading",
    [
        "Chapter 2",
        "# The centre",
        "12. Why 2. f4 is bad",
        "-----",
        "3. The Spanish game",
        "3) A trap",
        "(7) Amber - Birch",
        "Draw by repetition",
        "=== Game 2 ===",
        "1858",
        "Amber - Birch, 1-0",
        "A trap\n\nSee e5 fall",
    ],
)
def test_a_heading_after_a_game_with_no_result_is_stray_text(imported, heading):
    db = imported(f"{TAGS}1. e4 e5 2. Nf3 Nc6\n\n{heading}\n\n{TAGS}1. d4 *")
    assert lines(db) == ["1. e4 e5 2. Nf3 Nc6", "1. d4"]
    assert rows(db, "SELECT code, unread FROM problems") == [("stray_text", heading)]


@pytest.mark.parametrize(("gap", "heading"), [("\n", "Game 2"), (" Resigns. ", "A short game.")])
def test_prose_needs_no_empty_line_before_it(imported, gap, heading):
    db = imported(f"{TAGS}1. e4 e5{gap}{heading}\n{TAGS}1. d4 *")
    assert lines(db) == ["1. e4 e5", "1. d4"]
    assert rows(db, "SELECT code, unread FROM problems") == [("stray_text", heading)]


@pytest.mark.parametrize("rest", ["\nJunk", " 2.\nSome junk", "\nSome junk 1-0", " White wins a piece"])
def test_words_among_the_moves_are_no_heading(imported, rest):
    assert codes(imported(f"{TAGS}1. e4 e5{rest}\n\n{TAGS}1. d4 *")) == ["unreadable"]


@pytest.mark.parametrize("rest", ["Nf9", "White plays\n\n2. Nf3", "then Nf3 Nc6", "2. Junk", "Time ran out\n1-0"])
def test_what_may_be_more_of_the_game_is_no_heading(imported, rest):
    db = imported(f"{TAGS}1. e4 e5\n\n{rest}\n\n{TAGS}1. d4 *")
    assert codes(db) == ["unreadable"]


@pytest.mark.parametrize(
    ("text", "plies", "problems"),
    [
        ("e4 e5 Nf3 Nc6 Bb5\nd4 d5 c4 e6\ne4 c5 Nf3 d6\n", [5, 4, 4], []),
        ("e2e4 e7e5 g1f3\r\ne2e4 c7c5 g1f3 d7d6", [3, 4], []),
        ("e4 e5\nNf3 Nc6\nBb5 a6\n", [6], []),
        ("e4 e5 Nf3\nNc6 Bb5 a6\n\nd4 Nf6\nc4 e6 Nf3\n", [6, 5], []),
        ("f3 e5 g4 Qh4#\nd4 d5 c4 c6\n", [4, 4], []),
        ("e4 e5 Ke3 Nc6\nd4 d5 c4 e6 Qa8 Nf6\ne4 c5 Nf3\n", [2, 4, 3], ["illegal", "illegal"]),
        ("e4 e5 Sf3 Sc6\ne4 c5 Sf3 d6\nSf3 d5 g3 Lg4\n", [4, 4, 4], []),
        ("e4 e5\ne4 c5\n", [2, 2], ["repaired"]),
        ("e4 e5\n\nd4 d5\n", [4], ["repaired"]),
    ],
)
def test_games_with_nothing_but_moves_are_told_apart(imported, text, plies, problems):
    db = imported(text + "\n" * 200)
    assert [count for (count,) in rows(db, "SELECT ply_count FROM games ORDER BY game_id")] == plies
    assert codes(db) == problems


@pytest.mark.parametrize("first", ["Nf6 2. c4", "... Nf6 2. c4", "{Black plays} 1... Nf6 2. c4", "Sf6 2. c4"])
def test_moves_from_a_fen_are_not_taken_for_text_among_the_tags(imported, first):
    board = chess.Board()
    board.push_san("d4")
    db = imported(f'[FEN "{board.fen()}"]\n\n{first} *\n\n[Chapter "Two"]\n\n1. e4 *')
    assert lines(db) == ["1... Nf6 2. c4", "1. e4"]


@pytest.mark.parametrize(
    ("finished", "last", "problems"),
    [
        (1, "1. e4 e5", ["truncated"]),
        (1, "1. e4 e5 {[%clk 0:01:00]} ", ["truncated"]),
        (1, "1. e4 e5\n", ["repaired"]),
        (3, "1. e4 e5\n", ["truncated"]),
        (3, "", ["truncated"]),
        (3, "1. e4 e5\n\n", ["repaired"]),
        (3, "1. f3 e5 2. g4 Qh4#", []),
        (3, "1. e4 Resigns", []),
        (0, "1. e4 e5", []),
    ],
)
def test_a_last_game_with_no_result_is_judged_by_the_first_games(imported, finished, last, problems):
    assert codes(imported(f"{TAGS}1. d4 d5 1-0\n\n" * finished + TAGS + last)) == problems


def test_a_source_that_does_without_results_is_not_cut(imported):
    assert codes(imported(f"{TAGS}1. d4 *\n\n{TAGS}1. c4\n\n{TAGS}1. e4")) == []


def test_very_long_first_games_show_their_results_too(imported):
    assert codes(imported(f"{TAGS}1. d4 {{{'long ' * 30_000}}} *\n\n" * 3 + f"{TAGS}1. e4\n")) == ["truncated"]
