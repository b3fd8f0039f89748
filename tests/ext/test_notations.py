"""Loose, foreign and descriptive moves, beyond those in cases/."""

import random

import chess
import pytest
from helpers.reference import random_move
from helpers.support import rows, write_pgn

import pgnlake

PROMOTING = '[FEN "1r5k/P7/8/8/8/8/8/K7 w - - 0 1"]\n\n'
CASTLING = '[FEN "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"]\n\n'
# White's knights have changed wings: the one on c4 came from g1, and the one on g5 from b1.
CROSSED = "1. N-KB3 P-QR3 2. N-K5 P-QR4 3. N-QB4 P-QR5 4. N-QB3 P-QN3 5. N-K4 P-QB3 6. N-KN5 P-KN3 7. P-KR3 P-Q3 "


def read(imported, pgn, **options):
    db = imported(pgn, **options)
    [game] = rows(db, "SELECT movetext(packed_moves), notation FROM games")
    return (*game, rows(db, "SELECT code, message FROM problems"))


@pytest.mark.parametrize(
    ("written", "moves", "notation"),
    [
        ("1. e4 d5 2. e:d5 Q:d5 3. Nc3 Qa2:", "1. e4 d5 2. exd5 Qxd5 3. Nc3 Qxa2", "san"),
        ("1. e4 d5 2. ed5: e6 3. de: Be6:", "1. e4 d5 2. exd5 e6 3. dxe6 Bxe6", "san"),
        ("1. Nf3 e5 2. Nfe5: d6", "1. Nf3 e5 2. Nxe5 d6", "san"),
        ("1. e2-e4 d7-d5 2. e4-d5: Qd8d5:", "1. e4 d5 2. exd5 Qxd5", "long"),
        ("1. e4 d5 2. e×d5 QXd5", "1. e4 d5 2. exd5 Qxd5", "san"),
        ("1. e4 d5 2. xd5", "1. e4 d5 2. exd5", "san"),
        ("1. Ktf3 Ktc6 2. Ktd4", "1. Nf3 Nc6 2. Nd4", "san"),
        ("1. e4\u2028e5\u00852. Nf3‼ Nc6 +– 3. Bb5 –+", "1. e4 e5 2. Nf3 Nc6 3. Bb5", "san"),
        ("001. e4 e5 002. Nf3 (1-0)", "1. e4 e5 2. Nf3", "san"),
        (f"{PROMOTING}1. P-R8 (Kt)", "1. a8=N", "descriptive"),
        ("1 e4 e5 2Nf3 2… Nc6 3. Bb5 3. ... a6", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", "san"),
        ("1. e4, e5, 2. Nf3.", "1. e4 e5 2. Nf3", "san"),
        ("e4 e5 nf3 nc6 qe2", "1. e4 e5 2. Nf3 Nc6 3. Qe2", "san"),
        ("1. f3 e5 2. g4 Qh4 mate", "1. f3 e5 2. g4 Qh4#", "san"),
        ("1. f3 e5 2. g4 Qh4 #", "1. f3 e5 2. g4 Qh4#", "san"),
        ("1. e4 f5 2. Qh5 + g6 3. Qxg6 (ch) hxg6", "1. e4 f5 2. Qh5+ g6 3. Qxg6+ hxg6", "san"),
        *[
            (f"1. e4 a6 2. e5 d5 3. exd6{sign} a5", "1. e4 a6 2. e5 d5 3. exd6 a5", "san")
            for sign in ("e.p.", " e.p.", "ep", " ep", " (e.p.)")
        ],
        *[
            (f"{CASTLING}1. {short} {long}", "1. O-O O-O-O", "san")
            for short, long in (("o-o", "o-o-o"), ("0–0", "O—O—O"), ("00", "000"), ("О-О", "О-О-О"))
        ],
        (f"{CASTLING}1. e1h1 e8c8", "1. O-O O-O-O", "coordinates"),
        *[(f"{PROMOTING}1. {move}", "1. axb8=Q+", "san") for move in ("ab=Q", "axb8 (Q)", "axb8 = Q+", "ab8q")],
        (f"{PROMOTING}1. a7b8b", "1. axb8=B", "coordinates"),
        (f"{PROMOTING}1. a8=♕ ♜xa8+", "1. a8=Q Rxa8+", "figurine"),
        (f"{PROMOTING}1. a8=D Txa8+", "1. a8=Q Rxa8+", "de"),
        ("1. e2–e4 e7–e5 2. Ng1–f3", "1. e4 e5 2. Nf3", "long"),
        ("1. e4 e5 2. Cf3 Cc6 3. Bb5 De7", "1. e4 e5 2. Nf3 Nc6 3. Bb5 Qe7", "pt"),
        ("1. e4 e5 2. Pf3 Pc6 3. Pxe5", "1. e4 e5 2. Nf3 Nc6 3. Nxe5", "nl"),
        ("1. е4 е5 2. Kf3 Kс6 3. Cb5 Фе7 4. Kpe2", "1. e4 e5 2. Nf3 Nc6 3. Bb5 Qe7 4. Ke2", "ru"),
        ("1. e4 e5 (1... Sf6) *", "1. e4 e5", "de"),
        ("P-K4 P-K4 Q-R5 N-QB3 B-B4 N-B3 QxBP mate", "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#", "descriptive"),
        ("1. N - K B 3 P - Q 4", "1. Nf3 d5", "descriptive"),
        (f"{CASTLING}1. Castles K R Castles Q", "1. O-O O-O-O", "descriptive"),
        (f"{CASTLING}1. R(QR1)-Q1 R-KB sq", "1. Rd1 Rf8", "descriptive"),
        (f"{PROMOTING}1. PxR(Q)ch", "1. axb8=Q+", "descriptive"),
        ("1. e4 e5 2. Pf3 Pc6", "1. e4 e5 2. Nf3 Nc6", "nl"),
        ("1. Pe4 Pe5 2. Pf3", "1. e4 e5 2. f3", "san"),
        *[
            (
                f"1. e4 e5 2. {n}f3 {n}c6 3. {b}c4 {q}e7 4. {r}g1 {k}d8",
                "1. e4 e5 2. Nf3 Nc6 3. Bc4 Qe7 4. Rg1 Kd8",
                name,
            )
            for name, (k, q, r, b, n) in {
                "pl": "KHWGS",
                "cs": "KDVSJ",
                "hu": "KVBFH",
                "ro": "RDTNC",
                "fi": "KDTLR",
                "is": "KDHBR",
                "tr": "ŞVKFA",
                "lv": "KDTLZ",
                "lt": "KVBRŽ",
                "bg": "ЦДТОК",
                "el": "ΡΒΠΑΙ",
                "uk": ("Кр", *"ФТСК"),
            }.items()
        ],
        (f"{CASTLING}1. 5171 58-38", "1. O-O O-O-O", "numeric"),
        (f"{PROMOTING}1.17284", "1. axb8=N", "numeric"),
        (f"{CASTLING}1. O - O 0 - 0 - 0", "1. O-O O-O-O", "san"),
        (f"{CASTLING}1. O-O O-O-O2. Rf8 Rdxf8*", "1. O-O O-O-O 2. Rf8 Rdxf8", "san"),
        ("1. e4 f52. Qh5+2... g6!3. Qe2 h51/2-1/2", "1. e4 f5 2. Qh5+ g6 3. Qe2 h5", "san"),
        (f"{CASTLING}1. O-\nO O-O-\r\nO 1/2-\n1/2", "1. O-O O-O-O", "san"),
        (f"{CASTLING}1. Castles long castles kingside", "1. O-O-O O-O", "san"),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. Castles", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O", "san"),
        ("1. e4 e5 (1... ---- 2. d4 Null 3. c4 ––)", "1. e4 e5", "san"),
        ("1. P-K4 P-K42. N-KB3", "1. e4 e5 2. Nf3", "descriptive"),
        ("1. e4 (D) e5 [D] 2. Nf3 D {see} Nc6 --+", "1. e4 e5 2. Nf3 Nc6", "san"),
        ("1. P-K4 P-Q3 2. B-N5 ch", "1. e4 d6 2. Bb5+", "descriptive"),
    ],
)
def test_a_spelling_is_read_with_no_problem(imported, written, moves, notation):
    assert read(imported, written) == (moves, notation, [])


