"""Which games repeat others, and leaving them out of an import."""

import random
from functools import cache
from itertools import combinations

import chess
import pytest
from helpers.support import SHARED, needs_shared, rows, write_pgn

import pgnlake
from pgnlake.cli import run
from pgnlake.queries import spill
from pgnlake.queries.duplicates import copies, finder
from pgnlake.store.manifest import read_manifest


@cache
def line(plies, seed=13):
    rng, board = random.Random(seed), chess.Board()
    while board.ply() < plies:
        board.push(rng.choice(sorted(board.legal_moves, key=str)))
    return chess.Board().variation_san(board.move_stack)


def game(plies, note="", seed=13, **changes):
    """`note` follows the first move."""
    moves = line(plies, seed).split(" ")
    moves.insert(2, note)
    tags = {"Event": "Open", "Date": "1990.05.01", "Round": "3", "White": "Korchnoi, Viktor", "Black": "Hübner, Robert"}
    tags = tags | {"Result": "1/2-1/2"} | changes
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return f"{header}\n{' '.join(moves)} {tags['Result']}\n\n"


def match(plies, note="", result="1-0", white_b="c"):
    """Bughouse, with `plies` on each board. `note` follows board B's first move."""
    moves = [word for word in line(plies).split() if not word.endswith(".")]
    text = " ".join(
        f"{ply // 2 + 1}{'Aa'[ply % 2]}. {move} {ply // 2 + 1}{'Bb'[ply % 2]}. {move} {'' if ply else note}"
        for ply, move in enumerate(moves)
    )
    return f'[WhiteA "a"][BlackA "b"][WhiteB "{white_b}"][BlackB "d"][Result "{result}"]\n{text} {result}\n\n'


def pairs_in(db):
    found = db.duplicates()
    return dict(zip(found["game_id"].to_pylist(), found["duplicate_of"].to_pylist(), strict=True))


CASES = {
    "the same": (game(60), game(60), "same"),
    "initials and accents": (game(20), game(20, White="KORCHNOI,V", Black="Hubner, R."), "same"),
    "given name first": (game(20), game(20, White="Viktor Korchnoi", Round="3.12"), "same"),
    "another transliteration": (game(60), game(60, White="Kortschnoj, Viktor", Date="1990.??.??"), "same"),
    "no names": (game(60), game(60, White="?", Black="?"), "same"),
    "one id, two names": (game(60, WhiteFideId=7), game(60, White="Married, Name", WhiteFideId=7), "same"),
    "cut short": (game(60), game(45, Result="*"), "cut_short"),
    "cut very short": (game(60), game(14, Black="Hubner,R"), "cut_short"),
    "a short draw of other people": (game(20), game(20, White="Tal, Mikhail"), None),
    "a long draw of other people": (game(60), game(60, White="Tal, Mikhail"), None),
    "a relative": (game(20), game(20, White="Korchnoi, Igor"), None),
    "a namesake": (game(20, WhiteFideId=7), game(20, WhiteFideId=8), None),
    "the same draw another day": (game(20), game(20, Date="1990.06.01"), None),
    "the same draw another round": (game(60), game(60, Round="5"), None),
    "another hour online": tuple([game(8, UTCDate="1990.05.01", UTCTime=f"1{n}:00:00") for n in (0, 1)] + [None]),
    "another result": (game(60), game(45, Result="1-0"), None),
    "an umlaut spelt out": (game(12), game(12, Black="Huebner, Robert"), "same"),
    "a longer given name": (game(4, White="Li, Chao"), game(4, White="Li, Chaoyang"), None),
    "another version of an engine": (game(60, White="Stockfish 15"), game(60, White="Stockfish 16"), None),
    "two chapters of a study": ("1. e4 e5 *\n\n", "1. e4 e5 (1... c5) *\n\n", None),
    "one chapter twice": ("1. e4 {a} *\n\n", "1. e4 {a} *\n\n", "same"),
    "a forfeit": (game(60), game(0), None),
    "one forfeit twice": (game(0), game(0, Black="Hubner,R"), "same"),
    "too short a beginning": (game(60), game(9), None),
    "the shortest beginning": (game(11), game(10), "cut_short"),
    "colours swapped": (game(60), game(60, White="Hübner, Robert", Black="Korchnoi, Viktor"), None),
    "like names swapped": (
        game(60, White="The old engine", Black="The new engine"),
        game(60, White="The new engine", Black="The old engine"),
        None,
    ),
    "a long game of a namesake": (game(60, BlackFideId=7), game(60, BlackFideId=8), None),
    "a time that one lacks": (game(20, UTCTime="10:00:00"), game(20, Time="??:??:??"), "same"),
    "one time written two ways": (game(20, Time="9:05 PM"), game(20, StartTime="21:05:00"), "same"),
    "a time with a date and without": (
        game(20, UTCDate="1990.05.01", UTCTime="09:00:00"),
        game(20, UTCTime="09:00:00"),
        "same",
    ),
    "times under two tags": (game(60, UTCTime="10:00:00"), game(60, StartTime="18:41:07"), None),
    "one hour on two days": (game(60, Time="10:00:00"), game(60, Time="10:00:00", Date="1990.05.02"), None),
    "one link written two ways": (game(20, Site="http://a.org/1"), game(20, Link="https://www.a.org/1/"), "same"),
    "links under two tags": (game(60, Site="https://a.org/1"), game(60, Link="https://a.org/2"), None),
    "a link to the opening": (game(20, ECOUrl="https://a.org/1"), game(20, ECOUrl="https://a.org/2"), "same"),
    "a place spelt two ways": (game(20, Site="Wien"), game(20, Site="Vienna AUT"), "same"),
    "chapters with players": (game(20, "(1. d4)"), game(20, "(1. c4)"), None),
    "one start written two ways": (
        '[White "A, B"][FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n1. e4 *\n\n',
        '[White "A,B"][FEN "4k3/8/8/8/8/8/4P3/4K3 w - -"]\n1. e4 *\n\n',
        "same",
    ),
}
CASES |= {
    f"another {tag}": (game(60, **{tag: pattern.format(1)}), game(60, **{tag: pattern.format(2)}), None)
    for tags, pattern in {
        "UTCTime StartTime Time EndTime": "10:00:0{}",
        "GameStartTime": "2026-01-0{}T15:44:20 +0100",
        "Site Link GameURL ChapterURL": "https://example.org/game?id={}",
        "GameId GameID FICSGamesDBGameNo BughouseDBGameNo Guid ChapterName": "{}",
    }.items()
    for tag in tags.split()
}


