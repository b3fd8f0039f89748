"""Who is who: the names that fit, what keeps them apart, naming a player, and the user's rulings."""

import io
import random
from itertools import product
from pathlib import Path

import pytest
from helpers.library import game
from helpers.named_games import pgn_of, played
from helpers.support import SHARED, needs_shared, rows, write_pgn

import pgnlake
from pgnlake.queries.players import people as people_module
from pgnlake.queries.players.names.fit import name_fit


def ids(db, player=None, **selection):
    """Found by SQL and by the index, which must agree."""
    found = db.find(player=player, **selection)["game_id"].to_pylist()
    assert db.find(player=player, moves="1. e4", **selection)["game_id"].to_pylist() == found
    return found


def whites(db):
    """The games of each person who had White."""
    query = "SELECT list_sort(list(game_id)) FROM player_games WHERE color = 'white' GROUP BY person, fide_id"
    return sorted(games for (games,) in rows(db, query))


PEOPLE = {
    "one id with two names": ([("Ohme,M", 7), ("Lubbe, Melanie", 7), "Melanie Lubbe", "Ohme, M."], [[1, 2, 3, 4]]),
    "an id with no name": ([("?", 7), ("Lee, Ann", 7)], [[1, 2]]),
    "two ids with one name": ([("Lee,A", 7), ("Lee,A", 8), "Lee,A"], [[1], [2], [3]]),
    "two ids and a name between": ([("Lee,A", 7), ("Lee,An", 8), "Lee, Andrew"], [[1], [2], [3]]),
    "an initial of two": (["Smith, John", "Smith, Jane", "Smith,J"], [[1], [2], [3]]),
    "an initial of one": (["Smith, John", "Smith, Mary", "Smith,J", "Smith,Jo"], [[1, 3, 4], [2]]),
    "an id that two could be": ([("Smith,J", 7), "Smith, John", "Smith, Jane"], [[1], [2], [3]]),
    "a rival with another id": ([("Smith,J", 7), "Smith, John", ("Smith, Jane", 8)], [[1, 2], [3]]),
    "an id's fuller name": ([("Smith,J", 7), ("Smith, John", 7), "Smith, Jane"], [[1, 2], [3]]),
    "the very spelling": ([("Smith,J", 7), ("Smith,Ja", 8), "Smith,J"], [[1, 3], [2]]),
    "a middle name of two": (["Garcia, Jose", "Garcia, Jose Luis", "Garcia, Jose Maria"], [[1], [2], [3]]),
    "opponents": ([("Smith,J", None, 2010, None, "Smith, John"), "Smith, John"], [[1], [2]]),
    "opponents through a third": (
        [("Smith,J", None, 2010, None, "Smith, John"), ("John Smith", 7), "Smith, John"],
        [[1], [2, 3]],
    ),
    "another century": (
        [("Morphy, Paul", None, 1858), ("Morphy, Paul", 7, 2015), ("Morphy,P", None, 1859)],
        [[1, 3], [2]],
    ),
    "ratings far apart": ([("Karpov, Anatoly", None, 1995, 2770), ("Karpov,A", None, 1995, 1600)], [[1], [2]]),
    "a junior's rise": ([("Carlsen,M", None, 2001, 2060), ("Carlsen, Magnus", None, 2009, 2800)], [[1, 2]]),
    "an old master": ([("Karpov, Anatoly", None, 1985, 2720), ("Karpov,Ana", 7, 2019, 2610)], [[1, 2]]),
    "ratings that decide": (
        [("Smith, John", 7, 2010, 2300), ("Smith, Jane", 8, 2010, 2060), ("Smith,J", None, 2010, 2290)],
        [[1, 3], [2]],
    ),
    "ratings that do not": (
        [("Smith, John", 7, 2010, 2300), ("Smith, Jane", 8, 2010, 2200), ("Smith,J", None, 2010, 2290)],
        [[1], [2], [3]],
    ),
    "a wrong date": (
        [("Knott, Simon", None, 1859), ("Knott, Simon", None, 1987), ("Knott,S", 7, 2012)],
        [[1, 2, 3]],
    ),
    "nobody in particular": ([("NN", 7), "NN"], [[1], [2]]),
    "a loose fit, and a weak rival": (["Martinov,P", ("Martynov, Petr", 7), ("Martynov,P1", 8)], [[1], [2], [3]]),
    "half of a master's surname": ([("Dominguez,L", None, 2005, 2660), ("Dominguez Perez,L", 7, 2008, 2710)], [[1, 2]]),
}