@pytest.mark.parametrize(
    ("written", "moves", "code", "words"),
    [
        (f"{PROMOTING}1. a8 Rxa8", "", "illegal", "must become a queen"),
        ('[Variant "Standard"]\n1. e4 e5 2. N@f3 *', "1. e4 e5", "illegal", "no drops"),
        ("1. e4 e5 2. N@xf7 *", "1. e4 e5", "unreadable", "N@xf7"),
        ("1. e4 e5 2. Sf3 Nc6 *", "1. e4 e5", "unreadable", "Sf3"),
        ("1. e4 e5 2. Sf3 Sc6 3. Lb6 *", "1. e4 e5 2. Nf3 Nc6", "illegal", "no bishop that can go to b6"),
        ("1. e4 e5 2. Nf3 Nc6 3. bc4 *", "1. e4 e5 2. Nf3 Nc6", "illegal", "no pawn"),
        (
            "1. d4 d5 2. Dd3 Pf6 *",
            "1. d4 d5 2. Qd3",
            "ambiguous",
            "in de than in nl; name its language with --notation",
        ),
        ("1. P-K4 P-K4 2. N-B3 P-Q3 *", "1. e4 e5", "ambiguous", "Nc3 or Nf3"),
        ("1. P-K4 P-K4 2. N-B3 P-Q3 3. K-Q8 *", "1. e4 e5", "ambiguous", "Nc3 or Nf3"),
        ("1. e4 e5 2. D f3 *", "1. e4 e5", "unreadable", "'D'"),
        ("1. e4 e55 *", "1. e4", "unreadable", "e55"),
        ("1. P-K4 P-K5 *", "1. e4", "illegal", "no legal move fits"),
        ("1. P - K 4 P x Q B P x B *", "1. e4", "ambiguous", "the spacing does not show"),
    ],
)
def test_a_move_is_never_guessed(imported, written, moves, code, words):
    found, _, [(found_code, message)] = read(imported, written)
    assert (found, found_code) == (moves, code)
    assert words in message