@pytest.mark.parametrize("case", CASES)
def test_what_is_a_duplicate(imported, case):
    first, second, kind = CASES[case]
    found = imported(first + second).duplicates().select(["game_id", "duplicate_of", "kind"]).to_pylist()
    assert found == ([{"game_id": 2, "duplicate_of": 1, "kind": kind}] if kind else [])


def test_the_longest_copy_is_the_original(imported):
    found = imported(game(45) + game(45) + game(60) + game(60)).duplicates()
    assert (found["game_id"].to_pylist(), found["duplicate_of"].to_pylist()) == ([1, 2, 4], [3, 3, 3])


# Two names, and whether they are one player's.
NAMES = [
    ("Korchnoi, Viktor", "V. Korchnoi", True),
    ("Bareev, Evgeny", "E.Bareev", True),
    ("Saric, Ivan", "Saric,Iv", True),
    ("Short, Nigel D", "Nigel Short", True),
    ("Fischer, Robert James", "Fischer, R.J.", True),
    ("Fischer, Robert James", "Fischer,R", True),
    ("Van der Wiel, John", "John van der Wiel", True),
    ("Vachier-Lagrave, Maxime", "Vachier Lagrave,M", True),
    ("Wang Hao", "Hao Wang", True),
    ("Hübner", "Huebner", True),
    ("Tom_B", "tom_b", True),
    ("Jussupow, Artur", "Artur Yusupov", True),
    ("Aljechin, Alexander", "Alekhine, Aleksandr", True),
    ("Kasparov, Gary", "Garry Kasparov", True),
    ("Averbakh, Y.", "Awerbach, Juri", True),
    ("Quill 17", "Quill 17.1", False),
    ("Quill 1.71", "Quill 17.1", False),
    ("Quill II", "Quill III", False),
    ("Quill", "Quill+", False),
    ("Quill X", "Quill", False),
    ("Quill C", "Quill K", False),
    ("Stockfish dev", "Stockfish", False),
    ("Deep Quill", "Deep Quill NNUE", False),
    ("Deep Quill fast", "Deep Quill slow", False),
    ("tom_b", "tom_c", False),
    ("tom_b", "tomb", False),
    ("joel", "jol", False),
    ("Martinez, Cristian", "Martinez,H", False),
    ("Fang, Zhou", "Wang, Zhou", False),
    ("Karpov, A", "Karpova, A", False),
    ("Karpov, A", "Kasparov, A", False),
    ("Rossi, Maria", "Rossi, Mario", False),
    ("Garcia, Jose Luis", "Garcia, Jose Maria", False),
    ("Smith, J", "Smith, John Jr", False),
]


