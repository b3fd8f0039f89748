"""The explorer's replies, and boards in notebooks."""

import json
import xml.etree.ElementTree as ET
from itertools import product
from urllib.parse import quote_plus

import chess
import pytest
from helpers.browser import MARKUP, get, serving
from helpers.support import numbered_games, write_pgn

import pgnlake
from pgnlake._page.line import Line
from pgnlake._page.pinned import pin
from pgnlake.cli import run
from pgnlake.ext import native
from pgnlake.queries.search.plan import Plan
from pgnlake.web import chess960
from pgnlake.web.comments import comment_parts
from pgnlake.web.glyphs import glyph_of
from pgnlake.web.history import describe_history
from pgnlake.web.marks import describe_marks

PGN = f"""
[White "{MARKUP}"][Black "Ann"][WhiteElo "2700"][BlackElo "2600"][Date "2020.01.02"][TimeControl "60+0"][Result "1-0"]
1. c4 {{[%clk 0:01:00] [%eval 0.3] {MARKUP}}} c5 {{[%clk 0:00:59] [%eval 0.2]}} (1... e5 $1 2. Nc3 (2. g3)) (1... Nf6)
2. Nf3 {{[%clk 0:00:50] [%eval #3]}} 1-0

[White "Zed"][Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. P@e4 0-1

{numbered_games(1, 50)}

[Event "A study"][FEN "k7/8/8/8/8/8/8/KBN5 w - - 0 1"] 1. Kb2 (1... Kb8) *

[Variant "Chess960"][FEN "nrbqkbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBQKBRN w KQkq - 0 1"] 1. Nb3 *
"""
SICILIAN = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -"
ENDING = "k7/8/8/8/8/8/8/KR6 w"
FISCHER = "nrbqkbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBQKBRN w KQkq - 0 1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("web")
    pgnlake.import_pgn(scratch / "db", write_pgn(scratch / "games.pgn", PGN))
    return scratch / "db"


@pytest.fixture(scope="module")
def address(folder):
    with serving(folder) as address:
        yield address


