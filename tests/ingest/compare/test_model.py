"""Random runs of all that people do to files and databases, against a plain model of the rules for sources.

PGNLAKE_RUNS sets how many runs there are, and PGNLAKE_SEED which.
"""

import gzip
import io
import os
import random
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import chess
from helpers.commits import assert_tidy, tiny_pages
from helpers.support import rows
from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import pgnlake
from pgnlake._sources import import_without_duplicates
from pgnlake.ingest.import_options import ImportOptions
from pgnlake.ingest.importer import import_inputs
from pgnlake.ingest.sources.inputs import find_inputs

WHOLE = 12
CONDITIONS = {None: lambda n: True, "round::INT % 2 = 0": lambda n: n % 2 == 0, "round::INT % 3 > 0": lambda n: n % 3}

numbers = st.integers(0, 9999)
conditions = st.sampled_from([None, None, *CONDITIONS])


@cache
def moves_of(number):
    rng, board = random.Random(number), chess.Board()
    while board.ply() < WHOLE:
        board.push(rng.choice([move for move in sorted(board.legal_moves, key=str) if not board.gives_check(move)]))
    return board.move_stack


@dataclass(frozen=True)
class Game:
    number: int
    plies: int = WHOLE
    rating: int = 2000
    is_respelt: bool = False

    def __str__(self):
        result = "1-0" if self.plies == WHOLE else "*"
        tags = {"Event": "Open", "Date": "2024.05.06", "Round": self.number}
        tags |= {"White": "Amber,A" if self.is_respelt else "Amber, Ada", "Black": "Birch, Ben", "Result": result}
        tags |= {"WhiteElo": self.rating} | (
            {"Link": f"https://example.org/{self.number}"} if self.number % 4 < 2 else {}
        )
        moves = chess.Board().variation_san(moves_of(self.number)[: self.plies])
        return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} {{note}} {result}\n\n"


@dataclass
class Source:
    family: object = field(default_factory=object)
    held: dict = field(default_factory=dict)
    """By number: the game as this source had it, and its line."""
    removed: set = field(default_factory=set)
    ends: tuple = ()
    whole: list = field(default_factory=list)
    """Its games, if its last reading had no condition."""


@dataclass
class Stored:
    plies: int
    ratings: set
    """It has one of these."""
    game_id: int | None = None
    black: str = "Birch, Ben"


def text_of(games):
    return "".join(map(str, games)).encode()


def pick(choices, number):
    return sorted(choices)[number % len(choices)]


