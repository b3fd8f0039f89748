"""What export has to put right, and that it loses nothing in doing so."""

import pytest
from helpers.export_format import ROSTER, assert_export_format, games_in, new_errors
from helpers.round_trip import assert_same_games, exported, unplayed_games

KINGS = "4k3/8/8/8/8/8/4P3/4K3"
AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq"
SHUFFLED = "bbrknnqr/pppppppp/8/8/8/8/PPPPPPPP/BBRKNNQR w"
UNKNOWN = {**dict.fromkeys(ROSTER, "?"), "Date": "????.??.??", "Result": "*"}


@pytest.fixture
def export_of(imported):
    """Gives a game's exported tags, but for those that say nothing, and its movetext; and checks the export."""

    def export(pgn, *, comes_back=True):
        db = imported(pgn, compact=True)
        text = exported(db)
        assert_export_format(text, unplayed=unplayed_games(db))
        assert new_errors(pgn.encode(), text.encode()) == set()
        again = imported(text, compact=True)
        assert exported(again) == text
        if comes_back:
            assert_same_games(db, again)
        [(tags, movetext)] = games_in(text)
        return {name: value for name, value in tags if UNKNOWN.get(name) != value}, movetext

    return export


@pytest.mark.parametrize(
    ("pgn", "tags"),
    [
        ('[Result "½-½"] 1. e4 ½-½', {"Result": "1/2-1/2", "ResultOriginal": "½-½"}),
        ('[Result "+/-"] +/-', {"ResultOriginal": "+/-"}),
        ('[Result "-"] 1. e4 0-1', {"Result": "0-1", "ResultOriginal": "-"}),
        ('[Result "?"] 1. e4 0-1', {"Result": "0-1"}),
        ('[Result "1-0"] 1. e4 0-1', {"Result": "1-0", "MarkerOriginal": "0-1"}),
        ('[Result "1-0"] 1. e4 *', {"Result": "1-0"}),
        ('[Result "1-0"] [Variant "Shogi"] 1. P7f 0-1', {"Result": "1-0", "MarkerOriginal": "0-1", "Variant": "Shogi"}),
    ],
)
def test_the_result_is_one_of_the_four(export_of, pgn, tags):
    assert export_of(pgn.replace("] ", "]\n"))[0] == tags


def test_dates_are_the_standards(imported):
    dates = {
        "2020.03.14": "2020.03.14",
        "2020.03.??": "2020.03.??",
        "????.03.14": "????.03.14",
        "2020-3-9": "2020.03.09",
        "31.12.1999": "1999.12.31",
        "29 February 2020": "2020.02.29",
        "20200314": "2020.03.14",
        "2020.03.14 10:30": "2020.03.14",
        "March 1851": "1851.03.??",
        "??/03/2020": "2020.03.??",
        "1851": "1851.??.??",
        "2020.00.00": "2020.??.??",
        "04/03/2020": "2020.??.??",
        "2021.02.29": "2021.??.??",
        "????.13.45": "????.??.??",
        "19??.??.??": "????.??.??",
        "last week": "????.??.??",
    }
    names = ("Date", "UTCDate", "EventDate", "SourceVersionDate", "ReviewDate")
    headers = ["".join(f'[{name} "{date}"]\n' for name in names) for date in dates]
    db = imported("".join(f'{header}[Update "May"]\n\n1. e4 *\n\n' for header in headers))
    text = exported(db)
    for (written, standard), (tags, _) in zip(dates.items(), games_in(text), strict=True):
        originals = {f"{name}Original": written for name in names if written != standard}
        assert dict(tags) == UNKNOWN | dict.fromkeys(names, standard) | originals | {"Update": "May"}
    assert_same_games(db, imported(text))


@pytest.mark.parametrize(
    ("written", "used"),
    [
        (f"{KINGS} w - - 3 20", None),
        (f"{AFTER_E4} e3 0 1", None),
        (f"{KINGS} w", f"{KINGS} w - - 0 1"),
        (f"{KINGS}  W - - 1 0;", f"{KINGS} w - - 1 1"),
        (f"{KINGS} w KQkq - 0 1", f"{KINGS} w - - 0 1"),
        (f"{AFTER_E4} d3 0 1", f"{AFTER_E4} - 0 1"),
        (f"{AFTER_E4[:-4]}HAha e3", f"{AFTER_E4} e3 0 1"),
    ],
)
def test_a_fen_is_the_position_that_was_used(export_of, written, used):
    original = {"FENOriginal": written} if used else {}
    assert export_of(f'[FEN "{written}"]\n\n*')[0] == {"FEN": used or written, "SetUp": "1"} | original


