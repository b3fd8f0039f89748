"""The databases that a release wrote give the answers that it gave."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from helpers.commits import assert_tidy, before_each_step
from helpers.export_format import assert_export_format
from helpers.library import counts, game, query, rounds, save, stored
from helpers.round_trip import assert_same_games, exported, unplayed_games
from helpers.support import ROOT, contents_of

import pgnlake
from pgnlake.ingest.write import merged_runs
from pgnlake.store.commit.transaction import writing
from pgnlake.store.manifest import read_manifest

FROZEN = ROOT / "tests/stored/release-1"
NAMES = ("default", "merged", "gaps", "copies", "unfinished")
NEW_EXPLORE_COLUMNS = ["mover_elo", "performance", "score"]


def assert_answers_as_released(name):
    answers = runpy.run_path(str(FROZEN / "questions.py"))["answers"]
    columns, expected = (json.loads((FROZEN / f"{each}.json").read_text()) for each in ("columns", name))
    found = answers(name, columns)
    # These have changed since, as the changelog says, and have tests of their own.
    for each in (found, expected):
        del each["export"], each["view player_games"]["fide_id"]
    for row in (row for question, rows in found.items() if question.startswith(("explore", "rated")) for row in rows):
        assert [row.popitem()[0] for _ in NEW_EXPLORE_COLUMNS] == NEW_EXPLORE_COLUMNS[::-1]
    assert found == expected


@pytest.fixture(autouse=True)
def thawed(tmp_path, monkeypatch):
    """The working folder holds each database and its sources, as /games did."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(FROZEN / "sources", ".", dirs_exist_ok=True)
    for name in NAMES:
        manifest = Path(shutil.copytree(FROZEN / name, name), "manifest.json")
        manifest.write_text(manifest.read_text().replace('"/games/', json.dumps(f"{tmp_path.resolve()}/")[:-1]))


@pytest.mark.parametrize("name", NAMES)
def test_a_released_database_gives_its_answers(name):
    assert_answers_as_released(name)
    found = pgnlake.verify(name)
    assert (found.damaged, found.rebuilt) == ({}, {})
    pgnlake.optimize(name, compact=name == "default", index=True)
    assert_answers_as_released(name)


@pytest.mark.parametrize("name", NAMES)
def test_the_export_of_a_released_database_has_all_that_its_views_do(imported, name):
    with pgnlake.open(name) as db:
        text = exported(db)
        assert_export_format(text, unplayed=unplayed_games(db))
        again = imported(text)
        assert_same_games(db, again)
    assert exported(again) == text


def test_each_side_of_a_released_game_keeps_the_id_that_its_tag_gave():
    sides = """SELECT if(color = 'white', white_fide_id, black_fide_id) AS tagged, fide_id
        FROM player_games JOIN games USING (game_id) WHERE tagged IS NOT NULL"""
    ids = query(sides, "default")
    assert len(ids) > 0
    assert [tagged for tagged, _ in ids] == [fide_id for _, fide_id in ids]


@pytest.mark.parametrize("name", ["default", "merged", "gaps", "unfinished"])
def test_the_migration_changes_no_answer(name):
    assert pgnlake.remove(name, where="false").games_removed == 0
    assert json.loads(Path(name, "manifest.json").read_text())["is_traced"]
    assert_answers_as_released(name)


@pytest.mark.parametrize(
    "write",
    [
        pgnlake.optimize,
        lambda name: pgnlake.import_pgn(name, save("new.pgn", game(100))),
        lambda name: pgnlake.edit(name, where="game_id = 1", set={"Site": "Here"}),
    ],
    ids=["optimize", "import", "edit"],
)
def test_searches_say_how_to_rebuild_a_released_index_until_a_write_has_done_so(write):
    def notes_of_a_search():
        notes = []
        with pgnlake.open("merged") as db:
            assert db.count(moves="", on_note=notes.append) >= 300
            return notes, db.info().indexed_games == db.info().games

    old_runs = set(Path("merged/index").iterdir())
    pgnlake.remove("merged", where="game_id = 1", dry_run=True)
    [note], is_indexed = notes_of_a_search()
    assert (f"pgnlake optimize {Path('merged').resolve()}" in note, is_indexed) == (True, False)
    assert set(Path("merged/index").iterdir()) == old_runs
    write("merged")
    assert notes_of_a_search() == ([], True)
    assert old_runs.isdisjoint(Path("merged/index").iterdir())


def test_games_at_tells_of_a_released_index_too(caplog):
    with pgnlake.open("merged") as db:
        db.sql("FROM games")
        assert not caplog.messages
        db.sql("FROM games_at(fen_after('e4'))")
    assert ["pgnlake optimize" in message for message in caplog.messages] == [True]


def test_a_command_that_is_refused_leaves_a_released_database_as_it_was():
    before = {path: path.read_bytes() for path in [Path("merged/manifest.json"), *Path("merged").glob("*/*")]}
    with pytest.raises(pgnlake.QueryError):
        pgnlake.remove("merged", where="no_such_column = 1")
    with pytest.raises(pgnlake.SourceError):
        pgnlake.import_pgn("merged", save("bad.pgn", "1. e5 *"), strict=True)
    assert {path: path.read_bytes() for path in before} == before


def test_a_death_at_any_step_of_rebuilding_the_index_leaves_the_rest_to_the_next_writer(monkeypatch):
    def copy():
        copies.append(shutil.copytree("gaps", Path(f"dead{len(copies)}")))

    monkeypatch.setattr(merged_runs, "RUN_PLIES", 1)
    copies = []
    with before_each_step(copy), writing(Path("gaps")) as transaction:
        merged_runs.migrate_index(transaction)
    expected = contents_of("gaps")
    by_runs_left = {len(read_manifest(folder).format_1_runs): folder for folder in copies}
    assert len(by_runs_left) > 2
    assert all(contents_of(folder) == expected for folder in by_runs_left.values())
    for folder in copies:
        with writing(folder) as transaction:
            merged_runs.migrate_index(transaction)
        assert (transaction.base.format_1_runs, transaction.base.counts().indexed_games) == ([], 7)  # of 18
        assert_tidy(folder)