def test_it_listens_on_this_machine_and_answers_only_to_its_own_name(address):
    assert address.startswith("http://127.0.0.1:")
    statuses = [get(address, "/", headers={"Host": host})[0] for host in ("localhost:1", "[::1]", "other.example", "[")]
    assert statuses == [200, 200, 400, 400]
    assert get(address, "/api/about", headers={"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert get(address, "/api/search", method="POST")[0] == 405


@pytest.mark.parametrize(
    ("query", "start"),
    [
        ({"min_elo": "1 OR true"}, "Both rated from: "),
        ({"min_year": "2000", "max_year": "1990"}, "To year: "),
        ({"speed": "' OR ''='"}, "Speed: "),
        ({"variant": "'; --"}, "Variant: "),
        ({"moves": "e4 " * 11000}, "The line: it is longer"),
        ({"moves": "e4 e4"}, "The line: 1... e4 is illegal"),
        ({"fen": "x"}, "The position: "),
        ({"sort": "year DESC"}, "The order: "),
        ({"color": "red"}, "Player's colour: "),
        ({"material": "KvKvK"}, "Material: at "),
        ({"pattern": "move:Qh9"}, "Pattern: "),
        ({"material": "KvK", "for": "0"}, "For plies: "),
        ({"motif": "fork", "for": "3"}, "For plies: "),
        ({"variant": "atomic", "motif": "fork"}, "Tactic or mate: "),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_field_is_refused_by_its_label_and_never_becomes_sql(address, query, start):
    status, body = get(address, "/api/search", **query)
    assert (status, body["error"][: len(start)], body["field"]) == (400, start, list(query)[-1])
    assert not any(word in body["error"] for word in ("_", "--", "view", "bad "))
    assert get(address, "/api/search", where="false")[1]["total"] == 54


def test_the_form_has_a_field_for_each_option_with_a_label(address):
    status, script = get(address, "/form.js")
    fields = {field["name"]: field for field in json.loads(script.removeprefix("export const FORM = ").rstrip(";\n"))}
    assert status == 200
    assert not fields.keys() & {"where", "threads", "scheduler", "client"}
    assert (fields["for"]["kind"], fields["for"]["needs"]) == ("int", ["material", "pattern", "motif", "preset"])
    assert "blitz" in fields["speed"]["choices"]


def test_games_come_a_page_at_a_time_by_rating(address):
    pages = [get(address, "/api/search", page=page)[1]["games"] for page in range(4)]
    assert [len(page) for page in pages] == [20, 20, 14, 14]
    assert pages.pop() == pages[-1]
    assert [game["game_id"] for page in pages for game in page] == [1, *range(52, 2, -1), 2, 53, 54]


@pytest.mark.parametrize(
    "terms", [{}, {"moves": ""}, {"moves": "e4", "where": "white_elo > 1010"}, {"pattern": "N:f3"}]
)
@pytest.mark.parametrize("index", [True, False])
def test_the_order_holds_over_all_games_however_they_are_parted(tmp_path, monkeypatch, terms, index):
    monkeypatch.setattr("pgnlake.queries.search.positions._BATCH_HITS", 7)
    for first in (40, 0, 80, 20):  # so that ratings come in no order, and some twice
        text = f'[Event "{first}"] 1. a3 *\n\n{numbered_games(first, 40)}'
        pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / f"{first}.pgn", text), no_index=not index)
    with pgnlake.open(tmp_path / "db") as db:
        found = db.find(**terms).to_pylist()
    found.sort(key=lambda game: -(game["white_elo"] or 0))
    with pgnlake.open(tmp_path / "db") as db, pin(db) as pinned:
        total, _, games = pinned.rank(terms).page(0, 50, ())
    assert total == len(found) > 50
    assert games == [{"game_id": game["game_id"], "ply": game["ply"] or 0} for game in found[:50]]


ORDERS = {
    "rating": "coalesce(white_elo, 0) + coalesce(black_elo, 0) DESC",
    "newest": "year DESC, date DESC",
    "oldest": "year, date",
    "longest": "ply_count DESC",
    "shortest": "ply_count",
}


def test_each_order_of_the_page_is_that_of_its_sql(tmp_path):
    dates = ["1851.06.21", "????.??.??", "2020.??.??", "2020.01.02", "1851.??.??", "1970.01.01", "1851.01.30"]
    lines = ["1. e4", "1. d4 (1. e4 e5 2. Nf3) d5", "1. e4 c5 2. Nf3 d6", "1. Nf3 Nf6 2. c4"]
    for part in range(2):
        games = (
            f'[Round "{part}.{n}"][WhiteElo "{1000 + n * 7 % 11}"][Date "{dates[n % 7]}"] {lines[n % 4]} *\n\n'
            for n in range(30)
        )
        pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / f"{part}.pgn", "".join(games)))
    searches = [{}, {"moves": "e4"}, {"moves": "e4", "variations": True}, {"pattern": "N:f3", "variations": True}]
    with pgnlake.open(tmp_path / "db") as db, pin(db) as pinned:
        for terms, (order, sql) in product(searches, ORDERS.items()):
            found = db.find(**terms, order_by=sql).to_pylist()
            for size in (7, 100):
                total, _, games = pinned.rank(terms, order).page(0, size, ())
                expected = [{name: game[name] or 0 for name in games[0]} for game in found[:size]]
                assert (total, games, "variation" in games[0]) == (len(found), expected, "variations" in terms)


def test_the_similar_games_are_the_nearest_that_explore_counts(folder, address, monkeypatch):
    monkeypatch.setattr("pgnlake.queries.search.ranking.SIMILAR_GAMES", 30)
    terms = {"moves": "e4 e6 Nf3 a6", "similar": True}
    with pgnlake.open(folder) as db, pin(db) as pinned:
        found = db.find(**terms, limit=30).select(["game_id", "ply", "distance"]).to_pylist()
        assert pinned.rank(terms, "newest").page(1, 20, ()) == (30, 20, found[20:])
    assert get(address, "/api/history", **terms, mirror=1)[1]["years"][0]["among"] is None


