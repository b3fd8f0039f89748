"""A source that has changed, or comes again another way: each game is there once, in its best version."""

import gzip
import json
import zipfile
from pathlib import Path

import pytest
from helpers.library import (
    LINK,
    counts,
    exported,
    game,
    games,
    line,
    linked,
    noted,
    pipe,
    query,
    rounds,
    save,
    stored,
    take,
)
from helpers.support import contents_of, import_with

import pgnlake
from pgnlake.ingest.provenance.entries import entries_of
from pgnlake.ingest.write.parquet import read_parquet

pytestmark = pytest.mark.usefixtures("in_scratch")

NO_ROUND = {"Round": "-"}


def test_an_export_with_the_newest_games_first_adds_just_those():
    take("a.pgn", games(3, 2, 1))
    assert counts(take("a.pgn", games(5, 4, 3, 2, 1))) == (2, 0, 0)
    assert stored("round::INT, source_line") == {1: (3, 19), 2: (2, 28), 3: (1, 37), 4: (5, 1), 5: (4, 10)}


@pytest.mark.parametrize("names", [("may.pgn", "june.pgn"), ("june.pgn", "may.pgn")])
@pytest.mark.parametrize(
    "june", [(5, 4, 3, 2, 1), (2, 3, 4, 5), (1, 2, 3, 4, 5)], ids=["newest first", "rolling", "grown"]
)
@pytest.mark.parametrize("together", [False, True])
def test_an_export_under_another_name_does_too(names, june, together):
    save("may.pgn", linked(*sorted((1, 2, 3), reverse=june[0] == 5)))
    save("june.pgn", linked(*june))
    for sources in [names] if together else names:
        pgnlake.import_pgn("db", sources)
    assert (rounds(), list(stored())) == ([1, 2, 3, 4, 5], [1, 2, 3, 4, 5])
    assert_places_are_true()


OVERLAPS = {
    "all of it, after new games": (games(5, 4, 1, 2, 3), 2),
    "all of it, with one game corrected": (games(3, 2) + game(1, WhiteElo=2100), 0),
    "its beginning": (games(1, 4), 1),
    "some of its games": (games(2, 3, 4), 3),
    "its first game, annotated": (game(1, moves=f"{line(12, 1)} {{note}}"), 1),
}


@pytest.mark.parametrize("case", OVERLAPS)
def test_with_no_links_only_an_edition_of_a_file_is_its_relative(case):
    take("a.pgn", games(1, 2, 3))
    assert take("b.pgn", OVERLAPS[case][0]).games == OVERLAPS[case][1]


def assert_places_are_true():
    for number, source, source_line in stored("round, source, source_line").values():
        assert Path(source).read_text().splitlines()[source_line + 1] == f'[Round "{number}"]'


def test_a_rewritten_broadcast_is_replaced_under_its_ids():
    take("live.pgn", game(1, 4, Result="*") + game(2, 4, Result="*") + game(3, 0, Result="*"))
    final = game(1) + game(2, 8, Result="*") + game(3, 0, Result="*")
    assert counts(take("live.pgn", final)) == (0, 2, 0)
    pgnlake.import_pgn("fresh", "live.pgn")
    assert contents_of("db") == contents_of("fresh")


@pytest.mark.parametrize("date", ["2024.05.06", "????.??.??"])
def test_a_broadcast_that_is_piped_again_and_again_stays_one_source(date):
    for plies in (2, 6, 10):
        pipe(game(1, plies, Result="*", Date=date) + game(2, plies, Result="*", Date=date))
    assert stored("ply_count, source") == {1: (10, "<stdin>"), 2: (10, "<stdin>")}
    with pgnlake.open("db") as db:
        assert db.info().sources == 1


def test_a_folder_of_weekly_issues_takes_a_new_and_a_corrected_one():
    for week in range(3):
        save(f"weeks/{week}.pgn", games(*range(10 * week, 10 * week + 3)))
    pgnlake.import_pgn("db", "weeks")
    save("weeks/1.pgn", game(10) + game(11, Result="0-1") + game(12))
    save("weeks/3.pgn", games(30, 31))
    assert counts(pgnlake.import_pgn("db", "weeks")) == (2, 1, 0)
    assert query("SELECT game_id FROM games WHERE result = '0-1'") == [(5,)]
    assert counts(pgnlake.import_pgn("db", "weeks")) == (0, 0, 0)