def texts_in(name):
    return [f"[Event{text}" for text in Path(name).read_text().split("[Event")[1:]]


def test_released_sources_are_known_as_they_were():
    imports = [
        ("default", ["rich.pgn", "club.pgn"], {}),
        ("merged", ["week1.pgn", "week2.pgn", "rich.pgn"], {}),
        ("gaps", ["club.pgn", "gone.pgn"], {}),
        ("gaps", ["strong.pgn"], {"where": "white_elo > 2200"}),
        ("gaps", ["respelt.pgn"], {"skip_duplicates": True}),
        ("copies", ["old.pgn", "same.pgn", "newer.pgn"], {}),
        ("unfinished", ["live.pgn"], {}),
    ]
    for name, sources, options in imports:
        assert counts(pgnlake.import_pgn(name, sources, **options)) == (0, 0, 0), (name, sources)


def test_a_released_source_that_has_changed_is_compared():
    before = stored("round, ply_count", "default")
    save("rich.pgn", game(100) + Path("rich.pgn").read_text().replace("2. Ke3", "2. Ke2"))
    assert counts(
        pgnlake.import_pgn("default", ["rich.pgn", save("new.pgn", "".join(texts_in("club.pgn")[::-1]))])
    ) == (1, 1, 0)
    assert stored("round, ply_count", "default") == before | {3: (None, 4), 20: ("100", 12)}


def test_games_that_the_release_removed_stay_out():
    save("club.pgn", "A title\n\n" + Path("club.pgn").read_text())
    save("gone.pgn", Path("gone.pgn").read_text() + " 1-0\n\n" + game(102))
    before = rounds("gaps")
    assert pgnlake.import_pgn("gaps", ["club.pgn", "gone.pgn"]).games == 1
    save("club.pgn", game(100) + "".join(texts_in("club.pgn")[::-1]))
    assert pgnlake.import_pgn("gaps", "club.pgn").games == 1
    assert rounds("gaps") == [*before, 100, 102]


def test_new_games_are_not_taken_for_those_that_the_release_removed():
    texts = texts_in("club.pgn")
    save("club.pgn", "".join([*texts[:11], game(100), game(101)]))
    assert pgnlake.import_pgn("gaps", "club.pgn").games == 2


def test_a_released_source_takes_another_condition():
    assert counts(pgnlake.import_pgn("gaps", "strong.pgn")) == (5, 0, 0)


@pytest.mark.parametrize("prunes", [False, True])
def test_duplicates_that_the_release_left_out_can_be_had_again(prunes):
    save("club.pgn", texts_in("club.pgn")[1])
    done = pgnlake.import_pgn("gaps", "club.pgn", prune=True) if prunes else pgnlake.remove("gaps", source="club.pgn")
    assert "respelt.pgn may have had" in done.notes[0]
    assert pgnlake.import_pgn("gaps", "respelt.pgn", skip_duplicates=True).games == 1


@pytest.mark.parametrize(
    ("sources", "removed"),
    [(["old.pgn"], 0), (["newer.pgn"], 6), (["old.pgn", "newer.pgn"], 6), (["old.pgn", "same.pgn"], 0)],
)
def test_released_copies_become_sources_of_their_own(sources, removed):
    assert pgnlake.remove("copies", source=sources).games_removed == removed
    for number, source, line in stored("round, source, source_line", "copies").values():
        assert Path(source).name not in sources
        assert Path(source).read_text().splitlines()[line + 1] == f'[Round "{number}"]'


def test_a_released_copy_that_is_gone_keeps_all_the_games_that_it_may_have_had():
    for name in ("old.pgn", "same.pgn", "newer.pgn"):
        Path(name).unlink()
    assert pgnlake.remove("copies", source="newer.pgn").games_removed == 0


def test_half_read_sources_go_on():
    save("live.pgn", Path("live.pgn").read_text() + " 3. Qe2 1-0\n\n" + game(100))
    assert counts(pgnlake.import_pgn("unfinished", ["live.pgn", "half.pgn"])) == (13, 1, 0)
    assert stored("ply_count", "unfinished")[4] == 5
    assert rounds("unfinished") == [*range(24), 100]


def test_a_released_database_can_be_repaired():
    next(Path("unfinished/games").glob("*0005-*")).unlink()
    assert pgnlake.verify("unfinished", repair=True).sources_to_import == ["half.pgn"]
    assert pgnlake.import_pgn("unfinished", ["live.pgn", "half.pgn"]).games == 20


@pytest.mark.parametrize(
    ("name", "sources"),
    [
        ("default", ["rich.pgn", "club.pgn"]),
        ("merged", ["week1.pgn", "week2.pgn", "rich.pgn"]),
        ("gaps", ["club.pgn", "gone.pgn"]),
        ("copies", ["old.pgn", "same.pgn", "newer.pgn"]),
    ],
)
def test_rereading_a_released_database_keeps_its_ids_and_removals(name, sources):
    before = stored("round, white, ply_count", name)
    assert "--reread" in pgnlake.import_pgn(name, sources).notes[0]
    pgnlake.import_pgn(name, sources, reread=True)
    assert stored("round, white, ply_count", name) == before
    assert not any("--reread" in note for note in pgnlake.import_pgn(name, sources).notes)
