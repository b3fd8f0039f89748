"""Who plays a motif, who wins, and the options that stand for a condition on tags."""

import io
import re

import pytest
from helpers.command_line import CLASSICS
from helpers.support import write_pgn

import pgnlake

# Ann has White in the odd games, and Black in the others.
_GAMES = re.sub(r'\[(White|Black) ".*\n', "", CLASSICS.read_text(encoding="utf-8")).split("[Event ")[1:]
_TAGS = ('[White "Ann"]\n[Black "Bo"]', '[White "Bo"]\n[Black "Ann"]')
PGN = "".join(
    f'{_TAGS[row % 2]}\n[WhiteElo "{2000 + row}"]\n[BlackElo "2010"]\n[Event {game}' for row, game in enumerate(_GAMES)
)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_pgn(tmp_path_factory.mktemp("sides") / "games.pgn", PGN)


@pytest.fixture(scope="module")
def db(source):
    pgnlake.import_pgn(source.parent / "db", source)
    with pgnlake.open(source.parent / "db") as db:
        yield db


def places(db, **search):
    return [(row["game_id"], row["ply"]) for row in db.find(**search).to_pylist()]


@pytest.mark.parametrize(
    ("side", "color", "mover"),
    [
        ("white", None, "ply % 2 = 1"),
        ("BLACK", None, "ply % 2 = 0"),
        ("player", None, "player = 'Ann'"),
        ("opponent", None, "player = 'Bo'"),
        ("opponent", "black", "player = 'Bo' AND ply % 2 = 1"),
    ],
)
def test_a_side_chooses_who_plays_the_motif(db, side, color, mover):
    rows = db.sql(f"SELECT game_id, ply - 1 FROM move_details WHERE 'sacrifice' IN motifs AND {mover} ORDER BY ALL")
    wanted = list(zip(rows[0].to_pylist(), rows[1].to_pylist(), strict=True))
    firsts = sorted(dict(reversed(wanted)).items())
    search = {"motif": f"sacrifice:{side}", "player": "Ann", "color": color}
    assert places(db, every=True, **search) == wanted != []
    assert db.count(every=True, **search) == len(wanted)
    assert places(db, **search) == places(db, variations=True, **search) == firsts
    assert places(db, limit=2, **search) == firsts[:2]
    assert sum(db.explore(**search)["games"].to_pylist()) == len(firsts)


def test_a_preset_may_be_the_players(db):
    search = {"preset": "stonewall:player", "player": "Bo"}
    by_color = [places(db, preset=f"stonewall:{color}", player="Bo", color=color) for color in ("white", "black")]
    assert places(db, **search) == sorted(by_color[0] + by_color[1]) != []


@pytest.mark.parametrize(
    ("keywords", "where"),
    [
        ({"result": "0-1"}, "result = '0-1'"),
        ({"result": "Draw"}, "result = '1/2-1/2'"),
        ({"result": "win", "player": "Ann"}, "result = if(white = 'Ann', '1-0', '0-1')"),
        ({"result": "loss", "player": "Ann", "color": "black"}, "black = 'Ann' AND result = '1-0'"),
        ({"eco": "c52"}, "eco = 'C52'"),
        ({"eco": "C4"}, "eco LIKE 'C4%'"),
        ({"eco": "b15-C33"}, "eco BETWEEN 'B15' AND 'C33'"),
        ({"eco": "C25-48", "min_elo": 2003}, "eco BETWEEN 'C25' AND 'C48' AND white_elo >= 2003"),
    ],
)
def test_an_option_means_what_its_sql_does(db, source, keywords, where):
    assert 0 < db.count(**keywords) == db.count(where=where) < db.count()
    assert db.explore(moves="1. e4", **keywords) == db.explore(moves="1. e4", where=where)
    batches = db.tensors(**keywords)
    assert {each for batch in batches for each in batch["game_id"].tolist()} == dict(places(db, where=where)).keys()
    with pgnlake.open(source) as file:
        file.export(from_file := io.BytesIO(), **keywords)
    db.export(wanted := io.BytesIO(), where=where)
    assert from_file.getvalue() == wanted.getvalue()


def test_the_flags_reach_the_search(db, source, run):
    flags = ["--player", "Ann", "--colour", "white", "--result", "win", "--eco", "a-c", "--speed", "unknown"]
    outcome = run("find", source.parent / "db", "--count", "--min-elo", 2001, "--max-elo", 2010, *flags)
    assert (
        int(outcome.out) == db.count(where="white = 'Ann' AND result = '1-0' AND white_elo BETWEEN 2001 AND 2010") > 0
    )


def test_with_a_motif_for_is_the_length_of_the_preset(imported):
    db = imported("1. d4 e6 2. e3 Bd6 3. f4 Nf6 4. c3 e5 5. Nf3 O-O 6. dxe5 a5 7. exd6 *")
    assert [db.count(preset="stonewall", motif="fork", for_=plies) for plies in (2, 7)] == [1, 0]


@pytest.mark.parametrize(
    ("search", "words"),
    [
        ({"motif": "fork:red"}, ":white or :black"),
        ({"motif": "fork:player"}, "needs a player"),
        ({"motif": "fork:white", "either_color": True}, "would swap"),
        ({"preset": "iqp:white", "either_color": True}, "would swap"),
        ({"motif": "iqp"}, "use --preset iqp"),
        ({"preset": "fork"}, "use --motif fork"),
        ({"preset": "iqp", "pattern": "w", "motif": "fork", "for_": 2}, "one move"),
        ({"material": "R+P vs R"}, "is KRPvKR"),
        ({"result": "win"}, "name the player"),
        ({"result": "1-0' OR true"}, "there is no result"),
        ({"eco": "F00"}, "B20-B99"),
        ({"eco": "B20-"}, "B20-B99"),
        ({"eco": "B99-B20"}, "backwards"),
    ],
)
def test_a_refusal_gives_the_cause(db, search, words):
    with pytest.raises(pgnlake.Error, match=words):
        db.count(**search)
