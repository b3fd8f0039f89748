"""An import's look-up of its new games in the index, against the search of the whole database."""

import random
import shutil
from functools import cache

import chess
import pytest
from helpers.support import contents_of, import_with, write_pgn
from helpers.variant_games import VARIANTS, pgn_of, played_boards

import pgnlake
from pgnlake.queries.duplicates import copies, new_games

LENGTHS = (0, 3, 9, 10, 11, 12, 14, 25, 39, 40, 41, 60)
# A person's FIDE id and spellings. Only the id shows who Married is, and Smith,J may be either Smith.
PEOPLE = (
    (7, "Korchnoi, Viktor", "Kortschnoj,V", "Married, Name"),
    (8, "Hübner, Robert", "Huebner,R"),
    (9, "Smith, John", "Smith,J"),
    (10, "Smith, Jane", "Smith,J"),
)
NOTES = ("", "", "", "{a}", "$1", "{[%clk 0:03:00]}")


def continued(board, plies, rng):
    board = board.copy()
    while len(board.move_stack) < plies and (moves := sorted(board.legal_moves, key=str)):
        board.push(rng.choice(moves))
    return board


def cut(board, plies):
    board = board.copy()
    while len(board.move_stack) > plies:
        board.pop()
    return board


@cache
def lines():
    """Lines that part at various plies, that transpose, that repeat positions, and of each variant."""
    rng, found = random.Random(1), []
    for opening in (
        "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7",
        "Nf3 Nc6 e4 e5 Bb5 a6 Ba4 Nf6 O-O Be7",
        "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8",
        "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Bb3 Nb8 Ba4 Nc6",
    ):
        board = chess.Board()
        for san in opening.split():
            board.push_san(san)
        main = continued(board, 60, rng)
        found += [("standard", each) for each in (main, *(continued(cut(main, ply), 60, rng) for ply in (13, 40)))]
    return found + [(variant, board) for variant in VARIANTS for board in played_boards(variant)[:2]]


@cache
def game_without_tags(line, plies):
    variant, board = lines()[line]
    tags, _, moves = pgn_of(variant, cut(board, plies)).rpartition("]\n")
    kept = (tag for tag in f"{tags}]".splitlines() if tag.startswith(("[Variant", "[FEN", "[SetUp")))
    return "".join(f"{tag}\n" for tag in kept), moves.split()[:-1]


def version(rng, number):
    """Return one of the many ways in which a collection may have the game with this number."""
    own = random.Random(number)
    tags = {"Event": f"Open {number}", "Date": f"{own.choice([1990, 1991])}.12.{own.choice([30, 31])}", "Round": "3"}
    tags["Date"] = rng.choice([tags["Date"]] * 6 + [tags["Date"][:4], "????", "1991.01.02"])
    tags["Round"] = rng.choice(["3", "3", "3.1", "?", "4"])
    tags |= rng.choice([{}] * 4 + [{"UTCDate": "1990.12.30", "UTCTime": f"1{n}:00:00"} for n in (0, 1)])
    has_ids = own.random() < 0.5
    for color, (fide_id, *names) in zip(("White", "Black"), own.sample(PEOPLE, 2), strict=True):
        tags[color] = rng.choice([names[0], *names] * 2 + ["?"])
        tags |= {f"{color}FideId": fide_id} if has_ids or rng.random() < 0.3 else {}
    tags["Result"] = result = rng.choice([own.choice(["1-0", "1/2-1/2"])] * 3 + ["*"])
    plies = rng.choice(LENGTHS)
    line = own.randrange(12) if own.random() < 0.6 else own.randrange(len(lines()))
    start, moves = game_without_tags(line, plies)
    if number % 10 == 0:
        _, moves = game_without_tags(line % 12, plies)
        start = '[Variant "Bughouse"]\n'
        if number % 20 == 0 and moves:
            tags |= {
                "WhiteA": tags.pop("White"),
                "BlackA": tags.pop("Black"),
                "WhiteB": rng.choice("cC"),
                "BlackB": "d",
            }
            moves = [
                f"{n // 2 + 1}{'Aa'[n % 2]}. {san} {n // 2 + 1}{'Bb'[n % 2]}. {san}" for n, san in enumerate(moves)
            ]
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return f"{header}{start}\n{' '.join([*moves[:1], rng.choice(NOTES) if moves else '', *moves[1:], result])}\n\n"