NOTED = "1. e4 {[%clk 0:05:00] best} e5 (1... c5) 2. Nf3 $1 Nc6"
BARE = "1. e4 e5 2. Nf3 Nc6"
VERSIONS = {
    "more moves": (game(7, 6, Result="*"), game(7), "replaced"),
    "a corrected move": (game(7, moves=BARE), game(7, moves="1. d4 d5"), "replaced"),
    "a mended move": (game(7, moves="1. e4 e5 2. Nf4 Nc6"), game(7, moves=BARE), "replaced"),
    "a corrected result": (game(7), game(7, Result="0-1"), "replaced"),
    "a corrected rating": (game(7, WhiteElo=2100), game(7, WhiteElo=2200), "replaced"),
    "a new tag": (game(7), game(7, Annotator="Cy"), "replaced"),
    "notes": (game(7, moves=BARE), game(7, moves=NOTED), "replaced"),
    "a corrected name, by its link": (game(7, Link=LINK), game(7, White="Amber, Eda", Link=LINK), "replaced"),
    "a corrected date, by its site": (game(7, Site=LINK), game(7, Date="2024.05.07", Site=LINK), "replaced"),
    "no round, and more moves": (game(7, 6, Result="*", **NO_ROUND), game(7, **NO_ROUND), "replaced"),
    "no round, and a corrected rating": (game(7, **NO_ROUND), game(7, WhiteElo=2200, **NO_ROUND), "replaced"),
    "no round, and a corrected move": (
        game(7, moves=f"{BARE} 3. Bc4 d6", **NO_ROUND),
        game(7, moves=f"{BARE} 3. Bb5 d6", **NO_ROUND),
        "replaced",
    ),
    "no tags, and a note": (f"{BARE} *\n\n", f"{NOTED} *\n\n", "replaced"),
    "fewer moves": (game(7), game(7, 6), "kept"),
    "an earlier stage": (game(7, Termination="Normal"), game(7, 6, Result="*", Termination="Unterminated"), "kept"),
    "no notes": (game(7, moves=NOTED), game(7, moves=BARE), "kept"),
    "a tag less": (game(7, WhiteElo=2100, ECO="C20"), game(7, ECO="?"), "kept"),
    "other line ends": (
        game(7, moves=NOTED),
        game(7, moves=NOTED).replace(" best", "\nbest").replace("\n", "\r\n"),
        "kept",
    ),
    "another round": (game(7), game(7, Round=8), "added"),
    "a rematch": (game(7, **NO_ROUND), game(8, **NO_ROUND), "added"),
    "a rematch that was forfeited": (game(7, **NO_ROUND), game(7, 0, **NO_ROUND), "added"),
    "the same moves an hour later": (
        game(7, UTCTime="10:00:00", **NO_ROUND),
        game(7, UTCTime="11:00:00", **NO_ROUND),
        "added",
    ),
    "another link": (game(7, Link=LINK), game(7, Link=f"{LINK}0"), "added"),
    "another game at an event's address": (game(7, Site=LINK), game(8, White="Cy", Black="Di", Site=LINK), "added"),
    "another chapter at a study's address": (
        f'[Event "One"][Site "{LINK}"]\n\n1. e4 *\n\n',
        f'[Event "Two"][Site "{LINK}"]\n\n1. d4 *\n\n',
        "added",
    ),
    "another line with no tags": ("1. e4 *\n\n", "1. e4 e5 *\n\n", "added"),
    "a chapter with other variations": ("1. e4 (1. d4) *\n\n", "1. e4 (1. c4) *\n\n", "added"),
}


@pytest.mark.parametrize("case", VERSIONS)
def test_what_becomes_of_a_game_that_has_changed(case):
    old, new, fate = VERSIONS[case]
    take("a.pgn", old + game(1))
    expected = {
        "replaced": ((0, 1, 0), new + game(1)),
        "kept": ((0, 0, 0), old + game(1)),
        "added": ((1, 0, 1), old + game(1) + new),
    }
    assert counts(take("a.pgn", new + game(1))) == expected[fate][0]
    pgnlake.import_pgn("fresh", save("fresh.pgn", expected[fate][1]))
    assert exported("db") == exported("fresh")
    assert take("a.pgn", game(2) + new + game(1)).games == 1


def test_a_game_that_is_still_in_the_file_is_not_taken_for_a_new_one_with_its_tags():
    take("a.pgn", game(1))
    assert counts(take("a.pgn", game(2, Round=1) + game(1))) == (1, 0, 0)
    assert counts(take("a.pgn", game(3, Round=1) + game(1))) == (1, 0, 1)


def test_another_files_game_is_not_taken_for_a_correction():
    take("a.pgn", games(1, 2))
    assert counts(take("b.pgn", game(1) + game(3, Round=2))) == (1, 0, 0)