@pytest.mark.parametrize(("name", "other", "is_one"), NAMES)
def test_copies_name_one_player(imported, name, other, is_one):
    pgn = "".join(game(plies, White=each, Round=plies) for plies in (20, 60) for each in (name, other))
    assert pairs_in(imported(pgn)) == ({2: 1, 4: 3} if is_one else {})


def test_a_copy_shows_whose_an_initial_is(imported):
    pgn = game(20, White="Smith, John") + game(20, White="Smith,J") + game(20, seed=1, White="Smith, Jane")
    assert pairs_in(imported(pgn)) == {2: 1}


CLOCK = "{[%clk 0:03:00]}"
MORNING, EVENING = game(60, Time="10:00:00"), game(60, Time="18:00:00")
KEEPERS = {
    "a later comment": ([game(20), game(20, "{a}")], {1: 2}),
    "a later glyph": ([game(20), game(20, "$1")], {1: 2}),
    "a later variation": ([game(20), game(20, "(1. d4)"), game(20, "(1. d4 d5)")], {1: 3, 2: 3}),
    "a later clock": ([game(20), game(20), game(20, CLOCK), game(20, CLOCK)], {1: 3, 2: 3, 4: 3}),
    "a clock against a comment": ([game(20, CLOCK), game(20, "{a}"), game(20)], {3: 1}),
    "both in a third": ([game(20, CLOCK), game(20, "{a}"), game(20, CLOCK + "{a}")], {1: 3, 2: 3}),
    "other clocks": ([game(20, CLOCK), game(20, "{[%clk 0:02:00]}")], {}),
    "a cut copy with a comment": ([game(60), game(45, "{a}"), game(20, "{a}")], {3: 2}),
    "unread text": ([game(60), game(45).replace(" 1/2-1/2\n", " Zz9 e4 1/2-1/2\n")], {}),
    "a later result": ([game(60, Result="*"), game(60)], {1: 2}),
    "a result against more moves": ([game(60, Result="*"), game(45)], {}),
    "a result against a comment": ([game(60, "{a}", Result="*"), game(60)], {}),
    "two results and none": ([game(60, Result="*"), game(60, Result="1-0"), game(60, Result="0-1")], {1: 2}),
    "a vague copy between two games": ([MORNING, game(60), EVENING], {2: 1}),
    "a vague copy before two games": ([game(60), MORNING, EVENING, game(60)], {1: 2, 4: 2}),
    "a vague and richer copy": ([game(60, "{a}"), MORNING, EVENING, game(60)], {4: 1}),
    "no names before two pairs": ([game(60, White="?"), game(60), game(60, White="Tal, Mikhail")], {1: 2}),
    "a chain of dates": ([game(60, Date=f"1990.{day}") for day in ("05.01", "05.25", "06.20")], {2: 1}),
    "a match twice": ([match(12), match(12)], {3: 1, 4: 2}),
    "a cut match": ([match(10, result="*"), match(12)], {1: 3, 2: 4}),
    "a match with a richer second board": ([match(12), match(12, "{a}")], {1: 3, 2: 4}),
    "a match with another player": ([match(12), match(12, white_b="e")], {}),
    "boards of two matches": (
        [match(12, "{a}"), match(12).replace(" 1B.", " {b} 1B."), match(12, "{a}").replace(" 1B.", " {c} 1B.")],
        {1: 5, 2: 6},
    ),
}


@pytest.mark.parametrize("case", KEEPERS)
def test_which_copy_is_kept(imported, case):
    games, expected = KEEPERS[case]
    assert pairs_in(imported("".join(games))) == expected


def test_no_game_and_no_part_of_one_is_lost_among_random_copies(imported, monkeypatch):
    monkeypatch.setattr(finder, "_BATCH_GAMES", 50)
    monkeypatch.setattr(finder, "_PART_GAMES", 50)
    monkeypatch.setattr(spill, "_BUFFER_BYTES", 1)
    rng, drawn = random.Random(3), {}
    for game_id in range(1, 401):
        notes = {note for note in ("{a}", "$1", CLOCK) if rng.random() < 0.3}
        tags = {tag: rng.choice("12") for tag in ("GameId", "Round") if rng.random() < 0.7}
        drawn[game_id] = rng.randrange(30), rng.choice((12, 14, 16)), notes, rng.choice(("1-0", "0-1", "*")), tags
    pgn = "".join(
        game(plies, " ".join(sorted(notes)), seed, Result=result, **{"Round": "?"} | tags)
        for seed, plies, notes, result, tags in drawn.values()
    )
    pairs = pairs_in(imported(pgn))
    assert len(pairs) > 100
    assert not pairs.keys() & pairs.values()
    for copy, keeper in pairs.items():
        (seed, plies, notes, result, _), kept = drawn[copy], drawn[keeper]
        assert (seed == kept[0], plies <= kept[1], notes <= kept[2], result in ("*", kept[3])) == (True,) * 4
    for one, other in combinations(drawn, 2):
        if pairs.get(one, one) == pairs.get(other, other):
            assert all(drawn[one][4].get(tag, value) == value for tag, value in drawn[other][4].items())