def collection(rng, path, games):
    # The first and the last game are its own, so that it is not taken for an edition of another.
    ends = [f'[White "{path.stem} {end}"]\n\n1. a3 *\n\n' for end in ("first", "last")]
    return write_pgn(path, "".join([ends[0], *(version(rng, rng.randrange(60)) for _ in range(games)), ends[1]]))


def refuse(*_):
    raise AssertionError("it reads the whole database")


@pytest.mark.parametrize("seed", range(4))
def test_the_index_leaves_out_and_replaces_what_the_whole_search_does(tmp_path, monkeypatch, seed):
    # So few players make crowds, in which only the whole search may miss a copy.
    monkeypatch.setattr(copies, "_MAX_COMPARED", 1000)
    rng, looked_up, searched = random.Random(seed), tmp_path / "looked up", tmp_path / "searched"
    stored = collection(rng, tmp_path / "stored.pgn", 500)
    assert not import_with(looked_up, [stored], compact=True, segment_plies=4000, chunk_bytes=1 << 14).errors
    if seed % 2:
        pgnlake.optimize(looked_up)
        pgnlake.remove(looked_up, where="game_id % 50 = 3")
    shutil.copytree(looked_up, searched)
    counts = []
    for number, games in enumerate((1, 3, 10, 100)):
        new = collection(rng, tmp_path / f"{number}.pgn", games)
        for folder, name, value in ((looked_up, "duplicate_pairs", refuse), (searched, "_MAX_LOOK_UPS", 0)):
            with monkeypatch.context() as patch:
                patch.setattr(new_games, name, value)
                report = pgnlake.import_pgn(folder, new, skip_duplicates=True)
                counts.append((report.games, report.duplicates, report.replaced))
    assert counts[::2] == counts[1::2]
    assert all(counts[-1])
    assert contents_of(looked_up) == contents_of(searched)


def game(plies, line=0, **tags):
    tags = {"White": "Korchnoi, Viktor", "Black": "Hübner, Robert", "Date": "1990.05.01"} | tags
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return f"{header}\n{' '.join(game_without_tags(line, plies)[1])} *\n\n"


def add(tmp_path, stored, new, **options):
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "stored.pgn", stored), **options)
    report = pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "new.pgn", new), skip_duplicates=True)
    return report.games, report.duplicates, report.replaced


@pytest.mark.parametrize(("stored", "new", "counts"), [(60, 14, (0, 1, 0)), (14, 60, (0, 0, 1)), (12, 14, (0, 0, 1))])
@pytest.mark.parametrize("line", [0, 6, 9], ids=["plain", "repeats early", "repeats later"])
def test_a_copy_is_found_among_many_games_of_its_line(tmp_path, monkeypatch, line, stored, new, counts):
    monkeypatch.setattr(new_games, "duplicate_pairs", refuse)
    others = [game(60, line, White=f"Player {n}", Round=n + 2) for n in range(40)]
    pgn = "".join([*others[:20], game(stored, line, Round=1), *others[20:]])
    assert add(tmp_path, pgn, game(new, line, Round=1, Event="Open")) == counts


def test_no_other_game_is_read_if_ids_and_equal_spellings_tell_who_is_who(tmp_path, monkeypatch):
    for name in ("duplicate_pairs", "people_of"):
        monkeypatch.setattr(new_games, name, refuse)
    stored = game(60, WhiteFideId=7) + game(14, White="Tal, Mikhail", Date="1990.05.02")
    assert add(tmp_path, stored, game(25, White="Married, Name", WhiteFideId=7, Event="Open")) == (0, 1, 0)


@pytest.mark.parametrize("limit", ["_MAX_LOOK_UPS", "_MAX_PAIRS", "no index"])
def test_the_whole_database_is_searched_where_the_index_will_not_do(tmp_path, monkeypatch, limit):
    if limit != "no index":
        monkeypatch.setattr(new_games, limit, 2)
    searches, search = [], new_games.duplicate_pairs
    monkeypatch.setattr(new_games, "duplicate_pairs", lambda *arguments: searches.append(1) or search(*arguments))
    counts = add(tmp_path, game(60) * 3, game(25, Black="Hubner,R"), no_index=limit == "no index")
    assert (counts, searches) == ((0, 1, 0), [1])