def test_a_game_that_a_file_has_twice_is_there_twice():
    take("a.pgn", games(1, 1, 2))
    assert counts(take("a.pgn", games(2, 1, 1, 1))) == (1, 0, 0)
    assert counts(take("a.pgn", games(1, 2))) == (0, 0, 2)


def test_a_correction_is_not_undone_by_an_old_copy():
    take("a.pgn", game(1, WhiteElo=2100))
    take("old.pgn", game(1, WhiteElo=2100))
    take("a.pgn", game(1, WhiteElo=2200))
    take("old.pgn", game(2) + game(1, WhiteElo=2100))
    assert stored("white_elo") == {1: 2200, 2: None}


def test_a_match_of_bughouse_is_replaced_whole():
    players = '[WhiteA "a"][BlackA "b"][WhiteB "c"][BlackB "d"]'
    match = '[Event "B"][Date "2024.05.06"][Round "1"]' + players + "\n\n1A. e4 1B. d4 {}\n\n"
    take("a.bpgn", match.format("*") + game(1))
    assert counts(take("a.bpgn", game(2) + match.format("1b. d5 *") + game(1))) == (1, 2, 0)
    assert stored("board, ply_count, source_line") == {
        1: ("A", 1, 10),
        2: ("B", 2, 10),
        3: (None, 12, 14),
        4: (None, 12, 1),
    }


def test_games_that_a_file_no_longer_has_stay_until_they_are_pruned(run):
    take("a.pgn", games(1, 2, 3, 4))
    take("b.pgn", games(1, 2))
    save("a.pgn", games(1, 4))
    for _ in range(2):
        assert "Kept 2 games that the sources no longer have" in run("import", "db", "a.pgn").out
    assert rounds() == [1, 2, 3, 4]
    assert "Pruned 1 game " in run("import", "db", "a.pgn", "--prune").out
    assert stored("source") == {1: "a.pgn", 2: "b.pgn", 4: "a.pgn"}
    assert counts(take("a.pgn", games(1, 4, 3))) == (1, 0, 0)


def test_a_whole_game_does_not_give_way_to_a_broken_text_of_it():
    take("a.pgn", game(1) + game(2, moves=BARE))
    report = take("a.pgn", game(1) + game(2, moves=BARE.replace("Nf3", "Nf9")))
    assert (counts(report), stored("ply_count")) == ((0, 0, 0), {1: 12, 2: 4})
    assert "the games at lines 10 now have errors" in report.notes[0]


def test_missing_games_are_counted_beside_replaced_ones():
    take("a.pgn", games(1, 2))
    assert counts(take("a.pgn", game(2, WhiteElo=2100))) == (0, 1, 1)


def test_a_missing_game_that_comes_back_at_the_end_is_known():
    take("a.pgn", games(1, 2))
    take("a.pgn", games(2))
    assert counts(take("a.pgn", games(2, 1))) == (0, 0, 0)
    assert_places_are_true()


def test_nothing_is_pruned_that_was_merely_not_read():
    take("a.pgn", games(1, 2, 3, 4))
    assert take("a.pgn", games(5, 1, 2, 3), where="round::INT > 2", prune=True).pruned == 1
    assert take("a.pgn", games(6, 5, 1, 2, 3), limit=2, prune=True).pruned == 0
    for text in (gzip.compress(games(6, 5, 1, 2, 3).encode())[:-60], b"", b"<html>Too many requests</html>"):
        with pytest.raises(pgnlake.IncompleteImportError):
            take("a.pgn", text, prune=True)
    assert rounds() == [1, 2, 3, 5, 6]
    assert counts(take("a.pgn", games(6, 5, 1, 2, 3))) == (0, 0, 0)
    assert query("FROM problems") == []


@pytest.mark.parametrize("read", [pipe, lambda text, **options: take("a.pgn", text, **options)], ids=["pipe", "file"])
def test_another_condition_adds_its_games(read):
    conditions = ["round::INT < 3", "round::INT > 4", "round::INT IN (2, 3, 5)", "round::INT < 3", None]
    added = [counts(read(games(1, 2, 3, 4, 5, 6), where=where)) for where in conditions]
    assert added == [(2, 0, 0), (2, 0, 0), (1, 0, 0), (0, 0, 0), (1, 0, 0)]
    assert rounds() == [1, 2, 3, 4, 5, 6]


