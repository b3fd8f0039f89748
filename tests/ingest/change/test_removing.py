"""Removing sources, games and duplicates takes just the games that were meant."""

import zipfile
from functools import partial
from pathlib import Path

import duckdb
import pytest
from helpers.library import counts, game, games, line, pipe, query, rounds, save, stored, take

import pgnlake
from pgnlake.ext import native
from pgnlake.store.commit.transaction import writing

pytestmark = pytest.mark.usefixtures("in_scratch")

OTHERS = {
    "a copy": (games(1, 2, 3), {}, [1, 2, 3]),
    "a longer file": (games(1, 2, 3, 4), {}, [1, 2, 3, 4]),
    "a beginning": (games(1, 2), {}, [1, 2]),
    "duplicates": (game(5) + game(2, White="Amber,A"), {"skip_duplicates": True}, [2, 5]),
}


@pytest.mark.parametrize("other", OTHERS)
@pytest.mark.parametrize("first", ["a.pgn", "b.pgn"])
def test_a_game_that_another_source_holds_stays(other, first):
    text, options, held = OTHERS[other]
    take("a.pgn", games(1, 2, 3))
    take("b.pgn", text, **options)
    left = "b.pgn" if first == "a.pgn" else "a.pgn"
    pgnlake.remove("db", source=first)
    assert rounds() == (held if left == "b.pgn" else [1, 2, 3])
    for number, source, source_line in stored("round, source, source_line").values():
        assert (source, Path(left).read_text().splitlines()[source_line + 1]) == (left, f'[Round "{number}"]')
    pgnlake.remove("db", source=left)
    assert rounds() == []
    assert not list(Path("db").glob("*/*.parquet"))
    assert pgnlake.import_pgn("db", "a.pgn").games == 3


def test_a_file_that_begins_with_a_known_one_has_its_own_name():
    take("a.pgn", games(*range(1, 40)))
    take("b.pgn", games(*range(1, 42)))
    assert query("SELECT source, count(*) FROM games GROUP BY 1 ORDER BY 1") == [("a.pgn", 39), ("b.pgn", 2)]


def test_a_pipe_holds_games_too(run):
    take("a.pgn", games(1, 2))
    pipe(games(1, 2, 3))
    assert "2 of the games stay, since <stdin> holds them too" in run("remove", "db", "--source", "a.pgn").err
    assert pgnlake.remove("db", source="<stdin>").games_removed == 3


def test_a_source_is_a_path(tmp_path, monkeypatch):
    for folder, numbers in (("x", (1, 2)), ("y", (3,)), ("z", ())):
        save(tmp_path / folder / "g.pgn", games(*numbers))
        monkeypatch.chdir(tmp_path / folder)
        if numbers:
            pgnlake.import_pgn("../db", "g.pgn")
    with pytest.raises(pgnlake.SourceError, match=r"came from .*x.g\.pgn"):
        pgnlake.remove("../db", source="g.pgn")
    monkeypatch.chdir("../y")
    Path("g.pgn").unlink()
    assert pgnlake.remove("../db", source="g.pgn").games_removed == 1
    with pytest.raises(pgnlake.SourceError, match="came from"):
        pgnlake.remove("../db", source="g.pgn")
    assert pgnlake.remove("../db", source="../x/").games_removed == 2


def test_a_name_stands_for_a_file_that_is_nowhere_now(tmp_path, monkeypatch):
    take("x/g.pgn", games(1, 2))
    Path("x/g.pgn").unlink()
    monkeypatch.chdir("db")
    assert pgnlake.remove(".", source="x/g.pgn").games_removed == 2


def test_a_bare_name_removes_nothing_and_leads_to_the_paths_that_have_it():
    take("x/g.pgn", games(1))
    take("y/g.pgn", games(2))
    with zipfile.ZipFile("x/week.zip", "w") as archive:
        archive.writestr("a.pgn", games(3))
    pgnlake.import_pgn("db", "x/week.zip")
    for name, paths in {"g.pgn": "x/g.pgn, .*y/g.pgn", "week.zip": "x/week.zip", "a.pgn": "week.zip/a.pgn"}.items():
        with pytest.raises(pgnlake.SourceError, match=f"give its path: .*{paths}$"):
            pgnlake.remove("db", source=name)
    assert rounds() == [1, 2, 3]


def test_every_condition_and_every_source_counts(run):
    pgnlake.import_pgn("db", [save(f"{first}.pgn", games(first, first + 1, first + 2)) for first in (1, 4, 7)])
    assert run("remove", "db", "--where", "round = '1'", "--where", "round::INT < 5").out == "Removed 1 game from db\n"
    assert run("remove", "db", "--source", "1.pgn", "--source", "7.pgn", "--where", "round::INT % 2 = 0").status == 0
    assert rounds() == [3, 4, 5, 6, 7, 9]
    assert run("remove", "db", "--source", "1.pgn", "--source", "7.pgn").status == 0
    assert rounds() == [4, 5, 6]
    assert run("import", "other", "1.pgn", "--where", "round > '1'", "--where", "round < '3'").status == 0
    assert rounds("other") == [2]