def test_a_years_share_is_of_the_games_whose_variant_is_searched(tmp_path):
    games = [("Standard", "e4"), ("Standard", "d4"), ("Atomic", "e4")]
    text = "".join(f'[Date "2020.01.02"][Variant "{variant}"] 1. {move} *\n\n' for variant, move in games)
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", text))
    with pgnlake.open(tmp_path / "db") as db, pin(db) as pinned:
        years = [describe_history(pinned, {"moves": "e4", "variant": name})["years"][0] for name in ("", "atomic")]
    assert [(year["games"], year["among"]) for year in years] == [(1, 2), (1, 1)]


def test_with_no_index_a_game_has_its_blunders_but_no_novelty(tmp_path):
    text = '[Date "2020.01.02"] 1. e4 {[%eval 0.2]} g5 {[%eval 5]} *'
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", text), no_index=True)
    with pgnlake.open(tmp_path / "db") as db, pin(db) as pinned:
        assert describe_marks(pinned, {"game": "1"}) == {"novelty": None, "blunders": [2]}


@pytest.mark.parametrize(("query", "game_id"), [({"material": "KBNvK"}, 53), ({"variant": "chess960"}, 54)])
def test_with_no_position_games_from_any_start_are_found(address, query, game_id):
    assert [game["game_id"] for game in get(address, "/api/search", **query)[1]["games"]] == [game_id]
    assert get(address, "/api/pgn", **query)[1].count("[Event ") == 1


@pytest.mark.parametrize(("rights", "totals"), [("", [25, 20]), (" KQkq -", [25, 20]), (" - -", [0, 0])])
def test_a_short_fen_matches_any_rights_also_after_a_move(address, rights, totals):
    fen = f"rnbqkbnr/pppp1ppp/4p3/8/4P3/8/PPPP1PPP/RNBQKBNR w{rights}"
    assert [get(address, "/api/search", fen=fen, moves=moves)[1]["total"] for moves in ("", "Nf3")] == totals