def test_another_encoding_or_notation_reads_the_same_games_again():
    text = (
        game(1, moves="1. e4", White="Таль") + game(2, moves="1. e4", White="Смыслов") + "1. e4 e5 2. Re2 *\n"
    ).encode("cp1251")
    take("a.pgn", text, notation="san")
    assert counts(take("a.pgn", text, encoding="cp1251", notation="fr")) == (0, 3, 0)
    assert stored("white")[2] == "Смыслов"
    assert stored("ply_count")[3] == 3
    assert pgnlake.import_pgn("db", "a.pgn").notes == ["a.pgn is already imported"]


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_a_removed_game_does_not_return_when_it_grows(is_rewritten):
    begun = game(1) + game(2, 6, Result="*").removesuffix(" *\n\n")
    take("a.pgn", begun)
    pgnlake.remove("db", where="round = '2'")
    text = game(4) + games(1, 2, 3) if is_rewritten else game(1) + game(2, Result="*") + games(3, 4)
    assert take("a.pgn", text).games == 2
    assert take("copy.pgn", text + game(5)).games == 1
    assert rounds() == [1, 3, 4, 5]


def test_problems_follow_a_changed_file():
    bad = game(1, moves="1. e4 e5 2. Ke3")
    take("a.pgn", "A title\n\n" + bad)
    report = take("a.pgn", game(2) + bad + "The end\n")
    pgnlake.import_pgn("fresh", "a.pgn")
    columns = "SELECT source_line, source_column, code FROM problems ORDER BY 1"
    assert query(columns) == query(columns, "fresh")
    assert (report.errors, report.warnings) == ({}, {"stray_text": 1})


def test_a_zip_that_is_packed_again_and_renamed_adds_only_what_is_new():
    for name, members in (("old.zip", 3), ("new.zip", 4)):
        with zipfile.ZipFile(name, "w") as archive:
            for member in range(members):
                archive.writestr(f"{member}.pgn", games(*range(10 * member, 10 * member + members - member % 2)))
        pgnlake.import_pgn("db", name)
    assert rounds() == [0, 1, 2, 3, 10, 11, 12, 20, 21, 22, 23, 30, 31, 32]


def test_one_sources_notes_never_give_way_to_anothers():
    take("bare.pgn", game(1, Link=f"{LINK}1"))
    assert counts(take("mine.pgn", noted(1, "mine"))) == (0, 1, 0)
    assert counts(take("bare.pgn", game(1, Link=f"{LINK}1", Board=3))) == (0, 0, 0)
    assert counts(take("coach.pgn", noted(1, "coach"))) == (1, 0, 0)
    assert counts(take("mine.pgn", noted(1, "mine, again"))) == (0, 1, 0)
    assert query("SELECT game_id, text FROM comments ORDER BY 1") == [(1, "mine, again"), (2, "coach")]


def test_a_correction_that_would_cost_anothers_notes_is_added_beside_them():
    take("bare.pgn", game(1, Link=f"{LINK}1"))
    take("mine.pgn", noted(1, "mine"))
    assert counts(take("bare.pgn", game(1, Link=f"{LINK}1", Result="0-1"))) == (1, 0, 0)
    assert stored("result, source") == {1: ("1-0", "mine.pgn"), 2: ("0-1", "bare.pgn")}


def test_a_condition_that_leaves_out_a_relatives_first_and_last_games_doubles_nothing():
    take("may.pgn", linked(1, 2, 3, 4))
    assert take("june.pgn", linked(6, 5, 1, 2, 3, 4), where="round IN ('2', '3', '5')").games == 1


def test_an_export_is_known_though_its_games_have_grown_and_its_event_is_spelt_anew():
    take("may.pgn", "".join(game(n, 4, Result="*", Site=f"{LINK}{n}", **NO_ROUND) for n in (1, 2)))
    later = "".join(game(n, Event="open", Site=f"{LINK}{n}", **NO_ROUND) for n in (3, 1, 2))
    assert counts(take("june.pgn", later)) == (1, 2, 0)


def test_a_source_holds_a_new_game_that_the_next_one_replaces():
    take("a.pgn", games(1, 2))
    pgnlake.import_pgn(
        "db", [save("a.pgn", games(1, 2, 3) + game(4, 6, Result="*") + game(5)), save("b.pgn", games(1, 4))]
    )
    assert pgnlake.remove("db", source="b.pgn").games_removed == 0


def test_an_appended_game_is_not_taken_for_a_missing_one_of_a_series():
    series = [game(number, Round=1) for number in range(4)]
    take("a.pgn", "".join(series[:3]))
    take("a.pgn", "".join(series[:2]))
    assert counts(take("a.pgn", "".join(series[:2]) + series[3])) == (1, 0, 1)


def test_a_match_and_a_single_game_are_never_one():
    tags = '[Event "B"][Date "2024.05.06"][Round "1"]'
    take("a.bpgn", tags + '[WhiteA "a"][BlackA "b"][WhiteB "c"][BlackB "d"]\n\n1A. e4 1B. d4 *\n\n')
    assert counts(take("a.bpgn", tags + '[White "a"][Black "b"]\n\n1. e4 e5 *\n\n' + game(2))) == (2, 0, 2)