@pytest.mark.parametrize("where", ["2", "false) OR (true", "", []])
def test_what_is_no_condition_removes_nothing(where):
    take("a.pgn", games(1, 2))
    with pytest.raises((pgnlake.QueryError, pgnlake.UsageError)):
        pgnlake.remove("db", source="a.pgn", where=where)
    assert rounds() == [1, 2]


def test_a_dry_run_counts_and_changes_nothing(run):
    take("a.pgn", games(1, 2, 3))
    take("b.pgn", games(1))
    before = Path("db/manifest.json").read_bytes()
    assert run("remove", "db", "--source", "a.pgn", "--dry-run").out == "Would remove 2 games from db\n"
    with writing(Path("db")):  # it needs no lock
        assert pgnlake.remove("db", where="true", dry_run=True).games_removed == 3
    assert Path("db/manifest.json").read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [
        lambda: pgnlake.remove("db", where="true"),
        lambda: pgnlake.edit("db", where="true", set={"Site": "Here"}),
        lambda: pgnlake.remove_duplicates("db"),
        lambda: take("b.pgn", games(3), skip_duplicates=True),
    ],
    ids=["remove", "edit", "remove duplicates", "skip duplicates"],
)
def test_no_writer_can_come_between_a_change_and_the_query_that_selects_its_games(change, monkeypatch):
    def try_to_write_before(search, *arguments, **options):
        with pytest.raises(pgnlake.DatabaseError, match="being written"), writing(Path("db")):
            pass
        queries.append(None)
        return search(*arguments, **options)

    take("a.pgn", games(1, 2))
    queries = []
    for module, name in ((duckdb, "connect"), (native, "games_along")):
        monkeypatch.setattr(module, name, partial(try_to_write_before, getattr(module, name)))
    change()
    assert queries


def noted(number, note, **changes):
    return game(number, moves=f"{line(12, number)} {{{note}}}", **changes)


def test_a_richer_copy_takes_a_bare_ones_place():
    take("bare.pgn", games(1, 2))
    report = take("rich.pgn", game(3) + noted(2, "deep", White="Amber,A"), skip_duplicates=True)
    assert (counts(report), report.duplicates) == ((1, 1, 0), 0)
    assert stored("round::INT, source, source_line") == {
        1: (1, "bare.pgn", 1),
        2: (2, "rich.pgn", 10),
        3: (3, "rich.pgn", 1),
    }
    assert counts(take("bare.pgn", game(4) + game(1) + game(2, WhiteElo=2100))) == (1, 0, 0)
    assert query("SELECT game_id, text FROM comments") == [(2, "deep")]
    assert pgnlake.remove("db", source="rich.pgn").games_removed == 1
    assert stored("source")[2] == "bare.pgn"


def test_copies_with_other_notes_are_both_kept():
    take("a.pgn", noted(1, "one"))
    assert take("b.pgn", noted(1, "two", White="Amber,A"), skip_duplicates=True).games == 1


def test_a_game_that_a_relative_has_counts_as_a_duplicate():
    take("a.pgn", games(1, 2))
    assert take("b.pgn", games(3, 1, 2), skip_duplicates=True).duplicates == 2


def test_removed_duplicates_stay_out_and_their_sources_hold_the_copies_that_were_kept(run):
    take("a.pgn", games(1, 2, 1))
    take("b.pgn", game(3) + noted(2, "deep", White="Amber,A"))
    assert run("duplicates", "db", "--remove", "--limit", "1").status == 2
    assert run("duplicates", "db", "--remove").out == "Removed 2 duplicates from db\n"
    assert stored() == {1: 1, 4: 3, 5: 2}
    assert counts(take("a.pgn", games(4, 1, 2, 1))) == (1, 0, 0)
    assert pgnlake.remove("db", source="b.pgn").games_removed == 1
    assert rounds() == [1, 2, 4]
    assert pgnlake.remove_duplicates("db").games_removed == 0


def test_a_project_that_has_moved_keeps_its_sources(monkeypatch):
    save("old/a.pgn", games(1, 2))
    save("old/b.pgn", games(3, 4))
    monkeypatch.chdir("old")
    pgnlake.import_pgn("db", ["a.pgn", "b.pgn"])
    monkeypatch.chdir("..")
    monkeypatch.chdir(Path("old").rename("new"))
    assert counts(pgnlake.import_pgn("db", ["a.pgn", save("b.pgn", games(5, 3, 4))])) == (1, 0, 0)
    assert take("a.pgn", games(2), prune=True).pruned == 1
    assert pgnlake.remove("db", source="b.pgn").games_removed == 3


def test_removing_a_source_says_why_its_games_stay():
    for name, text in (("a.pgn", games(1, 2)), ("copy.pgn", games(1, 2)), ("b.pgn", games(1, 3))):
        take(name, text)
    assert pgnlake.remove("db", source=["copy.pgn", "b.pgn"]).notes == [
        "1 of the games of b.pgn stay, since other sources brought them",
        "the games of copy.pgn stay, since it is a copy of a.pgn",
    ]


def test_a_missing_game_that_is_removed_is_missing_no_more():
    take("a.pgn", games(1, 2, 3))
    take("a.pgn", games(1))
    pgnlake.remove("db", where="round = '2'")
    assert pgnlake.import_pgn("db", "a.pgn").missing == 1