@pytest.mark.parametrize(
    ("header", "tags"),
    [
        (f'[SetUp "0"]\n[FEN "{KINGS} w - - 0 1"]', {"FEN": f"{KINGS} w - - 0 1", "SetUp": "1", "SetUpOriginal": "0"}),
        ('[SetUp "1"]', {"SetUpOriginal": "1"}),
        ('[SetUp "1"]\n[FEN ""]', {"SetUpOriginal": "1"}),
        ('[SetUp "0"]', {"SetUp": "0"}),
        ('[FEN "8/8 w"]', {"FEN": "8/8 w", "SetUp": "1"}),
    ],
)
def test_set_up_comes_with_a_fen(export_of, header, tags):
    assert export_of(f"{header}\n\n1. e4 *")[0] == tags


@pytest.mark.parametrize(
    ("header", "moves", "variant"),
    [
        (f'[FEN "{SHUFFLED} HChc - 0 1"]', "1. e4", "Chess960"),
        (f'[FEN "{KINGS} w - - 2+3 0 1"]', "1. e4", "Three-check"),
        (f'[FEN "{KINGS}[Q] w - - 0 1"]', "1. Q@a1", "Crazyhouse"),
        ('[Event "?"]', "1. e4 d5 2. exd5 Qxd5 3. P@e4", "Crazyhouse"),
        (f'[Variant "Three-check"]\n[FEN "{KINGS} w - - 0 1"]', "1. e4", "Three-check"),
        (f'[Variant "Crazyhouse"]\n[FEN "{KINGS} w - - 0 1"]', "1. e4", "Crazyhouse"),
        (f'[Variant "From Position"]\n[FEN "{KINGS} w - - 0 1"]', "1. e4", "From Position"),
        ('[Variant "?"]', "1. e4", None),
    ],
)
def test_a_variant_has_its_tag_and_a_sound_fen_stays(export_of, header, moves, variant):
    tags, _ = export_of(f"{header}\n\n{moves} *")
    assert tags.get("Variant") == variant
    assert not [name for name in tags if name.endswith("Original")]


def test_a_variant_is_spelt_as_others_read_it(imported):
    spellings = {
        "FRC": "Chess960",
        "wild/fr": "Chess960",
        "normal": "Standard",
        "Regular": "Standard",
        "Odds Chess": "Standard",
        "fromPosition": "From Position",
        "zh": "Crazyhouse",
        "3_check": "Three-check",
        "king-of-the-hill": "King of the Hill",
        "suicide chess": "Suicide",
        "give-away": "Giveaway",
        "anti": "Antichess",
        "race": "Racing Kings",
        "horde_chess": "Horde",
        "atom": "Atomic",
    }
    db = imported("".join(f'[Variant "{written}"]\n\n*\n\n' for written in spellings))
    text = exported(db)
    assert {dict(tags)["VariantOriginal"]: dict(tags)["Variant"] for tags, _ in games_in(text)} == spellings
    assert new_errors(b"", text.encode()) == set()
    assert_same_games(db, imported(text))


@pytest.mark.parametrize(
    ("written", "fen", "variant", "castling"),
    [
        ("atomic960", f"{SHUFFLED} KQkq - 0 1", "Atomic", "HChc"),
        ("Crazyhouse", f"{SHUFFLED} KCkc - 0 1", "Crazyhouse", "HChc"),
        ("atomic 960", f"{AFTER_E4} - 0 1", "Atomic960", "KQkq"),
    ],
)
def test_a_variant_shows_that_it_castles_as_chess960_does(export_of, written, fen, variant, castling):
    tags, _ = export_of(f'[Variant "{written}"]\n[FEN "{fen}"]\n\n*')
    assert (tags["Variant"], tags["FEN"].split()[2]) == (variant, castling)


def test_tags_have_their_usual_case_and_legal_names_in_ascii_order(export_of):
    written = ["whiteelo", "eco", "WHITE", "plycount", "EcoURL", "my-own.tag", "Zone", "ECO2", "utctime", "Time Zone"]
    tags, _ = export_of("".join(f'[{name} "7"]\n' for name in written) + "\n1. e4 *")
    assert " ".join(tags) == "White ECO ECO2 ECOUrl My_own_tag PlyCount Time_Zone UTCTime WhiteElo Zone"