SAME_MOVES = {
    "rounds": lambda n, **tags: game(60, Round=n + 1, **tags),
    "times": lambda n, **tags: game(60, Time=f"10:{n // 60:02}:{n % 60:02}", **tags),
    "names": lambda n, **tags: game(60, White=f"Quill {n}", **tags),
    "clocks": lambda n, **tags: game(60, f"{{[%clk 1:{n // 60:02}:{n % 60:02}]}}", **tags),
    "lengths": lambda n, **tags: game(40 + n % 20, GameId=n, **tags),
}


@pytest.mark.parametrize("difference", SAME_MOVES)
def test_games_of_one_line_are_not_compared_pair_by_pair(imported, monkeypatch, difference):
    compared, repeats = [], copies._repeats
    monkeypatch.setattr(copies, "_repeats", lambda *pair: compared.append(None) or repeats(*pair))
    pgn = "".join(map(SAME_MOVES[difference], range(1000))) + SAME_MOVES[difference](500, Black="Huebner, R.")
    assert pairs_in(imported(pgn)) == {1001: 501}
    assert 0 < len(compared) < 10_000


def test_the_pairs_of_a_manifest(tmp_path):
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", game(45) + game(45) + game(60, "{a}") + game(60)))
    found = finder.duplicate_pairs(read_manifest(tmp_path / "db"), lambda file: tmp_path / "db" / file.path)
    assert found.to_pydict() == {"game_id": [1, 2, 4], "duplicate_of": [3, 3, 3]}


def test_an_empty_database_has_no_duplicates(imported):
    assert pairs_in(imported(game(20), where="white = 'nobody'")) == {}


REMATCH = """[Event "Live Chess"][White "mira_a"][Black "tom_b"][Site "Chess.com"][Date "2024.05.06"][Round "-"]
[Result "1-0"][UTCTime "{}"][Link "https://example.org/game/{}"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

"""
RETURN_GAME = """[Event "Match"][Date "2024.05.06"][Round "1"][White "{}"][Black "{}"][Result "1/2-1/2"]

1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1/2-1/2

"""


@pytest.mark.parametrize(
    "pgn",
    [
        REMATCH.format("10:00:00", 1) + REMATCH.format("18:41:07", 2),
        RETURN_GAME.format("Quill 17", "Quill 17.1") + RETURN_GAME.format("Quill 17.1", "Quill 17"),
    ],
    ids=["a rematch", "colours swapped"],
)
def test_an_import_keeps_two_games_with_the_same_moves(imported, pgn):
    assert rows(imported(pgn, skip_duplicates=True), "SELECT count(*) FROM games") == [(2,)]


@needs_shared
def test_an_import_keeps_every_game_of_an_engine_match(tmp_path):
    assert pgnlake.import_pgn(tmp_path / "db", SHARED / "corpus/engine.pgn.zst", skip_duplicates=True).games == 506


def test_an_import_leaves_out_new_duplicates_and_counts_them(tmp_path, capsys):
    db = tmp_path / "db"
    pgnlake.import_pgn(db, write_pgn(tmp_path / "a.pgn", game(60) + game(60) + game(45, White="Cut, A")))
    other = game(30, White="Tal, Mikhail")
    new = write_pgn(tmp_path / "b.pgn", game(60, Black="Hubner,R") + other + other + game(60, White="Cut, A"))
    assert run(["import", str(db), str(new), "--skip-duplicates"]) == 0
    assert "Imported 1 game (30 plies)" in (shown := capsys.readouterr().out)
    assert "Replaced 1 game" in shown
    assert "Skipped 2 duplicates" in shown
    with pgnlake.open(db) as database:
        assert rows(database, "SELECT game_id, max(ply) FROM moves GROUP BY 1 ORDER BY 1") == [
            (1, 60),
            (2, 60),
            (3, 60),
            (5, 30),
        ]
        assert database.count(moves="") == 4
    assert pgnlake.verify(db).damaged == {}
