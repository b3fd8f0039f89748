"""A database held at one commit, with what the page needs beyond the public methods. It is not exported."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np

from pgnlake.queries.output.export import pgn_pieces
from pgnlake.queries.players.lookup import people_meant
from pgnlake.queries.search.plan import Plan
from pgnlake.queries.search.ranking import RankedSearch as RankedSearch
from pgnlake.queries.search.selection import Selection
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.matches import match_id

from ._database import Database
from ._players import people_to_choose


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
        return people_to_choose(self._pinned, text, limit)

    def count_people_meant(self, text: str) -> int:
        return len(people_meant(self._pinned.people, text))

    def match_ids(self, game_ids: Sequence[int]) -> dict[int, int]:
        """Return the match of each of these games that exists. A game that is not bughouse is a match of its own."""
        batches = self._pinned.partitions.games(["board"], np.sort(np.array(game_ids, np.int64)))
        return {row["game_id"]: match_id(row["game_id"], row["board"]) for each in batches for row in each.to_pylist()}

    def pgn_pieces(self, game_ids: Sequence[int]) -> Generator[memoryview, None, None]:
        """Yield the PGN of these games in order of id, cut only between matches."""
        with self._pinned.connection() as connection:
            for _, piece in pgn_pieces(connection, self._pinned.manifest, np.sort(np.array(game_ids, np.int64)), "san"):
                yield piece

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
