"""The fast path through movetext and tags gives the rows that reading token by token does."""

import random

import chess
import pytest

from pgnlake.ext import arrow, native, portable
from pgnlake.store import schemas

NO_BREAK_SPACE = "\xa0"
GAP = "\0"  # stands for the space between two tokens, until a test chooses one
STARTS = [
    chess.STARTING_FEN,
    "r3k2r/pP1p1ppp/8/2P1p3/1p2P3/8/P2P1PpP/R3K2R b KQkq - 97 993",
    "4k3/4r3/8/1N6/8/4N3/1P4P1/RN2K2R w KQ - 3 1",
]
COMMENTS = [
    *("{ [%clk 0:03:07] }", "{ [%clk 9:99:99] }", "{[%clk 0:00:09.9]}", "{ [%clk 0:03:0x] }", "{ [%clk 10:03:07] }"),
    *(
        f"{{ [%eval {value}] [%clk 1:20:05] }}"
        for value in ("0.17", "-3.5", "-0.0", "12.34", "#-3", "1", "1.", "x", "1.2,9", "9.99", "999999999")
    ),
    *("{}", "{ }", "{ a  b [c] }", "{ → ~| }", "{ a { b }", "{ a\nb }", "{ 0.35/17 1.1s }", "{" + "long " * 30 + "}"),
]
SLIPS = [
    "$1",
    "$14",
    "$256",
    "$",
    "!?",
    "(",
    ")",
    "( 1. e4 )",
    "1.",
    "1...",
    "7.",
    "e8",
    "Q",
    "Kxe2",
    "--",
    "+",
    "1-0",
    "N",
    *("...", "2..", "3. ...", "D", "O - O", "Resigns", "Pe4", "5254", "↑", "\n\n#12", "\n\nA title"),
    *("Nf3Nc6", "Castles", "(Drawn by repetition)", "\n\n2. A title", "\nGame 2", "!N", "²"),
]


LETTERS = {"de": "K D T L S", "nl": "K D T L P", "fr": "R D T F C", "ru": "Кр Ф Л С К", "bg": "Ц Д Т O К"}
FIGURINES = "♔ ♕ ♖ ♗ ♘"


def line_of(rng, board, plies, style, depth=0):
    """Yield tokens, with moves that are now and then marked, commented on, replaced by a variation, or wrong."""
    needs_number = True
    for _ in range(plies):
        moves = list(board.legal_moves)
        if not moves:
            return
        special = [move for move in moves if board.is_en_passant(move) or board.is_castling(move) or move.promotion]
        move = rng.choice(special if special and rng.random() < 0.6 else moves)
        word = board.san(rng.choice(list(board.pseudo_legal_moves)) if rng.random() < 0.004 else move)
        word = word.translate(style["letters"] if rng.random() < 0.9 else style["other letters"])
        word += rng.choice(["!", "?", "!!", "??", "!?", "?!", "!!!"]) if rng.random() < style["marks"] else ""
        if board.turn == chess.WHITE or needs_number:
            dots = rng.choice([".", "..", "...", "…"]) if rng.random() < style["slips"] else "..."[2 * board.turn :]
            word = f"{board.fullmove_number}{dots}{style['after number']}{word}"
        yield word
        needs_number = False
        while rng.random() < style["comments"]:
            needs_number = style["renumbers"]
            yield rng.choice(COMMENTS[: style["kinds"]])
        if rng.random() < style["slips"]:
            yield rng.choice(SLIPS)
        if depth < 3 and rng.random() < style["variations"]:
            needs_number = True
            start = board.copy(stack=False)
            if rng.random() < 0.1:  # it goes on from the move, and does not replace it
                start.push(move)
            inner = GAP.join(line_of(rng, start, rng.randrange(8), style, depth + 1))
            yield f"({style['in brackets']}{inner}{style['in brackets']})"
        board.push(move)