@pytest.mark.parametrize(
    ("variant", "fen", "castling"),
    [
        (None, "4k3/8/8/8/8/8/8/4K1R1 w G - 0 1", "O-O"),
        (None, "4k3/8/8/8/8/8/8/4K1R1 w K", "O-O"),
        (None, "1r2k1rr/8/8/8/8/8/8/4K3 b gq - 0 1", "O-O-O"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/RR2K3[Rn] w B - 0 1", "O-O-O"),
    ],
)
def test_a_line_keeps_the_castling_rights_that_a_search_by_fen_does(variant, fen, castling):
    line = Line(variant, fen, castling, at=0)
    assert (line.sans, Plan(line.selection()).position.key) == ([castling], native.Position(fen, variant).key)


def test_the_download_is_the_selection(address):
    assert get(address, "/api/pgn", moves="e4", pattern="N:f3")[1].count("[Event ") == 20
    assert "P@e4" in get(address, "/api/pgn", game=2)[1]


def pasted(address, text, **state):
    status, reply = get(address, "/api/paste", method="POST", body=text, **state)
    return {name: value for name, value in reply.items() if value} if status == 200 else reply["error"]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("3. d4", "e4 c5 Nf3 d6 d4"),
        ("3.d4 cxd4 4.Nxd4", "e4 c5 Nf3 d6 d4 cxd4 Nxd4"),
        ("d4 cxd4", "e4 c5 Nf3 d6 d4 cxd4"),
        ("{Sharper is} 2... Nc6", "e4 c5 Nf3 Nc6"),
        ("2… e6", "e4 c5 Nf3 e6"),
        ("2. ... g6", "e4 c5 Nf3 g6"),
        ("2. c3", "e4 c5 c3"),
        ("1... e5", "e4 e5"),
        ("1. d4", "d4"),
        ("(3. d4 cxd4)", "e4 c5 Nf3 d6 d4 cxd4"),
        ('https://example.org/game/live/123\n[Event "x"]\n1. d4', "d4"),
        ("1) d4 d5 2) c4", "d4 d5 c4"),
        ("1.e4, e5; 2.Nf3, Nc6; 3.Bb5", "e4 e5 Nf3 Nc6 Bb5"),
        ("position startpos moves d2d4 d7d5", "d4 d5"),
        ("```pgn\n1. d4 d5\n```", "d4 d5"),
        ('[pgn][Event "x"] 1. d4 d5[/pgn]', "d4 d5"),
        ("https://example.org/analysis/pgn/d4_d5_c4#2", "d4 d5 c4"),
        ('"1. d4 d5"', "d4 d5"),
        ("3. Lb5+ Ld7", "e4 c5 Nf3 d6 Bb5+ Bd7"),
        ("1. e4 ; the king's pawn\ne5 (1... c5) 2. Nf3 {; fine} Nc6 1-0", "e4 e5 Nf3 Nc6"),
        ('\ufeff[White "a {b"]\r\n\r\n1. c4 {' + "long " * 9000 + "} c5 *", "c4 c5"),
    ],
    ids=lambda text: text[:20],
)
def test_pasted_moves_go_where_their_numbers_say(address, text, moves):
    assert pasted(address, text, moves="e4 c5 Nf3 d6") == {"moves": moves}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{SICILIAN} 0 2", {"fen": f"{SICILIAN} 0 2"}),
        (f'"{SICILIAN} 0 2"', {"fen": f"{SICILIAN} 0 2"}),
        (f"FEN: “{SICILIAN} 0 2”", {"fen": f"{SICILIAN} 0 2"}),
        (f'[FEN "{SICILIAN} 0 2"]', {"fen": f"{SICILIAN} 0 2"}),
        (f'{SICILIAN} bm Nf3; id "a test";', {"fen": f"{SICILIAN} 0 1"}),
        (f'{SICILIAN} c0 "1. d4";', {"fen": f"{SICILIAN} 0 1"}),
        (f"https://example.org/analysis/standard/{SICILIAN.replace(' ', '_')}_0_2", {"fen": f"{SICILIAN} 0 2"}),
        (SICILIAN.removesuffix(" KQkq -"), {"fen": SICILIAN.removesuffix(" KQkq -")}),
        (f"{SICILIAN} 0 2\n2. c3 d5", {"fen": f"{SICILIAN} 0 2", "moves": "c3 d5"}),
        (f"position fen {SICILIAN} 0 2 moves g1f3", {"fen": f"{SICILIAN} 0 2", "moves": "Nf3"}),
        (f"example.org/editor/{SICILIAN.replace(' ', '_')}?color=white", {"fen": f"{SICILIAN} 0 1"}),
        (f"https://example.org/analysis?fen={quote_plus(f'{SICILIAN} 0 2')}&flip=false", {"fen": f"{SICILIAN} 0 2"}),
        (
            f"https://example.org/analysis/threeCheck/{SICILIAN.replace(' ', '_')}_0_2_+1+0",
            {"fen": f"{SICILIAN} 2+3 0 2", "variant": "threecheck", "implied": "1"},
        ),
        (
            f"https://example.org/analysis/atomic/{SICILIAN.replace(' ', '_')}_0_2",
            {"fen": f"{SICILIAN} 0 2", "variant": "atomic", "implied": "1"},
        ),
        (f"{SICILIAN} 0 2.".replace("-", "\N{EN DASH}").replace(" w", " W"), {"fen": f"{SICILIAN} 0 2"}),
        (f'“[FEN "{SICILIAN} 0 2"]\n\n2. c3”', {"fen": f"{SICILIAN} 0 2", "moves": "c3"}),
        (f'[FEN "{ENDING}"]', {"fen": ENDING}),
        (f"{SICILIAN} 0 2 ; the Sicilian\n2. c3", {"fen": f"{SICILIAN} 0 2", "moves": "c3"}),
        (FISCHER, {"fen": FISCHER, "variant": "chess960", "implied": "1"}),
        (f"{ENDING} B - 0 1", {"fen": f"{ENDING} K - 0 1", "variant": "chess960", "implied": "1"}),
        (f"{ENDING} KQkq - 0 1", {"fen": f"{ENDING} - - 0 1"}),  # stale, as an import would take it
        ("1. e4 d5 2. exd5 Qxd5 3. P@e4", {"moves": "e4 d5 exd5 Qxd5 P@e4", "variant": "crazyhouse", "implied": "1"}),
        ('[White "a"] 1. e4 *\n\n[White "b"] 1. d4 *', {"moves": "e4", "notes": ["That is the first of 2 games."]}),
    ],
    ids=lambda text: str(text)[-25:],
)
def test_a_position_is_taken_however_it_is_wrapped(address, text, expected):
    assert pasted(address, text, moves="d4") == expected


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("e4 e5", "e4 e5", "begin a new line"),
        ("B20 1. e4 c5", "e4 c5", "“B20” was taken as a heading"),
        ("D06\tQueen's Gambit\t1. d4 d5 2. c4", "d4 d5 c4", "“D06 Queen's Gambit” was"),
        ("Lind (2400) - Zed, 2013.11.09\r\n1.d4 d5", "d4 d5", "as a heading"),
        ("Better is 2... Nc6", "e4 c5 Nf3 Nc6", "“Better is” was"),
        ("1. d4 d5 * the end", "d4 d5", "outside the game was left out"),
        (ENDING.removesuffix(" w").replace("KR", "RK").replace("k7", "7k"), "7k/8/8/8/8/8/8/RK6 w", "whose move"),
        (f"{SICILIAN} bm Nf3;\n{ENDING} - - bm Rb2;", f"{SICILIAN} 0 1", "first of several"),
        (f"{SICILIAN} 0 2 | {SICILIAN} 0 2", f"{SICILIAN} 0 2", "board A"),
    ],
    ids=lambda text: text[:20],
)
def test_a_guess_about_pasted_text_is_told(address, text, line, words):
    reply = pasted(address, text, moves="e4 c5 Nf3 d6")
    [note] = reply["notes"]
    assert (reply.get("moves") or reply["fen"], words in note) == (line, True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("5. d4", "White's move 5"),
        ("3. d5", "3. d5 is illegal"),
        ("3... d5", "Black's move 3"),
        ("1. e4 e5 2. Ke3", "2. Ke3 is illegal"),
        ("1. e4 e5 {never closed", "never closed"),
        ("hello", "hello"),
        (f"{SICILIAN} and then 2. c3", "'and' is not a move"),
        ("Nf3", "3. Nf3 is illegal"),
        ("... e5", "White is to move."),
        ("Bb5+ Bd7 4. Ke3", "4. Ke3 is illegal"),
        ('[Event "no moves"]', "no move"),
        ("https://example.org/game/live/123", "fetches nothing"),
        ("8/8/8/8/8/8/8/8 w - - 0 1", "not a position"),
        ("rnbqkbnr/pppppppp/8/8/8/PPPPPPPP/RNBQKBNR w", "not a position"),
        ("x" * (5 << 20), "over 4 MiB"),
    ],
    ids=lambda text: text[:20],
)
def test_text_that_cannot_all_be_played_is_refused(address, text, words):
    assert words in pasted(address, text, moves="e4 c5 Nf3 d6")