def test_a_removed_game_keeps_out_its_later_stages_and_no_rematch():
    take("a.pgn", game(1) + game(2, 4, Result="*", **NO_ROUND) + game(3, 4, Result="*", White="Cy", **NO_ROUND))
    pgnlake.remove("db", where="result = '*'")
    assert take("b.pgn", game(1) + game(4, **NO_ROUND) + game(3, White="Cy", **NO_ROUND)).games == 1
    assert stored("white") == {1: "Amber, Ada", 4: "Amber, Ada"}


def test_a_copy_of_a_pipe_keeps_its_own_games_when_the_pipe_grows():
    pipe(games(1, 2))
    take("a.pgn", games(1, 2))
    pipe(games(3, 1, 2))
    assert pgnlake.remove("db", source="-").games_removed == 1
    assert_places_are_true()


def test_a_game_that_goes_to_another_file_is_not_pruned():
    pgnlake.import_pgn("db", [save("a.pgn", linked(1, 2)), save("b.pgn", linked(3))])
    import_with(Path("db"), [save("a.pgn", linked(1)), save("b.pgn", linked(3, 2))], prune=True, commit_seconds=0)
    assert stored("round::INT, source") == {1: (1, "a.pgn"), 2: (2, "b.pgn"), 3: (3, "b.pgn")}


def test_an_encoding_holds_until_another_is_given():
    take("a.pgn", game(1, White="Таль").encode("cp1251"), encoding="cp1251")
    for text in (game(1, White="Таль") + game(2, White="Керес"), game(2, White="Керес") + game(1, White="Таль")):
        assert "a.pgn is read with --encoding cp1251, as before" in take("a.pgn", text.encode("cp1251")).notes
        assert stored("white") == {1: "Таль", 2: "Керес"}


def test_an_encoding_goes_with_a_renamed_file_but_not_with_one_saved_as_utf8():
    text = game(1, White="Таль") + game(2, White="Керес")
    take("a.pgn", text.encode("cp1251"), encoding="cp1251")
    assert take("b.pgn", (text + game(3, White="Геллер")).encode("cp1251")).games == 1
    assert take("other.pgn", game(4, White="Réti").encode("cp1252")).games == 1
    assert counts(take("a.pgn", text)) == (0, 0, 0)
    assert list(stored("white").values()) == ["Таль", "Керес", "Геллер", "Réti"]


def test_a_relative_never_takes_out_clocks():
    take("site.pgn", game(1, moves="1. e4 {[%clk 0:01:00]} e5", Link=LINK))
    assert counts(take("mine.pgn", game(1, moves="1. e4 {best} e5", Link=LINK))) == (1, 0, 0)
    assert query("SELECT game_id FROM moves WHERE clock IS NOT NULL") == [(1,)]


def test_a_source_gets_its_version_back_once_the_other_is_removed():
    take("new.pgn", game(1, Result="0-1", Link=LINK))
    take("old.pgn", game(1, Link=LINK))
    assert "import it again" in pgnlake.remove("db", source="old.pgn").notes[-1]
    pgnlake.import_pgn("db", "new.pgn")
    assert stored("result, source") == {1: ("0-1", "new.pgn")}


def test_a_condition_does_not_hide_a_relative_with_no_links():
    take("a.pgn", games(1, 2, 3))
    assert pipe(games(4, 3, 2, 1), where="round > '1'").games == 1


def test_a_file_may_catch_up_with_an_edit():
    take("a.pgn", game(1, White="Ambre, Ada") + game(2))
    pgnlake.edit("db", where="round = '1'", set={"White": "Amber, Ada"})
    assert counts(take("a.pgn", games(1, 2))) == (0, 0, 0)


def test_the_hashes_that_databases_keep_never_change():
    take("a.pgn", game(1, moves=NOTED, Link=LINK, UTCTime="10:00:00"))
    tables = {path.parent.name: read_parquet(path, path.parent.name) for path in Path("db").glob("[cgnv]*/*.parquet")}
    [entry], _ = entries_of(tables)
    [source] = json.loads(Path("db/manifest.json").read_text())["sources"]
    hashes = [int(entry[name]) for name in ("fingerprint", "roster", "moves", "link", "start")]
    assert hashes == [
        -2671055187783647970,
        -1253869876250313197,
        162406479810753239,
        -1854435118793171158,
        6109778894689048198,
    ]
    assert source["anchors"] == [-1535010423250868270, -1535010423250868270]
