"""A PGN file or a pipe in the place of a database gives what its import would."""

import gzip
import io
import os
import pickle
import random
import tempfile
import threading
from pathlib import Path

import pyarrow as pa
import pytest
from helpers.cases import CASES, load, pgn_of
from helpers.command_line import CLASSICS, CLUB, child, posix_only, wait_for
from helpers.support import numbered_games, write_pgn
from helpers.trees import random_tree

import pgnlake
from pgnlake.ingest import import_options, passing_segments
from pgnlake.queries.search import one_pass


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files, which must end up empty."""
    monkeypatch.chdir(tmp_path)
    Path("temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    yield
    assert not list((tmp_path / "temporary").iterdir())


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """A file, and its database."""
    folder, rng = tmp_path_factory.mktemp("source"), random.Random(6)
    trees = "".join(f"{random_tree(rng)}\n\n" for _ in range(20))
    text = "\n\n".join(
        [CLASSICS.read_text(), CLUB, trees, '[Variant "Bughouse"]\n\n1A. e4 1B. d4 *', CLASSICS.read_text()]
    )
    pgnlake.import_pgn(folder / "db", write_pgn(folder / "games.pgn", text))
    return folder / "games.pgn", folder / "db"


def exported(place, **options):
    with pgnlake.open(place, on_note=id) as db:
        notes = []
        return db.export(text := io.BytesIO(), on_note=notes.append, **options), text.getvalue(), notes


@pytest.mark.parametrize(
    "options",
    [
        {"no_comments": True, "plies": 9},
        {"where": ["year < 1900", "ply_count > 40"], "limit": 3},
        {"where": "board = 'B' OR result = '0-1'"},
        {"since": "1851-06-15", "pattern": "check", "mark": True, "every": True},
        {"motif": "sacrifice", "format": "epd", "unique": True},
        {"pattern": "move:x", "variations": True, "from_match": True, "limit": 20},
        {"plies": 2, "format": "html", "unique": True},
        {"player": "Anderssen"},
        {"where": "ply_count > (SELECT avg(ply_count) FROM games)"},
        {"order_by": "ply_count", "limit": 4},
    ],
    ids=str,
)
def test_an_export_is_the_same_a_part_at_a_time(both, monkeypatch, options):
    small = import_options.ImportOptions
    monkeypatch.setattr(import_options, "ImportOptions", lambda **given: small(**given, chunk_bytes=6000))
    monkeypatch.setattr(passing_segments, "_FIRST_BYTES", 1)
    assert exported(both[0], **options) == exported(both[1], **options)
    assert exported(both[1], **options)[0] > 0


def test_a_split_goes_on_from_part_to_part(both, monkeypatch):
    small = import_options.ImportOptions
    monkeypatch.setattr(import_options, "ImportOptions", lambda **given: small(**given, chunk_bytes=6000))
    monkeypatch.setattr(passing_segments, "_FIRST_BYTES", 1)
    for number, options in enumerate([{"split_every": 7}, {"split_by": "result"}]):
        for place in both:
            with pgnlake.open(place, on_note=id) as db:
                db.export(f"{place.stem}{number}", **options)
        ours, theirs = ({each.name: each.read_bytes() for each in Path(f"{x.stem}{number}").iterdir()} for x in both)
        assert ours == theirs != {}


def test_the_columns_that_are_tested_early_are_the_same_without_the_moves():
    pgns = [pgn_of(case) for path in sorted(CASES.glob("*.json")) for case in load(path) if case["games"]]
    sources = [write_pgn(Path(f"{number}.pgn"), pgn) for number, pgn in enumerate(pgns)]
    row = f"hash({', '.join(sorted(one_pass._TAG_COLUMNS))})"
    pgnlake.import_pgn("all", sources, compact=True)
    with pgnlake.open("all") as db:
        hashes = db.sql(f"SELECT DISTINCT {row} FROM games")[0].to_pylist()
    assert pgnlake.import_pgn("others", sources, where=f"{row} NOT IN ({', '.join(map(str, hashes))})").games == 0


@pytest.mark.parametrize(
    "command",
    [
        ["sql", "SELECT white, count(*) FROM games JOIN moves USING (game_id) GROUP BY ALL ORDER BY ALL"],
        ["find", "--moves", "1. e4 e5", "--player", "Anderssen"],
        ["explore", "--variations"],
        ["novelties"],
        ["export", "--where", "year > 1900"],
    ],
    ids=lambda command: command[0],
)
def test_a_command_takes_a_file_or_standard_input(both, run, monkeypatch, command):
    name, *arguments = command
    wanted = run(name, both[1], *arguments).out
    with both[0].open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert run(name, "-", *arguments)[:2] == run(name, both[0], *arguments)[:2] == (0, wanted)


def test_errors_in_the_games_are_told_of(run):
    for command in ("find", "export"):
        status, _, err = run(command, write_pgn(Path("club.pgn"), CLUB))
        assert (status, err) == (
            0,
            "The games have 1 error; a game is kept up to its error. pgnlake check lists them\n",
        )


def test_an_encoding_can_be_named(run):
    write_pgn(Path("a.pgn"), '[White "Таль"]\n\n1. e4 *'.encode("cp1251"))
    assert "--encoding" in run("export", "a.pgn").err
    assert "Таль" in run("export", "a.pgn", "--encoding", "cp1251").out


@pytest.mark.parametrize("command", [["find", "--count"], ["export", "-o", "out.pgn"]], ids=["find", "export"])
@pytest.mark.parametrize(
    "data", [gzip.compress(numbered_games(0, 999).encode())[:-900], b"%PDF-1.7"], ids=["cut", "pdf"]
)
def test_a_damaged_source_gives_no_answer(run, command, data):
    status, out, err = run(command[0], write_pgn(Path("a.pgn"), data), *command[1:])
    assert (status, out, Path("out.pgn").exists()) == (1, "", False)
    assert err.startswith("pgnlake: a.pgn: ")


def test_the_source_is_not_overwritten_and_a_wrong_name_is_told(run):
    source = write_pgn(Path("club.pgn"), CLUB)
    assert "the games are read from it" in run("export", source, "-o", "./club.pgn").err
    assert source.read_text() == CLUB
    assert run("find", "absent.pgn").err == "pgnlake: absent.pgn: no such file or folder\n"
    assert "give the query as an argument" in run("sql", "-").err


def test_in_python_a_file_is_read_once_and_can_be_sent_to_another_process():
    with pgnlake.open(source := write_pgn(Path("a.pgn"), numbered_games(0, 5))) as db:
        assert db.export(io.BytesIO()) == db.count() == 5
        source.unlink()
        with pickle.loads(pickle.dumps(db)) as copy:
            assert db.export(io.BytesIO()) == copy.count() == 5
    with pytest.raises(pgnlake.DatabaseError, match="closed"):
        db.count()


@posix_only
def test_games_come_out_of_a_pipe_while_more_are_going_in(monkeypatch):
    monkeypatch.setenv("TMPDIR", tempfile.gettempdir())
    games, has_output = numbered_games(0, 10_000).encode(), threading.Event()
    with child("export", "-", "--threads", "1", "--where", "white LIKE '%77'") as process:

        def feed():
            for _ in range((200 << 20) // len(games)):
                if not has_output.is_set():
                    process.stdin.write(games)
            process.stdin.close()

        (feeder := threading.Thread(target=feed)).start()
        first = os.read(process.stdout.fileno(), 6)
        was_feeding = feeder.is_alive()
        has_output.set()
        process.stdout.read()
        assert (first, was_feeding, process.wait()) == (b"[Event", True, 0)


def test_the_file_that_standard_output_goes_to_is_not_read():
    write_pgn(Path("a.pgn"), CLUB)
    refusal = pytest.raises(pgnlake.OutputError, match="read from it")
    with Path("merged.pgn").open("wb") as merged, pgnlake.open("*.pgn") as db, refusal:
        db.export(merged)


@pytest.mark.parametrize(("command", "printed"), [(["export", "-"], ""), (["find", "-", "--count"], "0\n")])
def test_an_empty_pipe_has_no_games(run, monkeypatch, command, printed):
    with write_pgn(Path("empty"), "").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert run(*command) == (0, printed, "")


def test_a_table_can_be_opened_but_not_its_text(run):
    with pgnlake.open(pa.table({"White": ["Ann"], "movetext": ["1. e4"]})) as db:
        assert db.export("out.pgn") == 1
    write_pgn(Path("a.csv"), 'White,movetext\nAnn,"1. e4 *\n\n[White ""Bo""]\n\n1. d4 *"\n')
    assert "a CSV table" in run("find", "a.csv").err


@pytest.mark.parametrize(
    "command",
    [["verify", "URL"], ["import", "URL", "a.pgn"], ["export", "a.pgn", "URL"], ["export", "a.pgn", "-o", "URL"]],
)
def test_a_url_in_the_wrong_place_is_refused_without_its_secrets(run, command):
    write_pgn(Path("a.pgn"), CLUB)
    status, out, err = run(*(each.replace("URL", "http://bob:SECRET@127.0.0.1/a.pgn?sig=SECRET") for each in command))
    assert (status, "SECRET" in out + err, "http://127.0.0.1/a.pgn" in err) == (2, False, True)
    assert sorted(path.name for path in Path().iterdir()) == ["a.pgn", "temporary"]


@posix_only
def test_a_command_that_is_terminated_leaves_nothing(monkeypatch):
    monkeypatch.setenv("TMPDIR", tempfile.gettempdir())
    with child("export", "-", "--split-every", "9", "-o", "parts") as process:
        process.stdin.write(CLUB.encode())
        process.stdin.flush()
        wait_for("parts/.pgnlake-*")
        process.terminate()
        assert process.wait(60) == 143
    assert not Path("parts").exists()