@pytest.mark.parametrize("case", PEOPLE)
def test_who_is_joined(imported, case):
    games, expected = PEOPLE[case]
    assert whites(imported(pgn_of(*games))) == expected
    last = len(games) + 1
    backwards = whites(imported(pgn_of(*reversed(games))))
    assert sorted(sorted(last - game_id for game_id in each) for each in backwards) == expected


def test_one_who_is_unrated_among_the_rated_is_not_one_who_had_a_rating(imported):
    rated = played("Baskin,R", 7, 2012, 2300)
    assert whites(imported(rated + played("Baskin, Roman", year=2016) * 3)) == [[1, 2, 3, 4]]
    assert whites(imported(rated + played("Baskin, Roman", year=2016, BlackElo=2700) * 3)) == [[1], [2, 3, 4]]


CLUB = pgn_of(
    ("Kasparov, Gary", None, 1990, None, "Karpov, Anatoly"),
    ("Karpov,Ana", 26, 2009, None, "Kasparov,G"),
    ("Kasparov,G", 18),
    ("Kasparov, Georgy", 13),
    ("Karpov,Alexa1", 84),
    "Karpov,A",
    ("Lee,A", 51),
    ("Lee,A", 52),
    "Nepomniachtchi,I",
    "Anderssen, Adolf",
    "Andersen, Arne",
    "Stockfish 16",
    "Fischer,R1",
    "Wang, Yue",
    "O'Hara'; --, Pat",
)


@pytest.fixture(scope="module", params=[True, False], ids=["indexed", "no index"])
def club(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    pgnlake.import_pgn(folder / "db", write_pgn(folder / "club.pgn", CLUB), no_index=not request.param)
    with pgnlake.open(folder / "db") as db:
        yield db


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((name, [1, 2, 3]) for name in ("Garry Kasparov", "kasparov,g", "Kasparow, Garri", "18", 18)),
        *((name, [1, 2]) for name in ("Anatoly Karpov", "Karpov,An", "26")),
        ("=Karpov,A", [6]),
        ("=Kasparov,G", [2, 3]),
        ("=Kasparov, Gary", [1]),
        ("=Lee,A", [7, 8]),
        ("52", [8]),
        ("Nepomnyashchy", [9]),
        ("Anderssen", [10]),
        ("Anderssen, A.", [10]),
        ("Stockfish", [12]),
        ("O'Hara'; --, Pat", [15]),
    ],
)
def test_a_name_gives_a_whole_person(club, typed, expected):
    assert ids(club, typed) == ids(club, opponent=typed) == expected
    assert club.player(typed).games == len(expected)
    for query in (
        "player_games WHERE is_player(player, fide_id, $1)",
        "games WHERE is_player(white, white_fide_id, $1) OR is_player(black, black_fide_id, $1)",
    ):
        assert club.sql(f"SELECT game_id FROM {query} ORDER BY 1", [typed])[0].to_pylist() == expected


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Karpov,A", r"fits 3 players.*\n +26  Karpov, Anatoly / Karpov,Ana \(2 games\)\n +84 .*\n +no id  Karpov,A "),
        ("Kasparov", "fits 2 players"),
        ("Lee,A", "fits 2 players"),
        ("Gennady Kasparov", "no player.*near:\n +18 "),
        ("Nepo", "no player.*near:\n +no id  Nepomniachtchi,I"),
        ("Kasprov", "no player.*near:\n +18 "),
        ("Fischer, Robert", "no player.*near:\n.*Fischer,R1"),
        ("Wang, Yu", "no player"),
        ("Stockfish 1", "no player"),
        ("=kasparov,g", "no player"),
        *((text, "no player") for text in ("", "=", "%", ",", "99", "\udc80", "a " * 5000)),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_name_that_is_not_one_person_is_refused(club, typed, message):
    for role in ("player", "opponent"):
        with pytest.raises(pgnlake.QueryError, match=message):
            club.count(**{role: typed})


def test_a_name_that_may_be_part_of_someone_with_an_id_is_refused(imported):
    db = imported(pgn_of(("Sokolov,And1", 7), ("Sokolov,And2", 8), "Sokolov, Andrei", "Morphy", "Morphy, Paul"))
    for typed, people in (("Sokolov, Andrei", 3), ("Morphy", 2)):
        with pytest.raises(pgnlake.QueryError, match=f"fits {people} players"):
            db.player(typed)
    assert (db.player(7).left_out, db.player("Paul Morphy").left_out) == (["Sokolov, Andrei"], ["Morphy"])