@pytest.mark.parametrize(
    ("shown", "text", "expected"),
    [
        ({"variant": "crazyhouse", "implied": 1, "moves": "e4"}, "1. d4", {"moves": "d4"}),
        ({"variant": "crazyhouse", "implied": 1}, f"{SICILIAN} 0 2", {"fen": f"{SICILIAN} 0 2"}),
        ({"variant": "chess960", "implied": 1, "fen": FISCHER, "moves": "Nb3"}, "1. e4 c5", {"moves": "e4 c5"}),
        ({"variant": "atomic", "moves": "e4"}, "1. d4", {"moves": "d4", "variant": "atomic"}),
        ({"variant": "atomic"}, '[White "a"] 1. d4', {"moves": "d4"}),
        (
            {"variant": "atomic", "implied": 1, "moves": "e4"},
            "e5",
            {"moves": "e4 e5", "variant": "atomic", "implied": "1"},
        ),
        (
            {"fen": ENDING},
            "41. Rb2",
            {"fen": ENDING, "moves": "Rb2", "notes": ["In that text, move 1 is numbered 41."]},
        ),
        ({"fen": "no position"}, "1. e4", {"moves": "e4"}),
    ],
)
def test_only_a_variant_that_was_chosen_outlasts_its_line(address, shown, text, expected):
    assert pasted(address, text, **shown) == expected