@pytest.mark.parametrize(
    ("written", "last_moves", "words"),
    [
        ("1. e4 e5 2. Nf3 Nc6 3. bb5", "3. Bb5", "bb5 was read as Bb5"),
        ("1. e4 e5 2. nf3 nc6 3. bc4", "3. Bc4", "bc4 was read as Bc4"),
        ('[FEN "8/P6k/8/8/8/8/8/K7 w - - 0 1"] 1. P-R8 K-N2 2. Q-N7', "2. Qb7+", "P-R8 was read as a8=Q"),
        ("1. P-K4 P-K4 2. N-B3 {a note} (2. P-Q4) N-QB3 3. NxP", "2. Nf3 Nc6 3. Nxe5", "N-B3 was read as Nf3"),
        (f"{CROSSED}8. N(QB4)-K5 P-QN4 9. KN-B3", "9. Nef3", "the wing that the piece started on"),
        (f"{CROSSED}8. N(QB4)-K5 P-QN4 9. KN-B3 P-R3 10. NxNP", "9. Ngf3 h6 10. Nxg6", "the later moves"),
    ],
)
def test_a_reading_that_took_thought_is_reported(imported, written, last_moves, words):
    moves, _, [(code, message)] = read(imported, written)
    assert moves.endswith(last_moves)
    assert code == "repaired"
    assert words in message


def test_a_named_notation_is_the_only_one_tried(imported):
    assert read(imported, "1. d4 d5 2. Dd3 Pf6", notation="nl") == ("1. d4 d5 2. Qd3 Nf6", "nl", [])
    assert read(imported, "1. e4 e5 2. Sf3 *", notation="san")[2] == [("unreadable", "'Sf3' is not a move")]
    with pytest.raises(pgnlake.UsageError, match="the notations are san, long"):
        imported("1. e4", notation="klingon")


def test_each_game_of_a_file_has_its_own_notation(imported):
    db = imported("1. e4 e5 2. Cf3 Re7 *\n1. Nf3 a5 2. Rg1 *\n1. P-K4 *\n1. Sf3 *\n1. e4 e5 2. Re2 *\n")
    assert rows(db, "SELECT notation, ply_count FROM games") == [
        ("fr", 4),
        ("san", 3),
        ("descriptive", 1),
        ("de", 1),
        ("san", 2),
    ]


def test_a_search_takes_moves_in_any_notation(imported):
    db = imported("1. e4 e5 2. Nf3 *")
    assert [db.count(moves=moves) for moves in ("1. e4 e5 2. Sf3", "P-K4 P-K4 N-KB3", "e2e4 e7e5 g1f3")] == [1, 1, 1]


def test_endless_descriptive_ambiguity_is_given_up_on(imported):
    moves, _, [(code, _)] = read(imported, "N-B3 N-B3 N-N1 N-N1 " * 4000)
    assert (moves, code) == ("", "ambiguous")


