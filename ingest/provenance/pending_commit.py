"""A database as its writer has changed it so far."""

from dataclasses import replace

from pgnlake.ingest.report import Totals
from pgnlake.ingest.revise.revision import Reviser, Revision
from pgnlake.ingest.revise.stored_games import StoredGames
from pgnlake.ingest.write.segments import SegmentWriter
from pgnlake.store.commit.transaction import Transaction
from pgnlake.store.manifest import Manifest

from .holdings import Holdings


class PendingCommit:
    def __init__(self, transaction: Transaction, writer: SegmentWriter) -> None:
        self.transaction = transaction
        self.writer = writer
        self.manifest = transaction.base
        """Until a commit, `records` and `holdings` stand for its sources and holdings."""
        self.records = {record.name: record for record in self.manifest.sources}
        self.holdings = Holdings(transaction.staging, self.manifest.holdings)
        self.stored = StoredGames(transaction.staging)
        self._first_new_id = self.manifest.next_game_id

    def revise(self, revision: Revision) -> Totals:
        """Returns what it removed of the games that this writer added, and of the problems outside games."""
        before = self.manifest
        reviser = Reviser(self.stored, self.writer, revision, self._first_new_id)
        self.manifest = reviser.revise(before)
        needed = {*self.manifest.files(), *self.transaction.base.files()}
        for file in set(before.files()) - needed:
            self.transaction.staging.locate(file).unlink()
        return reviser.taken_out

    def commit(self) -> None:
        """Does nothing if nothing has changed."""
        manifest = replace(self.manifest, sources=list(self.records.values()), holdings=self.holdings.save())
        if _without_retired(manifest) != _without_retired(self.transaction.base):
            self.transaction.commit(manifest)
        self.manifest = manifest


def _without_retired(manifest: Manifest) -> Manifest:
    return replace(manifest, retired=[])