class Library(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.db = self.folder / "db"
        self.files, self.sources, self.stored = {}, {}, {}
        self.count = self.last_id = 0
        self.is_checked = True
        self.patches = ExitStack()

    def teardown(self):
        try:
            found = pgnlake.verify(self.db) if self.db.exists() else None
            if found:
                assert (found.damaged, found.rebuilt) == ({}, {})
                assert_tidy(self.db)
        finally:
            self.patches.close()
            shutil.rmtree(self.folder)

    def next_number(self):
        self.count += 1
        return self.count

    def new_games(self, count):
        return [Game(number, (WHOLE, WHOLE, 4)[number % 3]) for number in (self.next_number() for _ in range(count))]

    def new_name(self):
        number = self.next_number()
        return str(self.folder / f"{number}.pgn{'.gz' * (number % 4 == 0)}")

    def save(self, name, games, text=None):
        self.files[name] = games
        text = text_of(games) if text is None else text
        Path(name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)

    # What happens to files.

    @initialize(compact=st.booleans(), commit_seconds=st.sampled_from([0, 100]), is_paged=st.booleans())
    def begin(self, compact, commit_seconds, is_paged):
        self.options = {"compact": compact, "commit_seconds": commit_seconds, "segment_plies": 40, "chunk_bytes": 600}
        if is_paged:
            self.patches.enter_context(tiny_pages())
            self.options["segment_plies"] = 80  # so that there is room to merge
        self.write(4)
        self.import_files([0], None, False, False)

    @rule(count=st.integers(1, 6))
    def write(self, count):
        self.save(self.new_name(), self.new_games(count))

    @rule(
        file=numbers,
        place=numbers,
        how=st.sampled_from(["append", "prepend", "play", "correct", "drop", "reorder"]),
        imports=st.booleans(),
    )
    def change(self, file, place, how, imports):
        name = pick(self.files, file)
        games = self.files[name][:]
        row = place % len(games)
        if how == "append":
            games += self.new_games(2)
        elif how == "prepend":
            games[:0] = self.new_games(2)
        elif how == "play":
            games = [replace(game, plies=min(game.plies + 4, WHOLE)) for game in games]
        elif how == "correct":
            games[row] = replace(games[row], rating=2000 + self.next_number())
        elif how == "drop" and len(games) > 1:
            del games[row]
        else:
            random.Random(place).shuffle(games)
        self.save(name, games)
        if imports:
            self.import_files([file], None, False, False)

    @rule(file=numbers, moves=st.booleans())
    def copy_or_rename(self, file, moves):
        name = pick(self.files, file)
        self.save(self.new_name(), self.files[name])
        if moves:
            del self.files[name]
            Path(name).unlink()

    # What happens to the database.

    @rule(files=st.lists(numbers, min_size=1, max_size=3), where=conditions, prune=st.booleans(), skips=st.booleans())
    def import_files(self, files, where, prune, skips):
        names, games_before = [], len(self.stored)
        for name in dict.fromkeys(pick(self.files, file) for file in files):
            if self.read(name, self.files[name], where):
                names.append(name)
        if not names:
            return
        added = len(self.stored) - games_before
        gone = {
            name: self.sources[name].held.keys()
            - self.sources[name].removed
            - {game.number for game in self.files[name]}
            for name in names
        }
        pruned = self.let_go(gone) if prune else 0
        report = self.run_import(names, where=where, prune=prune, skip_duplicates=skips)
        assert (report.games, report.pruned, report.failures) == (added, pruned, [])
        assert report.missing == (0 if prune else sum(map(len, gone.values())))

    @rule(file=numbers, where=conditions)
    def pipe(self, file, where):
        games = self.files[pick(self.files, file)]
        if self.read(f"<stdin> {self.next_number()}", games, where):
            self.run_pipe(text_of(games), where=where)

    @rule(file=numbers, place=numbers, is_pipe=st.booleans())
    def import_cut_text_and_then_the_whole(self, file, place, is_pipe):
        games = self.files[name := pick(self.files, file)]
        text, first_size = text_of(games), len(text_of(games[:1]))
        size = first_size + place % (len(text) - first_size + 1)
        begun = [game for row, game in enumerate(games) if len(text_of(games[:row])) < size]
        source = f"<stdin> {self.next_number()}" if is_pipe else name
        if self.relatives(source, begun, begun[:-1] or begun, is_cut=True) is None or not self.read(
            source, games, None
        ):
            return
        for part in (text[:size], text):
            if is_pipe:
                self.run_pipe(part)
            else:
                self.save(name, games, part)
                self.run_import([name])

    @rule(place=numbers)
    def import_a_respelt_copy(self, place):
        whole = [number for number, game in self.stored.items() if game.plies == WHOLE and game.black == "Birch, Ben"]
        if whole:
            name, copy = self.new_name(), Game(pick(whole, place), is_respelt=True)
            self.save(name, [copy])
            del self.files[name]
            if all(
                copy.number not in each.held or not each.held[copy.number][0].is_respelt
                for each in self.sources.values()
            ):
                self.sources[name] = Source(held={copy.number: (copy, 1)})
                assert self.run_import([name], skip_duplicates=True).duplicates == 1

    @precondition(lambda self: self.stored)
    @rule(place=numbers)
    def edit(self, place):
        number = pick(self.stored, place)
        self.stored[number].black = f"Cedar, Cy {self.next_number()}"
        change = pgnlake.edit(self.db, where=f"round = '{number}'", set={"Black": self.stored[number].black})
        assert change.games_edited == 1
        self.is_checked = False

    @precondition(lambda self: self.stored)
    @rule(place=numbers)
    def remove_by_condition(self, place):
        number = pick(self.stored, place)
        del self.stored[number]
        for source in self.sources.values():
            source.removed |= source.held.keys() & {number}
        assert pgnlake.remove(self.db, where=f"round = '{number}'").games_removed == 1
        self.is_checked = False

    @rule(place=numbers)
    def remove_source(self, place):
        if names := [name for name in self.sources if not name.startswith("<")]:
            name = pick(names, place)
            expected = self.let_go({name: set(self.sources[name].held)})
            del self.sources[name]
            assert pgnlake.remove(self.db, source=name).games_removed == expected
            self.is_checked = False

    @rule()
    def optimize(self):
        pgnlake.optimize(self.db)
        self.is_checked = False

    def run_import(self, names, **options):
        self.is_checked = False
        options = ImportOptions(**self.options, **options)
        run = import_without_duplicates if options.skip_duplicates else import_inputs
        report = run(self.db, find_inputs(names), options, lambda *progress: None)
        note(f"{report}".replace(f"{self.folder}/", ""))
        return report

    def run_pipe(self, text, **options):
        with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(text))):
            self.run_import(["-"], **options)

    # The model.

    def relatives(self, name, games, seen_games, is_cut=False):
        """The sources that have some of these games; None if one of them is not sure to be known for a relative."""
        own = self.sources.get(name, Source())
        numbers = {game.number for game in games}
        sharing = [each for each in self.sources.values() if each is not own and numbers & each.held.keys()]
        seen = {game.number for game in seen_games}
        games = seen_games if is_cut else games  # its last game may be too broken to count

        def is_edition_of(known):
            has_link = any(game.number % 4 < 2 and game.number in known.held for game in games)
            has_all = len(known.whole) > 1 and set(known.whole) <= set(games)
            return seen.intersection(known.ends) and (has_link or has_all or known.whole[:1] == games[:1])

        families = {own.family} | {each.family for each in filter(is_edition_of, sharing)}
        return sharing if all(each.family in families for each in sharing) else None

    def read(self, name, games, where):
        """Rules 1 and 2. Does nothing, and returns False, where the rules leave games to --skip-duplicates."""
        lines = {game.number: 1 + text_of(games[:row]).count(b"\n") for row, game in enumerate(games)}
        games, seen_games = [game for game in games if CONDITIONS[where](game.number)], games
        relatives = self.relatives(name, games, seen_games)
        if relatives is None:
            return False
        note(f"{Path(name).name} gives {[(game.number, game.plies, game.rating) for game in games]}")
        source = self.sources.setdefault(name, Source())
        families = {each.family for each in relatives}
        for each in self.sources.values():
            each.family = source.family if each.family in families else each.family
        for game in games:
            number, stored = game.number, self.stored.get(game.number)
            earlier = source.held[number][0] if number in source.held else None
            if any(number in each.removed for each in (source, *relatives)):
                source.removed.add(number)
            elif stored is None:
                self.stored[number] = Stored(game.plies, {game.rating})
            elif game.plies > stored.plies or (game.plies == stored.plies and earlier and earlier != game):
                stored.plies, stored.ratings = game.plies, {game.rating}
            elif game.plies == stored.plies and not earlier:
                stored.ratings.add(game.rating)  # a new source may have the later rating, or an earlier one
            source.held[number] = game, lines[number]
        source.whole = [] if where else games
        source.ends = tuple(game.number for game in (*games[:1], *games[-1:]))
        return True

    def let_go(self, numbers_by_source):
        """Rule 3. Returns how many games go."""
        for name, numbers in numbers_by_source.items():
            self.sources[name].held = {n: each for n, each in self.sources[name].held.items() if n not in numbers}
        held = {number for source in self.sources.values() for number in source.held.keys() - source.removed}
        going = self.stored.keys() - held
        for number in going:
            del self.stored[number]
        return len(going)

    @invariant()
    def the_database_is_as_the_model_says(self):
        if self.is_checked:
            return
        self.is_checked = True
        with pgnlake.open(self.db) as db:
            found = rows(db, "SELECT round::INT, game_id, ply_count, white_elo, black, source, source_line FROM games")
            [[comments, moves]] = rows(db, "SELECT count(*), (SELECT count(*) FROM moves) FROM comments")
            assert db.find(moves="")["game_id"].to_pylist() == sorted(row[1] for row in found)
            assert db.info().errors == 0
        assert sorted(row[0] for row in found) == sorted(self.stored)
        assert (comments, moves) == (len(found), sum(game.plies for game in self.stored.values()))
        for number, game_id, plies, rating, black, name, line in found:
            stored = self.stored[number]
            assert (plies, black) == (stored.plies, stored.black)
            assert rating in stored.ratings
            assert game_id == stored.game_id if stored.game_id else game_id > self.last_id
            stored.game_id, stored.ratings = game_id, {rating}
            # Rule 4. Which pipe is which is not modelled.
            holders = [each for key, each in self.sources.items() if key == name or key[0] == name[0] == "<"]
            assert line in [each.held[number][1] for each in holders if number in each.held]
        self.last_id = max([self.last_id, *(row[1] for row in found)])


TestLibrary = seed(int(os.environ.get("PGNLAKE_SEED", "12")))(Library).TestCase
TestLibrary.settings = settings(
    max_examples=int(os.environ.get("PGNLAKE_RUNS", "8")),
    stateful_step_count=30,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