def short_descriptive(board, move):
    """As a careless book has it, with no K or Q to tell a file or a piece."""
    if board.is_castling(move):
        return "Castles"
    mover = board.piece_at(move.from_square).symbol().upper()
    promotion = f"({chess.piece_symbol(move.promotion).upper()})" if move.promotion else ""
    if board.is_capture(move):
        return f"{mover}x{chess.piece_symbol(board.piece_type_at(move.to_square) or chess.PAWN).upper()}{promotion}"
    rank = chess.square_rank(move.to_square)
    return f"{mover}-{'RNBQKBNR'[chess.square_file(move.to_square)]}{rank + 1 if board.turn else 8 - rank}{promotion}"


def test_careless_descriptive_games_are_read_rightly_or_not_at_all(imported):
    rng = random.Random(7)
    texts, games = [], []
    for _ in range(300):
        board, words = chess.Board(), []
        while len(words) < 30 and (move := random_move(rng, board)):
            words.append(short_descriptive(board, move))
            board.push(move)
        texts.append(f'[Event "?"]\n\n{" ".join(words)} *\n')
        games.append([move.uci() for move in board.move_stack])
    db = imported("\n".join(texts))
    for game_id, moves in rows(db, "SELECT game_id, list(uci ORDER BY ply) FROM moves GROUP BY game_id"):
        assert moves == games[game_id - 1][: len(moves)]
    codes = dict(rows(db, "SELECT code, count(*) FROM problems GROUP BY code"))
    assert codes.keys() == {"repaired", "ambiguous"}
    assert codes["repaired"] > 100


@pytest.mark.parametrize(
    ("comment", "clock", "elapsed", "centipawns", "mate", "depth"),
    [
        ("+0.35/17 1.1s", None, 1.1, -35, None, 17),
        ("-M6/40 0s, White mates", None, 0, None, 3, 40),
        ("+M5/9", None, None, None, -3, 9),
        ("-0.28 15/21 640 90210", None, 0.64, 28, None, 15),
        ("ERR/0 3.657s", None, 3.657, None, None, None),
        ("d=33, pd=Bh4, mt=00:07:36, tl=02:55:08, pv=h6 Bh4, wv=0.15,", 10508, 456, 15, None, 33),
        ("d=30, sd=41, mt=8001, tl=61000, wv=-M4,", 61, 8.001, None, -4, 30),
        *[(prose, None, None, None, None, None) for prose in ("1/2 a point", "3.5/4 in the match so far", "d=4")],
    ],
)
def test_an_engines_comment_on_blacks_move_fills_the_columns_and_stays(
    imported, comment, clock, elapsed, centipawns, mate, depth
):
    db = imported(f"1. e4 e5 {{{comment}}} *")
    readings = rows(db, "SELECT clock, elapsed, eval_cp, eval_mate, eval_depth FROM moves WHERE ply = 2")
    assert readings == [(clock, elapsed, centipawns, mate, depth)]
    assert rows(db, "SELECT text FROM comments") == [(comment,)]


@pytest.mark.parametrize(
    ("written", "moves", "warning"),
    [
        ("1. N f3 d5", "1. Nf3 d5", "as a knight"),
        ("1 e4 e5 2 N c3", "1. e4 e5 2. Nc3", "as a knight"),
        ("1. e4 N c6", "1. e4 c6", "as a novelty"),
        ("1. e4 {open e5 2. Nf3 {closed} c5", "1. e4 c5", "may be missing"),
        ("1. e4 e5; 2. Nf3 Nc6\n", "1. e4 e5", "semicolon"),
    ],
)
def test_text_that_could_be_misread_gets_a_warning(imported, written, moves, warning):
    found, _, [(code, message)] = read(imported, written)
    assert (found, code) == (moves, "repaired")
    assert warning in message


@pytest.mark.parametrize(
    ("text", "result"),
    [(text, "1/2-1/2") for text in ("1/2", "½", "0.5-0.5", "1/2 - 1/2")] + [("1 - 0", "1-0"), ("0:1", "0-1")],
)
def test_other_spellings_of_a_result(imported, text, result):
    db = imported(f'[Result "{text}"]\n\n1. e4\n\n[Event "?"]\n\n1. e4 {text}\n')
    assert rows(db, "SELECT result, complete FROM games") == [(result, True)] * 2
    assert rows(db, "FROM problems") == []


def test_an_unreadable_result_tag_yields_to_the_movetext(imported):
    db = imported('[Result "White won"]\n\n1. e4 1-0\n')
    assert rows(db, "SELECT result, code FROM games JOIN problems USING (game_id)") == [("1-0", "result_conflict")]


