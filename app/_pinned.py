"""A database held at one commit, with what the page needs beyond the public methods. It is not exported."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

import numpy as np

from pgnlake.queries.output.export import pgn_pieces
from pgnlake.queries.players.grouping import Person
from pgnlake.queries.players.lookup import people_listed, people_meant
from pgnlake.queries.search.game_list import RankedSearch as RankedSearch
from pgnlake.queries.search.plan import Plan
from pgnlake.queries.search.selection import Selection
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import QueryError
from pgnlake.store.matches import match_id

from ._database import Database


class PinnedDatabase(Database):
    def __init__(self, database: Database, snapshot: Snapshot) -> None:
        self._reader = database._reader
        self._pinned = snapshot
        self.name = snapshot.folder.name
        self.commit = str(hash(snapshot.stamp))
        """It changes with each commit."""

    def rank(self, selection: Selection) -> RankedSearch:
        return RankedSearch(self._pinned, Plan(selection))

    def people_to_choose(self, text: str, limit: int) -> list[dict[str, Any]]:
        """Return the rows of `players`, each with a `text` that means that person alone."""
        people = people_listed(self._pinned.people, text, limit)
        return [{"text": self._unique_text(person)} | person.to_row() for person in people]

    def count_people_meant(self, text: str) -> int:
        return len(people_meant(self._pinned.people, text))

    def match_ids(self, game_ids: Sequence[int]) -> dict[int, int]:
        """Return the match of each of these games that exists. A game that is not bughouse is a match of its own."""
        batches = self._pinned.partitions.games(["board"], np.sort(np.array(game_ids, np.int64)))
        return {row["game_id"]: match_id(row["game_id"], row["board"]) for each in batches for row in each.to_pylist()}

    def pgn_pieces(self, game_ids: Sequence[int]) -> Iterator[memoryview]:
        """Yield the PGN of these games in order of id, cut only between matches."""
        return (piece for _, piece in pgn_pieces(self._pinned, np.sort(np.array(game_ids, np.int64)), "san"))

    def _unique_text(self, person: Person) -> str:
        """Return a text that a search takes for this person: a name where that is enough, since it reads better."""
        for text in [person.name, *([str(person.fide_id)] if person.fide_id else person.names)]:
            with suppress(QueryError):
                if self._pinned.player(text).person.spellings == person.spellings:
                    return text
        return f"={person.name}"

    def _snapshot(self) -> AbstractContextManager[Snapshot]:
        return nullcontext(self._pinned)


@contextmanager
def pin(database: Database) -> Iterator[PinnedDatabase]:
    """Lend the database as it is now. Every call in the block sees the same commit."""
    with database._snapshot() as snapshot:
        yield PinnedDatabase(database, snapshot)


def check_selection(selection: Selection) -> None:
    """Raise UsageError or QueryError for a wrong option, a material or a pattern included. It reads no database."""
    _ = Plan(selection).scan