def test_a_tag_comes_once_and_its_other_values_are_kept(export_of):
    pairs = ['Black "A"', 'black "B"', 'Black "A"', 'Black "C"', 'BlackOriginal "D"', 'Note "x"', 'NOTE "x"']
    tags, _ = export_of("".join(f"[{pair}]\n" for pair in pairs) + "\n1. e4 *", comes_back=False)
    assert tags == {"Black": "C", "BlackOriginal": "D", "BlackOriginal2": "A", "BlackOriginal3": "B", "Note": "x"}


def test_the_most_tags_that_a_game_may_have_are_all_written(imported):
    repeated = "".join(f'[Date "{1000 + number}"]\n' for number in range(1000))
    distinct = "".join(f'[A{number}Date "1999"]\n' for number in range(1000))
    text = exported(imported(f"{repeated}\n1. e4 *\n\n{distinct}\n1. e4 *"))
    assert_export_format(text)
    assert [len(tags) for tags, _ in games_in(text)] == [1007, 2007]


def test_control_characters_are_not_written(export_of):
    tags, movetext = export_of('[White "a\tb\x7f"]\n[Black "\t"]\n\n1. e4 {c\x7f d} {\x7f} e5 *', comes_back=False)
    assert tags == {"White": "a b ", "WhiteOriginal": r"a\x09b\x7f"}
    assert movetext == "1. e4 {c d} 1... e5 *"


@pytest.mark.parametrize(
    ("written", "movetext"),
    [
        ("1. e4! e5 () 2. Nf3 {} Nc6 *", "1. e4 $1 1... e5 2. Nf3 Nc6 *"),
        ("1. e4 (1. -- e5 2. Z0) e5 *", "1. e4 ( 1. -- e5 2. -- ) 1... e5 *"),
        ("1. e4 (1. d4 {a}) Ke3 *", "1. e4 ( 1. d4 {a} ) {Ke3 *} *"),
        ("1. e4 {a} (1. d4) Ke3 *", "1. e4 {a} {Ke3 *} ( 1. d4 ) *"),
        ("Ke3 {a\r\n\r\n\t[%clk 1]} *", "{Ke3 (a [ %clk 1]) *} *"),
    ],
)
def test_movetext_has_one_form(export_of, written, movetext):
    assert export_of(f'[Event "?"]\n\n{written}')[1] == movetext


@pytest.mark.parametrize(
    ("written", "movetext"),
    [
        ("1.\te4\r\n%escaped {\r\n{a\r\n\r\nb}e5 ; c}\r\n(d5) 1:0", "1. e4 {a b} e5 {c)} (d5) 1-0"),
        ("1. Fa1 " * 12 + "*", "1. Fa1 " * 11 + "1.\nFa1 *"),
        ("1. Fa1 %b *", "{1. Fa1 %b *} *"),
        ("1. Fa1", "{1. Fa1} *"),
    ],
)
def test_moves_that_could_not_be_played_stay_moves_in_new_lines(export_of, written, movetext):
    assert export_of(f'[Variant "Sittuyin"]\n\n{written}')[1] == movetext


def test_a_match_with_a_bad_fen_keeps_its_moves(export_of):
    assert export_of('[FEN "x"]\n\n1A. e4 {59} 1B. d4 1-0')[1] == "1A. e4 {59} 1B. d4 1-0"


@pytest.mark.parametrize(
    ("written", "movetext"),
    [
        ("1. e4 (1... c5 2. Nf3) *", "1. e4 ( 1. e4 c5 2. Nf3 ) *"),
        ("1. e4 (1... c5 {a}) e5 {b} *", "1. e4 e5 ( 1... c5 {a} ) {b} *"),
        ("1. e4 (1... c5 {a}) {b} e5 *", "1. e4 ( 1. e4 c5 {a} ) {b} 1... e5 *"),
        ("1. e4 (1... c5 (1... c6)) (1. d4) e5 *", "1. e4 ( 1. e4 c5 ( 1... c6 ) ) ( 1. d4 ) 1... e5 *"),
        ("1. e4 e5 {a} (2. f4 {b}) (1... c5) {c} *", "1. e4 e5 {a} ( 1... e5 2. f4 {b} ) ( 1... c5 ) {c} *"),
        (
            "1. e4 (1. d4 ({a} 1... d5 (2. c4))) e5 *",
            "1. e4 ( 1. d4 ( 1. d4 {a} 1... d5 ( 1... d5 2. c4 ) ) ) 1... e5 *",
        ),
    ],
)
def test_a_variation_that_goes_on_from_a_move_repeats_it_or_replaces_the_next(export_of, written, movetext):
    assert export_of(f'[Event "?"]\n\n{written}', comes_back=False)[1] == movetext