def test_the_starts_of_chess960_have_their_usual_numbers():
    fens = [chess.Board.from_chess960_pos(number).fen() for number in range(960)]
    assert [chess960.start_fen(number) for number in range(960)] == fens


@pytest.mark.parametrize(
    ("nag", "sign", "meaning"),
    [
        (6, "?!", "dubious move"),
        (19, "-+", "Black is winning"),
        (22, "⨀", "White is in zugzwang"),
        (36, "↑", "White has the initiative"),
        (45, "=/∞", "Black has enough compensation"),
        (66, None, "White has a weak first rank"),
        (101, None, "Black has a well placed queen"),
        (132, "⇆", "White has moderate counterplay"),
        (139, "⨁", "Black is in severe time trouble"),
        (142, "⌓", "better is"),
        (255, None, "without"),
    ],
)
def test_a_glyph_has_the_standards_meaning(nag, sign, meaning):
    assert (glyph_of(nag)["sign"], glyph_of(nag)["meaning"]) == (sign, meaning)


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("[%brsp e5] Fine [%assm 1] play", "Fine play"),
        ("d=33, pv=h6 Bh4, s=67253 kN/s, wv=0.15, White mates", "White mates"),
        ("+0.35/17 1.1s, Draw by adjudication", "Draw by adjudication"),
        ("+0.31/12 0.512s, tl=9.588s", ""),
        ("(Nf3 Nc6) -M5/20 4", ""),
        ("book", ""),
        ("(0.15 → -0.74) Inaccuracy. e3 was best.", ""),
        *((text, text) for text in ["book knowledge ends", "3.5/4 so far", "1.5 2 pawns", "a=b", "Mistake. See [1]."]),
    ],
)
def test_only_what_a_program_wrote_is_folded(text, prose):
    parts = comment_parts(text)
    assert parts["prose"] == prose
    assert sorted(f"{prose} {parts['folded']}".split()) == sorted(text.split())


def test_positions_games_and_databases_draw_in_notebooks(folder, tmp_path):
    def parts(drawing, tag):
        return list(ET.fromstring(drawing).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))

    assert len(parts(pgnlake.board(moves="1. e4 d5 2. exd5")._repr_svg_(), "use")) == 31
    with pgnlake.open(folder) as db:
        assert MARKUP in [text.text for text in parts(db.show(1)._repr_svg_(), "text")]
        assert len(parts(db.show(2, ply=4).svg(), "use")) == 32
        assert "<th>games</th><td>54</td>" in db._repr_html_()
        assert run(["show", str(folder), "1", "--ply", "2", "-o", str(tmp_path / "board.svg")]) == 0
        assert (tmp_path / "board.svg").read_text().strip() == db.show(1, 2).svg()
