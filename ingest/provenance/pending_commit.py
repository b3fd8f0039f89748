"""A database as its writer has changed it so far: its manifest, its sources' records and their stored entries."""

from msgspec.structs import replace

from pgnlake.ingest.report import Totals
from pgnlake.ingest.revise.revision import Reviser, Revision
from pgnlake.ingest.revise.stored_games import StoredGames
from pgnlake.ingest.write.segments import SegmentWriter
from pgnlake.store.commit.transaction import Transaction
from pgnlake.store.workers import Workers

from .holdings import Holdings


class PendingCommit:
    def __init__(self, transaction: Transaction, workers: Workers, *, compact: bool | None = None) -> None:
        """`compact` sets the layout of a database that is still empty."""
        self.transaction = transaction
        self.manifest = transaction.base if compact is None else replace(transaction.base, compact=compact)
        """Its `sources` and `holdings` are out of date until a commit: use `records` and `holdings` below."""
        self.writer = SegmentWriter(transaction.staging, workers, compact=self.manifest.compact)
        self.locate = transaction.staging.locate
        self.records = {record.name: record for record in self.manifest.sources}
        self.holdings = Holdings(transaction.staging, self.manifest.holdings)
        self.stored = StoredGames(transaction.staging)
        self._first_new_id = self.manifest.next_game_id

    def revise(self, revision: Revision) -> Totals:
        """Apply a revision. Return the totals that it removed of this writer's new games, and of stray problems."""
        before = self.manifest
        reviser = Reviser(self.stored, self.writer, revision, self._first_new_id)
        self.manifest = reviser.revise(before)
        uncommitted = set(before.segments.files_not_in(self.transaction.base.segments))
        for file in uncommitted.intersection(before.segments.files_not_in(self.manifest.segments)):
            self.locate(file).unlink()
        return reviser.removed_totals

    def commit(self) -> None:
        """Commit the changes, if there are any."""
        sources = self.manifest.sources.updated(self.records)
        manifest = replace(self.manifest, sources=sources, holdings=self.holdings.save())
        if replace(manifest, retired=[]) != replace(self.transaction.base, retired=[]):
            self.transaction.commit(manifest)
        self.manifest = self.transaction.base