@pytest.mark.parametrize("odd", ["\nsecond\nthird", " 2nd round", '\n[White Elo "2500"]'])
def test_odd_lines_among_the_tags_do_not_split_a_game(imported, odd):
    db = imported(f'[Event "a"]{odd}\n[White "w"]\n[Black Elo "1"]\n\n1. e4 *\n')
    assert rows(db, "SELECT event, white, ply_count FROM games") == [("a", "w", 1)]


def test_games_with_neither_tags_nor_dots_are_told_apart(imported):
    db = imported("1 e4 e5 2 Nf3\n\n1 d4 d5\n")
    assert rows(db, "SELECT ply_count, complete FROM games") == [(3, True), (2, True)]


def test_a_date_of_eight_digits_may_end_with_its_year(imported):
    db = imported("".join(f'[Date "{date}"]\n\n*\n\n' for date in ("14032020", "20200314", "04032020")))
    assert rows(db, "SELECT year, date::VARCHAR FROM games") == [(2020, "2020-03-14")] * 2 + [(2020, None)]


def test_a_tag_whose_name_holds_a_stray_byte_gives_only_utf8(imported):
    db = imported(b'[Event "a"]\n[Resu\xa0t "*"]\n[White "w"]\n\n1. e4 *\n')
    assert rows(db, "SELECT name FROM tags ORDER BY seq") == [("Event",), ("White",)]


def test_a_fen_may_be_wrapped(imported):
    assert read(imported, CASTLING.replace(" KQkq", "\nKQkq") + "1. O-O") == ("1. O-O", "san", [])


def test_a_sign_that_names_no_side_gets_the_number_of_the_side_that_it_is_about(imported):
    db = imported("1. e4↑ e5↑ 2. f4 =/∞ exf4⇆ 3. Nf3⨀ g5 -> (⌓3... d5) *")
    assert rows(db, "SELECT ply, nag FROM nags ORDER BY seq") == [
        *[(1, 36), (2, 37), (3, 44), (4, 133), (5, 23), (6, 41), (5, 142)]
    ]


@pytest.mark.parametrize(
    "written",
    [
        '[White\n"Amber, Ada"]',
        '[White "Amber,\nAda"]',
        '[White "Amber, \r\n   Ada"]',
        '[White "Amber, Ada"\n]',
    ],
)
def test_a_tag_may_be_wrapped_anywhere(imported, written):
    db = imported(f'1. d4\n\n{written} [Black "Ben"] 1. e4 *')
    assert rows(db, "SELECT white, black, ply_count FROM games") == [(None, None, 1), ("Amber, Ada", "Ben", 1)]
    assert rows(db, "FROM problems") == []


def test_the_word_castles_is_not_guessed_where_either_wing_fits(imported):
    assert rows(imported(f"{CASTLING}1. Castles Kd8 *"), "SELECT ply_count, complete FROM games") == [(0, False)]


@pytest.mark.parametrize(
    ("text", "encoding", "nags"),
    [
        ("1. e4!?N e5N *", "utf-8", [5, 146, 146]),
        ("1. e4² e5„ 2. f4 © *", "utf-8", [14, 133, 44]),
        ("1. e4² e5„ 2. f4 © *", "cp1252", [14, 133, 44]),
        ("1. e4 |^ e5 <=> *", "utf-8", [36, 133]),
    ],
)
def test_a_sign_is_read_as_each_program_writes_it(imported, text, encoding, nags):
    assert [nag for (nag,) in rows(imported(text.encode(encoding)), "SELECT nag FROM nags ORDER BY seq")] == nags


@pytest.mark.parametrize("moves", ["1A. e4 1B. d4 1a. Ke3 1b. e5", "1A. e4 1a. Ke3 1B. d4"])
def test_a_bad_match_reads_the_same_after_a_game_in_another_notation(tmp_path, moves):
    def problems(name, pgn):
        pgnlake.import_pgn(tmp_path / name, write_pgn(tmp_path / f"{name}.pgn", pgn))
        with pgnlake.open(tmp_path / name) as db:
            return rows(db, "SELECT ply, code, message FROM problems ORDER BY game_id")

    match = f'[Event "match"]\n\n{moves} *\n'
    alone = problems("alone", match)
    assert alone[0][:2] == (2, "illegal")
    assert problems("after", f'[Event "old"]\n\n1. P-K4 P-K4 2. N-KB3 *\n\n{match}') == alone