def game_of(rng, letters="K Q R B N", other_letters=None):
    style = {
        "letters": dict(zip(b"KQRBN", letters.split(), strict=True)),
        "other letters": dict(zip(b"KQRBN", (other_letters or letters).split(), strict=True)),
        "marks": rng.choice([0, 0.1]),
        "comments": rng.choice([0, 0.1, 0.7]),
        "kinds": rng.choice([1, len(COMMENTS)]),
        "renumbers": rng.random() < 0.7,
        "slips": rng.choice([0, 0, 0.02]),
        "variations": rng.choice([0, 0.08]),
        "after number": rng.choice(["", GAP]),
        "in brackets": rng.choice(["", GAP]),
    }
    fen, result = rng.choice(STARTS), rng.choice(["1-0", "0-1", "1/2-1/2", "*"])
    tags = {
        "Event": rng.choice(["a", "", "?", " b ", "Réti", 'c \\"d\\"', "e" * 70]),
        "WhiteElo": rng.choice(["2700", "0", "007", "27OO", "123456", "-"]),
        "BlackFideId": rng.choice(["1", "12345678", "123456789", "1234567x"]),
        "Date": rng.choice(["2024.02.29", "2023.02.29", "2024.??.??", "0999.01.01", "2024.1a.01", "20 4.01.01"]),
        "ANameOfMoreThanThirtyTwoBytesInAll": "x",
        "FEN": fen,
        "Result": rng.choice([result, result, "1-0"]),
    }
    header = "".join(f'[{name}{GAP}"{value}"]\n' for name, value in tags.items())
    return f"{header}\n{GAP.join([*line_of(rng, chess.Board(fen), rng.choice([5, 60, 150]), style), result])}\n\n"


def tables_of(build, text, **options):
    data = text.encode()
    batch = build.Batch(data, stop=len(data), end="end", column=0, keep_games=True, **options)
    return {
        (table, name): [" ".join(value.split()) if isinstance(value, str) else value for value in column.to_pylist()]
        for table, raw in batch.export().items()
        for name, column in arrow.to_arrays(raw, schemas.READ_TABLES[table]).items()
    }


@pytest.fixture(scope="module")
def games():
    rng = random.Random(7)
    return "".join(game_of(rng) for _ in range(400))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("build", [native, portable], ids=["native", "portable"])
def test_a_space_that_stops_the_fast_path_changes_no_row(games, build, line_end):
    text = games.replace("\n", line_end)
    fast = tables_of(build, text.replace(GAP, " "))
    slow = tables_of(build, text.replace(GAP, NO_BREAK_SPACE))
    assert {"illegal", "unreadable", "repaired"} <= set(fast["problems", "code"])
    assert min(len(fast[table, "game_id"]) for table in schemas.READ_TABLES) > 100
    for column, values in fast.items():
        # A long token is cut at a number of bytes, and this space has two.
        assert values == slow[column] or column == ("problems", "token"), column


def test_nor_does_it_in_other_languages_which_follow_each_other_in_one_parser():
    rng = random.Random(8)
    for language, letters in [*LETTERS.items(), (None, FIGURINES)]:
        kinds = [(letters,)] * 4 + [(letters, FIGURINES), (FIGURINES,), (), (LETTERS["fr"],)]
        text = "".join(game_of(rng, *kind) for kind in kinds * 6)
        for options in ({"conventions": (language, 0)}, {"notation": language}):
            fast, slow = (tables_of(native, text.replace(GAP, gap), **options) for gap in (" ", NO_BREAK_SPACE))
            assert {language or "san", "figurine"} <= set(fast["games", "notation"])
            for column, values in fast.items():
                assert values == slow[column] or column == ("problems", "token"), (language, column)


def test_a_forfeit_is_not_taken_for_castling_that_an_earlier_game_wrote_with_zeros():
    moves = "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. d3 0-0"
    text = f'[Result "*"]\n\n{moves} 5. d4 *\n\n[Result "0-0"]\n\n{moves}\n\n[Event "{"last " * 40}"]\n\n*'
    assert tables_of(native, text)["games", "ply_count"] == [9, 7, 0]