@pytest.mark.parametrize(
    ("games", "typed"),
    [
        ([("Gaprindashvili, Nona", None, 1988, 2455), ("Gaprindashvili,N1", 7, 2012, 2356)], "Nona Gaprindashvili"),
        (["Vallejo, Francisco", "Vallejo Pons, Francisco"], "Francisco Vallejo"),
        ([("Saidy, Anthony", None, 1972), ("Saidy,A", 7, 2018)], "Saidy, Anthony"),
        ([("Olafsson,H", None, 2000, 2490), ("Olafsson,H1", 7, 2004, 2500)], "Olafsson,H"),
        (["Smith, John", "Smith, John Sr"], "John Smith"),
        (["Smith, John", "Smith, Jane", "Smith,J"], "Jack Smith"),
        ([("Smith, John", 7), ("John Smith", 8)], "John Smith"),
        (["Nakamura, Hikaru", "nakamura"], "Nakamura"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_name_that_may_be_a_part_or_someone_else_is_refused(imported, games, typed):
    with pytest.raises(pgnlake.QueryError, match=rf"fits {len(games)} players"):
        imported(pgn_of(*games)).player(typed)


def test_a_name_does_not_bring_everyone_who_shares_a_made_up_id(imported):
    db = imported(pgn_of(*((f"Member{letter}, Ann", 1) for letter in "abdfgilmnpr")))
    with pytest.raises(pgnlake.QueryError, match="11 names share"):
        db.player("Ann Memberb")
    assert (db.count(player="=Memberb, Ann"), db.count(player=1)) == (1, 11)


def test_a_doubt_that_is_not_refused_is_reported(imported):
    db = imported(pgn_of(("Saidy, Anthony", None, 1972), ("Saidy,A", 7, 2018), "Smith, Michael", ("Smit,M", 8)))
    assert (db.player(7).left_out, db.player("Michael Smith").left_out) == (["Saidy, Anthony"], ["Smit,M"])


def test_a_surname_is_suggested_before_a_chance_likeness(imported):
    db = imported(pgn_of("Fischer,R1", *["Roeberg,F", "Ris,R", "Gutkin,B ISR"] * 2))
    for typed in ("Robert Fischer", "Bobby Fischer"):
        assert db.players(typed)["name"][0].as_py() == "Fischer,R1"


def test_a_limit_takes_the_first_names_among_equal_suggestions(imported):
    names = [f"Fischer, {first}{second}" for first in "ABDGL" for second in "aeiou"]
    db = imported(pgn_of(*((name, fide_id) for fide_id, name in enumerate(reversed(names), 1))))
    assert db.players("Fisc", limit=5)["name"].to_pylist() == names[:5]


def test_an_opponent_has_the_other_colour(club):
    pair = {"player": "Garry Kasparov", "opponent": 26}
    assert [ids(club, **pair, color=color) for color in (None, "white", "black")] == [[1, 2], [1], [2]]
    assert ids(club, opponent=26, color="white") == [1]
    assert ids(club, 18, opponent=18) == []
    assert club.explore(**pair)["games"].to_pylist() == [2]
    assert (club.export(io.BytesIO(), **pair), club.book(io.BytesIO(), **pair, min_games=3)) == (2, 0)


def test_head_to_head_is_between_people(club):
    def answer(**parameters):
        return [tuple(row.values()) for row in club.sql(recipe="head_to_head", parameters=parameters).to_pylist()]

    expected = [("Kasparov, Gary", "Karpov, Anatoly", 2, 1, 0, 1)]
    assert (
        answer(player="Garry Kasparov", opponent="26") == answer(player="Kasparov, Gar%", opponent="Karp%") == expected
    )
    with pytest.raises(pgnlake.QueryError, match=r"^'Karpov,A' fits 3 players"):
        answer(player="Karpov,A")


def test_the_view_and_the_list_have_each_person(club):
    view = club.sql("FROM players WHERE fide_id = 18")
    assert (
        view.to_pylist()
        == club.players("18").to_pylist()
        == [
            {
                "name": "Kasparov, Gary",
                "fide_id": 18,
                "spellings": ["Kasparov, Gary", "Kasparov,G"],
                "games": 3,
                "first_year": 1990,
                "last_year": 2010,
            }
        ]
    )
    assert rows(club, "SELECT sum(games) FROM players") == rows(club, "SELECT count(*) FROM player_games")
    assert club.players(limit=2)["name"].to_pylist() == ["somebody", "Kasparov, Gary"]
    for text in ("Nepo", "Nepomnaichtchi", "ian nepomnia"):
        assert club.players(text)["name"].to_pylist() == ["Nepomniachtchi,I"]
    assert club.players("Karpov,A", limit=3)["fide_id"].to_pylist() == [26, 84, None]
    assert len(club.players("Zzyzx")) == 0


def test_a_database_with_no_names_has_no_players(imported):
    for db in (imported("1. e4 *"), imported("1. e4 *", where="false")):
        assert len(db.players()) == len(db.players("Lee")) == 0


@pytest.fixture
def db(in_scratch):
    pgnlake.import_pgn("db", write_pgn(Path("club.pgn"), CLUB))
    with pgnlake.open("db") as database:
        yield database


@pytest.mark.parametrize("command", ["find", "explore", "export", "book -o book.bin"])
def test_a_search_says_which_spellings_it_took(db, run, command):
    name, *options = command.split()
    status, out, err = run(name, "db", "--player", "Garry Kasparov", "--opponent", "26", *options)
    assert (status, "spelt" in out) == (0, False)
    assert err.splitlines()[:2] == [
        'Player: Kasparov, Gary, FIDE id 18; spelt "Kasparov, Gary", "Kasparov,G"',
        'Opponent: Karpov, Anatoly, FIDE id 26; spelt "Karpov, Anatoly", "Karpov,Ana"; '
        'without "Karpov,A", which may be someone else',
    ]


def test_the_command_lists_and_records(db, run):
    assert "Nepomniachtchi,I" in run("players", "db", "Nepo").out
    assert run("players", "db", "--same", "Karpov,A", "26").status == 0
    assert run("find", "db", "--player", "Karpov,A", "--count").out == "3\n"
    assert run("players", "db", "--same", "18", "26").status == 1
    assert run("players", "db", "Nepo", "--distinct", "18", "26").status == 2


def test_a_ruling_is_seen_at_once_and_lasts(db, tmp_path):
    assert ids(db, 26) == [1, 2]
    pgnlake.same_player("db", "Karpov,A", "Anatoly Karpov")
    pgnlake.same_player("db", "=Tolya", 26)
    pgnlake.distinct_players("db", "Kasparov, Gary", 18)
    assert (ids(db, 26), ids(db, 18), ids(db, "Kasparov, Gary")) == ([1, 2, 6], [2, 3], [1])
    pgnlake.import_pgn("db", write_pgn(tmp_path / "later.pgn", pgn_of("Tolya", "Karpov,A", "Kasparov, Gary")))
    pgnlake.optimize("db")
    assert pgnlake.verify("db").damaged == {}
    assert (ids(db, "Tolya"), ids(db, 18)) == ([1, 2, 6, 16, 17], [2, 3])
    assert rows(db, "SELECT games FROM players WHERE fide_id = 26") == [(5,)]


@pytest.mark.parametrize("other", ["Karpov, Anatoly", 26])
def test_a_later_ruling_overrides_an_earlier_one(db, other):
    pgnlake.same_player("db", "Karpov,A", "Karpov, Anatoly")
    pgnlake.distinct_players("db", other, "Karpov,A")
    assert ids(db, 26) == [1, 2]
    pgnlake.same_player("db", "Karpov,A", "Karpov, Anatoly")
    assert ids(db, 26) == [1, 2, 6]


def test_a_ruling_that_cannot_hold_is_refused(db):
    pgnlake.same_player("db", "Wang, Yue", "Fischer,R1")
    pgnlake.same_player("db", "Fischer,R1", 51)
    for record, pair, message in (
        (pgnlake.distinct_players, ("Wang, Yue", 51), "contradiction.*'Wang, Yue' = 'Fischer,R1'"),
        (pgnlake.same_player, ("Wang, Yue", 52), "two FIDE ids"),
        (pgnlake.same_player, ("Kasparov, Gary", "Karpov, Anatoly"), "FIDE ids 18 and 26"),
        (pgnlake.distinct_players, ("Kasparov, Georgy", 13), "both FIDE id 13"),
        (pgnlake.same_player, ("Lee,A", "Karpov,A"), "fits 2 players"),
        (pgnlake.same_player, ("Nobody", 51), "no player"),
    ):
        with pytest.raises(pgnlake.QueryError, match=message):
            record("db", *pair)
    assert ids(db, 51) == [7, 13, 14]


@pytest.mark.parametrize("plies", [20, 60])
def test_duplicates_go_by_a_ruling(in_scratch, tmp_path, plies):
    names = ["Polgar, Zsuzsa", "Polgar, Susan", "Kasparov, Gary", "Kasparov, Garry"]
    pgn = "".join(game(1 + number // 2, plies, White=name) for number, name in enumerate(names))
    pgnlake.import_pgn("db", write_pgn(tmp_path / "a.pgn", pgn))
    with pgnlake.open("db") as db:
        assert db.duplicates()["game_id"].to_pylist() == [4]
        pgnlake.same_player("db", *names[:2])
        pgnlake.distinct_players("db", *names[2:])
        assert db.duplicates()["game_id"].to_pylist() == [2]
    later = write_pgn(tmp_path / "b.pgn", game(3, plies, White=names[0]) + game(3, plies, White=names[1]))
    assert pgnlake.import_pgn("db", later, skip_duplicates=True).duplicates == 1


def test_a_common_surname_is_not_compared_pair_by_pair(imported, monkeypatch):
    rng, compared = random.Random(1), []
    monkeypatch.setattr(people_module, "name_fit", lambda *pair: compared.append(pair) or name_fit(*pair))
    names = {f"Nguyen, Van {''.join(rng.choices('bdglmnprt', k=8))}" for _ in range(1000)}
    names |= {f"{name}{number}" for name in ("Quill ", "player") for number in range(1000)}
    names |= {"Nguyen, Thi Mai", "Nguyen, Thi M"}
    assert rows(imported(pgn_of(*names)), "SELECT count(*) > 2990 FROM players") == [(True,)]
    assert 0 < len(compared) < 5 * len(names)


def look_up_each_spelling(folder, sampled):
    """Check that a look-up gives the person of the views or a refusal, and that `sampled` people's games are found.

    Returns how many people have several spellings, and the share of look-ups that were refused.
    """
    asked, refused = 0, 0
    # The look-ups open the database separately, so that they resolve each component for themselves.
    with pgnlake.open(folder) as db, pgnlake.open(folder) as whole:
        query = "SELECT person, fide_id, list_sort(list(DISTINCT game_id)) FROM player_games GROUP BY ALL"
        games_of = {(name, fide_id): games for name, fide_id, games in rows(whole, query)}
        people = whole.players().to_pylist()
        joined = [person for person in people if len(person["spellings"]) > 1]
        rng = random.Random(13)
        drawn = rng.sample(people, sampled // 2) + rng.sample(joined, sampled // 2)
        for person in drawn + [person for person in joined if person not in drawn]:
            games = games_of[person["name"], person["fide_id"]]
            for typed in filter(None, [person["fide_id"], *person["spellings"]]):
                asked += 1
                try:
                    player = db.player(typed)
                except pgnlake.QueryError:
                    refused += 1
                    continue
                assert (player.name, player.fide_id, player.games) == (person["name"], person["fide_id"], len(games))
                if person in drawn:
                    assert db.find(player=typed)["game_id"].to_pylist() == games, typed
    return len(joined), refused / asked


def test_the_id_and_each_spelling_give_the_same_generated_games(tmp_path):
    rng, games = random.Random(5), []
    surnames = ["".join(parts) for parts in product(["Bal", "Dor", "Grim", "Mar", "Pet"], ["kov", "sen", "ini", "ez"])]
    for number, surname in enumerate(surnames):
        for place, given in enumerate(rng.sample(["Anna", "Anton", "Boris", "Clara", "David", "Emil"], 3)):
            fide_id = rng.choice([None, 3 * number + place + 1])
            forms = [f"{surname}, {given}", f"{given} {surname}", f"{surname},{given[0]}", f"{surname.upper()},{given}"]
            games += [(rng.choice(forms), rng.choice([None, fide_id])) for _ in range(5)]
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", pgn_of(*games)), compact=True)
    joined, refused = look_up_each_spelling(tmp_path / "db", sampled=10)
    assert joined > 50
    assert refused < 0.1


@needs_shared
def test_the_id_and_each_spelling_give_the_same_real_games(tmp_path):
    sources = [SHARED / f"corpus/{name}.pgn.zst" for name in ("otb", "players")]
    pgnlake.import_pgn(tmp_path / "db", sources, compact=True)
    joined, refused = look_up_each_spelling(tmp_path / "db", sampled=200)
    assert joined > 1000
    assert refused < 0.05
    with pgnlake.open(tmp_path / "db") as db:
        assert db.count(player="Garry Kasparov") > 2400
