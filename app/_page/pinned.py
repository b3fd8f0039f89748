"""A database held at one commit, with what the page needs beyond the public methods."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import numpy as np

from pgnlake._database import Database
from pgnlake.queries.output.export import PgnBatch, Wanted
from pgnlake.queries.output.export_options import ExportOptions
from pgnlake.queries.output.game_order import ordered_batches
from pgnlake.queries.players.grouping import Person
from pgnlake.queries.players.lookup import people_listed, people_meant
from pgnlake.queries.search.plan import Plan
from pgnlake.queries.search.ranking import ORDERS as ORDERS
from pgnlake.queries.search.ranking import RankedSearch as RankedSearch
from pgnlake.queries.search.selection import Selection
from pgnlake.queries.snapshot import Snapshot
from pgnlake.store.errors import QueryError, UsageError


class PinnedDatabase(Database):
    def __init__(self, database: Database, snapshot: Snapshot) -> None:
        self._reader = database._reader
        self._pinned = snapshot
        self.name = snapshot.folder.name
        self.commit = str(hash(snapshot.stamp))
        """It changes with each commit."""

    @property
    def is_indexed(self) -> bool:
        return self._pinned.partitions.is_indexed

    def rank(self, selection: Selection, order: str | None = None) -> RankedSearch:
        """`order` is one of ORDERS, by default the players' ratings."""
        return RankedSearch(self._pinned, Plan(selection), order or "rating")

    def people_to_choose(self, text: str, limit: int) -> list[dict[str, Any]]:
        """Return the rows of `players`, each with a `text` that means that person alone."""
        people = people_listed(self._pinned.people, text, limit)
        return [{"text": self._unique_text(person)} | person.to_row() for person in people]

    def count_people_meant(self, text: str) -> int:
        return len(people_meant(self._pinned.people, text))

    def pgn_texts(self, game_ids: Sequence[int], max_bytes: int) -> Iterator[memoryview]:
        """Yield the PGN of these games, in this order. Raises UsageError if one is missing, or past `max_bytes`."""
        ids = np.array(game_ids, np.int64)
        if sum(map(len, self._pinned.partitions.games([], np.sort(ids)))) < len(ids):
            raise UsageError("That game is not in the database. It may have been removed.")
        batches = ordered_batches(self._pinned, Wanted(ids), ExportOptions(), partial(_up_to, max_bytes))
        return (batch.text for batch in batches)

    def _unique_text(self, person: Person) -> str:
        """Return a text that a search takes for this person: a name where that is enough, since it reads better."""
        for text in [person.name, *([str(person.fide_id)] if person.fide_id else person.names)]:
            with suppress(QueryError):
                if self._pinned.player(text).person.spellings == person.spellings:
                    return text
        return f"={person.name}"

    def _snapshot(self) -> AbstractContextManager[Snapshot]:
        return nullcontext(self._pinned)


def _up_to(max_bytes: int, batches: Iterator[PgnBatch]) -> Iterator[PgnBatch]:
    size = 0
    for batch in batches:
        size += len(batch.text)
        if size > max_bytes:
            raise UsageError(f"These games come to over {max_bytes >> 20} MiB. Narrow the search.")
        yield batch


@contextmanager
def pin(database: Database) -> Iterator[PinnedDatabase]:
    """Lend the database as it is now. Every call in the block sees the same commit."""
    with database._snapshot() as snapshot:
        yield PinnedDatabase(database, snapshot)


def check_selection(selection: Selection) -> None:
    """Raise UsageError or QueryError for a wrong option, a material or a pattern included. It reads no database."""
    _ = Plan(selection).scan
